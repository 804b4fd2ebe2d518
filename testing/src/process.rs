use std::process::{Child, Command, ExitStatus, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::NamedTempFile;

use crate::waiting::until;

/// A child process, with all its output in a log that a failing test shows.
pub struct Process {
    child: Child,
    log: NamedTempFile,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let [out, errors] = [(); 2].map(|()| log.as_file().try_clone().unwrap());
        let child = command.stdin(Stdio::null()).stdout(out).stderr(errors).spawn();
        Self { child: child.unwrap_or_else(|error| panic!("{command:?}: {error}")), log }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.log.path()).unwrap()).into()
    }

    /// Waits for a whole line with this text, and gives what follows the text there.
    #[track_caller]
    pub fn says(&mut self, text: &str) -> String {
        until(text, || {
            let (has_ended, log) = (self.has_ended(), self.log());
            let rest =
                log.split_once(text).and_then(|(_, rest)| rest.split_once('\n')).map(|(rest, _)| rest.to_owned());
            assert!(rest.is_some() || !has_ended, "it ended without saying {text:?}");
            rest
        })
    }

    pub fn signal(&mut self, signal: Signal) {
        // The id of a child that has been waited for may be another process's by now.
        if !self.has_ended() {
            kill(Pid::from_raw(self.id() as i32), signal).unwrap();
        }
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    #[track_caller]
    pub fn end(&mut self) -> ExitStatus {
        until("the process ends", || self.child.try_wait().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop((self.child.kill(), self.child.wait()));
        if std::thread::panicking() {
            let log = self.log();
            let lines: Vec<&str> = log.lines().collect();
            eprintln!(
                "--- the last lines of process {}\n{}",
                self.id(),
                lines[lines.len().saturating_sub(15)..].join("\n")
            );
        }
    }
}
