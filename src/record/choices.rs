//! Lists of positions, each with the move to find: `rule;size;moves;move`, and perhaps a result
//! and a source after those.

use std::{fmt, path::Path};

use anyhow::{Context, Result, bail, ensure};

use super::text::{numbered_lines, read_text};
use crate::game::{
    Game, League, Point, Rule, Size,
    notation::{format_pos, parse_pos},
};

pub struct Choice {
    pub league: League,
    pub moves: Vec<Point>,
    pub best: Point,
    /// Who chose it. It may be empty.
    pub source: String,
}

impl Choice {
    pub fn game(&self) -> Result<Game> {
        Ok(Game::from_moves(self.league.rule, self.league.size, &self.moves)?)
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { league: League { rule, size }, moves, best, .. } = self;
        write!(f, "{rule};{size};{};{best}", format_pos(moves, ""))
    }
}

pub fn read(path: &Path) -> Result<Vec<Choice>> {
    let choices = read_text(path).and_then(|text| parse(&text));
    choices.with_context(|| format!("cannot read the positions in {}", path.display()))
}

/// A line with neither a rule nor a size, such as a title or a comment, is passed over.
pub fn parse(text: &str) -> Result<Vec<Choice>> {
    let mut choices = Vec::new();
    for (number, line) in numbered_lines(text).filter(|(_, line)| !line.starts_with('#')) {
        // Moves may themselves be parted by commas or spaces.
        let separator =
            [';', '\t', '|', ','].into_iter().find(|&it| line.contains(it)).unwrap_or(' ');
        let fields: Vec<_> =
            line.split(separator).map(|field| field.trim().trim_matches('"')).collect();
        let is_sized = fields.get(1).is_some_and(|size| size.parse::<Size>().is_ok());
        if is_sized || fields[0].parse::<Rule>().is_ok() {
            choices.push(parse_fields(&fields).with_context(|| format!("line {number}"))?);
        }
    }
    ensure!(!choices.is_empty(), "there are none; a line is rule;size;moves;move");
    Ok(choices)
}

fn parse_fields(fields: &[&str]) -> Result<Choice> {
    let [rule, size, moves, best, rest @ ..] = fields else {
        bail!("expected rule;size;moves;move")
    };
    let league = League { rule: rule.parse()?, size: size.parse()? };
    let [best] = parse_pos(best, league.size)?[..] else {
        bail!("the fourth field must be one move")
    };
    let source = rest.get(1).copied().unwrap_or_default().to_owned();
    let choice = Choice { league, moves: parse_pos(moves, league.size)?, best, source };
    choice.game()?.play(best)?;
    Ok(choice)
}
