//! The conversation's state, and the answer to each command.
//!
//! A command works on a copy of the position and stores it last, so an error changes nothing.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{
    command::{Command, List},
    input::{Request, Signals},
    openings,
    output::Output,
    report::{Ponderer, Reporter},
    settings::Settings,
};
use crate::{
    engine::{DEFAULT_TABLE_BYTES, Engine, Level, MAX_THREADS, Purse, book::Book},
    game::{
        Color, Point, Position, Rule, Size, Square,
        notation::format_pairs,
        opening::{Action, Area, Opening},
    },
    net::Nets,
    platform::{self, Instant},
    search::{Contempt, Limits, Report, Score},
};

pub struct Session<'a> {
    pub book: Option<Book>,
    pub rng: platform::Rng,
    engine: Engine,
    settings: Settings,
    signals: &'a Signals,
    output: &'a Output,
    /// `None` before `START`.
    position: Option<Position>,
    /// The colour that we last played in this game.
    ours: Option<Color>,
    blocked: Vec<Point>,
    /// The request in hand, and when its clock started.
    request: u64,
    start: Instant,
}

enum Aim {
    Play,
    /// To find this many of the best moves, whoever the opponent is.
    Rank(usize),
}

enum Reply {
    None,
    Line(String),
    /// An answer that is on the clock.
    Move(String),
}

impl<'a> Session<'a> {
    pub fn new(nets: Nets, settings: Settings, signals: &'a Signals, output: &'a Output) -> Self {
        let engine = Engine::new(nets, DEFAULT_TABLE_BYTES).surviving_panics();
        let start = Instant::now();
        Self {
            book: None,
            rng: platform::fresh_rng(),
            engine,
            settings,
            signals,
            output,
            position: None,
            ours: None,
            blocked: Vec::new(),
            request: 0,
            start,
        }
    }

    pub fn answer(&mut self, Request { number, received, command }: Request) {
        self.request = number;
        self.start = self.start.max(received);
        let reply = catch_unwind(AssertUnwindSafe(|| self.obey(command)));
        // One from pondering waits until here, since managers read only while they expect a reply.
        if !matches!(reply, Ok(Ok(Reply::None)))
            && let Some(fault) = self.engine.take_fault()
        {
            self.output.send(&format!("MESSAGE {}", fault.replace(char::is_control, " ")));
        }
        match reply.unwrap_or_else(|_| Err(anyhow!("an internal fault stopped this command"))) {
            Ok(Reply::None) => {}
            Ok(Reply::Line(line)) => self.output.send(&line),
            Ok(Reply::Move(line)) => {
                self.output.send(&line);
                self.settings.spend(self.start.elapsed());
                // A request that waited behind this one is on the clock only from now.
                self.start = Instant::now();
                self.ponder();
            }
            Err(error) => self.output.send(&format!("ERROR {error:#}")),
        }
    }

