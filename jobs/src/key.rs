//! Names made from content. Each kind of thing has a type of its own.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// A BLAKE3 hash, written as 64 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest([u8; 32]);

impl Digest {
    /// The same bytes have another digest in each domain.
    pub fn new(domain: &str, bytes: &[u8]) -> Self {
        let mut hasher = blake3::Hasher::new();
        if !domain.is_empty() {
            hasher.update(domain.as_bytes()).update(b"\n");
        }
        Self(hasher.update(bytes).finalize().into())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&blake3::Hash::from(self.0).to_hex())
    }
}

impl FromStr for Digest {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let hash = blake3::Hash::from_hex(text);
        hash.map(|hash| Self(hash.into())).map_err(|_| Error("a hash is 64 hexadecimal digits".into()))
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

/// Declares types of key, each with its domain. A domain is in every stored key, so it is never renamed.
#[macro_export]
macro_rules! keys {
    ($($(#[$doc:meta])* $name:ident = $domain:literal;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $name($crate::key::Digest);

        impl $name {
            pub fn of_bytes(bytes: &[u8]) -> Self {
                Self($crate::key::Digest::new($domain, bytes))
            }

            pub fn of(value: &impl serde::Serialize) -> Self {
                Self::of_bytes($crate::json::to_json(value).as_bytes())
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(&self.0, f)
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                text.parse().map(Self)
            }
        }
    )+};
}

keys! {
    /// The plain BLAKE3 hash of a piece's bytes.
    PieceHash = "";
    JobKey = "job";
    /// What is scored, such as a corpus with the parameters that make vectors of it.
    SpaceKey = "space";
    /// A way to score it, such as a dataset with the parameters that compare its items.
    EvaluationKey = "measure";
    /// All of a revision's models and names.
    RevisionKey = "revision";
    /// All that a store keeps of a token.
    TokenHash = "token";
}
