//! The game or position that `analyze` and `solve` are asked about.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::{
    game::{
        Color, Game, Outcome, Position, Rule, Size,
        notation::{excerpt, parse_pairs, parse_pos},
    },
    record::{self, Record},
};

#[derive(clap::Args)]
pub struct SubjectArgs {
    /// Moves in pos notation, such as h8i9h9, or a .psq, .rec or SGF file.
    #[arg(required_unless_present_any = ["black", "white"], conflicts_with_all = ["black", "white", "to_move"])]
    input: Option<String>,
    /// freestyle, standard, renju, caro or caro8. [default: the record's, or else freestyle]
    #[arg(long)]
    rule: Option<Rule>,
    /// Such as 15 or 20x15. [default: the record's, or else 15]
    #[arg(long)]
    size: Option<Size>,
    /// Which game of a file that holds several. [default: 1]
    #[arg(long, value_name = "N")]
    game: Option<usize>,
    /// Take the position after this many moves.
    #[arg(long = "move", value_name = "N")]
    stop_at: Option<usize>,
    /// Black's stones, zero-based: "7,7 8,8".
    #[arg(long, value_name = "POINTS", help_heading = "A composed position")]
    black: Option<String>,
    /// White's stones.
    #[arg(long, value_name = "POINTS", help_heading = "A composed position")]
    white: Option<String>,
    /// black or white. Needed unless the counts of stones tell.
    #[arg(long, value_name = "COLOR", help_heading = "A composed position")]
    to_move: Option<Color>,
}

pub struct Subject {
    pub record: Record,
    pub game: Game,
    /// Whether this is a whole game from a file, rather than one position.
    pub is_record: bool,
    /// What was assumed or left out. Each has been printed on stderr.
    notes: Vec<String>,
}

/// The games listed when a file holds several.
const LISTED_GAMES: usize = 10;

impl SubjectArgs {
    pub fn file(&self) -> Option<&Path> {
        self.input.as_deref().filter(|input| names_a_file(input)).map(Path::new)
    }

    pub fn load(&self) -> Result<Subject> {
        let mut notes = Vec::new();
        let file = self.file();
        let mut record = match (file, &self.input) {
            (Some(path), _) => self.pick(record::read(path, self.size)?, &mut notes)?,
            (None, Some(moves)) => self.played(moves)?,
            (None, None) => self.composed()?,
        };
        ensure!(
            file.is_some() || self.game.is_none_or(|game| game == 1),
            "--game picks a game of a file"
        );
        if let Some(count) = self.stop_at {
            ensure!(
                count <= record.moves.len(),
                "--move {count}: there are only {} moves",
                record.moves.len()
            );
            record.moves.truncate(count);
        }
        let game = record.settle(self.rule, &mut notes)?;
        notes.iter().for_each(|note| eprintln!("warning: {note}"));
        Ok(Subject { record, game, is_record: file.is_some() && self.stop_at.is_none(), notes })
    }

    fn pick(&self, mut records: Vec<Record>, notes: &mut Vec<String>) -> Result<Record> {
        let (count, number) = (records.len(), self.game.unwrap_or(1));
        ensure!(
            (1..=count).contains(&number),
            "--game {number}: the file's games are numbered 1 to {count}"
        );
        if self.game.is_none() && count > 1 {
            let entry =
                |(number, record): (usize, &Record)| format!("\n  {number}. {}", record.title());
            let list: String = (1..).zip(&records).take(LISTED_GAMES).map(entry).collect();
            notes.push(format!(
                "this is the first of {count} games; pick another with --game N{list}"
            ));
        }
        let record = records.swap_remove(number - 1);
        if let Some(size) = self.size {
            ensure!(
                size == record.size,
                "--size says {size}, but the record's board is {}",
                record.size
            );
        }
        Ok(record)
    }

    fn played(&self, moves: &str) -> Result<Record> {
        let (rule, size) = (self.rule.unwrap_or_default(), self.size.unwrap_or(Size::STANDARD));
        let game = parse_pos(moves, size).and_then(|moves| Game::from_moves(rule, size, &moves));
        let game = game
            .with_context(|| format!("{:?} is neither a file nor legal moves", excerpt(moves)))?;
        Ok(Record::of_moves(rule, size, game.moves()))
    }

    fn composed(&self) -> Result<Record> {
        let mut record = Record::of_moves(
            self.rule.unwrap_or_default(),
            self.size.unwrap_or(Size::STANDARD),
            &[],
        );
        let mut counts = [0; 2];
        for (color, stones) in Color::BOTH.into_iter().zip([&self.black, &self.white]) {
            let points = parse_pairs(stones.as_deref().unwrap_or(""), record.size)
                .with_context(|| format!("--{color}"))?;
            counts[color as usize] = points.len();
            record.setup.extend(points.into_iter().map(|point| (point, color)));
        }
        record.first_mover = match (self.to_move, counts[0].checked_sub(counts[1])) {
            (Some(color), _) => color,
            (None, Some(lead @ (0 | 1))) => Color::of_move(lead),
            _ => bail!(
                "with {} black and {} white stones, say who moves with --to-move",
                counts[0],
                counts[1]
            ),
        };
        Ok(record)
    }
}

/// A missing file should be reported as one, not as bad moves.
fn names_a_file(input: &str) -> bool {
    Path::new(input).exists() || input.contains(['.', '/', '\\'])
}

impl Subject {
    /// The last position, which must leave a move to make.
    pub fn open_position(&self) -> Result<&Position> {
        let result = match self.game.outcome() {
            None => return Ok(self.game.position()),
            Some(Outcome::Win(winner)) => format!("{winner} has won"),
            Some(Outcome::Draw) => "the board is full".to_owned(),
        };
        let advice = if self.game.moves().is_empty() {
            ""
        } else {
            "; pick an earlier position with --move N"
        };
        bail!("the game is over: {result}{advice}")
    }

    pub fn diagram(&self) -> String {
        let position = self.game.position();
        let legend = if position.fouls().is_empty() { "" } else { ", ! a foul" };
        let turn = self
            .game
            .outcome()
            .map_or(format!(", {} to move", position.to_move), |_| String::new());
        format!(
            "{position}\n{} {}{turn} (X is black, O white{legend})\n",
            position.rule,
            position.size()
        )
    }

    /// Adds what every JSON answer says about its subject.
    pub fn describe(&self, mut answer: Value) -> Value {
        let position = self.game.position();
        answer["rule"] = json!(position.rule);
        answer["size"] = json!([position.size().width(), position.size().height()]);
        answer["to_move"] = json!(position.to_move);
        answer["fouls"] = json!(position.fouls());
        answer["warnings"] = json!(self.notes);
        answer
    }
}
