//! Coordinators, workers and clients at their everyday work.

use std::io::{Read, Write};

use itertools::Itertools;
use semsweep_testing::{Relay, free_port};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};
use tonic_reflection::pb::v1::{
    ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
    server_reflection_request::MessageRequest,
};

use crate::data::{self, DATASETS, GRID};
use crate::lab::*;

#[test]
fn every_reading_command_gives_the_same_through_a_coordinator() {
    let lab = Lab::new();
    let coordinator = lab.coordinator("", "");
    // Nothing listens on the first address.
    let addresses = format!("127.0.0.1:{},http://{}", free_port(), coordinator.address);
    has(&lab.ok(&format!("submit s.toml --coordinator {addresses}")), &["Submitted ada/s@1"]);
    has(&lab.ok("status s"), &["no worker is connected"]);
    std::fs::rename(lab.path("corpus"), lab.path("away")).unwrap();
    assert!(lab.worker(&addresses, "", "--idle-timeout 3").end().success());
    has(&lab.ok(&format!("status s --watch --coordinator {addresses}")), &["done, 96 of 96"]);
    lab.ends_undisturbed();
    std::fs::rename(lab.path("away"), lab.path("corpus")).unwrap();

    let commands = [
        "plan s.toml",
        "status",
        "status s --format json",
        "results s",
        "results s --items --where window=2",
        "select s --on words --method cv",
        "ablate s --on words+phrases",
        "transfer s --from words --to phrases",
        "compare s --on phrases",
        "mrds s --on words",
        "gc --dry-run",
    ];
    for command in commands {
        assert_eq!(lab.ok(&format!("SEMSWEEP_COORDINATOR={addresses} {command}")), lab.ok(command));
    }
}

#[test]
fn a_coordinator_has_health_reflection_metrics_and_json_logs() {
    let (lab, metrics) = (Lab::new(), format!("127.0.0.1:{}", free_port()));
    has(&lab.fails("coordinator --listen 0.0.0.0:0"), &["--trusted-network"]);
    let coordinator = lab.coordinator("", &format!("--metrics {metrics}"));
    let worker = lab.worker(&coordinator.address, "", "--log-format json");
    has(&lab.ok(&format!("submit s.toml --wait --coordinator {}", coordinator.address)), &["The best models"]);

    let lines = worker.log().lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()).collect_vec();
    let finished = lines.iter().filter(|line| line["message"].as_str().unwrap().starts_with("finished")).collect_vec();
    assert!(finished.iter().all(|line| line["span"]["job"].is_u64() && line["span"]["attempt"] == 1));
    assert_eq!(finished.len() as i64, lab.jobs("attempt > 0"));

    let (mut connection, mut page) = (std::net::TcpStream::connect(metrics).unwrap(), String::new());
    connection.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
    connection.read_to_string(&mut page).unwrap();
    has(
        &page,
        &[&format!("semsweep_attempts_ended_total{{outcome=\"done\"}} {}", finished.len()), "semsweep_workers 1"],
    );

    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let channel = tonic::transport::Endpoint::from_shared(format!("http://{}", coordinator.address))
            .unwrap()
            .connect()
            .await
            .unwrap();
        let health = HealthClient::new(channel.clone()).check(HealthCheckRequest::default()).await.unwrap();
        assert_eq!(health.get_ref().status(), ServingStatus::Serving);
        let request = ServerReflectionRequest {
            host: String::new(),
            message_request: Some(MessageRequest::ListServices(String::new())),
        };
        let mut replies = ServerReflectionClient::new(channel)
            .server_reflection_info(futures::stream::iter([request]))
            .await
            .unwrap()
            .into_inner();
        has(&format!("{:?}", replies.message().await.unwrap()), &["semsweep.v1.Sweeps", "semsweep.v1.Jobs"]);
    });
}

