use std::io::{Write, stdout};

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use semsweep_client::output::printable;
use semsweep_coordinator::{Access, Options};
use semsweep_proto::{CheckReply, CheckRequest, Client};

/// Verify a store's rows and artifacts against each other, and say how to repair what is wrong
#[derive(clap::Args)]
#[command(after_help = "Example:\n  semsweep check --db backup.db")]
pub struct Check {
    /// Forget damaged and missing artifacts, so that they are sent or made again
    #[arg(long)]
    repair: bool,
    /// The artifacts' whole folder or bucket is lost for good: start an empty one
    #[arg(long, requires = "repair")]
    lost: bool,
    /// Where the artifacts are now [default: where the store has them]
    #[arg(long, value_name = "DIR|s3://…")]
    artifacts: Option<String>,
}

impl Check {
    pub fn options(&self) -> Options {
        let access = if self.repair { Access::Repair } else { Access::Inspect };
        Options { access, artifacts: self.artifacts.clone(), ..Options::default() }
    }

    pub async fn run(self, client: &Client) -> Result<()> {
        let request = CheckRequest { repair: self.repair, lost: self.lost };
        let CheckReply { findings, pieces, bytes } =
            client.call(|link| async move { link.stores().check(request).await }).await?.into_inner();
        for finding in &findings {
            let kind = if finding.is_fault { "fault" } else { "note" };
            writeln!(stdout(), "{kind}: {}.\n  {}.", printable(&finding.what), printable(&finding.repair))?;
        }
        let faults = findings.iter().filter(|finding| finding.is_fault).count();
        writeln!(stdout(), "Checked the rows, and {} in {pieces} pieces. Faults: {faults}", ByteSize(bytes))?;
        ensure!(faults == 0, "the store needs repair");
        Ok(())
    }
}
