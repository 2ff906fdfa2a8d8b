//! An engine's process, with its children: started, paused, measured and killed as one.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::{
    path::{self, Path},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
};

use anyhow::{Context, Result, bail};

pub use system::usable_cores;

pub struct Process {
    child: Child,
    family: system::Family,
    is_suspended: bool,
}

impl Process {
    /// Runs the command without a shell, on the given cores or on any if there are none.
    pub fn spawn(
        command_line: &str,
        dir: Option<&Path>,
        cores: &[usize],
    ) -> Result<(Self, ChildStdin, ChildStdout)> {
        let mut command = command(command_line, dir)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut child, family) = system::spawn(&mut command, cores)
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let (stdin, stdout) =
            child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
        Ok((Self { child, family, is_suspended: false }, stdin, stdout))
    }

    pub fn set_suspended(&mut self, suspended: bool) {
        if std::mem::replace(&mut self.is_suspended, suspended) != suspended {
            self.family.set_suspended(suspended);
        }
    }

    /// Resident bytes, or zero where the system does not say.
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

fn command(line: &str, dir: Option<&Path>) -> Result<Command> {
    let mut words = if Path::new(line).is_file() {
        vec![line.to_owned()]
    } else if cfg!(windows) {
        shell_words::split(&line.replace('\\', "\\\\"))?
    } else {
        shell_words::split(line)?
    };
    let Some(program) = words.first_mut() else { bail!("the command is empty") };
    // A file is found from our working folder, or else from the engine's; a bare name may be on the PATH.
    let places = [Some(Path::new(".")), dir].into_iter().flatten();
    if let Some(file) = places.map(|place| place.join(&*program)).find(|file| file.is_file()) {
        *program = path::absolute(file)?.to_string_lossy().into_owned();
    }
    if cfg!(unix) && program.to_ascii_lowercase().ends_with(".exe") {
        words.insert(0, "wine".to_owned());
    }
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    if let Some(dir) = dir {
        anyhow::ensure!(dir.is_dir(), "its working folder {} does not exist", dir.display());
        command.current_dir(dir);
    }
    Ok(command)
}
