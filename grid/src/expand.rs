//! From grid blocks to the spaces and measures that they stand for.

use std::collections::BTreeSet;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use semsweep_semantics::count::Unit;
use semsweep_semantics::score::Measure;
use semsweep_semantics::weighting::CountSpace;

use crate::key::{CorpusKey, MeasureKey, RevisionKey, SpaceKey};
use crate::manifest::{Block, Corpus, DatasetEntry, Manifest};
use crate::parameter::{
    self, Applies, CORPUS, Counting, Fallback, OFF, OPERATOR, PARAMETERS, POS, Parameter, Settings, UNIT, VERB_AS,
};
use crate::{Error, Result, unknown};

/// Raise this when a correction changes any score: old revisions keep theirs, and new ones compute them again.
pub const METHOD_VERSION: u32 = 1;
pub const MOST_SPACES: usize = 1_000_000;
pub const MOST_MEASURES: usize = 100_000;
pub const MOST_SCORES: u64 = 100_000_000;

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
    pub corpus: usize,
    pub corpus_key: CorpusKey,
    pub counting: Counting,
    pub space: CountSpace,
}

pub struct GridMeasure {
    pub key: MeasureKey,
    pub settings: Settings,
    pub dataset: usize,
    pub measure: Measure,
}

impl Expansion {
    pub fn new(manifest: &Manifest) -> Result<Self> {
        let mut spaces: IndexMap<(usize, Settings), Vec<usize>, RandomState> = IndexMap::default();
        let mut measures: IndexSet<(usize, Settings), RandomState> = IndexSet::default();
        let (mut block_measures, mut warnings, mut made) = (Vec::new(), Vec::new(), 0);
        for (place, block) in manifest.blocks.iter().enumerate() {
            let block = &canonical(block, manifest)?;
            let own = measures_of(block, manifest, &mut warnings)?;
            let mut used: BTreeSet<String> = own.iter().flat_map(|(_, settings)| settings.0.keys().cloned()).collect();
            for (number, corpus) in manifest.corpora.iter().enumerate() {
                if own.is_empty() || block.keys.get(CORPUS.name).is_some_and(|key| !key.values.contains(&corpus.name)) {
                    continue;
                }
                check_corpus(block, corpus, &own, manifest)?;
                for settings in product(block, Subject::Corpus(corpus), MOST_SPACES)? {
                    used.extend(
                        block
                            .keys
                            .keys()
                            .filter(|&key| settings.0.contains_key(key) && !used.contains(key))
                            .cloned()
                            .collect_vec(),
                    );
                    spaces.entry((number, settings)).or_default().push(place);
                    made += 1;
                }
            }
            let unused =
                block.keys.iter().filter(|(name, key)| !used.contains(*name) && key.values != [OFF] && !own.is_empty());
            warnings.extend(
                unused.map(|(name, key)| format!("line {}: {name} applies to no model of its block", key.line)),
            );
            block_measures.push(own.into_iter().map(|measure| measures.insert_full(measure).0).collect_vec());
            if made > MOST_SPACES || measures.len() > MOST_MEASURES {
                return Err(too_large(block));
            }
        }

        let corpus_keys = manifest
            .corpora
            .iter()
            .map(|corpus| [false, true].map(|ordered| corpus_key(corpus, ordered)))
            .collect_vec();
        let mut panels: IndexSet<Vec<usize>, RandomState> = IndexSet::default();
        let space = |((corpus, settings), blocks): ((usize, Settings), Vec<usize>)| {
            let (counting, space) = (settings.counting()?, settings.space()?);
            let corpus_key = corpus_keys[corpus][usize::from(counting.max_tokens.is_some())];
            let nameless: Vec<_> = settings.0.iter().filter(|(name, _)| *name != CORPUS.name).collect();
            let key = SpaceKey::of(&(METHOD_VERSION, corpus_key, nameless));
            Some(GridSpace { key, panel: panels.insert_full(blocks).0, settings, corpus, corpus_key, counting, space })
        };
        let measure = |(dataset, settings): (usize, Settings)| {
            let key = MeasureKey::of(&(METHOD_VERSION, &manifest.datasets[dataset].blob, &settings));
            Some(GridMeasure { key, dataset, measure: settings.measure()?, settings })
        };
        let incomplete = || Error("a model lacks a parameter that it needs".into());
        let spaces = spaces.into_iter().map(space).collect::<Option<_>>().ok_or_else(incomplete)?;
        let measures: Vec<_> = measures.into_iter().map(measure).collect::<Option<_>>().ok_or_else(incomplete)?;
        let panel = |blocks: Vec<usize>| {
            let places = blocks.into_iter().flat_map(|block| block_measures[block].iter().copied());
            places.sorted_by_key(|&place| (measures[place].dataset, place)).dedup().collect()
        };
        let panels = panels.into_iter().map(panel).collect();
        let expansion = Self { spaces, measures, panels, warnings: warnings.into_iter().unique().collect() };
        match expansion.scores() {
            0 => Err(Error(format!("the sweep has no scores: {}", expansion.warnings.join("; ")))),
            scores if scores > MOST_SCORES => {
                Err(Error(format!("the sweep has {scores} scores, and the limit is {MOST_SCORES}")))
            }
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
        let spaces = self.spaces.iter().map(|space| (space.key, &manifest.corpora[space.corpus].name, space.panel));
        let measures = self.measures.iter().map(|measure| (measure.key, &manifest.datasets[measure.dataset].name));
        RevisionKey::of(&(spaces.collect_vec(), measures.collect_vec(), &self.panels))
    }
}

/// The order of the files matters only where a part of the corpus is used.
fn corpus_key(corpus: &Corpus, ordered: bool) -> CorpusKey {
    let mut files = corpus.files.iter().map(|file| CorpusKey::of(&(&file.blob, &file.reading))).collect_vec();
    if !ordered {
        files.sort_unstable();
    }
    CorpusKey::of(&files)
}

fn at(line: u64, fault: impl std::fmt::Display) -> Error {
    Error(format!("line {line}: {fault}"))
}

fn too_large(block: &Block) -> Error {
    at(block.line, format!("the grid is past the limit of {MOST_SPACES} spaces or {MOST_MEASURES} ways to score one"))
}

fn canonical(block: &Block, manifest: &Manifest) -> Result<Block> {
    let mut block = block.clone();
    for (name, key) in &mut block.keys {
        let names = PARAMETERS.iter().map(|parameter| parameter.name);
        let parameter = parameter::named(name).ok_or_else(|| at(key.line, unknown("key", name, names)))?;
        let values = key.values.iter().map(|value| parameter.canonical(value).map_err(|fault| at(key.line, fault)));
        key.values = values.collect::<Result<Vec<_>>>()?.into_iter().unique().collect();
        if key.values.is_empty() {
            return Err(at(key.line, format!("{name} has no value")));
        }
        let corpora = || manifest.corpora.iter().map(|corpus| &corpus.name);
        if let Some(value) = key.values.iter().find(|value| name == CORPUS.name && !corpora().contains(value)) {
            return Err(at(key.line, unknown("corpus", value, corpora())));
        }
    }
    Ok(block)
}

fn measures_of(block: &Block, manifest: &Manifest, warnings: &mut Vec<String>) -> Result<Vec<(usize, Settings)>> {
    let mut measures = Vec::new();
    for (place, dataset) in manifest.datasets.iter().enumerate() {
        let all = product(block, Subject::Dataset(dataset), MOST_MEASURES.saturating_sub(measures.len()))?;
        let (fit, unfit): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|measure| measure.composition().fits(&dataset.roles));
        measures.extend(fit.into_iter().map(|settings| (place, settings)));
        let unfit = unfit.iter().map(|measure| measure.composition().operator).unique().join(", ");
        if !unfit.is_empty() {
            let (name, roles) = (&dataset.name, dataset.roles.iter().join(" "));
            warnings.push(format!("{name} gets no score with {unfit}, which cannot compose its phrases ({roles})"));
        }
    }
    Ok(measures)
}

