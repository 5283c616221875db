//! Subscripts, and reading by them. Regular subscripts are views; the rest gather and scatter.

mod accumulate;
mod assign;
mod atomic_totals;
mod listed;
pub(super) mod padding;
pub(super) mod scatter;
mod shapes;
pub(super) mod sort;

use smallvec::SmallVec;

pub use self::accumulate::Tally;
use super::{Array, Engine};
use crate::error::{Result, error, fail};
use crate::types::Class::Uint64;
use crate::types::{Axis, Extents, Layout, Scalar, Shape};

#[derive(Clone)]
pub enum Subscript {
    All,
    /// From 0.
    Range {
        first: usize,
        step: isize,
        shape: Shape,
    },
    /// `uint64` positions from 0, all below `reach`.
    List {
        positions: Array,
        reach: usize,
        distinct: bool,
    },
    Mask(Array),
}

/// The places along one dimension.
enum Steps {
    Regular { first: usize, step: isize, count: usize },
    Listed { positions: Array, distinct: bool },
}

/// A subscript, resolved against its dimension.
struct Pick {
    places: Steps,
    shape: Shape,
    /// One more than the last place.
    reach: usize,
}

/// Up to this many indices, the host finds out faster than the device whether any comes twice.
const SORTED_ON_HOST: usize = 1024;
const NOT_AN_INDEX: &str = "index {} is not a whole number from 1 up.";

fn position(index: f64) -> Result<usize> {
    // Every double from 2^53 up is whole, and the cast is much cheaper than `fract`.
    if !(index >= 1.0 && (index as i64 as f64 == index || (index > 9e15 && index.is_finite()))) {
        fail!(Index, "{}", NOT_AN_INDEX.replace("{}", &Scalar::double(index).to_string()));
    }
    Ok(index.min(2.0 * Shape::MAX_ELEMENTS as f64) as usize - 1)
}

impl Subscript {
    pub fn range(first: f64, step: f64, shape: Shape) -> Result<Self> {
        let (first, step) = match shape.count() {
            0 => (0, 1),
            1 => (position(first)?, 1),
            count => position(first + step)
                .and(position(first + step * (count - 1) as f64))
                .and(position(first))
                .map(|first| (first, step as isize))?,
        };
        Ok(Self::Range { first, step, shape })
    }

    pub fn is_single_number(&self) -> bool {
        matches!(self, Self::Range { shape, .. } if shape.count() == 1)
    }
}

/// The shape of what `find` gives for an array of this shape.
pub(super) fn found_shape(source: &Shape, count: usize) -> Result<Shape> {
    match source.extents() {
        [1, 1] => Shape::new([count, count]),
        [1, _] => Shape::new([1, count]),
        _ => Shape::new([count, 1]),
    }
}

/// The shape of `source(index)`: a vector indexed by a vector keeps its own direction.
fn linear_shape(source: &Shape, index: &Shape) -> Result<Shape> {
    let is_vector =
        |shape: &Shape| shape.extents().iter().filter(|&&extent| extent != 1).count() == 1;
    if is_vector(source) && is_vector(index) {
        source.with_extent(source.first_non_singleton(), index.count())
    } else {
        Ok(index.clone())
    }
}

fn strides(extents: &[usize]) -> impl Iterator<Item = usize> {
    extents.iter().scan(1, |stride, &extent| Some(std::mem::replace(stride, *stride * extent)))
}

/// The picks as a layout, if they are all regular.
fn regular(picks: &[Pick], extents: &[usize]) -> Option<Layout> {
    let (mut offset, mut axes) = (0, SmallVec::<[Axis; 4]>::new());
    for (pick, stride) in picks.iter().zip(strides(extents)) {
        let Steps::Regular { first, step, count } = pick.places else { return None };
        offset += first * stride;
        axes.push(Axis { extent: count, stride: step * stride as isize });
    }
    Some(Layout::new(offset, axes))
}

fn counts(picks: &[Pick]) -> Extents {
    picks.iter().map(|pick| pick.shape.count()).collect()
}

fn check_bounds(array: &Array, picks: &[Pick], extents: &[usize]) -> Result<()> {
    match picks.iter().zip(extents).position(|(pick, &extent)| pick.reach > extent) {
        Some(k) => fail!(
            Index,
            "index {} is past the end, {}, in subscript {} of a {} array.",
            picks[k].reach,
            extents[k],
            k + 1,
            array.shape()
        ),
        None => Ok(()),
    }
}

