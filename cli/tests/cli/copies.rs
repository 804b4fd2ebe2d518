//! Moving sweeps between stores, and checking one.

use semsweep_testing::{Relay, Signal};

use crate::data::{self, DATASETS, GRID};
use crate::lab::*;

fn same(lab: &Lab, command: &str, copy: &str) {
    assert_eq!(lab.ok(&format!("{command} --db {copy}")), lab.ok(command), "{command}");
}

#[test]
fn a_copy_has_every_revision_and_takes_artifacts_only_if_asked() {
    let lab = Lab::new();
    lab.ok("run s.toml");
    lab.write("s.toml", data::sweep(DATASETS, &format!("{GRID}\n[[grid]]\nmodel = 'sgns'\ndimensionality = 8")));
    lab.ok("run s.toml");
    lab.write("scores.csv", "dataset,score,k\nmen,0.5,1\nmen,,2\n");
    lab.ok("import scores.csv --name other");
    assert_eq!(lab.ok("copy --to b.db").matches("Copied").count(), 3);
    for command in ["results s@1", "results s --format json", "results other", "select s --on words+phrases", "status"]
    {
        same(&lab, command, "b.db");
    }
    has(
        &lab.ok("check --db b.db"),
        &["in 0 pieces. Faults: 0", "note: trained models of ada/s@2 are not in this store"],
    );
    assert_eq!(lab.ok("copy s --to b.db --artifacts").matches("Brought up to date").count(), 2);
    for command in ["compare s --on phrases", "neighbours s model=sgns n3"] {
        same(&lab, command, "b.db");
    }
    // Nothing is done again there.
    has(&lab.output("run s.toml --db b.db", true).1, &["of which 98 are done"]);
    has(&lab.ok("check --db b.db"), &["Faults: 0"]);
}

#[test]
fn a_copy_fits_in_among_the_jobs_and_names_that_a_store_has() {
    let lab = Lab::new();
    lab.ok("run s.toml");
    lab.write("s.toml", data::sweep(DATASETS, &GRID.replace("'n']", "'logn']").replace("'mult']", "'head']")));
    lab.ok("run s.toml --db b.db");
    let theirs = lab.results("s --db b.db");
    has(&lab.ok("copy s --to b.db --artifacts"), &["Copied ada/s@1 as ada/s@2, with 96 of 96"]);
    has(&lab.ok("copy s --to b.db"), &["Brought up to date: ada/s@1 as ada/s@2"]);
    assert_eq!([lab.results("s@1 --db b.db"), lab.results("s --db b.db")], [theirs, UNDISTURBED.clone()]);
    same(&lab, "select s --on phrases --method cv", "b.db");
    has(&lab.ok("check --db b.db"), &["Faults: 0"]);
}

#[test]
fn a_live_sweep_is_copied_paused_and_a_broken_copy_goes_on() {
    let lab = Lab::new();
    lab.ok("submit s.toml");
    let (source, mut target) = (lab.coordinator("", ""), lab.coordinator("", "--db b.db"));
    let slow = lab.worker(&source.address, "'SEMSWEEP_DRILL=slow=600000:score phrases'", "--threads 8");
    lab.until_jobs(2, "stage = 'score' AND state = 'done'");

    let relay = Relay::to(&target.address);
    relay.break_at(20_000);
    has(&lab.ok(&format!("copy --to http://{} --artifacts", relay.address)), &["Copied ada/s@1", "it is paused there"]);
    target.process.signal(Signal::SIGTERM);
    target.process.end();
    lab.ok("copy --db b.db --to c.db --artifacts");
    lab.ok("run s.toml --db c.db");
    assert_eq!(lab.results("s --db c.db"), *UNDISTURBED);

    drop(slow);
    lab.ok("cancel s");
    lab.ok("run s.toml");
    has(&lab.ok("copy --to b.db"), &["with 96 of 96"]);
    same(&lab, "results s", "b.db");
    ["b.db", "c.db"].into_iter().for_each(|store| has(&lab.ok(&format!("check --db {store}")), &["Faults: 0"]));
}

#[test]
fn two_trainings_of_one_model_are_not_mixed_up() {
    let lab = Lab::new();
    lab.write("s.toml", data::sweep(DATASETS, "model = 'sgns'\ndimensionality = 8"));
    lab.ok("run s.toml --db b.db");
    lab.ok("run s.toml");
    assert_eq!(
        lab.count(
            "UPDATE jobs SET output = replace(output, '\"size\":', '\"size\":1') WHERE stage = 'train' RETURNING 1"
        ),
        1
    );
    has(&lab.fails("copy --to b.db"), &["both stores have trained the same model"]);
}

#[test]
fn check_finds_damage_and_its_advice_mends_it() {
    let lab = Lab::new();
    lab.ok("run s.toml");
    assert_eq!(lab.ok("check").lines().count(), 1);
    let is_counts = |path: &_| std::fs::read(path).unwrap().starts_with(b"\x08semsweep\x06counts");
    files(lab.path("semsweep.db.artifacts"))
        .into_iter()
        .filter(is_counts)
        .for_each(|path| std::fs::write(path, "damage").unwrap());
    has(
        &lab.output("check", false).0,
        &["pieces are damaged or gone", "check --repair", "computed artifacts of ada/s@1"],
    );
    lab.ok("check --repair");
    lab.ok("run s.toml");
    assert_eq!((lab.ok("check").lines().count(), lab.results("s")), (1, UNDISTURBED.clone()));
    lab.count("DELETE FROM scores WHERE space_id = 1");
    has(&lab.output("check", false).0, &["a done job's scores are stored", "backup"]);
}

#[test]
fn a_sweep_that_reuses_another_sweeps_work_holds_all_of_it() {
    let lab = Lab::new();
    let sweep = |name: &str, grid: &str| {
        lab.write(&format!("{name}.toml"), data::sweep(DATASETS, grid));
        lab.ok(&format!("run {name}.toml"));
    };
    // Both name more rows than there are terms, so they share their counts.
    sweep("a", "svd = 3");
    sweep("b", "svd = 3\nsvd_rows = 60000");
    sweep("trained", "model = 'sgns'\ndimensionality = 4");
    for command in ["check", "delete a", "delete trained", "gc", "run trained.toml", "check", "copy --to c.db"] {
        lab.ok(command);
    }
    ["results b", "results trained"].into_iter().for_each(|command| same(&lab, command, "c.db"));
}
