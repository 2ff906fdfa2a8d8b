//! A register in plain Rust, which also defines what the others must give.

use std::array::from_fn;

use bytemuck::must_cast as cast;

use super::vector::Register;

type Plain = [i16; 8];
pub type Portable = [[Plain; 2]; 2];

macro_rules! lanewise {
    ($($name:ident: $lanes:ty = $operation:path;)*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            let [one, other]: [$lanes; 2] = cast([self, other]);
            cast::<$lanes, _>(from_fn(|lane| $operation(one[lane], other[lane])))
        }
    )*};
}

#[inline(always)]
fn mul_fraction(one: i16, other: i16) -> i16 {
    ((i32::from(one) * i32::from(other) + (1 << 14)) >> 15) as i16
}

impl Register for Plain {
    lanewise! {
        add16: Plain = i16::wrapping_add;
        sub16: Plain = i16::wrapping_sub;
        min16: Plain = i16::min;
        max16: Plain = i16::max;
        mul16: Plain = i16::wrapping_mul;
        mul_fraction: Plain = mul_fraction;
        add32: [i32; 4] = i32::wrapping_add;
    }

    #[inline(always)]
    fn dot16(self, other: Self) -> Self {
        let products: [i32; 8] = from_fn(|lane| i32::from(self[lane]) * i32::from(other[lane]));
        cast::<[i32; 4], _>(from_fn(|lane| products[2 * lane].wrapping_add(products[2 * lane + 1])))
    }

    #[inline(always)]
    fn zip_low(self, other: Self) -> Self {
        from_fn(|lane| [self, other][lane % 2][lane / 2])
    }

    #[inline(always)]
    fn zip_high(self, other: Self) -> Self {
        from_fn(|lane| [self, other][lane % 2][4 + lane / 2])
    }

    #[inline(always)]
    fn pack(self, other: Self) -> Self {
        let lanes: [i32; 8] = cast([self, other]);
        from_fn(|lane| lanes[lane].clamp(i16::MIN.into(), i16::MAX.into()) as i16)
    }

    #[inline(always)]
    fn shift16(self, bits: u32) -> Self {
        from_fn(|lane| self[lane] >> bits)
    }

    #[inline(always)]
    fn shift32(self, bits: u32) -> Self {
        let lanes: [i32; 4] = cast(self);
        cast::<[i32; 4], _>(from_fn(|lane| lanes[lane] >> bits))
    }

    #[inline(always)]
    fn totals32(four: [Self; 4]) -> [i32; 4] {
        cast::<_, [[i32; 4]; 4]>(four).map(|lanes| lanes.into_iter().fold(0, i32::wrapping_add))
    }
}
