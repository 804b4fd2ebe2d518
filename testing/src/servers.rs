use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{Process, until};

/// From below the range that the system gives to outgoing connections, so it stays free while its server restarts.
pub fn free_port() -> u16 {
    until("a port is free", || {
        Some(rand::random_range(10_000..30_000)).filter(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok())
    })
}

fn script(name: &str) -> Command {
    Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../scripts").join(name))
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

    pub fn restart(&self) {
        self.restart_with(&[]);
    }

    /// With a certificate and its key, it has TLS from then on.
    pub fn restart_with(&self, tls: &[std::path::PathBuf]) {
        let output = script("postgres")
            .arg("start")
            .arg(self.folder.path())
            .arg(self.port.to_string())
            .args(tls)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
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

    /// Without keys, an S3 client would ask the cloud's metadata address for some.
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
