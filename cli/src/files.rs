use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use anyhow::Context;

/// The file appears whole or not at all.
pub fn write_file<T>(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<T>) -> anyhow::Result<T> {
    let written = || {
        let create = |path: &Path| File::create_new(path);
        let file = tempfile::Builder::new().make_in(std::path::absolute(path)?.parent().unwrap_or(path), create)?;
        let mut out = BufWriter::with_capacity(1 << 16, file.as_file());
        let value = write(&mut out)?;
        out.into_inner()?;
        file.persist(path)?;
        io::Result::Ok(value)
    };
    let value = written().with_context(|| format!("{} was not written", path.display()))?;
    crate::logging::note(&format!("Wrote {}", path.display()));
    Ok(value)
}
