//! SQLite files that are read-only, damaged, or on a network file system.

use std::path::Path;

use crate::lab::*;

const READ_ONLY: &str =
    "unshare --map-root-user --mount sh -c 'mount -o bind,ro archive archive && exec \"$0\" \"$@\"' semsweep";

fn contents(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    files(folder.into()).into_iter().map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

#[test]
#[ignore = "needs a mount namespace"]
fn every_reading_command_and_the_dashboard_work_on_a_read_only_store() {
    let lab = Lab::new();
    std::fs::create_dir(lab.path("archive")).unwrap();
    lab.ok("run s.toml --db archive/s.db");
    lab.shell("cp -r archive own");
    let model = &lab.rows("results s --db own/s.db")[0]["id"];
    let commands = [
        "results s",
        "results s --items",
        "select s --on words --method cv",
        "ablate s --on words",
        "transfer s --from words --to phrases",
        "compare s --on words",
        "mrds s --on words",
        "status",
        "plan s.toml",
        "token list",
        "check",
        "gc --dry-run",
        "report s -o report.html",
        &format!("neighbours s {model} n1"),
        &format!("similarity s {model} n1 n2"),
        &format!("export s {model} -o space.mtx"),
    ];
    for command in commands {
        let expected = lab.ok(&format!("{command} --db own/s.db"));
        assert_eq!(lab.ok(&format!("{READ_ONLY} {command} --db archive/s.db")), expected, "{command}");
    }
    lab.ok(&format!("{READ_ONLY} copy --db archive/s.db --to mine.db --artifacts"));
    for command in ["run s.toml", "delete s", "gc"] {
        has(&lab.fails(&format!("{READ_ONLY} {command} --db archive/s.db")), &["is read-only here", "semsweep copy"]);
    }

    // Its owner goes on working while the dashboard is open.
    let mut web = lab.start(&format!("{READ_ONLY} web --db archive/s.db --listen 127.0.0.1:0"));
    let url = web.says("The dashboard is at ");
    has(&http("get", &url, &[], "").2, &["96"]);
    lab.write("later.toml", lab.read("s.toml"));
    lab.ok("run later.toml --db archive/s.db");
    has(&http("get", &url, &[], "").2, &["later"]);
}

#[test]
#[ignore = "needs a mount namespace"]
fn a_read_only_store_is_read_in_an_older_format_and_with_a_log_that_lacks_its_index() {
    let lab = Lab::new();
    lab.shell(&format!("cp -r {}/tests/releases/0.1.0 archive", env!("CARGO_MANIFEST_DIR")));
    let old = "--db archive/semsweep.db";
    let (mut found, expected) =
        (lab.rows(&format!("{READ_ONLY} results study {old}")), parse(&lab.read("archive/results.csv")));
    // Later releases add columns.
    found.iter_mut().for_each(|row| row.retain(|column, _| expected[0].contains_key(column)));
    assert_eq!(found, expected);
    lab.ok(&format!("{READ_ONLY} neighbours study model=sgns n1 {old}"));

    let _open = lab.coordinator("", "");
    lab.ok("run s.toml");
    lab.shell("cp semsweep.db-wal archive/s.db-wal && cp semsweep.db archive/s.db");
    assert_eq!(lab.ok(&format!("{READ_ONLY} results s --db archive/s.db --format csv")), *UNDISTURBED);
}

#[test]
fn check_refuses_what_is_not_a_store_and_writes_nothing() {
    let lab = Lab::new();
    lab.ok("run s.toml");
    let whole = std::fs::read(lab.path("semsweep.db")).unwrap();
    lab.shell(&format!("cp -r {}/tests/releases/0.1.0 backups", env!("CARGO_MANIFEST_DIR")));
    let faulty = [&whole[..0], &whole[..1], &whole[..50], &whole[..200], &whole[..whole.len() / 2], &[b'x'; 5000]];
    faulty.iter().enumerate().for_each(|(number, bytes)| lab.write(&format!("backups/{number}.db"), bytes));
    let before = contents(&lab.path("backups"));
    for number in 0..faulty.len() {
        for command in ["check", "check --repair", "results s"] {
            let refusal = lab.fails(&format!("{command} --db backups/{number}.db"));
            assert!(refusal.contains("cut short") || refusal.contains("is not a store"), "{refusal}");
        }
    }
    has(&lab.ok("check --db backups/semsweep.db"), &["Faults: 0"]);
    assert!(contents(&lab.path("backups")) == before);
    has(&lab.fails("run s.toml --db backups/2.db"), &["cut short"]);
}

#[test]
#[ignore = "needs bindfs and namespaces"]
fn a_store_on_a_network_file_system_keeps_no_log_and_one_host() {
    let lab = Lab::new();
    lab.shell("mkdir server home");
    // Each host has a mount of its own, and so locks of its own. All end with the command's process namespace.
    let on = |host: &str| {
        format!(
            "unshare --mount --uts --pid --fork --kill-child \
             sh -c 'hostname {host} && bindfs server home && \"$0\" \"$@\" --db home/s.db' semsweep"
        )
    };
    lab.write("t.toml", crate::data::sweep(crate::data::DATASETS, ""));
    lab.ok("run t.toml --db server/s.db");
    lab.ok(&format!("{} run s.toml", on("login")));
    let has_log = std::fs::read(lab.path("server/s.db")).unwrap()[18] == 2;
    assert!(!has_log);
    assert_eq!(lab.ok(&format!("{} results s --format csv", on("node"))), *UNDISTURBED);

    let coordinator = lab.coordinator(&on("login"), "");
    for host in [on("node"), "SEMSWEEP_DB=server/s.db".into()] {
        has(&lab.fails(&format!("{host} run s.toml")), &["in use on the host login", "--coordinator", "Postgres"]);
    }
    lab.ok(&format!("{} status", on("login")));
    drop(coordinator);
    lab.shell("touch -d '2 minutes ago' server/s.db-hosts/*");
    lab.ok(&format!("{} run s.toml", on("node")));
    assert!(!lab.path("server/s.db-hosts").exists());
}
