//! Hints, analysis and records: work that runs beside the hub and answers the page directly.

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::{Cancel, ClientId, Hub, Job, Outbox, refusal};
use crate::{
    engine::{Engine, Level},
    game::{Position, notation::Rows, symmetry::Symmetries},
    record::{self, Collection, Hints, Record},
    search::{Budget, Limits, Observer, Report, STACK_BYTES},
    study::{Review, json, words::Words},
    table::{
        PlayerId, Table,
        contest::Contest,
        request::{Format, Sheet},
    },
};

pub const MAX_SEARCHES: usize = 6;
const TABLE_BYTES: usize = 64 << 20;
const LINES: usize = 4;
const ANALYSIS_TIME: Duration = Duration::from_secs(4);
const REVIEW_TIME: Duration = Duration::from_millis(150);
/// Shallower iterations pass too quickly to be read.
const SHOWN_AFTER: Duration = Duration::from_millis(30);
/// The games offered from one file.
const MAX_GAMES: usize = 200;

impl Hub {
    pub(super) fn hint(&mut self, id: ClientId, player: PlayerId) -> Result<()> {
        let table = self.own_table(id, player)?;
        self.consult_engine(id, player)?;
        table.check_turn(player)?;
        let (contest, weights, game) = (table.contest.clone(), self.weights.clone(), table.id);
        self.client(id)?.analysis = Some(self.launch(id, move |reporter| {
            let point = contest.choose(Level::FULL, weights, &reporter.cancel)?;
            Ok(json!({ "type": "hint", "id": game, "moves": contest.moves(), "point": point }))
        })?);
        Ok(())
    }

    pub(super) fn study(
        &mut self,
        id: ClientId,
        player: PlayerId,
        sheet: &Sheet,
        tag: u32,
        analyse: bool,
    ) -> Result<()> {
        let contest = sheet.contest()?;
        self.client(id)?.analysis = None;
        let result = contest.outcome().map(|outcome| outcome.to_string());
        self.send(id, json!({
            "type": "position", "tag": tag, "moves": contest.moves(), "fouls": contest.fouls(), "line": contest.winning_line(), "result": result,
        }));
        if !analyse || result.is_some() {
            return Ok(());
        }
        self.consult_engine(id, player)?;
        let mut engine = Engine::new(self.weights.clone(), TABLE_BYTES);
        self.client(id)?.analysis = Some(self.launch(id, move |reporter| {
            let Contest::Gomoku(game) = &contest else {
                let line = |(point, rate)| json!({ "move": point, "win_rate": rate, "score": "", "line": [point] });
                let lines: Vec<_> = contest.rank_columns(Level::FULL).into_iter().take(LINES).map(line).collect();
                return Ok(tagged("analysis", tag, json!({ "lines": lines })));
            };
            let limits = Limits { time: Some(Budget::exactly(ANALYSIS_TIME)), lines: LINES, ..Limits::default() };
            let report = crate::study::analyze(&mut engine, game.position(), &Symmetries::of_board(game.position()), &limits, &Live { reporter, tag, position: game.position() })?;
            Ok(tagged("analysis", tag, json::analysis(&report, &Symmetries::of_board(game.position()))))
        })?);
        Ok(())
    }

    pub(super) fn review(
        &mut self,
        id: ClientId,
        player: PlayerId,
        sheet: &Sheet,
        tag: u32,
    ) -> Result<()> {
        self.consult_engine(id, player)?;
        let Contest::Gomoku(game) = sheet.contest()? else { bail!("Connect Four has no review") };
        let mut engine = Engine::new(self.weights.clone(), TABLE_BYTES);
        self.client(id)?.review = Some(self.launch(id, move |reporter| {
            let (mut done, mut told) = (0, Instant::now());
            let limits = || {
                if told.elapsed() >= REVIEW_TIME / 2 {
                    reporter.send(tagged(
                        "progress",
                        tag,
                        json!({ "done": done, "total": game.moves().len() }),
                    ));
                    told = Instant::now();
                }
                done += 1;
                Limits { time: Some(Budget::exactly(REVIEW_TIME)), ..Limits::default() }
            };
            let record = Record::from(&*game);
            let steps = record.replay(&record.variation(&[])?, game.rule()).steps;
            let review = Review::of(&steps, None, &mut engine, limits, &reporter.cancel)?;
            let mut answer = tagged("review", tag, json::review(&review));
            answer["conclusion"] =
                json!(Words { rows: Rows::Top, size: game.size() }.conclusion(&review));
            Ok(answer)
        })?);
        Ok(())
    }

