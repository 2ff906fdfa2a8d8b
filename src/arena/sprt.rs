//! The sequential probability ratio test, on game pairs.

use std::{fmt, str::FromStr};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::rating::expected_score;

/// Tests whether the first engine leads by `elo1` rather than `elo0`.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    /// The chances of wrongly accepting `elo1`, and of wrongly accepting `elo0`.
    alpha: f64,
    beta: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
pub enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The log-likelihood ratio, in the normal approximation. The variance counts two imaginary
    /// pairs, one won and one lost, so that a short run of like results cannot end the test.
    pub fn llr(&self, pairs: &[u64; 5]) -> f64 {
        let moment = |power| -> f64 {
            (0..)
                .zip(pairs)
                .map(|(halves, &count)| count as f64 * (f64::from(halves) / 4.0).powi(power))
                .sum()
        };
        let (count, total, squares) = (moment(0), moment(1), moment(2));
        let variance = (squares + 1.0) / (count + 2.0) - ((total + 1.0) / (count + 2.0)).powi(2);
        let [low, high] = [self.elo0, self.elo1].map(expected_score);
        (high - low) * (total - count * (low + high) / 2.0) / variance
    }

    pub fn verdict(&self, pairs: &[u64; 5]) -> Option<Hypothesis> {
        let ([lower, upper], llr) = (self.bounds(), self.llr(pairs));
        (llr <= lower).then_some(Hypothesis::H0).or((llr >= upper).then_some(Hypothesis::H1))
    }

    /// `accepted` is the first bound reached, which later pairs do not undo.
    pub fn describe(&self, pairs: &[u64; 5], accepted: Option<Hypothesis>) -> String {
        let ([lower, upper], llr) = (self.bounds(), self.llr(pairs));
        let verdict = accepted.map_or("undecided".to_owned(), |it| format!("{it:?} accepted"));
        format!("SPRT {self}: LLR {llr:.2} between {lower:.2} and {upper:.2}, {verdict}")
    }

    pub fn json(&self, pairs: &[u64; 5], accepted: Option<Hypothesis>) -> serde_json::Value {
        serde_json::json!({ "llr": self.llr(pairs), "bounds": self.bounds(), "accepted": accepted })
    }
}

/// Reads `ELO0,ELO1` or `ELO0,ELO1,ALPHA,BETA`.
impl FromStr for Sprt {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |field: &str| {
            field.trim().parse().ok().with_context(|| format!("{field:?} is not a number"))
        };
        let sprt = match text.split(',').map(number).collect::<Result<Vec<f64>>>()?[..] {
            [elo0, elo1] => Self { elo0, elo1, alpha: 0.05, beta: 0.05 },
            [elo0, elo1, alpha, beta] => Self { elo0, elo1, alpha, beta },
            _ => bail!("expected ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA"),
        };
        ensure!(
            -2000.0 < sprt.elo0 && sprt.elo0 < sprt.elo1 && sprt.elo1 < 2000.0,
            "ELO0 must be below ELO1, and both within 2000 of zero"
        );
        ensure!(
            [sprt.alpha, sprt.beta].iter().all(|&rate| rate > 0.0 && rate < 0.5),
            "ALPHA and BETA must be between 0 and 0.5"
        );
        Ok(sprt)
    }
}

crate::game::as_text::as_text!(Sprt);

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{},{},{}", self.elo0, self.elo1, self.alpha, self.beta)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        arena::rating::{Tally, tests::play_pair},
        jobs::shard::item_rng,
    };

    #[test]
    fn simulated_error_rates_are_those_asked_for() {
        const RUNS: u64 = 2000;
        for (text, alpha, beta) in
            [("0,20", 0.05, 0.05), ("0,100", 0.05, 0.05), ("-10,30,0.02,0.1", 0.02, 0.1)]
        {
            let sprt: Sprt = text.parse().unwrap();
            for (truth, wrong, allowed) in
                [(sprt.elo0, Hypothesis::H1, alpha), (sprt.elo1, Hypothesis::H0, beta)]
            {
                let run = |seed| {
                    let (mut tally, mut rng) = (Tally::default(), item_rng(2, seed));
                    std::iter::repeat_with(|| {
                        play_pair(&mut tally, truth, &mut rng);
                        sprt.verdict(&tally.pairs)
                    })
                    .find_map(|verdict| verdict)
                };
                let rate =
                    (0..RUNS).filter(|&seed| run(seed) == Some(wrong)).count() as f64 / RUNS as f64;
                println!("--sprt {text} at {truth} Elo: {rate} wrong, against {allowed}");
                assert!(
                    (0.4 * allowed..=1.25 * allowed).contains(&rate),
                    "{text} at {truth}: {rate}"
                );
            }
        }
    }
}
