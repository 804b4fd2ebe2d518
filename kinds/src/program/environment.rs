//! A program gets its worker's environment, which tells it where its tools are, but none of the secrets in it.

use std::process::Command;

/// semsweep's own settings, and those of its database and its bucket.
const OWN_PREFIXES: [&str; 4] = ["SEMSWEEP_", "PG", "POSTGRES", "AWS_"];
const SECRET_WORDS: [&str; 9] =
    ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASS", "CREDENTIALS", "KEY", "APIKEY", "AUTH"];
/// Numerical libraries take these for the number of threads that they may use.
const THREAD_COUNTS: [&str; 4] = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"];

fn is_secret(name: &str, value: &str) -> bool {
    let name = name.to_uppercase();
    let login = value.split_once("://").and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@'));
    OWN_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.split('_').any(|word| SECRET_WORDS.contains(&word))
        || ["ssw_", "postgres://", "postgresql://"].iter().any(|mark| value.contains(mark))
        || login.is_some_and(|(login, _)| login.contains(':'))
}

/// `PATH` is left alone: a command with a changed one is started by copying the whole worker, which is slow.
pub(super) fn set(command: &mut Command, threads: usize) {
    for (name, value) in std::env::vars_os() {
        if is_secret(&name.to_string_lossy(), &value.to_string_lossy()) {
            command.env_remove(name);
        }
    }
    command.envs(THREAD_COUNTS.map(|name| (name, threads.to_string())));
    // So that its log is up to date, and whole if it is killed.
    command.env("PYTHONUNBUFFERED", "1");
}

#[test]
fn secrets_are_known_by_their_names_and_by_their_values() {
    let secrets = [
        "SEMSWEEP_TOKEN=x",
        "PGPASSWORD=x",
        "aws_secret_access_key=x",
        "HF_TOKEN=x",
        "MINE=ssw_0",
        "PROXY=http://a:b@host/",
    ];
    let others = ["PATH=/bin", "TOKENIZERS_PARALLELISM=false", "HF_HOME=/models", "PROXY=http://host:80/a@b"];
    let is_secret = |variable: &str| variable.split_once('=').is_some_and(|(name, value)| is_secret(name, value));
    assert_eq!((secrets.map(is_secret), others.map(is_secret)), ([true; 6], [false; 4]));
}
