//! Scores, and all the arithmetic of win distances.

use std::{
    fmt,
    ops::{Add, Neg, Sub},
};

use crate::net::VALUE_UNIT;

/// The mover's prospects: an estimate in `VALUE_UNIT`s, or a proven result with its distance
/// from the root.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct Score(i32);

impl Score {
    pub const EVEN: Self = Self(0);
    pub const INFINITE: Self = Self(Self::FIVE + 1);
    /// For a position where every likely move loses, but the rest have not been tried.
    pub(super) const HOPELESS: Self = Self(-Self::MAX_ESTIMATE);
    const MAX_ESTIMATE: i32 = 10 * VALUE_UNIT;
    const FIVE: i32 = 30_000;
    const PROVEN: i32 = Self::FIVE - 1_000;

    pub fn estimate(value: i32) -> Self {
        Self(value.clamp(1 - Self::MAX_ESTIMATE, Self::MAX_ESTIMATE - 1))
    }

    pub const fn win_in(plies: usize) -> Self {
        Self(Self::FIVE - plies as i32)
    }

    pub const fn loss_in(plies: usize) -> Self {
        Self(plies as i32 - Self::FIVE)
    }

    pub const fn is_win(self) -> bool {
        self.0 >= Self::PROVEN
    }

    pub const fn is_loss(self) -> bool {
        self.0 <= -Self::PROVEN
    }

    pub const fn is_proven(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The plies to the five, whoever makes it.
    pub fn plies_to_end(self) -> Option<usize> {
        self.is_proven().then_some((Self::FIVE - self.0.abs()).max(0) as usize)
    }

    /// The expected result, from 0 to 1, with a draw as a half.
    pub fn win_rate(self) -> f32 {
        match self.is_proven() {
            true => f32::from(self.is_win()),
            false => 1.0 / (1.0 + (-self.0 as f32 / VALUE_UNIT as f32).exp()),
        }
    }

    /// An estimate, even of 0 or 1.
    pub fn of_win_rate(rate: f32) -> Self {
        Self::estimate((VALUE_UNIT as f32 * (rate / (1.0 - rate)).ln()).round() as i32)
    }

    /// Counts a proven result from `plies` further back, or further on if negative.
    pub fn delayed(self, plies: i32) -> Self {
        if self.is_proven() { Self(self.0 - self.0.signum() * plies) } else { self }
    }

    pub const fn to_bits(self) -> i16 {
        self.0 as i16
    }

    pub const fn from_bits(bits: i16) -> Self {
        Self(bits as i32)
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

/// `35`, `+M7` or `-M6`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match self.plies_to_end() {
            Some(plies) if self.is_win() => format!("+M{plies}"),
            Some(plies) => format!("-M{plies}"),
            None => self.0.to_string(),
        })
    }
}
