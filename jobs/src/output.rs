//! What a job hands to those that wait for it: JSON that names stored pieces.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::blob::Piece;
use crate::json::{tagged, untagged};
use crate::key::JobKey;

const NOTHING: &str = "\"nothing\"";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Output(Box<RawValue>);

impl PartialEq for Output {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

impl Output {
    /// `name` says what the value is, for whoever reads the database.
    pub fn new(name: &str, value: &impl Serialize) -> Self {
        Self(RawValue::from_string(tagged(name, value)).unwrap_or_default())
    }

    /// That of a job which gives only scores.
    pub fn nothing() -> Self {
        Self(RawValue::from_string(NOTHING.into()).unwrap_or_default())
    }

    pub fn is_nothing(&self) -> bool {
        self.0.get() == NOTHING
    }

    pub fn name(&self) -> &str {
        untagged(self.0.get()).map_or("", |(name, _)| name)
    }

    pub fn value<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str::<BTreeMap<String, T>>(self.0.get()).ok()?.into_values().next()
    }

    /// Every piece that it names, wherever that stands in it. The store keeps these for as long as it keeps the job.
    pub fn pieces(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        collect_pieces(&serde_json::from_str(self.0.get()).unwrap_or_default(), &mut pieces);
        pieces
    }
}

/// serde_json bounds the depth.
fn collect_pieces(value: &Value, pieces: &mut Vec<Piece>) {
    match value {
        Value::Object(_) if let Ok(piece) = Piece::deserialize(value) => pieces.push(piece),
        Value::Object(fields) => fields.values().for_each(|field| collect_pieces(field, pieces)),
        Value::Array(items) => items.iter().for_each(|item| collect_pieces(item, pieces)),
        _ => {}
    }
}

type Parsed = OnceLock<Option<Box<dyn Any + Send + Sync>>>;

/// The outputs of some jobs that are done.
#[derive(Default)]
pub struct Outputs(HashMap<JobKey, (Output, Parsed)>);

impl FromIterator<(JobKey, Output)> for Outputs {
    fn from_iter<I: IntoIterator<Item = (JobKey, Output)>>(outputs: I) -> Self {
        Self(outputs.into_iter().map(|(key, output)| (key, (output, OnceLock::new()))).collect())
    }
}

impl Outputs {
    pub fn has(&self, job: &JobKey) -> bool {
        self.0.contains_key(job)
    }

    /// `None` if the job is not done, or its output is no `T`. Each is parsed once, however many jobs read it.
    pub fn get<T: DeserializeOwned + Send + Sync + 'static>(&self, job: &JobKey) -> Option<&T> {
        let (output, parsed) = self.0.get(job)?;
        let parse = || output.value::<T>().map(|value| Box::new(value) as Box<dyn Any + Send + Sync>);
        parsed.get_or_init(parse).as_ref()?.downcast_ref()
    }
}
