//! From grid blocks to the spaces and evaluations that they stand for.

mod block;
mod fitting;
mod naming;

use block::{MOST_EVALUATIONS, Subject, canonical, check_size, sources, too_large};
use fitting::{check_corpus, evaluations_of, possible_for, spaces_of, warn_of_kept_windows, warn_of_lemmas};
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use naming::Namer;
use semsweep_jobs::key::{EvaluationKey, RevisionKey};
use semsweep_kinds::score::method_version;

use crate::cuts::grouped;
use crate::manifest::{Block, Manifest, Values};
use crate::parameter::{DISCR, MODEL};
use crate::settings::{OFF, Parameter, Settings};
pub use crate::space::{GridEvaluation, GridSpace};
use crate::{Error, Result, parameter_named};

/// A sweep's scores, each once: every space with every evaluation of its set.
pub struct Expansion {
    pub spaces: Vec<GridSpace>,
    pub evaluations: Vec<GridEvaluation>,
    /// Places in `evaluations`. Spaces that are in the same blocks share a set.
    pub sets: Vec<Vec<usize>>,
    pub warnings: Vec<String>,
}

/// What the blocks so far stand for. A space that is in several blocks has a list of evaluations from each.
#[derive(Default)]
struct Gathered {
    /// Each by its corpus and settings, with places in `lists`.
    spaces: IndexMap<(Option<usize>, Settings), Vec<usize>, RandomState>,
    /// Each by its dataset and settings.
    evaluations: IndexSet<(usize, Settings), RandomState>,
    /// Places in `evaluations`.
    lists: IndexSet<Vec<usize>, RandomState>,
    warnings: Vec<String>,
}

/// Whether some settings have one of the values that a block gives a key.
fn uses(settings: &Settings, (name, key): (&String, &Values)) -> bool {
    let implied = parameter_named(name).and_then(Parameter::implied).filter(|implied| implied.holds_for(&settings.0));
    let value = settings.0.get(name).map(String::as_str).or(implied.map(|implied| implied.value));
    value.is_some_and(|value| name == DISCR.name || key.values.iter().any(|given| given == value))
}

impl Gathered {
    fn add(&mut self, block: &Block, manifest: &Manifest) -> Result<()> {
        let own = evaluations_of(block, manifest, &mut self.warnings)?;
        if own.is_empty() {
            return Ok(());
        }
        warn_of_kept_windows(block, &mut self.warnings)?;
        let mut unused = block.keys.iter().filter(|(_, key)| key.values != [OFF]).collect_vec();
        unused.retain(|&key| !own.iter().any(|(_, settings)| uses(settings, key)));
        for (corpus, subject) in sources(block, manifest) {
            let spaces = spaces_of(block, subject, &mut self.warnings)?;
            if spaces.is_empty() {
                continue;
            }
            if let Subject::Corpus(corpus) = subject {
                check_corpus(block, corpus, &own, manifest)?;
            }
            warn_of_lemmas(&spaces, manifest, &mut self.warnings);
            for (_, spaces) in grouped(spaces, |settings| settings.0.get(MODEL.name).cloned()) {
                let mut warn = |why: &str| self.warnings.push(format!("line {}: {why}", block.line));
                let wanted = possible_for(&spaces[0], &own, manifest, &mut warn)?;
                if wanted.is_empty() {
                    continue;
                }
                let places = wanted.into_iter().map(|evaluation| self.evaluations.insert_full(evaluation).0).collect();
                let (list, _) = self.lists.insert_full(places);
                for settings in spaces {
                    unused.retain(|&key| !uses(&settings, key));
                    self.spaces.entry((corpus, settings)).or_default().push(list);
                }
            }
        }
        for (name, key) in unused {
            self.warnings.push(format!("line {}: {name} applies to no model of its block", key.line));
        }
        if self.evaluations.len() > MOST_EVALUATIONS { Err(too_large(block)) } else { Ok(()) }
    }
}

impl Expansion {
    pub fn new(manifest: &Manifest) -> Result<Self> {
        let blocks: Vec<Block> = manifest.blocks.iter().map(|block| canonical(block, manifest)).try_collect()?;
        check_size(&blocks, manifest)?;
        let mut gathered = Gathered::default();
        for block in &blocks {
            gathered.add(block, manifest)?;
        }

        let (mut namer, mut spaces) = (Namer::new(manifest), Vec::with_capacity(gathered.spaces.len()));
        let mut lists_of_sets = IndexSet::<Vec<usize>, RandomState>::default();
        for ((corpus, settings), lists) in gathered.spaces {
            let (set, _) = lists_of_sets.insert_full(lists);
            spaces.push(namer.name(corpus, settings, set)?);
        }
        let mut evaluations = Vec::new();
        for (dataset, settings) in gathered.evaluations {
            let key = EvaluationKey::of(&(method_version(), &manifest.datasets[dataset].blob, &settings));
            evaluations.push(GridEvaluation { key, dataset, comparator: settings.comparator()?, settings });
        }
        let mut sets = Vec::new();
        for lists in lists_of_sets {
            let places = lists.into_iter().flat_map(|list| gathered.lists[list].iter().copied());
            sets.push(places.sorted_by_key(|&place| (evaluations[place].dataset, place)).dedup().collect());
        }
        let expansion = Self { spaces, evaluations, sets, warnings: gathered.warnings.into_iter().unique().collect() };
        match expansion.scores() {
            0 => Err(Error(format!("the sweep has no scores: {}", expansion.warnings.join("; ")))),
            _ => Ok(expansion),
        }
    }

    pub fn scores(&self) -> u64 {
        self.spaces.iter().map(|space| self.sets[space.set].len() as u64).sum()
    }

    /// A model is a space with a way to compare items, whichever datasets it is scored on.
    pub fn models(&self) -> u64 {
        let models =
            |set: &Vec<usize>| set.iter().map(|&place| &self.evaluations[place].settings).unique().count() as u64;
        let by_set = self.sets.iter().map(models).collect_vec();
        self.spaces.iter().map(|space| by_set[space.set]).sum()
    }

    /// Equal for two sweep files that give the same table of results.
    pub fn key(&self, manifest: &Manifest) -> RevisionKey {
        let spaces = self.spaces.iter().map(|space| (space.key, space.names(), space.set));
        let evaluations =
            self.evaluations.iter().map(|evaluation| (evaluation.key, &manifest.datasets[evaluation.dataset].name));
        let key = RevisionKey::of(&(spaces.collect_vec(), evaluations.collect_vec(), &self.sets));
        #[cfg(feature = "drills")]
        let key = if manifest.drills.is_empty() { key } else { RevisionKey::of(&(key, &manifest.drills)) };
        if manifest.queries.is_empty() { key } else { RevisionKey::of(&(key, &manifest.queries)) }
    }
}
