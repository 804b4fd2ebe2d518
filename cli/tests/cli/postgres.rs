//! Postgres as labs run it: over a network that goes silent, with a standby, behind PgBouncer, and read-only.

use semsweep_testing::{Proxy, Relay, until};

use crate::data::{self, DATASETS};
use crate::lab::*;

const SLOW: &str = "SEMSWEEP_DRILL=slow=300:";
const LISTENERS: &str = "SELECT COUNT(*) FROM pg_stat_activity WHERE query LIKE 'LISTEN%'";

#[test]
#[ignore = "needs Postgres"]
fn connections_that_go_silent_are_given_up_and_made_again() {
    let lab = Lab::on_postgres();
    let relay = Relay::to(&lab.postgres.as_ref().unwrap().address());
    let token = format!("SEMSWEEP_TOKEN={}", lab.token("all", "admin"));
    let mut coordinator = lab.coordinator("", &format!("{SHORT_LEASE} --db postgres://semsweep@{}/lab", relay.address));
    let _worker = lab.worker(&coordinator.address, &format!("{token} {SLOW}"), "");
    lab.ok("submit s.toml");
    lab.until_jobs(1, "state = 'running' AND stage = 'count'");
    relay.toggle_silence();
    coordinator.process.says("no answer within");
    // The tokens are still known, and no call queues behind the attempt to read them.
    has(&lab.fails(&format!("SEMSWEEP_TOKEN=wrong status --coordinator {}", coordinator.address)), &["does not know"]);
    relay.toggle_silence();
    lab.ends_undisturbed();
    // The first listener's server process has not been told that its client is gone.
    until("the coordinator listens again", || (lab.count(LISTENERS) == 2).then_some(()));
    assert_eq!(lab.jobs("failures > 0"), 0);
}

#[test]
#[ignore = "needs Postgres"]
fn a_query_that_waits_for_longer_than_a_lease_is_not_taken_for_silence() {
    let lab = Lab::on_postgres();
    let coordinator = lab.coordinator("", SHORT_LEASE);
    lab.write("locked", "");
    let mut holder = lab.start("SEMSWEEP_DRILL_WAIT=locked gc");
    holder.says("waiting at locked");
    let mut submission = lab.start(&format!("submit s.toml --coordinator {}", coordinator.address));
    std::thread::sleep(2 * LEASE);
    lab.remove("locked");
    assert!(submission.end().success() && !submission.log().contains("trying again"));
}

#[test]
#[ignore = "needs Postgres"]
fn a_frozen_coordinator_loses_its_lock() {
    let lab = Lab::on_postgres();
    let mut frozen = lab.coordinator("SEMSWEEP_DRILL_WAIT=locked", SHORT_LEASE);
    lab.write("locked", "");
    let _gc = lab.start(&format!("gc --coordinator {}", frozen.address));
    frozen.process.says("waiting at locked");
    frozen.process.signal(semsweep_testing::Signal::SIGSTOP);
    lab.ok("run s.toml");
    lab.ends_undisturbed();
}

#[test]
#[ignore = "needs Postgres"]
fn work_goes_on_with_a_promoted_standby() {
    let mut lab = Lab::on_postgres();
    lab.ok("submit s.toml");
    let standby = lab.postgres.as_ref().unwrap().standby();
    has(&lab.ok(&format!("status s --db {}", standby.url("lab"))), &["running, 0 of 96"]);
    has(&lab.fails(&format!("pause s --db {}", standby.url("lab"))), &["is read-only here"]);

    let relay = Relay::to(&lab.postgres.as_ref().unwrap().address());
    let both =
        format!("postgres://semsweep@{},{}/lab?target_session_attrs=read-write", standby.address(), relay.address);
    let coordinator = lab.coordinator("", &format!("{SHORT_LEASE} --db {both}"));
    let _worker = lab.worker(&coordinator.address, SLOW, "");
    lab.until_jobs(1, "state = 'done' AND stage = 'count'");
    // The old primary does not say that it has gone, and the standby has missed its last commits.
    standby.psql("lab", "ALTER SYSTEM SET primary_conninfo = ''");
    standby.psql("lab", "SELECT pg_reload_conf()");
    lab.until_jobs(4, "state = 'done' AND stage = 'count'");
    relay.toggle_silence();
    standby.promote();
    lab.variables = vec![("SEMSWEEP_DB", standby.url("lab"))];
    let _old = lab.postgres.replace(standby);
    lab.ends_undisturbed();
    has(&lab.ok("check"), &["Faults: 0"]);
    assert!(!lab.ok("gc").contains("is a copy"));
}

#[test]
#[ignore = "needs Postgres and PgBouncer"]
fn pgbouncer_works_in_session_mode_and_is_refused_in_the_others() {
    let lab = Lab::on_postgres();
    let server = lab.postgres.as_ref().unwrap();
    server.psql("postgres", "CREATE DATABASE lab");
    for mode in ["transaction", "statement"] {
        let proxy = Proxy::pgbouncer(server, mode);
        has(
            &lab.fails(&format!("run s.toml --db postgres://semsweep@{}/lab", proxy.address)),
            &["pool_mode = session"],
        );
    }
    let proxy = Proxy::pgbouncer(server, "session");
    let through = format!("--db postgres://semsweep@{}/lab", proxy.address);
    let coordinator = lab.coordinator("", &through);
    let _worker = lab.worker(&coordinator.address, "", "");
    lab.ok(&format!("submit s.toml {through}"));
    lab.ends_undisturbed();
}

#[test]
#[ignore = "needs Postgres"]
fn a_socket_and_a_role_that_may_only_read_work_and_an_empty_database_is_no_store() {
    let lab = Lab::on_postgres();
    let server = lab.postgres.as_ref().unwrap();
    lab.ok(&format!("run s.toml --db {}", server.socket_url("lab")));
    server.psql("lab", "CREATE ROLE guest LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO guest");
    let as_guest = format!("--db {}", server.url("lab").replace("semsweep@", "guest@"));
    for command in ["results s", "status", "compare s --on words", "check"] {
        assert_eq!(lab.ok(&format!("{command} {as_guest}")), lab.ok(command));
    }
    lab.write("t.toml", data::sweep(DATASETS, ""));
    has(&lab.fails(&format!("run t.toml {as_guest}")), &["is read-only here"]);

    server.psql("postgres", "CREATE DATABASE empty");
    for command in ["check", "check --repair"] {
        has(&lab.fails(&format!("{command} --db {}", server.url("empty"))), &["is not a store"]);
    }
    assert_eq!(server.psql("empty", "SELECT COUNT(*) FROM pg_tables WHERE schemaname = 'public'"), "0");
}
