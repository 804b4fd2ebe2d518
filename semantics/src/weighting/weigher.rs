//! A count space's vector for any of its rows.

use pulp::{Simd, WithSimd};

use super::{AssociationMeasure, Cell, CellLoop, CountMatrix, CountSpace, NEGLIGIBLE, Sparse, Weighting};
use crate::Result;
use crate::simd::{SimdLevel, ln};

pub(crate) struct CountWeigher<'a> {
    matrix: CountMatrix<'a>,
    weighting: Weighting,
    /// For each column.
    probabilities: Vec<f64>,
    simd: SimdLevel,
}

impl<'a> CountWeigher<'a> {
    pub fn new(matrix: CountMatrix<'a>, space: &CountSpace, simd: SimdLevel) -> Self {
        Self { matrix, weighting: space.weighting, probabilities: matrix.feature_probabilities(space), simd }
    }

    pub fn width(&self) -> usize {
        self.probabilities.len()
    }

    pub fn row(&self, row: u32) -> Result<Sparse> {
        let counts = self.matrix.row(row, self.width())?;
        let mut values: Vec<f64> = counts.iter().map(|&(_, count)| count as f64).collect();
        let probabilities: Vec<f64> = counts.iter().map(|&(column, _)| self.probabilities[column as usize]).collect();
        self.simd.0.dispatch(Weigh {
            weighting: self.weighting,
            values: &mut values,
            probabilities: &probabilities,
            term_mass: self.matrix.term_mass(row),
            total_mass: self.matrix.total_mass(),
        });
        Ok(Sparse::new(counts.iter().map(|&(column, _)| column).zip(values)))
    }
}

/// Turns a row's counts into weights, in loops that the compiler vectorises.
struct Weigh<'a> {
    weighting: Weighting,
    values: &'a mut [f64],
    /// Of each value's feature.
    probabilities: &'a [f64],
    term_mass: f64,
    total_mass: f64,
}

impl WithSimd for Weigh<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        self.weighting.discr.run::<S>(self);
    }
}

impl CellLoop for Weigh<'_> {
    #[inline(always)]
    fn run<S: Simd, Measure: AssociationMeasure>(self) {
        let Self { weighting, values, probabilities, term_mass, total_mass } = self;
        let (shift, least) = match Measure::shift(weighting.neg) {
            Some(shift) => (shift, 0.0),
            None => (0.0, f64::MIN),
        };
        for (value, probability) in values.iter_mut().zip(probabilities) {
            let (observed, feature_mass) = (*value, probability * total_mass);
            let ratio = observed / (term_mass * probability);
            let cell = Cell { observed, term_mass, feature_mass, total_mass, ratio, log_ratio: ln::<S>(ratio) };
            let association = Measure::value::<S>(cell) - shift;
            let factor = weighting.freq.factor(
                observed,
                #[inline(always)]
                |observed| ln::<S>(1.0 + observed),
            );
            *value = if (association > least) & (association.abs() > NEGLIGIBLE) { factor * association } else { 0.0 };
        }
    }
}
