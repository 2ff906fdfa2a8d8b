//! What counts as a win.

use std::{fmt, str::FromStr};

use super::{Color, InvalidInput};

/// What wins. As text it is `freestyle`, `standard`, `renju`, `caro8` or `caro`.
#[non_exhaustive]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub enum Rule {
    /// Five or more.
    #[default]
    Freestyle,
    /// Exactly five.
    Standard,
    /// Black needs exactly five and has fouls; white needs five or more.
    Renju,
    /// Five that the enemy does not touch at both ends, or any six or more.
    CaroOverline,
    /// Exactly five that the enemy does not touch at both ends: Gomocup's caro.
    Caro,
}

impl Rule {
    pub(crate) const ALL: [Self; 5] =
        [Self::Freestyle, Self::Standard, Self::Renju, Self::CaroOverline, Self::Caro];

    /// The number in `INFO rule`.
    pub const fn code(self) -> u8 {
        [0, 1, 4, 8, 9][self as usize]
    }

    pub(crate) const fn name(self) -> &'static str {
        ["freestyle", "standard", "renju", "caro8", "caro"][self as usize]
    }

    /// The rule with this [`code`](Self::code).
    pub fn from_code(code: i64) -> Result<Self, InvalidInput> {
        let rule = Self::ALL.into_iter().find(|rule| i64::from(rule.code()) == code);
        rule.ok_or_else(|| {
            InvalidInput(format!("rule {code} is not supported: use 0, 1, 4, 8 or 9"))
        })
    }

    pub(crate) const fn is_caro(self) -> bool {
        matches!(self, Self::CaroOverline | Self::Caro)
    }

    pub(crate) const fn has_fouls(self, color: Color) -> bool {
        matches!((self, color), (Self::Renju, Color::Black))
    }

    /// Whether an unbroken run wins. `enclosed` says that enemy stones touch both its ends.
    pub(crate) const fn run_wins(self, color: Color, length: usize, enclosed: bool) -> bool {
        match length {
            ..5 => false,
            5 => !(enclosed && self.is_caro()),
            _ => !(matches!(self, Self::Standard | Self::Caro) || self.has_fouls(color)),
        }
    }

    /// The number of stones at which Gomocup calls a game drawn, if short of a full board.
    pub(crate) const fn tournament_draw(self) -> Option<usize> {
        match self {
            Self::Renju => Some(200),
            _ => None,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads a name or a protocol code.
impl FromStr for Rule {
    type Err = InvalidInput;

    fn from_str(text: &str) -> Result<Self, InvalidInput> {
        let text = text.trim();
        if let Ok(code) = text.parse() {
            return Self::from_code(code);
        }
        let named = Self::ALL.into_iter().find(|rule| rule.name().eq_ignore_ascii_case(text));
        named.ok_or_else(|| {
            InvalidInput(format!(
                "unknown rule {text:?}: use freestyle, standard, renju, caro or caro8"
            ))
        })
    }
}
