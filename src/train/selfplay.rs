//! Tengen against itself, at a fixed number of nodes a move.

use std::{collections::HashSet, path::PathBuf, sync::Mutex};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rand::{Rng, RngExt, seq::IndexedRandom};

use super::{
    data::{PlayedGame, Turn, Writer},
    starts::Starts,
};
use crate::{
    engine::{Engine, PerRule},
    game::{League, Outcome, Point, Position},
    jobs::shard::{Shard, item_rng},
    jobs::{self, lock},
    net::{Nets, POLICY_UNIT, VALUE_UNIT},
    pattern::{Board, Verdict},
    search::{Limits, Score, TranspositionTable},
};

/// Games this long teach little more, and are called drawn. So are half as long ones, once this
/// many scores in a row have been this close to even.
const LONGEST_GAME: usize = 160;
const DEAD_TURNS: usize = 8;
const DEAD_SCORE: i32 = VALUE_UNIT / 8;
/// Most of the unlikely moves that a search tries are bad. A net that saw only those that proved
/// best would trust them all, so this share of searched moves give way to another.
const EXPLORATION: f64 = 0.25;
/// Flattens the policy a little for that move.
const TEMPERATURE: f64 = 1.25 * POLICY_UNIT as f64;
/// The least share of the nodes that a move gets.
const LEAST_EFFORT: f32 = 0.25;

/// All that decides a job's games.
pub struct Games {
    /// The games take these in turn.
    pub leagues: Vec<League>,
    pub starts: Starts,
    pub nodes: u64,
    pub seed: u64,
}

pub struct Job {
    pub nets: Nets,
    pub games: Games,
    pub count: u64,
    pub out: PathBuf,
    pub shard: Shard,
    pub threads: usize,
}

impl Job {
    /// Plays the games of this shard that the file does not hold yet, and returns how many they were.
    pub fn run(&self, progress: &ProgressBar) -> Result<u64> {
        let mut done = HashSet::new();
        let writer = Writer::open(&self.out, |game| {
            if game.seed == self.games.seed {
                ensure!(
                    game.league == self.games.league(game.number),
                    "it holds games of this seed under other leagues: use another file or seed"
                );
                done.insert(game.number);
            }
            Ok(())
        })?;
        let ours = || (0..self.count).filter(|&number| self.shard.takes(number));
        let due = || ours().filter(|number| !done.contains(number));
        let (total, fresh) = (ours().count() as u64, due().count() as u64);
        progress.set_length(total);
        progress.set_position(total - fresh);
        progress.reset_eta();

        let table_bytes = TranspositionTable::useful_bytes(Some(self.games.nodes), None, 1);
        let (writer, engine_set) = (Mutex::new(writer), || PerRule::new(&self.nets, table_bytes));
        jobs::share_out(self.threads, due(), engine_set, |engine_set, number| {
            let game = self.games.play(engine_set.fresh(self.games.league(number).rule), number)?;
            lock(&writer).append(&game)?;
            progress.inc(1);
            Ok(())
        })?;
        Ok(fresh)
    }
}

impl Games {
    pub fn league(&self, number: u64) -> League {
        self.leagues[(number % self.leagues.len() as u64) as usize]
    }

    pub fn play(&self, engine: &mut Engine, number: u64) -> Result<PlayedGame> {
        let (league, mut rng) = (self.league(number), item_rng(self.seed, number));
        let mut game = self.starts.choose(engine, league, self.nodes, &mut rng)?;
        let (opening, mut turns) = (game.moves().to_vec(), Vec::new());
        let mut scored = 0;
        let outcome = loop {
            let board = Board::new(game.position());
            match (game.outcome(), board.verdict()) {
                (Some(outcome), _) => break outcome,
                (_, Some(Verdict::Win { plies, .. })) => {
                    score_blocks(&mut turns[scored..], Score::win_in(plies));
                    break Outcome::Win(game.to_move());
                }
                (_, Some(Verdict::Loss)) => {
                    score_blocks(&mut turns[scored..], Score::loss_in(2));
                    break Outcome::Win(!game.to_move());
                }
                _ if is_dead(game.moves().len(), &turns) => break Outcome::Draw,
                _ => {}
            }
            let turn = if let [block] = board.blocks()[..] {
                Turn { played: block, best: block, score: Score::EVEN }
            } else {
                let latest = turns[..scored].last().map_or(Score::EVEN, |turn| turn.score);
                let report = engine.think(game.position(), &self.limits_after(latest), &())?;
                let (best, score) = (report.best_move(), report.score());
                score_blocks(&mut turns[scored..], score);
                scored = turns.len() + 1;
                let other = strays(score, &mut rng)
                    .then(|| other_move(engine, game.position(), best, &mut rng));
                Turn { played: other.flatten().unwrap_or(best), best, score }
            };
            turns.push(turn);
            game.play(turn.played)?;
        };
        Ok(PlayedGame { seed: self.seed, number, league, opening, turns, outcome })
    }

