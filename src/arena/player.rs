//! The manager's side of the protocol, with one engine that is not trusted.

use std::{
    cell::{Cell, RefCell},
    fs::File,
    io::Write,
    process::ChildStdin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::RecvTimeoutError,
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;

use super::{
    dialect,
    folder::Reason,
    listener::{FLOOD_BYTES, Heard, Listener, first_word, own_fault},
    pauses::Pauses,
    plan::{Entrant, Plan},
    process::{Process, Program},
};
use crate::{game::notation::excerpt, protocol::lines::split_word};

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
    /// The match was paused or is being stopped, through no fault of the engine's.
    Disturbed,
    /// It does not know the opening rule's commands.
    Unable,
}

/// Where and how one worker's engines are run.
pub struct Venue<'a> {
    cores: Vec<usize>,
    log: Option<Arc<File>>,
    settle: Duration,
    interrupted: &'a AtomicBool,
    pauses: &'a Pauses,
    pauses_before: Cell<u64>,
}

impl<'a> Venue<'a> {
    pub fn new(
        cores: Vec<usize>,
        log: Option<Arc<File>>,
        settle: Duration,
        interrupted: &'a AtomicBool,
        pauses: &'a Pauses,
    ) -> Self {
        Self { cores, log, settle, interrupted, pauses, pauses_before: Cell::new(0) }
    }

    /// Puts the pauses so far behind us.
    pub fn begin(&self) {
        self.pauses_before.set(self.pauses.count());
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    pub fn is_disturbed(&self) -> bool {
        self.is_interrupted() || self.pauses.count() != self.pauses_before.get()
    }
}

pub struct Answer {
    pub text: String,
    pub time: Duration,
    /// The last score that the engine reported on the way.
    pub score: Option<String>,
}

pub struct Player<'a> {
    entrant: &'a Entrant,
    venue: &'a Venue<'a>,
    process: Process,
    stdin: ChildStdin,
    listener: Listener,
    last_answer: Option<Instant>,
    memory_sampled: Option<Instant>,
}

impl<'a> Player<'a> {
    pub fn launch(
        entrant: &'a Entrant,
        program: &Program,
        name: &str,
        venue: &'a Venue<'a>,
    ) -> Result<Self> {
        let (process, stdin, stdout, stderr) = Process::spawn(program, &venue.cores)?;
        let listener = Listener::new(stdout, stderr, name, venue.log.clone())?;
        Ok(Self {
            entrant,
            venue,
            process,
            stdin,
            listener,
            last_answer: None,
            memory_sampled: None,
        })
    }

    pub fn last_errors(&self) -> Vec<String> {
        self.listener.last_errors()
    }

    /// The name in the engine's `ABOUT`, if it gives one.
    pub fn ask_name(&mut self) -> Option<String> {
        let about = self.ask("ABOUT\n", OPTIONAL_REPLY, |line| line.contains("name=")).ok()?;
        let name =
            about.text.split_once("name=")?.1.trim_start_matches('"').split(['"', ',']).next()?;
        Some(excerpt(name.trim()).replace(char::is_control, " ")).filter(|name| !name.is_empty())
    }

    /// Sets up the first game.
    pub fn start(&mut self, plan: &Plan) -> Result<(), Failure> {
        let start = match (plan.size.width(), plan.size.height()) {
            (width, height) if width == height => format!("START {width}\n"),
            (width, height) => format!("RECTSTART {width},{height}\n"),
        };
        let is_verdict = |line: &str| matches!(first_word(line).as_str(), "OK" | "ERROR");
        let answer = self.ask(&start, Duration::from_millis(plan.startup_ms), is_verdict)?;
        if first_word(&answer.text) != "OK" {
            let detail = format!("answered {:?} to {}", excerpt(&answer.text), start.trim());
            return Err(Failure::Forfeit(Reason::Nonsense, detail));
        }
        self.send(&self.settings(plan));
        Ok(())
    }

