use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use semsweep_semantics::dense::Layout;

use super::arguments::Named;
use crate::files::write_file;
use crate::logging;
use crate::session::Session;

/// Write a model's vectors for other tools
#[derive(clap::Args)]
#[command(after_help = "Examples:
  semsweep export study model=sgns,window=10 -o vectors.bin
  semsweep export study m3k9x0a2c7 -o space.mtx     # also writes space.rows.txt and space.columns.txt")]
pub struct Export {
    #[command(flatten)]
    named: Named,
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// [default: mtx for a count space or FILE.mtx, binary for FILE.bin, and else text]
    #[arg(long)]
    format: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// word2vec's, for dense models
    Text,
    /// word2vec's, for dense models
    Binary,
    /// Matrix Market, which scipy.io.mmread loads, with the words in files beside it
    Mtx,
}

impl Export {
    pub async fn run(self, session: &Session) -> Result<()> {
        let (model, path) = (self.named.load(session).await?.model, &self.output);
        let (columns, extension) = (model.column_words(), path.extension().unwrap_or_default().to_ascii_lowercase());
        let layout = match (self.format, &columns) {
            (Some(Format::Mtx), _) | (None, Some(_)) => None,
            (Some(_), Some(_)) => {
                bail!("a count space is sparse, so it is written as mtx. For dense vectors, give it an svd")
            }
            (Some(Format::Binary), None) => Some(Layout::Binary),
            (None, None) if extension == "bin" => Some(Layout::Binary),
            (None, None) if extension == "mtx" => None,
            (_, None) => Some(Layout::Text),
        };
        if let Some(layout) = layout {
            write_file(path, |out| model.write_word2vec(layout, out))?
                .iter()
                .for_each(|warning| logging::warn(warning));
            return Ok(());
        }
        write_file(path, |out| model.write_matrix_market(out))?;
        write_file(&path.with_extension("rows.txt"), |out| {
            model.row_words().try_for_each(|word| writeln!(out, "{word}"))
        })?;
        columns.map_or(Ok(()), |mut words| {
            write_file(&path.with_extension("columns.txt"), |out| words.try_for_each(|word| writeln!(out, "{word}")))
        })
    }
}
