//! The game or position that `analyze` and `solve` are asked about.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::records::{Input, ReadArgs, Which, warn};
use crate::{
    game::{
        Color, Game, Outcome, Position, Rule, Size,
        notation::{Rows, excerpt, parse_pairs},
        opening::names::Named,
    },
    record::{Collection, Record, Replay, moves},
    study::words::Words,
};

/// The games listed when a file holds several.
const LISTED_GAMES: usize = 10;

#[derive(clap::Args)]
pub struct SubjectArgs {
    /// Moves such as h8i9h9, a link that holds them, a record, or an opening's name and any later moves. `-` is standard input.
    #[arg(value_name = "INPUT", required_unless_present_any = ["black", "white", "opening"], conflicts_with_all = ["black", "white", "to_move"])]
    inputs: Vec<String>,
    /// One of the 26, such as D4, Kagetsu or 花月.
    #[arg(long, value_name = "NAME", value_parser = parse_name, conflicts_with_all = ["black", "white"])]
    opening: Option<Named>,
    #[arg(skip)]
    pub usual_rule: Option<Rule>,
    /// freestyle, standard, renju, caro or caro8. [default: the record's, or renju for a named opening or fifth moves, or else freestyle]
    #[arg(long)]
    rule: Option<Rule>,
    #[command(flatten)]
    reading: ReadArgs,
    /// Which game of a file that holds several, or `all`. [default: 1]
    #[arg(long, value_name = "N")]
    pub game: Option<Which>,
    /// The branch to take at each of the record's forks, where 1 is the main line.
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    variation: Vec<usize>,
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

fn parse_name(text: &str) -> Result<Named> {
    Named::parse(text).context("`tengen names` lists the openings")
}

pub struct Subject {
    pub replay: Replay,
    /// For text on the terminal.
    pub words: Words,
    /// Whether this is a whole game from a file, rather than one position.
    pub is_record: bool,
    /// What was assumed or left out. Each has been printed on stderr.
    warnings: Vec<String>,
}

impl SubjectArgs {
    /// A composed position is one input, with no text.
    pub fn inputs(&self) -> Result<Vec<Input>> {
        if self.inputs.is_empty() || self.named().is_some() {
            Ok(vec![Input::Text(String::new())])
        } else {
            Input::list(&self.inputs)
        }
    }

    pub fn is_given(&self) -> bool {
        !self.inputs.is_empty()
            || self.opening.is_some()
            || self.black.is_some()
            || self.white.is_some()
    }

    /// A named opening, and the moves after it. `D4` alone has always been a point.
    fn named(&self) -> Option<(Named, String)> {
        let text = self.inputs.join(" ");
        let (first, rest) = text.split_once(' ').unwrap_or((&text, ""));
        let is_name =
            first.parse::<crate::game::Point>().is_err() && !std::path::Path::new(first).exists();
        let leading = Named::parse(first).filter(|_| is_name).map(|named| (named, rest.to_owned()));
        self.opening.map(|named| (named, text.clone())).or(leading)
    }

    pub fn names_folder(&self) -> bool {
        self.inputs.iter().any(|input| std::path::Path::new(input).is_dir())
    }

    /// A viewer of the comments counts rows from the bottom, wherever the moves came from.
    pub fn comment_rows(&self) -> Rows {
        self.reading.rows.unwrap_or_default()
    }

    /// The subject of a command that takes only one, and its record.
    pub fn only(&self, inputs: &[Input]) -> Result<(Subject, Record)> {
        let [input] = inputs else {
            bail!("this takes one position, and there are {} inputs", inputs.len())
        };
        ensure!(self.game != Some(Which::All), "this takes one position: give --game a number");
        let mut found = self.read(input, self.game, false)?;
        let record = found.games.swap_remove(0);
        Ok((self.subject(input, &record, found.warnings)?, record))
    }

    /// With no game named, the first that can be read. `keeps_all` keeps the others too.
    pub fn read(&self, input: &Input, which: Option<Which>, keeps_all: bool) -> Result<Collection> {
        if let Some(moves) = bare_moves(input) {
            ensure!(
                matches!(which, None | Some(Which::Number(1) | Which::All)),
                "--game picks a game of a file"
            );
            if Named::parse(moves).is_some() && moves.starts_with(char::is_uppercase) {
                warn([format!(
                    "{moves} is read as a point; for the opening, pass --opening {moves}"
                )]);
            }
            let record = match self.named() {
                Some((named, later)) => {
                    let (size, rows) =
                        (self.reading.size.unwrap_or(Size::STANDARD), self.comment_rows());
                    self.played(
                        &format!("{} {later}", rows.line(&named.moves(size), size)),
                        rows,
                        Rule::Renju,
                    )
                }
                None if self.inputs.is_empty() => self.composed(),
                None => self.played(
                    moves,
                    self.reading.rows.unwrap_or(Rows::Top),
                    self.usual_rule.unwrap_or_default(),
                ),
            }?;
            return Ok(Collection {
                games: vec![record],
                numbers: vec![1],
                count: 1,
                warnings: Vec::new(),
            });
        }
        let (mut titles, mut is_fresh) = (Vec::new(), true);
        let mut found = self.reading.read(input, which, |number, record| {
            if titles.len() < LISTED_GAMES {
                titles.push(format!("\n  {number}. {}", record.title()));
            }
            let is_first = std::mem::take(&mut is_fresh);
            keeps_all
                || which
                    .map_or(is_first, |which| [Which::All, Which::Number(number)].contains(&which))
        })?;
        if which.is_none() && found.count > 1 {
            let (count, list) = (found.count, titles.concat());
            found.warnings.insert(
                0,
                format!("this is the first of {count} games; pick another with --game N{list}"),
            );
        }
        Ok(found)
    }

