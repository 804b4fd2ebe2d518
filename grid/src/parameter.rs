//! The one declaration of each grid key. The sweep file, job keys, result columns and the SQL view all follow from it.

use std::collections::BTreeMap;
use std::str::FromStr;

use semsweep_semantics::count::{Boundary, Terms, Unit, Window};
use semsweep_semantics::limits;
use semsweep_semantics::operator::{Composition, Operator, VerbAs};
use semsweep_semantics::score::{Measure, Similarity};
use semsweep_semantics::weighting::{Cds, CountSpace, Discr, Freq, Weighting};
use serde::{Deserialize, Serialize};
use strum::VariantNames;

use crate::manifest::{Corpus, DatasetEntry};
use crate::{Error, Result, unknown};

pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub default: Fallback,
    pub applies: Applies,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// The name of one of the sweep's corpora.
    Name,
    Choice(&'static [&'static str]),
    Switch,
    /// From 1 to this.
    Whole(u64),
    /// From the first to the second, or the word if there is one.
    Number(f64, f64, Option<&'static str>),
}

pub enum Fallback {
    Value(&'static str),
    FromCorpus(fn(&Corpus) -> &str),
    /// Absent unless given; `false` says so in a list. Keys leave it out then, so a new parameter changes no old key.
    Off,
}

/// When a parameter applies, given the ones declared before it.
pub enum Applies {
    ToSpace(fn(&Settings) -> bool),
    ToMeasure(fn(&Settings, &DatasetEntry) -> bool),
}

macro_rules! parameters {
    ($($constant:ident $name:literal: $kind:expr, $default:expr, $applies:expr;)+) => {
        $(pub const $constant: Parameter = Parameter { name: $name, kind: $kind, default: $default, applies: $applies };)+
        /// Also the order of the SQL view's columns, so a new one goes last.
        pub const PARAMETERS: &[Parameter] = &[$($constant),+];
    };
}

use Applies::{ToMeasure, ToSpace};
use Fallback::{FromCorpus, Off, Value};
use Kind::{Choice, Name, Number, Switch, Whole};

const ALWAYS: Applies = ToSpace(|_| true);
const ANY_COUNT: Kind = Whole(1 << 53);

parameters! {
    CORPUS "corpus": Name, FromCorpus(|corpus| &corpus.name), ALWAYS;
    MODEL "model": Choice(&["count"]), Value("count"), ALWAYS;
    MAX_TOKENS "max_tokens": ANY_COUNT, Off, ALWAYS;
    UNIT "unit": Choice(Unit::VARIANTS), FromCorpus(|corpus| if corpus.has_lemmas { "lemma" } else { "form" }), ALWAYS;
    POS "pos": Switch, FromCorpus(|corpus| if corpus.has_tags { "true" } else { "false" }), ALWAYS;
    WINDOW "window": Whole(limits::WINDOW as u64), Value("5"), ALWAYS;
    BOUNDARY "boundary": Choice(Boundary::VARIANTS), Value("sentence"), ALWAYS;
    DIMENSIONALITY "dimensionality": Whole(limits::DIMENSIONALITY as u64), Value("3000"), ALWAYS;
    DISCR "discr": Choice(Discr::VARIANTS), Value("scpmi"), ALWAYS;
    FREQ "freq": Choice(Freq::VARIANTS), Value("logn"), ALWAYS;
    NEG "neg": Number(1e-9, 1e9, None), Value("0.7"),
        ToSpace(|space| matches!(space.get(&DISCR), Some(Discr::Spmi | Discr::Scpmi)));
    CDS "cds": Number(0.0, 10.0, Some("global")), Value("global"), ToSpace(|space| space.get(&DISCR) != Some(Discr::None));
    SIMILARITY "similarity": Choice(Similarity::VARIANTS), Value("cos"), ToMeasure(|_, _| true);
    OPERATOR "operator": Choice(Operator::VARIANTS), Value("add"), ToMeasure(|_, dataset| dataset.roles.len() > 1);
    ALPHA "alpha": Number(0.0, 1.0, None), Value("0.5"),
        ToMeasure(|measure, _| measure.get(&OPERATOR) == Some(Operator::WeightedAdd));
    VERB_AS "verb_as": Choice(VerbAs::VARIANTS), Value("vector"), ToMeasure(|_, dataset| dataset.is_verb_pairs);
    VERB_MIN_COUNT "verb_min_count": ANY_COUNT, Value("1"),
        ToMeasure(|measure, dataset| measure.composition().matrix_word(&dataset.roles).is_some());
}

/// Stands for a parameter that is off.
pub const OFF: &str = "false";

pub fn named(name: &str) -> Option<&'static Parameter> {
    PARAMETERS.iter().find(|parameter| parameter.name == name)
}

