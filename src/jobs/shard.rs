//! Splitting a numbered job among machines.

use std::{fmt, str::FromStr};

use anyhow::{Context, Result};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

/// Part `index` of `count`, from 1. It takes every `count`th item.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Whether the two are different parts of one split.
    pub fn is_sibling_of(self, other: Self) -> bool {
        self.count == other.count && self.index != other.index
    }

    pub fn takes(self, item: u64) -> bool {
        item % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            let (index, count) = (index.trim().parse().ok()?, count.trim().parse().ok()?);
            (1..=count).contains(&index).then_some(Self { index, count })
        };
        parse().with_context(|| format!("{text:?} is not a shard: use I/N, with I from 1 to N"))
    }
}

crate::game::as_text::as_text!(Shard);

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// The random numbers of one item of a job, the same whichever shard or thread runs it.
pub fn item_rng(seed: u64, item: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(32) ^ item)
}
