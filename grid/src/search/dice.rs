//! Seeded chance that is the same in every release, as a stored search is drawn again whenever it is read.

pub(super) struct Dice(blake3::OutputReader);

impl Dice {
    /// Each `round` of a seed has numbers of its own.
    pub fn new(seed: u64, round: usize) -> Self {
        Self(blake3::Hasher::new().update(&seed.to_le_bytes()).update(&(round as u64).to_le_bytes()).finalize_xof())
    }

    /// From 0 to below 1.
    pub fn share(&mut self) -> f64 {
        let mut bytes = [0; 8];
        self.0.fill(&mut bytes);
        (u64::from_le_bytes(bytes) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn pick<'a, T>(&mut self, among: &'a [T]) -> Option<&'a T> {
        among.get((self.share() * among.len() as f64) as usize)
    }
}
