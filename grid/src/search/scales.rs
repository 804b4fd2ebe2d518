//! Spaces as points, which the surrogate can find near or far.

use std::collections::BTreeMap;

use foldhash::HashMap;
use itertools::Itertools;
use semsweep_analysis::surrogate::{Coordinate, Point};

use super::{Region, Span};
use crate::settings::{Kind, Settings};

#[derive(Default)]
struct Scale<'a> {
    /// The numbers of a list stand at even steps, as its author has chosen steps that matter alike.
    numbers: Vec<f64>,
    span: Option<Span>,
    names: HashMap<&'a str, usize>,
}

/// One for each key of a region.
pub(super) struct Scales<'a>(BTreeMap<&'a str, Scale<'a>>);

impl<'a> Scale<'a> {
    fn add(&mut self, value: &'a str, may_be_number: bool) {
        match value.parse::<f64>() {
            Ok(number) if may_be_number && number.is_finite() => self.numbers.push(number),
            _ => {
                let next = self.names.len();
                self.names.entry(value).or_insert(next);
            }
        }
    }

    fn coordinate(&self, value: &str) -> Coordinate {
        match (self.names.get(value), value.parse::<f64>(), self.span) {
            (Some(&name), ..) => Coordinate::Name(name),
            (None, Ok(number), Some(span)) => Coordinate::Number(span.share_of(number)),
            (None, Ok(number), None) => {
                let step = self.numbers.partition_point(|&other| other < number);
                Coordinate::Number(step as f64 / self.numbers.len().saturating_sub(1).max(1) as f64)
            }
            // spmi, where the grid has only ppmi.
            (None, Err(_), _) => Coordinate::Name(usize::MAX),
        }
    }
}

impl<'a> Scales<'a> {
    pub fn new(region: &'a Region) -> Self {
        let mut scales = BTreeMap::<&str, Scale>::new();
        for stem in &region.stems {
            for (name, value) in &stem.start.0 {
                scales.entry(name).or_default().add(value, false);
            }
            for axis in &stem.axes {
                let scale = scales.entry(&axis.name).or_default();
                let is_numeric =
                    axis.parameter.is_none_or(|known| matches!(known.kind, Kind::Integer(..) | Kind::Number(..)));
                axis.values.iter().for_each(|value| scale.add(value, is_numeric));
                scale.span = scale.span.or(axis.span);
            }
        }
        for scale in scales.values_mut() {
            scale.numbers = scale.numbers.iter().copied().sorted_by(f64::total_cmp).dedup().collect();
            // Another block may give the key numbers outside the range.
            if let (Some(span), Some(&least), Some(&most)) =
                (&mut scale.span, scale.numbers.first(), scale.numbers.last())
            {
                (span.ends, span.log) = ([least, most], span.log && least >= span.ends[0].min(1.0));
            }
        }
        Self(scales)
    }

    pub fn point(&self, space: &Settings) -> Point {
        let coordinate = |(name, scale): (&&str, &Scale)| {
            space.0.get(*name).map_or(Coordinate::Absent, |value| scale.coordinate(value))
        };
        self.0.iter().map(coordinate).collect()
    }
}
