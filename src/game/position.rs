//! Stones on a board, with no memory of how they came there.

use std::{fmt, ops::Not, str::FromStr};

use super::{Point, Rule, Size};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Color {
    Black,
    White,
}

impl Color {
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// Who plays the move with this zero-based number.
    pub const fn of_move(number: usize) -> Self {
        Self::BOTH[number % 2]
    }
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["black", "white"][*self as usize])
    }
}

impl FromStr for Color {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "black" | "b" => Ok(Self::Black),
            "white" | "w" => Ok(Self::White),
            _ => anyhow::bail!("expected black or white"),
        }
    }
}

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

/// Why a stone cannot be put down.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Illegal {
    OffBoard(Point),
    Occupied(Point),
    Foul(Point),
    GameOver(Point),
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (point, cause) = match self {
            Self::OffBoard(point) => (point, "is off the board"),
            Self::Occupied(point) => (point, "is occupied"),
            Self::Foul(point) => (point, "is a foul for black"),
            Self::GameOver(point) => (point, "comes after the end of the game"),
        };
        write!(f, "{point} ({},{}) {cause}", point.x(), point.y())
    }
}

impl std::error::Error for Illegal {}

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

/// A diagram, with `X` for black, `O` for white, `#` for a dead stone and `!` for a foul.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "  ")?;
        for letter in ('a'..).take(self.size.width()) {
            write!(f, " {letter}")?;
        }
        for point in self.size.points() {
            if point.x() == 0 {
                write!(f, "\n{:2}", point.y() + 1)?;
            }
            let symbol = match self.at(point) {
                Square::Empty if self.is_foul(point) => '!',
                square => ['.', 'X', 'O', '#'][square as usize],
            };
            write!(f, " {symbol}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, {} to move\n{self}", self.rule, self.to_move)
    }
}