    /// A game that is nearly decided has little left to teach, and gets fewer nodes.
    fn limits_after(&self, score: Score) -> Limits {
        let doubt = 4.0 * score.win_rate() * (1.0 - score.win_rate());
        Limits::nodes((self.nodes as f32 * doubt.max(LEAST_EFFORT)).ceil() as u64)
    }
}

/// The only block of a four is not searched, so it has its score from the turn after.
fn score_blocks(blocks: &mut [Turn], mut next: Score) {
    for block in blocks.iter_mut().rev() {
        block.score = -next.delayed(1);
        next = block.score;
    }
}

fn is_dead(stones: usize, turns: &[Turn]) -> bool {
    let is_even = |turn: &Turn| (turn.score - Score::EVEN).abs() <= DEAD_SCORE;
    stones >= LONGEST_GAME
        || (stones >= LONGEST_GAME / 2 && turns.iter().rev().take(DEAD_TURNS).all(is_even))
}

/// Whether to explore. The side that is ahead strays more, which keeps games close.
fn strays(score: Score, rng: &mut impl Rng) -> bool {
    !score.is_proven() && rng.random_bool(2.0 * EXPLORATION * f64::from(score.win_rate()))
}

/// A move that a search might try after the best: the likelier, the more the policy likes it.
fn other_move(
    engine: &mut Engine,
    position: &Position,
    best: Point,
    rng: &mut impl Rng,
) -> Option<Point> {
    let board = Board::new(position);
    let choices = board.choices().points;
    let others = choices.iter().filter(|&point| point != best && board.is_legal(point));
    let odds = |&(_, logit): &(Point, i32)| (f64::from(logit) / TEMPERATURE).exp();
    engine.policy(position, others).choose_weighted(rng, odds).ok().map(|&(point, _)| point)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, notation::parse_pos};

    #[test]
    fn a_game_explores_the_other_defences_of_a_three() {
        let League { rule, size } = League::ALL[0];
        let game = Game::from_moves(rule, size, &parse_pos("h8a1i8a3k8", size).unwrap()).unwrap();
        let (mut engine, rng) = (Engine::new(Nets::Embedded, 1 << 20), &mut item_rng(1, 1));
        let other = |_| other_move(&mut engine, game.position(), "j8".parse().unwrap(), rng);
        let tried: HashSet<_> = (0..100).filter_map(other).map(|point| point.to_string()).collect();
        assert_eq!(tried, ["g8", "l8"].map(String::from).into());
    }

    #[test]
    fn a_block_has_the_score_of_the_turn_after_it() {
        let games =
            Games { leagues: vec![League::ALL[0]], starts: Starts::default(), nodes: 100, seed: 1 };
        let (mut engine, mut blocks) = (Engine::new(Nets::Embedded, 1 << 20), 0);
        for number in 0..10 {
            let game = games.play(&mut engine, number).unwrap();
            let mut board = Board::new(&Position::new(game.league.rule, game.league.size));
            game.opening.iter().for_each(|&point| board.play(point));
            for [turn, next] in game.turns.array_windows() {
                if board.blocks().len() == 1 {
                    assert_eq!(turn.score, -next.score.delayed(1), "game {number}");
                    blocks += 1;
                }
                board.play(turn.played);
            }
        }
        assert!(blocks > 10, "{blocks}");
    }
}