impl Engine {
    /// Host indices, from 1. Evenly spaced ones become a range.
    pub fn host_subscript(
        &self,
        indices: impl Iterator<Item = f64>,
        shape: Shape,
    ) -> Result<Subscript> {
        let mut positions: Vec<usize> = Vec::new();
        positions
            .try_reserve_exact(shape.count())
            .map_err(|_| error!(OutOfMemory, "the host has no room for {shape} indices."))?;
        for index in indices {
            positions.push(position(index)?);
        }
        let step = |pair: &[usize]| pair[1] as isize - pair[0] as isize;
        let first_step = positions.get(..2).map_or(1, step);
        if positions.windows(2).all(|pair| step(pair) == first_step) {
            return Ok(Subscript::Range {
                first: positions.first().copied().unwrap_or(0),
                step: first_step,
                shape,
            });
        }
        let reach = positions.iter().fold(0, |reach, &at| reach.max(at + 1));
        let rises = |positions: &[usize]| positions.is_sorted_by(|a, b| a < b);
        let distinct = rises(&positions)
            || (positions.len() <= SORTED_ON_HOST && {
                let mut sorted = positions.clone();
                sorted.sort_unstable();
                rises(&sorted)
            });
        Ok(Subscript::List {
            positions: self.upload(Uint64.into(), shape, bytemuck::cast_slice(&positions))?,
            reach,
            distinct,
        })
    }

    /// `total + stride * along`, of positions.
    fn plus_multiple(&self, total: &Array, along: &Array, stride: usize) -> Result<Array> {
        let stride = Array::scalar(Scalar::from_integer(Uint64, stride as i128));
        self.formula("index", &[total, along, &stride], |v| v[0] + v[1] * v[2])
    }

    fn pick(&self, subscript: &Subscript, extent: usize) -> Result<Pick> {
        Ok(match subscript {
            Subscript::All => Pick {
                places: Steps::Regular { first: 0, step: 1, count: extent },
                shape: Shape::new([extent])?,
                reach: extent,
            },
            &Subscript::Range { first, step, ref shape } => {
                let count = shape.count();
                let reach =
                    if count == 0 { 0 } else { first + step.max(0) as usize * (count - 1) + 1 };
                Pick { places: Steps::Regular { first, step, count }, shape: shape.clone(), reach }
            }
            Subscript::List { positions, reach, distinct } => Pick {
                places: Steps::Listed { positions: positions.clone(), distinct: *distinct },
                shape: positions.shape().clone(),
                reach: *reach,
            },
            Subscript::Mask(mask) => {
                let positions = self.find(mask, super::Kept::Positions)?;
                // A mask may be longer than its dimension, as long as the rest is false.
                let reach = match positions.count().checked_sub(1) {
                    Some(last) if mask.count() > extent => {
                        self.element(&positions, last)?.bits[0] as usize + 1
                    }
                    _ => 0,
                };
                Pick {
                    shape: positions.shape().clone(),
                    places: Steps::Listed { positions, distinct: true },
                    reach,
                }
            }
        })
    }

    fn picks(&self, subscripts: &[Subscript], extents: &[usize]) -> Result<SmallVec<[Pick; 3]>> {
        subscripts
            .iter()
            .zip(extents)
            .map(|(subscript, &extent)| self.pick(subscript, extent))
            .collect()
    }

    /// The linear position of every combination of the picks.
    fn positions(&self, picks: &[Pick], extents: &[usize]) -> Result<Array> {
        let mut total: Option<Array> = None;
        for (d, (pick, stride)) in picks.iter().zip(strides(extents)).enumerate() {
            let shape = Shape::scalar().with_extent(d, pick.shape.count())?;
            let along = match pick.places {
                Steps::Regular { first, step, count } => Array::indices(
                    Layout::new(first, [Axis { extent: count, stride: step }]),
                    shape,
                ),
                Steps::Listed { ref positions, .. } => self.reshape(positions, shape),
            }?;
            total = Some(match total {
                Some(total) => self.plus_multiple(&total, &along, stride)?,
                None => along,
            });
        }
        total.ok_or_else(|| error!(Index, "give at least one subscript."))
    }

    pub fn index(&self, array: &Array, subscripts: &[Subscript]) -> Result<Array> {
        let extents = array.shape().folded_to(subscripts.len());
        if let [Subscript::Mask(mask)] = subscripts
            && mask.count() == array.count()
        {
            return self.masked(array, mask);
        }
        let picks = self.picks(subscripts, &extents)?;
        check_bounds(array, &picks, &extents)?;
        let shape = match (subscripts, &picks[..]) {
            ([], _) => return Ok(array.clone()),
            ([Subscript::All], _) => Shape::new([array.count()])?,
            (_, [pick]) => linear_shape(array.shape(), &pick.shape)?,
            _ => Shape::new(counts(&picks))?,
        };
        match regular(&picks, &extents) {
            Some(layout) => array.view(&self.device, layout, shape),
            None => {
                let positions = self.reshape(&self.positions(&picks, &extents)?, shape)?;
                let is_large = 2 * positions.count() > array.count();
                if is_large {
                    array.taken(&self.device, &positions)
                } else {
                    self.take(array, &positions)
                }
            }
        }
    }

    /// The element at subscripts that are all single numbers, with no kernel.
    pub fn element_at(&self, array: &Array, subscripts: &[Subscript]) -> Result<Scalar> {
        let extents = array.shape().folded_to(subscripts.len());
        let picks = self.picks(subscripts, &extents)?;
        check_bounds(array, &picks, &extents)?;
        self.element(array, regular(&picks, &extents).map_or(0, |layout| layout.offset()))
    }
}
