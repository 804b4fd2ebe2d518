//! Sums over whole vectors, with several running at once so that no addition waits for the last.

use crate::score::Similarity;
use crate::score::moments::{CONSTANT_CELLS, Moments};
use crate::simd::{LANES, SimdLevel};

#[inline(always)]
fn sums_of<const N: usize>(x: &[f64], y: &[f64], terms: impl Fn(f64, f64) -> [f64; N]) -> [f64; N] {
    let ((xs, x_rest), (ys, y_rest), mut sums) = (x.as_chunks::<LANES>(), y.as_chunks::<LANES>(), [[0.0; LANES]; N]);
    for (x, y) in xs.iter().zip(ys) {
        for (term, sums) in sums.iter_mut().enumerate() {
            *sums = std::array::from_fn(|lane| sums[lane] + terms(x[lane], y[lane])[term]);
        }
    }
    std::array::from_fn(|term| x_rest.iter().zip(y_rest).map(|(&x, &y)| terms(x, y)[term]).chain(sums[term]).sum())
}

pub(super) fn sum(x: &[f64]) -> f64 {
    sums_of(x, x, |x, _| [x])[0]
}

pub(super) fn dot(x: &[f64], y: &[f64]) -> f64 {
    sums_of(x, y, |x, y| [x * y])[0]
}

fn moments(simd: SimdLevel, x: &[f64], y: &[f64]) -> Moments {
    let length = x.len() as f64;
    let [xy, xx, yy, x, y] = simd.run(
        #[inline(always)]
        || sums_of(x, y, |x, y| [x * y, x * x, y * y, x, y]),
    );
    Moments { xy, xx, yy, x, y, length }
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
    pub fn of(simd: SimdLevel, x: &[f64], y: &[f64]) -> Self {
        let plain = moments(simd, x, y);
        let centre = |vector: &[f64], sum: f64, squares: f64| {
            let centred: Vec<f64> = vector.iter().map(|value| value - sum / plain.length).collect();
            if dot(&centred, &centred) > CONSTANT_CELLS * squares { centred } else { vec![0.0; vector.len()] }
        };
        let is_flat = |sum: f64, squares: f64| sum * sum / plain.length > 0.99 * squares;
        let centred = (is_flat(plain.x, plain.xx) || is_flat(plain.y, plain.yy))
            .then(|| moments(simd, &centre(x, plain.x, plain.xx), &centre(y, plain.y, plain.yy)));
        Self { moments: plain, centred }
    }

    pub fn outer(self, other: Self) -> Self {
        self.moments.outer(other.moments).into()
    }

    pub fn similarity(&self, similarity: Similarity) -> f64 {
        self.centred.filter(|_| similarity == Similarity::Correlation).unwrap_or(self.moments).similarity(similarity)
    }
}
