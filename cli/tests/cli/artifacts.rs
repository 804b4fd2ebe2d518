//! The artifacts stay, whatever happens to their folder, to copies of their database, or by a mistaken `gc`.

use std::path::PathBuf;

use crate::data::{self, DATASETS, SGNS};
use crate::lab::*;

const FOLDER: &str = "semsweep.db.artifacts";
const PIECES: &str = "SELECT COUNT(*) FROM pieces";

fn trained(lab: Lab) -> Lab {
    lab.write("s.toml", data::sweep(DATASETS, SGNS));
    lab.ok("run s.toml");
    lab
}

fn pieces(lab: &Lab, folder: &str) -> Vec<PathBuf> {
    files(lab.path(folder)).into_iter().filter(|path| path.file_name().unwrap().len() == 64).collect()
}

fn models(lab: &Lab) -> Vec<PathBuf> {
    let is_model = |path: &PathBuf| std::fs::read(path).unwrap().starts_with(b"\x08semsweep\x07vectors");
    pieces(lab, FOLDER).into_iter().filter(is_model).collect()
}

#[test]
fn nothing_is_forgotten_while_the_folder_is_away() {
    let lab = trained(Lab::new());
    let (coordinator, first) = (lab.coordinator("", ""), lab.results("s"));
    let through = format!("--coordinator {}", coordinator.address);
    lab.write("s.toml", data::sweep(DATASETS, &format!("{SGNS}\nsimilarity = ['cos', 'correlation']")));
    lab.ok(&format!("submit s.toml {through}"));
    let stored = lab.count(PIECES);
    lab.rename(FOLDER, "away");
    let _worker = lab.worker(&coordinator.address, "", "");
    has(&lab.until_status_says("cannot go on"), &["cannot be reached", "store-id"]);
    for command in ["run s.toml", "gc", "check --repair", "neighbours s@1 '' n1"] {
        has(&lab.fails(command), &["does not hold this store's artifacts", "Nothing was changed"]);
    }
    assert!(!lab.path(FOLDER).exists());
    // As a mount point before its disk is mounted.
    std::fs::create_dir(lab.path(FOLDER)).unwrap();
    has(&lab.fails(&format!("check --repair {through}")), &["cannot be reached"]);
    assert_eq!(lab.count(PIECES), stored);

    lab.rename("away", FOLDER);
    lab.until_status_says(": done");
    assert_eq!([lab.jobs("stage = 'train'"), lab.jobs("attempt > 1")], [1, 0]);
    assert!(first.lines().all(|line| lab.results("s").contains(line)));
}

#[test]
fn artifacts_that_are_lost_for_good_are_made_again_on_the_users_word() {
    let lab = Lab::new();
    lab.ok("run s.toml");
    std::fs::remove_dir_all(lab.path(FOLDER)).unwrap();
    has(&lab.fails("run s.toml"), &["semsweep check --repair --lost"]);
    has(&lab.ok("check --repair --lost"), &["They have been forgotten"]);
    lab.ok("run s.toml");
    lab.ends_undisturbed();
    lab.ok("compare s --on words");
}

#[test]
fn a_lost_model_is_trained_again_only_on_the_users_word() {
    let lab = trained(Lab::new());
    let (first, saved) = (lab.results("s"), models(&lab).into_iter().map(|path| (std::fs::read(&path).unwrap(), path)));
    let saved: Vec<_> = saved.collect();
    let lose = || {
        saved.iter().for_each(|(_, path)| std::fs::remove_file(path).unwrap());
        has(&lab.fails("neighbours s '' n1"), &["is gone"]);
    };
    lose();
    let (out, errors) = lab.output("run s.toml", true);
    has(&(out + &errors), &["ada/s@1", "the store has lost: 1", "--retrain"]);
    assert_eq!((lab.jobs("stage = 'train'"), lab.results("s")), (1, first.clone()));

    saved.iter().for_each(|(bytes, path)| std::fs::write(path, bytes).unwrap());
    lab.ok("gc --now");
    assert!(!lab.output("run s.toml", true).1.contains("lost"));
    lose();
    has(&lab.ok("run s.toml --retrain"), &["ada/s@2"]);
    has(&lab.ok("run s.toml"), &["ada/s@2"]);
    assert_eq!((lab.jobs("stage = 'train'"), lab.results("s@1")), (2, first));
    assert_eq!(lab.rows("neighbours s '' n1").len(), 10);
}

/// `copy` is the flag for a copy of the lab's database, which has the sweep `s`.
fn a_copy_deletes_only_its_own(lab: &Lab, folder: &str, copy: &str) {
    let originals = pieces(lab, folder);
    assert_eq!(lab.ok(&format!("neighbours s '' n1 {copy}")), lab.ok("neighbours s '' n1"));
    lab.write("t.toml", data::sweep(DATASETS, "window = 1"));
    has(&lab.output(&format!("run t.toml {copy}"), true).1, &["is a copy of the database that owns"]);
    let all = pieces(lab, folder);
    assert!(all.len() > originals.len());
    has(&lab.ok("gc --now"), &["in 0 files"]);
    lab.ok(&format!("delete s {copy}"));
    lab.ok(&format!("delete t {copy}"));
    let said = lab.ok(&format!("gc --trained --now {copy}"));
    has(&said, &["is a copy", &format!("in {} files", all.len() - originals.len())]);
    assert_eq!(pieces(lab, folder), originals);
    has(&lab.ok("check"), &["Faults: 0"]);
}

