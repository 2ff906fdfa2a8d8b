//! Each opening rule, as a script of steps.

use std::{fmt, str::FromStr};

use crate::game::{
    Color::{self, Black, White},
    InvalidInput, Point, Rule, Size,
};

/// How the first moves are made, so that neither colour is the better one to have.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub enum OpeningRule {
    /// Renju until 2008: one of the 26 openings, a swap, and two fifth moves.
    Rif,
    /// As RIF, but the opener names the number of fifth moves.
    Yamaguchi,
    /// White names up to eight fifth moves with its fourth, and a second swap follows.
    Soosyrv8,
    /// A swap after each of five moves, or else ten fifth moves.
    Taraguchi10,
    /// One stone, and a swap.
    SwapFirst,
    /// Three stones. The other player takes a colour, or adds two and leaves the choice.
    Swap2,
    /// Black opens in the centre, and plays its second move outside the central 5x5.
    Pro,
    /// The same, outside the central 7x7.
    LongPro,
}

/// Where a stone may go, by its distance from the centre in king's moves.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Area {
    /// No limit.
    Anywhere,
    /// At most this far.
    Within(usize),
    /// Further than this.
    Beyond(usize),
}

impl Area {
    /// Whether a point of this board is in the area.
    pub fn contains(self, point: Point, size: Size) -> bool {
        match self {
            Self::Anywhere => true,
            Self::Within(most) => point.distance(size.centre()) <= most,
            Self::Beyond(least) => point.distance(size.centre()) > least,
        }
    }
}

/// A step falls to whoever has its colour at the time.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Stone(Color, Area),
    /// With the steps that follow instead if the choice is deferred.
    Swap(Color, &'static [Step]),
    /// The number of fifth moves, up to this.
    Name(Color, usize),
    /// Black offers this many fifth moves, or as many as were named.
    Offer(Option<usize>),
    Keep,
}

use Area::{Anywhere, Beyond, Within};
use Step::{Keep, Name, Offer, Stone, Swap};

const CENTRE: Step = Stone(Black, Within(0));
const SECOND: Step = Stone(Black, Within(1));
const THIRD: Step = Stone(Black, Within(2));
const BLACK_STONE: Step = Stone(Black, Anywhere);
const WHITE_STONE: Step = Stone(White, Anywhere);
const BLACK_SWAP: Step = Swap(Black, &[]);
const WHITE_SWAP: Step = Swap(White, &[]);

impl OpeningRule {
    pub(crate) const ALL: [Self; 8] = [
        Self::Rif,
        Self::Yamaguchi,
        Self::Soosyrv8,
        Self::Taraguchi10,
        Self::SwapFirst,
        Self::Swap2,
        Self::Pro,
        Self::LongPro,
    ];

    pub(crate) fn script(self) -> &'static [Step] {
        match self {
            Self::Rif => &[CENTRE, SECOND, THIRD, WHITE_SWAP, WHITE_STONE, Offer(Some(2)), Keep],
            // The rule sets no limit, and more than twelve are never named.
            Self::Yamaguchi => &[
                CENTRE,
                SECOND,
                THIRD,
                Name(Black, 12),
                WHITE_SWAP,
                WHITE_STONE,
                Offer(None),
                Keep,
            ],
            Self::Soosyrv8 => &[
                CENTRE,
                SECOND,
                THIRD,
                WHITE_SWAP,
                WHITE_STONE,
                Name(White, 8),
                BLACK_SWAP,
                Offer(None),
                Keep,
            ],
            Self::Taraguchi10 => &[
                CENTRE,
                WHITE_SWAP,
                Stone(White, Within(1)),
                BLACK_SWAP,
                THIRD,
                WHITE_SWAP,
                Stone(White, Within(3)),
                Swap(Black, &[Offer(Some(10)), Keep]),
                Stone(Black, Within(4)),
                WHITE_SWAP,
            ],
            Self::SwapFirst => &[BLACK_STONE, WHITE_SWAP],
            Self::Swap2 => &[
                BLACK_STONE,
                BLACK_STONE,
                BLACK_STONE,
                Swap(White, &[WHITE_STONE, WHITE_STONE, BLACK_SWAP]),
            ],
            Self::Pro => &[CENTRE, WHITE_STONE, Stone(Black, Beyond(2))],
            Self::LongPro => &[CENTRE, WHITE_STONE, Stone(Black, Beyond(3))],
        }
    }

    /// The rule that it is played with in tournaments.
    pub fn usual_rule(self) -> Rule {
        match self {
            Self::Rif | Self::Yamaguchi | Self::Soosyrv8 | Self::Taraguchi10 => Rule::Renju,
            Self::SwapFirst => Rule::Freestyle,
            Self::Swap2 | Self::Pro | Self::LongPro => Rule::Standard,
        }
    }

    fn name(self) -> &'static str {
        ["rif", "yamaguchi", "soosyrv-8", "taraguchi-10", "swap-first", "swap2", "pro", "long-pro"]
            [self as usize]
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads `soosyrv-8`, `Soosorv 8`, `Taraguchi`, `Gomoku - Swap 2` and the like.
impl FromStr for OpeningRule {
    type Err = InvalidInput;

    fn from_str(text: &str) -> Result<Self, InvalidInput> {
        let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let name = plain(text)
            .replace("gomoku", "")
            .replace("soosorv", "soosyrv")
            .replace("soosõrv", "soosyrv");
        let name = match name.as_str() {
            "classic" => "rif",
            "soosyrv" => "soosyrv8",
            "taraguchi" => "taraguchi10",
            name => name,
        };
        Self::ALL.into_iter().find(|rule| plain(rule.name()) == name).ok_or_else(|| {
            InvalidInput(format!(
                "unknown opening rule {text:?}: use {}",
                Self::ALL.map(Self::name).join(", ")
            ))
        })
    }
}
