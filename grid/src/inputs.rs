//! The jobs from the user's files to the rows that are scored.
//!
//! They follow from the whole sweep and not from what is lacking, so that a grid that grows finds its counts again.

use std::cmp::Reverse;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use itertools::Itertools;
use semsweep_semantics::count::Terms;
use semsweep_semantics::prepare::{Collocations, Preparation};

use crate::expand::{Expansion, GridMeasure, GridSpace};
use crate::key::{BasisKey, JobKey};
use crate::manifest::{DatasetEntry, Manifest};
use crate::parameter::*;
use crate::task::{Basis, Gathering, Job, NeededWords, Rows, Task, Text};
use crate::{Error, Result};

const CHUNKS_A_SHARD: u64 = 4;

/// All that a corpus's chunks and vocabulary are made from. Their jobs are built from this alone, so two spaces with
/// the same recipe can share them.
#[derive(Clone, PartialEq, Eq, Hash)]
struct TextRecipe {
    corpus: usize,
    terms: Terms,
    max_tokens: Option<u64>,
    stopwords: Option<String>,
    joining: Option<Joining>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Joining {
    /// The threshold's bits, as a float cannot be hashed.
    Above(u64),
    DatasetPhrases,
}

impl TextRecipe {
    fn of(space: &GridSpace) -> Result<Self> {
        let settings = &space.settings;
        let joining = match settings.get::<f64>(&COLLOCATION_THRESHOLD)? {
            Some(threshold) => Some(Joining::Above(threshold.to_bits())),
            None => settings.has(&COLLOCATIONS).then_some(Joining::DatasetPhrases),
        };
        let corpus = space.corpus.ok_or_else(|| Error("a model lacks its corpus".into()))?;
        let (max_tokens, stopwords) = (settings.get(&MAX_TOKENS)?, settings.get(&STOPWORDS)?);
        Ok(Self { corpus, terms: settings.terms()?, max_tokens, stopwords, joining })
    }

    /// `None` if the corpus is used as it is.
    fn preparation(&self, manifest: &Manifest) -> Option<Preparation> {
        let mut preparation = Preparation::default();
        let stopwords = self.stopwords.as_ref().and_then(|name| manifest.stopwords.get(name));
        preparation.stopwords = stopwords.cloned().unwrap_or_default();
        preparation.collocations = self.joining.map(|joining| match joining {
            Joining::Above(bits) => Collocations::Above(f64::from_bits(bits)),
            Joining::DatasetPhrases => Collocations::Phrases(manifest.phrases.clone()),
        });
        (stopwords.is_some() || self.joining.is_some()).then_some(preparation)
    }
}

pub(crate) struct Inputs<'a> {
    manifest: &'a Manifest,
    datasets: Vec<NeededWords>,
    widths: HashMap<TextRecipe, u32>,
    texts: HashMap<TextRecipe, Text>,
    bases: HashMap<BasisKey, Basis<JobKey>>,
    /// Each after its inputs.
    pub jobs: IndexMap<JobKey, Job, RandomState>,
}

impl<'a> Inputs<'a> {
    pub fn new(manifest: &'a Manifest) -> Self {
        let (datasets, widths, texts, bases, jobs) = Default::default();
        Self { manifest, datasets, widths, texts, bases, jobs }
    }

    /// Also knows which rows and columns the sweep's scores need.
    pub fn for_scores(manifest: &'a Manifest, expansion: &Expansion) -> Result<Self> {
        let needed = |(dataset, measures): (usize, Vec<&GridMeasure>)| {
            let DatasetEntry { blob, roles, .. } = &manifest.datasets[dataset];
            let mut compositions = measures.iter().map(|measure| measure.measure.composition);
            let matrix_word = compositions.clone().find_map(|composition| composition.matrix_word(roles));
            NeededWords {
                dataset: blob.clone(),
                matrix_word,
                joined: compositions.any(|composition| composition.joins(roles)),
            }
        };
        let datasets = expansion.measures.iter().into_group_map_by(|measure| measure.dataset);
        let counted = expansion.spaces.iter().filter(|space| space.settings.is(ModelKind::Count));
        // Two names for the same files share a basis, which must be wide enough for both.
        let (mut by_basis, mut widths) = (HashMap::<BasisKey, u32>::default(), HashMap::<TextRecipe, u32>::default());
        for space in counted.clone() {
            let width = by_basis.entry(space.basis).or_default();
            *width = space.settings.require::<u32>(&DIMENSIONALITY)?.max(*width);
        }
        for space in counted {
            let width = widths.entry(TextRecipe::of(space)?).or_default();
            *width = by_basis.get(&space.basis).copied().unwrap_or(0).max(*width);
        }
        Ok(Self {
            datasets: datasets.into_iter().map(needed).sorted().dedup().collect(),
            widths,
            ..Self::new(manifest)
        })
    }

    /// Whether some axes have rows or columns that this sweep would not count for the space.
    pub fn are_wider_than_needed(&self, axes: &Task, space: &GridSpace) -> Result<bool> {
        let Task::Axes { dimensionality, rows: Rows::Needed(datasets), .. } = axes else { return Ok(true) };
        let is_needed = |theirs: &NeededWords| {
            let is_within = |ours: &NeededWords| {
                ours.joined >= theirs.joined && (theirs.matrix_word.is_none() || ours.matrix_word == theirs.matrix_word)
            };
            self.datasets.iter().any(|ours| ours.dataset == theirs.dataset && is_within(ours))
        };
        Ok(*dimensionality > self.width(space)? || !datasets.iter().all(is_needed))
    }

