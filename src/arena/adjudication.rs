//! Ending a game early, once both engines have agreed on its result for some moves.

use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::game::{Color, Outcome};

/// A score, in the engines' own units, and for how many moves each must have reported it.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Agreement {
    score: u32,
    moves: usize,
    /// No game ends with fewer stones.
    stones: usize,
}

#[derive(Clone, Copy, PartialEq, Debug, Default, Serialize, Deserialize)]
pub struct Adjudication {
    pub win: Option<Agreement>,
    pub draw: Option<Agreement>,
}

impl Adjudication {
    /// From the score reported with each move of the game, for its mover.
    pub fn verdict(&self, scores: &[Option<String>]) -> Option<Outcome> {
        let black_leads = |number: usize| {
            let lead = value(scores[number].as_deref()?)?;
            Some(if Color::of_move(number) == Color::Black { lead } else { -lead })
        };
        let holds = |agreement: Option<Agreement>, test: fn(f32, f32) -> bool| {
            agreement.is_some_and(|Agreement { score, moves, stones }| {
                let agrees =
                    |number| black_leads(number).is_some_and(|lead| test(lead, score as f32));
                scores.len() >= stones.max(2 * moves)
                    && (0..scores.len()).rev().take(2 * moves).all(agrees)
            })
        };
        (holds(self.win, |lead, bar| lead >= bar).then_some(Outcome::Win(Color::Black)))
            .or(holds(self.win, |lead, bar| lead <= -bar).then_some(Outcome::Win(Color::White)))
            .or(holds(self.draw, |lead, bar| lead.abs() <= bar).then_some(Outcome::Draw))
    }
}

/// A proven result, such as `-M6`, is beyond any number.
fn value(score: &str) -> Option<f32> {
    match score.split_once('M') {
        Some((sign, _)) => Some(if sign == "-" { f32::MIN } else { f32::MAX }),
        None => score.parse().ok(),
    }
}

/// Reads `SCORE[,MOVES[,STONES]]`.
impl FromStr for Agreement {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers: Option<Vec<u32>> =
            text.split(',').map(|field| field.trim().parse().ok()).collect();
        let (score, moves, stones) = match numbers.as_deref() {
            Some(&[score]) => Some((score, 3, 0)),
            Some(&[score, moves @ 1..=500]) => Some((score, moves, 0)),
            Some(&[score, moves @ 1..=500, stones]) => Some((score, moves, stones)),
            _ => None,
        }
        .context("expected SCORE[,MOVES[,STONES]] in whole numbers, with 1 to 500 moves")?;
        Ok(Self { score, moves: moves as usize, stones: stones as usize })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_engines_must_agree_for_every_one_of_the_moves() {
        let rules = Adjudication { win: "500,2".parse().ok(), draw: "10,1,6".parse().ok() };
        let verdict = |scores: &str| {
            let scores = scores.split(' ').map(|score| (score != "?").then(|| score.to_owned()));
            rules.verdict(&scores.collect::<Vec<_>>())
        };
        assert_eq!(verdict("? -500 +M9 -M8 600"), Some(Outcome::Win(Color::Black)));
        assert_eq!(verdict("-700 700 -M6 M5"), Some(Outcome::Win(Color::White)));
        assert_eq!(verdict("? ? ? ? 10 -3"), Some(Outcome::Draw));
        for open in
            ["600 600 600 600", "600 -499 600 -600", "600 ? 600 -600", "600 -600", "0 0 0 0"]
        {
            assert_eq!(verdict(open), None, "{open}");
        }
    }
}
