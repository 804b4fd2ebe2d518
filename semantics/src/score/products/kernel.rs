//! The innermost loop: lanes across columns, and a tile of shifts times the three `freq` factors in registers.

use pulp::Simd;

/// Three levels make nine sums, which with their operands fit AVX2's sixteen registers.
pub(super) const TILE: usize = 3;

/// A weight is its base value less `shift` where that value is above `above`, and else zero.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub shift: f64,
    pub above: f64,
}

pub(super) type Sums<S> = [[<S as Simd>::f64s; 3]; TILE];

/// Adds up the product of some words' weights, given their base values and the product's `freq` factors.
///
/// Where `others` is an array, inlining unrolls the loop over it.
#[inline(always)]
pub(super) fn accumulate<S: Simd>(
    simd: S,
    first: &[S::f64s],
    others: &[&[S::f64s]],
    [ones, counts, logs]: [&[S::f64s]; 3],
    levels: &[Level; TILE],
    sums: &mut Sums<S>,
) {
    let (ones, counts, logs) = (&ones[..first.len()], &counts[..first.len()], &logs[..first.len()]);
    let (zero, mut kept) = (simd.splat_f64s(0.0), *sums);
    for index in 0..first.len() {
        let mut least = first[index];
        let mut products = [zero; TILE];
        for (product, level) in products.iter_mut().zip(levels) {
            *product = simd.sub_f64s(least, simd.splat_f64s(level.shift));
        }
        for other in others {
            let value = other[index];
            least = simd.min_f64s(least, value);
            for (product, level) in products.iter_mut().zip(levels) {
                *product = simd.mul_f64s(*product, simd.sub_f64s(value, simd.splat_f64s(level.shift)));
            }
        }
        for ((sums, product), level) in kept.iter_mut().zip(products).zip(levels) {
            let product = simd.select_f64s(simd.greater_than_f64s(least, simd.splat_f64s(level.above)), product, zero);
            sums[0] = simd.mul_add_e_f64s(product, ones[index], sums[0]);
            sums[1] = simd.mul_add_e_f64s(product, counts[index], sums[1]);
            sums[2] = simd.mul_add_e_f64s(product, logs[index], sums[2]);
        }
    }
    *sums = kept;
}
