use foldhash::HashMap;
use itertools::Itertools;

use super::space::Space;
use crate::score::cells::Cells;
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

    /// V x if `side` is the objects, and xᵀ V if it is the subjects.
    pub fn apply(&self, space: &Space, side: usize, x: &[f64]) -> Vec<f64> {
        let overlaps = self.arguments[side].iter().map(|&row| space.vector(Some(row)).dot(x)).collect_vec();
        let mut weights = vec![0.0; self.arguments[1 - side].len()];
        for link in &self.links {
            weights[link[1 - side] as usize] += overlaps[link[side] as usize];
        }
        let mut sum = vec![0.0; space.width];
        for (&row, weight) in self.arguments[1 - side].iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
            space.vector(Some(row)).add_to(&mut sum, weight);
        }
        sum
    }
}

/// The verbs of a dataset, at one `verb_min_count`.
pub(super) struct Verbs {
    by_row: HashMap<u32, Verb>,
    without_pairs: Verb,
}

impl Verbs {
    pub fn new(cells: &Cells, rows: impl Iterator<Item = u32>, least: u64) -> Self {
        let verb = |row| (row, Verb::new(&cells.arguments(row, least).collect_vec()));
        Self { by_row: rows.unique().map(verb).collect(), without_pairs: Verb::default() }
    }

    pub fn get(&self, row: Row) -> &Verb {
        row.and_then(|row| self.by_row.get(&row)).unwrap_or(&self.without_pairs)
    }

    pub fn argument_rows(&self) -> impl Iterator<Item = u32> {
        self.by_row.values().flat_map(|verb| verb.arguments.iter().flatten()).copied()
    }
}
