//! Elo, with errors that respect how games come in pairs.
//!
//! The two games of an opening are not independent: a lopsided opening tends to give each side
//! one. So the unit of variance is the pair, whose five outcomes make a pentanomial.

use std::f64::consts::LN_10;

use serde::{Deserialize, Serialize};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
const Z_95: f64 = 1.959_964;
/// Added to a pairing's squared residuals, so that a few identical results do not claim certainty.
const PRIOR_SPREAD: f64 = 0.5;

/// One engine's results against another.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Tally {
    /// Losses, draws and wins.
    pub games: [u64; 3],
    /// Finished pairs, by the half-points scored.
    pub pairs: [u64; 5],
    /// Games whose partner is not in yet, by the half-points scored.
    singles: [u64; 3],
}

/// An Elo difference, and half the width of its 95% interval.
#[derive(Clone, Copy, PartialEq, Debug, Default, Serialize, Deserialize)]
pub struct Rating {
    pub elo: f64,
    pub error: f64,
}

impl std::fmt::Display for Rating {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&format!("{:+} ± {:.0}", self.elo.round() as i64, self.error))
    }
}

pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOGIT).exp())
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        fn plus<const N: usize>(one: [u64; N], other: [u64; N]) -> [u64; N] {
            std::array::from_fn(|place| one[place] + other[place])
        }
        tallies.fold(Self::default(), |total, tally| Self {
            games: plus(total.games, tally.games),
            pairs: plus(total.pairs, tally.pairs),
            singles: plus(total.singles, tally.singles),
        })
    }
}

/// `12-8-3, Elo +61 ± 140`.
impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [losses, draws, wins] = self.games;
        write!(f, "{wins}-{losses}-{draws}, Elo {}", self.rating())
    }
}

/// A count out of a total.
#[derive(Clone, Copy, Default, Debug)]
pub struct Share {
    pub count: u64,
    pub total: u64,
}

impl Share {
    pub fn add(&mut self, counts: bool) {
        self.count += u64::from(counts);
        self.total += 1;
    }

    pub fn fraction(self) -> f64 {
        self.count as f64 / self.total.max(1) as f64
    }

    /// Half the width of the 95% interval, by Agresti and Coull.
    pub fn error(self) -> f64 {
        let total = self.total as f64 + 4.0;
        let centre = (self.count as f64 + 2.0) / total;
        Z_95 * (centre * (1.0 - centre) / total).sqrt()
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&format!("{:.1}% ± {:.1}", 100.0 * self.fraction(), 100.0 * self.error()))
    }
}

impl Tally {
    /// Adds a game of 0, 1 or 2 half-points, with those of its partner if that came first.
    pub fn add(&mut self, halves: usize, partner: Option<usize>) {
        self.games[halves] += 1;
        match partner {
            Some(partner) => {
                self.singles[partner] -= 1;
                self.pairs[partner + halves] += 1;
            }
            None => self.singles[halves] += 1,
        }
    }

    /// The same games, from the opponent's side.
    pub fn reversed(mut self) -> Self {
        self.games.reverse();
        self.pairs.reverse();
        self.singles.reverse();
        self
    }

    pub fn count(&self) -> u64 {
        self.games.iter().sum()
    }

    pub fn points(&self) -> f64 {
        self.games[1] as f64 / 2.0 + self.games[2] as f64
    }

    /// A clean sweep has no finite Elo, so it is rated as if one game had been drawn.
    fn rated_points(&self) -> f64 {
        let slack = 0.5f64.min(self.count() as f64 / 4.0);
        self.points().clamp(slack, self.count() as f64 - slack)
    }

    /// The variance of the total points, around a score of `mean` a game.
    fn spread(&self, mean: f64) -> f64 {
        let sum = |counts: &[u64], games: f64| -> f64 {
            (0..)
                .zip(counts)
                .map(|(halves, &count)| {
                    count as f64 * (f64::from(halves) / 2.0 - games * mean).powi(2)
                })
                .sum()
        };
        sum(&self.pairs, 2.0) + sum(&self.singles, 1.0) + PRIOR_SPREAD
    }

    pub fn rating(&self) -> Rating {
        if self.count() == 0 {
            return Rating::default();
        }
        let games = self.count() as f64;
        let score = self.rated_points() / games;
        let error = Z_95 * self.spread(score).sqrt() / (games * score * (1.0 - score));
        Rating { elo: ELO_PER_LOGIT * (score / (1.0 - score)).ln(), error: ELO_PER_LOGIT * error }
    }
}

type Matrix = Vec<Vec<f64>>;

