//! The decisions of an opening rule. Whoever sets out stones that the other may swap to aims at an
//! even game, and with N fifth moves on offer, a position is worth black's Nth best.

mod balance;
mod purse;

use anyhow::{Context, Result};
use rand::{Rng, RngExt, seq::SliceRandom};

use crate::{
    game::{
        Color, Point, Position,
        opening::{Action, Area, Opening, Step, Task, names::Named},
        symmetry::{Symmetries, image},
    },
    search::Score,
};
pub use balance::Balance;
use balance::WHIM;
pub use purse::Purse;

/// Within this win rate of even, neither colour is worth more than leaving the opponent's preparation.
const BALANCED: f32 = 0.03;
/// The fourth moves that are weighed: to find white's strongest, and to find a balanced one.
const STRONG_FOURTHS: usize = 3;
const LIKELY_FOURTHS: usize = 12;
/// How many of the 26 openings are weighed in one game.
const OPENINGS_TRIED: usize = 6;

impl Purse<'_> {
    /// The actor's next decision. It may be several actions, such as three stones or all the offers.
    pub fn decide(&mut self, opening: &Opening, rng: &mut impl Rng) -> Result<Vec<Action>> {
        let position = opening.game().position();
        Ok(match opening.task().context("the opening is over")? {
            Task::Stone(_) => self.lay(opening, rng)?,
            Task::Swap(may_defer) => self.choose_color(opening, may_defer, rng)?,
            Task::Name(most) => vec![Action::Name(fairest(&self.worths(position, most)?).1)],
            Task::Offer(left) => {
                let (offers, symmetries) = (opening.offers(), Symmetries::of_stones(position));
                let is_new = |point: &Point| {
                    !offers.contains(point)
                        && !symmetries.twins(*point).iter().any(|twin| offers.contains(twin))
                };
                let lines = self.distinct_moves(position, left + offers.len())?;
                let mut fifths: Vec<_> =
                    lines.iter().map(|line| line.moves[0]).filter(is_new).take(left).collect();
                // Their order would tell white which to keep.
                fifths.shuffle(rng);
                fifths.into_iter().map(Action::Place).collect()
            }
            Task::Keep => vec![Action::Place(self.keep(position, opening.offers())?)],
        })
    }

    /// The offer that is the best for white.
    pub fn keep(&mut self, position: &Position, offers: &[Point]) -> Result<Point> {
        if let [only] = offers {
            return Ok(*only);
        }
        let judge = |purse: &mut Purse, &point: &Point| {
            Ok((-lead(purse.score(&after(position, &[point])?)?), ()))
        };
        Ok(self.cheapest(offers.to_vec(), judge)?.0)
    }

    fn lay(&mut self, opening: &Opening, rng: &mut impl Rng) -> Result<Vec<Action>> {
        let (position, steps) = (opening.game().position(), opening.steps());
        let (Step::Stone(us, _), size) = (steps[0], position.size()) else { return Ok(Vec::new()) };
        let own_area = |step: &Step| match *step {
            Step::Stone(color, area) if color == us => Some(area),
            _ => None,
        };
        let areas: Vec<_> = steps.iter().map_while(own_area).collect();
        let mut points: Vec<_> =
            opening.legal_actions().into_iter().filter_map(Action::point).collect();
        points.shuffle(rng);

        let stones = match (position.stone_count(), &steps[areas.len()..]) {
            _ if points.len() == 1 && areas.len() == 1 => points,
            // With no swap to come, the best move is best.
            (_, [] | [Step::Stone(..), ..]) => {
                vec![self.search(position, 1, |point| points.contains(&point))?.best_move()]
            }
            (_, [Step::Swap(..)]) => self.balance(position, &areas, Score::EVEN, rng)?.stones,
            (0, _) => {
                let turn = if size.is_square() && size.width() % 2 == 1 {
                    rng.random_range(0..8)
                } else {
                    0
                };
                let turned = |named: Named| {
                    named.moves(size).into_iter().map(|point| image(point, turn, size)).collect()
                };
                let mut openings: Vec<Vec<Point>> = Named::all().map(turned).collect();
                openings.shuffle(rng);
                // With only two offers, few of the openings are near even.
                openings.truncate(opening.offer_count().map_or(OPENINGS_TRIED, |_| usize::MAX));
                return self.lay_before_fifths(opening, openings, rng);
            }
            (3, _) => {
                let (symmetries, mut fourths) =
                    (Symmetries::of_stones(position), self.engine.likely_moves(position));
                fourths
                    .retain(|&point| symmetries.is_first(point) && areas[0].contains(point, size));
                return self.lay_before_fifths(
                    opening,
                    fourths.into_iter().take(LIKELY_FOURTHS).map(|point| vec![point]).collect(),
                    rng,
                );
            }
            // Whatever is played this early, later stones can balance.
            _ => points[..1].to_vec(),
        };
        Ok(stones.into_iter().map(Action::Place).collect())
    }

    /// Picks the stones, and names the number of fifths too if that comes next.
    fn lay_before_fifths(
        &mut self,
        opening: &Opening,
        candidates: Vec<Vec<Point>>,
        rng: &mut impl Rng,
    ) -> Result<Vec<Action>> {
        let rest = &opening.steps()[candidates[0].len()..];
        let (count, most) = (opening.offer_count(), most_offers(rest));
        let candidates =
            candidates.into_iter().map(|stones| (stones, rng.random_range(0.0..WHIM))).collect();
        let ((stones, _), fairest) = self.cheapest(candidates, |purse, (stones, whim)| {
            let worths =
                purse.worths(&after(opening.game().position(), stones)?, count.unwrap_or(most))?;
            let (last, (imbalance, fairest)) = (worths[worths.len() - 1], fairest(&worths));
            let cost = match rest[0] {
                // No swap is left, and we are white.
                Step::Offer(_) => last,
                // Black may offer them all, or else have us play one that is even, if there is one.
                Step::Swap(_, [_, ..]) => last.max(-worths[0]).max(0.0),
                _ if count.is_some() => last.abs(),
                _ => imbalance,
            };
            Ok((cost + whim, fairest))
        })?;
        let name = matches!(rest[0], Step::Name(..)).then_some(Action::Name(fairest));
        Ok(stones.into_iter().map(Action::Place).chain(name).collect())
    }

    fn choose_color(
        &mut self,
        opening: &Opening,
        may_defer: bool,
        rng: &mut impl Rng,
    ) -> Result<Vec<Action>> {
        let (position, steps) = (opening.game().position(), opening.steps());
        let take = |black_lead: f32| {
            let wanted = if black_lead > 0.0 { Color::Black } else { Color::White };
            vec![if wanted == opening.color_of(opening.actor()) {
                Action::Stay
            } else {
                Action::Swap
            }]
        };
        if steps[1..].iter().any(|step| matches!(step, Step::Swap(..))) {
            let offers_pay = may_defer
                && self
                    .worths(position, most_offers(steps))?
                    .last()
                    .is_some_and(|&last| last > BALANCED);
            // The next stone would be ours, and whoever lays can at best be even with whoever chooses.
            return Ok(vec![if offers_pay { Action::Defer } else { Action::Swap }]);
        }
        if let Some(count) = opening.offer_count() {
            return Ok(take(self.worths(position, count)?[count - 1]));
        }
        let white_lead = lead(self.part(1 + usize::from(may_defer)).score(position)?);
        if may_defer && white_lead.abs() < BALANCED {
            let Balance { stones, score } =
                self.balance(position, &[Area::Anywhere; 2], Score::EVEN, rng)?;
            if lead(score).abs() < BALANCED {
                return Ok([Action::Defer]
                    .into_iter()
                    .chain(stones.into_iter().map(Action::Place))
                    .collect());
            }
        }
        Ok(take(-white_lead))
    }

    /// Black's lead with one fifth move on offer, two, and so on. With three stones, white first
    /// plays the best fourth for that number.
    fn worths(&mut self, position: &Position, most: usize) -> Result<Vec<f32>> {
        if position.to_move == Color::Black {
            return Ok(self
                .distinct_moves(position, most)?
                .iter()
                .map(|line| lead(line.score))
                .collect());
        }
        let (fourths, mut worths) =
            (self.part(4).distinct_moves(position, STRONG_FOURTHS)?, vec![f32::MAX; most]);
        for (place, fourth) in fourths.iter().enumerate() {
            let own = self
                .part(fourths.len() - place)
                .worths(&after(position, &fourth.moves[..1])?, most)?;
            worths.iter_mut().zip(own).for_each(|(worth, own)| *worth = worth.min(own));
        }
        Ok(worths)
    }
}

/// In win rate, above even.
fn lead(score: Score) -> f32 {
    score.win_rate() - 0.5
}

/// The least imbalance, and the number of offers that gives it.
fn fairest(worths: &[f32]) -> (f32, usize) {
    let imbalances = worths.iter().map(|worth| worth.abs()).zip(1..);
    imbalances.min_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or((0.0, 1))
}

fn most_offers(steps: &[Step]) -> usize {
    let most = |step: &Step| match *step {
        Step::Name(_, most) | Step::Offer(Some(most)) => most,
        Step::Swap(_, deferred) => most_offers(deferred),
        _ => 1,
    };
    steps.iter().map(most).max().unwrap_or(1)
}

fn after(position: &Position, stones: &[Point]) -> Result<Position> {
    let mut after = position.clone();
    stones.iter().try_for_each(|&point| after.place(point))?;
    Ok(after)
}
