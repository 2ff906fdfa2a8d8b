//! The registers of NEON, which every 64-bit Arm processor has.

use std::arch::aarch64::*;

use bytemuck::must_cast as cast;

use super::vector::Register;

pub type Neon = [[int16x8_t; 2]; 2];

impl Register for int16x8_t {
    intrinsics! {
        add16(a, b) = vaddq_s16(a, b);
        sub16(a, b) = vsubq_s16(a, b);
        min16(a, b) = vminq_s16(a, b);
        max16(a, b) = vmaxq_s16(a, b);
        mul16(a, b) = vmulq_s16(a, b);
        mul_fraction(a, b) = vqrdmulhq_s16(a, b);
        add32(a, b) = cast(vaddq_s32(cast(a), cast(b)));
        dot16(a, b) = cast(vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)));
        zip_low(a, b) = vzip1q_s16(a, b);
        zip_high(a, b) = vzip2q_s16(a, b);
        pack(a, b) = vqmovn_high_s32(vqmovn_s32(cast(a)), cast(b));
        shift16(a, bits: u32) = vshlq_s16(a, vdupq_n_s16(-(bits as i16)));
        shift32(a, bits: u32) = cast(vshlq_s32(cast(a), vdupq_n_s32(-(bits as i32))));
    }

    intrinsics! {
        totals32([a, b, c, d]) {
            vpaddq_s32(vpaddq_s32(cast(a), cast(b)), vpaddq_s32(cast(c), cast(d)))
        }
    }
}
