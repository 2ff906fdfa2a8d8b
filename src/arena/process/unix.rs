//! On Unix, a family is a process group. Memory and pinning need Linux.

use std::{
    fs, io,
    os::unix::process::CommandExt,
    process::{Child, Command},
};

pub struct Family {
    leader: libc::pid_t,
}

pub fn spawn(command: &mut Command, cores: &[usize]) -> io::Result<(Child, Family)> {
    bind(command, cores);
    let child = command.process_group(0).spawn()?;
    let leader = child.id() as libc::pid_t;
    Ok((child, Family { leader }))
}

impl Family {
    pub fn set_suspended(&self, suspended: bool) {
        signal(-self.leader, if suspended { libc::SIGSTOP } else { libc::SIGCONT });
    }

    pub fn kill(&self) {
        // A child can leave the group, but it cannot hide from its parent's list.
        let strays = self.members().split_off(1);
        signal(-self.leader, libc::SIGKILL);
        strays.into_iter().for_each(|stray| signal(stray, libc::SIGKILL));
    }

    /// Pages of files, such as shared libraries, do not count: Gomocup's judge counts private pages.
    pub fn memory(&self) -> u64 {
        let private_pages = |member| {
            let text = fs::read_to_string(format!("/proc/{member}/statm")).ok()?;
            let mut fields = text.split(' ').skip(1).map(|field| field.parse::<u64>().ok());
            fields.next()??.checked_sub(fields.next()??)
        };
        // SAFETY: `sysconf` only reads a constant.
        let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
        self.members().into_iter().filter_map(private_pages).sum::<u64>() * page_bytes
    }

    /// The leader, then its descendants.
    fn members(&self) -> Vec<libc::pid_t> {
        let (mut members, mut next) = (vec![self.leader], 0);
        while let Some(member) = members.get(next) {
            for thread in
                fs::read_dir(format!("/proc/{member}/task")).into_iter().flatten().flatten()
            {
                let children =
                    fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                members.extend(
                    children
                        .split_whitespace()
                        .filter_map(|child| child.parse::<libc::pid_t>().ok()),
                );
            }
            next += 1;
        }
        members
    }
}

fn signal(target: libc::pid_t, signal: libc::c_int) {
    // SAFETY: sending a signal touches no memory of ours.
    unsafe { libc::kill(target, signal) };
}

/// The cores that engines can be pinned to.
#[cfg(target_os = "linux")]
pub fn usable_cores() -> Vec<usize> {
    // SAFETY: all zeros is an empty set, the call is given its true size, and every core tested is inside it.
    unsafe {
        let mut set: libc::cpu_set_t = std::mem::zeroed();
        libc::sched_getaffinity(0, size_of_val(&set), &mut set);
        (0..libc::CPU_SETSIZE as usize).filter(|&core| libc::CPU_ISSET(core, &set)).collect()
    }
}

/// Pins the child, and has it die with the thread that starts it, even if we are killed outright.
#[cfg(target_os = "linux")]
fn bind(command: &mut Command, cores: &[usize]) {
    let cores = cores.to_vec();
    // SAFETY: between fork and exec, the closure makes only system calls, on a set of its own.
    unsafe {
        command.pre_exec(move || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            let mut set: libc::cpu_set_t = std::mem::zeroed();
            cores.iter().for_each(|&core| libc::CPU_SET(core, &mut set));
            if !cores.is_empty() && libc::sched_setaffinity(0, size_of_val(&set), &set) != 0 {
                return Err(io::Error::last_os_error());
            }
            Ok(())
        });
    }
}

#[cfg(not(target_os = "linux"))]
pub fn usable_cores() -> Vec<usize> {
    Vec::new()
}

#[cfg(not(target_os = "linux"))]
fn bind(_: &mut Command, _: &[usize]) {}
