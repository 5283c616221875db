//! The orthogonal basis in which steering is a set of plane rotations.
//!
//! Of its N + 1 components, j and N - j are the real and imaginary parts of the harmonic
//! k = 2j - N, which steering multiplies by exp(-i k theta).

use std::f64::consts::{FRAC_PI_4, SQRT_2};

use super::dot;
use crate::backend::steering;
use crate::ir::Val;

pub struct Basis {
    pub order: usize,
    /// Component j of channel n, at `j + n * (order + 1)`.
    pub entries: Vec<f64>,
}

/// The cosine and sine of an angle.
pub type Phase<'b> = (Val<'b>, Val<'b>);

fn added<'b>((c1, s1): Phase<'b>, (c2, s2): Phase<'b>) -> Phase<'b> {
    (c1.mul_add(c2, -(s1 * s2)), c1.mul_add(s2, s1 * c2))
}

/// The phases of 0, 1, ... `order` times an angle. Powers lose no digits for a large angle, as
/// multiples would.
pub fn multiples(phase: Phase, order: usize) -> Vec<Phase> {
    let mut phases = vec![(phase.0.literal(1.0), phase.0.literal(0.0)), phase];
    for k in 2..=order {
        // Only k's own parity is needed, and the second multiple serves for both.
        phases.push(if k == 2 { added(phase, phase) } else { added(phases[k - 2], phases[2]) });
    }
    phases
}

impl Basis {
    pub fn new(order: usize) -> Self {
        let (side, eighth_turn) = (order + 1, steering::matrix(order, FRAC_PI_4));
        let entry = |at: usize| {
            let (j, n) = (at % side, at / side);
            let scale =
                if 2 * j == order { 1.0 } else { SQRT_2 } * if n / 2 % 2 == 0 { 1.0 } else { -1.0 };
            if (2 * j >= order) == (n % 2 == 0) {
                scale * eighth_turn[n + j.max(order - j) * side]
            } else {
                0.0
            }
        };
        Self { order, entries: (0..side * side).map(entry).collect() }
    }

    pub fn entry(&self, j: usize, n: usize) -> f64 {
        self.entries[j + n * (self.order + 1)]
    }

    fn apply<'b>(&self, values: &[Val<'b>], weight: impl Fn(usize, usize) -> f64) -> Vec<Val<'b>> {
        let row = |to| {
            values
                .iter()
                .enumerate()
                .map(|(from, &value)| (value, weight(to, from)))
                .filter(|term| term.1 != 0.0)
                .collect::<Vec<_>>()
        };
        (0..=self.order)
            .filter_map(|to| {
                dot(row(to).into_iter().map(|(value, weight)| (value, value.literal(weight))))
            })
            .collect()
    }

    pub fn components<'b>(&self, channels: &[Val<'b>]) -> Vec<Val<'b>> {
        self.apply(channels, |j, n| self.entry(j, n))
    }

    /// The steering matrix of the angle, times the channels.
    pub fn steer<'b>(&self, channels: &[Val<'b>], phases: &[Phase<'b>]) -> Vec<Val<'b>> {
        let (order, u) = (self.order, self.components(channels));
        let turned = (0..=order).map(|j| {
            let (cos, sin) = phases[(2 * j).abs_diff(order)];
            if 2 * j == order {
                u[j]
            } else {
                u[j].mul_add(cos, u[order - j] * if 2 * j > order { sin } else { -sin })
            }
        });
        self.apply(&turned.collect::<Vec<_>>(), |n, j| self.entry(j, n))
    }
}
