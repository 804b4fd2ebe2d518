//! Parts of the guesses at a job's memory, which go by the sizes of its inputs.

use semsweep_jobs::Needs;
use semsweep_jobs::blob::Blob;

/// What any job takes: its threads, and the pieces that it is reading and sending.
pub(crate) const BASE: u64 = 48 << 20;
/// A dataset's words are short, and each takes far more in memory than it does stored.
pub(crate) const BYTES_A_DATASET_BYTE: u64 = 16;

pub(crate) fn one_thread(bytes: u64) -> Needs {
    Needs::one_thread(BASE.saturating_add(bytes))
}

pub(crate) fn any_threads(bytes: u64) -> Needs {
    Needs::any_threads(BASE.saturating_add(bytes))
}

/// The size of some lists of terms together. Distinct terms grow more slowly than the text does (Heaps's law).
pub(crate) fn merged<'a>(lists: impl Iterator<Item = &'a Blob> + Clone) -> u64 {
    let sizes = lists.map(Blob::size);
    let (largest, all) = (sizes.clone().max().unwrap_or(0).max(1) as f64, sizes.sum::<u64>() as f64);
    (largest * (all / largest).powf(0.7)) as u64
}
