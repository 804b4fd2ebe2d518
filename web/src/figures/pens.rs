//! Which pen draws which models.

use itertools::Itertools;
use semsweep_analysis::Key;
use semsweep_client::Study;
use semsweep_client::filter::FAMILY;

use crate::plot::{Legend, Pen};

/// Some models' value of the key that colours them, and their family if the sweep has several.
pub type Mark<'a> = (&'a str, Option<&'a str>);

/// A pen for each value of a key. Models that it does not apply to get one for each family.
pub struct Pens<'a> {
    marks: Vec<Mark<'a>>,
    pub legend: Legend,
}

fn telling((value, family): Mark) -> Mark {
    (value, family.filter(|_| value.is_empty()))
}

impl<'a> Pens<'a> {
    pub fn new(study: &'a Study, key: Option<Key>, used: impl Iterator<Item = Mark<'a>>) -> Self {
        let domain = key.map(|key| study.scores.domain(key)).unwrap_or_default();
        let used = used.map(telling).unique().collect_vec();
        let values = domain.iter().map(|&value| (value, None)).filter(|mark| used.contains(mark));
        let marks = values.chain(used.iter().copied().filter(|(_, family)| family.is_some())).collect_vec();
        let mut next = domain.len().saturating_sub(1).max(1);
        let mut entry = |&(value, family): &Mark| match family {
            None => (value.to_owned(), Pen::of(value, &domain)),
            Some(family) => {
                next += 1;
                (family.to_owned(), Pen::nth(next - 1))
            }
        };
        let entries = marks.iter().map(&mut entry).collect();
        Self { marks, legend: Legend { key: key.map_or(FAMILY, |key| study.scores.name(key)).into(), entries } }
    }

    /// Among the legend's entries.
    pub fn place(&self, mark: Mark) -> Option<usize> {
        self.marks.iter().position(|other| *other == telling(mark))
    }

    pub fn pen(&self, mark: Mark) -> Pen {
        self.place(mark).map_or(Pen::nth(0), |place| self.legend.entries[place].1.clone())
    }
}
