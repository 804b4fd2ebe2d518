//! Zip and tar archives that hold one file of vectors, as downloads come.

use std::io::{self, BufRead, Read};

use itertools::Itertools;

use super::{Found, Rows, damaged, zip};
use crate::error::excerpt;
use crate::text::ZIP_START;
use crate::{Error, Result};

const NAMES_SHOWN: usize = 6;
/// How much is unpacked only to see whether another file follows, unless a job is reading the whole archive.
pub(super) const SKIPPED_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Archive {
    Zip,
    Tar,
}

impl Archive {
    /// From a file's first bytes, once it is decompressed.
    pub fn of(start: &[u8]) -> Option<Self> {
        let is_tar = start.get(257..262) == Some(b"ustar") && start[..100].contains(&0);
        if start.starts_with(ZIP_START) { Some(Self::Zip) } else { is_tar.then_some(Self::Tar) }
    }

    pub fn read(self, source: impl BufRead, rows: &mut Rows) -> Result<Found> {
        let mut members = Members { rows, names: Vec::new(), first: None };
        let walked = match self {
            Self::Zip => zip::walk(source, &mut members),
            Self::Tar => walk_tar(source, &mut members),
        };
        match (&members.names[..], members.first) {
            (names, _) if names.iter().any(|name| name.ends_with("/data.pkl")) => Err(Error::input(
                "this is a PyTorch file, a zip archive around a pickle. Load it there, and write a text file with a word \
                 and its numbers on each line",
            )),
            (names @ [_, _, ..], _) => Err(Error::input(format!(
                "this is a {self} archive of several files, such as {}. Unpack it, and name the one with the vectors",
                names.iter().map(|name| excerpt(name)).join(", ")
            ))),
            ([name], Some(first)) => {
                walked.map_err(damaged)?;
                first.map_err(|error| Error::input(format!("{} in this {self} archive: {error}", excerpt(name))))
            }
            _ => {
                Err(walked
                    .map_or_else(damaged, |()| Error::input(format!("this {self} archive holds no file of vectors"))))
            }
        }
    }
}

/// Reads an archive's first file, and notes the names of the others.
pub(super) struct Members<'a> {
    rows: &'a mut Rows,
    names: Vec<String>,
    /// Its fault waits, as the cause may be that it is only one of several files.
    first: Option<Result<Found>>,
}

impl Members<'_> {
    pub fn add(&mut self, name: String, content: &mut dyn Read) {
        if !is_beside_the_point(&name) {
            self.first.get_or_insert_with(|| self.rows.read_file(content));
            self.names.push(name);
        }
    }

    /// False once a sample is taken, or the archive has turned out to hold several files.
    pub fn is_read_to_end(&self) -> bool {
        self.names.is_empty() || (self.names.len() == 1 && !self.rows.is_sample())
    }

    pub fn has_enough_names(&self) -> bool {
        self.names.len() >= NAMES_SHOWN
    }
}

/// Whether this is a folder, a hidden file, or one of the notes that come with a download.
fn is_beside_the_point(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
    name.is_empty()
        || [".", "readme", "licen", "copying", "citation"].iter().any(|start| name.starts_with(start))
        || [".md", ".pdf", ".json", ".html"].iter().any(|end| name.ends_with(end))
}

fn walk_tar(source: impl Read, members: &mut Members) -> io::Result<()> {
    let mut archive = tar::Archive::new(source);
    for member in archive.entries()? {
        let mut member = member?;
        if member.header().entry_type().is_file() {
            members.add(String::from_utf8_lossy(&member.path_bytes()).into_owned(), &mut member);
        }
        let is_too_far = member.size() > SKIPPED_BYTES && !members.is_read_to_end();
        if is_too_far || members.has_enough_names() {
            return Ok(());
        }
    }
    // A compressed archive has its checksum at its very end.
    io::copy(&mut archive.into_inner().take(SKIPPED_BYTES), &mut io::sink()).map(drop)
}
