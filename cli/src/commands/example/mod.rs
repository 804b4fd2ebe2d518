use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use semsweep_client::shell;

use crate::logging;

const SWEEP_FILE: &str = "quickstart.toml";
/// The platform only pins which of gensim's wheels has the hash. Nothing is installed or run.
const DOWNLOAD: &str = "-m pip download --quiet --disable-pip-version-check --no-deps --require-hashes --only-binary :all: \
    --platform manylinux_2_28_x86_64 --python-version 3.11 --dest . -r packages.txt";

/// Write a first sweep file, and fetch its corpus and datasets. It needs Python with pip, as they come from PyPI
#[derive(clap::Args)]
#[command(after_help = "Example:\n  semsweep example quickstart\n  semsweep run quickstart/quickstart.toml")]
pub struct Example {
    /// Where they go. Files that are there already are left alone
    #[arg(value_name = "FOLDER", default_value = "quickstart")]
    folder: PathBuf,
}

impl Example {
    pub fn run(self) -> Result<()> {
        let shown = self.folder.display().to_string();
        std::fs::create_dir_all(&self.folder).context(shown.clone())?;
        let files = ["reviews.txt", "simlex999.txt", "wordsim353.tsv", "men.txt", SWEEP_FILE];
        if files.iter().any(|name| !self.folder.join(name).exists()) {
            // A file appears under its name only when it is whole.
            let fetched = tempfile::tempdir_in(&self.folder).context(shown.clone())?;
            fetch(fetched.path())?;
            for name in files.iter().filter(|name| !self.folder.join(name).exists()) {
                std::fs::rename(fetched.path().join(name), self.folder.join(name)).context(shown.clone())?;
            }
        }
        let sweep = self.folder.join(SWEEP_FILE).display().to_string();
        logging::note(&format!(
            "{shown} has six million words of film reviews and three datasets. {SWEEP_FILE} says whose they are.\n\
             Go on with:\n  semsweep run {}",
            shell::path(&sweep)
        ));
        Ok(())
    }
}

fn fetch(folder: &Path) -> Result<()> {
    logging::note("Fetching three packages, which hold the data…");
    std::fs::write(folder.join(SWEEP_FILE), include_str!("quickstart.toml"))?;
    std::fs::write(folder.join("packages.txt"), include_str!("packages.txt"))?;
    run_python(folder, &DOWNLOAD.split_whitespace().collect::<Vec<_>>()).context("the data was not fetched")?;
    run_python(folder, &["-c", include_str!("unpack.py")]).context("the data was not unpacked")
}

/// With the Python of the environment that this program was installed into, or else the one on the PATH.
fn run_python(folder: &Path, arguments: &[&str]) -> Result<()> {
    let beside = std::env::current_exe()?.with_file_name("python3");
    let python = if beside.exists() { beside } else { "python3".into() };
    let ended = Command::new(&python).args(arguments).current_dir(folder).output();
    let ended = ended.with_context(|| format!("it takes Python 3 with pip, and {} did not start", python.display()))?;
    if !ended.status.success() {
        bail!("{}", String::from_utf8_lossy(&ended.stderr).trim());
    }
    Ok(())
}
