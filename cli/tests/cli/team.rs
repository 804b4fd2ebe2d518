//! A lab's day on one store.

use semsweep_testing::free_port;

use crate::data::{self, DATASETS, GRID};
use crate::lab::*;

fn make_certificates(lab: &Lab, folder: &str, host: &str) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../deploy/make-certificates");
    assert!(std::process::Command::new(script).arg(lab.path(folder)).arg(host).output().unwrap().status.success());
}

#[test]
#[ignore = "needs Postgres and openssl"]
fn a_teams_day_over_tls() {
    let mut lab = Lab::on_postgres();
    make_certificates(&lab, "tls", "localhost");
    let postgres = lab.postgres.as_ref().unwrap();
    postgres.crash();
    postgres.restart_with(&["tls/server.pem", "tls/server.key"].map(|name| lab.path(name)));
    let url = format!("{}?sslmode=verify-full", postgres.url("lab").replace("127.0.0.1", "localhost"));
    lab.variables =
        vec![("SEMSWEEP_DB", format!("{url}&sslrootcert=tls/ca.pem")), ("SEMSWEEP_TLS_CA", "tls/ca.pem".into())];
    let roles = [
        ("root", "admin"),
        ("ann", "member"),
        ("ben", "member"),
        ("vi", "viewer"),
        ("old", "worker"),
        ("new", "worker"),
    ];
    let tokens = roles.map(|(name, role)| lab.token(name, role));
    has(&lab.fails(&format!("status --db {url}")), &["not signed by a CA that is trusted here", "sslrootcert"]);

    let coordinators =
        [(); 2].map(|()| lab.coordinator("", "--tls-cert tls/server.pem --tls-key tls/server.key --lease 1000"));
    let [first, second] =
        coordinators.each_ref().map(|coordinator| coordinator.address.replace("127.0.0.1", "https://localhost"));
    let [root, ann, ben, vi, old, new] =
        tokens.map(|token| format!("SEMSWEEP_TOKEN={token} SEMSWEEP_COORDINATOR={first}"));
    lab.write(
        "ben/s.toml",
        data::sweep(DATASETS, &GRID.replace("[2, 3]", "[3, 5]"))
            .replace("'corpus/", "'../corpus/")
            .replace("'words", "'../words")
            .replace("'phrases", "'../phrases"),
    );
    has(&lab.ok(&format!("{ann} submit s.toml")), &["ann/s@1"]);
    has(&lab.ok(&format!("{ben} submit ben/s.toml --priority 3")), &["ben/s@1"]);
    has(&lab.fails(&format!("{vi} submit s.toml")), &["role viewer"]);
    has(&lab.fails(&format!("{ben} cancel ann/s")), &["sweeps of others"]);
    has(&lab.fails(&format!("{ann} gc")), &["for admins"]);

    // The other coordinator learns of the revocation from the database alone.
    let mut dismissed = lab.worker(&second, &format!("{old} SEMSWEEP_DRILL=slow=600000:score"), "");
    lab.until_jobs(2, "stage = 'score' AND state = 'running'");
    lab.ok(&format!("{root} token revoke old"));
    assert!(!dismissed.end().success());
    has(&dismissed.log(), &["revoked"]);

    lab.ok(&format!("{ben} cancel s"));
    lab.ok(&format!("{ben} delete s"));
    let _worker = lab.worker(&second, &format!("{new} SEMSWEEP_DRILL=slow=200:score"), "");
    has(&lab.ok(&format!("{root} gc --dry-run")), &["Would free"]);
    assert!(!lab.ok(&format!("{root} gc")).contains("Freed 0 jobs"));
    lab.ok(&format!("{ann} submit s.toml --wait"));
    assert_eq!(
        (lab.ok(&format!("{vi} results s --format csv")), lab.jobs("stage = 'ingest' AND attempt = 1")),
        (UNDISTURBED.clone(), 3)
    );
    has(&lab.ok(&format!("{root} check")), &["Faults: 0"]);

    has(&lab.ok(&format!("{vi} copy --to backup.db --artifacts")), &["Copied ann/s@1, with 96 of 96"]);
    for command in ["results ann/s", "select ann/s --on words+phrases", "select ann/s --on words --method cv"] {
        assert_eq!(lab.ok(&format!("{command} --db backup.db")), lab.ok(&format!("{vi} {command}")));
    }
    lab.ok(&format!("{root} delete ann/s"));
    lab.ok(&format!("{root} gc"));
    lab.ok(&format!("{root} copy --db backup.db --to {second} --artifacts"));
    assert_eq!(lab.ok(&format!("{ann} results s --format csv")), *UNDISTURBED);
    has(&lab.ok(&format!("{root} check")), &["Faults: 0"]);
}

#[test]
#[ignore = "needs openssl and libfaketime"]
fn a_wrong_certificate_is_explained() {
    let lab = Lab::new();
    ["tls", "other"].into_iter().for_each(|folder| make_certificates(&lab, folder, "localhost"));
    has(
        &lab.fails("coordinator --tls-cert tls/server.pem --tls-key other/server.key"),
        &["other/server.key is not the private key of tls/server.pem"],
    );
    has(&lab.fails("coordinator --tls-cert tls/server.key --tls-key tls/server.key"), &["holds no certificate"]);
    let web = free_port();
    let (secure, plain) = (
        lab.coordinator("", &format!("--tls-cert tls/server.pem --tls-key tls/server.key --web {web}")),
        lab.coordinator("", ""),
    );
    let named = secure.address.replace("127.0.0.1", "localhost");
    let cases = [
        (
            format!("status --coordinator https://{named} --tls-ca other/ca.pem"),
            "not signed by a CA that is trusted here",
        ),
        (format!("status --coordinator https://{} --tls-ca tls/ca.pem", secure.address), "is for another host"),
        (
            format!("faketime -f +4000d semsweep status --coordinator https://{named} --tls-ca tls/ca.pem"),
            "has expired",
        ),
        (format!("status --coordinator http://{named}"), "begins with https://"),
        (format!("status --coordinator https://{} --tls-ca tls/ca.pem", plain.address), "does not speak TLS"),
    ];
    for (mut process, words) in cases.map(|(line, words)| (lab.start(&line), words)) {
        assert!(!process.end().success());
        has(&process.log(), &[words]);
    }
    let mut curl = std::process::Command::new("curl");
    let page = curl
        .args(["-sS", "--noproxy", "*", "--cacert"])
        .arg(lab.path("tls/ca.pem"))
        .arg(format!("https://localhost:{web}/"))
        .output()
        .unwrap();
    has(&String::from_utf8_lossy(&page.stdout), &["no sweeps yet"]);
}

#[test]
fn a_small_sweep_starts_at_once_behind_a_colleagues_large_one() {
    let lab = Lab::new();
    lab.write("t.toml", data::sweep(DATASETS, "window = 7"));
    lab.ok(r#"'SEMSWEEP_DRILL_JOBS=[{"name": "large", "count": 3000, "busy_ms": 50}]' submit s.toml --priority 100"#);
    let coordinator = lab.coordinator("", "");
    let _worker = lab.worker(&coordinator.address, "", "--threads 1");
    lab.until_jobs(1, "state = 'done'");
    lab.ok("LOGNAME=ben submit t.toml --wait");
    let before = "started_at < (SELECT MAX(started_at) FROM jobs WHERE stage = 'score') AND started_at > (SELECT MAX(submitted_at) FROM revisions)";
    assert!(lab.jobs(&format!("stage = 'drill' AND {before}")) <= 3 * lab.jobs("stage <> 'drill' AND attempt > 0"));
}
