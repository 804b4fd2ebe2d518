//! The `[search]` table.

use semsweep_grid::search::Search;
use semsweep_jobs::Result;

use crate::node::Node;

pub(crate) fn load(node: Node) -> Result<Search> {
    let [method, on, budget, seed] = node.fields(["method", "on", "budget", "seed"])?;
    let method = method.ok_or_else(|| node.fault("a search needs method = \"random\" or method = \"adaptive\""))?;
    let budget = budget.ok_or_else(|| node.fault("a search needs the number of spaces to try, as in budget = 200"))?;
    Ok(Search {
        line: node.line(),
        method: method.choice()?,
        on: on.map(Node::text).transpose()?,
        budget: budget.whole_within(1, 1 << 53)?,
        seed: seed.map_or(Ok(1), |seed| seed.whole_within(0, 1 << 53))?,
    })
}