#[test]
fn a_broken_upload_repeats_only_what_is_missing() {
    const PIECE: u64 = 16 << 20;
    let lab = Lab::new();
    lab.write("large.txt", (0..6).map(|piece| format!("{piece} ").repeat(PIECE as usize / 2)).join(""));
    lab.write("s.toml", data::sweep(DATASETS, "").replace("corpus/*", "large.txt"));
    let coordinator = lab.coordinator("", "");
    let relay = Relay::to(&coordinator.address);
    relay.break_at(6 * PIECE - 1000);
    let submit = format!("submit s.toml --coordinator {}", relay.address);
    has(&lab.output(&submit, true).1, &["sent 96.0 MiB of 96.0 MiB"]);
    // Three pieces are on their way at a time.
    let sent = relay.sent();
    assert!((6 * PIECE + PIECE / 2..10 * PIECE).contains(&sent), "{sent}");
    lab.ok(&submit);
    assert!(relay.sent() - sent < 100_000);
}

#[test]
fn a_worker_keeps_to_its_slurm_allocation() {
    let lab = Lab::new();
    let mut worker = lab
        .start(&format!("SLURM_CPUS_PER_TASK=1 SLURM_MEM_PER_CPU=300 worker --coordinator 127.0.0.1:{}", free_port()));
    assert_eq!(worker.says(" has "), "1 threads and 300.0 MiB");
}

#[test]
#[ignore = "needs Postgres"]
fn eight_workers_and_two_coordinators_do_shared_work_once() {
    let lab = Lab::on_postgres();
    // A long lease shows that idle workers hear of new work, and do not find it by asking again.
    let coordinators = [(); 2].map(|()| lab.coordinator("", "--lease 1000"));
    let _workers =
        (0..8).map(|number| lab.worker(&coordinators[number % 2].address, "SEMSWEEP_DRILL=slow=30:", "")).collect_vec();
    lab.write("t.toml", data::sweep(DATASETS, &GRID.replace("[2, 3]", "[3, 5]").replace("'n']", "'logn']")));
    let submit = |(sweep, coordinator): (&str, &Coordinator)| {
        lab.start(&format!("submit {sweep}.toml --wait --coordinator {}", coordinator.address))
    };
    for mut submission in ["s", "t"].into_iter().zip(&coordinators).map(submit).collect_vec() {
        assert!(submission.end().success());
    }
    lab.ends_undisturbed();
    lab.ok("run t.toml --db alone.db");
    assert_eq!(lab.results("t"), lab.results("t --db alone.db"));
    assert_eq!(
        [lab.count("SELECT COUNT(*) FROM scores"), lab.jobs("attempt > 1"), lab.jobs("stage = 'ingest'")],
        [96 + 96 - 24, 0, 3]
    );

    has(&lab.fails("coordinator --listen 127.0.0.1:0 --artifacts unshared"), &["does not hold this store's artifacts"]);
    lab.write("u.toml", data::sweep(DATASETS, "window = 7"));
    assert!(submit(("u", &coordinators[0])).end().success());
    assert_eq!(lab.ok("run s.toml").lines().next(), Some("The best models of ada/s@1:"));
}

fn start_together(lab: &Lab) {
    lab.write("scores.csv", "dataset,score,k\nmen,0.5,1\n");
    let line = |number: usize| {
        if number.is_multiple_of(2) { "submit s.toml".into() } else { format!("import scores.csv --name i{number}") }
    };
    for mut command in (0..32).map(|number| lab.start(&line(number))).collect_vec() {
        assert!(command.end().success() && !command.log().contains("lock"));
    }
    assert_eq!(lab.count("SELECT COUNT(*) FROM revisions"), 17);
}

#[test]
fn thirty_two_commands_start_together_on_a_new_sqlite_file() {
    start_together(&Lab::new());
}

#[test]
#[ignore = "needs Postgres"]
fn thirty_two_commands_start_together_on_a_new_postgres_database() {
    start_together(&Lab::on_postgres());
}
