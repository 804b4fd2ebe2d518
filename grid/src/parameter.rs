//! The one declaration of each grid key. The sweep file, job keys, result columns and the SQL view all follow from it.

use semsweep_semantics::count::{Boundary, Unit};
use semsweep_semantics::limits;
use semsweep_semantics::operator::{Operator, VerbAs};
use semsweep_semantics::score::Similarity;
use semsweep_semantics::weighting::{Discr, Freq};
use strum::VariantNames;

use crate::manifest::{Corpus, DatasetEntry};
use crate::settings::Settings;
use crate::{Error, Result, unknown};

pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub default: Fallback,
    pub applies: Applies,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// Of one of the sweep's corpora, a file or a language.
    Name,
    Choice(&'static [&'static str]),
    Switch,
    Whole(u64, u64),
    /// From the first to the second, or the word if there is one.
    Number(f64, f64, Option<&'static str>),
}

pub enum Fallback {
    Value(&'static str),
    FromCorpus(fn(&Corpus) -> &str),
    FromEarlier(fn(&Settings) -> &'static str),
    /// Must be given where it applies.
    Required,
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
use Fallback::{FromCorpus, FromEarlier, Off, Required, Value};
use Kind::{Choice, Name, Number, Switch, Whole};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum ModelKind {
    Count,
    Sgns,
    Vectors,
}

const ALWAYS: Applies = ToSpace(|_| true);
const TO_CORPUS: Applies = ToSpace(|space| !space.is(ModelKind::Vectors));
const TO_COUNT: Applies = ToSpace(|space| space.is(ModelKind::Count));
const TO_SGNS: Applies = ToSpace(|space| space.is(ModelKind::Sgns));
const TO_SVD: Applies = ToSpace(|space| space.has(&SVD));
const ANY_COUNT: Kind = Whole(1, 1 << 53);
/// The value of `collocations` that joins the datasets' phrases.
pub const OF_DATASETS: &str = "datasets";
/// The value of `cds` that smooths nothing.
pub const GLOBAL: &str = "global";

parameters! {
    CORPUS "corpus": Name, FromCorpus(|corpus| &corpus.name), ALWAYS;
    MODEL "model": Choice(ModelKind::VARIANTS), Value("count"), ALWAYS;
    MAX_TOKENS "max_tokens": ANY_COUNT, Off, TO_CORPUS;
    UNIT "unit": Choice(Unit::VARIANTS), FromCorpus(|corpus| if corpus.has_lemmas { "lemma" } else { "form" }), TO_CORPUS;
    POS "pos": Switch, FromCorpus(|corpus| if corpus.has_tags { "true" } else { "false" }), TO_CORPUS;
    STOPWORDS "stopwords": Name, Off, TO_CORPUS;
    COLLOCATIONS "collocations": Choice(&["true", OF_DATASETS]), Off, TO_CORPUS;
    COLLOCATION_THRESHOLD "collocation_threshold": Number(0.0, 1e15, None), Value("10"),
        ToSpace(|space| space.says(&COLLOCATIONS, true));
    WINDOW "window": Whole(1, limits::WINDOW as u64), Value("5"), TO_CORPUS;
    BOUNDARY "boundary": Choice(Boundary::VARIANTS), Value("sentence"), TO_CORPUS;
    DIMENSIONALITY "dimensionality": Whole(1, limits::DIMENSIONALITY as u64),
        FromEarlier(|space| if space.is(ModelKind::Sgns) { "300" } else { "3000" }), TO_CORPUS;
    DISCR "discr": Choice(Discr::VARIANTS), Value("scpmi"), TO_COUNT;
    FREQ "freq": Choice(Freq::VARIANTS), Value("logn"), TO_COUNT;
    NEG "neg": Number(1e-9, 1e9, None), Value("0.7"),
        ToSpace(|space| space.says(&DISCR, Discr::Spmi) || space.says(&DISCR, Discr::Scpmi));
    CDS "cds": Number(0.0, 10.0, Some(GLOBAL)), Value(GLOBAL),
        ToSpace(|space| space.has(&DISCR) && !space.says(&DISCR, Discr::None));
    SVD "svd": Whole(1, limits::DIMENSIONALITY as u64), Off, TO_COUNT;
    SVD_POWER "svd_power": Number(0.0, 4.0, None), Value("0.5"), TO_SVD;
    SVD_ROWS "svd_rows": ANY_COUNT, Value("50000"), TO_SVD;
    MIN_COUNT "min_count": ANY_COUNT, Value("5"), TO_SGNS;
    NEGATIVE "negative": Whole(1, 1_000), Value("5"), TO_SGNS;
    EPOCHS "epochs": Whole(1, 100_000), Value("5"), TO_SGNS;
    SAMPLE "sample": Number(0.0, 1.0, None), Value("0.001"), TO_SGNS;
    SEED "seed": Whole(0, 1 << 53), Value("1"), ToSpace(|space| space.has(&SVD) || space.is(ModelKind::Sgns));
    VECTORS "vectors": Name, Required, ToSpace(|space| space.is(ModelKind::Vectors));
    SIMILARITY "similarity": Choice(Similarity::VARIANTS), Value("cos"), ToMeasure(|_, _| true);
    OPERATOR "operator": Choice(Operator::VARIANTS), Value("add"), ToMeasure(|_, dataset| dataset.roles.len() > 1);
    ALPHA "alpha": Number(0.0, 1.0, None), Value("0.5"),
        ToMeasure(|measure, _| measure.says(&OPERATOR, Operator::WeightedAdd));
    VERB_AS "verb_as": Choice(VerbAs::VARIANTS), Value("vector"), ToMeasure(|_, dataset| dataset.is_verb_pairs);
    VERB_MIN_COUNT "verb_min_count": ANY_COUNT, Value("1"),
        ToMeasure(|measure, dataset| measure.composition().is_ok_and(|how| how.matrix_word(&dataset.roles).is_some()));
}

/// Stands for a parameter that is off.
pub const OFF: &str = "false";

pub fn named(name: &str) -> Option<&'static Parameter> {
    PARAMETERS.iter().find(|parameter| parameter.name == name)
}

impl Parameter {
    pub fn may_be_off(&self) -> bool {
        matches!(self.default, Fallback::Off)
    }

    /// The one spelling of a value: `1.0` is `1`, and `TRUE` is `true`.
    pub fn canonical(&self, text: &str) -> Result<String> {
        let (name, lower) = (self.name, text.to_lowercase());
        let number = text.parse::<f64>().ok();
        let spelt = number.map_or(lower, |number| (number + 0.0).to_string());
        let must_be = |what: String| Err(Error(format!("{name} must be {what}, not {text}")));
        match self.kind {
            _ if matches!(self.default, Off) && spelt == OFF => Ok(spelt),
            Name => Ok(text.into()),
            Choice(names) if names.contains(&spelt.as_str()) => Ok(spelt),
            Choice(names) => Err(Error(unknown(name, text, names))),
            Switch if spelt == "true" || spelt == "false" => Ok(spelt),
            Switch => must_be("true or false".into()),
            Whole(least, most) if spelt.parse().is_ok_and(|whole: u64| (least..=most).contains(&whole)) => Ok(spelt),
            Whole(least, most) => must_be(format!("a whole number from {least} to {most}")),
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
            Whole(..) | Number(..) => {
                value.parse::<f64>().is_ok_and(|number| number.to_string() == value && number.is_finite())
            }
        }
    }
}
