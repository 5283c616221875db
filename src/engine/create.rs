//! Arrays made on the device. All of them are lazy, and fuse.

use std::f64::consts::TAU;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Array, Engine};
use crate::error::{Result, fail};
use crate::graph::Formula;
use crate::ir::{Primitive, Val};
use crate::ops::Num;
use crate::types::Class::{self, Double, Single, Uint64};
use crate::types::{Scalar, Shape};

/// The generator is SplitMix64: draw n is a hash of `seed + n * STRIDE`, so any draw can be made alone.
const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;
const MIXING: [(u32, u64); 3] = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];

/// The argument of the last draw that was handed out.
static STATE: AtomicU64 = AtomicU64::new(0);

pub fn seed(seed: u64) {
    STATE.store(
        MIXING.into_iter().fold(seed, |z, (shift, factor)| (z ^ (z >> shift)).wrapping_mul(factor)),
        Relaxed,
    );
}

/// Draw `which`, from 1, of an element's `draws`: uniform on (0, 1), both ends left out.
fn uniform<'b>(v: &[Num<'b>], which: u64, draws: u64, class: Class) -> Val<'b> {
    let word = |value: u64| v[0].builder().integer(Uint64, value.into());
    let state = v[0].re.with(Primitive::WrappingMultiply, word(STRIDE.wrapping_mul(draws)));
    let state = state.with(
        Primitive::WrappingAdd,
        v[1].re.with(Primitive::WrappingAdd, word(STRIDE.wrapping_mul(which))),
    );
    let bits = MIXING.into_iter().fold(state, |z, (shift, factor)| {
        (z ^ (z >> f64::from(shift))).with(Primitive::WrappingMultiply, word(factor))
    });
    let kept = if class == Single { 23.0 } else { 52.0 };
    ((bits >> (64.0 - kept)).to(class) + 0.5) * class.epsilon()
}

/// Box and Muller's method.
fn normal<'b>(v: &[Num<'b>], class: Class) -> Num<'b> {
    ((uniform(v, 1, 2, Double).to(class).ln() * -2.0).sqrt()
        * (uniform(v, 2, 2, class) * TAU).cos())
    .into()
}

impl Engine {
    /// The draws are claimed now, so the array has the same values however often it is computed.
    fn random(
        &self,
        name: &'static str,
        shape: &Shape,
        draws: u64,
        extra: &[&Array],
        formula: Formula,
    ) -> Result<Array> {
        let state = STATE.fetch_add(STRIDE.wrapping_mul(draws * shape.count() as u64), Relaxed);
        self.formula(
            name,
            &[
                &[&Array::positions(shape)?, &Array::scalar(Scalar::from_bits(Uint64, state))],
                extra,
            ]
            .concat(),
            formula,
        )
    }

    pub fn rand(&self, shape: &Shape, class: Class, normally: bool) -> Result<Array> {
        match (class, normally) {
            (Double, false) => {
                self.random("rand", shape, 1, &[], |v| uniform(v, 1, 1, Double).into())
            }
            (Single, false) => {
                self.random("rand", shape, 1, &[], |v| uniform(v, 1, 1, Single).into())
            }
            (Double, true) => self.random("randn", shape, 2, &[], |v| normal(v, Double)),
            (Single, true) => self.random("randn", shape, 2, &[], |v| normal(v, Single)),
            _ => fail!(Type, "the class must be double or single, not {class}."),
        }
    }

    pub fn randi(&self, [least, greatest]: [f64; 2], shape: &Shape, class: Class) -> Result<Array> {
        let held = |bound: f64| {
            bound.fract() == 0.0
                && bound.abs() < 2f64.powi(53)
                && Scalar::from_f64(class, bound).to_f64() == bound
        };
        if !(held(least) && held(greatest) && least <= greatest && greatest - least < 2f64.powi(52))
        {
            fail!(
                Argument,
                "the bounds must be whole numbers in order, that {class} holds exactly."
            );
        }
        let drawn = self.random(
            "randi",
            shape,
            1,
            &[&Array::number(least), &Array::number(greatest - least + 1.0)],
            |v| (v[2].re + (uniform(v, 1, 1, Double) * v[3].re).floor().min(v[3].re - 1.0)).into(),
        )?;
        self.cast(&drawn, class)
    }

    pub fn eye(&self, shape: &Shape, class: Class) -> Result<Array> {
        if shape.rank() != 2 {
            fail!(Size, "an identity matrix has two dimensions, not {shape}.");
        }
        self.cast(
            &self.apply("eq", &[&Array::coordinates(shape, 0)?, &Array::coordinates(shape, 1)?])?,
            class,
        )
    }

    /// `first + k * step` for `count` values of k, except that the last is `last`.
    pub fn sequence(
        &self,
        [first, step, last]: [f64; 3],
        count: usize,
        class: Class,
    ) -> Result<Array> {
        let operands = [
            &Array::positions(&Shape::new([1, count])?)?,
            &Array::number(first),
            &Array::number(step),
            &Array::number(last),
            &Array::number(count as f64 - 1.0),
        ];
        let values = self.formula("colon", &operands, |v| {
            let k = v[0].re.to(Double);
            (v[1].re + k * v[2].re).unless(k.eq(0.0), v[1].re).unless(k.eq(v[4].re), v[3].re).into()
        })?;
        self.cast(&values, class)
    }
}
