//! The stored form of what one job hands to the next: a name, a format version and a postcard body.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// A value that can be stored and read back.
pub trait Artifact: Serialize + DeserializeOwned {
    const KIND: &str;
    const FORMAT: u32 = 1;

    /// Whether the indices inside the value are in range, so that using it cannot panic.
    fn is_consistent(&self) -> bool;

    fn to_bytes(&self) -> Result<Vec<u8>> {
        postcard::to_stdvec(&("semsweep", Self::KIND, Self::FORMAT, self)).map_err(unreadable)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let ((magic, kind, format), body): ((&str, &str, u32), _) =
            postcard::take_from_bytes(bytes).map_err(unreadable)?;
        if (magic, kind) != ("semsweep", Self::KIND) {
            return Err(Error::Artifact(format!("it holds no {}", Self::KIND)));
        }
        if format != Self::FORMAT {
            let known = Self::FORMAT;
            return Err(Error::Artifact(format!("its {kind} has format {format}, and this release reads {known}")));
        }
        let value: Self = postcard::from_bytes(body).map_err(unreadable)?;
        if value.is_consistent() { Ok(value) } else { Err(mismatch(kind)) }
    }
}

pub(crate) fn unreadable(error: postcard::Error) -> Error {
    Error::Artifact(error.to_string())
}

pub(crate) fn mismatch(what: &str) -> Error {
    Error::Artifact(format!("the parts of its {what} do not fit together"))
}
