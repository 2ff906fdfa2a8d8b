//! On Unix, a family is a process group. Memory and pinning need Linux.

use std::{
    fs, io,
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
};

use nix::{
    sys::signal::{Signal, kill, killpg},
    unistd::{Pid, SysconfVar, sysconf},
};

pub struct Family {
    leader: Pid,
    /// Kills the group when its input closes, which happens even if we are killed outright.
    reaper: Child,
}

pub fn spawn(command: &mut Command, cores: &[usize]) -> io::Result<(Child, Family)> {
    // It comes first, so that no engine ever runs without one.
    let reaper = Command::new("/bin/sh")
        .args(["-c", r#"read -r group && { read -r _; kill -s KILL -- "-$group"; }"#])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()?;
    let mut family = Family { leader: Pid::this(), reaper };
    bind(command, cores)?;
    let child = command.process_group(0).spawn()?;
    family.leader = Pid::from_raw(child.id() as i32);
    if let Some(pipe) = &mut family.reaper.stdin {
        io::Write::write_all(pipe, format!("{}\n", child.id()).as_bytes())?;
    }
    Ok((child, family))
}

// A signal can fail only because its process has already gone.
impl Family {
    pub fn set_suspended(&self, suspended: bool) {
        let _ = killpg(self.leader, if suspended { Signal::SIGSTOP } else { Signal::SIGCONT });
    }

    pub fn kill(&self) {
        // A child can leave the group, but it cannot hide from its parent's list.
        let strays = self.members().split_off(1);
        let _ = killpg(self.leader, Signal::SIGKILL);
        strays.into_iter().for_each(|stray| _ = kill(stray, Signal::SIGKILL));
    }

    /// Pages of files, such as shared libraries, do not count.
    pub fn memory(&self) -> u64 {
        let private_pages = |member| {
            let text = fs::read_to_string(format!("/proc/{member}/statm")).ok()?;
            let mut fields = text.split(' ').skip(1).map(|field| field.parse::<u64>().ok());
            fields.next()??.checked_sub(fields.next()??)
        };
        let page_bytes = sysconf(SysconfVar::PAGE_SIZE).ok().flatten().unwrap_or(0) as u64;
        self.members().into_iter().filter_map(private_pages).sum::<u64>() * page_bytes
    }

    /// The leader, then its descendants.
    fn members(&self) -> Vec<Pid> {
        let (mut members, mut next) = (vec![self.leader], 0);
        while let Some(member) = members.get(next) {
            for thread in
                fs::read_dir(format!("/proc/{member}/task")).into_iter().flatten().flatten()
            {
                let children =
                    fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                members.extend(children.split_whitespace().flat_map(str::parse).map(Pid::from_raw));
            }
            next += 1;
        }
        members
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let _ = self.reaper.kill();
        let _ = self.reaper.wait();
    }
}

/// The cores that engines can be pinned to.
#[cfg(target_os = "linux")]
pub fn usable_cores() -> Vec<usize> {
    let set = nix::sched::sched_getaffinity(Pid::this()).unwrap_or_default();
    (0..nix::sched::CpuSet::count()).filter(|&core| set.is_set(core) == Ok(true)).collect()
}

#[cfg(target_os = "linux")]
fn bind(command: &mut Command, cores: &[usize]) -> io::Result<()> {
    let mut set = nix::sched::CpuSet::new();
    cores.iter().try_for_each(|&core| set.set(core))?;
    if !cores.is_empty() {
        // SAFETY: between fork and exec, the closure makes only one system call.
        unsafe {
            command.pre_exec(move || Ok(nix::sched::sched_setaffinity(Pid::from_raw(0), &set)?))
        };
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn usable_cores() -> Vec<usize> {
    Vec::new()
}

#[cfg(not(target_os = "linux"))]
fn bind(_: &mut Command, _: &[usize]) -> io::Result<()> {
    Ok(())
}
