//! Memory, and the other limits of a process. `bench/run memory` measures how much it really takes.

use itertools::Itertools;

use crate::data::{self, DATASETS};
use crate::lab::*;

const MIB: u64 = 1 << 20;
const WHOLE_CHUNKS: &str = "SEMSWEEP_DRILL_CHUNK_TOKENS=4194304";

fn drills(name: &str, count: u32, busy_ms: u64, memory: u64) -> String {
    let jobs = format!(r#"[{{"name": "{name}", "count": {count}, "busy_ms": {busy_ms}, "memory": {memory}}}]"#);
    format!("'SEMSWEEP_DRILL_JOBS={jobs}'")
}

#[test]
fn room_is_made_for_a_large_job_among_anothers_small_ones() {
    let lab = Lab::new();
    let coordinator = lab.coordinator("", "");
    lab.ok(&format!("{} submit s.toml", drills("long", 1, 6000, 100 * MIB)));
    let _worker = lab.worker(&coordinator.address, "", "--threads 4 --memory 1GiB");
    lab.until_jobs(1, "label = 'long' AND state = 'running'");
    lab.ok(&format!("{} submit s.toml", drills("small", 6000, 300, 100 * MIB)));
    lab.ok(&format!("LOGNAME=ben {} submit s.toml", drills("large", 1, 1, 1002 * MIB)));
    let waiting = || Some(lab.ok("status ben/s")).filter(|status| status.contains("is making room"));
    has(&semsweep_testing::until("status names the cause", waiting), &["need up to 1002.0 MiB of memory"]);
    lab.until_jobs(1, "label = 'large' AND state = 'done'");
    let small = lab.jobs("label = 'small' AND state = 'done'");
    assert!(small < 3000);
    lab.until_jobs(small + 4, "label = 'small' AND state = 'done'");
}

#[test]
fn a_job_that_outgrows_its_worker_goes_to_a_larger_one() {
    let lab = Lab::new();
    let coordinator = lab.coordinator("", "--max-failures 1 --max-losses 1");
    lab.ok("submit s.toml");
    let hog = "SEMSWEEP_DRILL=hog=400:vocabulary";
    let _small = lab.worker(&coordinator.address, hog, "--memory 300MiB");
    lab.until_status_says("and the largest worker has 300.0 MiB");
    assert_eq!(lab.jobs(&format!("stage = 'vocabulary' AND memory > {}", 400 * MIB)), 1);
    let _large = lab.worker(&coordinator.address, hog, "--memory 2GiB");
    lab.ends_undisturbed();
}

#[test]
fn a_file_of_distinct_tokens_asks_for_the_memory_that_it_takes() {
    let lab = Lab::new();
    lab.write("text.txt", (0..2_000_000).map(|number| format!("n{number}")).join("\n"));
    lab.write("s.toml", data::sweep(DATASETS, "").replace("corpus/*", "text.txt"));
    let (_, errors) = lab.output(&format!("{WHOLE_CHUNKS} run s.toml --memory 200MiB"), false);
    has(&errors, &["handed back ingest", "ingest jobs (1): they need up to", "the largest worker has 200.0 MiB"]);
    has(&lab.output(&format!("{WHOLE_CHUNKS} run s.toml --memory 4GiB"), true).1, &["2000000 terms"]);
}

#[test]
#[ignore = "needs a mount namespace"]
fn a_cache_in_memory_counts_against_the_workers() {
    let lab = Lab::new();
    let coordinator = lab.coordinator("", "");
    std::fs::create_dir(lab.path("cache")).unwrap();
    let tmpfs = "unshare --map-root-user --mount sh -c 'mount -t tmpfs none cache && exec \"$0\" \"$@\"' semsweep";
    let mut worker = lab.worker(&coordinator.address, tmpfs, "--cache cache --memory 2GiB");
    has(&worker.says("is in memory"), &["512.0 MiB"]);
    has(&worker.says("threads and"), &["1.5 GiB"]);
}

#[test]
fn a_limit_that_will_not_pass_ends_the_command_with_its_cause() {
    let lab = Lab::new();
    has(&lab.fails("prlimit --nofile=16 semsweep run s.toml"), &["only 16", "ulimit -n"]);
    for bytes in [1_000, 100_000, 400_000] {
        has(&lab.fails(&format!("prlimit --fsize={bytes} semsweep run s.toml")), &["ulimit -f"]);
    }
    lab.ok("prlimit --nofile=48 semsweep run s.toml --threads 2");
    lab.ends_undisturbed();
}

#[test]
fn a_server_raises_its_limit_on_open_files_or_says_that_it_cannot() {
    let lab = Lab::new();
    let raised = lab.coordinator("prlimit --nofile=1024:4096 semsweep", "");
    let limits = std::fs::read_to_string(format!("/proc/{}/limits", raised.process.id())).unwrap();
    has(&limits.split_whitespace().join(" "), &["Max open files 4096 4096"]);
    assert!(!raised.process.log().contains("open files"));
    has(&lab.coordinator("prlimit --nofile=1024 semsweep", "").process.log(), &["only 1024 open files", "462 workers"]);
}
