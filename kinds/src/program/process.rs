//! Starts a program in a process group of its own, watches it, and leaves none of its processes behind.

use std::io::{self, PipeReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};
use semsweep_jobs::{Failure, Host};

use super::output::{MOST_BYTES, Printed};
use super::{Program, environment};

/// From SIGTERM to SIGKILL. With it, a worker still stops within the ten seconds that schedulers commonly allow.
const GRACE: Duration = Duration::from_secs(5);
const LOOK_INTERVAL: Duration = Duration::from_millis(50);
const LOG_INTERVAL: Duration = Duration::from_secs(2);
/// For the last of its output, after it has ended.
const DRAINING: Duration = Duration::from_secs(1);

/// The variable that every process of a job inherits. The watchdog looks for it too.
const MARK: &str = "SEMSWEEP_JOB";

pub(super) enum Ending {
    Exited(ExitStatus),
    Stopped,
    TimedOut(Duration),
    /// It printed too much.
    Flooded,
}

enum Event {
    Printed(Vec<u8>),
    Ended,
}

/// A small shell script beside the program, which cleans up if the worker dies. It gets no text of the user's.
struct Watchdog(Child);

impl Watchdog {
    fn start(folder: &Path) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", include_str!("watchdog.sh"), "semsweep-watchdog"]).arg(folder).process_group(0);
        shell.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    fn tell(&mut self, line: impl std::fmt::Display) {
        let _it_has_been_killed = self.0.stdin.as_mut().map(|pipe| pipe.write_all(format!("{line}\n").as_bytes()));
    }
}

impl Drop for Watchdog {
    /// Waiting closes its pipe.
    fn drop(&mut self) {
        let _it_has_been_killed = self.0.wait();
    }
}

fn start(program: &Program, folder: &Path, threads: usize) -> io::Result<(Child, PipeReader)> {
    let (name, arguments) = program.code.command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let (reader, writer) = io::pipe()?;
    let mut command = if name.contains('/') { Command::new(folder.join(name)) } else { Command::new(name) };
    command.args(arguments).current_dir(folder).process_group(0);
    environment::set(&mut command, threads);
    command.env(MARK, folder).env("PWD", folder);
    Ok((command.stdin(Stdio::null()).stderr(writer.try_clone()?).stdout(writer).spawn()?, reader))
}

/// Children that have left the program's group still have its mark, where Linux shows that.
fn kill_strays(folder: &Path) {
    let mark = [MARK.as_bytes(), b"=", folder.as_os_str().as_encoded_bytes()].concat();
    let is_marked = |variables: Vec<u8>| variables.split(|&byte| byte == 0).any(|variable| variable == mark);
    for process in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Some(pid) = process.file_name().to_str().and_then(|name| Pid::from_raw(name.parse().ok()?))
            && std::fs::read(process.path().join("environ")).is_ok_and(is_marked)
        {
            let _it_has_ended = kill_process(pid, Signal::KILL);
        }
    }
}

/// Threads that end by themselves once the program's processes have.
fn listen(group: Pid, mut output: PipeReader, events: SyncSender<Event>) {
    let printing = events.clone();
    std::thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = output.read(&mut buffer)
            && printing.send(Event::Printed(buffer[..length].into())).is_ok()
        {}
    });
    // It is not reaped yet, so that no other process can get the number of its group.
    std::thread::spawn(move || {
        let wait = || waitid(WaitId::Pid(group), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
        while matches!(wait(), Err(rustix::io::Errno::INTR)) {}
        events.send(Event::Ended)
    });
}

/// Returns when the program has ended, or has had its time to. Gives why it was told to, if it was.
fn watch(
    program: &Program,
    group: Pid,
    events: &Receiver<Event>,
    printed: &mut Printed,
    host: &Host,
) -> Option<Ending> {
    let (start, mut told) = (Instant::now(), None::<(Instant, Ending)>);
    let (mut logged_at, mut logged_bytes) = (start, 0);
    loop {
        match events.recv_timeout(LOOK_INTERVAL) {
            Ok(Event::Printed(bytes)) => printed.add(&bytes),
            Ok(Event::Ended) => return told.map(|(_, why)| why),
            Err(_) => {}
        }
        if printed.bytes > MOST_BYTES {
            return Some(Ending::Flooded);
        } else if printed.bytes > logged_bytes && logged_at.elapsed() > LOG_INTERVAL {
            (logged_at, logged_bytes) = (Instant::now(), printed.bytes);
            host.worker.keep_log(printed.text());
            host.worker.report(0.0);
        }
        let timeout = program.terms.timeout.filter(|&limit| start.elapsed() > limit).map(Ending::TimedOut);
        match (&told, host.input.is_stopped().then_some(Ending::Stopped).or(timeout)) {
            (Some((since, _)), _) if since.elapsed() > GRACE => return told.map(|(_, why)| why),
            (None, Some(why)) => {
                let _it_has_ended = kill_process_group(group, Signal::TERM);
                told = Some((Instant::now(), why));
            }
            _ => {}
        }
    }
}

pub(super) fn run(program: &Program, folder: &Path, threads: usize, host: &Host) -> Result<(Ending, Printed), Failure> {
    let mut watchdog =
        Watchdog::start(folder).map_err(|error| Failure::Other(format!("/bin/sh cannot be started: {error}")))?;
    let (mut child, output) = start(program, folder, threads).map_err(|error| {
        let name = program.code.command.first().map_or("", String::as_str);
        Failure::Other(match error.kind() {
            io::ErrorKind::NotFound => format!(
                "the command {name:?}, or the interpreter that its first line names, was not found on the worker. Install it \
                 there, or list it in `files` and begin its name with ./"
            ),
            _ => format!("the command {name:?} cannot be started: {error}"),
        })
    })?;
    let (group, (sender, events), mut printed) = (Pid::from_child(&child), sync_channel(4), Printed::default());
    watchdog.tell(child.id());
    listen(group, output, sender);
    let why = watch(program, group, &events, &mut printed, host);
    let _it_has_ended = kill_process_group(group, Signal::KILL);
    kill_strays(folder);
    watchdog.tell("alive");
    drop(watchdog);
    let deadline = Instant::now() + DRAINING;
    while let Some(Ok(event)) = deadline.checked_duration_since(Instant::now()).map(|left| events.recv_timeout(left)) {
        if let Event::Printed(bytes) = event {
            printed.add(&bytes);
        }
    }
    host.worker.keep_log(printed.text());
    let status = child.kill().and_then(|()| child.wait()).map_err(|error| Failure::Other(error.to_string()))?;
    Ok((why.unwrap_or(Ending::Exited(status)), printed))
}
