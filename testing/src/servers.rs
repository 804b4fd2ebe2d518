use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::process::Process;
use crate::waiting::until;

/// From below the range that the system gives to outgoing connections, so it stays free while its server restarts.
pub fn free_port() -> u16 {
    // A server takes a while to listen, so a port that was given out may look free.
    static GIVEN: std::sync::Mutex<Vec<u16>> = std::sync::Mutex::new(Vec::new());
    until("a port is free", || {
        let (port, mut given) = (rand::random_range(10_000..30_000), GIVEN.lock().unwrap());
        let is_free = !given.contains(&port) && TcpListener::bind(("127.0.0.1", port)).is_ok();
        given.push(port);
        is_free.then_some(port)
    })
}

fn script(name: &str) -> Command {
    Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../scripts").join(name))
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().into()
}

pub struct Postgres {
    folder: TempDir,
    port: u16,
}

impl Postgres {
    pub fn start() -> Self {
        let server = Self { folder: TempDir::new().unwrap(), port: free_port() };
        server.restart();
        server
    }

    /// Of a database that does not exist until semsweep makes it.
    pub fn url(&self, database: &str) -> String {
        format!("postgres://semsweep@127.0.0.1:{}/{database}", self.port)
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    /// As libpq writes a URL that leads through the socket in its folder.
    pub fn socket_url(&self, database: &str) -> String {
        format!("postgres://semsweep@/{database}?host={}&port={}", self.folder.path().display(), self.port)
    }

    /// A server that copies this one, and takes no writes until it is promoted.
    pub fn standby(&self) -> Self {
        let standby = Self { folder: TempDir::new().unwrap(), port: free_port() };
        succeed(script("postgres").arg("follow").arg(standby.folder.path()).arg(self.url("postgres")));
        standby.restart();
        standby
    }

    pub fn promote(&self) {
        succeed(script("postgres").arg("promote").arg(self.folder.path()));
    }

    /// What psql prints for some commands, without headings.
    pub fn psql(&self, database: &str, commands: &str) -> String {
        succeed(Command::new("psql").args([&self.url(database), "-qAt", "-v", "ON_ERROR_STOP=1", "-c", commands]))
    }

    pub fn restore_dump(&self, of: &str, to: &str) {
        self.psql("postgres", &format!("CREATE DATABASE {to}"));
        succeed(Command::new("sh").args(["-c", "pg_dump \"$0\" | psql -q \"$1\"", &self.url(of), &self.url(to)]));
    }

    pub fn restart(&self) {
        self.restart_with(&[]);
    }

    /// With a certificate and its key, it has TLS from then on.
    pub fn restart_with(&self, tls: &[std::path::PathBuf]) {
        succeed(script("postgres").arg("start").arg(self.folder.path()).arg(self.port.to_string()).args(tls));
    }

    pub fn crash(&self) {
        drop(script("postgres").arg("stop").arg(self.folder.path()).output());
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}

/// Has a bucket named `test`.
pub struct S3 {
    pub process: Process,
    port: u16,
    _folder: TempDir,
}

impl S3 {
    pub fn start() -> Self {
        let (folder, ports) = (TempDir::new().unwrap(), [(); 8].map(|()| free_port()));
        let mut process = Process::start(script("s3").arg(folder.path()).args(ports.map(|port| port.to_string())));
        until("S3 is up", || {
            assert!(!process.has_ended(), "the S3 server did not start; WEED names its program");
            folder.path().join("ready").exists().then_some(())
        });
        Self { process, port: ports[0], _folder: folder }
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub fn variables(&self) -> Vec<(&'static str, String)> {
        let fixed = [
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "test"),
            ("AWS_ALLOW_HTTP", "true"),
            ("NO_PROXY", "127.0.0.1"),
        ];
        let endpoint = ("AWS_ENDPOINT", format!("http://127.0.0.1:{}", self.port));
        fixed.map(|(name, value)| (name, value.to_owned())).into_iter().chain([endpoint]).collect()
    }
}
