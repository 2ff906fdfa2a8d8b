//! The `tengen` command, tested as its users run it.

mod arena;
mod average;
mod duel;
mod evolve;
mod gpu;
mod mishaps;
mod openings;
mod outputs;
mod play;
mod records;
mod report;
mod study;
mod training;
mod yardstick;

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder to run `tengen` in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn copy_match(&self, from: &Path, to: &str) {
        fs::create_dir(self.path(to)).unwrap();
        for name in ["match.json", "games.jsonl"] {
            self.write(&format!("{to}/{name}"), fs::read(from.join(name)).unwrap());
        }
    }

    fn copy_stored_match(&self, to: &str) {
        self.copy_match(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/match-v1").as_ref(), to);
    }

    /// `MOCK` and `PBRAIN` in the arguments stand for those programs, and `STORED` for the fixtures' folder.
    fn command(&self, arguments: &str) -> Command {
        let expand = |word: String| {
            word.replace("MOCK", &format!("\"{}\"", mock().display()))
                .replace("PBRAIN", concat!("\"", env!("CARGO_BIN_EXE_pbrain-tengen"), "\""))
                .replace("STORED", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored"))
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_tengen"));
        command
            .current_dir(self.0.path())
            .args(shell_words::split(arguments).unwrap().into_iter().map(expand));
        command
    }

    fn succeed(&self, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }

    /// What a command that must succeed prints.
    fn run(&self, arguments: &str) -> String {
        String::from_utf8(self.succeed(arguments).stdout).unwrap()
    }

    /// What it prints on stderr.
    fn warnings(&self, arguments: &str) -> String {
        String::from_utf8(self.succeed(arguments).stderr).unwrap()
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, arguments: &str, cause: &str) {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(cause) && !message.contains("panicked"),
            "{arguments}: {message}"
        );
    }
}

fn mock() -> PathBuf {
    let examples = Path::new(env!("CARGO_BIN_EXE_tengen")).with_file_name("examples");
    examples.join("mock-engine").with_extension(std::env::consts::EXE_EXTENSION)
}

#[cfg(unix)]
fn signal(name: &str, process: u32) {
    assert!(
        Command::new("kill").args(["-s", name, &process.to_string()]).status().unwrap().success()
    );
}

/// Polls until a condition holds. Only a fault makes it wait a minute.
#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let is_met = (0..12_000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        condition()
    });
    assert!(is_met, "it never happened");
}
