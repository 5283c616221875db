//! Resizing and rotating pictures, as Octave's image package does.

use crate::engine::index::padding::mirrored;
use crate::engine::interpolation::cubic_weights;
use crate::engine::programs::{Table, for_each, repeat_for, word};
use crate::engine::{Array, Engine, GridAxis, Interpolation, Method};
use crate::error::Result;
use crate::ir::{Repeat, Val};
use crate::ops::{Local, Num};
use crate::types::Class::{self, Double, Int64, Single, Uint64};
use crate::types::Shape;

/// More taps than this are walked in a loop.
const MOST_UNROLLED: usize = 8;

/// How one dimension is resized.
#[derive(Clone, Copy)]
pub struct Resampling {
    /// Nearest, linear or convolution.
    pub method: Method,
    pub scale: f64,
    pub length: usize,
    /// Whether shrinking widens the kernel.
    pub smooths: bool,
}

pub struct Turning {
    pub method: Method,
    pub degrees: f64,
    /// Whether the result has the picture's size, and not that of all of it turned.
    pub crops: bool,
    pub outside: f64,
}

/// The places and weights of each result's taps, from where the results stand among the places from 1.
/// The other operands are the tap, their count, the line's length, and the factor that narrows distances.
fn taps<'b>(&method: &Method, v: &[Num<'b>], _: &[Table]) -> Vec<Num<'b>> {
    let (centre, narrowing) = (v[0].re, v[4].re);
    let place = centre.floor() + (v[1].re.to(Double) + 1.0 - (v[2].re >> 1.0).to(Double));
    let (offset, distance) = ((place - centre) * narrowing, ((place - centre) * narrowing).abs());
    let weight = match method {
        Method::Nearest => (offset.gt(-0.5) & offset.le(0.5)).to(Double),
        Method::Linear => (1.0 - distance).max(0.0),
        _ => {
            let [far, near, ..] = cubic_weights(distance - distance.floor());
            near.unless(distance.ge(1.0), far).unless(distance.ge(2.0), 0.0)
        }
    };
    vec![
        mirrored((place - 1.0).to(Int64), v[3].re.to(Int64)).to(Uint64).into(),
        (weight * narrowing).into(),
    ]
}

/// The operands are a line's start and stride, the result's place, the number of results and of all taps.
fn weighing<'b>(&repeat: &Repeat, v: &[Num<'b>], tables: &[Table]) -> Vec<Num<'b>> {
    let (builder, class) = (v[0].builder(), tables[2].dtype.class);
    let sum = Local::new(
        Num::from(builder.number(class, 0.0))
            .widen(crate::types::DType { class, ..tables[0].dtype }),
    );
    for_each(repeat, 1, [v[4].re.literal(0.0), v[4].re], |tap| {
        let entry = v[2].re.wrapping_add(tap.wrapping_mul(v[3].re));
        let value =
            tables[0].at(v[0].re.wrapping_add(tables[1].at(entry).re.wrapping_mul(v[1].re)));
        sum.set(sum.get() + value.to(class) * tables[2].at(entry));
    });
    vec![sum.get()]
}

/// The operands are a line's start, and then the offset and the weight of each tap.
fn weighing_few<'b>((): &(), v: &[Num<'b>], tables: &[Table]) -> Vec<Num<'b>> {
    let term = |tap: &[Num<'b>]| {
        let value = tables[0].at(v[0].re.wrapping_add(tap[0].re));
        value.to(tap[1].class()) * tap[1]
    };
    v[1..].chunks(2).map(term).reduce(|sum, term| sum + term).into_iter().collect()
}

/// The operands are the row and the column from 1, the plane's start, the two extents and the value outside.
fn bicubic<'b>((): &(), v: &[Num<'b>], tables: &[Table]) -> Vec<Num<'b>> {
    let taps = |d: usize| -> Vec<(Val<'b>, Val<'b>)> {
        let (whole, length) = (v[d].re.floor(), v[3 + d].re.to(Int64));
        let place = |k: f64| mirrored((whole + (k - 2.0)).to(Int64), length).to(Uint64);
        [0.0, 1.0, 2.0, 3.0].map(place).into_iter().zip(cubic_weights(v[d].re - whole)).collect()
    };
    let (rows, zero) = (taps(0), v[0].re.literal(0.0));
    let value = taps(1).into_iter().fold(zero, |sum, (column, weight)| {
        let start = v[2].re.wrapping_add(column.wrapping_mul(v[3].re));
        sum + weight
            * rows.iter().fold(zero, |sum, &(row, weight)| {
                sum + weight * tables[0].at(start.wrapping_add(row)).re.to(Double)
            })
    });
    let is_outside = |d: usize| v[d].re.lt(0.5) | v[d].re.gt(v[3 + d].re.to(Double) + 0.5);
    vec![value.unless(is_outside(0) | is_outside(1), v[5].re).into()]
}

