//! Arithmetic on a whole group of values at once, in a form that the compiler vectorises.

use std::ops::{Add, AddAssign, Mul, Sub};

use super::head::Pair;
use crate::net::{
    CLIP,
    groups::{Group, grouped, ungrouped},
};

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(Group<f32>);

/// All the groups of a pattern or a point, or one group for each direction.
pub type Four = [Lanes; 4];

impl Lanes {
    pub const ZERO: Self = Self([0.0; _]);

    #[inline(always)]
    pub fn from_views(views: &Pair) -> Four {
        let [a, b, c, d] = grouped(views);
        [Self(a), Self(b), Self(c), Self(d)]
    }

    #[inline(always)]
    pub fn to_views([a, b, c, d]: &Four) -> Pair {
        ungrouped(&[a.0, b.0, c.0, d.0])
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..self.0.len() {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn clip(self) -> Self {
        self.zip(self, |value, _| value.clamp(0.0, CLIP))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, |one, other| if one > other { one } else { other })
    }

    /// Takes out the lanes in which `values` reach `peaks`.
    #[inline(always)]
    pub fn take_reached(&mut self, values: Self, peaks: Self) -> Self {
        let taken = *self * values.zip(peaks, |value, peak| if value >= peak { 1.0 } else { 0.0 });
        *self = *self - taken;
        taken
    }

    /// Passes a gradient back through the clip that gave `clipped`.
    #[inline(always)]
    pub fn unless_clipped(self, clipped: Self) -> Self {
        self.zip(clipped, |slope, value| if (value > 0.0) & (value < CLIP) { slope } else { 0.0 })
    }

    /// Adds by halves, because the compiler may not reorder floating-point additions itself.
    #[inline(always)]
    pub fn total(mut self) -> f32 {
        for half in [8, 4, 2, 1] {
            for lane in 0..half {
                self.0[lane] += self.0[half + lane];
            }
        }
        self.0[0]
    }
}

macro_rules! lanewise {
    ($($operator:ident, $method:ident;)*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }
    )*};
}

lanewise! {
    Add, add;
    Sub, sub;
    Mul, mul;
}

impl Mul<f32> for Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32) -> Self {
        self * Self([scale; _])
    }
}

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

#[inline(always)]
pub fn sum([a, b, c, d]: Four) -> Lanes {
    (a + b) + (c + d)
}

#[inline(always)]
pub fn dot(one: &Four, other: &Four) -> Lanes {
    (one[0] * other[0] + one[1] * other[1]) + (one[2] * other[2] + one[3] * other[3])
}

/// As a loop, this is compiled to gathers that take as long as all the rest of training.
#[inline(always)]
pub fn add_scaled(totals: &mut Four, &[a, b, c, d]: &Four, scale: f32) {
    let [e, f, g, h] = *totals;
    *totals = [e + a * scale, f + b * scale, g + c * scale, h + d * scale];
}
