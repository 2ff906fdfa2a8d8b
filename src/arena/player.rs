//! The manager's side of the protocol, with one engine that is not trusted.

use std::{
    fs::File,
    io::{BufReader, Read, Write},
    process::{ChildStdin, ChildStdout},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;

use super::{
    folder::Reason,
    plan::{Entrant, Plan},
    process::Process,
};
use crate::{
    engine::FAULT,
    game::notation::excerpt,
    protocol::lines::{read_line, split_word},
};

/// Output allowed between two requests. Verbose engines print a few hundred kilobytes.
const FLOOD_BYTES: u64 = 16 << 20;
/// How often memory is sampled, and an interruption noticed.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// Gomocup's judge allows this long after `END`.
const EXIT_GRACE: Duration = Duration::from_millis(500);
/// For `ABOUT` and `RESTART`, which some engines never answer.
const OPTIONAL_REPLY: Duration = Duration::from_secs(1);

/// Why an engine gave no usable answer.
#[derive(Debug)]
pub enum Failure {
    Forfeit(Reason, String),
    /// The match is being stopped, through no fault of the engine's.
    Interrupted,
}

/// Where and how engines are run.
#[derive(Clone)]
pub struct Venue<'a> {
    pub cores: Vec<usize>,
    pub log: Option<Arc<File>>,
    pub interrupted: &'a AtomicBool,
}

pub struct Answer {
    pub text: String,
    pub time: Duration,
    /// The last score that the engine reported on the way.
    pub score: Option<String>,
}

/// A line that is not chatter, when it came, and the last score before it.
type Heard = (String, Instant, Option<String>);

pub struct Player<'a> {
    entrant: &'a Entrant,
    name: &'a str,
    venue: &'a Venue<'a>,
    process: Process,
    stdin: ChildStdin,
    heard: Receiver<Heard>,
    /// Bytes of output since the last request.
    output: Arc<AtomicU64>,
    has_played: bool,
    memory_sampled: Option<Instant>,
}

impl<'a> Player<'a> {
    pub fn launch(entrant: &'a Entrant, name: &'a str, venue: &'a Venue<'a>) -> Result<Self> {
        let (process, stdin, stdout) =
            Process::spawn(&entrant.command, entrant.dir.as_deref(), &venue.cores)?;
        let (sender, heard) = mpsc::sync_channel(16);
        let output = Arc::new(AtomicU64::new(0));
        let (metered, log) = (
            Metered { stdout, count: output.clone() },
            venue.log.clone().map(|log| (log, name.to_owned())),
        );
        thread::Builder::new().spawn(move || listen(metered, &sender, log))?;
        Ok(Self {
            entrant,
            name,
            venue,
            process,
            stdin,
            heard,
            output,
            has_played: false,
            memory_sampled: None,
        })
    }

    /// The name in the engine's `ABOUT`, if it gives one.
    pub fn ask_name(&mut self) -> Option<String> {
        let about = self.ask("ABOUT\n", OPTIONAL_REPLY, |line| line.contains("name=")).ok()?;
        let name =
            about.text.split_once("name=")?.1.trim_start_matches('"').split(['"', ',']).next()?;
        Some(excerpt(name.trim()).replace(char::is_control, " ")).filter(|name| !name.is_empty())
    }

    /// Clears the board and sends the settings. `Ok(false)` asks for a fresh process instead,
    /// since not every engine can restart.
    pub fn new_game(&mut self, plan: &Plan) -> Result<bool, Failure> {
        let is_verdict = |line: &str| matches!(first_word(line).as_str(), "OK" | "ERROR");
        if std::mem::replace(&mut self.has_played, true) {
            let is_reply = |line: &str| is_verdict(line) || first_word(line) == "UNKNOWN";
            if !self
                .ask("RESTART\n", OPTIONAL_REPLY, is_reply)
                .is_ok_and(|answer| first_word(&answer.text) == "OK")
            {
                return Ok(false);
            }
        } else {
            let (width, height) = (plan.size.width(), plan.size.height());
            let start = if width == height {
                format!("START {width}\n")
            } else {
                format!("RECTSTART {width},{height}\n")
            };
            let answer = self.ask(&start, Duration::from_millis(plan.startup_ms), is_verdict)?;
            if first_word(&answer.text) != "OK" {
                return Err(Failure::Forfeit(
                    Reason::Nonsense,
                    format!("answered {:?} to {}", excerpt(&answer.text), start.trim()),
                ));
            }
        }
        self.send(&self.settings(plan));
        Ok(true)
    }

