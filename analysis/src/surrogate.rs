//! A Gaussian process over a grid's parameters, which says where a better score is most likely.
//!
//! Two points are the more alike the fewer parameters they differ in. How much each parameter counts is fitted to the
//! scores, so a search soon spends its tries on those that matter.

use itertools::Itertools;
use statrs::distribution::{Continuous, ContinuousCDF, Normal};

/// Fitting takes the cube of this. Of more scores, the best and an even sample of the others are used.
const MOST_POINTS: usize = 128;
const NOISE: f64 = 1e-3;
/// The two ends of a number's scale are further apart than two names.
const SCALE_LENGTH: f64 = 1.5;
/// A parameter's weight has a log-normal prior, which keeps a few scores from being read too closely.
const USUAL_WEIGHT: f64 = 0.5;
const WEIGHT_SPREAD: f64 = 0.7;

/// A point's value of one parameter.
#[derive(Clone, Copy, PartialEq)]
pub enum Coordinate {
    Absent,
    Name(usize),
    /// From 0 to 1.
    Number(f64),
}

pub type Point = Vec<Coordinate>;

fn distance(a: Coordinate, b: Coordinate) -> f64 {
    match (a, b) {
        (Coordinate::Number(a), Coordinate::Number(b)) => SCALE_LENGTH * (a - b).abs(),
        _ => f64::from(u8::from(a != b)),
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Centred and scaled. How bad the bad ones are says little about the best, so those below the median are drawn in.
fn standardised(scores: &[f64]) -> Vec<f64> {
    let sorted = scores.iter().copied().sorted_by(f64::total_cmp).collect_vec();
    let (Some(&median), Some(&best)) = (sorted.get(sorted.len() / 2), sorted.last()) else { return Vec::new() };
    let reach = [best - median, best - sorted[0], 1.0].into_iter().find(|reach| reach.is_normal()).unwrap_or(1.0);
    let drawn_in = |above: f64| if above < 0.0 { -(-2.0 * above.max(-1e100)).ln_1p() / 2.0 } else { above };
    let values = scores.iter().map(|score| drawn_in((score - median) / reach)).collect_vec();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter().map(|value| value - mean).collect()
}

pub struct Surrogate {
    weights: Vec<f64>,
    points: Vec<Point>,
    /// The rows of the Cholesky factor L of the points' correlations, and L⁻¹ times their scores.
    factor: Vec<Vec<f64>>,
    whitened: Vec<f64>,
    variance: f64,
    best: f64,
}

impl Surrogate {
    /// Each point has a coordinate for each parameter, and a finite score.
    pub fn fit(mut scored: Vec<(Point, f64)>) -> Self {
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let others = scored.split_off(scored.len().min(MOST_POINTS / 2));
        let step = others.len().div_ceil(MOST_POINTS / 2).max(1);
        let (points, scores): (Vec<_>, Vec<_>) = scored.into_iter().chain(others.into_iter().step_by(step)).unzip();
        let (scores, parameters) = (standardised(&scores), points.first().map_or(0, Vec::len));
        let varying =
            (0..parameters).filter(|&place| !points.iter().map(|point| point[place]).all_equal()).collect_vec();
        let mut fitted = Self::with_weights(vec![USUAL_WEIGHT; parameters], &points, &scores);
        for (factor, &place) in [2.7, 2.7, 1.6].into_iter().cartesian_product(&varying) {
            for factor in [factor, 1.0 / factor] {
                let mut weights = fitted.weights.clone();
                weights[place] *= factor;
                let other = Self::with_weights(weights, &points, &scores);
                if other.log_posterior() > fitted.log_posterior() {
                    fitted = other;
                    break;
                }
            }
        }
        fitted
    }

    fn with_weights(weights: Vec<f64>, points: &[Point], scores: &[f64]) -> Self {
        let (best, (factor, whitened)) = (scores.iter().copied().fold(f64::MIN, f64::max), Default::default());
        let mut fitted = Self { weights, points: Vec::new(), factor, whitened, variance: 0.0, best };
        for (point, &score) in points.iter().zip(scores) {
            fitted.add(point, Some(score));
        }
        fitted.variance = (dot(&fitted.whitened, &fitted.whitened) / points.len() as f64).max(1e-12);
        fitted
    }

    fn log_posterior(&self) -> f64 {
        let determinant: f64 = self.factor.iter().filter_map(|row| row.last()).map(|pivot| pivot.ln()).sum();
        let prior: f64 = self.weights.iter().map(|weight| ((weight / USUAL_WEIGHT).ln() / WEIGHT_SPREAD).powi(2)).sum();
        -(self.points.len() as f64 * self.variance.ln() + prior) / 2.0 - determinant
    }

    /// L⁻¹ times a point's correlations with the known ones.
    fn project(&self, point: &Point) -> Vec<f64> {
        let mut projected = Vec::with_capacity(self.points.len() + 1);
        for (known, row) in self.points.iter().zip(&self.factor) {
            let apart: f64 =
                itertools::izip!(&self.weights, point, known).map(|(weight, &a, &b)| weight * distance(a, b)).sum();
            projected.push(((-apart).exp() - dot(row, &projected)) / row[projected.len()]);
        }
        projected
    }

    fn add(&mut self, point: &Point, score: Option<f64>) {
        let mut row = self.project(point);
        let (mean, pivot) = (dot(&row, &self.whitened), (1.0 + NOISE - dot(&row, &row)).max(NOISE).sqrt());
        let score = score.unwrap_or(mean);
        self.best = self.best.max(score);
        self.whitened.push((score - mean) / pivot);
        row.push(pivot);
        self.factor.push(row);
        self.points.push(point.clone());
    }

    /// Takes a point that is being tried as having its predicted score, so that the next try goes elsewhere.
    pub fn await_score(&mut self, point: &Point) {
        if self.points.len() < 2 * MOST_POINTS {
            self.add(point, None);
        }
    }

    /// By how much a try at the point would be expected to raise the best score.
    pub fn expected_improvement(&self, point: &Point) -> f64 {
        let projected = self.project(point);
        let deviation = (self.variance * (1.0 - dot(&projected, &projected)).max(1e-9)).sqrt();
        let (lead, normal) = ((dot(&projected, &self.whitened) - self.best) / deviation, Normal::standard());
        if lead.is_finite() { deviation * (lead * normal.cdf(lead) + normal.pdf(lead)) } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point(x: f64, name: usize) -> Point {
        vec![Coordinate::Number(x), Coordinate::Name(name)]
    }

    #[test]
    fn it_learns_what_matters_and_avoids_what_is_being_tried() {
        let scored = [0.0, 0.1, 0.3, 0.5, 0.9, 1.0].into_iter().cartesian_product(0..3);
        let mut fitted = Surrogate::fit(scored.map(|(x, name)| (point(x, name), -(x - 0.65f64).powi(2))).collect());
        assert!(fitted.weights[0] > 4.0 * fitted.weights[1], "{:?}", fitted.weights);
        let promise = fitted.expected_improvement(&point(0.6, 0));
        assert!(promise > 10.0 * fitted.expected_improvement(&point(0.05, 0)));
        fitted.await_score(&point(0.6, 0));
        assert!(fitted.expected_improvement(&point(0.6, 0)) < promise / 4.0);
    }
}
