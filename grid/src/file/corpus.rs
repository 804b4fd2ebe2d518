use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;
use semsweep_semantics::corpus::{self, Format, Reading, Sample, Tokenizer};

use super::node::Node;
use super::{hash, locate, open};
use crate::manifest::{Corpus, CorpusFile, check_name};
use crate::{Error, Result};

type Trait = fn(&Sample) -> bool;

#[derive(Default)]
pub struct CorpusSettings {
    pub format: Option<Format>,
    pub tokenizer: Option<Tokenizer>,
    pub encoding: Option<String>,
}

pub struct LoadedFile {
    pub path: PathBuf,
    pub reading: Reading,
    pub sample: Sample,
}

pub(super) fn load(node: Node, folder: &Path) -> Result<(Corpus, Vec<LoadedFile>)> {
    check_name("a corpus's name", node.name, &[]).map_err(|fault| node.fault(fault))?;
    if !node.is_table() {
        return Err(node
            .fault("a corpus is a table with a name of its own, as in [corpora.mine] with files = [\"…\"] below it"));
    }
    let [files, format, encoding, tokenizer] = node.fields(["files", "format", "encoding", "tokenizer"])?;
    let settings = CorpusSettings {
        format: format.map(Node::choice).transpose()?,
        tokenizer: tokenizer.map(Node::choice).transpose()?,
        encoding: encoding.map(Node::text).transpose()?,
    };
    let patterns = files.map(Node::list).filter(|patterns| !patterns.is_empty());
    let patterns = patterns.ok_or_else(|| node.fault(format!("the corpus {} has no files", node.name)))?;
    let paths = patterns.iter().map(|&pattern| matches(pattern, folder)).collect::<Result<Vec<_>>>()?.concat();
    let loaded = load_corpus(paths, &settings).map_err(|fault| patterns[0].fault(fault))?;
    let hash = |file: &LoadedFile| {
        Ok(CorpusFile { name: file.path.display().to_string(), blob: hash(&file.path)?, reading: file.reading.clone() })
    };
    let any = |has: Trait| loaded.iter().any(|file| has(&file.sample));
    let corpus = Corpus {
        name: node.name.into(),
        files: loaded.par_iter().map(hash).collect::<Result<_>>()?,
        has_lemmas: any(|sample| sample.has_lemmas),
        has_tags: any(|sample| sample.has_tags),
        has_dependencies: loaded.iter().all(|file| file.sample.has_dependencies),
    };
    Ok((corpus, loaded))
}

/// Looks at the start of each file. The files come back in the order of their names, each once.
pub fn load_corpus(mut paths: Vec<PathBuf>, settings: &CorpusSettings) -> Result<Vec<LoadedFile>> {
    paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    // Two patterns may reach one file by different routes. A link is a file of its own, as a copy would be.
    let route = |path: &PathBuf| {
        (path.parent().and_then(|folder| folder.join(".").canonicalize().ok()), path.file_name().map(ToOwned::to_owned))
    };
    let paths = paths.into_iter().unique_by(route).collect_vec();
    let looked: Vec<_> = paths
        .par_iter()
        .map(|path| look(path, settings).map_err(|fault| Error::within(path.display(), fault)))
        .collect();
    let files: Vec<LoadedFile> = looked.into_iter().try_collect()?;
    let traits: [(&str, Trait); 2] = [("lemmas", |sample| sample.has_lemmas), ("tags", |sample| sample.has_tags)];
    for (what, has) in traits {
        if let [Some(with), Some(without)] =
            [true, false].map(|wanted| files.iter().find(|file| has(&file.sample) == wanted))
        {
            let (with, without) = (with.path.display(), without.path.display());
            return Err(Error(format!("{with} has {what} and {without} has none. Put them in separate corpora")));
        }
    }
    Ok(files)
}

fn look(path: &Path, settings: &CorpusSettings) -> Result<LoadedFile> {
    let input = |fault: semsweep_semantics::Error| Error(fault.to_string());
    let encoding = settings.encoding.as_ref().map(|label| label.to_lowercase());
    let format = match settings.format {
        Some(format) => format,
        None => corpus::detect_format(&path.to_string_lossy(), open(path)?, encoding.as_deref()).map_err(input)?,
    };
    // Defaults are left out, so that naming one changes no key.
    let reading = Reading {
        format,
        tokenizer: settings.tokenizer.filter(|&tokenizer| format == Format::Text && tokenizer != Tokenizer::Unicode),
        encoding: encoding.filter(|label| !matches!(label.as_str(), "utf-8" | "utf8")),
    };
    let sample = corpus::sample(open(path)?, &reading).map_err(input)?;
    if sample.tokens == 0 {
        return Err(Error("the file has no tokens".into()));
    }
    Ok(LoadedFile { path: path.into(), reading, sample })
}

fn matches(node: Node, folder: &Path) -> Result<Vec<PathBuf>> {
    let pattern = node.text()?;
    let literal = locate(folder, &pattern);
    if literal.is_file() {
        return Ok(vec![literal]);
    }
    if literal.is_dir() {
        return Err(
            node.fault(format!("{pattern:?} is a folder; write \"{}/*\" for its files", pattern.trim_end_matches('/')))
        );
    }
    let mut full = locate(Path::new(&glob::Pattern::escape(&folder.to_string_lossy())), &pattern);
    if full.ends_with("**") {
        full.push("*");
    }
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(&full.to_string_lossy(), options);
    let found = found.map_err(|error| node.fault(format!("{pattern:?} is not a pattern: {}", error.msg)))?;
    let paths: Vec<PathBuf> =
        found.filter_ok(|path| !path.is_dir()).try_collect().map_err(|error| node.fault(error))?;
    if paths.is_empty() {
        return Err(node.fault(format!("{pattern:?} matches no file (looked for {})", literal.display())));
    }
    Ok(paths)
}
