//! Each stage's work, as calls into `semantics`.

mod counts;
mod dense;
mod score;
mod text;

pub use score::as_scored;
use semsweep_grid::key::to_json;
use semsweep_grid::work::{Output, Work};
use semsweep_proto::{AdvanceRequest, Success};
use semsweep_semantics::Stop;

use crate::Reader;
use crate::failure::Result;
use crate::share::Share;
use crate::writer::Writer;

/// What one attempt works with.
pub(crate) struct Context {
    pub input: Reader,
    pub output: Writer,
    pub stop: Stop,
    pub success: Success,
    /// Names this attempt, and holds the checkpoint that an earlier one left.
    pub advance: AdvanceRequest,
    pub share: Share,
}

impl Context {
    pub fn execute(&mut self, work: &Work) -> Result<()> {
        let output = match work {
            Work::Ingest(settings) => self.ingest(settings)?,
            Work::Vocabulary { terms, max_tokens, parts, tallied, tallied_segments, chunks } => {
                self.vocabulary(*terms, *max_tokens, parts, (*tallied, *tallied_segments), chunks)?
            }
            Work::Tally { terms, parts, chunks } => {
                let (tally, _) = self.tally(*terms, None, parts, chunks)?;
                Output::Tally(self.output.write(&tally)?)
            }
            Work::Prepare { text, preparation, chunk_tokens } => self.prepare(text, preparation, *chunk_tokens)?,
            Work::Axes { vocabulary, dimensionality, rows } => self.axes(vocabulary, *dimensionality, rows)?,
            Work::Count { axes, window, chunks } => self.count(axes, *window, chunks)?,
            Work::Merge { parts } => self.merge(parts)?,
            Work::Train { text, sgns } => self.train(text, *sgns)?,
            Work::Reduce { vocabulary, stripes, rows, svd } => self.reduce(vocabulary, stripes, *rows, *svd)?,
            Work::Vectors(gathering) => self.gather(gathering)?,
            Work::Score { basis, scoring } => self.score(&self.input.basis(basis)?, scoring)?,
            #[cfg(feature = "drills")]
            Work::Drill(drill) => crate::drills::keep_busy(drill.busy_ms, &self.stop).map(|()| Output::Nothing)?,
        };
        self.success.output = to_json(&output);
        Ok(())
    }

    fn warn(&mut self, warning: impl Into<String>) {
        self.success.warnings.push(warning.into());
    }
}