    /// Sets up another game, if the engine can restart. Not every one can.
    pub fn restart(&mut self, plan: &Plan) -> bool {
        let answer = self.ask("RESTART\n", OPTIONAL_REPLY, is_acknowledgement);
        let is_ready = answer.is_ok_and(|answer| first_word(&answer.text) == "OK");
        if is_ready {
            self.send(&self.settings(plan));
        }
        is_ready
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

    /// Asks for a move. Stray replies to earlier commands are passed over.
    pub fn ask_move(&mut self, request: &str, limit: Duration) -> Result<Answer, Failure> {
        let is_stray = |line: &str| is_acknowledgement(line) || line.contains("name=");
        let mut answer =
            self.ask(request, limit, |line| !is_stray(line)).map_err(|failure| match failure {
                Failure::Forfeit(Reason::Crash, detail) => {
                    let last_words =
                        self.last_errors().pop().map(|line| format!("; its stderr ends: {line}"));
                    Failure::Forfeit(Reason::Crash, detail + &last_words.unwrap_or_default())
                }
                other => other,
            })?;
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

    /// Asks for an opening's decision, whose answer may be several lines.
    pub fn ask_decision(&mut self, request: &str, limit: Duration) -> Result<Answer, Failure> {
        let lines = RefCell::new(Vec::new());
        let is_last = |line: &str| {
            let is_stray = first_word(line) != "UNKNOWN"
                && (is_acknowledgement(line) || line.contains("name="));
            lines.borrow_mut().extend((!is_stray).then(|| line.to_owned()));
            !is_stray && (!dialect::goes_on(line) || lines.borrow().len() > 100)
        };
        let answer = self.ask(request, limit, is_last)?;
        self.check_memory()?;
        match own_fault(&answer.text) {
            Some(fault) => Err(Failure::Forfeit(Reason::Crash, fault.to_owned())),
            None if first_word(&answer.text) == "UNKNOWN" => Err(Failure::Unable),
            None => Ok(Answer { text: lines.into_inner().join("\n"), ..answer }),
        }
    }

    fn ask(
        &mut self,
        request: &str,
        limit: Duration,
        is_answer: impl Fn(&str) -> bool,
    ) -> Result<Answer, Failure> {
        self.settle();
        self.process.set_suspended(false);
        let start = Instant::now();
        self.send(request);
        let (mut last_words, mut last_score) = (String::new(), None);
        loop {
            let left = limit.saturating_sub(start.elapsed());
            let heard = self.listener.heard.recv_timeout(left.min(WATCH_INTERVAL));
            if self.venue.is_disturbed() {
                return Err(Failure::Disturbed);
            }
            let forfeit =
                |reason, what: &str| Err(Failure::Forfeit(reason, format!("{what}{last_words}")));
            match heard {
                Ok(Heard { text, at, score }) if at <= start + limit => {
                    self.last_answer = Some(at);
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
                Err(RecvTimeoutError::Disconnected) if self.listener.is_flooded() => {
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

    /// Some engines drop a command that comes straight after their answer, or that they are
    /// suspended too soon to read. The wait is on nobody's clock.
    fn settle(&mut self) {
        if let Some(answer) = self.last_answer.take() {
            thread::sleep(self.venue.settle.saturating_sub(answer.elapsed()));
        }
    }

    /// Lines end in CRLF, as they do from Gomocup's managers.
    fn send(&mut self, lines: &str) {
        self.settle();
        self.listener.note_request(lines);
        // An engine that has gone is found out when its answer is awaited.
        let _ = self.stdin.write_all(lines.replace('\n', "\r\n").as_bytes());
    }

    /// Pauses the engine until it is next asked something.
    pub fn suspend(&mut self) {
        self.settle();
        self.process.set_suspended(true);
    }

    /// Lets the engine exit by itself. Dropping it kills it.
    pub fn dismiss(mut self) {
        self.process.set_suspended(false);
        self.send("END\n");
        let deadline = Instant::now() + EXIT_GRACE;
        while Instant::now() < deadline && self.listener.heard.recv_timeout(EXIT_GRACE).is_ok() {}
    }
}

fn is_acknowledgement(line: &str) -> bool {
    matches!(first_word(line).as_str(), "OK" | "ERROR" | "UNKNOWN")
}
