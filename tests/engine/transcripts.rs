//! Plays each file of protocol-tests/ against the real binary. Its README gives the notation.

use std::{
    fs,
    io::{BufRead, BufReader, Write, pipe},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use crate::protocol::is_chatter;

/// Only a hung engine takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// `*` stands for any text, and `#` for a number.
fn matches(pattern: &str, line: &str) -> bool {
    let mut symbols = pattern.chars();
    match symbols.next() {
        None => line.is_empty(),
        Some('*') => (0..=line.len())
            .filter_map(|at| line.get(at..))
            .any(|rest| matches(symbols.as_str(), rest)),
        Some('#') => {
            let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
            rest.len() < line.len() && matches(symbols.as_str(), rest)
        }
        Some(symbol) => {
            line.strip_prefix(symbol).is_some_and(|rest| matches(symbols.as_str(), rest))
        }
    }
}

fn play(path: &Path) {
    // As in Piskvork, stderr shares the pipe of stdout.
    let (reader, writer) = pipe().unwrap();
    let mut engine = Command::new(env!("CARGO_BIN_EXE_pbrain-tengen"))
        .stdin(Stdio::piped())
        .stderr(writer.try_clone().unwrap())
        .stdout(writer)
        .spawn()
        .unwrap();
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    let next = || match lines.recv_timeout(PATIENCE) {
        Err(mpsc::RecvTimeoutError::Timeout) => panic!("{}: the engine hangs", path.display()),
        line => line.ok(),
    };

    for (number, line) in (1..).zip(fs::read_to_string(path).unwrap().lines()) {
        let place = format!("{}:{number}", path.display());
        if let Some(text) = line.strip_prefix('>') {
            writeln!(engine.stdin.as_ref().unwrap(), "{}\r", text.trim()).unwrap();
        } else if let Some(expected) = line.strip_prefix("< ") {
            let fits = |line: &str| expected.split(" | ").any(|pattern| matches(pattern, line));
            let reply = std::iter::from_fn(next)
                .find(|line| !is_chatter(line) || fits(line) && is_chatter(expected));
            assert!(
                reply.as_deref().is_some_and(fits),
                "{place}: expected {expected:?}, got {reply:?}"
            );
        } else {
            assert!(
                line.is_empty() || line.starts_with('#'),
                "{place}: not a line of a transcript"
            );
        }
    }
    drop(engine.stdin.take());
    let extra: Vec<String> = std::iter::from_fn(next).filter(|line| !is_chatter(line)).collect();
    assert!(extra.is_empty(), "{}: unexpected {extra:?}", path.display());
    assert!(engine.wait().unwrap().success());
}

#[test]
fn every_transcript_plays() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("protocol-tests");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let transcripts: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|end| end == "txt")).collect();
    assert!(!transcripts.is_empty());
    transcripts.iter().for_each(|path| play(path));
}
