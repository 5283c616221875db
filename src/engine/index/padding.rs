//! Arrays with a border, and with repeated elements. On a GPU both fuse.

use crate::engine::programs::word;
use crate::engine::{Along, Array, Engine, Nans, Output, Reduction};
use crate::error::Result;
use crate::graph::{Block, Formula};
use crate::ir::Val;
use crate::ops::Num;
use crate::types::Class::{Int64, Uint64};
use crate::types::{Scalar, Shape};

/// What lies beyond an array's ends.
#[derive(Clone, Copy)]
pub enum Border {
    Value(Scalar),
    Replicate,
    Circular,
    /// A mirror image that repeats the last element.
    Symmetric,
    /// One that does not.
    Reflect,
}

fn wrapped<'b>(place: Val<'b>, period: Val<'b>) -> Val<'b> {
    let divided = || {
        let rest = place % period;
        rest.unless(rest.lt(0.0), rest + period).into()
    };
    Num::from(place).unless_rarely(place.lt(0.0) | place.ge(period), divided).re
}

/// The place inside a line that a signed one mirrors.
pub(in crate::engine) fn mirrored<'b>(place: Val<'b>, length: Val<'b>) -> Val<'b> {
    let place = wrapped(place, length + length);
    place.min(length + length - 1.0 - place)
}

impl Border {
    /// From a signed place and the line's length to a place inside it, or far past any array's end.
    fn source(self) -> Formula {
        match self {
            Self::Value(_) => |v| {
                v[0].re
                    .unless(v[0].re.lt(0.0) | v[0].re.ge(v[1].re), Shape::MAX_ELEMENTS as f64)
                    .into()
            },
            Self::Replicate => |v| v[0].re.max(0.0).min(v[1].re - 1.0).into(),
            Self::Circular => |v| wrapped(v[0].re, v[1].re).into(),
            Self::Symmetric => |v| mirrored(v[0].re, v[1].re).into(),
            Self::Reflect => |v| {
                let period = (v[1].re - 1.0) * 2.0;
                let place = wrapped(v[0].re, period);
                place.min(period - place).into()
            },
        }
    }
}

impl Engine {
    /// The elements at each combination of some places, which have a list for each dimension.
    /// A place past the end gives 0. The positions come second.
    fn at_places(&self, array: &Array, places: Vec<Option<Array>>) -> Result<[Array; 2]> {
        let (shape, mut positions) = (array.shape(), word(0));
        for d in 0..shape.rank().max(places.len()) {
            let offsets = match places.get(d).cloned().flatten() {
                Some(listed) => {
                    self.apply("times", &[&self.cast(&listed, Uint64)?, &word(shape.stride(d))])?
                }
                None => self.apply(
                    "times",
                    &[&Array::positions(&Shape::new([shape.extent(d)])?)?, &word(shape.stride(d))],
                )?,
            };
            positions = self.apply("plus", &[&positions, &self.laid_along(&offsets, d)?])?;
        }
        Ok([array.taken(&self.device, &positions)?, positions])
    }

    /// A non-empty array with so many more elements before and after each dimension.
    pub fn padded(&self, array: &Array, sides: &[[usize; 2]], border: Border) -> Result<Array> {
        if sides.iter().all(|sides| *sides == [0, 0]) {
            return Ok(array.clone());
        }
        let extents = (0..sides.len().max(array.shape().rank())).map(|d| {
            sides
                .get(d)
                .into_iter()
                .flatten()
                .fold(array.shape().extent(d), |extent, &side| extent.saturating_add(side))
        });
        let whole = Block::whole(&extents.collect::<Vec<_>>());
        let shape = Shape::new(&whole.extents)?;
        if self.gpu.is_some() {
            return self.part_of_padded(array, sides, border, &whole);
        }
        // The CPU copies much faster than it reads by position, so only the slabs outside are read so.
        self.buffer(array)?;
        let (mut inside, mut pieces) = (whole.clone(), Vec::new());
        for (d, &[before, after]) in sides.iter().enumerate() {
            for (corner, extent) in [(0, before), (whole.extents[d] - after, after)]
                .into_iter()
                .filter(|&(_, extent)| extent > 0)
            {
                let mut slab = inside.clone();
                (slab.corner[d], slab.extents[d]) = (corner, extent);
                pieces.push((
                    self.part_of_padded(array, sides, border, &slab)?,
                    slab.layout(&whole.extents),
                ));
            }
            (inside.corner[d], inside.extents[d]) = (before, array.shape().extent(d));
        }
        pieces.push((array.clone(), inside.layout(&whole.extents)));
        Array::assemble(&self.device, "pad", array.dtype(), shape, &pieces)
    }

    fn part_of_padded(
        &self,
        array: &Array,
        sides: &[[usize; 2]],
        border: Border,
        part: &Block,
    ) -> Result<Array> {
        let signed = |value: i128| Array::scalar(Scalar::from_integer(Int64, value));
        let places = |(d, &[before, after]): (usize, &[usize; 2])| {
            let turns = self.cast(&Array::positions(&Shape::new([part.extents[d]])?)?, Int64)?;
            let shifted =
                self.apply("plus", &[&turns, &signed(part.corner[d] as i128 - before as i128)])?;
            let source = || {
                self.formula(
                    "pad",
                    &[&shifted, &signed(array.shape().extent(d) as i128)],
                    border.source(),
                )
            };
            (before + after > 0).then(source).transpose()
        };
        let [values, positions] =
            self.at_places(array, sides.iter().enumerate().map(places).collect::<Result<_>>()?)?;
        match border {
            Border::Value(value) if value.bits != [0, 0] => {
                let value = self.cast(&Array::scalar(value), array.dtype().class)?;
                self.merged(
                    &self.apply("lt", &[&positions, &word(array.count())])?,
                    &values,
                    &value,
                )
            }
            _ => Ok(values),
        }
    }

    pub fn padded_along(
        &self,
        array: &Array,
        dimension: usize,
        sides: [usize; 2],
        border: Border,
    ) -> Result<Array> {
        self.padded(array, &[vec![[0; 2]; dimension], vec![sides]].concat(), border)
    }

    /// `repelem` of a non-empty array. A dimension has one count, or one for each of its places.
    pub fn repeated(&self, array: &Array, counts: &[Array]) -> Result<Array> {
        let places = |(d, counts): (usize, &Array)| {
            let each = Shape::new([array.shape().extent(d)])?;
            let counts = self.cast(&self.column(counts)?, Uint64)?;
            let spread = counts.expanded(&self.device, &each)?;
            let total =
                self.element(&self.total(Reduction::Sum, &spread, &Along::All)?, 0)?.to_f64();
            let turns = Array::positions(&Shape::new([total as usize])?)?;
            if counts.count() == 1 {
                return self
                    .formula("repelem", &[&turns, &counts], |v| v[0].re.quotient(v[1].re).into());
            }
            let ends = self.accumulate(
                "repelem",
                Reduction::Sum,
                &counts,
                &0.into(),
                (Nans::Default, Output::Native),
                false,
            )?;
            self.places_in(&ends[0], &turns)
        };
        let places = counts.iter().enumerate().map(|listed| places(listed).map(Some));
        let [values, _] = self.at_places(array, places.collect::<Result<_>>()?)?;
        Ok(values)
    }
}