impl Parameter {
    /// The one spelling of a value: `1.0` is `1`, and `TRUE` is `true`.
    pub fn canonical(&self, text: &str) -> Result<String> {
        let (name, lower) = (self.name, text.to_lowercase());
        let number = text.parse::<f64>().ok();
        let spelt = number.map_or(lower, |number| (number + 0.0).to_string());
        let must_be = |what: String| Err(Error(format!("{name} must be {what}, not {text}")));
        match self.kind {
            Name => Ok(text.into()),
            _ if matches!(self.default, Off) && spelt == OFF => Ok(spelt),
            Choice(names) if names.contains(&spelt.as_str()) => Ok(spelt),
            Choice(names) => Err(Error(unknown(name, text, names))),
            Switch if spelt == "true" || spelt == "false" => Ok(spelt),
            Switch => must_be("true or false".into()),
            Whole(most) if spelt.parse().is_ok_and(|whole: u64| (1..=most).contains(&whole)) => Ok(spelt),
            Whole(most) => must_be(format!("a whole number from 1 to {most}")),
            Number(least, most, _) if number.is_some_and(|number| (least..=most).contains(&number)) => Ok(spelt),
            Number(.., Some(word)) if spelt == word => Ok(spelt),
            Number(least, most, word) => {
                let word = word.map(|word| format!("{word:?} or ")).unwrap_or_default();
                let sign = if least > 0.0 { "positive " } else { "" };
                must_be(format!("{word}a {sign}number from {least} to {most}"))
            }
        }
    }

    /// Whether a canonical value is written without quotes in TOML and JSON.
    pub fn is_bare(&self, value: &str) -> bool {
        match self.kind {
            Name | Choice(_) => false,
            Switch => matches!(value, "true" | "false"),
            Whole(_) | Number(..) => {
                value.parse::<f64>().is_ok_and(|number| number.to_string() == value && number.is_finite())
            }
        }
    }
}

/// The canonical values of the parameters that apply.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Settings(pub BTreeMap<String, String>);

/// How a corpus is counted. Spaces that agree in this share their counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counting {
    pub terms: Terms,
    pub max_tokens: Option<u64>,
    pub window: Window,
}

impl Settings {
    pub fn get<T: FromStr>(&self, parameter: &Parameter) -> Option<T> {
        self.0.get(parameter.name)?.parse().ok()
    }

    pub fn counting(&self) -> Option<Counting> {
        Some(Counting {
            terms: Terms { unit: self.get(&UNIT)?, pos: self.get(&POS)? },
            max_tokens: self.get(&MAX_TOKENS),
            window: Window { radius: self.get(&WINDOW)?, boundary: self.get(&BOUNDARY)? },
        })
    }

    pub fn space(&self) -> Option<CountSpace> {
        let weighting = Weighting {
            discr: self.get(&DISCR)?,
            freq: self.get(&FREQ)?,
            neg: self.get(&NEG).unwrap_or(1.0),
            cds: self.get(&CDS).map_or(Cds::Global, Cds::Smoothed),
        };
        Some(CountSpace { dimensionality: self.get(&DIMENSIONALITY)?, weighting })
    }

    pub fn composition(&self) -> Composition {
        let unused = Composition::default();
        Composition {
            operator: self.get(&OPERATOR).unwrap_or(unused.operator),
            alpha: self.get(&ALPHA).unwrap_or(unused.alpha),
            verb_as: self.get(&VERB_AS).unwrap_or(unused.verb_as),
            verb_min_count: self.get(&VERB_MIN_COUNT).unwrap_or(unused.verb_min_count),
        }
    }

    pub fn measure(&self) -> Option<Measure> {
        Some(Measure { composition: self.composition(), similarity: self.get(&SIMILARITY)? })
    }
}
