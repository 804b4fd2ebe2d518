//! One block's combinations, and what is refused in it.

use itertools::Itertools;
use semsweep_jobs::planner::Implied;
use semsweep_semantics::weighting::Discr;

use crate::manifest::{Block, Corpus, DatasetEntry, Manifest};
use crate::parameter::*;
use crate::settings::{Applies, Fallback, Kind, OFF, Parameter, Settings};
use crate::{Error, Result, model, parameter_named, parameters, unknown};

pub const MOST_SPACES: usize = 10_000_000;
pub const MOST_EVALUATIONS: usize = 10_000_000;
pub const MOST_SCORES: u64 = 1_000_000_000;

/// What a block's spaces are made from.
pub(super) fn sources<'a>(
    block: &'a Block,
    manifest: &'a Manifest,
) -> impl Iterator<Item = (Option<usize>, Subject<'a>)> {
    let is_named = |corpus: &Corpus| block.keys.get(CORPUS.name).is_none_or(|key| key.values.contains(&corpus.name));
    let corpora = manifest.corpora.iter().enumerate().filter(move |(_, corpus)| is_named(corpus));
    corpora.map(|(place, corpus)| (Some(place), Subject::Corpus(corpus))).chain([(None, Subject::NoCorpus)])
}

/// Refuses a grid that is past a limit, without making any of it.
pub(super) fn check_size(blocks: &[Block], manifest: &Manifest) -> Result<()> {
    let (mut spaces, mut scores) = (0u64, 0u64);
    for block in blocks {
        let sum = |subjects: Vec<Subject>| {
            subjects
                .into_iter()
                .try_fold(0u64, |all, subject| count(block, subject).map(|more| all.saturating_add(more)))
        };
        let own = sum(sources(block, manifest).map(|(_, subject)| subject).collect())?;
        let evaluations = sum(manifest.datasets.iter().map(Subject::Dataset).collect())?;
        (spaces, scores) = (spaces.saturating_add(own), scores.saturating_add(own.saturating_mul(evaluations)));
        if spaces > MOST_SPACES as u64 || evaluations > MOST_EVALUATIONS as u64 || scores > MOST_SCORES {
            return Err(too_large(block));
        }
    }
    Ok(())
}

pub(super) fn too_large(block: &Block) -> Error {
    Error::at(
        block.line,
        format!(
            "the grid is past the limit of {MOST_SPACES} spaces, {MOST_EVALUATIONS} ways to score one, or {MOST_SCORES} scores"
        ),
    )
}

pub(super) fn canonical(block: &Block, manifest: &Manifest) -> Result<Block> {
    let mut block = block.clone();
    for (name, key) in &mut block.keys {
        let names = parameters().iter().map(|parameter| parameter.name);
        let parameter = parameter_named(name).ok_or_else(|| Error::at(key.line, unknown("key", name, names)))?;
        let values =
            key.values.iter().map(|value| parameter.canonical(value).map_err(|fault| Error::at(key.line, fault)));
        key.values = values.collect::<Result<Vec<_>>>()?.into_iter().unique().collect();
        if key.values.is_empty() {
            return Err(Error::at(key.line, format!("{name} has no value")));
        }
        let corpora = || manifest.corpora.iter().map(|corpus| &corpus.name);
        if let Some(value) = key.values.iter().find(|value| name == CORPUS.name && !corpora().contains(value)) {
            return Err(Error::at(key.line, unknown("corpus", value, corpora())));
        }
        if name == COLLOCATIONS.name
            && key.values.iter().any(|value| value == OF_DATASETS)
            && manifest.phrases.is_empty()
        {
            return Err(Error::at(
                key.line,
                "collocations = \"datasets\" joins phrases of two words, and no dataset has such",
            ));
        }
    }
    if manifest.corpora.is_empty() && models(&block)?.iter().any(|model| model.has_corpus()) {
        return Err(Error(
            "the sweep has no corpus, which every model but model = \"vectors\" needs. Add one like this:\n    \
             [corpora.mine]\n    files = [\"corpus/*.txt\"]"
                .into(),
        ));
    }
    Ok(block)
}

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Corpus(&'a Corpus),
    /// The models that are a file of vectors.
    NoCorpus,
    Dataset(&'a DatasetEntry),
}

/// Every combination of the block's values, where a parameter multiplies only the models that it applies to.
pub(super) fn product(block: &Block, subject: Subject) -> Result<Vec<Settings>> {
    let each = |_: &Parameter, values: Vec<&str>| values.into_iter().map(|value| (value.into(), 1)).collect();
    Ok(combinations(block, subject, &each)?.into_iter().map(|(settings, _)| settings).collect())
}

/// How many [`product`] would give. One number or name stands for all of its list, as none decides what else applies.
pub(super) fn count(block: &Block, subject: Subject) -> Result<u64> {
    let alike = |parameter: &Parameter, values: Vec<&str>| {
        let decides = matches!(parameter.kind, Kind::Choice(_) | Kind::Switch);
        let classes = values.into_iter().into_group_map_by(|&value| (decides || value == OFF).then_some(value));
        classes.into_values().map(|same| (same[0].into(), same.len() as u64)).collect()
    };
    Ok(combinations(block, subject, &alike)?.into_iter().fold(0, |all, (_, stood_for)| all.saturating_add(stood_for)))
}

pub(super) fn models(block: &Block) -> Result<Vec<&'static dyn model::Model>> {
    values(block, &MODEL, Subject::NoCorpus).unwrap_or_default().into_iter().map(model::named).collect()
}