    pub(super) fn save(&mut self, id: ClientId, sheet: &Sheet, format: Format) -> Result<()> {
        let format = match format {
            Format::Sgf => record::Format::Sgf,
            Format::Psq => record::Format::Psq,
        };
        let written = sheet.record()?.write(format)?;
        let is_cut = written
            .warnings
            .iter()
            .any(|warning| warning.contains("set-up") || warning.contains("pass"));
        ensure!(!is_cut, "a .psq cannot hold a composed position: save it as SGF");
        self.send(id, json!({ "type": "file", "extension": format.extension(), "text": String::from_utf8(written.bytes)? }));
        Ok(())
    }

    pub(super) fn load(&mut self, id: ClientId, bytes: Vec<u8>) -> Result<()> {
        self.client(id)?.review = Some(self.launch(id, move |_| {
            let found = Collection::pick(&bytes, Hints::default(), |number, _| number <= MAX_GAMES).context("cannot read that file")?;
            let entry = |record: &Record| {
                let (mut notes, line) = (found.warnings.clone(), Vec::from_iter(record.main_line()));
                let replay = record.replay(&line, record.settle(None, &mut notes));
                notes.extend(replay.warnings(line.len() - 1, Rows::Top));
                json!({ "title": record.title(), "sheet": Sheet::of_game(record, &replay.game), "notes": notes })
            };
            Ok(json!({ "type": "records", "games": Value::from_iter(found.games.iter().map(entry)), "count": found.count }))
        })?);
        Ok(())
    }

    /// Study would be a hint by another name, so both are refused during a network game, and both
    /// mark an open game against the computer as helped.
    fn consult_engine(&mut self, id: ClientId, player: PlayerId) -> Result<()> {
        ensure!(
            self.store.network_game(player)?.is_none(),
            "the engine gives no help until your network game is over"
        );
        match self.own_table(id, player) {
            Ok(table) if !table.is_over() => self.store.update(&Table { helped: true, ..table }),
            _ => Ok(()),
        }
    }

    fn launch(
        &mut self,
        id: ClientId,
        work: impl FnOnce(&Reporter) -> Result<Value> + Send + 'static,
    ) -> Result<Job> {
        let permit = self.study_permits.clone().try_acquire_owned().ok();
        let permit = permit.with_context(|| {
            format!("the server is already running {MAX_SEARCHES} searches: try again in a moment")
        })?;
        let job = Job::default();
        let reporter = Reporter { outbox: self.client(id)?.outbox.clone(), cancel: job.0.clone() };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let answer = work(&reporter).unwrap_or_else(|error| refusal(&error));
            drop(permit);
            reporter.send(answer);
        })?;
        Ok(job)
    }
}

fn tagged(kind: &str, tag: u32, mut message: Value) -> Value {
    message["type"] = json!(kind);
    message["tag"] = json!(tag);
    message
}

struct Reporter {
    outbox: Outbox,
    cancel: Cancel,
}

impl Reporter {
    fn send(&self, message: Value) {
        if !self.cancel.should_stop() {
            let _ = self.outbox.try_send(message.to_string().into());
        }
    }
}

struct Live<'a> {
    reporter: &'a Reporter,
    tag: u32,
    position: &'a Position,
}

impl Observer for Live<'_> {
    fn should_stop(&self) -> bool {
        self.reporter.cancel.should_stop()
    }

    fn progress(&self, report: &Report) {
        if report.elapsed >= SHOWN_AFTER {
            self.reporter.send(tagged(
                "analysis",
                self.tag,
                json::analysis(report, &Symmetries::of_board(self.position)),
            ));
        }
    }
}
