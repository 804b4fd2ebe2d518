//! Each stage's work, as calls into `semantics`.

use itertools::Itertools;
use semsweep_grid::blob::Blob;
use semsweep_grid::key::to_json;
use semsweep_grid::task::{Ingest, NeededWords, Scoring};
use semsweep_grid::work::{Output, StoredChunk, Work};
use semsweep_proto::Success;
use semsweep_semantics::corpus::{self, Chunk};
use semsweep_semantics::count::{Axes, Counts, Extent, Shard, Terms, Vocabulary, VocabularyBuilder, Window};
use semsweep_semantics::dataset::Dataset;
use semsweep_semantics::score::Scorer;
use semsweep_semantics::{Error, Stop};

use crate::failure::{Failure, Result};
use crate::transfers::Transfers;

/// A score over a dataset that is covered less than this says more about the corpus than about the model.
const LOW_COVERAGE: f64 = 0.75;
const WORDS_NAMED: usize = 8;

pub(crate) fn execute(work: &Work, io: &mut Transfers, stop: &Stop) -> Result<Success> {
    let mut success = Success::default();
    let output = match work {
        Work::Ingest(settings) => ingest(settings, io, &mut success.warnings)?,
        Work::Vocabulary { chunks, terms, max_tokens } => vocabulary(chunks, *terms, *max_tokens, io)?,
        Work::Axes { vocabulary, dimensionality, datasets } => {
            axes(vocabulary, *dimensionality, datasets, io, &mut success.warnings)?
        }
        Work::Count { axes, window, chunks } => count(axes, *window, chunks, io, stop)?,
        Work::Merge { parts } => Output::Counts(io.write(&merge(parts, io)?)?),
        Work::Score { axes, counts, scoring } => {
            score(&io.read(axes)?, &io.read(counts)?, scoring, io, stop, &mut success)?
        }
        #[cfg(feature = "drills")]
        Work::Drill(drill) => crate::drills::keep_busy(drill.busy_ms, stop).map(|()| Output::Nothing)?,
    };
    Ok(Success { output: to_json(&output), ..success })
}

/// Carries a failure of ours through a callback of `semantics`, which knows only its own errors.
fn set_aside<T>(outcome: Result<T>, aside: &mut Option<Failure>) -> Result<T, Error> {
    outcome.map_err(|failure| {
        *aside = Some(failure);
        Error::Stopped
    })
}

fn ingest(
    Ingest { file, reading, chunk_tokens }: &Ingest,
    io: &mut Transfers,
    warnings: &mut Vec<String>,
) -> Result<Output> {
    let (mut source, mut chunks, mut aside) = (io.stream(file), Vec::new(), None);
    let mut store = |Chunk { lexicon, tokens }| {
        chunks.push(StoredChunk { length: lexicon.tokens(), lexicon: io.write(&lexicon)?, tokens: io.write(&tokens)? });
        Ok(())
    };
    let outcome =
        corpus::ingest(&mut source, reading, *chunk_tokens as usize, |chunk| set_aside(store(chunk), &mut aside));
    *warnings = outcome.map_err(|error| source.failure.or(aside).unwrap_or_else(|| error.into()))?;
    Ok(Output::Chunks(chunks))
}

fn vocabulary(chunks: &[StoredChunk], terms: Terms, max_tokens: Option<u64>, io: &mut Transfers) -> Result<Output> {
    let (mut builder, mut extents, mut aside) = (VocabularyBuilder::new(terms, max_tokens), Vec::new(), None);
    for chunk in chunks {
        let extent = builder.add(&io.read(&chunk.lexicon)?, || set_aside(io.read(&chunk.tokens), &mut aside));
        extents.push(extent.map_err(|error| aside.take().unwrap_or_else(|| error.into()))?);
        if extents.last() != Some(&Extent::Whole) {
            break;
        }
    }
    Ok(Output::Vocabulary { blob: io.write(&builder.finish())?, extents })
}

fn axes(
    vocabulary: &Blob,
    dimensionality: u32,
    needed: &[NeededWords],
    io: &mut Transfers,
    warnings: &mut Vec<String>,
) -> Result<Output> {
    let datasets: Vec<Dataset> = needed.iter().map(|needed| io.read(&needed.dataset)).try_collect()?;
    let mut verbs = Vec::new();
    for (dataset, place) in
        datasets.iter().zip(needed).filter_map(|(dataset, needed)| Some((dataset, needed.matrix_word?)))
    {
        verbs.extend(dataset.items.iter().flat_map(|item| [item.left.get(place), item.right.get(place)]).flatten());
    }
    let words = datasets.iter().flat_map(Dataset::words).collect_vec();
    let axes = Axes::new(&io.read::<Vocabulary>(vocabulary)?, dimensionality, &words, &verbs);
    let contexts = axes.context_count();
    if contexts < dimensionality as usize {
        warnings.push(format!("only {contexts} terms can be contexts, so no space has more dimensions, although {dimensionality} were asked for"));
    }
    if !verbs.is_empty() && !axes.has_arguments() {
        warnings.push(
            "none of the datasets' verbs occurs with a subject and an object, so every verb matrix is zero".into(),
        );
    }
    Ok(Output::Axes(io.write(&axes)?))
}

fn count(
    axes: &Blob,
    window: Window,
    chunks: &[(StoredChunk, Extent)],
    io: &mut Transfers,
    stop: &Stop,
) -> Result<Output> {
    let axes: Axes = io.read(axes)?;
    let mut shard = Shard::new(&axes, window)?;
    for (chunk, extent) in chunks {
        shard.add(&Chunk { lexicon: io.read(&chunk.lexicon)?, tokens: io.read(&chunk.tokens)? }, *extent)?;
    }
    Ok(Output::Counts(io.write(&shard.count(stop)?)?))
}

/// By halves, so that no cell is copied more than a few times.
fn merge(parts: &[Blob], io: &Transfers) -> Result<Counts> {
    match parts.split_at(parts.len() / 2) {
        ([], [only]) => io.read(only),
        ([], _) => Err(Failure::Other("there are no counts to merge".into())),
        (left, right) => Ok(merge(left, io)?.merge(&merge(right, io)?)?),
    }
}

fn score(
    axes: &Axes,
    counts: &Counts,
    scoring: &Scoring,
    io: &Transfers,
    stop: &Stop,
    success: &mut Success,
) -> Result<Output> {
    let dataset: Dataset = io.read(&scoring.dataset)?;
    let scorer = Scorer::new(&dataset, axes, counts, scoring.radius)?;
    let spaces = scoring.spaces.iter().map(|(_, space)| *space).collect_vec();
    let measures = scoring.measures.iter().map(|(_, measure)| *measure).collect_vec();
    success.scores =
        scorer.scores(&spaces, &measures, stop)?.into_iter().map(|score| score.unwrap_or(f64::NAN)).collect();
    let (items, covered) = (dataset.items.len() as u32, scorer.trial().covered() as u32);
    (success.items, success.covered) = (items, covered);
    if f64::from(covered) < LOW_COVERAGE * f64::from(items) {
        let lacking = dataset.words().zip(axes.find(dataset.words())).filter(|(_, row)| row.is_none());
        let named = lacking.map(|(word, _)| word).unique().take(WORDS_NAMED).join(", ");
        success.warnings.push(format!(
            "only {covered} of {items} items have all their words in the corpus; among those it lacks: {named}"
        ));
    }
    Ok(Output::Nothing)
}
