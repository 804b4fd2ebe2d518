//! A researcher's folder, with a store and the means to run commands there.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use semsweep_testing::{Postgres, Process, free_port, until};
use tempfile::TempDir;

use crate::data;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_semsweep");
/// For the tests that are about leases. The others have the default, which no slow machine runs into.
pub const LEASE: Duration = Duration::from_secs(3);
pub const SHORT_LEASE: &str = "--lease 3";

pub type Row = BTreeMap<String, String>;

/// The results of the sweep `s` when nothing goes wrong, with each file in one chunk.
pub static UNDISTURBED: LazyLock<String> = LazyLock::new(|| {
    let lab = Lab::new();
    lab.ok("SEMSWEEP_DRILL_CHUNK_TOKENS=1000000 run s.toml");
    let results = lab.results("s");
    assert_eq!(results.lines().count(), 1 + data::SCORES);
    results
});

pub struct Lab {
    folder: TempDir,
    pub postgres: Option<Postgres>,
    pub variables: Vec<(&'static str, String)>,
}

pub struct Coordinator {
    pub process: Process,
    pub address: String,
}

impl Lab {
    pub fn new() -> Self {
        let lab = Self { folder: TempDir::new().unwrap(), postgres: None, variables: Vec::new() };
        lab.write("corpus/a.conllu", data::corpus(1, 300));
        lab.write("corpus/b.conllu", data::corpus(2, 200));
        lab.write("corpus/c.conllu.zst", zstd::encode_all(data::corpus(3, 400).as_bytes(), 1).unwrap());
        lab.write("words.csv", data::word_pairs(1));
        lab.write("phrases.csv", data::phrase_pairs(false));
        lab.write("s.toml", data::sweep(data::DATASETS, data::GRID));
        lab
    }

    pub fn on_postgres() -> Self {
        let postgres = Postgres::start();
        let variables = vec![("SEMSWEEP_DB", postgres.url("lab"))];
        Self { postgres: Some(postgres), variables, ..Self::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// `line` is split as a shell would. It may start with variables, and `semsweep` stands for the program in a
    /// line that starts with another.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let (variables, words) = words.split_at(words.iter().take_while(|word| word.contains('=')).count());
        let is_wrapped = words.iter().any(|word| word == "semsweep");
        let mut command = Command::new(if is_wrapped { &words[0] } else { PROGRAM });
        command.args(
            words[usize::from(is_wrapped)..]
                .iter()
                .map(|word| OsStr::new(if word == "semsweep" { PROGRAM } else { word })),
        );
        command.current_dir(self.folder.path()).env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", self.folder.path()).env("LOGNAME", "ada").env("SEMSWEEP_DRILL_CHUNK_TOKENS", "300");
        command.envs(self.variables.clone()).envs(variables.iter().filter_map(|variable| variable.split_once('=')));
        command
    }

    /// Standard output and standard error.
    #[track_caller]
    pub fn output(&self, line: &str, should_succeed: bool) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(i32::from(!should_succeed)), "{line}\n{out}\n{errors}");
        (out, errors)
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.output(line, true).0
    }

    #[track_caller]
    pub fn fails(&self, line: &str) -> String {
        self.output(line, false).1
    }

    #[track_caller]
    pub fn rows(&self, line: &str) -> Vec<Row> {
        parse(&self.ok(&format!("{line} --format csv")))
    }

    pub fn results(&self, sweep: &str) -> String {
        self.ok(&format!("results {sweep} --format csv"))
    }

    pub fn token(&self, name: &str, role: &str) -> String {
        self.ok(&format!("token create {name} --role {role}")).trim().into()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn rename(&self, from: &str, to: &str) {
        std::fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove(&self, name: &str) {
        std::fs::remove_file(self.path(name)).unwrap();
    }

    /// Runs a line of a shell script, in which `semsweep` is the program.
    #[track_caller]
    pub fn shell(&self, line: &str) -> String {
        self.ok(&format!(
            "bash -c {} semsweep",
            shlex::try_quote(&format!("semsweep() {{ \"$0\" \"$@\"; }}; {line}")).unwrap()
        ))
    }

    pub fn start(&self, line: &str) -> Process {
        Process::start(&mut self.command(line))
    }

    /// `before` goes before the command's name.
    pub fn coordinator_at(&self, address: &str, before: &str, flags: &str) -> Coordinator {
        let mut process = self.start(&format!("{before} coordinator --listen {address} {flags}"));
        process.says("listening on");
        Coordinator { process, address: address.into() }
    }

    pub fn coordinator(&self, before: &str, flags: &str) -> Coordinator {
        self.coordinator_at(&format!("127.0.0.1:{}", free_port()), before, flags)
    }

    /// Has two threads, unless `flags` say otherwise, and a cache of its own.
    pub fn worker(&self, addresses: &str, before: &str, flags: &str) -> Process {
        let threads = if flags.contains("--threads") { "" } else { "--threads 2" };
        self.start(&format!(
            "XDG_CACHE_HOME={} {before} worker --coordinator {addresses} {threads} {flags}",
            self.path(&format!("cache-{}", free_port())).display()
        ))
    }

    pub fn count(&self, query: &str) -> i64 {
        use sqlx::Connection;
        sqlx::any::install_default_drivers();
        let url = self
            .postgres
            .as_ref()
            .map_or_else(|| format!("sqlite://{}", self.path("semsweep.db").display()), |server| server.url("lab"));
        let ask = async {
            let mut connection = sqlx::AnyConnection::connect(&url).await.unwrap();
            let count = sqlx::query_scalar(sqlx::AssertSqlSafe(query)).fetch_optional(&mut connection).await.unwrap();
            connection.close().await.unwrap();
            count.unwrap_or(0)
        };
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(ask)
    }

    pub fn jobs(&self, condition: &str) -> i64 {
        self.count(&format!("SELECT COUNT(*) FROM jobs WHERE {condition}"))
    }

    #[track_caller]
    pub fn until_jobs(&self, least: i64, condition: &str) {
        until(condition, || (self.jobs(condition) >= least).then_some(()));
    }

    #[track_caller]
    pub fn until_status_says(&self, text: &str) -> String {
        until(text, || Some(self.ok("status s")).filter(|status| status.contains(text)))
    }

    /// Waits for the sweep `s`, which must end with exactly the scores of an undisturbed run.
    #[track_caller]
    pub fn ends_undisturbed(&self) {
        self.until_status_says(": done");
        assert_eq!(self.results("s"), *UNDISTURBED);
    }
}

pub fn parse(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// Every file below a folder.
pub fn files(folder: PathBuf) -> Vec<PathBuf> {
    glob::glob(&format!("{}/**/*", folder.display())).unwrap().flatten().filter(|path| path.is_file()).collect()
}

#[track_caller]
pub fn has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

/// The status, headers and body of a reply. It follows no redirect.
pub fn http(method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> (u16, String, String) {
    let agent =
        ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None).build().new_agent();
    let request = ureq::http::Request::builder().method(method.to_uppercase().as_str()).uri(url);
    let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let reply =
        if method == "get" { agent.run(request.body(()).unwrap()) } else { agent.run(request.body(body).unwrap()) };
    let mut reply = reply.unwrap();
    (reply.status().as_u16(), format!("{:?}", reply.headers()), reply.body_mut().read_to_string().unwrap())
}

/// The roles of pieces, as the column `made` has them.
pub const UPLOAD: u8 = 0;
pub const REPEATABLE: u8 = 1;
pub const CHECKPOINT: u8 = 3;
