use anyhow::Result;
use itertools::Itertools;

use super::{Composing, Named};
use crate::session::Session;
use semsweep_study::output::{Format, Table};

/// Show a model's similarity of two words or phrases: the value that a dataset with that pair is scored on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  semsweep similarity study m3k9x0a2c7 old-j new-j
  semsweep similarity study m3k9x0a2c7,similarity=correlation 'dog chase cat' 'fox hunt hare' --operator kron")]
pub struct Similarity {
    #[command(flatten)]
    named: Named,
    /// A word may have its tag, as in bank-v or bank_VERB
    left: String,
    right: String,
    #[command(flatten)]
    composing: Composing,
    #[arg(long, default_value = "table")]
    format: Format,
}

impl Similarity {
    pub async fn run(self, session: &Session) -> Result<()> {
        let chosen = self.named.load(session).await?;
        let [left, right] = [&self.left, &self.right].map(|text| chosen.phrase(text, &self.composing));
        let (roles, measure) = chosen.composition(&left, &self.composing)?;
        let found = chosen.model.similarity([&left, &right], &roles, &measure)?;
        let [left, right] = found.terms.map(|terms| terms.iter().join(" ").into());
        let operator = (roles.len() > 1).then(|| measure.composition.operator.to_string());
        let mut table = Table::new(self.format, ["left", "right", "operator", "measure", "similarity"])?;
        table.row(&[left, right, operator.into(), measure.similarity.to_string().into(), found.similarity.into()])?;
        Ok(table.finish()?)
    }
}