/// Those that the block gives, or else the default. `None` if there is neither.
fn values<'a>(block: &'a Block, parameter: &Parameter, subject: Subject<'a>) -> Option<Vec<&'a str>> {
    match (block.keys.get(parameter.name), parameter.default, subject) {
        (Some(given), ..) => Some(given.values.iter().map(String::as_str).collect()),
        (None, Fallback::Value(value) | Fallback::Implied(Implied { value, .. }), _) => Some(vec![value]),
        (None, Fallback::FromCorpus(value), Subject::Corpus(corpus)) => Some(vec![value(corpus)]),
        (None, ..) => None,
    }
}

/// Gives the values to branch on. Each comes with how many it stands for, as the combinations then do.
type Choose<'a> = &'a dyn Fn(&Parameter, Vec<&str>) -> Vec<(String, u64)>;

fn combinations(block: &Block, subject: Subject, choose: Choose) -> Result<Vec<(Settings, u64)>> {
    let corpus = match subject {
        Subject::Dataset(_) => return branch(block, subject, Settings::default(), parameters(), choose),
        Subject::Corpus(corpus) => Some((CORPUS.name.into(), corpus.name.clone())),
        Subject::NoCorpus => None,
    };
    let mut all = Vec::new();
    for model in models(block)?.into_iter().filter(|model| model.has_corpus() == corpus.is_some()) {
        let start = Settings(corpus.iter().cloned().chain([(MODEL.name.into(), model.name().into())]).collect());
        all.extend(branch(block, subject, start, &model.parameters(), choose)?);
    }
    Ok(all)
}

fn set(settings: &mut Settings, parameter: &Parameter, value: &str) {
    if parameter.name == DISCR.name && value == PPMI {
        settings.0.extend([(DISCR.name.into(), Discr::Spmi.to_string()), (NEG.name.into(), "1".into())]);
    } else if !parameter.omits(value) {
        settings.0.insert(parameter.name.into(), value.into());
    }
}

fn branch(
    block: &Block,
    subject: Subject,
    start: Settings,
    parameters: &[Parameter],
    choose: Choose,
) -> Result<Vec<(Settings, u64)>> {
    let mut all = vec![(start, 1u64)];
    for parameter in parameters {
        let applies = |settings: &Settings| match (parameter.applies, subject) {
            // The value of an earlier key has fixed it.
            _ if settings.has(parameter) => false,
            (Applies::ToSpace(test), Subject::Corpus(_) | Subject::NoCorpus) => test(settings),
            (Applies::ToEvaluation(test), Subject::Dataset(dataset)) => test(settings, dataset),
            _ => false,
        };
        let Some(values) = values(block, parameter, subject) else {
            if matches!(parameter.default, Fallback::Required) && all.iter().any(|(settings, _)| applies(settings)) {
                let name = parameter.name;
                return Err(Error::at(block.line, format!("this block needs a key {name}, as in {name} = \"…\"")));
            }
            continue;
        };
        let values = choose(parameter, values);
        for (settings, stood_for) in std::mem::take(&mut all) {
            if !applies(&settings) {
                all.push((settings, stood_for));
                continue;
            }
            for (mut settings, (value, more)) in itertools::repeat_n(settings, values.len()).zip(&values) {
                set(&mut settings, parameter, value);
                all.push((settings, stood_for.saturating_mul(*more)));
            }
        }
    }
    Ok(all)
}
