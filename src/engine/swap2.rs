//! The swap2 opening: one player sets out three stones, and the other takes a colour or adds two.

use anyhow::{Result, bail};
use rand::Rng;

use super::Engine;
use crate::{
    game::{Game, Point},
    net::VALUE_UNIT,
    search::{Limits, Observer, Score},
};

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Swap2Choice {
    /// Take black.
    Swap,
    /// Three stones to propose, two to add, or one to go on as white.
    Place(Vec<Point>),
}

/// Within this of even, neither colour is worth more than leaving the opponent's preparation.
const BALANCED: i32 = VALUE_UNIT / 8;
/// How many openings to search before proposing the best, or moves to weigh for each added stone.
const CANDIDATES: u32 = 6;

impl Engine {
    pub fn swap2(
        &mut self,
        game: &Game,
        limits: &Limits,
        rng: &mut impl Rng,
        observer: &dyn Observer,
    ) -> Result<Swap2Choice> {
        let share =
            |parts| Limits { time: limits.time.map(|time| time.part(parts)), ..limits.clone() };
        let stones = game.moves().len();
        let position = game.position();
        if stones == 0 {
            let mut proposals = Vec::new();
            for left in (1..=CANDIDATES).rev() {
                let game = self.plausible_opening(position.rule, position.size(), 3, BALANCED, rng);
                let score = self.think(game.position(), &share(left), observer)?.score();
                proposals.push((imbalance(score), game.moves().to_vec()));
            }
            return Ok(Swap2Choice::Place(proposals.into_iter().min().unwrap_or_default().1));
        }
        if stones != 3 && stones != 5 {
            bail!("swap2 has 0, 3 or 5 stones, not {stones}");
        }
        let as_white = self.think(position, &share(if stones == 3 { 2 } else { 1 }), observer)?;
        if stones == 3 && imbalance(as_white.score()) < BALANCED {
            let mut after = position.clone();
            after.place(as_white.best_move())?;
            let replies =
                self.think(&after, &Limits { lines: CANDIDATES as usize, ..share(1) }, observer)?;
            let balanced = replies.lines.iter().filter(|line| imbalance(line.score) < BALANCED);
            if let Some(reply) = balanced.min_by_key(|line| imbalance(line.score)) {
                return Ok(Swap2Choice::Place(vec![as_white.best_move(), reply.moves[0]]));
            }
        }
        Ok(if as_white.score() < Score::EVEN {
            Swap2Choice::Swap
        } else {
            Swap2Choice::Place(vec![as_white.best_move()])
        })
    }
}

fn imbalance(score: Score) -> i32 {
    (score - Score::EVEN).abs()
}
