use anyhow::Result;
use semsweep_client::output::Format;

use super::arguments::Named;
use super::neighbours::write_words;
use crate::printing;
use crate::session::Session;

/// List a model's answers to "A is to A* as B is to what?"
#[derive(clap::Args)]
#[command(after_help = "Examples:
  semsweep analogy study m3k9x0a2c7 man king woman
  semsweep analogy study model=sgns,analogy=mul,candidates=30000 good better bad --top 3")]
pub struct Analogy {
    #[command(flatten)]
    named: Named,
    /// A word may have its tag, as in bank-v or bank_VERB
    a: String,
    #[arg(value_name = "A*")]
    a_star: String,
    b: String,
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[arg(long, default_value = "table", value_parser = printing::formats())]
    format: Format,
}

impl Analogy {
    pub async fn run(self, session: &Session) -> Result<()> {
        let answers = self.named.load(session).await?.analogy([&self.a, &self.a_star, &self.b], self.top)?;
        write_words(answers, "fit", self.format)
    }
}
