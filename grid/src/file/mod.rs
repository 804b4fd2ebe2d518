//! Reads a sweep file and the files that it names.

mod corpus;
mod dataset;
mod node;

use std::path::{Path, PathBuf};

pub use corpus::{CorpusSettings, LoadedFile, load_corpus};
pub use dataset::LoadedDataset;
use node::{Document, Node};
use semsweep_semantics::read_text;

use crate::expand::Expansion;
use crate::manifest::{Block, CHUNK_TOKENS, Manifest, Values, check_sweep_name};
use crate::parameter::{self, PARAMETERS};
use crate::{Error, Result, unknown};

const MOST_BYTES: usize = 16 << 20;

/// A sweep that has passed every check that needs no computing.
pub struct Sweep {
    pub manifest: Manifest,
    pub expansion: Expansion,
    /// For each of the manifest's corpora, its files.
    pub files: Vec<Vec<LoadedFile>>,
    pub datasets: Vec<LoadedDataset>,
    pub warnings: Vec<String>,
}

impl Sweep {
    pub fn load(path: &Path) -> Result<Self> {
        Self::read(path).map_err(|fault| Error::within(path.display(), fault))
    }

    fn read(path: &Path) -> Result<Self> {
        let source = read_text(open(path)?, MOST_BYTES).map_err(|fault| Error(fault.to_string()))?;
        let document = Document::parse(&source)?;
        let [name, corpora, datasets, grid] = document.root().fields(["name", "corpora", "datasets", "grid"])?;
        let name = match name {
            Some(node) => node
                .text()
                .and_then(|name| check_sweep_name(&name).map(|()| name).map_err(|fault| node.fault(fault)))?,
            None => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        };
        check_sweep_name(&name)?;
        let blocks = match grid {
            Some(grid) => grid.list().into_iter().map(block).collect::<Result<_>>()?,
            None => vec![Block::default()],
        };

        let folder = path.parent().unwrap_or(Path::new(""));
        let datasets = section(datasets, "dataset", "[datasets]\n    simlex = \"SimLex-999.txt\"")?;
        let (entries, datasets): (_, Vec<_>) =
            datasets.into_iter().map(|node| dataset::load(node, folder)).collect::<Result<_>>()?;
        let corpora = section(corpora, "corpus", "[corpora.mine]\n    files = [\"corpus/*.txt\"]")?;
        let (corpora, files) = corpora.into_iter().map(|node| corpus::load(node, folder)).collect::<Result<_>>()?;
        let manifest = Manifest {
            name,
            source: source.clone(),
            corpora,
            datasets: entries,
            blocks,
            chunk_tokens: CHUNK_TOKENS,
            #[cfg(feature = "drills")]
            drills: Vec::new(),
        };
        let expansion = Expansion::new(&manifest)?;
        let about_datasets = datasets.iter().flat_map(|dataset| {
            dataset.understood.warnings.iter().map(|warning| Error::within(dataset.path.display(), warning).0)
        });
        let about_grid = expansion.warnings.iter().map(|warning| Error::within(path.display(), warning).0);
        let warnings = about_datasets.chain(about_grid).collect();
        Ok(Self { manifest, expansion, files, datasets, warnings })
    }
}

fn section<'a>(node: Option<Node<'a>>, what: &str, example: &str) -> Result<Vec<Node<'a>>> {
    let entries = node.map(Node::entries).transpose()?.filter(|entries| !entries.is_empty());
    entries.ok_or_else(|| Error(format!("the sweep has no {what}. Add one like this:\n    {example}")))
}

fn block(node: Node) -> Result<Block> {
    let key = |entry: Node| {
        let names = PARAMETERS.iter().map(|parameter| parameter.name);
        let parameter = parameter::named(entry.name).ok_or_else(|| entry.fault(unknown("key", entry.name, names)))?;
        let value = |node: Node| parameter.canonical(&node.text()?).map_err(|fault| node.fault(fault));
        let values = entry.list().into_iter().map(value).collect::<Result<_>>()?;
        Ok((entry.name.to_owned(), Values { line: entry.line(), values }))
    };
    Ok(Block { line: node.line(), keys: node.entries()?.into_iter().map(key).collect::<Result<_>>()? })
}

fn open(path: &Path) -> Result<std::fs::File> {
    std::fs::File::open(path).map_err(|error| Error(error.to_string()))
}

/// A path as the sweep file gives it, from the current folder.
fn locate(folder: &Path, path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}
