//! What a browser may ask. Nothing in it is trusted.

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{
    PlayerId, TableId,
    contest::{Contest, Setup},
};
use crate::{
    game::{Color, Game, Outcome, Point, notation::excerpt},
    record::Record,
};

pub type Pair = [i64; 2];

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Request {
    Hello {
        token: Option<String>,
    },
    Name {
        name: String,
    },
    Invite {
        to: PlayerId,
        setup: Setup,
        color: Color,
    },
    Reply {
        to: PlayerId,
        accept: bool,
    },

    /// With no level, two people play at one screen.
    New {
        setup: Setup,
        color: Color,
        level: Option<u8>,
    },
    Open {
        id: TableId,
    },
    Move {
        ply: usize,
        point: Pair,
    },
    Propose {
        proposal: Proposal,
    },
    Answer {
        accept: bool,
    },
    Resign,
    Hint,
    History {
        before: Option<TableId>,
    },

    /// Checks a position, and with `analyse` searches it. `tag` comes back with every answer.
    Study {
        sheet: Sheet,
        tag: u32,
        analyse: bool,
    },
    Review {
        sheet: Sheet,
        tag: u32,
    },
    Save {
        sheet: Sheet,
        format: Format,
    },
    /// A binary message: the contents of a record.
    #[serde(skip)]
    Load(Vec<u8>),
}

/// What a rival over the network has to agree to.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Proposal {
    Undo,
    Restart,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Psq,
    Sgf,
}

/// A game as the browser holds it for study.
#[derive(Serialize, Deserialize)]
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
        let pair = |point: Point| [point.x() as i64, point.y() as i64];
        let mut start = game.clone();
        while start.undo().is_some() {}
        Self {
            setup: Setup::Gomoku { rule: game.rule(), size: game.size() },
            players: record.players.each_ref().map(|name| excerpt(name).to_owned()),
            stones: Color::BOTH
                .map(|color| start.position().points_with(color.into()).map(pair).collect()),
            first: Some(start.to_move()),
            moves: game.moves().iter().copied().map(pair).collect(),
            result: record.outcome.map(|outcome| outcome.to_string()),
        }
    }

    fn points(&self, pairs: &[Pair]) -> Result<Vec<Point>> {
        pairs.iter().map(|&[x, y]| Ok(self.setup.size().point(x, y)?)).collect()
    }

    pub fn record(&self) -> Result<Record> {
        let Contest::Gomoku(game) = self.contest()? else {
            bail!("Connect Four has no .psq or SGF form")
        };
        let mut record = Record::from(&*game);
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
            Setup::Gomoku { rule, size } => Contest::Gomoku(
                Game::from_stones(rule, size, &stones, self.first.unwrap_or(Color::Black))?.into(),
            ),
            Setup::Connect4 { .. } => {
                ensure!(stones.is_empty(), "Connect Four starts empty");
                Contest::new(self.setup, &[])?
            }
        };
        self.points(&self.moves)?.into_iter().try_for_each(|point| contest.play(point))?;
        Ok(contest)
    }
}
