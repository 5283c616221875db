//! The least, the greatest and the median of each pixel's neighbours.

use crate::engine::programs::{Table, for_each, repeat_for, word};
use crate::engine::statistics::window_median::{MOST_SORTED_ON_CPU, ranked, sorted_in_registers};
use crate::engine::{Array, Border, Ends, Engine, Statistic, Window};
use crate::error::Result;
use crate::ir::{Repeat, Val};
use crate::ops::Num;
use crate::ops::compare::Extreme;
use crate::types::Class::{Logical, Uint32, Uint64};
use crate::types::{Scalar, Shape};

/// So many bytes of neighbours stay in a thread's registers.
const MOST_HELD: usize = 200;
/// The CPU joins the shifted pictures of so many runs in one pass.
const RUNS_PER_PASS: usize = 16;

/// The chosen places of a box, of which there is at least one.
pub struct Neighbourhood {
    pub extents: [usize; 2],
    /// Rows and columns.
    pub places: Vec<[usize; 2]>,
}

impl Neighbourhood {
    /// The box's reach from its centre, which of two middle places is the first.
    fn sides(&self) -> [[usize; 2]; 2] {
        self.extents.map(|extent| [(extent - 1) / 2, extent / 2])
    }

    /// The length and the top place of each unbroken run down a column, the shortest first.
    fn runs(&self) -> Vec<(usize, [usize; 2])> {
        let mut places = self.places.clone();
        places.sort_unstable_by_key(|&[row, column]| [column, row]);
        let runs = places.chunk_by(|&[row, column], &next| next == [row + 1, column]);
        let mut runs: Vec<_> = runs.map(|run| (run.len(), run[0])).collect();
        runs.sort_unstable();
        runs
    }
}

/// Of an even count, each middle value is halved in its own class. NaN counts as the greatest.
fn middle<'b>([known, low, high]: [Val<'b>; 3], count: Val<'b>) -> Vec<Num<'b>> {
    let value = if low.class() == Logical {
        low
    } else {
        low.unless((count & 1.0).eq(0.0), low / 2.0 + high / 2.0)
    };
    vec![
        if low.class().is_float() { value.unless(known.le(count >> 1.0), f64::NAN) } else { value }
            .into(),
    ]
}

/// The operands are the position of the box's corner and the picture's height.
fn by_network<'b>(places: &[[usize; 2]], v: &[Num<'b>], tables: &[Table]) -> Vec<Num<'b>> {
    let at = |&[row, column]: &[usize; 2]| {
        tables[0]
            .at(v[0].re.wrapping_add(v[1].re.wrapping_mul(column as f64)).wrapping_add(row as f64))
            .re
    };
    let values: Vec<Val> = places.iter().map(at).collect();
    let count = v[0].builder().number(Uint32, values.len() as f64);
    let known = values
        .iter()
        .fold(count.literal(0.0), |known, value| known.wrapping_add((!value.is_nan()).to(Uint32)));
    let ordinary =
        |value: Val<'b>| if value.class().is_float() { value.min(f64::INFINITY) } else { value };
    let sorted = sorted_in_registers(values.into_iter().map(ordinary).collect());
    middle([known, sorted[(places.len() - 1) / 2], sorted[places.len() / 2]], count)
}

/// The operands are the corner and the number of places, whose offsets are the second table.
fn by_walking<'b>(
    &(end, repeat): &(Option<Extreme>, Repeat),
    v: &[Num<'b>],
    tables: &[Table],
) -> Vec<Num<'b>> {
    let at = |k: Val<'b>| tables[0].at(v[0].re.wrapping_add(tables[1].at(k).re)).re;
    let (first, count) = (v[1].re.literal(0.0), v[1].re);
    let walk =
        |visit: &mut dyn FnMut(Val<'b>)| for_each(repeat, 1, [first, count], |k| visit(at(k)));
    let Some(end) = end else {
        return middle(ranked(&walk, at(first), |_| (count - 1.0) >> 1.0), count);
    };
    let best = first.builder().var(at(first));
    walk(&mut |value| best.set(end.pick(best.get(), value)));
    vec![best.get().into()]
}

