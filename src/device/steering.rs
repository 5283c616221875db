//! The job of building 2-D steering matrices by the wedge recurrence.
//!
//! For order N, column m and rows n up to min(m, N - m), with c and s of the angle:
//!
//! ```text
//! S(n, m) = P(n) s^(m-n) c^(N-m-n),   P(0) = sqrt(C(N, m)),   a(n) = sqrt(n (N + 1 - n))
//! P(n+1)  = (((m-n) c^2 + (m+n-N) s^2) P(n) - a(n) c^2 s^2 P(n-1)) / a(n+1)
//! ```
//!
//! Outside that wedge the recurrence is unstable, so the symmetries
//! `S(m, n) = S(N-n, N-m) = (-1)^(n-m) S(n, m)` fill the rest. It always runs in double.

use super::Buffer;
use crate::types::Class;

/// P grows like 1.62^N and would overflow near order 1470.
pub const MAX_ORDER: usize = 1024;

pub struct Steering {
    pub order: usize,
    /// Of the angles and the matrices: double or single.
    pub class: Class,
    pub angles: Buffer,
    /// Each angle is multiplied by this power of two.
    pub scale: f64,
    pub matrices: Buffer,
}

impl Steering {
    pub fn count(&self) -> usize {
        self.angles.len() / self.class.bytes()
    }

    pub(super) fn assert_in_bounds(&self) {
        assert_eq!(self.matrices.len(), self.angles.len() * (self.order + 1).pow(2));
    }
}

/// `sqrt(C(order, m))` for each m.
pub fn root_binomials(order: usize) -> Vec<f64> {
    // Scaled down, because C(1024, 512) is near the largest double.
    let mut scaled = vec![2f64.powi(-100)];
    for m in 0..order / 2 {
        scaled.push(scaled[m] * (order - m) as f64 / (m + 1) as f64);
    }
    (0..=order).map(|m| scaled[m.min(order - m)].sqrt() * 2f64.powi(50)).collect()
}

/// Three rows of `order + 1` values: P(0) for each column, a(n), and 1 / a(n + 1).
pub fn weights(order: usize) -> Vec<f64> {
    let link = |n: usize| ((n * (order + 1 - n)) as f64).sqrt();
    let inverse = |n| if n < order { link(n + 1).recip() } else { 0.0 };
    root_binomials(order)
        .into_iter()
        .chain((0..=order).map(link))
        .chain((0..=order).map(inverse))
        .collect()
}
