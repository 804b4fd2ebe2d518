//! One thread's work on a run of centre words.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pulp::{Simd, WithSimd};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;

use super::Sgns;
use super::kernel::{self, CONTEXTS, TARGETS, Target};
use crate::simd::{Aligned, prefetch};

/// For so many centres, the vectors of the words around them stay with the thread.
const SPAN: usize = 48;

/// A chunk without its rare and subsampled words.
pub(super) struct Text {
    pub terms: Vec<u32>,
    /// The words before this were trained with each other in the chunk before.
    pub lead_in: usize,
    /// Of its sentences or documents.
    pub ends: Vec<usize>,
}

pub(super) struct Matrix<'a> {
    /// Only for hints to the cache.
    address: usize,
    rows: Vec<Mutex<&'a mut [f32]>>,
}

impl<'a> Matrix<'a> {
    pub fn new(values: &'a mut [f32], stride: usize) -> Self {
        Self { address: values.as_ptr().addr(), rows: values.chunks_mut(stride).map(Mutex::new).collect() }
    }

    #[inline(always)]
    fn row(&self, term: u32) -> MutexGuard<'_, &'a mut [f32]> {
        self.rows[term as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    fn prefetch_row(&self, term: u32, stride: usize) {
        let bytes = stride * size_of::<f32>();
        prefetch(std::ptr::from_ref(&self.rows[term as usize]).addr(), 1);
        prefetch(self.address + term as usize * bytes, bytes);
    }
}

pub(super) struct Shared<'a> {
    pub settings: Sgns,
    pub text: &'a Text,
    pub noise: &'a WeightedAliasIndex<f32>,
    pub inputs: Matrix<'a>,
    pub outputs: Matrix<'a>,
}

pub(super) struct Block<'a, 'b> {
    pub shared: &'b Shared<'a>,
    pub centres: Range<usize>,
    pub rate: f32,
    pub random: Xoshiro256PlusPlus,
}

#[derive(Default)]
struct Scratch {
    /// The distinct words of a span, and for each of its positions where that word's copy starts.
    terms: Vec<u32>,
    starts: Vec<usize>,
    copies: Aligned,
    originals: Aligned,
    targets: Aligned,
    contexts: Vec<usize>,
    /// Drawn one use ahead, so that their rows are on their way.
    noise: [u32; TARGETS],
}

impl WithSimd for Block<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (ends, mut scratch, mut first) = (&self.shared.text.ends, Scratch::default(), self.centres.start);
        scratch.noise = [(); TARGETS].map(|()| self.draw());
        while first < self.centres.end {
            let segment = ends.partition_point(|&end| end <= first);
            let segment = segment.checked_sub(1).map_or(0, |before| ends[before])..ends[segment];
            let centres = first..(first + SPAN).min(segment.end).min(self.centres.end);
            first = centres.end;
            self.span(simd, centres, segment, &mut scratch);
        }
    }
}

impl Block<'_, '_> {
    #[inline(always)]
    fn draw(&mut self) -> u32 {
        let term = self.shared.noise.sample(&mut self.random) as u32;
        self.shared.outputs.prefetch_row(term, self.shared.settings.stride());
        term
    }

    #[inline(always)]
    fn span<S: Simd>(&mut self, simd: S, centres: Range<usize>, segment: Range<usize>, scratch: &mut Scratch) {
        let Shared { settings, text, inputs, outputs, .. } = self.shared;
        let (radius, stride) = (settings.window.radius as usize, settings.stride());
        let reach = centres.start.saturating_sub(radius).max(segment.start)..(centres.end + radius).min(segment.end);
        scratch.terms.clear();
        scratch.starts.clear();
        for &term in &text.terms[reach.clone()] {
            let slot = scratch.terms.iter().position(|&other| other == term).unwrap_or(scratch.terms.len());
            if slot == scratch.terms.len() {
                scratch.terms.push(term);
            }
            scratch.starts.push(slot * stride / S::F32_LANES);
        }
        let (copies, originals) = (
            scratch.copies.singles(scratch.terms.len() * stride),
            scratch.originals.singles(scratch.terms.len() * stride),
        );
        for (&term, copy) in scratch.terms.iter().zip(copies.chunks_exact_mut(stride)) {
            copy.copy_from_slice(&inputs.row(term));
        }
        originals.copy_from_slice(copies);
        let targets = S::as_mut_simd_f32s(scratch.targets.singles(TARGETS * stride)).0.as_chunks_mut().0;

        for centre in centres.clone() {
            if let Some(&next) = text.terms.get(centre + 1) {
                outputs.prefetch_row(next, stride);
            }
            if let Some(&later) = text.terms.get(centre + reach.len()) {
                inputs.prefetch_row(later, stride);
            }
            let radius = self.random.random_range(1..=radius as u32) as usize;
            let first =
                if centre < text.lead_in { text.lead_in } else { centre.saturating_sub(radius).max(reach.start) };
            let positions = (first..reach.end.min(centre + radius + 1)).filter(|&position| position != centre);
            scratch.contexts.clear();
            scratch.contexts.extend(positions.map(|position| scratch.starts[position - reach.start]));
            for contexts in scratch.contexts.chunks(CONTEXTS) {
                for group in (0..=settings.negative as usize).step_by(TARGETS) {
                    let chosen = self.choose(text.terms[centre], group, &mut scratch.noise);
                    for (place, &(term, _)) in chosen.iter().enumerate() {
                        let row = outputs.row(term);
                        targets
                            .iter_mut()
                            .zip(S::as_simd_f32s(&row).0)
                            .for_each(|(column, &value): (&mut [_; TARGETS], _)| column[place] = value);
                    }
                    kernel::update(
                        simd,
                        S::as_mut_simd_f32s(copies).0,
                        contexts,
                        targets,
                        chosen.map(|(_, target)| target),
                    );
                    for (place, &(term, _)) in chosen.iter().enumerate() {
                        let mut row = outputs.row(term);
                        for (value, changes) in S::as_mut_simd_f32s(&mut row).0.iter_mut().zip(&*targets) {
                            *value = simd.add_f32s(*value, changes[place]);
                        }
                    }
                }
            }
        }
        for ((&term, copy), original) in
            scratch.terms.iter().zip(copies.chunks_exact(stride)).zip(originals.chunks_exact(stride))
        {
            let mut row = inputs.row(term);
            row.iter_mut().zip(copy).zip(original).for_each(|((value, copy), original)| *value += copy - original);
        }
    }

    /// The targets from the one numbered `first` on. Number 0 is the centre, and the others are noise.
    #[inline(always)]
    fn choose(&mut self, centre: u32, first: usize, noise: &mut [u32; TARGETS]) -> [(u32, Target); TARGETS] {
        let mut chosen = [(centre, Target { label: 0.0, rate: 0.0 }); TARGETS];
        for (number, (chosen, noise)) in
            (first..=self.shared.settings.negative as usize).zip(chosen.iter_mut().zip(noise))
        {
            *chosen = match number {
                0 => (centre, Target { label: 1.0, rate: self.rate }),
                _ => {
                    let term = std::mem::replace(noise, self.draw());
                    (term, Target { label: 0.0, rate: if term == centre { 0.0 } else { self.rate } })
                }
            };
        }
        chosen
    }
}
