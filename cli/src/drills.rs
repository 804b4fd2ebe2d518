//! Changes to a sweep that only tests and benchmarks make. This module is in their builds only.

use semsweep_sweepfile::Sweep;

pub fn apply(sweep: &mut Sweep) -> anyhow::Result<()> {
    if let Ok(tokens) = std::env::var("SEMSWEEP_DRILL_CHUNK_TOKENS") {
        sweep.manifest.chunk_tokens = tokens.parse()?;
    }
    if std::env::var_os("SEMSWEEP_DRILL_LARGE").is_some() {
        sweep.manifest.scales_down = true;
        sweep.cut_large_files()?;
    }
    if let Ok(jobs) = std::env::var("SEMSWEEP_DRILL_JOBS") {
        sweep.manifest.drills = serde_json::from_str(&jobs)?;
    }
    Ok(())
}
