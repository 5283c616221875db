//! Interpolation on rectangular grids.

use super::programs::{Table, word};
use super::statistics::count_up_to;
use super::{Array, Engine, floating_type};
use crate::error::Result;
use crate::ir::Val;
use crate::ops::Num;
use crate::types::Class::{self, Uint64};
use crate::types::Shape;

#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Method {
    Nearest,
    Previous,
    Next,
    Linear,
    /// A neighbour whose weight is 0 spreads no NaN.
    SparingLinear,
    /// Cubic pieces that keep the data's shape, in one or two dimensions.
    Hermite,
    /// Keys's cubic convolution, for at least three evenly spaced points.
    Convolution,
}

/// One dimension of a grid, with at least two points.
pub struct Axis {
    /// They rise. With none they are 1, 2, 3 and so on.
    pub points: Option<Array>,
    pub queries: Array,
}

pub struct Interpolation {
    pub method: Method,
    /// The value outside the grid. With none, the pieces at its ends go on.
    pub outside: Option<Array>,
    /// The result's dimension for any more of the values' than the grid has.
    pub plane_dimension: usize,
}

#[derive(Hash)]
struct Form {
    method: Method,
    has_points: Vec<bool>,
    extrapolates: bool,
}

/// A query's place along one axis.
#[derive(Clone, Copy)]
struct Cell<'b> {
    index: Val<'b>,
    last: Val<'b>,
    stride: Val<'b>,
    query: Val<'b>,
    ends: [Val<'b>; 2],
    is_inside: Val<'b>,
    is_alone: bool,
}

/// Most grids are evenly spaced, so arithmetic is tried before a search.
fn located<'b>(
    query: Val<'b>,
    [count, stride]: [Val<'b>; 2],
    points: Option<Table>,
    is_alone: bool,
) -> Cell<'b> {
    let (builder, class, last) = (query.builder(), query.class(), count - 2.0);
    let point =
        |index: Val<'b>| points.map_or_else(|| index.to(class) + 1.0, |table| table.at(index).re);
    let (first, end) = (point(count.literal(0.0)), point(count - 1.0));
    let steps = if points.is_some() {
        (query - first) * ((count - 1.0).to(class) / (end - first))
    } else {
        query - 1.0
    };
    let index = builder.var(steps.floor().to(Uint64).min(last));
    let ends = [0.0, 1.0].map(|side| builder.var(point(index.get().wrapping_add(side))));
    if let Some(table) = points {
        let is_astray = (query.lt(ends[0].get()) & index.get().gt(0.0))
            | (query.ge(ends[1].get()) & index.get().lt(last));
        builder.rarely(is_astray, || {
            index.set((count_up_to(count, |k| table.at(k).re.le(query)) - 1.0).min(last));
            ends.iter()
                .zip([0.0, 1.0])
                .for_each(|(end, side)| end.set(point(index.get().wrapping_add(side))));
        });
    }
    let is_inside = query.ge(first) & query.le(end);
    Cell {
        index: index.get(),
        last,
        stride,
        query,
        ends: ends.map(|end| end.get()),
        is_inside,
        is_alone,
    }
}

/// The weights of four neighbours for a point `t` past the second.
pub(super) fn cubic_weights(t: Val) -> [Val; 4] {
    let near = |d| (d * 1.5 - 2.5) * d * d + 1.0;
    let rest = 1.0 - t;
    [rest * rest * t * -0.5, near(t), near(rest), t * t * rest * -0.5]
}

