use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use semsweep_semantics::dense::Layout;
use semsweep_semantics::model::Omit;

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
    /// Write `bank` for `bank_NOUN`. Of a word's tags, the most frequent gives its vector
    #[arg(long)]
    drop_tags: bool,
    /// Leave out the words whose vector is zero, which have no cosine
    #[arg(long)]
    drop_zero: bool,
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
        let (written, suffix) = match layout {
            None => ("Matrix Market", "mtx"),
            Some(Layout::Binary) => ("word2vec's binary layout", "bin"),
            Some(_) => ("word2vec's text layout", "txt"),
        };
        let meant = if extension == "vec" { "txt".into() } else { extension.to_string_lossy() };
        if meant != suffix && ["mtx", "bin", "txt", "npy", "npz", "gz", "csv", "tsv", "model", "kv"].contains(&&*meant)
        {
            let why = if columns.is_some() { ", as a count space is sparse" } else { "" };
            logging::warn(&format!(
                "{} gets {written}{why}, whatever its suffix suggests; .{suffix} would say so",
                path.display()
            ));
        }
        let mut export = model.export(Omit { tags: self.drop_tags, zero_vectors: self.drop_zero })?;
        write_file(path, |out| match layout {
            Some(layout) => export.write_word2vec(layout, out),
            None => export.write_matrix_market(out),
        })?;
        export.warnings.iter().for_each(|warning| logging::warn(warning));
        if layout.is_some() {
            return Ok(());
        }
        write_file(&path.with_extension("rows.txt"), |out| {
            export.words().try_for_each(|word| writeln!(out, "{word}"))
        })?;
        columns.map_or(Ok(()), |mut words| {
            write_file(&path.with_extension("columns.txt"), |out| words.try_for_each(|word| writeln!(out, "{word}")))
        })
    }
}