    pub fn subject(
        &self,
        input: &Input,
        record: &Record,
        mut warnings: Vec<String>,
    ) -> Result<Subject> {
        let (size, is_bare) =
            (record.size(), bare_moves(input).is_some() && self.named().is_none());
        if let Some(wanted) = self.reading.size {
            ensure!(wanted == size, "--size says {wanted}, but the record's board is {size}");
        }
        let mut line = record.variation(&self.variation).context("--variation")?;
        let places: Vec<_> =
            (0..line.len()).filter(|&place| record.move_at(line[place]).is_some()).collect();
        let count = self.stop_at.unwrap_or(places.len());
        ensure!(count <= places.len(), "--move {count}: there are only {} moves", places.len());
        line.truncate(places.get(count).copied().unwrap_or(line.len()));

        let replay = record.replay(
            &line,
            record.settle(self.rule.or(record.rule).or(self.usual_rule), &mut warnings),
        );
        let rows = self.reading.rows.unwrap_or(if is_bare { Rows::Top } else { Rows::Bottom });
        warn(warnings.iter().chain(&replay.warnings(count, rows)));
        warnings.extend(replay.warnings(count, Rows::Top));
        let is_record = input.path().is_some() && self.stop_at.is_none();
        Ok(Subject { replay, words: Words { rows, size }, is_record, warnings })
    }

    fn played(&self, moves: &str, rows: Rows, usual_rule: Rule) -> Result<Record> {
        let size = self.reading.size.unwrap_or(Size::STANDARD);
        let read = || {
            let mut record = moves::record(moves, Some(size), rows)?;
            let rule = *record.rule.insert(self.rule.unwrap_or(usual_rule));
            let replay = record.replay(&record.variation(&[])?, rule);
            match replay.illegal {
                Some(illegal) => {
                    bail!("move {}: {}", replay.steps.len() + 1, rows.illegal(illegal, size))
                }
                None => Ok(record),
            }
        };
        read().with_context(|| format!("{:?} is neither a file nor legal moves", excerpt(moves)))
    }

    fn composed(&self) -> Result<Record> {
        let (size, mut stones, mut counts) =
            (self.reading.size.unwrap_or(Size::STANDARD), Vec::new(), [0; 2]);
        for (color, points) in Color::BOTH.into_iter().zip([&self.black, &self.white]) {
            let points = parse_pairs(points.as_deref().unwrap_or(""), size)
                .with_context(|| format!("--{color}"))?;
            counts[color as usize] = points.len();
            stones.extend(points.into_iter().map(|point| (point, color)));
        }
        let to_move = match (self.to_move, counts[0].checked_sub(counts[1])) {
            (Some(color), _) => color,
            (None, Some(lead @ (0 | 1))) => Color::of_move(lead),
            _ => bail!(
                "with {} black and {} white stones, say who moves with --to-move",
                counts[0],
                counts[1]
            ),
        };
        let game = Game::from_stones(self.rule.unwrap_or_default(), size, &stones, to_move);
        Ok(Record::of_position(game.context("two stones are set on one point")?.position()))
    }
}

/// Programs pass these, so they keep the meaning that Gomocup's tools give them.
fn bare_moves(input: &Input) -> Option<&str> {
    match input {
        Input::Text(text) if moves::is_bare(text) => Some(text),
        _ => None,
    }
}

impl Subject {
    /// The last position, which must leave a move to make.
    pub fn open_position(&self) -> Result<&Position> {
        let result = match self.replay.game.outcome() {
            None => return Ok(self.replay.game.position()),
            Some(Outcome::Win(winner)) => format!("{winner} has won"),
            Some(Outcome::Draw) => "the board is full".to_owned(),
        };
        let advice = if self.replay.steps.is_empty() {
            ""
        } else {
            "; pick an earlier position with --move N"
        };
        bail!("the game is over: {result}{advice}")
    }

    pub fn diagram(&self) -> String {
        let (game, position) = (&self.replay.game, self.replay.game.position());
        let name = self
            .replay
            .opening()
            .map_or(String::new(), |named| format!("The opening is {named}.\n"));
        let legend = if position.fouls().is_empty() { "" } else { ", ! a foul" };
        let turn =
            game.outcome().map_or(format!(", {} to move", game.to_move()), |_| String::new());
        format!(
            "{}\n{} {}{turn} (X is black, O white{legend})\n{name}",
            position.diagram(self.words.rows),
            game.rule(),
            game.size()
        )
    }

    /// Adds what every JSON answer says about its subject.
    pub fn describe(&self, mut answer: Value) -> Value {
        let position = self.replay.game.position();
        answer["rule"] = json!(position.rule);
        answer["size"] = json!([position.size().width(), position.size().height()]);
        answer["to_move"] = json!(position.to_move);
        answer["fouls"] = json!(position.fouls());
        answer["opening"] = json!(self.replay.opening().map(crate::study::json::NameView::from));
        answer["warnings"] = json!(self.warnings);
        answer
    }
}
