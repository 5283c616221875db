//! The source of `erf` in double, which only the kernels that call it carry.

use std::f64::consts::FRAC_2_SQRT_PI;
use std::sync::LazyLock;

use crate::ir::{Primitive, Program, Statement, walk};
use crate::types::Class;

pub static SOURCE: LazyLock<String> = LazyLock::new(|| {
    let knot = |k: i32| {
        let x = f64::from(k) / 128.0;
        format!("{{{:e}, {:e}}},", libm::erf(x), FRAC_2_SQRT_PI * libm::exp(-x * x))
    };
    let knots: String = (0..=6 * 128).map(knot).collect();
    format!(
        "__device__ const double2 ERF_KNOTS[] = {{{knots}}};\n{}",
        include_str!("kernels/erf.cuh")
    )
});

pub fn is_called_by(program: &Program) -> bool {
    let mut called = false;
    walk(&program.body, &mut |statement| {
        called |= matches!(statement, Statement::Apply { target, primitive: Primitive::Erf, .. }
            if program.class(*target) == Class::Double);
    });
    called
}
