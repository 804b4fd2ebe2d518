//! Names made from content. Each kind of thing has a type of its own.

use std::fmt;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Error;

macro_rules! keys {
    ($($(#[$doc:meta])* $name:ident = $domain:literal;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(into = "String", try_from = "String")]
        pub struct $name([u8; 32]);

        impl $name {
            pub fn of_bytes(bytes: &[u8]) -> Self {
                let mut hasher = blake3::Hasher::new();
                if !$domain.is_empty() {
                    hasher.update(concat!($domain, "\n").as_bytes());
                }
                Self(hasher.update(bytes).finalize().into())
            }

            pub fn of(value: &impl Serialize) -> Self {
                Self::of_bytes(to_json(value).as_bytes())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&blake3::Hash::from(self.0).to_hex())
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                let hash = blake3::Hash::from_hex(text);
                hash.map(|hash| Self(hash.into())).map_err(|_| Error("a hash is 64 hexadecimal digits".into()))
            }
        }

        impl From<$name> for String {
            fn from(key: $name) -> Self {
                key.to_string()
            }
        }

        impl TryFrom<String> for $name {
            type Error = Error;

            fn try_from(text: String) -> Result<Self, Error> {
                text.parse()
            }
        }
    )+};
}

keys! {
    /// The plain BLAKE3 hash of a piece's bytes.
    PieceHash = "";
    /// A corpus's files, each with how it is read.
    CorpusKey = "corpus";
    JobKey = "job";
    /// A corpus with the parameters that make vectors of it.
    SpaceKey = "space";
    /// The stored rows that some spaces share.
    BasisKey = "basis";
    /// A dataset with the parameters that compare its items.
    MeasureKey = "measure";
    /// All of a revision's models and names.
    RevisionKey = "revision";
    /// All that a store keeps of a token.
    TokenHash = "token";
}

/// JSON with fields in the order of their declaration, which keys depend on.
pub fn to_json(value: &impl Serialize) -> String {
    // Only maps with keys that are not text fail to serialise, and no stored type has one.
    serde_json::to_string(value).unwrap_or_default()
}

/// Refuses JSON with a field that `T` does not have, at any depth. A later release may have meant something by it.
pub fn parse_exactly<T: Serialize + DeserializeOwned>(json: &str) -> Result<T, Error> {
    let fault = |error: serde_json::Error| Error(error.to_string());
    let (sent, value): (Value, T) =
        (serde_json::from_str(json).map_err(fault)?, serde_json::from_str(json).map_err(fault)?);
    match dropped_field(&sent, &serde_json::to_value(&value).map_err(fault)?) {
        Some(name) => Err(Error(format!("unknown field `{name}`"))),
        None => Ok(value),
    }
}

/// The first field that was sent and not kept. One that holds nothing may have been left out as a default.
fn dropped_field<'a>(sent: &'a Value, kept: &Value) -> Option<&'a str> {
    let is_empty = |value: &Value| {
        value.is_null() || value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(Map::is_empty)
    };
    match (sent, kept) {
        (Value::Object(sent), Value::Object(kept)) => sent.iter().find_map(|(name, value)| match kept.get(name) {
            Some(kept) => dropped_field(value, kept),
            None => (!is_empty(value)).then_some(name.as_str()),
        }),
        (Value::Array(sent), Value::Array(kept)) => {
            sent.iter().zip(kept).find_map(|(sent, kept)| dropped_field(sent, kept))
        }
        _ => None,
    }
}

/// One parameter's part in a model's short name. Parts add up, so their order does not matter.
pub fn model_id_part(name: &str, value: &str) -> u64 {
    let hash = blake3::Hasher::new().update(name.as_bytes()).update(b"\0").update(value.as_bytes()).finalize();
    hash.as_bytes().first_chunk().map_or(0, |&bytes| if value.is_empty() { 0 } else { u64::from_le_bytes(bytes) })
}

/// A model's short name. It starts with a letter so that no spreadsheet reads it as a number.
pub fn model_id(parts: impl IntoIterator<Item = u64>) -> String {
    const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let sum = parts.into_iter().fold(0, u64::wrapping_add);
    std::iter::once('m')
        .chain((0..9).map(|digit| char::from(DIGITS[(sum >> (59 - 5 * digit)) as usize % 32])))
        .collect()
}
