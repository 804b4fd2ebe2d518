//! Reads what a program has written.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use semsweep_jobs::Failure;
use semsweep_jobs::names::check_name;
use semsweep_semantics::dense::{Texts, Vectors};
use semsweep_semantics::read_text;
use serde_json::Value;

use crate::artifacts::Result;

const MOST_METRICS: usize = 1_000;
const METRICS_BYTES: usize = 1 << 20;
const VOCABULARY_BYTES: usize = 1 << 30;

fn open(folder: &Path, name: &str) -> Result<File, Failure> {
    // Opening a pipe would wait for ever.
    match Some(folder.join(name)).filter(|path| path.is_file()).map(File::open) {
        Some(file) => file.map_err(|error| Failure::Input(format!("{name}: {error}"))),
        None => Err(Failure::Input(format!(
            "the program ended well, but wrote no {name} into the folder that it started in"
        ))),
    }
}

fn text(folder: &Path, name: &str, most_bytes: usize) -> Result<String, Failure> {
    read_text(open(folder, name)?, most_bytes)
        .map_err(|fault| Failure::Input(semsweep_jobs::Error::within(name, fault).0))
}

pub(super) fn vectors(folder: &Path, texts: &mut Texts) -> Result<Vectors> {
    if folder.join("vocabulary.txt").exists() {
        texts.vocabulary = text(folder, "vocabulary.txt", VOCABULARY_BYTES)?.lines().map(String::from).collect();
    }
    Ok(Vectors::from_npy(&mut BufReader::new(open(folder, "vectors.npy")?), texts)?)
}

pub(super) fn metrics(folder: &Path) -> Result<BTreeMap<String, f64>, Failure> {
    let fault = |what: String| Failure::Input(format!("metrics.json {what}"));
    let found: BTreeMap<String, Value> =
        serde_json::from_str(&text(folder, "metrics.json", METRICS_BYTES)?).map_err(|error| {
            fault(format!(
                "must give each name a finite number, as in {{\"dev\": 0.81}}, and so no NaN or Infinity ({error})"
            ))
        })?;
    if !(1..=MOST_METRICS).contains(&found.len()) {
        return Err(fault(format!("has {} metrics, and must have from 1 to {MOST_METRICS}", found.len())));
    }
    let metric = |(name, value): (String, Value)| {
        check_name("a metric's name", &name, &[]).map_err(|error| fault(format!("has a bad name: {error}")))?;
        let number = value.as_f64().ok_or_else(|| fault(format!("has no number for {name:?}")))?;
        Ok((name, number))
    };
    found.into_iter().map(metric).collect()
}
