use std::time::Duration;

use rand::{Rng, RngExt, seq::IndexedRandom};

use super::*;
use crate::jobs::shard::item_rng;

/// A frame, with every four cells in a row.
struct Arena {
    start: Frame,
    width: usize,
    windows: Vec<[Cell; 4]>,
}

impl Arena {
    fn new(is_classic: bool, rng: &mut impl Rng) -> Self {
        let (width, height): (usize, usize) =
            if is_classic { (7, 6) } else { (rng.random_range(9..=12), rng.random_range(9..=12)) };
        let blocked =
            (!is_classic).then(|| (rng.random_range(0..width), rng.random_range(0..height)));
        let mut windows = Vec::new();
        for (column, row) in (0..width).flat_map(|column| (0..height).map(move |row| (column, row)))
        {
            for (across, up) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
                windows.push([0, 1, 2, 3].map(|step| {
                    (column + step * across, row.wrapping_add_signed(step as isize * up))
                }));
            }
        }
        windows.retain(|window| {
            window.iter().all(|&cell| cell.0 < width && cell.1 < height && Some(cell) != blocked)
        });
        Self { start: Frame::new(width, height, blocked).unwrap(), width, windows }
    }

    fn columns(&self, frame: &Frame) -> Vec<usize> {
        (0..self.width).filter(|&column| frame.landing(column).is_some()).collect()
    }

    /// Alpha-beta, scoring the rows of four that only one player has discs in.
    fn search(&self, frame: &Frame, depth: i32, mut alpha: i32, beta: i32) -> i32 {
        if frame.is_over() {
            return frame.winner().map_or(0, |_| -100_000 - depth);
        }
        if depth == 0 {
            let worth = |window: &[Cell; 4]| {
                let count = |player| {
                    window.iter().filter(|&&cell| frame.owner(cell) == Some(player)).count()
                };
                match (count(frame.mover()), count(frame.mover() ^ 1)) {
                    (ours, 0) => [0, 1, 10, 50][ours],
                    (0, theirs) => -[0, 1, 10, 50][theirs],
                    _ => 0,
                }
            };
            return self.windows.iter().map(worth).sum();
        }
        for column in self.columns(frame) {
            alpha = alpha.max(-self.search(&after(frame, column), depth - 1, -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }

    /// Whether UCT wins against four plies of alpha-beta, after a random move by each.
    fn uct_wins(&self, seat: usize, allowance: Allowance, rng: &mut impl Rng) -> bool {
        let mut frame = self.start.clone();
        (0..2).for_each(|_| frame.play(rng.random_range(0..self.width)));
        while !frame.is_over() {
            let score =
                |&column: &usize| -self.search(&after(&frame, column), 3, -i32::MAX, i32::MAX);
            let column = match frame.mover() == seat {
                true => rank_columns(&frame, allowance, rng)[0].0,
                false => self.columns(&frame).into_iter().max_by_key(score).unwrap(),
            };
            frame.play(column);
        }
        frame.winner() == Some(seat)
    }
}

fn after(frame: &Frame, column: usize) -> Frame {
    let mut after = frame.clone();
    after.play(column);
    after
}

fn wins_of(games: u64, is_classic: bool, allowance: Allowance) -> usize {
    let wins = |&game: &u64| {
        let rng = &mut item_rng(1, game);
        Arena::new(is_classic, rng).uct_wins(game as usize % 2, allowance, rng)
    };
    (0..games).filter(wins).count()
}

#[test]
fn wins_match_a_recount_and_the_weakest_search_takes_a_win_and_blocks_a_loss() {
    let (weakest, mut blocks) = (Allowance { playouts: 1, time: Duration::MAX }, 0);
    for game in 0..200 {
        let rng = &mut item_rng(0, game);
        let arena = Arena::new(game % 2 == 0, rng);
        let mut frame = arena.start.clone();
        while !frame.is_over() {
            let can_win = |frame: &Frame| {
                !frame.is_over()
                    && arena
                        .columns(frame)
                        .iter()
                        .any(|&column| after(frame, column).winner().is_some())
            };
            let chosen = after(&frame, rank_columns(&frame, weakest, rng)[0].0);
            assert_eq!(chosen.winner().is_some(), can_win(&frame));
            let outcomes: Vec<bool> = arena
                .columns(&frame)
                .iter()
                .map(|&column| can_win(&after(&frame, column)))
                .collect();
            assert_eq!(can_win(&chosen), !outcomes.contains(&false));
            blocks += usize::from(outcomes.contains(&true) && outcomes.contains(&false));

            let (mover, column) = (frame.mover(), *arena.columns(&frame).choose(rng).unwrap());
            let cell = (column, frame.landing(column).unwrap());
            frame.play(column);
            let has_four = arena
                .windows
                .iter()
                .any(|window| window.iter().all(|&cell| frame.owner(cell) == Some(mover)));
            assert_eq!(
                (frame.winner(), frame.line_through(cell).len() >= 4),
                (has_four.then_some(mover), has_four)
            );
        }
    }
    assert!(blocks > 100);
}

#[test]
fn discs_pile_up_past_the_blocked_cell() {
    let frame = after(&Frame::new(9, 9, Some((2, 1))).unwrap(), 2);
    assert_eq!(frame.landing(2), Some(2));
    assert!(Frame::new(8, 8, Some((0, 0))).is_err() && Frame::new(9, 9, None).is_err());
}

#[test]
fn a_short_search_beats_four_plies_of_alpha_beta() {
    let wins = wins_of(20, true, Allowance { playouts: 5000, time: Duration::MAX });
    assert!(wins > 10, "{wins} wins of 20");
}

fn measure(is_classic: bool) {
    let allowance = Allowance { playouts: u32::MAX, time: Duration::from_millis(100) };
    let wins = wins_of(100, is_classic, allowance);
    println!("{wins} wins of 100");
    assert!(wins >= 90);
}

#[test]
#[ignore = "a timed measurement, for docs/strength.md"]
fn a_tenth_of_a_second_wins_on_the_classic_board() {
    measure(true);
}

#[test]
#[ignore = "a timed measurement, for docs/strength.md"]
fn a_tenth_of_a_second_wins_on_the_large_boards() {
    measure(false);
}
