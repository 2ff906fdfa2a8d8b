//! Stones on a board, with no memory of how they came there.

use std::fmt;

use super::{Color, Illegal, Point, Rule, Size, notation::Rows};

/// What stands on a point. The discriminants are the two-bit codes of packed lines.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Square {
    Empty,
    Black,
    White,
    /// Beyond the edge, or a dead stone of the continuous game.
    Wall,
}

impl Square {
    /// Reads the low two bits.
    pub const fn from_bits(bits: usize) -> Self {
        match bits & 3 {
            0 => Self::Empty,
            1 => Self::Black,
            2 => Self::White,
            _ => Self::Wall,
        }
    }

    pub const fn color(self) -> Option<Color> {
        match self {
            Self::Black => Some(Color::Black),
            Self::White => Some(Color::White),
            Self::Empty | Self::Wall => None,
        }
    }

    pub const fn with_colors_swapped(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
            other => other,
        }
    }
}

impl From<Color> for Square {
    fn from(color: Color) -> Self {
        match color {
            Color::Black => Self::Black,
            Color::White => Self::White,
        }
    }
}

/// Any arrangement of stones is allowed: puzzles and `BOARD` need not have equal counts.
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    pub rule: Rule,
    pub to_move: Color,
    size: Size,
    squares: [Square; Point::COUNT],
}

impl Position {
    pub fn new(rule: Rule, size: Size) -> Self {
        let mut squares = [Square::Wall; Point::COUNT];
        size.points().for_each(|point| squares[point.index()] = Square::Empty);
        Self { rule, to_move: Color::Black, size, squares }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn at(&self, point: Point) -> Square {
        self.squares[point.index()]
    }

    pub fn points_with(&self, square: Square) -> impl Iterator<Item = Point> {
        self.size.points().filter(move |&point| self.at(point) == square)
    }

    /// The number of points taken, dead stones included.
    pub fn stone_count(&self) -> usize {
        self.size.area() - self.points_with(Square::Empty).count()
    }

    pub fn check_vacant(&self, point: Point) -> Result<(), Illegal> {
        match self.at(point) {
            Square::Empty => Ok(()),
            _ if self.size.contains(point) => Err(Illegal::Occupied(point)),
            _ => Err(Illegal::OffBoard(point)),
        }
    }

    /// Fills an empty point without passing the turn.
    pub fn put(&mut self, point: Point, square: Square) -> Result<(), Illegal> {
        self.check_vacant(point)?;
        self.set(point, square);
        Ok(())
    }

    /// Overwrites a point of the board.
    pub fn set(&mut self, point: Point, square: Square) {
        assert!(self.size.contains(point), "{point} is off the board");
        self.squares[point.index()] = square;
    }

    /// Puts down a stone of the side to move and passes the turn. `Game` also applies the rules.
    pub fn place(&mut self, point: Point) -> Result<(), Illegal> {
        self.put(point, self.to_move.into())?;
        self.to_move = !self.to_move;
        Ok(())
    }
}

impl Position {
    /// `X` is black, `O` white, `#` a dead stone and `!` a foul.
    pub fn diagram(&self, rows: Rows) -> String {
        let letters: String =
            ('a'..).take(self.size.width()).flat_map(|letter| [' ', letter]).collect();
        let square = |point: Point| {
            let symbol = match self.at(point) {
                Square::Empty if self.is_foul(point) => '!',
                square => ['.', 'X', 'O', '#'][square as usize],
            };
            match point.x() {
                0 => format!("\n{:2} {symbol}", rows.name(point, self.size).y() + 1),
                _ => format!(" {symbol}"),
            }
        };
        format!("  {letters}{}", self.size.points().map(square).collect::<String>())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.diagram(Rows::Top))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, {} to move\n{self}", self.rule, self.to_move)
    }
}
