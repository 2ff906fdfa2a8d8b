//! Black and white.

use std::{fmt, ops::Not, str::FromStr};

use super::InvalidInput;

/// A side. `!color` is the other.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "\"black\" | \"white\""))]
pub enum Color {
    /// Moves first.
    Black,
    /// Moves second.
    White,
}

impl Color {
    /// Black, then white.
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// Who plays the move with this zero-based number.
    pub(crate) const fn of_move(number: usize) -> Self {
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
    type Err = InvalidInput;

    fn from_str(text: &str) -> Result<Self, InvalidInput> {
        match text.trim().to_ascii_lowercase().as_str() {
            "black" | "b" => Ok(Self::Black),
            "white" | "w" => Ok(Self::White),
            _ => Err(InvalidInput("expected black or white".to_owned())),
        }
    }
}
