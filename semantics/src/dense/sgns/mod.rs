//! Skip-gram with negative sampling.
//!
//! The words in a window share their centre's noise words (Ji et al. 2016). The expected update is word2vec's, but it
//! is now a small matrix product on a thread's own copies. A lock on each row guards only the copying out and back.

mod block;
mod kernel;
mod settings;

use std::sync::atomic::{AtomicUsize, Ordering};

use block::{Block, Matrix, Shared, Text};
use rand::RngExt;
use rand_distr::weighted::WeightedAliasIndex;
use serde::{Deserialize, Serialize};
pub use settings::Sgns;

use super::Vectors;
use crate::artifact::mismatch;
use crate::corpus::Chunk;
use crate::count::{Extent, Index, Vocabulary};
use crate::simd::SimdLevel;
use crate::{Artifact, Error, Result, Stop};

const RATES: [f64; 2] = [0.025, 0.0001];
const NOISE_POWER: f64 = 0.75;
/// What a thread takes at a time, at one learning rate.
const MOST_CENTRES_A_BLOCK: usize = 4096;

/// All that a training has to remember between two chunks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Training {
    chunks_done: u64,
    tokens_done: u64,
    /// The vectors that become the model, and those that words have as centres or as noise.
    inputs: Vec<f32>,
    outputs: Vec<f32>,
}

impl Artifact for Training {
    const KIND: &str = "training";

    fn is_consistent(&self) -> bool {
        self.inputs.len() == self.outputs.len()
    }
}

/// Trains a chunk at a time. On one thread and one kind of processor, a seed gives the same vectors.
pub struct Trainer<'a> {
    settings: Sgns,
    vocabulary: &'a Vocabulary,
    index: Index<'a>,
    /// For each term that is trained.
    keep_chances: Vec<f32>,
    noise: WeightedAliasIndex<f32>,
    tokens: f64,
    simd: SimdLevel,
    state: Training,
}

impl<'a> Trainer<'a> {
    pub fn new(vocabulary: &'a Vocabulary, settings: Sgns, resumed: Option<Training>) -> Result<Self> {
        let frequencies = &vocabulary.list.frequencies;
        let frequencies = &frequencies[..frequencies.partition_point(|&frequency| frequency >= settings.min_count)];
        let weights = frequencies.iter().map(|&frequency| (frequency as f64).powf(NOISE_POWER) as f32);
        let noise = WeightedAliasIndex::new(weights.collect()).map_err(|_| {
            let (least, most) = (settings.min_count, vocabulary.list.frequencies.first().unwrap_or(&0));
            Error::input(format!("no term reaches min_count = {least}: the most frequent occurs {most} times"))
        })?;
        if settings.dimensionality == 0 || settings.window.radius == 0 {
            return Err(Error::input("the dimensionality and the window must be at least 1"));
        }
        let threshold = settings.sample * frequencies.iter().sum::<u64>() as f64;
        let keep_chance = |&frequency: &u64| match threshold / frequency as f64 {
            0.0 => 1.0,
            ratio => (ratio.sqrt() + ratio) as f32,
        };
        let (width, stride) = (settings.dimensionality as usize, settings.stride());
        let state = resumed.unwrap_or_else(|| {
            let (mut inputs, mut random) = (vec![0.0; frequencies.len() * stride], settings.random([u64::MAX; 2]));
            for value in inputs.chunks_mut(stride).flat_map(|row| &mut row[..width]) {
                *value = random.random_range(-1.0..1.0) / width as f32;
            }
            Training { chunks_done: 0, tokens_done: 0, outputs: vec![0.0; inputs.len()], inputs }
        });
        if state.inputs.len() != frequencies.len() * stride {
            return Err(mismatch("training"));
        }
        Ok(Self {
            settings,
            vocabulary,
            index: Index::new(vocabulary, frequencies.len()),
            keep_chances: frequencies.iter().map(keep_chance).collect(),
            noise,
            tokens: vocabulary.tokens() as f64 * f64::from(settings.epochs),
            simd: SimdLevel::default(),
            state,
        })
    }

    #[doc(hidden)]
    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// The place of the chunk to train on next, among so many, or `None` after the last epoch.
    pub fn next_chunk(&self, chunks: usize) -> Option<usize> {
        let (done, chunks) = (self.state.chunks_done, chunks as u64);
        (done < chunks * u64::from(self.settings.epochs)).then(|| (done % chunks) as usize)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        self.state.tokens_done as f64 / self.tokens
    }

    pub fn state(&self) -> &Training {
        &self.state
    }

    pub fn train(&mut self, chunk: &Chunk, extent: Extent, threads: usize, stop: &Stop) -> Result<()> {
        let (text, step, settings) = (self.subsample(chunk, extent)?, self.state.chunks_done, self.settings);
        let tokens = (chunk.length(extent) - chunk.tokens.lead_in as usize) as u64;
        let (before, share) = (self.progress(), tokens as f64 / self.tokens);
        let inputs = Matrix::new(&mut self.state.inputs, settings.stride());
        let outputs = Matrix::new(&mut self.state.outputs, settings.stride());
        let shared = Shared { settings, text: &text, noise: &self.noise, inputs, outputs };
        // In a small corpus too, the rate falls in many steps.
        let centres = (text.terms.len() / 64).clamp(64, MOST_CENTRES_A_BLOCK);
        let next = AtomicUsize::new(0);
        let work = || {
            loop {
                let first = next.fetch_add(centres, Ordering::Relaxed);
                if first >= text.terms.len() || stop.check().is_err() {
                    break;
                }
                let progress = before + share * first as f64 / text.terms.len() as f64;
                self.simd.0.dispatch(Block {
                    shared: &shared,
                    centres: first..text.terms.len().min(first + centres),
                    rate: (RATES[0] + (RATES[1] - RATES[0]) * progress.min(1.0)) as f32,
                    random: settings.random([step, first as u64]),
                });
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..threads {
                scope.spawn(work);
            }
            work();
        });
        stop.check()?;
        (self.state.chunks_done, self.state.tokens_done) = (step + 1, self.state.tokens_done + tokens);
        Ok(())
    }

    fn subsample(&self, chunk: &Chunk, extent: Extent) -> Result<Text> {
        let (mut terms, mut random) =
            (self.index.of_tokens(chunk, extent)?, self.settings.random([self.state.chunks_done, u64::MAX]));
        let mut starts = chunk.starts(self.settings.window.boundary, extent).into_iter().peekable();
        let (mut kept, mut lead_in, mut ends) = (0, 0, Vec::new());
        for position in 0..terms.len() {
            while starts.next_if(|&start| start <= position).is_some() {
                ends.push(kept);
            }
            let chance = self.keep_chances.get(terms[position] as usize).copied().unwrap_or(0.0);
            terms[kept] = terms[position];
            kept += usize::from(random.random::<f32>() < chance);
            lead_in = if position < chunk.tokens.lead_in as usize { kept } else { lead_in };
        }
        terms.truncate(kept);
        ends.push(kept);
        Ok(Text { terms, lead_in, ends })
    }

    pub fn finish(self) -> Result<Vectors> {
        let Training { inputs, outputs, .. } = self.state;
        drop(outputs);
        if !inputs.iter().all(|value| value.is_finite()) {
            return Err(Error::input("the training diverged; try a smaller window or negative"));
        }
        let mut vectors = Vectors { width: self.settings.dimensionality as usize, ..Vectors::default() };
        for (term, row) in inputs.chunks(self.settings.stride()).enumerate() {
            vectors.push(self.vocabulary.list.term(term), &row[..vectors.width]);
        }
        Ok(vectors)
    }
}
