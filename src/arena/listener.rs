//! The threads that read an engine's output, and tell its answers from its chatter.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, BufReader, Read, Write},
    process::{ChildStderr, ChildStdout},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver, SyncSender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::Result;

use super::dialect::SOOSYRV;
use crate::{
    engine::FAULT,
    game::notation::excerpt,
    jobs::lock,
    protocol::lines::{read_line, split_word},
};

/// Output allowed between two requests. Verbose engines print a few hundred kilobytes.
pub const FLOOD_BYTES: u64 = 16 << 20;
const STDERR_LINES: usize = 8;

/// A line that is not chatter.
pub struct Heard {
    pub text: String,
    pub at: Instant,
    /// The last score reported before it.
    pub score: Option<String>,
}

pub struct Listener {
    pub heard: Receiver<Heard>,
    shared: Arc<Shared>,
    stderr_reader: JoinHandle<()>,
}

struct Shared {
    name: String,
    log: Option<Arc<File>>,
    /// Since the last request.
    stdout_bytes: AtomicU64,
    stderr_bytes: AtomicU64,
    last_errors: Mutex<VecDeque<String>>,
}

impl Listener {
    pub fn new(
        stdout: ChildStdout,
        stderr: ChildStderr,
        name: &str,
        log: Option<Arc<File>>,
    ) -> Result<Self> {
        let (stdout_bytes, stderr_bytes, last_errors) = Default::default();
        let name = name.to_owned();
        let shared = Arc::new(Shared { name, log, stdout_bytes, stderr_bytes, last_errors });
        let ((sender, heard), [one, other]) =
            (mpsc::sync_channel(16), [shared.clone(), shared.clone()]);
        thread::Builder::new().spawn(move || one.read_stdout(stdout, &sender))?;
        let stderr_reader = thread::Builder::new().spawn(move || other.read_stderr(stderr))?;
        Ok(Self { heard, shared, stderr_reader })
    }

    /// Logs a request, and lets the engine print afresh.
    pub fn note_request(&self, lines: &str) {
        self.shared.stdout_bytes.store(0, Relaxed);
        self.shared.stderr_bytes.store(0, Relaxed);
        lines.lines().for_each(|line| self.shared.log('<', line));
    }

    pub fn is_flooded(&self) -> bool {
        self.shared.stdout_bytes.load(Relaxed) > FLOOD_BYTES
    }

    /// The last lines of stderr. An engine that is dying gets a moment to finish them.
    pub fn last_errors(&self) -> Vec<String> {
        let deadline = Instant::now() + Duration::from_millis(200);
        while !self.stderr_reader.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        lock(&self.shared.last_errors).iter().cloned().collect()
    }
}

impl Shared {
    fn read_stdout(&self, stdout: ChildStdout, sender: &SyncSender<Heard>) {
        let mut output = BufReader::new(Metered { stdout, count: &self.stdout_bytes });
        let (mut score, mut is_chatting) = (None, false);
        while let Some(line) = read_line(&mut output) {
            let (text, at) = (line.text, Instant::now());
            self.log('>', &text);
            is_chatting = match first_word(&text).as_str() {
                "" => continue,
                _ if own_fault(&text).is_some() || text.starts_with(SOOSYRV) => false,
                "MESSAGE" | "DEBUG" | "INFO" => true,
                "OK" | "ERROR" | "UNKNOWN" | "SWAP" | "SUGGEST" => false,
                // A message can hold line breaks: PentaZen prints a depth of 10 as one.
                _ => is_chatting && !text.contains("name=") && !is_points(&text),
            };
            if is_chatting {
                score = reported_score(&text).or(score);
            } else if sender.send(Heard { text, at, score: score.take() }).is_err() {
                return;
            }
        }
    }

    /// A flood here is no forfeit, but it is kept out of the log.
    fn read_stderr(&self, stderr: ChildStderr) {
        let mut errors = BufReader::new(stderr);
        while let Some(line) = read_line(&mut errors) {
            if self.stderr_bytes.fetch_add(line.text.len() as u64 + 32, Relaxed) < FLOOD_BYTES {
                self.log('!', &line.text);
            }
            let mut last = lock(&self.last_errors);
            last.push_back(line.text.chars().take(200).filter(|c| !c.is_control()).collect());
            if last.len() > STDERR_LINES {
                last.pop_front();
            }
        }
    }

    fn log(&self, arrow: char, line: &str) {
        if let Some(mut log) = self.log.as_deref() {
            let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
            // A full disk shows itself when the game is stored.
            let _ = log.write_all(format!("{now:.3} {} {arrow} {line}\n", self.name).as_bytes());
        }
    }
}

/// An engine's output, which ends early if it floods.
struct Metered<'a> {
    stdout: ChildStdout,
    count: &'a AtomicU64,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stdout.read(buffer)?;
        if self.count.fetch_add(length as u64, Relaxed) + length as u64 > FLOOD_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(length)
    }
}

/// Tengen survives a panic for a tournament's sake, but in its own matches that must show.
pub fn own_fault(line: &str) -> Option<&str> {
    line.strip_prefix("MESSAGE ").filter(|message| message.starts_with(FAULT))
}

pub fn first_word(line: &str) -> String {
    excerpt(split_word(line).0).to_ascii_uppercase()
}

fn is_points(line: &str) -> bool {
    line.contains(',')
        && line.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ",-".contains(c))
}

/// Finds `ev 35`, `Eval +M7`, `eval=-12` and the like.
fn reported_score(message: &str) -> Option<String> {
    let mut words = message.split([' ', '=', ':', '|', ',']).filter(|word| !word.is_empty());
    words.find(|word| {
        ["ev", "eval", "evaluation", "score"].iter().any(|key| key.eq_ignore_ascii_case(word))
    })?;
    let score = words.next()?;
    (score.len() <= 12 && score.trim_start_matches(['+', '-', 'M']).parse::<f32>().is_ok())
        .then(|| score.to_owned())
}