    fn settings(&self, plan: &Plan) -> String {
        let Entrant { tc, nodes, depth, threads, info, .. } = self.entrant;
        let milliseconds = |time: Duration| time.as_millis() as u64;
        let numbers = [
            ("timeout_turn", tc.turn.or(tc.game).map(milliseconds)),
            ("timeout_match", Some(tc.game.map_or(0, milliseconds))),
            ("max_memory", Some(self.entrant.memory()[0] << 20)),
            ("game_type", Some(1)),
            ("rule", Some(plan.rule.code().into())),
            ("time_increment", Some(milliseconds(tc.increment)).filter(|&time| time > 0)),
            ("max_node", *nodes),
            ("max_depth", depth.map(u64::from)),
            ("thread_num", threads.map(|threads| threads as u64)),
        ];
        let numbers =
            numbers.into_iter().filter_map(|(key, value)| Some(format!("INFO {key} {}\n", value?)));
        numbers.chain(info.iter().map(|(key, value)| format!("INFO {key} {value}\n"))).collect()
    }

    /// Asks for a move or a swap2 choice. Stray replies to earlier commands are passed over.
    pub fn ask_move(&mut self, request: &str, limit: Duration) -> Result<Answer, Failure> {
        let is_stray = |line: &str| {
            matches!(first_word(line).as_str(), "OK" | "ERROR" | "UNKNOWN")
                || line.contains("name=")
        };
        let mut answer = self.ask(request, limit, |line| !is_stray(line))?;
        if let Some(fault) = own_fault(&answer.text) {
            return Err(Failure::Forfeit(Reason::Crash, fault.to_owned()));
        }
        if first_word(&answer.text) == "SUGGEST" {
            let play = format!("PLAY {}\n", excerpt(split_word(&answer.text).1));
            let played =
                self.ask(&play, limit.saturating_sub(answer.time), |line| !is_stray(line))?;
            answer = Answer { time: answer.time + played.time, text: played.text, ..answer };
        }
        self.check_memory()?;
        Ok(answer)
    }

    fn ask(
        &mut self,
        request: &str,
        limit: Duration,
        is_answer: impl Fn(&str) -> bool,
    ) -> Result<Answer, Failure> {
        self.output.store(0, Relaxed);
        self.process.set_suspended(false);
        let start = Instant::now();
        self.send(request);
        let (mut last_words, mut last_score) = (String::new(), None);
        loop {
            let left = limit.saturating_sub(start.elapsed());
            let heard = self.heard.recv_timeout(left.min(WATCH_INTERVAL));
            if self.venue.interrupted.load(Relaxed) {
                return Err(Failure::Interrupted);
            }
            let forfeit =
                |reason, what: &str| Err(Failure::Forfeit(reason, format!("{what}{last_words}")));
            match heard {
                Ok((text, at, score)) if at <= start + limit => {
                    last_score = score.or(last_score);
                    if is_answer(&text) {
                        return Ok(Answer {
                            text,
                            time: at.saturating_duration_since(start),
                            score: last_score,
                        });
                    }
                    last_words = format!(", after saying {:?}", excerpt(&text));
                }
                Err(RecvTimeoutError::Disconnected) if self.output.load(Relaxed) > FLOOD_BYTES => {
                    return forfeit(
                        Reason::Flood,
                        &format!("printed over {} MB without answering", FLOOD_BYTES >> 20),
                    );
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return forfeit(Reason::Crash, &self.cause_of_death());
                }
                // A child can hold the pipe open after the engine itself has died.
                Err(RecvTimeoutError::Timeout) if self.process.exit_status().is_some() => {
                    return forfeit(Reason::Crash, &self.cause_of_death());
                }
                Err(RecvTimeoutError::Timeout) if !left.is_zero() => self.check_memory()?,
                _ => {
                    return forfeit(
                        Reason::Time,
                        &format!("gave no answer in {:.3} s", limit.as_secs_f64()),
                    );
                }
            }
        }
    }

