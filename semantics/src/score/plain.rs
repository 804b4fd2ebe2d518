//! The method, step by step: every space, vector and matrix is built in full. For small spaces only.
//!
//! The tests hold [`Scorer`] to this.

use itertools::Itertools;
use ndarray::{Array1, Array2, ArrayD, Axis, Ix1, Ix2};
use sprs::{CsMat, TriMat};

use super::moments::{CONSTANT_CELLS, round};
use super::trial::Row;
use super::{Cells, Measure, Rows, Scorer, Similarity, Space, ranks};
use crate::dense::Vectors;
use crate::operator::Formula;
use crate::weighting::CountSpace;
use crate::{Error, Result};

/// The similarity of each of the trial's items.
pub fn similarities(scorer: &Scorer, space: impl Into<Space>, measure: &Measure) -> Result<Vec<f64>> {
    let formula = scorer.formula(&measure.composition)?;
    let space = match (scorer.rows, space.into()) {
        (Rows::Counts(cells), Space::Count(space)) => weigh(&cells, &space)?,
        (Rows::Dense(vectors), Space::Reduced(power)) => scale(vectors, power),
        (Rows::Dense(vectors), _) => scale(vectors, 1.0),
        _ => return Err(Error::input("a dense space needs vectors")),
    };
    let model = Model { scorer, space, verb_min_count: measure.composition.verb_min_count };
    let similarity = |[left, right]: [&[Row]; 2]| {
        Ok(round(compare(model.evaluate(&formula, left)?, model.evaluate(&formula, right)?, measure.similarity)))
    };
    scorer.trial.pairs().map(similarity).collect()
}

/// Pearson's r of the ranks.
pub fn spearman(x: &[f64], y: &[f64]) -> Option<f64> {
    let [x, y] = [x, y].map(|values| Array1::from(ranks(values)) - (values.len() + 1) as f64 / 2.0);
    let norm = (x.dot(&x) * y.dot(&y)).sqrt();
    (x.len() == y.len() && norm > 0.0).then(|| x.dot(&y) / norm)
}

fn scale(vectors: &Vectors, power: f64) -> CsMat<f64> {
    let mut matrix = TriMat::new((vectors.row_count(), vectors.width));
    for (place, &value) in vectors.values.iter().enumerate() {
        let (row, column) = (place / vectors.width, place % vectors.width);
        let scale = vectors.singular_values.get(column).map_or(1.0, |singular| singular.powf(power - 1.0));
        matrix.add_triplet(row, column, f64::from((f64::from(value) * scale) as f32));
    }
    matrix.to_csr()
}

fn weigh(cells: &Cells, space: &CountSpace) -> Result<CsMat<f64>> {
    let axes = cells.axes;
    let (tokens, contexts) = (axes.tokens as f64, cells.context_probabilities(space));
    let mut matrix = TriMat::new((axes.rows.len(), contexts.len()));
    for (row, &frequency) in axes.rows.frequencies.iter().enumerate() {
        for (column, n) in cells.row(row as u32, contexts.len())? {
            let joint = n as f64 / (2.0 * f64::from(cells.radius) * tokens);
            let ratio = joint / (frequency as f64 / tokens * contexts[column as usize]);
            matrix.add_triplet(row, column as usize, space.weighting.cell(n as f64, ratio));
        }
    }
    Ok(matrix.to_csr())
}

struct Model<'a> {
    scorer: &'a Scorer<'a>,
    space: CsMat<f64>,
    verb_min_count: u64,
}

impl Model<'_> {
    fn vector(&self, row: Row) -> Array1<f64> {
        let cells = row.and_then(|row| self.space.outer_view(row as usize));
        Array1::from_shape_fn(self.space.cols(), |column| {
            cells.as_ref().and_then(|cells| cells.get(column)).map_or(0.0, |&cell| cell)
        })
    }

    fn matrix(&self, verb: Row) -> Array2<f64> {
        let pairs = verb.into_iter().flat_map(|verb| self.scorer.rows.arguments(verb, self.verb_min_count));
        let zero = Array2::zeros([self.space.cols(); 2]);
        pairs.fold(zero, |sum, [subject, object]| sum + outer(self.vector(Some(subject)), self.vector(Some(object))))
    }

    fn evaluate(&self, formula: &Formula, phrase: &[Row]) -> Result<ArrayD<f64>> {
        let value = |formula| self.evaluate(formula, phrase);
        let misshapen = |_| Error::input("an operator mixes up vectors and matrices");
        let vector = |formula| value(formula)?.into_dimensionality::<Ix1>().map_err(misshapen);
        let matrix = |formula| value(formula)?.into_dimensionality::<Ix2>().map_err(misshapen);
        Ok(match formula {
            Formula::Word(word) => self.vector(phrase[*word]).into_dyn(),
            Formula::Matrix(verb) => self.matrix(phrase[*verb]).into_dyn(),
            Formula::Scaled(scale, inner) => *scale * value(inner)?,
            Formula::Sum(a, b) => value(a)? + value(b)?,
            Formula::Product(a, b) => value(a)? * value(b)?,
            Formula::Outer(a, b) => outer(vector(a)?, vector(b)?).into_dyn(),
            Formula::Dot(a, b) if matches!(**a, Formula::Matrix(_)) => matrix(a)?.dot(&vector(b)?).into_dyn(),
            Formula::Dot(a, b) => vector(a)?.dot(&matrix(b)?).into_dyn(),
            Formula::Convolution(a, b) => {
                let (x, y, size) = (vector(a)?, vector(b)?, self.space.cols());
                Array1::from_shape_fn(size, |i| (0..size).map(|j| x[j] * y[(size + i - j) % size]).sum()).into_dyn()
            }
        })
    }
}

fn outer(rows: Array1<f64>, columns: Array1<f64>) -> Array2<f64> {
    &rows.insert_axis(Axis(1)) * &columns.insert_axis(Axis(0))
}

fn compare(x: ArrayD<f64>, y: ArrayD<f64>, similarity: Similarity) -> f64 {
    let dot = |x: &ArrayD<f64>, y: &ArrayD<f64>| x.iter().zip_eq(y).map(|(x, y)| x * y).sum::<f64>();
    let centre = |x: ArrayD<f64>| {
        let centred = &x - x.mean().unwrap_or(0.0);
        if dot(&centred, &centred) > CONSTANT_CELLS * dot(&x, &x) { centred } else { centred * 0.0 }
    };
    match similarity {
        Similarity::InnerProduct => dot(&x, &y),
        Similarity::Correlation => compare(centre(x), centre(y), Similarity::Cos),
        Similarity::Cos => {
            let norm = dot(&x, &x).sqrt() * dot(&y, &y).sqrt();
            if norm > 0.0 { dot(&x, &y) / norm } else { 0.0 }
        }
    }
}
