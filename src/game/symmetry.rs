//! A board's turns and mirrors.

use super::{Point, Position, Size};

/// A point's image under one of eight symmetries, numbered by the low bits of `number`. A board
/// that is not square has four, each twice.
pub fn image(point: Point, number: u64, size: Size) -> Point {
    let x = if number & 1 == 0 { point.x() } else { size.width() - 1 - point.x() };
    let y = if number & 2 == 0 { point.y() } else { size.height() - 1 - point.y() };
    if number & 4 != 0 && size.is_square() { Point::new(y, x) } else { Point::new(x, y) }
}

/// The turns and mirrors that leave a position as it is, and so make some of its moves equal.
pub struct Symmetries {
    size: Size,
    /// Each by its number, and the shift that follows it.
    maps: Vec<(u64, [i64; 2])>,
}

/// A turn or mirror about the top left corner.
fn turned(point: Point, number: u64) -> [i64; 2] {
    let [x, y] = [(point.x(), 1), (point.y(), 2)]
        .map(|(at, bit)| if number & bit == 0 { at as i64 } else { -(at as i64) });
    if number & 4 == 0 { [x, y] } else { [y, x] }
}

impl Symmetries {
    /// Those of the whole board.
    pub fn of_board(position: &Position) -> Self {
        Self::keeping(position, &position.size().points().collect::<Vec<_>>())
    }

    /// Those of the stones alone, whose axis need not pass through the centre.
    pub fn of_stones(position: &Position) -> Self {
        let stones: Vec<_> = position
            .size()
            .points()
            .filter(|&point| position.at(point).color().is_some())
            .collect();
        if stones.is_empty() { Self::of_board(position) } else { Self::keeping(position, &stones) }
    }

    fn keeping(position: &Position, points: &[Point]) -> Self {
        let corner = |number| {
            [0, 1].map(|axis| {
                points.iter().map(|&point| turned(point, number)[axis]).min().unwrap_or(0)
            })
        };
        let (mut symmetries, home) = (Self { size: position.size(), maps: Vec::new() }, corner(0));
        for (number, moved) in (1..8).map(|number| (number, corner(number))) {
            let map = (number, [home[0] - moved[0], home[1] - moved[1]]);
            let is_kept = |&point: &Point| {
                symmetries
                    .apply(map, point)
                    .is_some_and(|twin| position.at(twin) == position.at(point))
            };
            if points.iter().all(is_kept) {
                symmetries.maps.push(map);
            }
        }
        symmetries
    }

    fn apply(&self, (number, [across, down]): (u64, [i64; 2]), point: Point) -> Option<Point> {
        let [x, y] = turned(point, number);
        self.size.point(x + across, y + down).ok()
    }

    /// The other points that are equal to this one, in reading order.
    pub fn twins(&self, point: Point) -> Vec<Point> {
        let mut twins: Vec<_> = self
            .maps
            .iter()
            .filter_map(|&map| self.apply(map, point))
            .filter(|&twin| twin != point)
            .collect();
        twins.sort();
        twins.dedup();
        twins
    }

    /// Whether the point stands for its twins: the nearest to the middle does, and then the first.
    pub fn is_first(&self, point: Point) -> bool {
        let rank = |point: Point| {
            let [across, down] = [(point.x(), self.size.width()), (point.y(), self.size.height())]
                .map(|(at, side)| (2 * at + 1).abs_diff(side));
            (across * across + down * down, point)
        };
        self.twins(point).into_iter().all(|twin| rank(point) < rank(twin))
    }
}

/// Each colour's stones, in a form that every turn, mirror and order of the moves shares.
pub type Canonical = [Vec<Point>; 2];

pub fn canonical(moves: &[Point], size: Size) -> Canonical {
    let stones = |number| {
        [0, 1].map(|first| {
            let own = moves.iter().skip(first).step_by(2);
            let mut stones: Vec<_> = own.map(|&point| image(point, number, size)).collect();
            stones.sort();
            stones
        })
    };
    (0..8).map(stones).min().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::notation::parse_pos;

    #[test]
    fn only_the_same_stones_have_the_same_form() {
        let form = |moves| canonical(&parse_pos(moves, Size::STANDARD).unwrap(), Size::STANDARD);
        assert_eq!(form("a1b3c2"), form("n13m14o15"));
        assert_ne!(form("a1b3c2"), form("a1c2b4"));
        assert_ne!(form("a1b3c2"), form("b3a1c2"));
    }
}
