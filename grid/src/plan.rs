//! Which jobs a sweep needs, beyond those that the store has.

use std::hash::Hash;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use itertools::Itertools;
use semsweep_semantics::score::Space;
use semsweep_semantics::weighting::Cds;

use crate::Result;
use crate::expand::{Expansion, GridMeasure, GridSpace};
use crate::inputs::Inputs;
use crate::key::{BasisKey, JobKey, MeasureKey, SpaceKey};
use crate::manifest::{DatasetEntry, Manifest};
use crate::parameter::{CDS, DIMENSIONALITY};
use crate::task::{Basis, Job, Scoring, Task};

/// Bounds on a job whose spaces share their work: more spaces share more, and fewer jobs keep fewer workers busy.
const MOST_SPACES_A_JOB: usize = 512;
const MOST_SUMS_A_JOB: usize = 16 << 20;
const MOST_WIDTHS_A_JOB: usize = 16;
const MOST_MEASURES_A_JOB: usize = 128;
/// From here on a corpus's rows are so full that a smoothed pass over them, which serves one width, is worth a job.
const LARGE_CORPUS_BYTES: u64 = 4 << 30;

/// A score job that the store has, done or not. It gives each of its spaces each of its measures.
#[derive(Clone, Debug, Default)]
pub struct Covering {
    pub spaces: Vec<SpaceKey>,
    pub measures: HashSet<MeasureKey>,
    pub unfinished: Option<Unfinished>,
}

/// What a sweep would wait for if it shared a job that is not done.
#[derive(Clone, Debug)]
pub struct Unfinished {
    /// All of the job's spaces, the sweep's or not.
    pub spaces: usize,
    pub basis: Basis<JobKey>,
    pub has_inputs: bool,
    /// The axes of the counts that it still waits for.
    pub axes: Option<Task>,
}

pub struct Plan {
    /// How many of the sweep's scores each [`Covering`] gives.
    pub shares: Vec<u64>,
    /// Each after its inputs, with the number of the sweep's scores that it gives. The store may have the inputs.
    pub jobs: Vec<(Job, u64)>,
}

/// Spaces over the same basis that want the same measures, and already have the same.
#[derive(PartialEq, Eq, Hash)]
struct Alike {
    basis: BasisKey,
    panels: Vec<usize>,
    coverings: Vec<usize>,
}

/// For each covering, whether the sweep takes its scores from it. It waits only for work that it needs: a job that
/// gives other scores too, or waits for wider counts, is left to the revisions that want those.
fn worth_sharing(expansion: &Expansion, inputs: &Inputs, coverings: &[Covering]) -> Result<Vec<bool>> {
    let copies = grouped(&expansion.spaces, |space| space.key);
    let keys = |panel: &Vec<usize>| panel.iter().map(|&place| expansion.measures[place].key).collect::<HashSet<_>>();
    let panels = expansion.panels.iter().map(keys).collect_vec();
    let mut verdicts = Vec::new();
    for covering in coverings {
        let Some(job) = &covering.unfinished else {
            verdicts.push(true);
            continue;
        };
        let spaces = covering.spaces.iter().filter_map(|key| copies.get(key)).collect_vec();
        let mut panel_sets = spaces.iter().map(|copies| copies.iter().map(|space| space.panel).collect_vec()).unique();
        let wants_all =
            |own: Vec<usize>| covering.measures.iter().all(|key| own.iter().any(|&at| panels[at].contains(key)));
        let waits_for_more = match (&job.axes, spaces.first()) {
            (Some(axes), Some(copies)) => inputs.are_wider_than_needed(axes, copies[0])?,
            _ => false,
        };
        verdicts.push(spaces.len() == job.spaces && panel_sets.all(wants_all) && !waits_for_more);
    }
    Ok(verdicts)
}

impl Plan {
    /// Of several coverings that give a score, the first is taken.
    pub fn new(manifest: &Manifest, expansion: &Expansion, coverings: &[Covering]) -> Result<Self> {
        let mut inputs = Inputs::for_scores(manifest, expansion)?;
        let is_shared = worth_sharing(expansion, &inputs, coverings)?;
        let mut covered: HashMap<SpaceKey, Vec<usize>> = HashMap::default();
        for (place, covering) in coverings.iter().enumerate() {
            covering.spaces.iter().for_each(|space| covered.entry(*space).or_default().push(place));
        }
        // The same files under two names are one space or measure, which then counts twice among the sweep's scores.
        let alike = grouped(&expansion.spaces, |space| space.key).into_values().map(|copies| {
            let (space, panels) = (copies[0], copies.iter().map(|space| space.panel).collect());
            let coverings = covered.remove(&space.key).unwrap_or_default();
            (Alike { basis: space.basis, panels, coverings }, space)
        });
        let mut shares = vec![0; coverings.len()];
        let mut lacking: IndexMap<_, Vec<&GridSpace>, RandomState> = IndexMap::default();
        let alike = alike.collect_vec();
        for (alike, members) in grouped(&alike, |(alike, _)| alike) {
            let wanted = alike.panels.iter().flat_map(|&panel| expansion.panels[panel].iter().copied());
            let mut missing = Vec::new();
            for (key, copies) in grouped(wanted, |&place| expansion.measures[place].key) {
                let mut givers = alike.coverings.iter().filter(|&&place| coverings[place].measures.contains(&key));
                if let Some(&place) = givers.clone().find(|&&place| is_shared[place]) {
                    shares[place] += (copies.len() * members.len()) as u64;
                    continue;
                }
                // A job that is too wide to share may have its rows already, and those need not be made again.
                let ready = givers.find_map(|&place| coverings[place].unfinished.as_ref().filter(|job| job.has_inputs));
                missing.push((copies[0], copies.len() as u64, ready.map(|job| &job.basis)));
            }
            for ((_, ready), measures) in
                grouped(missing, |&(place, _, ready)| (expansion.measures[place].dataset, ready))
            {
                let measures = measures.into_iter().map(|(place, copies, _)| (place, copies)).collect_vec();
                lacking
                    .entry((alike.basis, ready, measures))
                    .or_default()
                    .extend(members.iter().map(|(_, space)| *space));
            }
        }

        let mut scores = Vec::new();
        for ((_, ready, measures), spaces) in lacking {
            let measures =
                measures.into_iter().map(|(place, copies)| (&expansion.measures[place], copies)).collect_vec();
            let basis = ready.cloned().map_or_else(|| inputs.basis(spaces[0]), Ok)?;
            scores.extend(score_jobs(manifest, &basis, &spaces, &measures)?);
        }
        // The longest go first, so that no thread ends up alone with one.
        scores.sort_by_key(|(cost, ..)| std::cmp::Reverse(*cost));
        let mut jobs = Vec::new();
        #[cfg(feature = "drills")]
        jobs.extend(manifest.drills.iter().flat_map(|drills| drills.jobs()).map(|job| (job, 0)));
        jobs.extend(inputs.jobs.into_values().map(|job| (job, 0)));
        jobs.extend(scores.into_iter().map(|(_, job, scores)| (job, scores)));
        Ok(Self { shares, jobs })
    }

