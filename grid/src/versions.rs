//! The versions that keys hold, and the features by which a worker says what else it understands.

use crate::task::Stage;

/// Raise this when a correction changes any score: old revisions keep theirs, and new ones compute them again.
const METHOD_VERSION: u32 = 1;

/// What this release's workers understand that a worker with the same stage versions may not. Work that has a new
/// field names one of these in [`Work::features`](crate::work::Work::features), so old keys can stay as they are.
pub const FEATURES: &[&str] = &[];

pub fn method_version() -> u32 {
    Stage::Score.version()
}

impl Stage {
    /// Raise a stage's version when its work or output changes. Later stages get new keys with it.
    pub fn version(self) -> u32 {
        let version = match self {
            Self::Ingest | Self::Vocabulary | Self::Axes | Self::Count | Self::Merge => 1,
            Self::Prepare | Self::Train | Self::Reduce | Self::Vectors => 1,
            // Its output is the scores, so a worker of another method gets none of its jobs.
            Self::Score => METHOD_VERSION,
            #[cfg(feature = "drills")]
            Self::Drill => 1,
        };
        #[cfg(test)]
        let version = version + u32::from(crate::key_tests::RAISED.get() == Some(self));
        version
    }
}
