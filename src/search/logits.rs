//! Logarithms and odds in integers, which are quick and the same on every platform.

use crate::net::POLICY_UNIT;

/// A probability of one.
pub const CERTAIN: i32 = 1 << 16;

/// About `CERTAIN` e^-gap, for a gap in `POLICY_UNIT`s: whole halvings, and a straight line between.
#[inline(always)]
pub fn odds(gap: i32) -> i32 {
    const LOG2_E: i32 = 369;
    let halvings = (gap.min(12 * POLICY_UNIT) * LOG2_E) >> POLICY_UNIT.ilog2();
    (CERTAIN - ((halvings & 255) << 7)) >> (halvings >> 8 & 31)
}

/// The probability of a logit in `POLICY_UNIT`s.
#[inline]
pub fn sigmoid(logit: i32) -> i32 {
    let against = odds(logit.abs());
    let lesser = share(against, CERTAIN + against);
    if logit > 0 { CERTAIN - lesser } else { lesser }
}

/// The probability of some `odds` among a total of them.
#[inline]
pub fn share(odds: i32, total: i32) -> i32 {
    (i64::from(odds) * i64::from(CERTAIN) / i64::from(total)) as i32
}

/// In hundredths, to about a fourteenth.
pub fn log2(number: usize) -> i32 {
    static TABLE: [i16; 512] = {
        let mut table = [0; 512];
        let mut number = 1;
        while number < table.len() {
            table[number] = ((number as u128).pow(14).ilog2() * 100 / 14) as i16;
            number += 1;
        }
        table
    };
    TABLE[number.min(TABLE.len() - 1)].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sigmoid_is_close_to_the_true_one() {
        for logit in -20 * POLICY_UNIT..20 * POLICY_UNIT {
            let exact = 1.0 / (1.0 + (f64::from(-logit) / f64::from(POLICY_UNIT)).exp());
            let found = f64::from(sigmoid(logit)) / f64::from(CERTAIN);
            assert!((found - exact).abs() < 0.016, "{found} against {exact}");
        }
    }
}
