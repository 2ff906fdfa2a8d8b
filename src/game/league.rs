//! A rule on a board of some size.

use std::{fmt, str::FromStr};

use anyhow::Result;

use super::{Rule, Size};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct League {
    pub rule: Rule,
    pub size: Size,
}

impl League {
    /// Gomocup's leagues.
    pub const ALL: [Self; 5] = [
        Self { rule: Rule::Freestyle, size: Size::STANDARD },
        Self { rule: Rule::Freestyle, size: Size::LARGE },
        Self { rule: Rule::Standard, size: Size::STANDARD },
        Self { rule: Rule::Renju, size: Size::STANDARD },
        Self { rule: Rule::Caro, size: Size::STANDARD },
    ];

    /// `freestyle15`, for files and folders.
    pub fn file_name(self) -> String {
        let Self { rule, size } = self;
        if size.is_square() { format!("{rule}{}", size.width()) } else { format!("{rule}{size}") }
    }
}

impl fmt::Display for League {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}:{}", self.rule, self.size))
    }
}

/// Reads `renju` or `freestyle:20`.
impl FromStr for League {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (rule, size) = text.split_once(':').unwrap_or((text, "15"));
        Ok(Self { rule: rule.parse()?, size: size.parse()? })
    }
}