/// The value at the cells' queries. `table` is 0 for the values, and has a bit for each derivative.
fn blended<'b>(
    method: Method,
    cells: &[Cell<'b>],
    read: &dyn Fn(usize, Val<'b>) -> Num<'b>,
    table: usize,
    position: Val<'b>,
) -> Num<'b> {
    let Some((cell, inner)) = cells.split_last() else { return read(table, position) };
    let of = |table, index: Val<'b>| {
        blended(method, inner, read, table, position.wrapping_add(index.wrapping_mul(cell.stride)))
    };
    let ([low, high], x, index) = (cell.ends, cell.query, cell.index);
    let pair = |table| [of(table, index), of(table, index.wrapping_add(1.0))];
    let share = |like: Num<'b>| ((x - low) / (high - low)).to(like.class());
    let goes_on = match method {
        // The host rounds a tie on a line otherwise than on a grid.
        Method::Nearest if cell.is_alone => x.ge((low + high) * 0.5),
        Method::Nearest => (x - low).ge(high - x),
        Method::Previous => x.ge(high),
        Method::Next => x.gt(low),
        Method::Linear | Method::SparingLinear => {
            let [a, b] = pair(table);
            let t = share(a);
            return if method == Method::Linear {
                a + (b - a) * t.into()
            } else {
                let between =
                    (a + (b - a) * t.into()).unless(a.any_part(|part| !part.is_finite()), a + b);
                between.unless(t.eq(0.0), a).unless(t.eq(1.0), b)
            };
        }
        Method::Hermite => {
            let ([a, b], [from, to]) = (pair(table), pair(table | 1 << inner.len()));
            let (t, width) = (share(a), (high - low).to(a.class()));
            let bend = (from * (1.0 - t).into() - to * t.into()) * (width * t * (1.0 - t)).into();
            return a + (b - a) * (t * t * (3.0 - t * 2.0)).into() + bend;
        }
        Method::Convolution => {
            let [b, c] = pair(table);
            let (a, d) = (of(table, index - 1.0), of(table, (index + 2.0).min(cell.last + 1.0)));
            // Beyond each end lies the parabola through the last three points.
            let beyond =
                |near: Num<'b>, middle: Num<'b>, far| (near - middle).map(|part| part * 3.0) + far;
            let all = [
                a.unless(index.eq(0.0), beyond(b, c, d)),
                b,
                c,
                d.unless(index.eq(cell.last), beyond(c, b, a)),
            ];
            let terms = all
                .into_iter()
                .zip(cubic_weights(share(b)))
                .map(|(value, weight)| value * weight.into());
            return terms.reduce(|sum, term| sum + term).unwrap_or(b);
        }
    };
    of(table, index.wrapping_add(goes_on.to(Uint64)))
}

/// The operands are the value outside, the plane's start, and each axis's query, count and stride.
/// The tables are the values, any derivatives, and the axes' points.
fn interpolating<'b>(form: &Form, v: &[Num<'b>], tables: &[Table]) -> Vec<Num<'b>> {
    let mut grids =
        tables[tables.len() - form.has_points.iter().filter(|&&has| has).count()..].iter().copied();
    let cell = |(axis, &has_points): (&[Num<'b>], &bool)| {
        located(
            axis[0].re,
            [axis[1].re, axis[2].re],
            has_points.then(|| grids.next()).flatten(),
            form.has_points.len() == 1,
        )
    };
    let cells: Vec<Cell> = v[2..].chunks(3).zip(&form.has_points).map(cell).collect();
    let value = blended(
        form.method,
        &cells,
        &|table, position| tables[table].at(position).to(v[0].class()),
        0,
        v[1].re,
    );
    // On a grid, a query of NaN is not outside: its weights make it NaN.
    let is_out = |cell: &Cell<'b>| match form.method {
        _ if form.extrapolates => cell.query.is_nan(),
        method if cell.is_alone || method == Method::Nearest => !cell.is_inside,
        _ => !cell.is_inside & !cell.query.is_nan(),
    };
    vec![cells.iter().fold(value, |value, cell| value.unless(is_out(cell), v[0]))]
}

