//! The similarity of any two phrases, and a phrase's neighbours.

use itertools::Itertools;
use rayon::prelude::*;

use super::StoredRows;
use crate::dataset::{Dataset, Item, Metric, Missing, Role};
use crate::error::excerpt;
use crate::score::{Comparator, Moments, Space};
use crate::simd::SimdLevel;
use crate::term::suffixed;
use crate::{Error, Result, Stop, Word, normalise};

const SPELLINGS_OFFERED: usize = 5;

/// One space over some stored rows.
pub struct Model {
    pub basis: StoredRows,
    pub space: Space,
}

/// What [`Model::similarity`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// Those that the two phrases were taken for.
    pub terms: [Vec<Word>; 2],
    pub similarity: f64,
}

impl Model {
    /// Exactly the value that a dataset with this pair would be scored on. A word that the model lacks is an error.
    pub fn similarity(&self, phrases: [&[Word]; 2], roles: &[Role], comparator: &Comparator) -> Result<Comparison> {
        let (pair, terms) = self.pair(phrases, roles, comparator)?;
        let found =
            self.basis
                .scorer(&pair)?
                .map_similarities(&[self.space], &[*comparator], &Stop::default(), |pair| pair[0])?;
        Ok(Comparison { terms, similarity: found[0] })
    }

    /// The terms most similar to a phrase, without its own.
    pub fn neighbours(
        &self,
        phrase: &[Word],
        roles: &[Role],
        comparator: &Comparator,
        most: usize,
    ) -> Result<Vec<(Word, f64)>> {
        let (pair, _) = self.pair([phrase; 2], roles, comparator)?;
        let x = self.basis.scorer(&pair)?.compose(&self.space, &comparator.composition)?;
        let rows = self.basis.rows();
        let own = rows.find(pair.words());
        let of_phrase = Moments {
            xx: x.iter().map(|x| x * x).sum(),
            x: x.iter().sum(),
            length: x.len() as f64,
            ..Moments::default()
        };
        if of_phrase.xx == 0.0 {
            return Err(Error::input("its vector is zero in this model, so no word is nearer to it than another"));
        }
        let weigher = rows.weigher(&self.space, SimdLevel::default())?;
        let similarity = |row: usize| {
            let add = |sums: Moments, (column, y): (usize, f64)| Moments {
                xy: sums.xy + x[column] * y,
                yy: sums.yy + y * y,
                y: sums.y + y,
                ..sums
            };
            Ok((row, weigher.row(row as u32)?.cells().fold(of_phrase, add).similarity(comparator.similarity)))
        };
        let others = (0..rows.len()).into_par_iter().filter(|&row| !own.contains(&Some(row)));
        let found: Vec<(usize, f64)> = others.map(similarity).collect::<Result<_>>()?;
        let nearest =
            found.into_iter().k_smallest_by(most.min(rows.len()), |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        Ok(nearest.map(|(row, similarity)| (self.basis.term(row), similarity)).collect())
    }

    /// A dataset of one item, and the terms of its two sides.
    fn pair(
        &self,
        phrases: [&[Word]; 2],
        roles: &[Role],
        comparator: &Comparator,
    ) -> Result<(Dataset, [Vec<Word>; 2])> {
        if roles.is_empty() || phrases.iter().any(|phrase| phrase.len() != roles.len()) {
            return Err(Error::input(format!("each phrase must have {} words, one for each role", roles.len().max(1))));
        }
        let tagged = |(word, role): (&Word, &Role)| Word { text: word.text.clone(), tag: word.tag.or(role.tag()) };
        let [left, right] = phrases.map(|phrase| phrase.iter().zip(roles).map(tagged).collect());
        let items = vec![Item { left, right, rating: 0.0, relevant: false }];
        let pair = Dataset { roles: roles.into(), metric: Metric::Spearman, missing: Missing::Zero, items };
        let pair = if comparator.composition.joins(roles) { pair.joined() } else { pair };
        let terms =
            pair.words().zip(self.basis.terms(pair.words())).map(|(word, term)| term.ok_or_else(|| self.lacks(word)));
        let mut left: Vec<Word> = terms.try_collect()?;
        let right = left.split_off(left.len() / 2);
        Ok((pair, [left, right]))
    }

    fn lacks(&self, word: &Word) -> Error {
        let (rows, wanted) = (self.basis.rows(), normalise(&word.text).chars().take(100).collect::<String>());
        let plausible = (0..rows.len()).into_par_iter().filter(|&row| rows.term(row).0.len() <= 4 * wanted.len() + 16);
        let distances: Vec<_> =
            plausible.map(|row| (strsim::osa_distance(&normalise(rows.term(row).0), &wanted), row)).collect();
        let nearest =
            distances.into_iter().k_smallest(SPELLINGS_OFFERED).map(|(_, row)| suffixed(rows.term(row))).join(", ");
        Error::input(format!(
            "the model lacks {}; the nearest spellings are {nearest}",
            excerpt(&suffixed((&word.text, word.tag)))
        ))
    }
}
