use std::path::{Path, PathBuf};

use semsweep_semantics::dataset::{Column, Dataset, Settings, Understood};
use semsweep_semantics::table::Table;
use semsweep_semantics::{Artifact, task};

use crate::fingerprint::fingerprint;
use crate::node::Node;
use crate::paths::{locate, open_regular};
use semsweep_grid::manifest::DatasetEntry;
use semsweep_jobs::blob::Blob;
use semsweep_jobs::names::check_name;
use semsweep_jobs::planner::Input;
use semsweep_jobs::{Error, Result};

pub struct LoadedDataset {
    pub path: PathBuf,
    pub input: Input,
    pub dataset: Dataset,
    pub understood: Understood,
    /// The dataset as an artifact.
    pub bytes: Vec<u8>,
}

pub(crate) fn load(node: Node, folder: &Path) -> Result<(DatasetEntry, LoadedDataset)> {
    check_name("a dataset's name", node.name, &[]).map_err(|fault| node.fault(fault))?;
    let (file, settings) = if node.is_table() { table(node)? } else { (node, Settings::default()) };
    let path = locate(folder, &file.text()?);
    let within = |fault: &dyn std::fmt::Display| file.fault(Error::within(path.display(), fault));
    let (dataset, understood) = read_dataset(&path, &settings).map_err(|fault| within(&fault))?;
    let bytes = dataset.to_bytes().map_err(|fault| within(&fault))?;
    let entry = DatasetEntry {
        name: node.name.into(),
        blob: Blob::of(&bytes),
        roles: dataset.roles.clone(),
        metric: dataset.metric,
        items: dataset.items.len() as u32,
        is_verb_pairs: dataset.is_verb_pairs(),
    };
    let (_, input) = fingerprint(&path, &format!("dataset {}", node.name))?;
    Ok((entry, LoadedDataset { path, input, dataset, understood, bytes }))
}

/// Refuses a file that is past a limit before any of it is held in memory.
pub fn read_dataset(path: &Path, settings: &Settings) -> Result<(Dataset, Understood)> {
    let input = |fault: semsweep_semantics::Error| Error(fault.to_string());
    Table::check_size(&mut open_regular(path)?).map_err(input)?;
    task::read(&std::fs::read(path).map_err(|error| Error(error.to_string()))?, settings).map_err(input)
}

fn table(node: Node) -> Result<(Node, Settings)> {
    let [file, part, only, columns, roles, judgements, relevant, missing] =
        node.fields(["file", "part", "where", "columns", "roles", "judgements", "relevant", "missing"])?;
    let mut settings = Settings::default();
    settings.part = part.map(Node::text).transpose()?;
    settings.roles = roles.map(Node::list).unwrap_or_default().into_iter().map(Node::choice).collect::<Result<_>>()?;
    settings.judgements = judgements.map(Node::choice).transpose()?;
    settings.relevant = relevant.map(Node::choice).transpose()?;
    settings.missing = missing.map(Node::choice).transpose()?;
    for entry in only.map(Node::entries).transpose()?.unwrap_or_default() {
        settings.only.insert(entry.name.into(), entry.texts()?);
    }
    match columns {
        Some(columns) if columns.is_table() => {
            settings.renames = columns.entries()?.into_iter().map(rename).collect::<Result<_>>()?;
        }
        Some(columns) => settings.names = columns.texts()?,
        None => {}
    }
    Ok((file.ok_or_else(|| node.fault(format!("the dataset {} has no file", node.name)))?, settings))
}

fn rename(entry: Node) -> Result<(String, Column)> {
    let column = match entry.whole() {
        Some(number) if number < 1 => return Err(entry.fault("columns are numbered from 1")),
        Some(number) => Column::Numbered(number as usize),
        None => Column::Named(entry.text()?),
    };
    Ok((entry.name.into(), column))
}