/// The slopes of Fritsch and Butland, which do not overshoot. The operands are each element's position,
/// place in its line, stride and the line's length. The tables are the values and the points.
fn shape_keeping<'b>((): &(), v: &[Num<'b>], tables: &[Table]) -> Vec<Num<'b>> {
    let [position, place, stride, count] = std::array::from_fn(|k| v[k].re);
    let start = position - place.wrapping_mul(stride);
    let piece = |index: Val<'b>| {
        let value =
            |index: Val<'b>| tables[0].at(start.wrapping_add(index.wrapping_mul(stride))).re;
        let width =
            (tables[1].at(index + 1.0).re - tables[1].at(index).re).to(tables[0].dtype.class);
        (width, (value(index + 1.0) - value(index)) / width)
    };
    let first = (place - 1.0).min(count - 3.0);
    let ((h, a), (k, b)) = (piece(first), piece(first + 1.0));
    let agree = |a: Val<'b>, b: Val<'b>| (a.gt(0.0) & b.gt(0.0)) | (a.lt(0.0) & b.lt(0.0));
    let middle =
        ((h + k) * 3.0 / ((h + k * 2.0) / a + (h * 2.0 + k) / b)).unless(!agree(a, b), 0.0);
    let end = |(h, a): (Val<'b>, Val<'b>), (k, b): (Val<'b>, Val<'b>)| {
        let slope = ((h * 2.0 + k) * a - h * b) / (h + k);
        slope
            .unless(agree(a, -b) & slope.abs().gt(a.abs() * 3.0), a * 3.0)
            .unless(!agree(slope, a), 0.0)
    };
    let slope = middle
        .unless(place.eq(0.0), end((h, a), (k, b)))
        .unless(place.eq(count - 1.0), end((k, b), (h, a)));
    vec![slope.unless(count.eq(2.0), a).into()]
}

impl Engine {
    fn slopes(&self, values: &Array, dimension: usize, axis: &Axis) -> Result<Array> {
        let (shape, count) = (values.shape(), values.shape().extent(dimension));
        let points = axis.points.clone().map_or_else(
            || self.sequence([1.0, 1.0, count as f64], count, values.dtype().class),
            Ok,
        )?;
        let operands = [
            &Array::positions(shape)?,
            &Array::coordinates(shape, dimension)?,
            &word(shape.stride(dimension)),
            &word(count),
        ];
        Ok(self
            .run_program(
                "pchip",
                &operands,
                &[values, &self.cast(&points, points.dtype().class.floating())?],
                &(),
                shape_keeping,
            )?
            .swap_remove(0))
    }

    /// The first dimensions of `values` are the axes', whose real queries expand together. The result is floating.
    pub fn interpolate(&self, values: &Array, axes: &[Axis], how: &Interpolation) -> Result<Array> {
        let given = axes.iter().flat_map(|axis| axis.points.iter().chain([&axis.queries]));
        let dtype = floating_type(&given.chain([values]).collect::<Vec<_>>());
        let mut tables = vec![values.clone()];
        if how.method == Method::Hermite {
            tables[0] = self.cast(values, dtype.class)?;
            for (d, axis) in axes.iter().enumerate() {
                tables.push(self.slopes(&tables[0], d, axis)?);
            }
            if let [down, across] = axes {
                let both =
                    [&self.slopes(&tables[1], 1, across)?, &self.slopes(&tables[2], 0, down)?];
                tables.push(self.formula("pchip", &both, |v| ((v[0].re + v[1].re) * 0.5).into())?);
            }
        }
        let plane = values.shape().stride(axes.len());
        let planes = self.laid_along(
            &Array::positions(&Shape::new([values.count() / plane])?)?,
            how.plane_dimension,
        )?;
        let outside =
            self.convert(how.outside.as_ref().unwrap_or(&Array::number(f64::NAN)), dtype)?;
        let mut operands = vec![outside, self.apply("times", &[&planes, &word(plane)])?];
        for (d, Axis { points, queries }) in axes.iter().enumerate() {
            let class: Class =
                floating_type(&points.iter().chain([queries]).collect::<Vec<_>>()).class;
            operands.extend([
                self.cast(queries, class)?,
                word(values.shape().extent(d)),
                word(values.shape().stride(d)),
            ]);
            tables.extend(points.as_ref().map(|points| self.cast(points, class)).transpose()?);
        }
        let has_points = axes.iter().map(|axis| axis.points.is_some()).collect();
        let form = Form { method: how.method, has_points, extrapolates: how.outside.is_none() };
        let [operands, tables] =
            [&operands, &tables].map(|arrays| arrays.iter().collect::<Vec<_>>());
        Ok(self
            .run_program("interpolation", &operands, &tables, &form, interpolating)?
            .swap_remove(0))
    }
}
