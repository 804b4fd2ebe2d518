use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::context::Window;

/// Rows are padded with zeros to a multiple of this, the most lanes of any SIMD level.
const LANES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sgns {
    pub dimensionality: u32,
    pub window: Window,
    pub min_count: u64,
    pub negative: u32,
    pub epochs: u32,
    /// Words that are more frequent than this share are left out at random. Zero leaves out none.
    pub sample: f64,
    pub seed: u64,
}

impl Sgns {
    /// With word2vec's defaults for the other settings.
    pub const fn new(dimensionality: u32, window: Window) -> Self {
        Self { dimensionality, window, min_count: 5, negative: 5, epochs: 5, sample: 0.001, seed: 1 }
    }

    /// The length of a stored row, with its padding.
    pub(super) fn stride(&self) -> usize {
        (self.dimensionality as usize).next_multiple_of(LANES)
    }

    /// Each part of a training has numbers of its own, so that a resumed one draws the same.
    pub(super) fn random(&self, part: [u64; 2]) -> Xoshiro256PlusPlus {
        let mix = |seed: u64, more: u64| Xoshiro256PlusPlus::seed_from_u64(seed).random::<u64>() ^ more;
        Xoshiro256PlusPlus::seed_from_u64(part.into_iter().fold(self.seed, mix))
    }
}
