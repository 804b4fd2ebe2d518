//! Each item's similarity beside its rating.

use itertools::Itertools;
use semsweep_semantics::dataset::Dataset;
use semsweep_semantics::score::{Trial, ranks};

pub struct Line {
    pub place: usize,
    pub similarity: f64,
    /// From 1 for the highest.
    pub rating_rank: f64,
    pub similarity_rank: f64,
    pub is_covered: bool,
}

impl Line {
    /// Above zero where the model finds the pair more alike than people do.
    pub fn gap(&self) -> f64 {
        self.rating_rank - self.similarity_rank
    }
}

pub fn lines(dataset: &Dataset, trial: &Trial, similarities: &[f64]) -> Vec<Line> {
    let rating_ranks = ranks(&trial.places().map(|place| -dataset.items[place].rating).collect_vec());
    let similarity_ranks = ranks(&similarities.iter().map(|similarity| -similarity).collect_vec());
    let line = |(place, &similarity, rating_rank, similarity_rank, is_covered)| Line {
        place,
        similarity,
        rating_rank,
        similarity_rank,
        is_covered,
    };
    itertools::izip!(trial.places(), similarities, rating_ranks, similarity_ranks, trial.is_covered())
        .map(line)
        .collect()
}
