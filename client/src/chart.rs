//! The numbers of the figure that a user chooses: a target's score against one key, by colour and facet.

use std::io;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use itertools::Itertools;
use semsweep_analysis::{Entry, Key, Ranking, Spread};
use semsweep_grid::parameter::{CORPUS, DIMENSIONALITY, MAX_TOKENS, SVD};
use semsweep_grid::parameter_named;
use semsweep_proto::{Client, CorpusSize};

use crate::Study;
use crate::filter::FAMILY;
use crate::output::{Cell, Format, SPREAD, Table, spread_cells};
use crate::paper::highest;
use crate::revisions::provenance;

/// More cannot be told apart in a column of a paper.
const MOST_VALUES: usize = 12;

pub struct Question<'a> {
    pub target: &'a str,
    pub x: &'a str,
    pub colour: Option<&'a str>,
    pub facet: Option<&'a str>,
    /// Whether a point is its best model, and not the mean of all of them.
    pub shows_best: bool,
}

impl Question<'_> {
    /// Keeps the keys that the figure shows from being averaged over. Gives the corpora's sizes, if it needs them.
    pub async fn prepare(&self, client: &Client, study: &mut Study) -> Result<Vec<CorpusSize>> {
        let shown = [Some(self.x), self.colour, self.facet];
        study.over.retain(|&key| !shown.contains(&Some(study.scores.name(key))));
        Ok(provenance(client, &study.revision.to_string(), shown.contains(&Some(MAX_TOKENS.name))).await?.sizes)
    }
}

pub struct Point {
    /// Its values of the facet, the colour and x. One is empty where its key does not apply.
    pub values: [String; 3],
    pub spread: Spread,
    /// The id of its model, if it stands for one.
    pub model: Option<String>,
}

pub struct Chart {
    /// Of the facet, the colour and x. One is empty if there is no such key.
    pub titles: [String; 3],
    pub y_title: String,
    /// The values that each of the three has, in reading order.
    pub values: [Vec<String>; 3],
    pub points: Vec<Point>,
    /// The most models that one point stands for.
    most_models: usize,
    shows_best: bool,
}

#[derive(Clone, Copy)]
enum Source {
    Nothing,
    Family,
    Parameter(Key),
    /// An SVD model stands at its own size, and not at that of its counts.
    Dimensions(Key),
    TokensRead(Key),
}

impl Source {
    fn new(study: &Study, name: Option<&str>) -> Result<Self> {
        Ok(match name {
            None => Self::Nothing,
            Some(name) if study.is_family(name) => Self::Family,
            Some(name) if name == DIMENSIONALITY.name => Self::Dimensions(study.scores.key(name)?),
            Some(name) if name == MAX_TOKENS.name => Self::TokensRead(study.scores.key(name)?),
            Some(name) => Self::Parameter(study.scores.key(name)?),
        })
    }

    fn value(self, study: &Study, sizes: &[CorpusSize], entry: &Entry, family: Option<&str>) -> String {
        let value = |key| study.scores.value(&entry.model, key);
        let named = |name| study.scores.key(name).map_or("", value);
        match self {
            Self::Nothing => String::new(),
            Self::Family => family.unwrap_or_default().into(),
            Self::Dimensions(_) if !named(SVD.name).is_empty() => named(SVD.name).into(),
            Self::TokensRead(key) => {
                let size = sizes
                    .iter()
                    .find(|size| size.corpus == named(CORPUS.name) && size.max_tokens == value(key).parse().ok());
                size.map_or(value(key).into(), |size| size.tokens.to_string())
            }
            Self::Parameter(key)
                if value(key).is_empty()
                    && parameter_named(study.scores.name(key)).is_some_and(|known| known.may_be_off()) =>
            {
                "off".into()
            }
            Self::Parameter(key) | Self::Dimensions(key) => value(key).into(),
        }
    }

    fn title(self, study: &Study, sizes: &[CorpusSize]) -> String {
        match self {
            Self::Nothing => "",
            Self::Family => FAMILY,
            Self::TokensRead(_) if !sizes.is_empty() => "tokens",
            Self::Parameter(key) | Self::Dimensions(key) | Self::TokensRead(key) => study.scores.name(key),
        }
        .into()
    }

    /// Families stay in the order of the sweep file.
    fn in_reading_order<'v>(self, values: impl Iterator<Item = &'v String>) -> Vec<String> {
        let mut values = values.unique().cloned().collect_vec();
        let size = |text: &String| text.parse().unwrap_or(f64::INFINITY);
        if !matches!(self, Self::Family) {
            values.sort_by(|a, b| {
                a.is_empty().cmp(&b.is_empty()).then(size(a).total_cmp(&size(b))).then_with(|| a.cmp(b))
            });
        }
        values
    }
}

