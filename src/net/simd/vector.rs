//! The few operations that the kernels need of a processor. None crosses a 128-bit boundary, so
//! two narrow registers give just what one wide one does.

use bytemuck::{Pod, must_cast as cast};

/// Declares the operations on two registers, and has a pair of registers do each by halves.
macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident;)*) => {
        /// Lanes of 16 or 32 bits. Sums and differences wrap.
        pub trait Register: Pod {
            $($(#[$doc])* fn $name(self, other: Self) -> Self;)*
            /// Arithmetic shifts to the right.
            fn shift16(self, bits: u32) -> Self;
            fn shift32(self, bits: u32) -> Self;
            /// The sum of each register's 32-bit lanes. Four together take far fewer shuffles.
            fn totals32(four: [Self; 4]) -> [i32; 4];
        }

        impl<R: Register> Register for [R; 2] {
            $(#[inline(always)]
            fn $name(self, other: Self) -> Self {
                [self[0].$name(other[0]), self[1].$name(other[1])]
            })*

            #[inline(always)]
            fn shift16(self, bits: u32) -> Self {
                [self[0].shift16(bits), self[1].shift16(bits)]
            }

            #[inline(always)]
            fn shift32(self, bits: u32) -> Self {
                [self[0].shift32(bits), self[1].shift32(bits)]
            }

            #[inline(always)]
            fn totals32([[a, b], [c, d], [e, f], [g, h]]: [Self; 4]) -> [i32; 4] {
                R::totals32([a.add32(b), c.add32(d), e.add32(f), g.add32(h)])
            }
        }
    };
}

operations! {
    add16;
    sub16;
    min16;
    max16;
    mul16;
    /// Multiplies 16-bit lanes as fractions of 2^15, rounding half up. They must not both be -1.
    mul_fraction;
    add32;
    /// Multiplies 16-bit lanes, and adds each two neighbouring products into 32 bits.
    dot16;
    /// In each 128 bits, the lower four lanes of the two registers in turn.
    zip_low;
    /// The same of the upper four.
    zip_high;
    /// In each 128 bits, four 32-bit lanes of each register, saturated to 16.
    pack;
}

/// Two groups: 512 bits, in as many registers as that takes.
pub trait Vector: Register {
    type Half: Register;

    fn join(low: Self::Half, high: Self::Half) -> Self;

    fn halves(self) -> [Self::Half; 2];

    /// A vector whose halves have the same sum, in as few registers as may be.
    #[inline(always)]
    fn gathered(self, _add: impl Fn(Self::Half, Self::Half) -> Self::Half) -> Self {
        self
    }

    #[inline(always)]
    fn splat16(value: i16) -> Self {
        cast([value; 32])
    }
}

impl<R: Register> Vector for [R; 2] {
    type Half = R;

    #[inline(always)]
    fn join(low: R, high: R) -> Self {
        [low, high]
    }

    #[inline(always)]
    fn halves(self) -> [R; 2] {
        self
    }

    #[inline(always)]
    fn gathered(self, add: impl Fn(R, R) -> R) -> Self {
        [add(self[0], self[1]), R::zeroed()]
    }
}

/// A vector's lanes in 32 bits, as `zip_low` and `zip_high` deal them out.
pub type Wide<V> = [V; 2];

/// a[0] x b[0] + a[1] x b[1], lane by lane.
#[inline(always)]
pub fn products<V: Vector>(a: [V; 2], b: [V; 2]) -> Wide<V> {
    [a[0].zip_low(a[1]).dot16(b[0].zip_low(b[1])), a[0].zip_high(a[1]).dot16(b[0].zip_high(b[1]))]
}

/// The sum of the two groups.
#[inline(always)]
pub fn fold<V: Vector>(wide: Wide<V>) -> Wide<V::Half> {
    let ([a, b], [c, d]) = (wide[0].halves(), wide[1].halves());
    [a.add32(b), c.add32(d)]
}

/// Shifts each lane, and saturates it to 16 bits in its own place again.
#[inline(always)]
pub fn narrow<R: Register>(wide: Wide<R>, bits: u32) -> R {
    wide[0].shift32(bits).pack(wide[1].shift32(bits))
}

/// Puts 32 values in the order of a `Wide`.
pub fn dealt<T: Copy>(values: [T; 32]) -> [T; 32] {
    std::array::from_fn(|place| values[place % 16 / 4 * 8 + place / 16 * 4 + place % 4])
}
