//! (Term, feature, weight) events, held so that neighbouring tokens share their features.

use crate::{Error, Result};

/// A context writes features into one long list, and then gives each row the runs of that list that its term occurs with.
pub(crate) struct Events {
    row_count: usize,
    /// As columns of the count matrix.
    features: Vec<u32>,
    /// For each weight, each row's runs.
    by_weight: Vec<(u64, Vec<Runs>)>,
}

/// The events of one term that have one weight.
#[derive(Clone, Default)]
pub(crate) struct Runs {
    /// The start and the end of each in the list of features.
    pub ranges: Vec<[u32; 2]>,
    /// How many of them hold the token that they lie around. It is no event, so counting takes it back.
    pub with_own_token: u64,
}

impl Events {
    pub fn new(row_count: usize) -> Self {
        Self { row_count, features: Vec::new(), by_weight: Vec::new() }
    }

    pub fn reserve(&mut self, features: usize) {
        self.features.reserve(features);
    }

    /// Makes room for so many features. Gives the place of the first in the list, and the room.
    pub fn add_features(&mut self, count: usize) -> Result<(usize, &mut [u32])> {
        let first = self.features.len();
        if u32::try_from(first + count).is_err() {
            return Err(Error::input("a shard holds fewer than 2³² tokens"));
        }
        self.features.resize(first + count, 0);
        Ok((first, &mut self.features[first..]))
    }

    /// Each row's runs of this weight, to add to.
    pub fn with_weight(&mut self, weight: u64) -> &mut [Runs] {
        let known = self.by_weight.iter().position(|(other, _)| *other == weight);
        let place = known.unwrap_or(self.by_weight.len());
        if known.is_none() {
            self.by_weight.push((weight, vec![Runs::default(); self.row_count]));
        }
        &mut self.by_weight[place].1
    }

    pub fn features(&self) -> &[u32] {
        &self.features
    }

    /// A row's runs of each weight.
    pub fn of_row(&self, row: usize) -> impl Iterator<Item = (u64, &Runs)> {
        self.by_weight.iter().map(move |(weight, rows)| (*weight, &rows[row]))
    }
}
