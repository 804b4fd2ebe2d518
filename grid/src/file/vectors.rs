use std::path::{Path, PathBuf};

use semsweep_semantics::dense::{Loaded, Vectors};

use super::{hash, locate, open};
use crate::blob::Blob;
use crate::{Error, Result};

pub struct LoadedVectors {
    pub path: PathBuf,
    pub blob: Blob,
    /// Its first rows.
    pub sample: Loaded,
}

pub(super) fn load(name: &str, folder: &Path) -> Result<LoadedVectors> {
    let path = locate(folder, name);
    let sample = open(&path).and_then(|file| Vectors::sample(file).map_err(|fault| Error(fault.to_string())));
    Ok(LoadedVectors {
        sample: sample.map_err(|fault| Error::within(path.display(), fault))?,
        blob: hash(&path)?,
        path,
    })
}
