use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use semsweep_grid::blob::Blob;
use semsweep_grid::expand::Expansion;
use semsweep_grid::file::{CorpusSettings, LoadedFile, load_corpus};
use semsweep_grid::manifest::{Block, Corpus, DatasetEntry, Manifest, Values};
use semsweep_grid::parameter::{COLLOCATIONS, MAX_TOKENS, STOPWORDS, SVD};
use semsweep_semantics::count::Axes;
use semsweep_semantics::dataset::{Dataset, Item, Metric, Missing, Role};
use semsweep_semantics::relevance::{Phrase, candidates};
use semsweep_semantics::score::Scorer;
use semsweep_semantics::table::{Row, Table, plain_name, without_guard};
use semsweep_semantics::{Error, Stop, Word, normalise};

use super::spool::{Counting, Spool};
use super::{Destination, read_table};
use crate::logging;
use semsweep_study::output::Cell;

const BY_FREQUENCY: usize = 7;
const BY_SIMILARITY: usize = 13;
const MOST_QUERIES: usize = 2_000;
const ROLES: [Role; 3] = [Role::Subject, Role::Verb, Role::Object];

/// Write a sheet of query and document phrases for people to judge from -3 to 3
#[derive(clap::Args)]
#[command(after_help = "Example:
  semsweep relevance candidates --corpus corpus/*.conllu.gz --queries queries.txt --space operator=mult -o sheet.csv")]
pub struct Candidates {
    /// With tags and dependencies: CoNLL, or vertical files as ukWaC has them
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    corpus: Vec<PathBuf>,
    /// A subject, a verb and an object on each line
    #[arg(long, value_name = "FILE")]
    queries: PathBuf,
    /// Grid keys of the space that finds similar phrases [default: a sweep's defaults]
    #[arg(long, value_name = "KEY=VALUE,…", value_delimiter = ',')]
    space: Vec<String>,
    /// The corpus's, if it is not UTF-8
    #[arg(long)]
    encoding: Option<String>,
    #[command(flatten)]
    destination: Destination,
}

impl Candidates {
    pub fn run(self) -> Result<()> {
        let queries = read_table(&self.queries, read_queries)?;
        let settings = CorpusSettings { encoding: self.encoding.clone(), ..CorpusSettings::default() };
        let files = load_corpus(self.corpus.iter().map(|path| (path.clone(), &settings)).collect())?;
        if let Some(file) = files.iter().find(|file| !(file.sample.has_dependencies && file.sample.has_tags)) {
            bail!(
                "{} has no dependencies or no tags. Candidates come from a parsed corpus: CoNLL-U with UPOS, HEAD and DEPREL",
                file.path.display()
            );
        }
        let model = self.model(&files)?;
        let (settings, measure) = (&model.spaces[0].settings, model.measures[0].measure);
        let is_plain = ![STOPWORDS, COLLOCATIONS, SVD].iter().any(|parameter| settings.has(parameter));
        let space = settings.count_space().ok().filter(|_| is_plain);
        let space = space.context("--space names a count space without stopwords, collocations or svd")?;
        let counting =
            Counting { terms: settings.terms()?, max_tokens: settings.get(&MAX_TOKENS)?, window: settings.window()? };
        let spool = Spool::of(&files)?;
        let (vocabulary, extents) = spool.vocabulary(counting)?;
        let found = candidates(&vocabulary, &queries);
        if found.iter().all(Vec::is_empty) {
            bail!("the corpus has no triples that share words with any query; write the queries as lemmas");
        }

        let pair = |query: &Phrase, document: &Phrase| Item {
            left: query.to_vec(),
            right: document.to_vec(),
            rating: 0.0,
            relevant: false,
        };
        let items = queries
            .iter()
            .zip(&found)
            .flat_map(|(query, found)| found.iter().map(|candidate| pair(query, &candidate.phrase)));
        let pairs =
            Dataset { roles: ROLES.into(), metric: Metric::Spearman, missing: Missing::Zero, items: items.collect() };
        let verbs = measure
            .composition
            .matrix_word(&ROLES)
            .into_iter()
            .flat_map(|verb| pairs.words().skip(verb).step_by(ROLES.len()));
        let axes = Axes::new(
            &vocabulary,
            space.dimensionality,
            &pairs.words().unique().collect_vec(),
            &verbs.unique().collect_vec(),
        );
        let counts = spool.count(&axes, counting, &extents)?;
        let scorer = Scorer::new(&pairs, &axes, &counts, counting.window.radius)?;
        let mut similarities =
            scorer.map_similarities(&[space], &[measure], &Stop::default(), <[f64]>::to_vec)?.into_iter().flatten();

        let mut sheet = self.destination.table(["source", "judgement"])?;
        for (query, found) in queries.iter().zip(&found) {
            let mut ranked = found.iter().zip(similarities.by_ref()).collect_vec();
            let frequent =
                ranked.iter().take(BY_FREQUENCY).take_while(|(candidate, _)| candidate.frequency > 0).count();
            ranked[frequent..].sort_by(|a, b| b.1.total_cmp(&a.1));
            ranked.truncate(BY_FREQUENCY + BY_SIMILARITY);
            if ranked.len() < BY_FREQUENCY + BY_SIMILARITY {
                logging::warn(&format!(
                    "the corpus gives only {} candidates for {}",
                    ranked.len(),
                    query.iter().map(|word| &word.text).join(" ")
                ));
            }
            for (place, (candidate, _)) in ranked.into_iter().enumerate() {
                let words = query.iter().chain(&candidate.phrase).map(|word| word.text.as_str().into());
                sheet.row(
                    &words
                        .chain([if place < frequent { "frequency" } else { "space" }.into(), Cell::Empty])
                        .collect_vec(),
                )?;
            }
        }
        sheet.finish()?;
        logging::note(
            "Add any pairs of your own, and have each judge fill in `judgement`, from -3 to 3, in a copy. Then run `semsweep relevance classify`.",
        );
        Ok(())
    }

    /// The one space and measure that `--space` names, with a sweep's defaults for the other keys.
    fn model(&self, files: &[LoadedFile]) -> Result<Expansion> {
        let key = |pair: &String| {
            let (name, value) =
                pair.split_once('=').with_context(|| format!("--space takes KEY=VALUE, not {pair:?}"))?;
            Ok((name.trim().to_owned(), Values { line: 1, values: vec![value.trim().into()] }))
        };
        let has_lemmas = files.iter().any(|file| file.sample.has_lemmas);
        let (name, roles) = (String::from("the sheet"), ROLES.into());
        let manifest = Manifest {
            corpora: vec![Corpus {
                name: "corpus".into(),
                files: Vec::new(),
                has_lemmas,
                has_tags: true,
                has_dependencies: true,
            }],
            datasets: vec![DatasetEntry {
                name,
                blob: Blob::default(),
                roles,
                metric: Metric::Spearman,
                items: 0,
                is_verb_pairs: false,
            }],
            blocks: vec![Block { line: 1, keys: self.space.iter().map(key).collect::<Result<_>>()? }],
            ..Manifest::default()
        };
        Expansion::new(&manifest)
            .map_err(|fault| anyhow::anyhow!("--space: {}", fault.0.trim_start_matches("line 1: ")))
    }
}

fn read_queries(table: Table) -> Result<Vec<Phrase>, Error> {
    let names = |row: &Row| {
        ROLES.map(|role| row.cells().position(|cell| plain_name(cell).trim_start_matches("query") == role.to_string()))
    };
    let header = table.rows.iter().enumerate().find_map(|(place, row)| match names(row) {
        [Some(subject), Some(verb), Some(object)] => Some((place + 1, [subject, verb, object], row.width())),
        _ => None,
    });
    let (first, columns, width) = header.unwrap_or((0, [0, 1, 2], ROLES.len()));
    let query = |row: &Row| {
        if row.width() > width || columns.iter().any(|&column| row.cell(column).is_empty()) {
            return Err(Error::at(
                row.line,
                "a query is three words: a subject, a verb and an object. A title needs # before it",
            ));
        }
        let word = |slot: usize| Word {
            text: normalise(&Word::parse(without_guard(row.cell(columns[slot]))).text),
            tag: ROLES[slot].tag(),
        };
        Ok([0, 1, 2].map(word))
    };
    let queries =
        table.rows[first..].iter().map(query).collect::<Result<Vec<Phrase>, _>>()?.into_iter().unique().collect_vec();
    match queries.len() {
        1..=MOST_QUERIES => Ok(queries),
        _ => Err(Error::input(format!("the file must have from 1 to {MOST_QUERIES} queries"))),
    }
}
