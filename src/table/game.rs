//! One game, who plays it, and what each of them may do.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{
    PlayerId, TableId,
    clock::{Clock, TimeLimit},
    contest::{Contest, Setup},
    store::SavedGame,
};
use crate::{
    engine::Level,
    game::{
        Color, Outcome,
        notation::{format_pos, parse_pos},
        opening::{Action, Player},
    },
};

#[derive(Clone)]
pub struct Participant {
    /// `None` is the computer.
    pub player: Option<PlayerId>,
    pub name: String,
}

/// Why a game was lost short of its last move.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Resigned,
    Time,
    Absent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Lost(Color, Ending),
    /// It was restarted, and has no result.
    Abandoned,
}

#[derive(Clone)]
pub struct Table {
    /// Zero until it is stored.
    pub id: TableId,
    pub started: i64,
    pub setup: Setup,
    pub contest: Contest,
    /// The first player and the second. Two people at one screen are one player in both.
    pub participants: [Participant; 2],
    pub level: Option<Level>,
    pub clock: Option<Clock>,
    pub stop: Option<Stop>,
    /// Whether the engine was consulted about it, or an undo used against the computer.
    pub helped: bool,
    /// Whether its two people are free to play others meanwhile.
    pub is_aside: bool,
}

impl Table {
    pub fn new(
        setup: Setup,
        participants: [Participant; 2],
        level: Option<Level>,
        limit: Option<TimeLimit>,
    ) -> Result<Self> {
        ensure!(level.is_none() || limit.is_none(), "clocks are for games between two people");
        let (contest, clock, started) = (
            Contest::new(setup, [])?,
            limit.map(Clock::new).transpose()?,
            crate::platform::unix_seconds(),
        );
        Ok(Self {
            id: 0,
            started,
            setup,
            contest,
            participants,
            level,
            clock,
            stop: None,
            helped: false,
            is_aside: false,
        })
    }

    /// Puts something of the first player's and the second's in the order of black and white, or back.
    pub fn by_color<T>(&self, mut pair: [T; 2]) -> [T; 2] {
        pair.rotate_left(self.contest.color_of(Player::First) as usize);
        pair
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self.stop {
            Some(Stop::Lost(loser, _)) => Some(Outcome::Win(!loser)),
            _ => self.contest.outcome(),
        }
    }

    pub fn ending(&self) -> Option<Ending> {
        if let Some(Stop::Lost(_, ending)) = self.stop { Some(ending) } else { None }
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
        self.participants.iter().any(|participant| participant.player == Some(player))
    }

    /// The other person, in a game over the network.
    pub fn rival_of(&self, player: PlayerId) -> Option<PlayerId> {
        self.participants
            .iter()
            .filter_map(|participant| participant.player)
            .find(|&other| other != player)
    }

    fn holder(&self, part: Player) -> Option<PlayerId> {
        self.participants[part as usize].player
    }

    pub fn awaits_computer(&self) -> bool {
        !self.is_over() && self.holder(self.contest.actor()).is_none()
    }

    /// The part that a person plays: the one to act, if they have both.
    fn part_of(&self, player: PlayerId) -> Result<Player> {
        let actor = self.contest.actor();
        [actor, !actor]
            .into_iter()
            .find(|&part| self.holder(part) == Some(player))
            .context("this is not your game")
    }

    pub fn check_turn(&self, player: PlayerId) -> Result<()> {
        ensure!(!self.is_over(), "the game is over");
        ensure!(self.part_of(player)? == self.contest.actor(), "it is not your turn");
        Ok(())
    }

    /// `ply` is how many actions the player has seen, so that a late or repeated message is no move.
    pub fn act(&mut self, player: PlayerId, ply: usize, action: Action) -> Result<()> {
        self.check_turn(player)?;
        ensure!(ply == self.contest.log().len(), "the position has changed");
        let actor = self.contest.actor();
        self.contest.act(action)?;
        if let Some(clock) = self.clock.as_mut().filter(|_| self.contest.actor() != actor) {
            clock.end_turn(actor);
        }
        Ok(())
    }

    /// Takes back the player's last action, and any reply to it. A result stands, so a game that
    /// has one goes on as a new game.
    pub fn undo(&mut self, player: PlayerId) -> Result<()> {
        ensure!(
            self.stop.is_none() && !(self.is_over() && self.rival_of(player).is_some()),
            "the game is over"
        );
        let log = self.contest.log();
        let own = log.iter().rposition(|&(actor, _)| self.holder(actor) == Some(player));
        let kept =
            log[..own.context("you have no move to take back")?].iter().map(|&(_, action)| action);
        self.id = if self.is_over() { 0 } else { self.id };
        self.contest = Contest::new(self.setup, kept)?;
        self.helped |= self.level.is_some();
        Ok(())
    }

    pub fn lose(&mut self, player: PlayerId, ending: Ending) -> Result<()> {
        ensure!(!self.is_over(), "the game is over");
        self.stop = Some(Stop::Lost(self.contest.color_of(self.part_of(player)?), ending));
        Ok(())
    }

    /// Leaves this game, and returns the next between the same players.
    pub fn restart(&mut self) -> Result<Self> {
        if !self.is_over() {
            self.stop = Some(Stop::Abandoned);
        }
        Self::new(
            self.setup.dealt(),
            self.participants.clone(),
            self.level,
            self.clock.map(|clock| clock.limit),
        )
    }

    pub fn saved(&self) -> SavedGame {
        let (sides, has_rule) = (
            self.by_color(self.participants.clone()),
            self.setup != self.setup.without_opening_rule(),
        );
        let actions = self.contest.log().iter().map(|(_, action)| action.to_string());
        SavedGame {
            id: self.id,
            started: self.started,
            setup: self.setup,
            players: sides.each_ref().map(|side| side.player),
            names: sides.map(|side| side.name),
            level: self.level.map(Level::number),
            moves: format_pos(self.contest.moves(), " "),
            actions: has_rule.then(|| actions.collect::<Vec<_>>().join(" ")),
            result: self.result(),
            ending: self.ending(),
            clock: self.clock,
            helped: self.helped,
            aside: self.is_aside,
        }
    }
}

impl TryFrom<SavedGame> for Table {
    type Error = anyhow::Error;

    fn try_from(saved: SavedGame) -> Result<Self> {
        let SavedGame {
            id,
            started,
            setup,
            players: [black, white],
            names: [black_name, white_name],
            clock,
            helped,
            ..
        } = saved;
        let actions: Vec<Action> = match &saved.actions {
            Some(actions) => {
                actions.split_whitespace().map(str::parse).collect::<Result<_, _>>()?
            }
            None => parse_pos(&saved.moves, setup.size())?.into_iter().map(Action::Place).collect(),
        };
        let stop = match (saved.result.as_deref(), saved.ending) {
            (Some("abandoned"), _) => Some(Stop::Abandoned),
            (Some(winner), Some(ending)) => Some(Stop::Lost(!winner.parse::<Color>()?, ending)),
            _ => None,
        };
        let participants = [
            Participant { player: black, name: black_name },
            Participant { player: white, name: white_name },
        ];
        let (contest, level) =
            (Contest::new(setup, actions)?, saved.level.map(Level::new).transpose()?);
        let table = Self {
            id,
            started,
            setup,
            contest,
            participants,
            level,
            clock,
            stop,
            helped,
            is_aside: saved.aside,
        };
        Ok(Self { participants: table.by_color(table.participants.clone()), ..table })
    }
}
