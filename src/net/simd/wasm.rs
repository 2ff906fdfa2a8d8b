//! The registers of WebAssembly's SIMD128.

use std::arch::wasm32::*;

use super::vector::Register;

pub type Simd128 = [[v128; 2]; 2];

#[expect(unused_unsafe, reason = "these intrinsics, unlike the others, are safe")]
impl Register for v128 {
    intrinsics! {
        add16(a, b) = i16x8_add(a, b);
        sub16(a, b) = i16x8_sub(a, b);
        min16(a, b) = i16x8_min(a, b);
        max16(a, b) = i16x8_max(a, b);
        mul16(a, b) = i16x8_mul(a, b);
        mul_fraction(a, b) = i16x8_q15mulr_sat(a, b);
        add32(a, b) = i32x4_add(a, b);
        dot16(a, b) = i32x4_dot_i16x8(a, b);
        zip_low(a, b) = i16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(a, b);
        zip_high(a, b) = i16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(a, b);
        pack(a, b) = i16x8_narrow_i32x4(a, b);
        shift16(a, bits: u32) = i16x8_shr(a, bits);
        shift32(a, bits: u32) = i32x4_shr(a, bits);
    }

    intrinsics! {
        totals32([a, b, c, d]) {
            let neighbours = |a, b| {
                i32x4_add(i32x4_shuffle::<0, 2, 4, 6>(a, b), i32x4_shuffle::<1, 3, 5, 7>(a, b))
            };
            neighbours(neighbours(a, b), neighbours(c, d))
        }
    }
}
