//! Making a book: random openings, kept if searches and then quick games find them even.

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rand::{Rng, RngExt};

use crate::{
    engine::{Engine, PerRule, starts::tournament_length},
    game::{Color, Game, League, Point, symmetry::canonical},
    jobs,
    jobs::shard::item_rng,
    net::{Nets, VALUE_UNIT},
    search::{Limits, Score, TranspositionTable},
};

/// A win rate between 45% and 55%.
const TOLERANCE: i32 = VALUE_UNIT / 5;
/// How far black's share of the games' points may be from a half.
const GAMES_TOLERANCE: f32 = 0.125;
/// The search's nodes for each node of a move in the games, which then cost about as much as it does.
const NODES_PER_GAME_NODE: u64 = 150;
/// A game that is undecided at this many stones is drawn.
const LONGEST_GAME: usize = 90;
/// Candidates for each opening wanted, before the board is taken to have no more.
const PATIENCE: u64 = 1000;

pub struct Recipe {
    pub league: League,
    pub count: usize,
    pub nodes: u64,
    pub games: u32,
    pub seed: u64,
    pub threads: usize,
}

impl Recipe {
    /// The same book for any number of threads.
    pub fn generate(&self, nets: &Nets, progress: &ProgressBar) -> Result<Vec<Vec<Point>>> {
        let size = self.league.size;
        let candidates = (0..).take_while(|&number| number < PATIENCE * (progress.position() + 4));
        let engine_set =
            || PerRule::new(nets, TranspositionTable::useful_bytes(Some(self.nodes), None, 1));
        let examine = |engine_set: &mut PerRule, number| {
            let opening = self.candidate(engine_set.fresh(self.league.rule), number)?;
            Ok(opening.map(|moves| (canonical(&moves, size), moves)))
        };
        let book =
            jobs::first_finds(self.threads, self.count, candidates, engine_set, examine, progress)?;
        ensure!(
            book.len() == self.count,
            "found only {} balanced openings on a {size} board",
            book.len()
        );
        Ok(book)
    }

    fn candidate(&self, engine: &mut Engine, number: u64) -> Result<Option<Vec<Point>>> {
        let (League { rule, size }, rng) = (self.league, &mut item_rng(self.seed, number));
        let game =
            engine.plausible_opening(rule, size, tournament_length(size, rng), TOLERANCE, rng);
        // Short searches weed out most candidates cheaply.
        for (part, slack) in [(100, 2), (10, 1), (1, 1)] {
            let report = engine.think(game.position(), &Limits::nodes(self.nodes / part), &())?;
            if (report.score() - Score::EVEN).abs() > slack * TOLERANCE {
                return Ok(None);
            }
        }
        let mut lead = 0.0;
        for left in (0..self.games).rev() {
            lead += self.play_out(engine, game.clone(), rng)? - 0.5;
            if lead.abs() - left as f32 / 2.0 > GAMES_TOLERANCE * self.games as f32 {
                return Ok(None);
            }
        }
        Ok(Some(game.moves().to_vec()))
    }

    /// Black's points from one game. The nodes vary from move to move, so that the games differ.
    fn play_out(&self, engine: &mut Engine, mut game: Game, rng: &mut impl Rng) -> Result<f32> {
        engine.forget();
        let usual = self.nodes / NODES_PER_GAME_NODE;
        while game.outcome().is_none() && game.moves().len() < LONGEST_GAME {
            let limits = Limits::nodes(rng.random_range(usual / 4..=usual * 7 / 4));
            let report = engine.think(game.position(), &limits, &())?;
            if report.score().is_proven() {
                return Ok(f32::from(report.score().is_win() == (game.to_move() == Color::Black)));
            }
            game.play(report.best_move())?;
        }
        Ok(game.outcome().map_or(0.5, |outcome| outcome.points_for(Color::Black)))
    }
}
