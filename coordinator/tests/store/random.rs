//! Seeded sequences of everything that can happen to a store.

use std::collections::HashMap;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use semsweep_coordinator::Error;
use semsweep_jobs::blob::piece_path;
use semsweep_proto::manage_request::Action;
use semsweep_proto::progress::State;
use semsweep_proto::report::Outcome;

use crate::bench::*;

const SEEDS: u64 = 4;
const STEPS: usize = 250;
const SWEEPS: [&str; 3] = ["a", "b", "c"];

pub async fn invariants_hold_after_every_step(site: &Site) {
    for seed in 0..SEEDS {
        let (name, random) = (format!("s{seed}"), &mut StdRng::seed_from_u64(seed));
        let (bench, mut workers, mut attempts) =
            (site.open(&name).await, ["x", "y", "z"].map(Pretender::new), HashMap::new());
        for step in 0..STEPS {
            let (worker, sweep) = (&mut workers[random.random_range(0..3)], SWEEPS[random.random_range(0..3)]);
            let (kind, job) = (random.random_range(0..100), worker.jobs.choose(random).cloned());
            match (kind, job) {
                (0..8, _) => {
                    let sizes = [random.random_range(1..3), 3];
                    bench.submit(sweep, random.random_range(1..4), &sizes, &[random.random_range(1..4), 4]).await;
                }
                (8..48, Some(job)) => {
                    for _ in 0..random.random_range(1..3) {
                        bench.report(worker, &job, bench.success(&job).await).await;
                    }
                }
                (48..54, Some(job)) => drop(bench.report(worker, &job, fault(random.random_bool(0.2))).await),
                (54..58, Some(job)) => {
                    if let Some(input) = crate::bench::main_input(&job) {
                        drop(std::fs::write(site.folder.path().join(&name).join(piece_path(input)), "damage"));
                        assert!(matches!(bench.store.get_piece(input).await, Err(Error::NotFound(_))));
                        bench.report(worker, &job, Outcome::LostInput(input.to_string())).await;
                    }
                }
                (58..63, _) => bench.expire(worker).await,
                (63..65, _) => bench.store.leave(&worker.info.id).await.unwrap(),
                (65..68, _) => {
                    worker.jobs.pop();
                    bench.heartbeat(worker).await;
                }
                (68..80, _) => {
                    let actions = [
                        Action::Pause,
                        Action::Cancel,
                        Action::Delete,
                        Action::Resume,
                        Action::Resume,
                        Action::Retry,
                        Action::Retry,
                    ];
                    let outcome = bench.manage(sweep, *actions.choose(random).unwrap()).await;
                    assert!(matches!(outcome, Ok(_) | Err(Error::NotFound(_))));
                }
                (80..83, _) => drop(bench.gc(false).await),
                _ => {
                    for attempt in
                        bench.claim(worker, random.random_range(1..4)).await.iter().filter_map(|job| job.attempt)
                    {
                        assert!(attempts.insert(attempt.job, attempt.number) < Some(attempt.number));
                    }
                }
            }
            assert_eq!(
                bench.store.broken_invariants().await.unwrap(),
                [""; 0],
                "seed {seed}, step {step}, kind {kind}"
            );
        }

        for worker in &workers {
            bench.store.leave(&worker.info.id).await.unwrap();
        }
        let mut revisions = Vec::new();
        for sweep in SWEEPS {
            revisions
                .extend(bench.manage(sweep, Action::Resume).await.map(|reply| reply.revisions).unwrap_or_default());
            drop(bench.manage(sweep, Action::Retry).await);
        }
        bench.drain().await;
        assert!(!revisions.is_empty());
        for revision in revisions {
            let name = revision.to_string();
            assert_eq!(
                (bench.progress(&name).await.state(), bench.checked_scores(&name).await),
                (State::Done, revision.scores)
            );
        }
    }
}
