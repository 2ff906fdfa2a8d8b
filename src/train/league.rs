//! The rules and sizes that the net is trained for.

use std::{fmt, str::FromStr};

use anyhow::Result;

use crate::game::{Rule, Size};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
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