    fn obey(&mut self, command: Command) -> Result<Reply> {
        match command {
            Command::Start(size) => return Ok(self.new_game(size)),
            Command::Restart => return Ok(self.new_game(self.size()?)),
            Command::Begin => {
                let position = self.position()?;
                ensure!(position.stone_count() == 0, "BEGIN needs an empty board");
                return self.make_move(position, Aim::Play);
            }
            Command::Turn([x, y]) => {
                let mut position = self.position()?;
                position.place(position.size().point(x, y)?)?;
                return self.make_move(position, Aim::Play);
            }
            Command::Play([x, y]) => return self.play(self.size()?.point(x, y)?),
            Command::Takeback([x, y]) => return self.take_back(self.size()?.point(x, y)?),
            Command::List(List::Board, rows) => {
                return self.make_move(self.arrange(&rows)?, Aim::Play);
            }
            Command::List(List::QuietBoard, rows) => self.position = Some(self.arrange(&rows)?),
            Command::List(List::Swap2, rows) => return self.swap2(&self.points(&rows)?),
            Command::List(list @ (List::Block | List::Unblock), rows) => {
                let points = self.points(&rows)?;
                self.blocked.retain(|point| !points.contains(point));
                self.blocked.extend(points.into_iter().filter(|_| list == List::Block));
            }
            Command::List(List::Soosyrv(6, _), rows) => {
                return self.keep_fifth(&self.points(&rows)?);
            }
            Command::List(List::Soosyrv(step, count), rows) => {
                return self.yixin_step(&openings::soosyrv(
                    step,
                    count,
                    &self.points(&rows)?,
                    &self.position()?,
                )?);
            }
            Command::YixinSwap2 { from_empty } => {
                let board = self.position()?;
                let stones = if from_empty { Vec::new() } else { openings::in_turn(&board) };
                return self.yixin_step(&openings::swap2(&stones, &board)?);
            }
            Command::Opening(text) => {
                let actions = self.decide(&openings::read(&text, &self.position()?)?)?;
                return Ok(Reply::Move(openings::write(&actions)));
            }
            Command::Balance(moves, score) => return self.balance(moves, score),
            Command::BestMoves(count) => return self.make_move(self.position()?, Aim::Rank(count)),
            Command::ShowFouls => return self.list_fouls(),
            Command::ShowInfo => {
                self.settings.yixin = true;
                self.output.send(&format!("MESSAGE INFO MAX_THREAD_NUM {MAX_THREADS}"));
                self.output.send("MESSAGE INFO MAX_HASH_SIZE 25");
            }
            Command::Info { key, value } => self.settings.set(&key, &value),
            Command::About => return Ok(Reply::Line(about())),
            Command::UnblockAll => self.blocked.clear(),
            Command::ClearTable => self.engine.forget(),
            Command::Stop | Command::End => {}
            Command::Malformed(cause) => bail!(cause),
            Command::Unknown(what) => return Ok(Reply::Line(format!("UNKNOWN {what}"))),
        }
        Ok(Reply::None)
    }

    fn size(&self) -> Result<Size> {
        self.position.as_ref().map(Position::size).context("there is no board: send START first")
    }

    /// A copy of the position, under the rule now in force.
    fn position(&self) -> Result<Position> {
        let mut position = self.position.clone().context("there is no board: send START first")?;
        position.rule = self.settings.rule()?;
        Ok(position)
    }

    fn points(&self, rows: &[[i64; 3]]) -> Result<Vec<Point>> {
        let size = self.size()?;
        rows.iter().map(|&[x, y, _]| Ok(size.point(x, y)?)).collect()
    }

    fn new_game(&mut self, size: Size) -> Reply {
        self.position = Some(Position::new(Rule::default(), size));
        self.ours = None;
        self.settings.new_game();
        // Yixin-Board restarts for every position of the one game.
        if !self.settings.yixin {
            self.engine.forget();
            self.blocked.clear();
        }
        Reply::Line("OK".to_owned())
    }

    /// The position that `BOARD` describes, with us to move.
    fn arrange(&self, rows: &[[i64; 3]]) -> Result<Position> {
        let mut position = Position::new(self.settings.rule()?, self.size()?);
        let count = |owner| rows.iter().filter(|row| row[2] == owner).count();
        let first_is_theirs = rows.iter().find(|row| row[2] != 3).is_some_and(|row| row[2] == 2);
        let alternates = rows
            .iter()
            .rev()
            .zip([2, 1].into_iter().cycle())
            .all(|(row, owner)| [owner, 3].contains(&row[2]));
        position.to_move = match (self.ours, count(2).checked_sub(count(1))) {
            // Dead stones have no owner, but Piskvork lists every move in order.
            _ if count(3) > 0 && alternates => Color::of_move(rows.len()),
            (Some(ours), _) if count(3) > 0 => ours,
            (_, Some(lead @ (0 | 1))) => Color::of_move(lead),
            _ => Color::of_move(first_is_theirs.into()),
        };
        for (point, &[.., owner]) in self.points(rows)?.into_iter().zip(rows) {
            let square = match owner {
                1 => position.to_move.into(),
                2 => (!position.to_move).into(),
                3 => Square::Wall,
                _ => bail!("a stone's owner is 1, 2 or 3, not {owner}"),
            };
            position.put(point, square)?;
        }
        Ok(position)
    }

    fn play(&mut self, point: Point) -> Result<Reply> {
        let mut position = self.position()?;
        position.to_move = self.ours.unwrap_or(position.to_move);
        let mover = position.to_move;
        position.place(point)?;
        (self.position, self.ours) = (Some(position), Some(mover));
        Ok(Reply::Move(format_pairs(&[point])))
    }

