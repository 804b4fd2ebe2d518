use std::sync::LazyLock;

use pulp::{Arch, Simd};

/// The vector instructions in use. The default is the widest that the processor has, unless the variable
/// `SEMSWEEP_SIMD` names another of those.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(pub(crate) Arch);

impl Default for SimdLevel {
    fn default() -> Self {
        static LEVEL: LazyLock<SimdLevel> = LazyLock::new(|| {
            let wanted = std::env::var("SEMSWEEP_SIMD").unwrap_or_default();
            SimdLevel::available()
                .into_iter()
                .find(|(name, _)| *name == wanted)
                .map_or(SimdLevel(Arch::new()), |(_, level)| level)
        });
        *LEVEL
    }
}

impl SimdLevel {
    /// Compiles `work`, which must be `#[inline(always)]`, for this level. Given straight to pulp, a closure that could be
    /// called twice goes through a shim that is not inlined, and gets the narrowest instructions.
    #[inline(always)]
    pub(crate) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.dispatch(work)
    }

    /// Every level that this processor has, by name, from the narrowest.
    pub fn available() -> Vec<(&'static str, Self)> {
        #[cfg(target_arch = "x86_64")]
        let wider =
            [("avx2", pulp::x86::V3::try_new().map(Arch::V3)), ("avx512", pulp::x86::V4::try_new().map(Arch::V4))];
        #[cfg(not(target_arch = "x86_64"))]
        let wider = [("native", Some(Arch::new()))];
        let levels = [("scalar", Some(Arch::Scalar))].into_iter().chain(wider);
        levels.filter_map(|(name, arch)| Some((name, Self(arch?)))).collect()
    }
}

/// Numbers that start on a cache line.
#[derive(Default)]
pub(crate) struct Aligned {
    lines: Vec<wide::f64x8>,
    length: usize,
}

/// Arrays are padded to a multiple of this, the most lanes of any level.
pub(crate) const LANES: usize = 8;

impl Aligned {
    /// What it held before is left in place.
    #[inline(always)]
    pub fn reuse(&mut self, length: usize) -> &mut [f64] {
        if self.lines.len() * LANES < length {
            self.lines.resize(length.div_ceil(LANES), wide::f64x8::default());
        }
        self.length = length;
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..length]
    }

    /// Like `reuse`, for an even number of 32-bit floats.
    #[inline(always)]
    pub fn singles(&mut self, length: usize) -> &mut [f32] {
        bytemuck::cast_slice_mut(self.reuse(length / 2))
    }

    #[inline(always)]
    pub fn get(&self) -> &[f64] {
        &bytemuck::cast_slice(&self.lines)[..self.length]
    }
}

/// Hints that the bytes at an address will soon be needed. It reads nothing, so any address will do.
#[inline(always)]
pub(crate) fn prefetch(address: usize, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        for offset in (0..bytes).step_by(64) {
            sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(std::ptr::without_provenance(address + offset));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (address, bytes);
}

/// The places of a mask's ones, in rising order.
#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let place = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        place
    })
}

/// The natural logarithm of a positive, normal number, in steps that the compiler can vectorise.
#[inline(always)]
pub(crate) fn ln<S: Simd>(x: f64) -> f64 {
    // Without vectors there may be no fused multiply-add either, and emulating it is slow.
    let fused = |a: f64, b: f64, c: f64| if S::IS_SCALAR { a * b + c } else { a.mul_add(b, c) };
    const ONE: u64 = 1.0f64.to_bits();
    const ROOT_HALF: u64 = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    const TWO_TO_52: f64 = (1u64 << 52) as f64;

    // x = 2^exponent · mantissa, with the mantissa between √½ and √2.
    let shifted = x.to_bits().wrapping_add(ONE - ROOT_HALF);
    let exponent = f64::from_bits(shifted >> 52 | TWO_TO_52.to_bits()) - (TWO_TO_52 + 1023.0);
    let mantissa = f64::from_bits((shifted & ((1 << 52) - 1)) + ROOT_HALF);

    // ln m = 2 · (s + s³/3 + s⁵/5 + …) with |s| < 0.172, so ten terms reach the last bit.
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let (s2, s4) = (s * s, (s * s) * (s * s));
    let even = fused(fused(fused(fused(2.0 / 17.0, s4, 2.0 / 13.0), s4, 2.0 / 9.0), s4, 2.0 / 5.0), s4, 2.0);
    let odd = fused(fused(fused(fused(2.0 / 19.0, s4, 2.0 / 15.0), s4, 2.0 / 11.0), s4, 2.0 / 7.0), s4, 2.0 / 3.0);
    fused(exponent, std::f64::consts::LN_2, s * fused(odd, s2, even))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_logarithm_agrees_with_the_standard_one() {
        assert_eq!(super::ln::<pulp::Scalar>(1.0), 0.0);
        for step in -40_000..40_000 {
            let x = 1.001f64.powi(step);
            assert!((super::ln::<pulp::Scalar>(x) - x.ln()).abs() <= 1e-15 * x.ln().abs(), "{x}");
        }
    }
}
