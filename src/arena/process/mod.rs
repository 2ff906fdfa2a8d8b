//! An engine's process, with its children: started, paused, measured and killed as one.

mod program;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Stdio};

use anyhow::{Context, Result};

pub use program::Program;
pub use system::usable_cores;

pub struct Process {
    child: Child,
    family: system::Family,
    is_suspended: bool,
}

impl Process {
    /// Runs the program on the given cores, or on any if there are none.
    pub fn spawn(
        program: &Program,
        cores: &[usize],
    ) -> Result<(Self, ChildStdin, ChildStdout, ChildStderr)> {
        let mut command = program.command();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, family) = system::spawn(&mut command, cores)
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = pipes.context("it has no pipes")?;
        Ok((Self { child, family, is_suspended: false }, stdin, stdout, stderr))
    }

    pub fn set_suspended(&mut self, suspended: bool) {
        if std::mem::replace(&mut self.is_suspended, suspended) != suspended {
            self.family.set_suspended(suspended);
        }
    }

    /// Private resident bytes, as Gomocup's judge counts them, or zero where the system does not say.
    pub fn memory(&self) -> u64 {
        self.family.memory()
    }

    /// How the process ended, if it has.
    pub fn exit_status(&mut self) -> Option<String> {
        Some(self.child.try_wait().ok()??.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.family.kill();
        // Either can fail only because the process has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
