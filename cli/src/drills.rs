//! Changes to a sweep that only tests and benchmarks make. This module is in their builds only.

use semsweep_grid::manifest::Manifest;

pub fn apply(manifest: &mut Manifest) -> anyhow::Result<()> {
    if let Ok(tokens) = std::env::var("SEMSWEEP_DRILL_CHUNK_TOKENS") {
        manifest.chunk_tokens = tokens.parse()?;
    }
    if let Ok(jobs) = std::env::var("SEMSWEEP_DRILL_JOBS") {
        manifest.drills = serde_json::from_str(&jobs)?;
    }
    Ok(())
}