impl Engine {
    fn resampled(
        &self,
        picture: &Array,
        dimension: usize,
        how: Resampling,
        class: Class,
    ) -> Result<Array> {
        let lines = self.lines(picture, &dimension.into())?;
        let ([starts, stride], turns) =
            (lines.starts(self)?, Array::positions(&Shape::new([1, how.length])?)?);
        let centres = self.formula("imresize", &[&turns, &Array::number(how.scale)], |v| {
            (0.5 + 0.5 / v[1].re + v[0].re.to(Double) / v[1].re).into()
        })?;
        let narrowing = if how.smooths { how.scale.min(1.0) } else { 1.0 };
        if how.method == Method::Nearest && narrowing == 1.0 {
            let offsets =
                self.formula("imresize", &[&stride, &centres, &word(lines.length())], |v| {
                    v[0].re.wrapping_mul(v[1].re.to(Uint64).min(v[2].re) - 1.0).into()
                })?;
            self.buffer(&offsets)?;
            let positions = self.formula("imresize", &[&starts, &offsets], |v| {
                v[0].re.wrapping_add(v[1].re).into()
            })?;
            return lines.restored(self, &lines.array.taken(&self.device, &positions)?);
        }
        let radius = match how.method {
            Method::Nearest => 0.5,
            Method::Linear => 1.0,
            _ => 2.0,
        };
        let count = ((radius / narrowing).ceil() as usize).saturating_mul(2);
        let each_tap = Array::positions(&Shape::new([1, 1, count])?)?;
        let operands =
            [&centres, &each_tap, &word(count), &word(lines.length()), &Array::number(narrowing)];
        let taps = self.run_program("imresize", &operands, &[], &how.method, taps)?;
        if count <= MOST_UNROLLED {
            let offsets = self.apply("times", &[&taps[0], &stride])?;
            let both = [offsets, self.cast(&taps[1], class)?];
            self.evaluate(&both)?;
            let mut operands = vec![starts];
            for tap in 0..count {
                for part in &both {
                    operands.push(self.part(part, 2, tap..tap + 1)?);
                }
            }
            let operands: Vec<&Array> = operands.iter().collect();
            let sums =
                self.run_program("imresize", &operands, &[&lines.array], &(), weighing_few)?;
            return lines.restored(self, &sums[0]);
        }
        let (operands, tables) = (
            [&starts, &stride, &turns, &word(how.length), &word(count)],
            [&lines.array, &taps[0], &self.cast(&taps[1], class)?],
        );
        let repeat = repeat_for(count, starts.count() * how.length);
        lines.restored(
            self,
            &self.run_program("imresize", &operands, &tables, &repeat, weighing)?[0],
        )
    }

    pub fn resize_picture(&self, picture: &Array, both: [Resampling; 2]) -> Result<Array> {
        let class = picture.dtype().class;
        let working =
            if class.is_integer() && class.bytes() <= 2 { Single } else { class.floating() };
        let mut changed = [1, 0].into_iter().filter(|&d| both[d].scale != 1.0);
        self.cast(
            &changed.try_fold(picture.clone(), |picture, d| {
                self.resampled(&picture, d, both[d], working)
            })?,
            class,
        )
    }

    /// Turns a real picture of at least two rows and columns anticlockwise about its centre.
    pub fn rotate_picture(&self, picture: &Array, how: &Turning) -> Result<Array> {
        let (sin, cos) = (how.degrees.rem_euclid(360.0) * std::f64::consts::PI / 180.0).sin_cos();
        let extents = [0, 1].map(|d| picture.shape().extent(d));
        let mut offsets = Vec::new();
        for d in 0..2 {
            let [own, other] = [d, 1 - d].map(|d| extents[d] as f64 - 1.0);
            let span = own * cos.abs() + other * sin.abs();
            let middle = if how.crops { own } else { span.round() } / 2.0 + 1.0;
            let [first, last] = [middle - span / 2.0, middle + span / 2.0].map(f64::round);
            let spare = if how.crops { (last - first - own) / 2.0 } else { 0.0 };
            let count = (last - first - 2.0 * spare) as usize + 1;
            offsets.push(self.laid_along(
                &self.sequence(
                    [first + spare - middle, 1.0, last - spare - middle],
                    count,
                    Double,
                )?,
                d,
            )?);
        }
        let source = |d: usize, sin: f64| {
            let numbers = [cos, sin, (extents[d] as f64 + 1.0) / 2.0].map(Array::number);
            self.formula(
                "imrotate",
                &[&offsets[d], &offsets[1 - d], &numbers[0], &numbers[1], &numbers[2]],
                |v| v[0] * v[2] + v[1] * v[3] + v[4],
            )
        };
        let (rows, columns, outside) =
            (source(0, sin)?, source(1, -sin)?, Array::number(how.outside));
        let turned = if how.method == Method::Convolution {
            let planes =
                self.part(&self.part(&Array::positions(picture.shape())?, 0, 0..1)?, 1, 0..1)?;
            let operands =
                [&rows, &columns, &planes, &word(extents[0]), &word(extents[1]), &outside];
            self.run_program("imrotate", &operands, &[picture], &(), bicubic)?.swap_remove(0)
        } else {
            let axes = [rows, columns].map(|queries| GridAxis { points: None, queries });
            self.interpolate(
                picture,
                &axes,
                &Interpolation { method: how.method, outside: Some(outside), plane_dimension: 2 },
            )?
        };
        self.cast(&turned, picture.dtype().class)
    }
}
