//! A game as one line of moves, for the requests that keep nothing.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{
    contest::{Contest, Setup},
    request::Pair,
};
use crate::{
    game::{Color, Game, Outcome, Point, notation::excerpt, opening::Action},
    record::Record,
};

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sheet {
    setup: Setup,
    players: [String; 2],
    /// Black's and white's stones before the first move, and who makes that move.
    #[serde(default)]
    stones: [Vec<Pair>; 2],
    first: Option<Color>,
    moves: Vec<Pair>,
    result: Option<String>,
}

impl Sheet {
    /// A record's main line, from its last pass or set-up on.
    pub fn of_game(record: &Record, game: &Game) -> Self {
        let (pair, start) = (|point: Point| [point.x() as i64, point.y() as i64], game.start());
        Self {
            setup: Setup::Gomoku { rule: game.rule(), size: game.size(), opening: None },
            players: record.players.each_ref().map(|name| excerpt(name).to_owned()),
            stones: Color::BOTH.map(|color| start.points_with(color.into()).map(pair).collect()),
            first: Some(start.to_move),
            moves: game.moves().iter().copied().map(pair).collect(),
            result: record.outcome.map(|outcome| outcome.to_string()),
        }
    }

    fn points(&self, pairs: &[Pair]) -> Result<Vec<Point>> {
        pairs.iter().map(|&[x, y]| Ok(self.setup.size().point(x, y)?)).collect()
    }

    pub fn record(&self) -> Result<Record> {
        let mut record =
            Record::from(self.contest()?.game().context("Connect Four has no .psq or SGF form")?);
        record.players = self.players.clone();
        record.outcome =
            Outcome::ALL.into_iter().find(|outcome| Some(outcome.to_string()) == self.result);
        Ok(record)
    }

    pub fn contest(&self) -> Result<Contest> {
        let mut stones = Vec::new();
        for (color, pairs) in Color::BOTH.into_iter().zip(&self.stones) {
            stones.extend(self.points(pairs)?.into_iter().map(|point| (point, color)));
        }
        let mut contest = match self.setup {
            Setup::Gomoku { rule, size, .. } => {
                Game::from_stones(rule, size, &stones, self.first.unwrap_or(Color::Black))?.into()
            }
            Setup::Connect4 { .. } => {
                ensure!(stones.is_empty(), "Connect Four starts empty");
                Contest::new(self.setup, [])?
            }
        };
        self.points(&self.moves)?
            .into_iter()
            .try_for_each(|point| contest.act(Action::Place(point)))?;
        Ok(contest)
    }
}