impl Engine {
    fn over_neighbours(
        &self,
        picture: &Array,
        around: &Neighbourhood,
        border: Border,
        end: Option<Extreme>,
    ) -> Result<Array> {
        let (shape, padded) = (picture.shape(), self.padded(picture, &around.sides(), border)?);
        if let Some(end) = end.filter(|_| self.gpu.is_none()) {
            return self.extreme_of_runs(&padded, around, shape, end);
        }
        let (height, count) = (padded.shape().extent(0), around.places.len());
        let corners = self.part(
            &self.part(&Array::positions(padded.shape())?, 0, 0..shape.extent(0))?,
            1,
            0..shape.extent(1),
        )?;
        let most = if self.gpu.is_some() {
            MOST_HELD / picture.dtype().bytes().max(4)
        } else {
            MOST_SORTED_ON_CPU
        };
        let results = if end.is_none() && count <= most {
            self.run_program(
                "medfilt2",
                &[&corners, &word(height)],
                &[&padded],
                &around.places,
                |places, v, tables| by_network(places, v, tables),
            )
        } else {
            let offsets: Vec<usize> =
                around.places.iter().map(|[row, column]| row + column * height).collect();
            let offsets =
                self.upload(Uint64.into(), Shape::new([count])?, bytemuck::cast_slice(&offsets))?;
            let form = (end, repeat_for(count, picture.count()));
            self.run_program(
                "neighbours",
                &[&corners, &word(count)],
                &[&padded, &offsets],
                &form,
                by_walking,
            )
        };
        Ok(results?.swap_remove(0))
    }

    /// The CPU's way. Runs of one length are shifts of one picture of moving extremes.
    fn extreme_of_runs(
        &self,
        padded: &Array,
        around: &Neighbourhood,
        shape: &Shape,
        end: Extreme,
    ) -> Result<Array> {
        let mut best: Option<Array> = None;
        for alike in around.runs().chunk_by(|a, b| a.0 == b.0) {
            let after = alike[0].0 - 1;
            let window =
                Window { before: 0, after, ends: Ends::Discard, omits_nan: true, widens: false };
            let extremes = self.moving(Statistic::Extreme(end), padded, 0, window)?;
            self.buffer(&extremes)?;
            for pass in alike.chunks(RUNS_PER_PASS) {
                for &(_, [row, column]) in pass {
                    let rows = self.part(&extremes, 0, row..row + shape.extent(0))?;
                    let next = self.part(&rows, 1, column..column + shape.extent(1))?;
                    best = Some(match best {
                        Some(best) => self.apply(end.name(), &[&best, &next])?,
                        None => next,
                    });
                }
                self.evaluate(best.as_slice())?;
            }
        }
        Ok(best.expect("there is a place"))
    }

    pub fn median_filter(
        &self,
        picture: &Array,
        around: &Neighbourhood,
        border: Border,
    ) -> Result<Array> {
        self.over_neighbours(picture, around, border, None)
    }

    /// Erosion takes the least neighbour. Dilation takes the greatest, with the box turned about its centre.
    pub fn morph(&self, picture: &Array, around: &Neighbourhood, end: Extreme) -> Result<Array> {
        let is_dilation = end == Extreme::Greatest;
        if around.places.len() == around.extents[0] * around.extents[1] {
            return around.sides().into_iter().enumerate().try_fold(
                picture.clone(),
                |picture, (d, sides)| {
                    let [before, after] = if is_dilation { [sides[1], sides[0]] } else { sides };
                    self.moving(
                        Statistic::Extreme(end),
                        &picture,
                        d,
                        Window {
                            before,
                            after,
                            ends: Ends::Shrink,
                            omits_nan: true,
                            widens: false,
                        },
                    )
                },
            );
        }
        // With odd extents, the centre stays where it is.
        let extents = around.extents.map(|extent| extent | 1);
        let placed = |place: &[usize; 2]| {
            [0, 1].map(|d| {
                if is_dilation {
                    around.extents[d] - 1 - place[d]
                } else {
                    place[d] + extents[d] - around.extents[d]
                }
            })
        };
        let neutral = match (picture.dtype().class, is_dilation) {
            (Logical, true) => 0.0,
            (_, true) => f64::NEG_INFINITY,
            _ => f64::INFINITY,
        };
        let around = Neighbourhood { extents, places: around.places.iter().map(placed).collect() };
        self.over_neighbours(
            picture,
            &around,
            Border::Value(Scalar::from_f64(picture.dtype().class, neutral)),
            Some(end),
        )
    }
}
