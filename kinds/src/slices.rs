//! The counts of the most frequent terms. Once their number is known, it splits into a total for each slice of them.

use semsweep_jobs::key::JobKey;
use semsweep_jobs::{Job, JobKind, NoWork, Output, Outputs, Resolution, Stage};
use semsweep_semantics::context::ContextSpec;
use semsweep_semantics::count::{RowSlice, Window};
use serde::{Deserialize, Serialize};

use crate::artifacts::blobs;
use crate::count::Count;
use crate::labels::{ChooseLabels, Rows};
use crate::text::{StoredVocabulary, Text, vocabulary_of};
use crate::total::Total;

const CELLS_A_SLICE: f64 = 128e6;
const MOST_SLICES: u64 = 1024;

#[derive(Serialize, Deserialize)]
pub struct Slices {
    pub text: Text,
    pub rows: u64,
    pub dimensionality: u32,
    pub window: Window,
    pub shard_tokens: u64,
}

impl JobKind for Slices {
    const NAME: &str = "stripes";
    const STAGE: Stage = Total::STAGE;
    const SPLITS_INTO: &[Stage] = &[<ChooseLabels>::STAGE, Count::STAGE, Total::STAGE];
    type Work = NoWork;

    fn inputs(&self) -> Vec<JobKey> {
        self.text.jobs()
    }

    fn resolve(&self, label: &str, outputs: &Outputs) -> Option<Resolution<NoWork>> {
        let Self { ref text, dimensionality, window, shard_tokens, .. } = *self;
        let (mut jobs, mut totals) = (Vec::new(), Vec::new());
        for slice in self.slices(vocabulary_of(outputs, &text.vocabulary)?) {
            let labels =
                Job::new(ChooseLabels { vocabulary: text.vocabulary, dimensionality, rows: Rows::Slice(slice) }, label);
            let total = Job::new(Total { text: text.clone(), labels: labels.key, window, shard_tokens }, label);
            totals.push(total.key);
            jobs.extend([labels, total]);
        }
        Some(match blobs(outputs, &totals) {
            Some(totals) => Resolution::Done(Output::new("stripes", &totals)),
            None => Resolution::Split(jobs),
        })
    }
}

impl Slices {
    /// As few as keep to about [`CELLS_A_SLICE`] each, as every slice is a pass over the corpus.
    fn slices(&self, vocabulary: &StoredVocabulary) -> impl Iterator<Item = RowSlice> + use<> {
        let (rows, contexts) = (self.rows.min(vocabulary.terms), vocabulary.terms.min(self.dimensionality.into()));
        // Distinct pairs grow more slowly than the text does (Heaps's law).
        let pairs = 2.5 * (ContextSpec::from(self.window).mass_a_token() * vocabulary.tokens as f64).powf(0.86);
        let cells = pairs.min(rows as f64 * contexts as f64);
        let of = ((cells / CELLS_A_SLICE) as u64 + 1).min(rows.clamp(1, MOST_SLICES)) as u32;
        (0..of).map(move |first| RowSlice { rows, first, of })
    }
}
