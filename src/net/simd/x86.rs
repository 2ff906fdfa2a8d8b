//! The registers of AVX2 and AVX-512.

use std::arch::x86_64::*;

use super::vector::{Register, Vector};

pub type Avx2 = [__m256i; 2];
pub type Avx512 = __m512i;

pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
}

/// VBMI2 is not used. It rules out the older processors, which AVX-512 slows down.
pub fn has_avx512() -> bool {
    macro_rules! has {
        ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
    }
    has_avx2() && has!("avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vnni", "avx512vbmi2")
}

impl Register for __m256i {
    intrinsics! {
        add16(a, b) = _mm256_add_epi16(a, b);
        sub16(a, b) = _mm256_sub_epi16(a, b);
        min16(a, b) = _mm256_min_epi16(a, b);
        max16(a, b) = _mm256_max_epi16(a, b);
        mul16(a, b) = _mm256_mullo_epi16(a, b);
        mul_fraction(a, b) = _mm256_mulhrs_epi16(a, b);
        add32(a, b) = _mm256_add_epi32(a, b);
        dot16(a, b) = _mm256_madd_epi16(a, b);
        zip_low(a, b) = _mm256_unpacklo_epi16(a, b);
        zip_high(a, b) = _mm256_unpackhi_epi16(a, b);
        pack(a, b) = _mm256_packs_epi32(a, b);
        shift16(a, bits: u32) = _mm256_sra_epi16(a, _mm_cvtsi32_si128(bits as i32));
        shift32(a, bits: u32) = _mm256_sra_epi32(a, _mm_cvtsi32_si128(bits as i32));
    }

    intrinsics! {
        totals32([a, b, c, d]) {
            let ab = _mm256_add_epi32(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let cd = _mm256_add_epi32(_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
            let all = _mm256_add_epi32(_mm256_unpacklo_epi64(ab, cd), _mm256_unpackhi_epi64(ab, cd));
            _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all))
        }
    }
}

impl Register for __m512i {
    intrinsics! {
        add16(a, b) = _mm512_add_epi16(a, b);
        sub16(a, b) = _mm512_sub_epi16(a, b);
        min16(a, b) = _mm512_min_epi16(a, b);
        max16(a, b) = _mm512_max_epi16(a, b);
        mul16(a, b) = _mm512_mullo_epi16(a, b);
        mul_fraction(a, b) = _mm512_mulhrs_epi16(a, b);
        add32(a, b) = _mm512_add_epi32(a, b);
        dot16(a, b) = _mm512_madd_epi16(a, b);
        zip_low(a, b) = _mm512_unpacklo_epi16(a, b);
        zip_high(a, b) = _mm512_unpackhi_epi16(a, b);
        pack(a, b) = _mm512_packs_epi32(a, b);
        shift16(a, bits: u32) = _mm512_sra_epi16(a, _mm_cvtsi32_si128(bits as i32));
        shift32(a, bits: u32) = _mm512_sra_epi32(a, _mm_cvtsi32_si128(bits as i32));
    }

    intrinsics! {
        totals32([a, b, c, d]) {
            let ab = _mm512_add_epi32(_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
            let cd = _mm512_add_epi32(_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
            let all = _mm512_add_epi32(_mm512_unpacklo_epi64(ab, cd), _mm512_unpackhi_epi64(ab, cd));
            let [low, high] = all.halves();
            let all = low.add32(high);
            _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all))
        }
    }
}

impl Vector for __m512i {
    type Half = __m256i;

    #[inline(always)]
    fn join(low: __m256i, high: __m256i) -> Self {
        // SAFETY: as for `intrinsics`.
        unsafe { _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high) }
    }

    #[inline(always)]
    fn halves(self) -> [__m256i; 2] {
        // SAFETY: as for `intrinsics`.
        unsafe { [_mm512_castsi512_si256(self), _mm512_extracti64x4_epi64::<1>(self)] }
    }
}
