#[derive(clap::Subcommand)]
pub enum Relevance {}
impl Relevance {
    pub fn run(self) -> anyhow::Result<()> {
        Ok(())
    }
}
