//! Renju fouls from the class tables. Only a suspected double three needs the recursive test.

use smallvec::SmallVec;

use super::{Board, Class, Threat};
use crate::game::{Color, Direction, Point};

/// Stones imagined on empty points, so that a few moves can be tried without making them.
pub(super) type Imagined = [(Point, Color)];

impl Board {
    /// Whether the rule forbids `color` this empty point.
    #[inline]
    pub fn is_foul(&self, point: Point, color: Color) -> bool {
        self.rule().has_fouls(color)
            && match self.threat(point, color) {
                Threat::None | Threat::Four | Threat::Five => false,
                Threat::Foul => true,
                _ => self.is_foul_with(point, &[]),
            }
    }

    /// Whether the side to move may play here.
    #[inline]
    pub fn is_legal(&self, point: Point) -> bool {
        self.empty_points().contains(point) && !self.is_foul(point, self.to_move())
    }

    pub(super) fn classes_with(&self, point: Point, color: Color, extra: &Imagined) -> [Class; 4] {
        let strip = |direction| self.lines.strip_with(point, direction, extra);
        Direction::ALL.map(|direction| self.classes.class(strip(direction), color))
    }

    /// Whether no white stone, wherever it falls, can make this point a foul for black.
    ///
    /// A legal point with two apparent threes is not safe: a white stone can lift the foul that
    /// made one of them false.
    pub(super) fn is_safe_from_fouls(&self, point: Point, color: Color, extra: &Imagined) -> bool {
        !self.rule().has_fouls(color) || {
            let classes = self.classes_with(point, color, extra);
            Threat::of(classes, true) != Threat::Foul && open_threes(classes).count() < 2
        }
    }

    fn is_foul_with(&self, point: Point, extra: &Imagined) -> bool {
        let classes = self.classes_with(point, Color::Black, extra);
        match Threat::of(classes, true) {
            Threat::Five => false,
            Threat::Foul => true,
            _ if open_threes(classes).count() < 2 => false,
            _ => {
                let mut after = SmallVec::<[_; 8]>::from_slice(extra);
                after.push((point, Color::Black));
                let is_real = |&direction: &Direction| self.is_real_three(point, direction, &after);
                open_threes(classes).filter(is_real).nth(1).is_some()
            }
        }
    }

    /// A three is real only if it can become an open four by a legal move that is not a five.
    fn is_real_three(&self, point: Point, direction: Direction, extra: &Imagined) -> bool {
        self.extensions(point, direction, Color::Black, extra, Class::OpenFour).any(|next| {
            !self.classes_with(next, Color::Black, extra).contains(&Class::Five)
                && !self.is_foul_with(next, extra)
        })
    }

    /// The empty points that raise the line of `color` through `point` to the class `goal`.
    pub(super) fn extensions(
        &self,
        point: Point,
        direction: Direction,
        color: Color,
        extra: &Imagined,
        goal: Class,
    ) -> impl Iterator<Item = Point> {
        let strip = self.lines.strip_with(point, direction, extra);
        strip
            .empty_offsets(4)
            .filter(move |&offset| self.classes.class(strip.with(offset, color), color) == goal)
            .map(move |offset| point.step(direction, offset))
    }
}

pub(super) fn open_threes(classes: [Class; 4]) -> impl Iterator<Item = Direction> {
    Direction::ALL
        .into_iter()
        .filter(move |&direction| classes[direction as usize] == Class::OpenThree)
}