    fn take_back(&mut self, point: Point) -> Result<Reply> {
        let mut position = self.position()?;
        ensure!(
            position.at(point) != Square::Empty,
            "there is no stone on {}",
            format_pairs(&[point])
        );
        position.set(point, Square::Empty);
        position.to_move =
            if position.stone_count() == 0 { Color::Black } else { !position.to_move };
        self.position = Some(position);
        Ok(Reply::Line("OK".to_owned()))
    }

    fn list_fouls(&self) -> Result<Reply> {
        let position = self.position()?;
        let fouls = position
            .points_with(Square::Empty)
            .filter(|&point| position.check_move(point).is_err());
        let digits: String =
            fouls.map(|point| format!("{:02}{:02}", point.x(), point.y())).collect();
        Ok(Reply::Line(format!("FORBID {digits}.")))
    }

    /// Sets the engine up for a search of this position.
    fn prepare(&mut self, position: &Position) -> (Limits, Reporter<'a>) {
        // Without the threads asked for, it is still better to move than to forfeit.
        let threads = self.engine.set_threads(self.settings.affordable_threads());
        for complaint in
            self.settings.complaint.take().into_iter().chain(threads.err().map(|e| e.to_string()))
        {
            self.output.send(&format!("MESSAGE {complaint}"));
        }
        self.engine.set_table_bytes(self.settings.table_bytes());
        let reporter = Reporter {
            output: self.output,
            signals: self.signals,
            request: self.request,
            detail: self.settings.detail,
            yixin_size: self.settings.yixin.then_some(position.size()),
        };
        (self.settings.limits(position, self.start), reporter)
    }

    fn make_move(&mut self, mut position: Position, aim: Aim) -> Result<Reply> {
        let (lines, contempt) = match aim {
            Aim::Play => (1, self.settings.contempt_of(position.to_move)),
            Aim::Rank(lines) => (lines, Contempt::default()),
        };
        let (limits, reporter) = self.prepare(&position);
        let time = limits.time.map(|time| if lines > 1 { time.unhurried() } else { time });
        let limits = Limits { time, lines, contempt, excluded: self.blocked.clone(), ..limits };
        let book = self.book.as_mut().filter(|_| lines == 1 && self.settings.level == Level::FULL);
        let report =
            match book.and_then(|book| book.choose(&position, &self.blocked, &mut self.rng)) {
                Some(line) => {
                    self.output.send("MESSAGE from the book");
                    Report::unsearched(line)
                }
                None => self.engine.play(
                    &position,
                    &limits,
                    self.settings.level,
                    &mut self.rng,
                    &reporter,
                )?,
            };
        reporter.summarise(&report);
        let mover = position.to_move;
        position.place(report.best_move())?;
        (self.position, self.ours) = (Some(position), Some(mover));
        Ok(Reply::Move(format_pairs(&[report.best_move()])))
    }

    fn decide(&mut self, opening: &Opening) -> Result<Vec<Action>> {
        let (limits, reporter) = self.prepare(opening.game().position());
        let actions =
            Purse::new(&mut self.engine, &limits, &reporter).decide(opening, &mut self.rng)?;
        let mut after = opening.clone();
        actions.iter().try_for_each(|&action| after.apply(action))?;
        (self.position, self.ours) = (Some(after.game().position().clone()), None);
        Ok(actions)
    }

    /// To take white, Gomocup's protocol has the engine play white's move.
    fn swap2(&mut self, stones: &[Point]) -> Result<Reply> {
        let mut opening = openings::swap2(stones, &self.position()?)?;
        let (us, actions) = (opening.actor(), self.decide(&opening)?);
        let [choice @ (Action::Swap | Action::Stay)] = actions[..] else {
            return Ok(Reply::Move(format_pairs(&openings::stones_of(&actions))));
        };
        opening.apply(choice)?;
        match opening.color_of(us) {
            Color::Black => Ok(Reply::Move("SWAP".to_owned())),
            Color::White => self.make_move(self.position()?, Aim::Play),
        }
    }

