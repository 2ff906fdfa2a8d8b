//! Self-play games, turned into positions with targets.

use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Context, Result, ensure};

use super::data::{self, PlayedGame};
use crate::{
    game::{Color, League, Point, Position},
    net::VALUE_UNIT,
    pattern::{Board, PointSet, Threat},
    search::Score,
};

/// How much of a position's value target comes from the next position's, rather than its own score.
const LAMBDA: f32 = 0.7;
/// One game in this many is kept for validation.
const VALIDATION_SHARE: u64 = 47;

pub struct Sample {
    game: Arc<[Point]>,
    stones: u16,
    /// The expected result for the mover, from 0 to 1.
    pub value: f32,
    /// What the search made of this very position, in logits.
    pub score: f32,
    /// The moves that the search would rank, and its pick, unless the position was lost anyway.
    pub choices: PointSet,
    pub best: Option<Point>,
}

impl Sample {
    pub fn moves(&self) -> &[Point] {
        &self.game[..usize::from(self.stones)]
    }

    pub fn mover(&self) -> Color {
        Color::of_move(self.stones.into())
    }
}

pub type Samples = BTreeMap<League, Vec<Sample>>;

#[derive(Default)]
pub struct Dataset {
    pub training: Samples,
    pub validation: Samples,
}

impl Dataset {
    /// Reads files and folders of games. A game that appears twice counts once.
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let (mut dataset, mut seen) = (Self::default(), HashSet::new());
        for file in data::find_files(paths)? {
            for game in data::read(&file)? {
                let scores: Vec<_> =
                    game.turns.iter().take(8).map(|turn| turn.score.to_bits()).collect();
                if seen.insert((game.seed, game.number, scores)) {
                    let is_held_out = game.number % VALIDATION_SHARE == VALIDATION_SHARE - 1;
                    let part =
                        if is_held_out { &mut dataset.validation } else { &mut dataset.training };
                    add_game(&game, part.entry(game.league).or_default()).with_context(|| {
                        format!("game {} of {} is damaged", game.number, file.display())
                    })?;
                }
            }
        }
        ensure!(count(&dataset.training) > 0, "there are no positions to train on");
        Ok(dataset)
    }
}

pub fn count(samples: &Samples) -> usize {
    samples.values().map(Vec::len).sum()
}

fn add_game(game: &PlayedGame, samples: &mut Vec<Sample>) -> Result<()> {
    let moves: Arc<[Point]> =
        game.opening.iter().copied().chain(game.turns.iter().map(|turn| turn.played)).collect();
    let values = value_targets(game);
    let mut board = Board::new(&Position::new(game.league.rule, game.league.size));
    for (stones, &point) in moves.iter().enumerate() {
        // The search never evaluates a position with a four to answer.
        if let Some(index) = stones.checked_sub(game.opening.len())
            && !board.has(!board.to_move(), Threat::Five)
        {
            let (turn, choices) = (game.turns[index], board.choices().points);
            let best =
                Some(turn.best).filter(|&best| choices.contains(best) && !turn.score.is_loss());
            samples.push(Sample {
                game: moves.clone(),
                stones: stones as u16,
                value: values[index],
                score: (turn.score - Score::EVEN) as f32 / VALUE_UNIT as f32,
                choices,
                best,
            });
        }
        ensure!(board.empty_points().contains(point), "{point} is played twice");
        board.play(point);
    }
    Ok(())
}

/// The search's win rates, smoothed backwards from the result with TD(λ). What follows an
/// exploring move says nothing about the position before it.
fn value_targets(game: &PlayedGame) -> Vec<f32> {
    let mut next = game.outcome.points_for(Color::of_move(game.opening.len() + game.turns.len()));
    let mut targets = vec![0.0; game.turns.len()];
    for (turn, target) in game.turns.iter().zip(&mut targets).rev() {
        let lambda = if turn.played == turn.best && !turn.score.is_proven() { LAMBDA } else { 0.0 };
        *target = (1.0 - lambda) * turn.score.win_rate() + lambda * (1.0 - next);
        next = *target;
    }
    targets
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::{
        game::{Outcome, Rule, Size, notation::parse_pos},
        train::data::Turn,
    };

    fn game() -> PlayedGame {
        let moves = parse_pos("h8i9h11g9h9h10j7i7i8g8k8j8", Size::STANDARD).unwrap();
        let turns = moves[3..]
            .iter()
            .map(|&played| Turn { played, best: played, score: Score::EVEN })
            .collect();
        let league = League { rule: Rule::Renju, size: Size::STANDARD };
        PlayedGame {
            seed: 0,
            number: 0,
            league,
            opening: moves[..3].to_vec(),
            turns,
            outcome: Outcome::Win(Color::White),
        }
    }

    pub fn one_game() -> (League, Vec<Sample>) {
        let mut samples = Vec::new();
        add_game(&game(), &mut samples).unwrap();
        (game().league, samples)
    }

    #[test]
    fn the_result_flows_back_as_far_as_an_exploring_move() {
        let mut game = game();
        game.turns[6].best = Point::new(0, 0);
        let thousandths: Vec<i32> =
            value_targets(&game).iter().map(|value| (value * 1000.0).round() as i32).collect();
        // White made the last move.
        assert_eq!(thousandths[5..], [500, 500, 255, 850]);
    }
}
