//! Sums over whole vectors, with several running at once so that no addition waits for the last.

use crate::score::Similarity;
use crate::score::moments::{CONSTANT_CELLS, Moments};
use crate::simd::LANES;

#[inline(always)]
fn sum_of(x: &[f64], y: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((xs, x_rest), (ys, y_rest), mut sums) = (x.as_chunks::<LANES>(), y.as_chunks::<LANES>(), [0.0; LANES]);
    for (x, y) in xs.iter().zip(ys) {
        sums = std::array::from_fn(|lane| sums[lane] + term(x[lane], y[lane]));
    }
    x_rest.iter().zip(y_rest).map(|(&x, &y)| term(x, y)).chain(sums).sum()
}

pub(super) fn sum(x: &[f64]) -> f64 {
    sum_of(x, x, |x, _| x)
}

pub(super) fn dot(x: &[f64], y: &[f64]) -> f64 {
    sum_of(x, y, |x, y| x * y)
}

fn moments(x: &[f64], y: &[f64]) -> Moments {
    Moments { xy: dot(x, y), xx: dot(x, x), yy: dot(y, y), x: sum(x), y: sum(y), length: x.len() as f64 }
}

/// What the similarities of two phrases follow from.
#[derive(Clone, Copy, Default)]
pub(super) struct Pair {
    moments: Moments,
    /// Those of the centred vectors, where either is nearly constant, as a convolution of several words is. A
    /// correlation from its plain moments would be rounding noise.
    centred: Option<Moments>,
}

impl From<Moments> for Pair {
    fn from(moments: Moments) -> Self {
        Self { moments, centred: None }
    }
}

impl Pair {
    pub fn of(x: &[f64], y: &[f64]) -> Self {
        let plain = moments(x, y);
        let centre = |vector: &[f64], sum: f64, squares: f64| {
            let centred: Vec<f64> = vector.iter().map(|value| value - sum / plain.length).collect();
            if dot(&centred, &centred) > CONSTANT_CELLS * squares { centred } else { vec![0.0; vector.len()] }
        };
        let is_flat = |sum: f64, squares: f64| sum * sum / plain.length > 0.99 * squares;
        let centred = (is_flat(plain.x, plain.xx) || is_flat(plain.y, plain.yy))
            .then(|| moments(&centre(x, plain.x, plain.xx), &centre(y, plain.y, plain.yy)));
        Self { moments: plain, centred }
    }

    pub fn outer(self, other: Self) -> Self {
        self.moments.outer(other.moments).into()
    }

    pub fn similarity(&self, similarity: Similarity) -> f64 {
        self.centred.filter(|_| similarity == Similarity::Correlation).unwrap_or(self.moments).similarity(similarity)
    }
}
