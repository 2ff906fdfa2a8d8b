//! Self-play games, turned into positions with targets.

use std::{
    collections::{BTreeMap, HashSet},
    hash::{BuildHasher, RandomState},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use rand::{Rng, seq::SliceRandom};

use super::data::{self, PlayedGame};
use crate::{
    game::{Color, League, Outcome, Point, Position},
    net::{VALUE_UNIT, focus::Focus},
    pattern::{Board, Threat},
    search::quick_vcf,
};

/// How much of a position's value target comes from the next position's, rather than its own score.
const LAMBDA: f32 = 0.85;
/// About as far as a search looks for a VCF before it trusts the net.
const VCF_MOVES: u64 = 20;
/// A search's root has no last move, and its children have no move before. One sample in this many
/// is made like the first, and another like the second.
const ROOT_SHARE: usize = 25;

/// A position and what the net should make of it.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub moves: &'a [Point],
    /// The expected result for the mover, from 0 to 1.
    pub value: f32,
    /// What the search made of this very position, in logits.
    pub score: f32,
    /// Whether its game ended in a draw.
    pub is_drawn: bool,
    /// The search's pick, unless the position was lost anyway.
    pub best: Option<Point>,
    /// How many of its last two moves the net may see.
    pub known_moves: usize,
}

impl Sample<'_> {
    pub fn mover(&self) -> Color {
        Color::of_move(self.moves.len())
    }

    pub fn shows(&self, focus: Focus) -> bool {
        match focus {
            Focus::LastMove => self.known_moves >= 1,
            Focus::MoveBefore => self.known_moves >= 2,
            _ => true,
        }
    }
}

/// A sample in eleven bytes.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Packed {
    /// Where its moves end in `Samples::moves`.
    end: u32,
    value: u16,
    score: i16,
    best: Point,
    is_drawn: bool,
}

/// It is off every board.
const NO_POINT: Point = Point::from_index(0);

/// One league's samples. A game's positions share its moves.
#[derive(Default)]
pub struct Samples {
    /// Every game's, each after a `NO_POINT`.
    moves: Vec<Point>,
    packed: Vec<Packed>,
}

impl Samples {
    #[expect(clippy::len_without_is_empty, reason = "nothing asks")]
    pub fn len(&self) -> usize {
        self.packed.len()
    }

    pub fn get(&self, index: usize) -> Sample<'_> {
        let Packed { end, value, score, best, is_drawn } = self.packed[index];
        let mut games = self.moves[..end as usize].rsplit(|&point| point == NO_POINT);
        Sample {
            moves: games.next().unwrap_or_default(),
            value: f32::from(value) / f32::from(u16::MAX),
            score: f32::from(score) / VALUE_UNIT as f32,
            is_drawn,
            best: Some(best).filter(|&best| best != NO_POINT),
            known_moves: (end as usize % ROOT_SHARE).min(2),
        }
    }

    pub fn shuffle(&mut self, rng: &mut impl Rng) {
        self.packed.shuffle(rng);
    }

    fn add(&mut self, game: &PlayedGame) -> Result<()> {
        let mut board = Board::new(&Position::new(game.league.rule, game.league.size));
        game.opening.iter().for_each(|&point| board.play(point));
        self.moves.push(NO_POINT);
        self.moves.extend(&game.opening);
        for (turn, value) in game.turns.iter().zip(value_targets(game)) {
            // The search never evaluates a position with a four to answer, and finds a VCF itself.
            let has_vcf = turn.score.is_win() && quick_vcf(&mut board, VCF_MOVES).0.is_some();
            if !board.has(!board.to_move(), Threat::Five) && !has_vcf {
                let teaches_policy =
                    board.choices().points.contains(turn.best) && !turn.score.is_loss();
                let best = if teaches_policy { turn.best } else { NO_POINT };
                self.packed.push(Packed {
                    end: self
                        .moves
                        .len()
                        .try_into()
                        .ok()
                        .context("a league has over 2^32 moves")?,
                    value: (value * f32::from(u16::MAX)).round() as u16,
                    score: turn.score.to_bits(),
                    best,
                    is_drawn: game.outcome == Outcome::Draw,
                });
            }
            self.moves.push(turn.played);
            board.play(turn.played);
        }
        Ok(())
    }
}

pub type ByLeague = BTreeMap<League, Samples>;

#[derive(Default)]
pub struct Dataset {
    pub training: ByLeague,
    pub validation: ByLeague,
}

impl Dataset {
    /// Reads files and folders of games. A game that appears twice counts once.
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let (mut dataset, mut seen, hasher) = (Self::default(), HashSet::new(), RandomState::new());
        data::read_all(paths, |game| {
            let scores: Vec<_> =
                game.turns.iter().take(8).map(|turn| turn.score.to_bits()).collect();
            if !seen.insert(hasher.hash_one((game.seed, game.number, scores))) {
                return Ok(());
            }
            let part =
                if game.is_held_out() { &mut dataset.validation } else { &mut dataset.training };
            part.entry(game.league).or_default().add(&game)
        })?;
        ensure!(count(&dataset.training) > 0, "there are no positions to train on");
        Ok(dataset)
    }
}

pub fn count(samples: &ByLeague) -> usize {
    samples.values().map(Samples::len).sum()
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
        game::{Rule, Size, notation::parse_pos},
        search::Score,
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

    pub fn one_game() -> (League, Samples) {
        let mut samples = Samples::default();
        samples.add(&game()).unwrap();
        (game().league, samples)
    }

    #[test]
    fn samples_come_back_as_they_were_packed() {
        let (mut samples, mut other) = (one_game().1, game());
        let count = samples.len();
        (other.opening[0], other.outcome) = (Point::new(0, 0), Outcome::Draw);
        other.turns[0].score = Score::estimate(-100);
        samples.add(&other).unwrap();
        let sample = samples.get(count);
        assert_eq!((sample.moves, sample.best), (&other.opening[..], Some(other.turns[0].best)));
        assert_eq!((sample.score, size_of::<Packed>()), (-0.5, 11));
        assert!(sample.is_drawn && !samples.get(count - 1).is_drawn);
        assert!((sample.value - value_targets(&other)[0]).abs() < 1e-4);
    }

    #[test]
    fn a_win_is_left_out_only_if_fours_make_it() {
        let (mut samples, mut game) = (Samples::default(), game());
        let moves = parse_pos("h8a1i8a3j8a5k8", Size::STANDARD).unwrap();
        let won = |&played| Turn { played, best: played, score: Score::win_in(9) };
        (game.opening, game.turns) = (moves[..4].to_vec(), moves[4..].iter().map(won).collect());
        samples.add(&game).unwrap();
        let stones: Vec<_> = (0..samples.len()).map(|at| samples.get(at).moves.len()).collect();
        assert_eq!(stones, [4, 5]);
    }

    #[test]
    fn the_result_flows_back_as_far_as_an_exploring_move() {
        let mut game = game();
        game.turns[6].best = Point::new(0, 0);
        let thousandths: Vec<i32> =
            value_targets(&game).iter().map(|value| (value * 1000.0).round() as i32).collect();
        // White made the last move.
        assert_eq!(thousandths[5..], [500, 500, 139, 925]);
    }
}