    /// A process closes its pipes a moment before it can be seen to have ended.
    fn cause_of_death(&mut self) -> String {
        let status = (0..50).find_map(|_| {
            self.process.exit_status().or_else(|| {
                thread::sleep(Duration::from_millis(1));
                None
            })
        });
        status.map_or("closed its output".to_owned(), |status| format!("ended ({status})"))
    }

    fn check_memory(&mut self) -> Result<(), Failure> {
        let [_, limit] = self.entrant.memory();
        if limit == 0 || self.memory_sampled.is_some_and(|then| then.elapsed() < WATCH_INTERVAL / 5)
        {
            return Ok(());
        }
        self.memory_sampled = Some(Instant::now());
        match self.process.memory() {
            used if used > limit << 20 => Err(Failure::Forfeit(
                Reason::Memory,
                format!("used {} MB of {limit}", used.div_ceil(1 << 20)),
            )),
            _ => Ok(()),
        }
    }

    fn send(&mut self, lines: &str) {
        if let Some(log) = &self.venue.log {
            lines.lines().for_each(|line| write_log(log, self.name, '<', line));
        }
        // An engine that has gone is found out when its answer is awaited.
        let _ = self.stdin.write_all(lines.as_bytes());
    }

    /// Pauses the engine until it is next asked something.
    pub fn suspend(&mut self) {
        self.process.set_suspended(true);
    }

    /// Lets the engine exit by itself. Dropping it kills it.
    pub fn dismiss(mut self) {
        self.process.set_suspended(false);
        self.send("END\n");
        let deadline = Instant::now() + EXIT_GRACE;
        while Instant::now() < deadline && self.heard.recv_timeout(EXIT_GRACE).is_ok() {}
    }
}

/// Tengen survives a panic for a tournament's sake, but in its own matches that must show.
fn own_fault(line: &str) -> Option<&str> {
    line.strip_prefix("MESSAGE ").filter(|message| message.starts_with(FAULT))
}

fn first_word(line: &str) -> String {
    excerpt(split_word(line).0).to_ascii_uppercase()
}

/// An engine's output, which ends early if it floods.
struct Metered {
    stdout: ChildStdout,
    count: Arc<AtomicU64>,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = self.stdout.read(buffer)?;
        if self.count.fetch_add(length as u64, Relaxed) + length as u64 > FLOOD_BYTES {
            return Err(std::io::ErrorKind::FileTooLarge.into());
        }
        Ok(length)
    }
}

fn listen(output: Metered, sender: &SyncSender<Heard>, log: Option<(Arc<File>, String)>) {
    let (mut output, mut score, mut is_chatting) = (BufReader::new(output), None, false);
    while let Some(line) = read_line(&mut output) {
        let at = Instant::now();
        if let Some((log, name)) = &log {
            write_log(log, name, '>', &line.text);
        }
        is_chatting = match first_word(&line.text).as_str() {
            "" => continue,
            _ if own_fault(&line.text).is_some() => false,
            "MESSAGE" | "DEBUG" | "INFO" => true,
            "OK" | "ERROR" | "UNKNOWN" | "SWAP" | "SUGGEST" => false,
            // A message can hold line breaks: PentaZen prints a depth of 10 as one.
            _ => is_chatting && !line.text.contains("name=") && !is_points(&line.text),
        };
        if is_chatting {
            score = reported_score(&line.text).or(score);
        } else if sender.send((line.text, at, score.take())).is_err() {
            return;
        }
    }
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

fn write_log(mut log: &File, name: &str, arrow: char, line: &str) {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    // A full disk shows itself when the game is stored.
    let _ = log.write_all(format!("{now:.3} {name} {arrow} {line}\n").as_bytes());
}