fn check_corpus(block: &Block, corpus: &Corpus, measures: &[(usize, Settings)], manifest: &Manifest) -> Result<()> {
    let name = &corpus.name;
    let line_with = |parameter: &Parameter, value: String| {
        block.keys.get(parameter.name).filter(|key| key.values.contains(&value)).map(|key| key.line)
    };
    if let Some(line) = line_with(&POS, true.to_string()).filter(|_| !corpus.has_tags) {
        return Err(at(
            line,
            format!("pos = true needs tags, and the corpus {name} has none. Use pos = false, or a tagged corpus"),
        ));
    }
    if let Some(line) = line_with(&UNIT, Unit::Lemma.to_string()).filter(|_| !corpus.has_lemmas) {
        return Err(at(
            line,
            format!("unit = \"lemma\" needs lemmas, and the corpus {name} has none. Use unit = \"form\""),
        ));
    }
    let needs_matrix = |(dataset, settings): &&(usize, Settings)| {
        settings.composition().matrix_word(&manifest.datasets[*dataset].roles).is_some()
    };
    match measures.iter().find(needs_matrix) {
        Some((_, settings)) if !(corpus.has_dependencies && corpus.has_tags) => {
            let key = if settings.0.contains_key(OPERATOR.name) { OPERATOR.name } else { VERB_AS.name };
            let value = settings.0.get(key).cloned().unwrap_or_default();
            Err(at(
                block.keys.get(key).map_or(block.line, |key| key.line),
                format!(
                    "{key} = {value:?} needs verb matrices, which are made from a parsed corpus, and {name} has no \
                     dependencies or no tags. Give CoNLL-U with UPOS, HEAD and DEPREL, as Stanza or UDPipe write it"
                ),
            ))
        }
        _ => Ok(()),
    }
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    Corpus(&'a Corpus),
    Dataset(&'a DatasetEntry),
}

/// Every combination of the block's values, where a parameter multiplies only the models that it applies to.
fn product(block: &Block, subject: Subject, most: usize) -> Result<Vec<Settings>> {
    // Lists that are far too long are refused before a million models have been made from them.
    let lengths = block.keys.iter().filter(|(name, _)| *name != CORPUS.name).map(|(_, key)| key.values.len() as u64);
    if lengths.fold(1, u64::saturating_mul) > 5 * MOST_SCORES {
        return Err(too_large(block));
    }
    let mut all = vec![Settings::default()];
    for parameter in PARAMETERS {
        let applies = |settings: &Settings| match (&parameter.applies, subject) {
            (Applies::ToSpace(test), Subject::Corpus(_)) => test(settings),
            (Applies::ToMeasure(test), Subject::Dataset(dataset)) => test(settings, dataset),
            _ => false,
        };
        let given = block.keys.get(parameter.name).filter(|_| parameter.name != CORPUS.name);
        let values: Vec<&str> = match (given, &parameter.default, subject) {
            (Some(given), ..) => given.values.iter().map(String::as_str).collect(),
            (None, Fallback::Value(value), _) => vec![value],
            (None, Fallback::FromCorpus(value), Subject::Corpus(corpus)) => vec![value(corpus)],
            (None, ..) => continue,
        };
        if all.iter().map(|settings| if applies(settings) { values.len() } else { 1 }).sum::<usize>() > most {
            return Err(too_large(block));
        }
        let with = |mut settings: Settings, value: &str| {
            if !(value == OFF && matches!(parameter.default, Fallback::Off)) {
                settings.0.insert(parameter.name.into(), value.into());
            }
            settings
        };
        let branch = |settings: Settings| match applies(&settings) {
            true => itertools::repeat_n(settings, values.len())
                .zip(&values)
                .map(|(settings, value)| with(settings, value))
                .collect(),
            false => vec![settings],
        };
        all = all.into_iter().flat_map(branch).collect();
    }
    Ok(all)
}
