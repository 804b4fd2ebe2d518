use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;
use serde_bytes::ByteBuf;

use super::row_sums::RowSums;
use super::{Boundary, Counts, Extent, Labels};
use crate::context::{ContextSpec, Events, Place, Text, Window};
use crate::corpus::Chunk;
use crate::{Result, Stop, Tag, limits};

/// Some chunks, ready to be counted a row at a time.
pub struct Shard<'a> {
    context: ContextSpec,
    boundary: Boundary,
    labels: &'a Labels,
    places: HashMap<(&'a str, Option<Tag>), Place>,
    /// The place of a term that is neither a row nor a column.
    nowhere: Place,
    events: Events,
}

impl<'a> Shard<'a> {
    pub fn new(labels: &'a Labels, window: Window) -> Result<Self> {
        Self::in_context(labels, window.into(), window.boundary)
    }

    #[doc(hidden)]
    pub fn in_context(labels: &'a Labels, context: ContextSpec, boundary: Boundary) -> Result<Self> {
        context.get().check()?;
        let nowhere = Place { row: Place::NO_ROW, column: labels.contexts.len() as u32 };
        let mut places = HashMap::new();
        for column in 0..labels.contexts.len() {
            places.entry(labels.contexts.term(column)).or_insert(nowhere).column = column as u32;
        }
        for row in 0..labels.rows.len() {
            places.entry(labels.rows.term(row)).or_insert(nowhere).row = row as u32;
        }
        Ok(Self { context, boundary, labels, places, nowhere, events: Events::new(labels.rows.len()) })
    }

    fn place(&self, term: (&str, Option<Tag>)) -> Place {
        self.places.get(&term).copied().unwrap_or(self.nowhere)
    }

    /// Spares the copying as chunks of so many tokens are added.
    #[doc(hidden)]
    pub fn reserve(&mut self, chunk_lengths: &[u64]) {
        let with_lead_in = |length: &u64| *length as usize + limits::WINDOW as usize;
        self.events.reserve(chunk_lengths.iter().map(with_lead_in).sum());
    }

    pub fn add(&mut self, chunk: &Chunk, extent: Extent) -> Result<()> {
        let place = |entry| self.place(chunk.lexicon.term(entry, self.labels.terms));
        let places: Vec<Place> = (0..chunk.lexicon.entries()).into_par_iter().map(place).collect();
        let text = Text { chunk, extent, boundary: self.boundary, places: &places };
        self.context.get().add_events(&text, &mut self.events)
    }

    pub fn count(&self, stop: &Stop) -> Result<Counts> {
        let rows = (0..self.labels.rows.len()).into_par_iter().map_init(RowSums::default, |sums, row| {
            stop.check()?;
            self.count_row(row, sums)
        });
        Ok(Counts { rows: rows.collect::<Result<_>>()? })
    }

    fn count_row(&self, row: usize, sums: &mut RowSums) -> Result<ByteBuf> {
        let (features, spare_column) = (self.events.features(), self.nowhere.column as usize);
        let own_column = self.place(self.labels.rows.term(row)).column as usize;
        sums.widen(spare_column + 1);
        for (weight, runs) in self.events.of_row(row) {
            // Touching each run first lets the processor wait for many cache lines at once.
            for ranges in runs.ranges.chunks(64) {
                let first_columns = ranges.iter().filter_map(|&[start, _]| features.get(start as usize));
                std::hint::black_box(first_columns.fold(0, |all, column| all | column));
                for &[start, end] in ranges {
                    for &column in &features[start as usize..end as usize] {
                        *sums.cell(column as usize) += weight;
                    }
                }
            }
            let own = sums.cell(own_column);
            *own = own.saturating_sub(weight * runs.with_own_token);
        }
        *sums.cell(spare_column) = 0;
        sums.take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::{Format, Reading, ingest};
    use crate::count::{Terms, Unit, VocabularyBuilder};

    #[test]
    fn events_add_their_weights_and_a_token_never_meets_itself() {
        let mut builder = VocabularyBuilder::new(Terms { unit: Unit::Form, pos: false }, None);
        let add = |chunk: Chunk| builder.add(&chunk.lexicon, || Ok(chunk.tokens.clone())).map(drop);
        ingest("a a b".as_bytes(), &Reading::new(Format::Text), 100, add).unwrap();
        let labels = Labels::whole(&builder.finish(), 2);
        let mut shard = Shard::in_context(&labels, ContextSpec::window(1), Boundary::Sentence).unwrap();

        // The features a, a, b, and a term that has no column.
        shard.events.add_features(4).unwrap().1.copy_from_slice(&[0, 0, 1, 2]);
        let around_a = &mut shard.events.with_weight(3)[0];
        around_a.ranges.push([0, 4]);
        around_a.with_own_token = 1;
        shard.events.with_weight(10)[0].ranges.push([2, 3]);
        shard.events.with_weight(3)[1].ranges.push([0, 2]);

        let counts = shard.count(&Stop::default()).unwrap();
        assert_eq!([counts.row(0).unwrap(), counts.row(1).unwrap()], [vec![(0, 3), (1, 13)], vec![(0, 6)]]);
    }
}