#[test]
fn a_copy_of_a_sqlite_file_deletes_only_its_own() {
    let lab = trained(Lab::new());
    for copy in ["try.db", "elsewhere/semsweep.db"] {
        lab.write(copy, std::fs::read(lab.path("semsweep.db")).unwrap());
        a_copy_deletes_only_its_own(&lab, FOLDER, &format!("--db {copy}"));
    }
    lab.shell("mkdir linked && cp semsweep.db linked && ln -s ../semsweep.db.artifacts linked");
    lab.shell("cp semsweep.db alias.db && ln -s semsweep.db.artifacts alias.db.artifacts");
    for copy in ["linked/semsweep.db", "alias.db"] {
        a_copy_deletes_only_its_own(&lab, FOLDER, &format!("--db {copy}"));
    }
}

#[test]
fn a_store_of_the_first_release_owns_only_the_folder_with_its_name() {
    let lab = Lab::new();
    lab.shell(&format!(
        "cp -r {}/tests/releases/0.1.0/semsweep.db* . && cp semsweep.db try.db",
        env!("CARGO_MANIFEST_DIR")
    ));
    let before = pieces(&lab, FOLDER);
    lab.ok("delete study --db try.db");
    has(&lab.ok("gc --trained --now --db try.db"), &["in 0 files", "gc --adopt"]);
    assert_eq!(pieces(&lab, FOLDER), before);
    lab.ok("delete study");
    assert!(!lab.ok("gc --trained --now").contains("gc --adopt") && pieces(&lab, FOLDER).len() < before.len());
}

#[test]
#[ignore = "needs Postgres"]
fn a_restored_dump_deletes_only_its_own_until_it_adopts_the_rest() {
    let lab = trained(Lab::on_postgres());
    let server = lab.postgres.as_ref().unwrap();
    ["try", "heir"].into_iter().for_each(|name| server.restore_dump("lab", name));
    a_copy_deletes_only_its_own(&lab, "semsweep.artifacts", &format!("--db {}", server.url("try")));
    let heir = format!("--db {}", server.url("heir"));
    lab.ok(&format!("delete s {heir}"));
    assert!(!lab.ok(&format!("gc --adopt --trained --now {heir}")).contains("is a copy"));
    assert!(pieces(&lab, "semsweep.artifacts").is_empty());
}

#[test]
fn a_moved_or_renamed_store_goes_on_as_the_owner() {
    let lab = trained(Lab::new());
    let near = lab.ok("neighbours s '' n1");
    let is_whole = |db: &str| {
        assert_eq!(lab.ok(&format!("neighbours s '' n1 --db {db}")), near);
        assert!(!lab.ok(&format!("gc --now --db {db}")).contains("is a copy"), "{db}");
    };
    lab.rename("semsweep.db", "study.db");
    // A new store takes the old name, but not its folder.
    has(&lab.output("run s.toml", true).1, &["semsweep.db.2.artifacts"]);
    lab.ok("gc --now");
    is_whole("study.db");
    lab.rename(FOLDER, "study.db.artifacts");
    is_whole("study.db");
    lab.shell("mkdir far alone && cp -r study.db* far && mv study.db alone");
    is_whole("far/study.db");
    is_whole("alone/study.db");
    lab.ok("delete s --db far/study.db");
    lab.ok("gc --trained --now --db far/study.db");
    assert!(pieces(&lab, "far").is_empty());
    lab.rename("study.db.artifacts", "away");
    has(&lab.fails("neighbours s '' n1 --db alone/study.db"), &["Nothing was changed"]);
    lab.rename("away", "study.db.artifacts");
    is_whole("alone/study.db");
}

#[test]
fn a_trained_model_comes_back_for_seven_days_after_gc() {
    let lab = trained(Lab::new());
    let first = lab.results("s");
    for gc in ["gc", "gc --trained"] {
        lab.ok("delete s");
        assert_eq!(lab.ok(gc).contains("set aside for 7 days: 1"), gc != "gc");
        lab.ok("run s.toml");
        assert_eq!((lab.jobs("stage = 'train' AND attempt = 1"), lab.results("s")), (1, first.clone()));
    }
    assert_eq!(lab.jobs("discarded_at IS NOT NULL"), 0);
    ["delete s", "gc --trained"].into_iter().for_each(|command| drop(lab.ok(command)));
    for (days, jobs) in [(6, 1), (2, 0)] {
        lab.count(&format!("UPDATE jobs SET discarded_at = discarded_at - {days} * 86400000 RETURNING id"));
        lab.ok("gc");
        assert_eq!(lab.jobs("true"), jobs);
    }
    assert_eq!((lab.count(PIECES), pieces(&lab, FOLDER).len()), (0, 0));
}

#[test]
fn gc_on_an_old_backup_leaves_the_newer_database_its_files() {
    let lab = Lab::new();
    lab.ok("run s.toml");
    lab.shell("cp semsweep.db old");
    let lab = trained(lab);
    let near = lab.ok("neighbours s '' n1");
    let age = |days: u32| lab.shell(&format!("find {FOLDER} -type f -exec touch -d '{days} days ago' {{}} +"));
    lab.shell("cp semsweep.db new && cp old semsweep.db");
    age(30);
    has(&lab.ok("gc"), &["in 0 files", "Files that no job names"]);
    has(&lab.ok("gc"), &["in 0 files"]);

    lab.shell("cp new semsweep.db");
    assert_eq!(lab.ok("neighbours s '' n1"), near);
    age(30);
    lab.ok("gc");
    assert!(pieces(&lab, &format!("{FOLDER}/trash")).is_empty());
    has(&lab.ok("check"), &["Faults: 0"]);

    lab.shell("cp old semsweep.db");
    age(30);
    lab.ok("gc");
    age(8);
    assert!(!lab.ok("gc").contains("in 0 files"));
    assert_eq!(pieces(&lab, FOLDER).len() as i64, lab.count(PIECES));
}
