//! What to do about a sweep that is not getting on, by its cause and by who is reading.

use bytesize::ByteSize;
use itertools::Itertools;
use semsweep_proto::progress::State;
use semsweep_proto::{Obstacle, Progress};

use crate::dashboard::visit::Visit;

/// `is_superseded` says that the sweep has a newer revision, where anything that needs mending should be mended.
pub fn next_steps(visit: &Visit, progress: &Progress, is_superseded: bool) -> Vec<String> {
    let owner = progress.revision.as_ref().map_or("", |revision| &revision.owner);
    let who = if visit.may_manage(owner) { "You can".into() } else { format!("Its owner, {owner}, or an admin can") };
    let has_failure =
        |permanent| !is_superseded && progress.failures.iter().any(|failure| failure.permanent == permanent);
    let mut steps = Vec::new();
    if has_failure(true) {
        steps.push(format!(
            "An input of the sweep is at fault. The store has its own copy of each file, so trying again would end the same way. \
             {who} mend the file that the failure names, and then `semsweep submit` or `semsweep run` the sweep file again."
        ));
    }
    if has_failure(false) {
        steps.push(format!(
            "Some jobs of the sweep have failed on their workers. {who} use Retry on the Progress page once the cause is mended."
        ));
    }
    if !is_superseded && matches!(progress.state(), State::Paused | State::Cancelled) {
        steps.push(format!("This revision is {}. {who} use Resume on the Progress page.", progress.condition()));
    }
    steps.extend(progress.obstacles().unique().map(|obstacle| way_round(obstacle, progress.memory_needed)));
    steps
}

fn way_round(obstacle: Obstacle, memory: u64) -> String {
    // Rounded up, as the flag is meant to be typed.
    let flag = format!("--memory {}MiB", memory.div_ceil(1 << 20));
    match obstacle {
        Obstacle::NoWorker | Obstacle::Unspecified => {
            "No worker is connected. Someone with a machine can start one with `semsweep worker --coordinator URL`.".into()
        }
        Obstacle::Memory => format!(
            "The workers have too little memory. The largest job that is planned needs {}, so one must be started with `{flag}` or more. \
             Later jobs are sized once the corpus has been read and may need more, so give it all that its machine can spare.",
            ByteSize(memory)
        ),
        Obstacle::Release => "The workers are of another release of semsweep. One must be started with this release.".into(),
        Obstacle::Flag => {
            "The jobs run a program, which no worker allows. One must be started with the flag that the Progress page names.".into()
        }
        Obstacle::Files => {
            "The corpus is still being sent. If `semsweep submit` was stopped, the sweep's owner must run it again.".into()
        }
    }
}