    /// How many jobs those that are new will come to. A corpus's counts take at least one more than is planned.
    pub fn estimate_jobs(&self, is_new: impl Fn(&Job) -> bool) -> u64 {
        let new = self.jobs.iter().filter(|(job, _)| is_new(job));
        new.map(|(job, _)| if matches!(job.task, Task::Total { .. } | Task::Stripes { .. }) { 2 } else { 1 }).sum()
    }
}

/// Groups in the order of their first members.
fn grouped<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> IndexMap<K, Vec<T>, RandomState> {
    let mut groups: IndexMap<K, Vec<T>, RandomState> = IndexMap::default();
    items.into_iter().for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups
}

fn is_global(space: &GridSpace) -> bool {
    matches!(space.space, Space::Count(space) if space.weighting.cds == Cds::Global)
}

/// Jobs for some spaces over one basis and some measures of one dataset, each with its cost and its scores.
fn score_jobs(
    manifest: &Manifest,
    basis: &Basis<JobKey>,
    spaces: &[&GridSpace],
    measures: &[(&GridMeasure, u64)],
) -> Result<Vec<(u64, Job, u64)>> {
    let dataset: &DatasetEntry = &manifest.datasets[measures[0].0.dataset];
    let label = format!("{} on {}", dataset.name, spaces[0].source());
    let sums = (dataset.items as usize * dataset.roles.len().pow(2)).max(1);
    let files = spaces[0].corpus.iter().flat_map(|&corpus| &manifest.corpora[corpus].files);
    let is_large = files.map(|file| file.blob.size()).sum::<u64>() >= LARGE_CORPUS_BYTES;
    let mut jobs = Vec::new();
    // A job has one coverage, and phrase-token's is its own.
    let kind = |(measure, _): &&(&GridMeasure, u64)| {
        let composition = measure.measure.composition;
        (composition.shares_work_between_spaces(&dataset.roles), composition.joins(&dataset.roles))
    };
    for ((shares_work, _), measures) in grouped(measures, kind) {
        let most = if shares_work { (MOST_SUMS_A_JOB / sums).clamp(8, MOST_SPACES_A_JOB) } else { MOST_WIDTHS_A_JOB };
        // Operators that need the vectors themselves share work only among spaces that start with the same columns.
        let kinship = |space: &&&GridSpace| {
            let separates = |name: &str| match name {
                _ if name == DIMENSIONALITY.name => !is_global(space) && (is_large || !shares_work),
                _ => name == CDS.name || !shares_work,
            };
            space
                .settings
                .0
                .iter()
                .filter(|(name, _)| separates(name))
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect_vec()
        };
        for family in grouped(spaces, kinship).into_values() {
            let even = family.len().div_ceil(family.len().div_ceil(most));
            for (spaces, measures) in family.chunks(even).cartesian_product(measures.chunks(MOST_MEASURES_A_JOB)) {
                let scoring = Scoring {
                    dataset: dataset.blob.clone(),
                    spaces: spaces.iter().map(|space| (space.key, space.space)).collect(),
                    measures: measures.iter().map(|(measure, _)| (measure.key, measure.measure)).collect(),
                };
                let widths: Vec<Option<u64>> =
                    spaces.iter().map(|space| space.settings.get(&DIMENSIONALITY)).try_collect()?;
                let widths = widths.into_iter().map(|width| width.unwrap_or(1));
                // With a global `cds`, the narrower spaces come with the widest.
                let width: u64 = if is_global(spaces[0]) { widths.max_set().iter().sum() } else { widths.sum() };
                let cost = width.saturating_mul(sums as u64 * if shares_work { 1 } else { 1000 });
                let scores = spaces.len() as u64 * measures.iter().map(|(_, copies)| copies).sum::<u64>();
                jobs.push((cost, Job::new(Task::Score { basis: basis.clone(), scoring }, &label), scores));
            }
        }
    }
    Ok(jobs)
}
