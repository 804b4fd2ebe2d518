//! The columns that say how a model's replicates differ.

use semsweep_analysis::Spread;

use super::Cell;

pub const SPREAD: [&str; 4] = ["n", "sd", "low", "high"];

pub fn spread_cells(spread: Option<Spread>) -> [Cell<'static>; 4] {
    let (low, high) = spread.and_then(Spread::interval).unzip();
    [spread.map(|spread| spread.n as u64).into(), spread.and_then(|spread| spread.sd).into(), low.into(), high.into()]
}
