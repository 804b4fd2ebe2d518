use foldhash::HashMap;
use itertools::Itertools;

use crate::score::Rows;
use crate::score::trial::Row;

/// A verb's matrix as its factors: V = Sᵀ L O.
#[derive(Default)]
pub(super) struct Verb {
    /// The rows of its distinct subjects, and those of its distinct objects, most frequent first.
    pub arguments: [Vec<u32>; 2],
    /// L: each pair as a place among the subjects and one among the objects.
    pub links: Vec<[u32; 2]>,
}

/// Indexes what has a part for the subjects and one for the objects.
pub(super) const SUBJECTS: usize = 0;
pub(super) const OBJECTS: usize = 1;

impl Verb {
    fn new(pairs: &[[u32; 2]]) -> Self {
        let arguments =
            [SUBJECTS, OBJECTS].map(|side| pairs.iter().map(|pair| pair[side]).sorted().dedup().collect_vec());
        let place = |side: usize, row: u32| arguments[side].partition_point(|&other| other < row) as u32;
        let links = pairs.iter().map(|&[subject, object]| [place(SUBJECTS, subject), place(OBJECTS, object)]).collect();
        Self { arguments, links }
    }
}

/// The verbs of a dataset, at one `verb_min_count`.
pub(super) struct Verbs {
    by_row: HashMap<u32, Verb>,
    without_pairs: Verb,
}

impl Verbs {
    pub fn new(stored: Rows, rows: impl Iterator<Item = u32>, least: u64) -> Self {
        let verb = |row| (row, Verb::new(&stored.arguments(row, least).collect_vec()));
        Self { by_row: rows.unique().map(verb).collect(), without_pairs: Verb::default() }
    }

    pub fn get(&self, row: Row) -> &Verb {
        row.and_then(|row| self.by_row.get(&row)).unwrap_or(&self.without_pairs)
    }

    pub fn argument_rows(&self) -> impl Iterator<Item = u32> {
        self.by_row.values().flat_map(|verb| verb.arguments.iter().flatten()).copied()
    }
}
