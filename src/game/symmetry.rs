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

impl Symmetries {
    /// Those of the whole board.
    pub fn of_board(position: &Position) -> Self {
        let size = position.size();
        let keeps = |&number: &u64| {
            size.points().all(|point| position.at(point) == position.at(image(point, number, size)))
        };
        Self { size, maps: (1..8).filter(keeps).map(|number| (number, [0; 2])).collect() }
    }

    /// The other points that are equal to this one, in reading order.
    pub fn twins(&self, point: Point) -> Vec<Point> {
        let twin = |&(number, [across, down]): &(u64, [i64; 2])| {
            let image = image(point, number, self.size);
            self.size.point(image.x() as i64 + across, image.y() as i64 + down).ok()
        };
        let mut twins: Vec<_> =
            self.maps.iter().filter_map(twin).filter(|&twin| twin != point).collect();
        twins.sort();
        twins.dedup();
        twins
    }

    /// Whether the point comes before all its twins, and so can stand for them.
    pub fn is_first(&self, point: Point) -> bool {
        self.twins(point).first().is_none_or(|&twin| point < twin)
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
