//! A corpus's chunks in a temporary folder, for a command that reads them twice and needs no store.

use std::path::PathBuf;

use anyhow::{Context, Result};
use rayon::prelude::*;
use semsweep_grid::file::LoadedFile;
use semsweep_grid::manifest::CHUNK_TOKENS;
use semsweep_semantics::corpus::{self, Chunk};
use semsweep_semantics::count::{Axes, Counts, Extent, Shard, Terms, Vocabulary, VocabularyBuilder, Window};
use semsweep_semantics::{Artifact, Error, Stop};
use tempfile::TempDir;

use crate::logging;

#[derive(Clone, Copy)]
pub struct Counting {
    pub terms: Terms,
    pub max_tokens: Option<u64>,
    pub window: Window,
}

pub struct Spool {
    _folder: TempDir,
    /// Each chunk's lexicon and tokens.
    chunks: Vec<[PathBuf; 2]>,
}

fn read<T: Artifact>(path: &PathBuf) -> Result<T, Error> {
    T::from_bytes(&std::fs::read(path).map_err(|error| Error::input(format!("{}: {error}", path.display())))?)
}

impl Spool {
    pub fn of(files: &[LoadedFile]) -> Result<Self> {
        let (folder, bar) = (
            TempDir::new().context("no temporary folder")?,
            logging::bar("reading the corpus {wide_bar} {pos}/{len} files"),
        );
        bar.set_length(files.len() as u64);
        let ingest = |(number, file): (usize, &LoadedFile)| {
            let (name, mut chunks) = (file.path.display(), Vec::new());
            let keep = |Chunk { lexicon, tokens }| {
                let paths =
                    ["lexicon", "tokens"].map(|kind| folder.path().join(format!("{number}-{}.{kind}", chunks.len())));
                for (path, bytes) in paths.iter().zip([lexicon.to_bytes()?, tokens.to_bytes()?]) {
                    std::fs::write(path, bytes)
                        .map_err(|error| Error::input(format!("{}: {error}", path.display())))?;
                }
                chunks.push(paths);
                Ok(())
            };
            let source = std::fs::File::open(&file.path).with_context(|| name.to_string())?;
            let warnings = corpus::ingest(source, &file.reading, CHUNK_TOKENS as usize, keep)
                .map_err(|fault| semsweep_grid::Error::within(&name, fault))?;
            warnings.iter().for_each(|warning| logging::warn(&semsweep_grid::Error::within(&name, warning).0));
            bar.inc(1);
            Ok(chunks)
        };
        let chunks = files.par_iter().enumerate().map(ingest).collect::<Result<Vec<_>>>()?.concat();
        Ok(Self { _folder: folder, chunks })
    }

    /// With how much of each of the first chunks it covers.
    pub fn vocabulary(&self, counting: Counting) -> Result<(Vocabulary, Vec<Extent>)> {
        let (mut builder, mut extents) = (VocabularyBuilder::new(counting.terms, counting.max_tokens), Vec::new());
        for [lexicon, tokens] in &self.chunks {
            if extents.last().is_none_or(|&last| last == Extent::Whole) {
                extents.push(builder.add(&read(lexicon)?, || read(tokens))?);
            }
        }
        Ok((builder.finish(), extents))
    }

    pub fn count(&self, axes: &Axes, counting: Counting, extents: &[Extent]) -> Result<Counts> {
        let count = |([lexicon, tokens], &extent): (&[PathBuf; 2], &Extent)| {
            let mut shard = Shard::new(axes, counting.window)?;
            shard.add(&Chunk { lexicon: read(lexicon)?, tokens: read(tokens)? }, extent)?;
            shard.count(&Stop::default())
        };
        Ok(self
            .chunks
            .par_iter()
            .zip(extents)
            .map(count)
            .try_reduce_with(|a, b| Counts::sum(&[a, b]))
            .context("the corpus is empty")??)
    }
}
