//! Positions that are decided without a search.

use smallvec::SmallVec;

use super::{Board, Class, Threat, foul::open_threes};
use crate::game::{Color, Direction, Point};

/// A proven result for the side to move. `plies` counts both sides' moves up to the five.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Verdict {
    Win {
        plies: usize,
        first: Point,
    },
    /// The enemy's five cannot be stopped, so it comes in two plies.
    Loss,
}

/// The answers to a four: one, except under caro.
pub type Blocks = SmallVec<[Point; 4]>;

impl Board {
    #[inline]
    pub fn verdict(&self) -> Option<Verdict> {
        let (us, them) = (self.to_move(), !self.to_move());
        let win = |plies, first: Option<Point>| first.map(|first| Verdict::Win { plies, first });
        if self.has(us, Threat::Five) {
            return win(1, self.points(us, Threat::Five).first());
        }
        if self.has(them, Threat::Five) {
            return self.blocks().is_empty().then_some(Verdict::Loss);
        }
        let open_four = self.points(us, Threat::OpenFour).iter().find(|&p| !self.is_foul(p, us));
        win(3, open_four).or_else(|| {
            let four_three =
                self.points(us, Threat::FourThree).iter().find(|&p| self.four_three_wins(p, us));
            win(5, four_three.or_else(|| self.winning_double_three(us)))
        })
    }

    /// The legal moves that stop all the enemy's five points.
    #[inline]
    pub fn blocks(&self) -> Blocks {
        let them = !self.to_move();
        let mut fives = self.points(them, Threat::Five).iter();
        let mut blocks = Blocks::new();
        let Some(first) = fives.next() else { return blocks };
        if self.rule().is_caro() {
            blocks.push(first);
            for direction in self.directions(first, them, Class::Five) {
                blocks.extend(self.spoilers(first, direction, them, Class::Five));
            }
            blocks.retain(|&mut block| {
                let survives = |five| {
                    five != block
                        && self.classes_with(five, them, &[(block, !them)]).contains(&Class::Five)
                };
                !self.points(them, Threat::Five).iter().any(survives)
            });
        } else if fives.next().is_none() && !self.is_foul(first, !them) {
            blocks.push(first);
        }
        blocks
    }

    /// The directions in which `color` makes at least the forcing class `least` on a point.
    pub(super) fn directions(
        &self,
        point: Point,
        color: Color,
        least: Class,
    ) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&d| self.forcing_class(point, d, color) >= least)
    }

    /// The other points where an enemy stone takes the line of `color` through `point` below `class`.
    pub(super) fn spoilers(
        &self,
        point: Point,
        direction: Direction,
        color: Color,
        class: Class,
    ) -> impl Iterator<Item = Point> {
        let strip = self.lines.strip(point, direction);
        strip
            .empty_offsets(self.classes.reach())
            .filter(move |&offset| self.classes.class(strip.with(offset, !color), color) < class)
            .map(move |offset| point.step(direction, offset))
    }

    /// The answers to the single four that `color` would make on a point.
    pub(super) fn blocks_of_four(&self, point: Point, color: Color) -> impl Iterator<Item = Point> {
        let directions = self.directions(point, color, Class::Four);
        directions.flat_map(move |direction| self.spoilers(point, direction, color, Class::Four))
    }

    /// A four-three wins unless a block makes a four, or black's open four would be a foul.
    pub(super) fn four_three_wins(&self, point: Point, color: Color) -> bool {
        let three_survives = |block| {
            let played = [(point, color), (block, !color)];
            open_threes(self.classes_with(point, color, &[])).any(|direction| {
                self.extensions(point, direction, color, &[], Class::OpenFour)
                    .any(|next| self.is_safe_from_fouls(next, color, &played))
            })
        };
        self.is_safe_from_fouls(point, color, &[])
            && self.blocks_of_four(point, color).all(|block| {
                self.threat(block, !color) < Threat::Four
                    && (!self.rule().has_fouls(color) || three_survives(block))
            })
    }

    /// A double three wins when the enemy has no four to gain a move with. Black's fouls count
    /// as fours here, because our move might lift them.
    fn winning_double_three(&self, color: Color) -> Option<Point> {
        let point = self.points(color, Threat::DoubleThree).first()?;
        let counters = [Threat::Four, Threat::FourThree, Threat::OpenFour, Threat::Foul];
        let can_counter = counters.into_iter().any(|threat| self.has(!color, threat));
        (!can_counter && !self.rule().has_fouls(color)).then_some(point)
    }
}
