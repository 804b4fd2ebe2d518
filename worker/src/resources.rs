//! What this process may use: the least of what the machine, its cgroup and its Slurm allocation allow.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

fn slurm(name: &str) -> Option<u64> {
    std::env::var(name).ok()?.parse().ok().filter(|&number| number > 0)
}

fn slurm_cpus() -> Option<u64> {
    slurm("SLURM_CPUS_PER_TASK").or_else(|| slurm("SLURM_CPUS_ON_NODE"))
}

pub fn allowed_threads() -> u32 {
    // This heeds the cgroup's quota and the processors that the process is bound to.
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    cores.min(slurm_cpus().unwrap_or(cores)) as u32
}

/// `None` where the system does not say.
pub fn allowed_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    let cpus = slurm_cpus().unwrap_or(1);
    let mebibytes = slurm("SLURM_MEM_PER_NODE").or_else(|| Some(slurm("SLURM_MEM_PER_CPU")?.saturating_mul(cpus)));
    let limits =
        [cgroup.map(|limits| limits.total_memory), mebibytes.map(|mebibytes| mebibytes.saturating_mul(1 << 20))];
    Some(limits.into_iter().flatten().fold(system.total_memory(), u64::min))
}

/// Whether a folder's files are kept in memory, where they count against a cgroup's limit like the process's own.
#[cfg(target_os = "linux")]
pub fn is_in_memory(folder: &std::path::Path) -> bool {
    const TMPFS: u32 = 0x0102_1994;
    const RAMFS: u32 = 0x8584_58f6;
    rustix::fs::statfs(folder).is_ok_and(|about| [TMPFS, RAMFS].contains(&(about.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub fn is_in_memory(_: &std::path::Path) -> bool {
    false
}