fn y_title(study: &Study, text: &str) -> Result<String> {
    let target = study.target(text)?;
    let metric = target.parts(&study.scores).map(|(name, _)| study.metric(name)).all_equal_value();
    Ok(match metric {
        _ if target.is_normalised() => format!("{text}, share of the best"),
        Ok("spearman") => format!("{text} (Spearman’s ρ)"),
        Ok("pearson") => format!("{text} (Pearson’s r)"),
        Ok("kendall") => format!("{text} (Kendall’s τ)"),
        Ok("" | semsweep_jobs::planner::NAMED_METRICS) | Err(_) => text.into(),
        Ok(metric) => format!("{text} ({metric})"),
    })
}

impl Chart {
    /// `sizes` tell the tokens that were really read.
    pub fn new(study: &Study, ranking: &Ranking, question: &Question, sizes: &[CorpusSize]) -> Result<Self> {
        let Question { target, x, colour, facet, shows_best } = *question;
        // A mean over unlike models would stand for none of them.
        let shows_families = [Some(x), facet].into_iter().flatten().any(|name| [FAMILY, "model"].contains(&name));
        let has_several = || match study.scores.key(FAMILY) {
            Ok(imported) => !ranking.is_fixed(imported),
            Err(_) => study.is_family(FAMILY) && study.split(ranking, true).len() > 1,
        };
        let colour =
            colour.or_else(|| (!shows_families && has_several()).then_some(FAMILY)).filter(|name| !name.is_empty());
        let sources = [Source::new(study, facet)?, Source::new(study, colour)?, Source::new(study, Some(x))?];
        let parts = study.split(ranking, sources.iter().any(|source| matches!(source, Source::Family)));
        let mut groups = IndexMap::<[String; 3], Vec<&Entry>>::new();
        for (family, part) in &parts {
            for entry in part.entries() {
                groups.entry(sources.map(|source| source.value(study, sizes, entry, *family))).or_default().push(entry);
            }
        }
        let values: [Vec<String>; 3] =
            std::array::from_fn(|place| sources[place].in_reading_order(groups.keys().map(|values| &values[place])));
        ensure!(
            values[2].iter().any(|value| !value.is_empty()),
            "{x} applies to none of the models that have a score on {target}"
        );
        for (name, values) in [facet, colour].into_iter().zip(&values) {
            let (name, count) = (name.unwrap_or_default(), values.len());
            ensure!(
                count <= MOST_VALUES,
                "{name} has {count} values, and a figure tells at most {MOST_VALUES} apart. Choose some with --where"
            );
        }
        let most_models = groups.values().map(Vec::len).max().unwrap_or(0);
        let point = |(values, mut entries): ([String; 3], Vec<&Entry>)| {
            if shows_best {
                entries = highest(&entries).into_iter().collect();
            }
            let model = entries.iter().exactly_one().ok().map(|entry| study.id(&entry.model));
            Point {
                values,
                model,
                spread: Spread::of(&entries.into_iter().flat_map(Entry::scores).copied().collect_vec()),
            }
        };
        let places: [foldhash::HashMap<&String, usize>; 3] =
            values.each_ref().map(|values| values.iter().zip(0..).collect());
        let points = groups
            .into_iter()
            .map(point)
            .sorted_by_cached_key(|point| [0, 1, 2].map(|side| places[side][&point.values[side]]))
            .collect();
        Ok(Self {
            titles: sources.map(|source| source.title(study, sizes)),
            y_title: y_title(study, target)?,
            values,
            points,
            most_models,
            shows_best,
        })
    }

    /// What a point means, if it stands for several models.
    pub fn note(&self) -> Option<String> {
        let (what, bars) = if self.shows_best { ("best", "over its replicates") } else { ("mean", "of that mean") };
        let has_bars = self.points.iter().any(|point| point.spread.n > 1);
        let bars = if has_bars { format!(", and its bar the 95% interval {bars}") } else { String::new() };
        (self.most_models > 1).then(|| format!("A point is the {what} of up to {} models{bars}.", self.most_models))
    }

    pub fn write_csv(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let sides = || (0..3).filter(|&side| !self.titles[side].is_empty());
        let columns = sides().map(|side| self.titles[side].as_str()).chain(["score"]).chain(SPREAD);
        let mut table = Table::to(out, Format::Csv, columns)?;
        for point in &self.points {
            let values = sides().map(|side| Cell::parameter(&self.titles[side], &point.values[side]));
            table
                .row(&values.chain([point.spread.mean.into()]).chain(spread_cells(Some(point.spread))).collect_vec())?;
        }
        table.finish()
    }
}
