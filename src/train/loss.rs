//! How wrong the net's outputs are, and which way to move them.

use std::{fmt, iter::Sum};

use super::dataset::Sample;
use crate::net::shape::OUTPUTS;

/// The shares of the loss, beside the value's 1.
const POLICY_WEIGHT: f32 = 0.25;
const SWING_WEIGHT: f32 = 0.1;
const DRAW_WEIGHT: f32 = 0.1;
/// How often a search should end within the predicted fall, and within the predicted rise.
const SWING_QUANTILE: f32 = 0.875;
/// A proof counts as a swing of this many logits.
const GREATEST_SWING: f32 = 3.0;

/// Summed over samples: three cross-entropies, and the quantile loss of the fall and the rise.
#[derive(Clone, Copy, Default, Debug)]
pub struct Loss {
    pub value: f64,
    pub policy: f64,
    pub swing: f64,
    pub draw: f64,
    values: u64,
    policies: u64,
}

impl Loss {
    /// Judges the outputs, and returns their gradient. The swings do not pull on the value.
    pub fn add_outputs(
        &mut self,
        [logit, fall, rise, draw]: [f32; OUTPUTS],
        Sample { value, score, is_drawn, .. }: Sample,
    ) -> [f32; OUTPUTS] {
        self.value += cross_entropy(logit, value);
        self.draw += cross_entropy(draw, is_drawn.into());
        self.values += 1;
        let swing = (score - logit).clamp(-GREATEST_SWING, GREATEST_SWING);
        let [d_fall, d_rise] = [fall + swing, rise - swing].map(|to_spare| {
            let slope = f32::from(to_spare >= 0.0) - SWING_QUANTILE;
            self.swing += f64::from(slope * to_spare);
            SWING_WEIGHT * slope
        });
        [
            sigmoid(logit) - value,
            d_fall,
            d_rise,
            DRAW_WEIGHT * (sigmoid(draw) - f32::from(is_drawn)),
        ]
    }

    /// Judges logits by each move's share of the target, and replaces them by their gradients.
    #[inline(always)]
    pub fn add_policy(&mut self, logits: &mut [f32], targets: &[f32]) {
        let expected: f32 = logits.iter().zip(targets).map(|(logit, target)| logit * target).sum();
        self.policy += f64::from(softmax(logits) - expected);
        self.policies += 1;
        for (share, target) in logits.iter_mut().zip(targets) {
            *share = POLICY_WEIGHT * (*share - target);
        }
    }

    /// What the gradients are of.
    #[cfg(test)]
    pub fn total(&self) -> f64 {
        self.value
            + f64::from(POLICY_WEIGHT) * self.policy
            + f64::from(SWING_WEIGHT) * self.swing
            + f64::from(DRAW_WEIGHT) * self.draw
    }
}

fn cross_entropy(logit: f32, target: f32) -> f64 {
    let softplus = logit.max(0.0) + (-logit.abs()).exp().ln_1p();
    f64::from(softplus - target * logit)
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Turns logits into shares, and returns the logarithm of what they were divided by.
#[inline(always)]
pub fn softmax(logits: &mut [f32]) -> f32 {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    // The floor keeps the gradients clear of slow subnormal numbers.
    logits.iter_mut().for_each(|logit| *logit = (*logit - top).max(-30.0).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|odds| *odds /= total);
    top + total.ln()
}

impl Sum for Loss {
    fn sum<I: Iterator<Item = Self>>(losses: I) -> Self {
        losses.fold(Self::default(), |total, loss| Self {
            value: total.value + loss.value,
            policy: total.policy + loss.policy,
            swing: total.swing + loss.swing,
            draw: total.draw + loss.draw,
            values: total.values + loss.values,
            policies: total.policies + loss.policies,
        })
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mean = |sum: f64, count: u64| sum / count.max(1) as f64;
        write!(
            f,
            "value {:.4}, policy {:.4}, swing {:.4}, draw {:.4}",
            mean(self.value, self.values),
            mean(self.policy, self.policies),
            mean(self.swing, self.values),
            mean(self.draw, self.values)
        )
    }
}
