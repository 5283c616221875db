//! The relatives of the error function that CUDA has and the CPU's libraries lack.

use std::f64::consts::{FRAC_2_SQRT_PI, PI};

const HALF_ROOT_PI: f64 = 1.0 / FRAC_2_SQRT_PI;

/// `exp(x^2) * erfc(x)`.
pub fn scaled_erfc(x: f64) -> f64 {
    if x > 25.0 {
        let step = 0.5 / x / x;
        let series = (1..8).rev().fold(1.0, |rest, k| 1.0 - f64::from(2 * k - 1) * step * rest);
        return series * (FRAC_2_SQRT_PI / 2.0) / x;
    }
    // The square's rounding would cost the exponential ten bits.
    let square = x * x;
    let lost = if square.is_finite() { x.mul_add(x, -square) } else { 0.0 };
    square.exp() * (1.0 + lost) * libm::erfc(x)
}

/// Improves a root, given the step that Newton's method would take, by the inverse's Taylor series.
fn refined(mut x: f64, newton_step: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..6 {
        let (step, square) = (newton_step(x), x * x);
        let fifth = (7.0 + square * (92.0 + 96.0 * square)) / 30.0;
        let fourth = x * (7.0 + 12.0 * square) / 6.0 + step * fifth;
        let third = (1.0 + 4.0 * square) / 3.0 + step * fourth;
        x += step * (1.0 + step * (x + step * third));
        if step.abs() * (1.0 + x.abs()) < 2e-3 {
            break;
        }
    }
    x
}

/// `erfinv(p)`, given `(1 - p) * (1 + p)`, which is at least 0.002. The quotient of the two is a smooth
/// function of that product's logarithm, and these are its Chebyshev interpolant's powers.
fn central_inverse(p: f64, product: f64) -> f64 {
    #[rustfmt::skip]
    const HIGHEST_FIRST: [f64; 24] = [
        3.240704459379902e-21, -1.113483769832702e-21, -3.4996044354754177e-19, 1.150022252066253e-18,
        1.557432024623325e-17, -1.3016928016796445e-16, -4.0282154327661744e-17, 6.596407712420834e-15,
        -4.001237735091896e-14, -8.118399443074353e-14, 2.6304834740560442e-12, -1.2976885526532075e-11,
        -5.414287198084716e-11, 1.0512181539804126e-9, -4.11266082002324e-9, -2.9070382262927266e-8,
        4.234788173782339e-7, -1.3654691850603575e-6, -1.3882523394405316e-5, 1.8673420802464837e-4,
        -7.40702534154477e-4, -6.03367087142785e-3, 0.2401581824255883, 1.6536545626831027,
    ];
    let place = -product.ln() - 3.125;
    p * HIGHEST_FIRST.iter().fold(0.0, |sum, next| sum * place + next)
}

pub fn erf_inverse(p: f64) -> f64 {
    if p.abs() > 0.999 {
        return erfc_inverse(1.0 - p.abs()).copysign(p);
    }
    central_inverse(p, (1.0 - p) * (1.0 + p))
}

pub fn erfc_inverse(q: f64) -> f64 {
    match q {
        0.0 => f64::INFINITY,
        0.001..=1.999 => central_inverse(1.0 - q, q * (2.0 - q)),
        1.999..=2.0 => -erfc_inverse(2.0 - q),
        0.0..0.001 => {
            let logarithm = q.ln();
            let guess = (-logarithm - 0.5 * (-PI * logarithm).ln()).sqrt();
            refined(guess, |x| (scaled_erfc(x) - x.mul_add(x, logarithm).exp()) * HALF_ROOT_PI)
        }
        _ => f64::NAN,
    }
}
