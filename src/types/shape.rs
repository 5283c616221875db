//! Array sizes, in column-major order.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use crate::error::{Result, fail};

/// The size of an array: two or more extents, with no trailing ones past the second.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape(Extents);

/// Few arrays have more dimensions than fit with no allocation.
pub type Extents = SmallVec<[usize; 4]>;

impl Shape {
    pub const MAX_DIMENSIONS: usize = 64;
    /// Leaves room to count bytes, and every index is exact as a double.
    pub const MAX_ELEMENTS: usize = 1 << 48;

    pub fn new(extents: impl AsRef<[usize]>) -> Result<Self> {
        let mut extents = Extents::from_slice(extents.as_ref());
        let kept = extents.iter().rposition(|&extent| extent != 1).map_or(0, |last| last + 1);
        if kept > Self::MAX_DIMENSIONS {
            fail!(Limit, "an array has at most {} dimensions, not {kept}.", Self::MAX_DIMENSIONS);
        }
        extents.resize(kept.max(2), 1);
        let shape = Self(extents);
        // Zero extents are left out, because a reduction can turn them into ones.
        let count =
            shape.0.iter().try_fold(1usize, |count, &extent| count.checked_mul(extent.max(1)));
        if count.is_none_or(|count| count > Self::MAX_ELEMENTS) {
            fail!(Limit, "a {shape} array is past the limit of 2^48 elements.");
        }
        Ok(shape)
    }

    pub fn scalar() -> Self {
        Self(smallvec![1, 1])
    }

    pub fn extents(&self) -> &[usize] {
        &self.0
    }

    pub fn rank(&self) -> usize {
        self.0.len()
    }

    pub fn is_vector(&self) -> bool {
        matches!(self.0[..], [1, _] | [_, 1])
    }

    pub fn is_square(&self) -> bool {
        matches!(self.0[..], [rows, columns] if rows == columns)
    }

    /// The shape with its matrices as single elements.
    pub fn pages(&self) -> Result<Self> {
        self.with_matrix(1, 1)
    }

    /// As many pages, of another size.
    pub fn with_matrix(&self, rows: usize, columns: usize) -> Result<Self> {
        Self::new([&[rows, columns], &self.0[2..]].concat())
    }

    /// The extent of a 0-based dimension; 1 past the last.
    pub fn extent(&self, dimension: usize) -> usize {
        self.0.get(dimension).copied().unwrap_or(1)
    }

    pub fn count(&self) -> usize {
        self.0.iter().product()
    }

    /// The distance in elements between neighbours along a dimension.
    pub fn stride(&self, dimension: usize) -> usize {
        self.0.iter().take(dimension).product()
    }

    /// The extents as `rank` subscripts see them: the last takes in all that follow.
    pub fn folded_to(&self, rank: usize) -> Extents {
        (0..rank)
            .map(|d| if d + 1 < rank { self.extent(d) } else { self.0.iter().skip(d).product() })
            .collect()
    }

    /// The dimension along which `sum` and its kin work by default.
    pub fn first_non_singleton(&self) -> usize {
        self.0.iter().position(|&extent| extent != 1).unwrap_or(0)
    }

    /// The same shape with one extent replaced.
    pub fn with_extent(&self, dimension: usize, extent: usize) -> Result<Self> {
        let mut extents = self.0.clone();
        extents.resize(self.rank().max(dimension + 1), 1);
        extents[dimension] = extent;
        Self::new(extents)
    }

    /// The shape to which both operands expand implicitly.
    pub fn expanded_with(&self, other: &Shape) -> Result<Self> {
        if self == other || other.0[..] == [1, 1] {
            return Ok(self.clone());
        }
        let expand = |dimension| match (self.extent(dimension), other.extent(dimension)) {
            (1, extent) | (extent, 1) => Ok(extent),
            (left, right) if left == right => Ok(left),
            _ => {
                fail!(Size, "sizes {self} and {other} do not match in dimension {}.", dimension + 1)
            }
        };
        Self::new((0..self.rank().max(other.rank())).map(expand).collect::<Result<Extents>>()?)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let extents: Vec<String> = self.0.iter().map(usize::to_string).collect();
        formatter.write_str(&extents.join("x"))
    }
}
