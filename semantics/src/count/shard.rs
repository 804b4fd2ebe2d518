use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

use super::row_sums::RowSums;
use super::{Axes, Counts, Extent, Window};
use crate::artifact::mismatch;
use crate::corpus::Chunk;
use crate::{Error, Result, Stop, Tag, limits};

/// Some chunks, ready to be counted a row at a time.
pub struct Shard<'a> {
    window: Window,
    axes: &'a Axes,
    places: HashMap<(&'a str, Option<Tag>), Place>,
    /// Each token's column. Tokens that are no context share a spare column after the last.
    columns: Vec<u32>,
    rows: Vec<Occurrences>,
}

#[derive(Clone, Copy)]
struct Place {
    row: u32,
    column: u32,
}

#[derive(Clone, Default)]
struct Occurrences {
    /// Ranges of `Shard::columns`. One that holds its own centre counts it too, which `centres` takes back.
    windows: Vec<[u32; 2]>,
    centres: u64,
}

impl<'a> Shard<'a> {
    pub fn new(axes: &'a Axes, window: Window) -> Result<Self> {
        if window.radius > limits::WINDOW {
            return Err(Error::input(format!("a window is at most {}", limits::WINDOW)));
        }
        let mut shard = Self { window, axes, places: HashMap::new(), columns: Vec::new(), rows: Vec::new() };
        let nowhere = shard.nowhere();
        for column in 0..axes.contexts.len() {
            shard.places.entry(axes.contexts.term(column)).or_insert(nowhere).column = column as u32;
        }
        for row in 0..axes.rows.len() {
            shard.places.entry(axes.rows.term(row)).or_insert(nowhere).row = row as u32;
        }
        shard.rows.resize(axes.rows.len(), Occurrences::default());
        Ok(shard)
    }

    fn nowhere(&self) -> Place {
        Place { row: u32::MAX, column: self.axes.contexts.len() as u32 }
    }

    pub fn add(&mut self, chunk: &Chunk, extent: Extent) -> Result<()> {
        let Chunk { lexicon, tokens } = chunk;
        let place = |entry| self.places.get(&lexicon.term(entry, self.axes.terms)).copied().unwrap_or(self.nowhere());
        let places: Vec<Place> = (0..lexicon.entries()).into_par_iter().map(place).collect();
        let (offset, own_start) = (self.columns.len(), tokens.lead_in as usize);
        let length = chunk.length(extent);
        if u32::try_from(offset + length).is_err() {
            return Err(Error::input("a shard holds fewer than 2³² tokens"));
        }

        // Which tokens are rows is unpredictable, so every token is written to the list and only rows advance it.
        let (mut centres, mut found) = (vec![(0, 0); length + 1], 0);
        self.columns.resize(offset + length, 0);
        for (position, (entry, column)) in tokens.entries().zip(&mut self.columns[offset..]).enumerate() {
            let place = places.get(entry).ok_or_else(|| mismatch("chunk"))?;
            *column = place.column;
            centres[found] = (position as u32, place.row);
            found += usize::from(place.row != u32::MAX);
        }

        let starts = chunk.starts(self.window.boundary, extent);
        let (mut ends, mut segment, radius) = (starts.into_iter(), 0..0, self.window.radius as usize);
        for &(position, row) in &centres[..found] {
            let position = position as usize;
            while position >= segment.end {
                segment = segment.end..ends.next().unwrap_or(length);
            }
            let is_own = position >= own_start;
            let start = if is_own { position.saturating_sub(radius).max(segment.start) } else { own_start };
            let end = (position + radius + 1).min(segment.end).max(start);
            let row = &mut self.rows[row as usize];
            row.windows.push([(offset + start) as u32, (offset + end) as u32]);
            row.centres += u64::from(is_own);
        }
        Ok(())
    }

    pub fn count(&self, stop: &Stop) -> Result<Counts> {
        let width = self.axes.contexts.len() + 1;

        let rows = self.rows.par_iter().enumerate().map_init(RowSums::default, |sums, (row, occurrences)| {
            stop.check()?;
            sums.widen(width);
            // Touching each window first lets the processor wait for many cache lines at once.
            for windows in occurrences.windows.chunks(64) {
                let first_columns = windows.iter().filter_map(|&[start, _]| self.columns.get(start as usize));
                std::hint::black_box(first_columns.fold(0, |all, column| all | column));
                for &[start, end] in windows {
                    for &column in &self.columns[start as usize..end as usize] {
                        *sums.cell(column as usize) += 1;
                    }
                }
            }
            let own_column = self.places.get(&self.axes.rows.term(row)).map_or(width - 1, |own| own.column as usize);
            *sums.cell(own_column) = sums.cell(own_column).saturating_sub(occurrences.centres);
            *sums.cell(width - 1) = 0;
            sums.take()
        });
        Ok(Counts { rows: rows.collect::<Result<_>>()? })
    }
}
