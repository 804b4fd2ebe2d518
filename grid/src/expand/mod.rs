//! From grid blocks to the spaces and measures that they stand for.

mod block;
mod naming;

use std::collections::BTreeSet;

use block::{Subject, canonical, check_corpus, check_size, measures_of, needs_matrix, product, sources, too_large};
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use naming::Namer;
use semsweep_semantics::score::{Measure, Space};

use crate::key::{BasisKey, JobKey, MeasureKey, RevisionKey, SpaceKey};
use crate::manifest::Manifest;
use crate::parameter::{CORPUS, OFF, STOPWORDS, VECTORS};
use crate::settings::Settings;
use crate::versions::method_version;
use crate::{Error, Result};

pub const MOST_SPACES: usize = 10_000_000;
pub const MOST_MEASURES: usize = 10_000_000;
pub const MOST_SCORES: u64 = 1_000_000_000;

/// A sweep's scores, each once: every space with every measure of its panel.
pub struct Expansion {
    pub spaces: Vec<GridSpace>,
    pub measures: Vec<GridMeasure>,
    /// Places in `measures`. Spaces that are in the same blocks share a panel.
    pub panels: Vec<Vec<usize>>,
    pub warnings: Vec<String>,
}

pub struct GridSpace {
    pub key: SpaceKey,
    pub settings: Settings,
    pub panel: usize,
    /// A file of vectors has none.
    pub corpus: Option<usize>,
    pub basis: BasisKey,
    pub space: Space,
    /// The job that trains it, if one does.
    pub training: Option<JobKey>,
}

pub struct GridMeasure {
    pub key: MeasureKey,
    pub settings: Settings,
    pub dataset: usize,
    pub measure: Measure,
}

impl GridSpace {
    /// The values that its key does not hold, as they only name something.
    fn names(&self) -> Vec<&String> {
        [CORPUS, STOPWORDS, VECTORS].iter().filter_map(|parameter| self.settings.0.get(parameter.name)).collect()
    }

    /// Its corpus's name or its file's, for messages.
    pub fn source(&self) -> &str {
        self.names().first().map_or("", |name| name)
    }
}

impl Expansion {
    pub fn new(manifest: &Manifest) -> Result<Self> {
        let mut spaces: IndexMap<(Option<usize>, Settings), Vec<usize>, RandomState> = IndexMap::default();
        let mut measures: IndexSet<(usize, Settings), RandomState> = IndexSet::default();
        let mut measure_lists: IndexSet<Vec<usize>, RandomState> = IndexSet::default();
        let (mut warnings, blocks): (_, Vec<_>) =
            (Vec::new(), manifest.blocks.iter().map(|block| canonical(block, manifest)).try_collect()?);
        check_size(&blocks, manifest)?;
        for block in &blocks {
            let own = measures_of(block, manifest, &mut warnings)?;
            let mut used: BTreeSet<String> = own.iter().flat_map(|(_, settings)| settings.0.keys().cloned()).collect();
            for (corpus, subject) in sources(block, manifest).filter(|_| !own.is_empty()) {
                let combinations = product(block, subject)?;
                if combinations.is_empty() {
                    continue;
                }
                let mut wanted = own.clone();
                match subject {
                    Subject::Corpus(corpus) => check_corpus(block, corpus, &own, manifest)?,
                    _ => wanted.retain(|measure| !needs_matrix(measure, manifest)),
                }
                if wanted.len() < own.len() {
                    let why = "a file of vectors has no corpus, so it gets no score that needs a verb matrix";
                    warnings.push(format!("line {}: {why}", block.line));
                }
                let places = wanted.into_iter().map(|measure| measures.insert_full(measure).0).collect_vec();
                if places.is_empty() {
                    continue;
                }
                let list = measure_lists.insert_full(places).0;
                for settings in combinations {
                    let applied = block.keys.keys().filter(|&key| settings.0.contains_key(key) && !used.contains(key));
                    used.extend(applied.cloned().collect_vec());
                    spaces.entry((corpus, settings)).or_default().push(list);
                }
            }
            let unused =
                block.keys.iter().filter(|(name, key)| !used.contains(*name) && key.values != [OFF] && !own.is_empty());
            warnings.extend(
                unused.map(|(name, key)| format!("line {}: {name} applies to no model of its block", key.line)),
            );
            if measures.len() > MOST_MEASURES {
                return Err(too_large(block));
            }
        }

        let (mut panels, mut namer) = (IndexSet::<Vec<usize>, RandomState>::default(), Namer::new(manifest));
        let space = |((corpus, settings), lists)| namer.name(corpus, settings, panels.insert_full(lists).0);
        let measure = |(dataset, settings): (usize, Settings)| {
            let key = MeasureKey::of(&(method_version(), &manifest.datasets[dataset].blob, &settings));
            Ok(GridMeasure { key, dataset, measure: settings.measure()?, settings })
        };
        let spaces = spaces.into_iter().map(space).collect::<Result<_>>()?;
        let measures: Vec<_> = measures.into_iter().map(measure).collect::<Result<_>>()?;
        let panel = |lists: Vec<usize>| {
            let places = lists.into_iter().flat_map(|list| measure_lists[list].iter().copied());
            places.sorted_by_key(|&place| (measures[place].dataset, place)).dedup().collect()
        };
        let panels = panels.into_iter().map(panel).collect();
        let expansion = Self { spaces, measures, panels, warnings: warnings.into_iter().unique().collect() };
        match expansion.scores() {
            0 => Err(Error(format!("the sweep has no scores: {}", expansion.warnings.join("; ")))),

            _ => Ok(expansion),
        }
    }

    pub fn scores(&self) -> u64 {
        self.spaces.iter().map(|space| self.panels[space.panel].len() as u64).sum()
    }

    /// A model is a space with a way to compare items, whichever datasets it is scored on.
    pub fn models(&self) -> u64 {
        let models =
            |panel: &Vec<usize>| panel.iter().map(|&place| &self.measures[place].settings).unique().count() as u64;
        let by_panel = self.panels.iter().map(models).collect_vec();
        self.spaces.iter().map(|space| by_panel[space.panel]).sum()
    }

    /// Equal for two sweep files that give the same table of results.
    pub fn key(&self, manifest: &Manifest) -> RevisionKey {
        let spaces = self.spaces.iter().map(|space| (space.key, space.names(), space.panel));
        let measures = self.measures.iter().map(|measure| (measure.key, &manifest.datasets[measure.dataset].name));
        RevisionKey::of(&(spaces.collect_vec(), measures.collect_vec(), &self.panels))
    }
}
