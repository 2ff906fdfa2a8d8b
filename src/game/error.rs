//! What the rules refuse.

use thiserror::Error;

use super::Point;

/// Text or numbers that make no point, size, rule, position or game. The message names the cause.
#[derive(Clone, PartialEq, Eq, Debug, Error)]
#[error("{0}")]
pub struct InvalidInput(pub(crate) String);

/// Why a stone cannot be put down.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Error)]
#[error("{} ({},{}) {}", self.point(), self.point().x(), self.point().y(), self.cause())]
#[non_exhaustive]
pub enum Illegal {
    /// The board does not have the point.
    OffBoard(Point),
    /// A stone is there already.
    Occupied(Point),
    /// Renju forbids black the point.
    Foul(Point, Foul),
    /// The game has its result.
    GameOver(Point),
}

/// The moves that renju forbids black, unless they also make exactly five.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Error)]
pub enum Foul {
    /// Six or more in a row.
    #[error("an overline")]
    Overline,
    /// Two fours at once.
    #[error("a double four")]
    DoubleFour,
    /// Two threes at once, each of which can legally become an open four.
    #[error("a double three")]
    DoubleThree,
}

impl Illegal {
    /// The point that was refused.
    pub fn point(self) -> Point {
        let (Self::OffBoard(point)
        | Self::Occupied(point)
        | Self::Foul(point, _)
        | Self::GameOver(point)) = self;
        point
    }

    pub(crate) fn cause(self) -> String {
        match self {
            Self::OffBoard(_) => "is off the board".to_owned(),
            Self::Occupied(_) => "is occupied".to_owned(),
            Self::Foul(_, foul) => format!("is a foul for black: {foul}"),
            Self::GameOver(_) => "comes after the end of the game".to_owned(),
        }
    }
}