    fn width(&self, space: &GridSpace) -> Result<u32> {
        Ok(self.widths.get(&TextRecipe::of(space)?).copied().unwrap_or(0))
    }

    fn add(&mut self, task: Task, label: &str) -> JobKey {
        let job = Job::new(task, label);
        self.jobs.entry(job.key).or_insert(job).key
    }

    fn shard_tokens(&self) -> u64 {
        CHUNKS_A_SHARD * u64::from(self.manifest.chunk_tokens)
    }

    pub fn text(&mut self, space: &GridSpace) -> Result<Text> {
        let recipe = TextRecipe::of(space)?;
        if let Some(text) = self.texts.get(&recipe) {
            return Ok(text.clone());
        }
        let text = self.add_text(&recipe);
        Ok(self.texts.entry(recipe).or_insert(text).clone())
    }

    fn add_text(&mut self, recipe: &TextRecipe) -> Text {
        let (corpus, chunk_tokens) = (&self.manifest.corpora[recipe.corpus], self.manifest.chunk_tokens);
        let (terms, max_tokens) = (recipe.terms, recipe.max_tokens);
        let ingests = corpus.files.iter().map(|file| (file.blob.size(), Job::ingest(file, chunk_tokens))).collect_vec();
        let mut files = ingests.iter().map(|(_, job)| job.key).collect_vec();
        // The longest go first, so that no thread ends up alone with one.
        for (_, job) in ingests.into_iter().sorted_by_key(|(size, _)| Reverse(*size)) {
            self.jobs.entry(job.key).or_insert(job);
        }
        if max_tokens.is_none() {
            files.sort_unstable();
        }
        let vocabulary = self.add(Task::Vocabulary { files: files.clone(), terms, max_tokens }, &corpus.name);
        let text = Text { files, vocabulary };
        let Some(preparation) = recipe.preparation(self.manifest) else { return text };

        let changes =
            [recipe.stopwords.as_ref().map(|_| "without stop words"), recipe.joining.map(|_| "with collocations")];
        let label = format!("{} {}", corpus.name, changes.into_iter().flatten().join(" and "));
        let files = vec![self.add(Task::Prepare { text, preparation, chunk_tokens }, &corpus.name)];
        Text { vocabulary: self.add(Task::Vocabulary { files: files.clone(), terms, max_tokens: None }, &label), files }
    }

    pub fn training(&mut self, space: &GridSpace) -> Result<JobKey> {
        let (text, sgns) = (self.text(space)?, space.settings.sgns()?);
        let training = |generation| Job::new(Task::Train { text: text.clone(), sgns, generation }, space.source());
        let mut generation = 0;
        while self.manifest.lost.contains(&training(generation).key) {
            generation += 1;
        }
        let job = training(generation);
        Ok(self.jobs.entry(job.key).or_insert(job).key)
    }

    /// The counts of the `rows` most frequent terms.
    pub fn stripes(&mut self, space: &GridSpace, rows: u64) -> Result<JobKey> {
        let (text, shard_tokens) = (self.text(space)?, self.shard_tokens());
        let (dimensionality, window) = (space.settings.require(&DIMENSIONALITY)?, space.settings.window()?);
        Ok(self.add(Task::Stripes { text, rows, dimensionality, window, shard_tokens }, space.source()))
    }

    pub fn factors(&mut self, space: &GridSpace) -> Result<JobKey> {
        let (svd, rows) = (space.settings.svd()?, space.settings.require(&SVD_ROWS)?);
        let (vocabulary, stripes) = (self.text(space)?.vocabulary, self.stripes(space, rows)?);
        Ok(self.add(Task::Reduce { vocabulary, stripes, rows, svd }, space.source()))
    }

    fn axes(&mut self, space: &GridSpace, dimensionality: u32) -> Result<JobKey> {
        let (vocabulary, rows) = (self.text(space)?.vocabulary, Rows::Needed(self.datasets.clone()));
        Ok(self.add(Task::Axes { vocabulary, dimensionality, rows }, space.source()))
    }

    pub fn basis(&mut self, space: &GridSpace) -> Result<Basis<JobKey>> {
        if let Some(basis) = self.bases.get(&space.basis) {
            return Ok(basis.clone());
        }
        let basis = self.add_basis(space)?;
        Ok(self.bases.entry(space.basis).or_insert(basis).clone())
    }

    fn add_basis(&mut self, space: &GridSpace) -> Result<Basis<JobKey>> {
        let gathering = match space.settings.require(&MODEL)? {
            ModelKind::Vectors => {
                let file = self.manifest.vectors.get(&space.settings.require::<String>(&VECTORS)?);
                let file = file.ok_or_else(|| Error("the sweep lacks a file of vectors that it names".into()))?;
                Gathering::File { file: file.clone(), datasets: self.datasets.clone() }
            }
            ModelKind::Sgns => Gathering::Trained { model: self.training(space)?, axes: self.axes(space, 0)? },
            ModelKind::Count => {
                let (text, window) = (self.text(space)?, space.settings.window()?);
                let axes = self.axes(space, self.width(space)?)?;
                let total = Task::Total { text, axes, window, shard_tokens: self.shard_tokens() };
                let counts = self.add(total, space.source());
                if !space.settings.has(&SVD) {
                    return Ok(Basis::Counts { axes, counts, radius: window.radius });
                }
                Gathering::Projected { factors: self.factors(space)?, axes, counts }
            }
        };
        Ok(Basis::Dense(self.add(Task::Vectors(gathering), space.source())))
    }
}
