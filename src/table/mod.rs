//! One game, who sits at it, and what each of them may do.

mod connect4;
pub mod contest;
pub mod request;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::{
    engine::Level,
    game::{Color, Outcome, Point},
};
use contest::{Contest, Setup};

pub type PlayerId = i64;
pub type TableId = i64;

#[derive(Clone)]
pub struct Participant {
    /// `None` is the computer.
    pub player: Option<PlayerId>,
    pub name: String,
}

/// How a game ended short of its last move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Resigned(Color),
    /// It was restarted, and has no result.
    Abandoned,
}

#[derive(Clone)]
pub struct Table {
    pub id: TableId,
    pub setup: Setup,
    pub contest: Contest,
    /// Black's and white's. Two people at one screen are one player in both.
    pub sides: [Participant; 2],
    pub level: Option<Level>,
    pub stop: Option<Stop>,
    /// Whether the engine was consulted, or an undo used against the computer.
    pub helped: bool,
}

impl Table {
    /// It has no id until it is stored.
    pub fn new(setup: Setup, sides: [Participant; 2], level: Option<Level>) -> Result<Self> {
        Ok(Self {
            id: 0,
            setup,
            contest: Contest::new(setup, &[])?,
            sides,
            level,
            stop: None,
            helped: false,
        })
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self.stop {
            Some(Stop::Resigned(loser)) => Some(Outcome::Win(!loser)),
            _ => self.contest.outcome(),
        }
    }

    pub fn is_over(&self) -> bool {
        self.stop.is_some() || self.contest.outcome().is_some()
    }

    /// `black`, `white`, `draw` or `abandoned`, once the game is over.
    pub fn result(&self) -> Option<String> {
        self.is_over()
            .then(|| self.outcome().map_or("abandoned".to_owned(), |outcome| outcome.to_string()))
    }

    pub fn has_player(&self, player: PlayerId) -> bool {
        self.sides.iter().any(|side| side.player == Some(player))
    }

    /// The other person, in a game over the network.
    pub fn rival_of(&self, player: PlayerId) -> Option<PlayerId> {
        self.sides.iter().filter_map(|side| side.player).find(|&other| other != player)
    }

    pub fn awaits_computer(&self) -> bool {
        !self.is_over() && self.sides[self.contest.to_move() as usize].player.is_none()
    }

    /// The colour that a player acts for: the one to move, if they have both.
    fn color_of(&self, player: PlayerId) -> Result<Color> {
        let mover = self.contest.to_move();
        let is_theirs = |color: &Color| self.sides[*color as usize].player == Some(player);
        [mover, !mover].into_iter().find(is_theirs).context("this is not your game")
    }

    pub fn check_turn(&self, player: PlayerId) -> Result<()> {
        ensure!(!self.is_over(), "the game is over");
        ensure!(self.color_of(player)? == self.contest.to_move(), "it is not your turn");
        Ok(())
    }

    /// `ply` is how many moves the player has seen, so that a late or repeated message is no move.
    pub fn play(&mut self, player: PlayerId, ply: usize, point: Point) -> Result<()> {
        self.check_turn(player)?;
        ensure!(ply == self.contest.moves().len(), "the position has changed");
        self.contest.play(point)
    }

    /// Takes back the player's last move, and any reply to it.
    pub fn undo(&mut self, player: PlayerId) -> Result<()> {
        let is_final = self.stop.is_some() || (self.is_over() && self.rival_of(player).is_some());
        ensure!(!is_final, "the game is over");
        let moves = self.contest.moves();
        let own = (0..moves.len()).rfind(|number| self.sides[number % 2].player == Some(player));
        self.contest =
            Contest::new(self.setup, &moves[..own.context("you have no move to take back")?])?;
        self.helped |= self.level.is_some();
        Ok(())
    }

    pub fn resign(&mut self, player: PlayerId) -> Result<()> {
        ensure!(!self.is_over(), "the game is over");
        self.stop = Some(Stop::Resigned(self.color_of(player)?));
        Ok(())
    }

    /// Leaves this game, and returns the next between the same sides.
    pub fn restart(&mut self) -> Result<Self> {
        if !self.is_over() {
            self.stop = Some(Stop::Abandoned);
        }
        Self::new(self.setup.dealt(), self.sides.clone(), self.level)
    }

    pub fn view(&self, viewer: PlayerId) -> Value {
        json!({
            "type": "table", "id": self.id, "setup": self.setup, "moves": self.contest.moves(),
            "players": self.sides.each_ref().map(|side| &side.name),
            "yours": self.sides.each_ref().map(|side| side.player == Some(viewer)),
            "level": self.level.map(Level::number), "result": self.result(),
            "resigned": matches!(self.stop, Some(Stop::Resigned(_))),
            "line": self.contest.winning_line(), "fouls": self.contest.fouls(),
        })
    }
}