/// The Bradley-Terry ratings that best explain all the pairings, with the last engine at zero.
/// The errors are the sandwich estimate, so for two engines this is `Tally::rating`.
pub fn rate_all(engines: usize, pairings: &[([usize; 2], Tally)]) -> Vec<Rating> {
    /// Holds an engine that has not played at zero.
    const RIDGE: f64 = 1e-9;
    let pairings: Vec<_> = pairings.iter().filter(|(_, tally)| tally.count() > 0).collect();
    let free = engines.saturating_sub(1);
    let mut elos = vec![0.0; engines];
    let mut inverse = Matrix::new();
    for _ in 0..100 {
        let mut slope = vec![0.0; engines];
        let mut curvature = vec![vec![0.0; engines]; engines];
        for &&([one, other], tally) in &pairings {
            let (games, expected) = (tally.count() as f64, expected_score(elos[one] - elos[other]));
            for (engine, opponent, sign) in [(one, other, 1.0), (other, one, -1.0)] {
                slope[engine] += sign * (tally.rated_points() - games * expected);
                curvature[engine][engine] += games * expected * (1.0 - expected);
                curvature[engine][opponent] -= games * expected * (1.0 - expected);
            }
        }
        (0..free).for_each(|engine| curvature[engine][engine] += RIDGE);
        inverse = invert(&curvature, free);
        let steps: Vec<f64> =
            inverse.iter().map(|row| row.iter().zip(&slope).map(|(a, b)| a * b).sum()).collect();
        // Newton's step, shortened so that it cannot overshoot from far away.
        let longest = steps.iter().fold(0.0f64, |longest, step| longest.max(step.abs()));
        elos.iter_mut()
            .zip(steps)
            .for_each(|(elo, step)| *elo += ELO_PER_LOGIT * step / longest.max(1.0));
        if longest < 1e-9 {
            break;
        }
    }
    let rating = |engine: usize| {
        let pull = |on: usize| inverse.get(engine).and_then(|row| row.get(on)).unwrap_or(&0.0);
        let share = |&&([one, other], tally): &&([usize; 2], Tally)| {
            tally.spread(expected_score(elos[one] - elos[other]))
                * (pull(one) - pull(other)).powi(2)
        };
        let variance = pairings.iter().map(share).fold(0.0, |sum, share| sum + share);
        Rating { elo: elos[engine], error: Z_95 * ELO_PER_LOGIT * variance.sqrt() }
    };
    (0..engines).map(rating).collect()
}

/// Inverts the top left `size` square of a positive definite matrix, by Gauss-Jordan in place.
fn invert(matrix: &Matrix, size: usize) -> Matrix {
    let mut rows: Matrix = matrix[..size].iter().map(|row| row[..size].to_vec()).collect();
    for pivot in 0..size {
        let scale = std::mem::replace(&mut rows[pivot][pivot], 1.0);
        rows[pivot].iter_mut().for_each(|value| *value /= scale);
        let pivot_row = rows[pivot].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|&(index, _)| index != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(value, above)| *value -= factor * above);
        }
    }
    rows
}

#[cfg(test)]
pub(crate) mod tests {
    use rand::{Rng, RngExt};

    use super::*;
    use crate::jobs::shard::item_rng;

    /// Adds a pair with a true score of `expected_score(elo)`, from an opening that favours one colour.
    pub fn play_pair(tally: &mut Tally, elo: f64, rng: &mut impl Rng) {
        let bias = rng.random_range(0.0..0.3);
        let [first, second] =
            [bias, -bias].map(|bias| match rng.random::<f64>() - expected_score(elo) - bias {
                ..-0.03 => 2,
                ..0.03 => 1,
                _ => 0,
            });
        tally.add(first, None);
        tally.add(second, Some(first));
    }

    pub fn tally_of(pairs: [u64; 5]) -> Tally {
        let mut tally = Tally::default();
        for (halves, count) in pairs.into_iter().enumerate() {
            for _ in 0..count {
                tally.add(halves.min(2), None);
                tally.add(halves - halves.min(2), Some(halves.min(2)));
            }
        }
        tally
    }

    #[test]
    fn a_worked_example() {
        // A score of 0.65, and residuals of 10 * 1.3² + 50 * 0.3² + 40 * 0.7² = 41.
        let rating = tally_of([10, 0, 50, 0, 40]).rating();
        assert!(
            (rating.elo - 107.54).abs() < 0.01 && (rating.error - 48.21).abs() < 0.01,
            "{rating:?}"
        );
        let joint = rate_all(2, &[([0, 1], tally_of([10, 0, 50, 0, 40]))]);
        assert_eq!([joint[0].to_string(), joint[1].to_string()], ["+108 ± 48", "+0 ± 0"]);
    }

    #[test]
    fn a_clean_sweep_is_finite() {
        let ratings = rate_all(
            3,
            &[([0, 1], tally_of([0, 0, 0, 0, 500])), ([1, 2], tally_of([0, 0, 0, 0, 500]))],
        );
        assert_eq!(ratings[0].elo.round(), 2.0 * 1320.0 + 1.0);
        assert!(ratings[0].error.is_finite());
    }

    #[test]
    fn intervals_hold_the_truth_95_times_in_100() {
        const TRUTH: [f64; 3] = [80.0, 30.0, 0.0];
        let covered = (0..2000).filter(|&seed| {
            let rng = &mut item_rng(1, seed);
            let pairings = [[0, 1], [0, 2], [1, 2]].map(|[one, other]| {
                let mut tally = Tally::default();
                (0..100).for_each(|_| play_pair(&mut tally, TRUTH[one] - TRUTH[other], rng));
                ([one, other], tally)
            });
            let rating = rate_all(3, &pairings)[0];
            (rating.elo - TRUTH[0]).abs() <= rating.error
        });
        let covered = covered.count();
        assert!((1870..=1930).contains(&covered), "{covered} of 2000");
    }
}
