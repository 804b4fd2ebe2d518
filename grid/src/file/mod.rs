//! Reads a sweep file and the files that it names.

mod corpus;
mod corpus_settings;
mod dataset;
mod fingerprint;
mod node;
mod stopwords;
mod vectors;

use std::path::{Path, PathBuf};

pub use corpus::{LoadedFile, load_corpus};
pub use corpus_settings::CorpusSettings;
pub use dataset::{LoadedDataset, read_dataset};
pub use fingerprint::fingerprint;
use itertools::Itertools;
use node::{Document, Node};
use semsweep_semantics::{Word, normalise, read_text};
use std::collections::BTreeMap;
pub use vectors::LoadedVectors;

use crate::expand::Expansion;
use crate::manifest::{Block, CHUNK_TOKENS, MOST_SOURCE_BYTES, Manifest, Values, check_sweep_name};
use crate::parameter::{self, COLLOCATIONS, OF_DATASETS, OFF, PARAMETERS, Parameter, STOPWORDS, VECTORS};
use crate::{Error, Result, unknown};

/// A sweep that has passed every check that needs no computing.
pub struct Sweep {
    pub manifest: Manifest,
    pub expansion: Expansion,
    /// For each of the manifest's corpora, its files.
    pub files: Vec<Vec<LoadedFile>>,
    pub datasets: Vec<LoadedDataset>,
    pub vectors: BTreeMap<String, LoadedVectors>,
    pub warnings: Vec<String>,
}

impl Sweep {
    pub fn load(path: &Path) -> Result<Self> {
        Self::read(path).map_err(|fault| Error::within(path.display(), fault))
    }

    /// Says of the files that release 0.1.0 misread why a store's results for them are not used again.
    pub fn corrections(&self) -> Vec<String> {
        let corpora = self.files.iter().flat_map(|files| {
            let corrected = files.iter().filter_map(|file| Some((&file.path, file.reading.correction()?)));
            corrected.unique_by(|(_, why)| why.clone())
        });
        let datasets = self.datasets.iter().filter_map(|file| Some((&file.path, file.understood.correction?.into())));
        let vectors = self.vectors.values().filter_map(|file| Some((&file.path, file.sample.correction?.into())));
        let say = |(path, why): (&PathBuf, String)| {
            format!("{}: {why}, so any results of that release are made anew", path.display())
        };
        corpora.chain(datasets).chain(vectors).map(say).collect()
    }

    fn read(path: &Path) -> Result<Self> {
        let source = read_text(open(path)?, MOST_SOURCE_BYTES).map_err(|fault| Error(fault.to_string()))?;
        let document = Document::parse(&source)?;
        let [name, corpora, datasets, grid] = document.root().fields(["name", "corpora", "datasets", "grid"])?;
        let name = match name {
            Some(node) => node
                .text()
                .and_then(|name| check_sweep_name(&name).map(|()| name).map_err(|fault| node.fault(fault)))?,
            None => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        };
        check_sweep_name(&name)?;
        let blocks: Vec<Block> = match grid {
            Some(grid) => grid.list().into_iter().map(block).collect::<Result<_>>()?,
            None => vec![Block::default()],
        };

        let folder = path.parent().unwrap_or(Path::new(""));
        let datasets =
            datasets.map(Node::entries).transpose()?.filter(|entries| !entries.is_empty()).ok_or_else(|| {
                Error(
                    "the sweep has no dataset. Add one like this:\n    [datasets]\n    simlex = \"SimLex-999.txt\""
                        .into(),
                )
            })?;
        let (entries, datasets): (_, Vec<_>) =
            datasets.into_iter().map(|node| dataset::load(node, folder)).collect::<Result<_>>()?;
        let corpora = corpora.map(Node::entries).transpose()?.unwrap_or_default();
        let (corpora, files, inputs): (_, Vec<Vec<_>>, Vec<_>) =
            corpora.into_iter().map(|node| corpus::load(node, folder)).collect::<Result<_>>()?;
        let vectors = contents(&blocks, &VECTORS, |name| vectors::load(name, folder))?;
        let joins_phrases = contents(&blocks, &COLLOCATIONS, |_| Ok(()))?.contains_key(OF_DATASETS);
        let others = datasets.iter().map(|dataset| &dataset.input).chain(vectors.values().map(|file| &file.input));
        let manifest = Manifest {
            inputs: inputs.iter().flatten().chain(others).cloned().collect(),
            stopwords: contents(&blocks, &STOPWORDS, |name| stopwords::load(name, folder))?,
            vectors: vectors.iter().map(|(name, file)| (name.clone(), file.blob.clone())).collect(),
            phrases: if joins_phrases { phrases(&datasets) } else { Vec::new() },
            name,
            source: source.clone(),
            corpora,
            datasets: entries,
            blocks,
            chunk_tokens: CHUNK_TOKENS,
            ..Manifest::default()
        };
        let expansion = Expansion::new(&manifest)?;
        let about_datasets = datasets.iter().flat_map(|dataset| {
            dataset.understood.warnings.iter().map(|warning| Error::within(dataset.path.display(), warning).0)
        });
        let about_grid = expansion.warnings.iter().map(|warning| Error::within(path.display(), warning).0);
        let warnings =
            files.iter().flat_map(|files| corpus::warnings(files)).chain(about_datasets).chain(about_grid).collect();
        Ok(Self { manifest, expansion, files, datasets, vectors, warnings })
    }
}

/// What each value that the blocks give a parameter stands for.
fn contents<T>(
    blocks: &[Block],
    parameter: &Parameter,
    load: impl Fn(&str) -> Result<T>,
) -> Result<BTreeMap<String, T>> {
    let keys = blocks.iter().filter_map(|block| block.keys.get(parameter.name));
    let values =
        keys.flat_map(|key| key.values.iter().map(|value| (value, key.line))).filter(|(value, _)| *value != OFF);
    let content =
        |(value, line): (&String, u64)| Ok((value.clone(), load(value).map_err(|fault| Error::at(line, fault))?));
    values.unique_by(|(value, _)| *value).map(content).collect()
}

fn phrases(datasets: &[LoadedDataset]) -> Vec<[String; 2]> {
    let sides =
        datasets.iter().flat_map(|loaded| &loaded.dataset.items).flat_map(|item| [&item.left[..], &item.right[..]]);
    let pairs = sides.filter_map(|words| <&[Word; 2]>::try_from(words).ok());
    pairs.map(|words| words.each_ref().map(|word| normalise(&word.text))).sorted().dedup().collect()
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

/// For a file that is read more than once. Opening a pipe would wait for its writer, so it is refused before that.
pub fn open_regular(path: &Path) -> Result<std::fs::File> {
    match path.metadata() {
        Ok(found) if found.is_dir() => Err(Error("this is a folder, and a file is needed".into())),
        Ok(found) if !found.is_file() => Err(Error(
            "this is a pipe or a device, not a regular file, and it has to be read more than once. Save it to a file, \
             which may stay compressed"
                .into(),
        )),
        _ => open(path),
    }
}

/// A path as the sweep file gives it, from the current folder.
fn locate(folder: &Path, path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}