    fn yixin_step(&mut self, opening: &Opening) -> Result<Reply> {
        Ok(Reply::Move(openings::yixin_lines(opening, &self.decide(opening)?).join("\n")))
    }

    /// Yixin-Board lets people offer fifths that are the same, so these are not checked.
    fn keep_fifth(&mut self, points: &[Point]) -> Result<Reply> {
        let (stones, offers) =
            points.split_at_checked(4).context("step 6 takes four stones and the offers")?;
        let opening = openings::soosyrv(5, 1, stones, &self.position()?)?;
        let (limits, reporter) = self.prepare(opening.game().position());
        let kept = Purse::new(&mut self.engine, &limits, &reporter)
            .keep(opening.game().position(), offers)?;
        Ok(Reply::Move(format!("MESSAGE SOOSORV MOVE5C {} {}", kept.x(), kept.y())))
    }

    fn balance(&mut self, moves: usize, score: i32) -> Result<Reply> {
        let (mut position, areas) = (self.position()?, vec![Area::Anywhere; moves]);
        let (limits, reporter) = self.prepare(&position);
        let found = Purse::new(&mut self.engine, &limits, &reporter).balance(
            &position,
            &areas,
            Score::estimate(score),
            &mut self.rng,
        )?;
        self.output.send(&format!("MESSAGE balance ev {}", found.score));
        found.stones.iter().try_for_each(|&point| position.place(point))?;
        (self.position, self.ours) = (Some(position), None);
        Ok(Reply::Move(format_pairs(&found.stones)))
    }

    fn ponder(&mut self) {
        if self.settings.pondering
            && platform::HAS_THREADS
            && self.settings.level == Level::FULL
            && let Ok(position) = self.position()
        {
            let limits = Limits {
                draw_at: self.settings.limits(&position, self.start).draw_at,
                contempt: self.settings.contempt_of(self.ours.unwrap_or(!position.to_move)),
                ..Limits::default()
            };
            // Only the table's new entries are wanted, and a full board has none to give.
            let _ = self.engine.think(
                &position,
                &limits,
                &Ponderer { signals: self.signals, request: self.request },
            );
        }
    }
}

/// An entrant's build sets the author and the country; see docs/gomocup.md.
fn about() -> String {
    let version = env!("CARGO_PKG_VERSION");
    let author = option_env!("TENGEN_AUTHOR").unwrap_or("The Tengen developers");
    let country = option_env!("TENGEN_COUNTRY").unwrap_or("International");
    format!(r#"name="Tengen", version="{version}", author="{author}", country="{country}""#)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::game::notation::parse_pos;

    /// The match clock after these commands. Each is received a second before it is answered.
    fn clock_after(commands: impl IntoIterator<Item = Command>) -> Option<Duration> {
        let (signals, output) = (Signals::default(), Output::new(Box::new(std::io::sink()), None));
        let mut session =
            Session::new(Nets::Embedded, Settings::new(1, Level::FULL), &signals, &output);
        let start =
            [info("max_node", 50), info("timeout_match", 90_000), Command::Start(Size::STANDARD)];
        for command in start.into_iter().chain(commands) {
            session.start = Instant::now() - Duration::from_secs(1);
            session.answer(Request { number: 0, received: session.start, command });
        }
        session.settings.clock().remaining
    }

    fn info(key: &str, value: u32) -> Command {
        Command::Info { key: key.to_owned(), value: value.to_string() }
    }

    #[test]
    fn time_left_survives_a_start_only_until_it_has_been_used() {
        let (sent, start) = (info("time_left", 500), Command::Start(Size::STANDARD));
        assert_eq!(clock_after([sent.clone(), start.clone()]), Some(Duration::from_millis(500)));
        assert_eq!(clock_after([sent, Command::Begin, start]), Some(Duration::from_secs(90)));
    }

    #[test]
    fn a_swap_is_charged_to_the_clock() {
        // Black is so far ahead that the engine takes it.
        let stones = parse_pos("h8a1h9a15i8", Size::STANDARD).unwrap();
        let rows = stones.iter().map(|point| [point.x() as i64, point.y() as i64, 0]).collect();
        assert!(clock_after([Command::List(List::Swap2, rows)]) <= Some(Duration::from_secs(89)));
    }
}
