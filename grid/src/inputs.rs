//! The jobs from the user's files to the rows that are scored.
//!
//! They follow from the whole sweep and not from what is lacking, so that a grid that grows finds its counts again.

use std::cmp::Reverse;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use itertools::Itertools;
use semsweep_semantics::prepare::{Collocations, Preparation};

use crate::expand::{Expansion, GridMeasure, GridSpace};
use crate::key::{BasisKey, JobKey};
use crate::manifest::{DatasetEntry, Manifest};
use crate::parameter::*;
use crate::task::{Basis, Gathering, Job, NeededWords, Rows, Task, Text};

const CHUNKS_A_SHARD: u64 = 4;

/// The values that decide a corpus's terms.
type TextSettings = [Option<String>; 7];

fn text_settings(space: &GridSpace) -> TextSettings {
    [CORPUS, MAX_TOKENS, UNIT, POS, STOPWORDS, COLLOCATIONS, COLLOCATION_THRESHOLD]
        .map(|parameter| space.settings.get(&parameter))
}

/// Its methods give `None` for a space that lacks a parameter, which an expansion never has.
pub(crate) struct Inputs<'a> {
    manifest: &'a Manifest,
    datasets: Vec<NeededWords>,
    widths: HashMap<TextSettings, u32>,
    texts: HashMap<TextSettings, Text>,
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
    pub fn for_scores(manifest: &'a Manifest, expansion: &Expansion) -> Self {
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
        let own = counted.clone().filter_map(|space| Some((space.basis, space.settings.get::<u32>(&DIMENSIONALITY)?)));
        let by_basis = own.into_grouping_map().max();
        let widths = counted.filter_map(|space| Some((text_settings(space), *by_basis.get(&space.basis)?)));
        Self {
            datasets: datasets.into_iter().map(needed).sorted().dedup().collect(),
            widths: widths.into_grouping_map().max().into_iter().collect(),
            ..Self::new(manifest)
        }
    }

    fn add(&mut self, task: Task, space: &GridSpace) -> JobKey {
        let job = Job::new(task, space.source());
        self.jobs.entry(job.key).or_insert(job).key
    }

    fn shard_tokens(&self) -> u64 {
        CHUNKS_A_SHARD * u64::from(self.manifest.chunk_tokens)
    }

    pub fn text(&mut self, space: &GridSpace) -> Option<Text> {
        if let Some(text) = self.texts.get(&text_settings(space)) {
            return Some(text.clone());
        }
        let (manifest, settings, counting) = (self.manifest, &space.settings, space.settings.counting()?);
        let (terms, max_tokens, chunk_tokens) = (counting.terms, counting.max_tokens, manifest.chunk_tokens);
        let ingests = manifest.corpora[space.corpus?]
            .files
            .iter()
            .map(|file| (file.blob.size(), Job::ingest(file, chunk_tokens)))
            .collect_vec();
        let mut files = ingests.iter().map(|(_, job)| job.key).collect_vec();
        // The longest go first, so that no thread ends up alone with one.
        for (_, job) in ingests.into_iter().sorted_by_key(|(size, _)| Reverse(*size)) {
            self.jobs.entry(job.key).or_insert(job);
        }
        if max_tokens.is_none() {
            files.sort_unstable();
        }
        let mut text =
            Text { vocabulary: self.add(Task::Vocabulary { files: files.clone(), terms, max_tokens }, space), files };
        let stopwords = settings.0.get(STOPWORDS.name).and_then(|name| manifest.stopwords.get(name));
        let collocations = match settings.get(&COLLOCATION_THRESHOLD) {
            Some(threshold) => Some(Collocations::Above(threshold)),
            None => settings.has(&COLLOCATIONS).then(|| Collocations::Phrases(manifest.phrases.clone())),
        };
        if stopwords.is_some() || collocations.is_some() {
            let mut preparation = Preparation::default();
            preparation.stopwords = stopwords.cloned().unwrap_or_default();
            preparation.collocations = collocations;
            let files = vec![self.add(Task::Prepare { text, preparation, chunk_tokens }, space)];
            text = Text {
                vocabulary: self.add(Task::Vocabulary { files: files.clone(), terms, max_tokens: None }, space),
                files,
            };
        }
        Some(self.texts.entry(text_settings(space)).or_insert(text).clone())
    }

    pub fn training(&mut self, space: &GridSpace) -> Option<JobKey> {
        let (text, sgns) = (self.text(space)?, space.settings.sgns()?);
        let mut jobs =
            (0..).map(|generation| Job::new(Task::Train { text: text.clone(), sgns, generation }, space.source()));
        let job = jobs.find(|job| !self.manifest.lost.contains(&job.key))?;
        Some(self.jobs.entry(job.key).or_insert(job).key)
    }

    /// The counts of the `rows` most frequent terms.
    pub fn stripes(&mut self, space: &GridSpace, rows: u64) -> Option<JobKey> {
        let (text, dimensionality, window) =
            (self.text(space)?, space.settings.get(&DIMENSIONALITY)?, space.settings.counting()?.window);
        Some(self.add(Task::Stripes { text, rows, dimensionality, window, shard_tokens: self.shard_tokens() }, space))
    }

    pub fn factors(&mut self, space: &GridSpace) -> Option<JobKey> {
        let (svd, rows) = (space.settings.svd()?, space.settings.get(&SVD_ROWS)?);
        let (vocabulary, stripes) = (self.text(space)?.vocabulary, self.stripes(space, rows)?);
        Some(self.add(Task::Reduce { vocabulary, stripes, rows, svd }, space))
    }

    fn axes(&mut self, space: &GridSpace, dimensionality: u32) -> Option<JobKey> {
        let vocabulary = self.text(space)?.vocabulary;
        Some(self.add(Task::Axes { vocabulary, dimensionality, rows: Rows::Needed(self.datasets.clone()) }, space))
    }

    pub fn basis(&mut self, space: &GridSpace) -> Option<Basis<JobKey>> {
        if let Some(basis) = self.bases.get(&space.basis) {
            return Some(basis.clone());
        }
        let gathering = match space.settings.get(&MODEL)? {
            ModelKind::Vectors => {
                let file = self.manifest.vectors.get(space.settings.0.get(VECTORS.name)?)?.clone();
                Gathering::File { file, datasets: self.datasets.clone() }
            }
            ModelKind::Sgns => Gathering::Trained { model: self.training(space)?, axes: self.axes(space, 0)? },
            ModelKind::Count => {
                let (text, window) = (self.text(space)?, space.settings.counting()?.window);
                let axes = self.axes(space, *self.widths.get(&text_settings(space))?)?;
                let counts = self.add(Task::Total { text, axes, window, shard_tokens: self.shard_tokens() }, space);
                if !space.settings.has(&SVD) {
                    return Some(
                        self.bases
                            .entry(space.basis)
                            .or_insert(Basis::Counts { axes, counts, radius: window.radius })
                            .clone(),
                    );
                }
                Gathering::Projected { factors: self.factors(space)?, axes, counts }
            }
        };
        let basis = Basis::Dense(self.add(Task::Vectors(gathering), space));
        Some(self.bases.entry(space.basis).or_insert(basis).clone())
    }
}
