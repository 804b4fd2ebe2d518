//! From a vocabulary and chunks to counts.

use itertools::Itertools;
use semsweep_grid::blob::Blob;
use semsweep_grid::task::{NeededWords, Rows};
use semsweep_grid::work::{Output, StoredChunk};
use semsweep_semantics::Word;
use semsweep_semantics::count::{Axes, Counts, Extent, Shard, Window};
use semsweep_semantics::dataset::Dataset;

use super::Context;
use crate::failure::Result;

impl Context {
    /// The words that need a row, and those among them whose arguments do too.
    pub(super) fn needed_words(&self, datasets: &[NeededWords]) -> Result<[Vec<Word>; 2]> {
        let (mut words, mut verbs) = (Vec::new(), Vec::new());
        for needed in datasets {
            let dataset: Dataset = self.input.read(&needed.dataset)?;
            let sides = dataset.items.iter().flat_map(|item| [&item.left, &item.right]);
            verbs.extend(sides.filter_map(|side| side.get(needed.matrix_word?)).unique().cloned());
            let joined = needed.joined.then(|| dataset.joined());
            words.extend(dataset.words().chain(joined.iter().flat_map(Dataset::words)).unique().cloned());
        }
        Ok([words, verbs])
    }

    pub(super) fn axes(&mut self, vocabulary: &Blob, dimensionality: u32, rows: &Rows) -> Result<Output> {
        let vocabulary = self.input.read(vocabulary)?;
        let datasets = match rows {
            Rows::Stripe(stripe) => {
                return Ok(Output::Axes(self.output.write(&Axes::stripe(&vocabulary, dimensionality, *stripe))?));
            }
            Rows::Needed(datasets) => datasets,
        };
        let [words, verbs] = self.needed_words(datasets)?;
        let axes = Axes::new(&vocabulary, dimensionality, &words.iter().collect_vec(), &verbs.iter().collect_vec());
        let contexts = axes.context_count();
        if contexts < dimensionality as usize {
            self.warn(format!("only {contexts} terms can be contexts, so no space has more dimensions, although {dimensionality} were asked for"));
        }
        if !verbs.is_empty() && !axes.has_arguments() {
            self.warn("none of the datasets' verbs occurs with a subject and an object, so every verb matrix is zero");
        }
        Ok(Output::Axes(self.output.write(&axes)?))
    }

    pub(super) fn count(&mut self, axes: &Blob, window: Window, chunks: &[(StoredChunk, Extent)]) -> Result<Output> {
        let axes: Axes = self.input.read(axes)?;
        let mut shard = Shard::new(&axes, window)?;
        for (chunk, extent) in chunks {
            shard.add(&self.input.chunk(chunk)?, *extent)?;
        }
        Ok(Output::Counts(self.output.write(&shard.count(&self.stop)?)?))
    }

    pub(super) fn merge(&mut self, parts: &[Blob]) -> Result<Output> {
        let parts: Vec<Counts> = parts.iter().map(|part| self.input.read(part)).try_collect()?;
        Ok(Output::Counts(self.output.write(&Counts::sum(&parts)?)?))
    }
}
