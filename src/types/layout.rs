//! Strided maps from one linear index to another: broadcasts, slices and permutations.

use smallvec::{SmallVec, smallvec};

use super::{Extents, Shape};

type Axes = SmallVec<[Axis; 3]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Axis {
    pub extent: usize,
    pub stride: isize,
}

impl Axis {
    pub fn new(extent: usize, stride: usize) -> Self {
        Self { extent, stride: stride as isize }
    }
}

/// Splits a position into one coordinate for each axis, the first running fastest, and maps it
/// to `offset + sum(coordinate * stride)`. Axes are merged wherever they can be; one always remains.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    offset: usize,
    axes: Axes,
}

impl Layout {
    pub fn new(offset: usize, axes: impl IntoIterator<Item = Axis>) -> Self {
        let mut merged = Axes::new();
        for axis in axes.into_iter().filter(|axis| axis.extent != 1) {
            if axis.extent == 0 {
                return Self { offset: 0, axes: smallvec![Axis::new(0, 1)] };
            }
            match merged.last_mut() {
                Some(last) if last.stride * last.extent as isize == axis.stride => {
                    last.extent *= axis.extent
                }
                _ => merged.push(axis),
            }
        }
        if merged.is_empty() {
            merged.push(Axis::new(1, 1));
        }
        Self { offset, axes: merged }
    }

    /// Maps each of `count` positions to itself.
    pub fn dense(count: usize) -> Self {
        Self { offset: 0, axes: smallvec![Axis::new(count, 1)] }
    }

    /// Maps each of `count` positions to 0.
    pub fn repeating(count: usize) -> Self {
        Self::new(0, [Axis::new(count, 0)])
    }

    /// Reads an array of shape `from` as if implicitly expanded to `to`.
    pub fn expanding(from: &Shape, to: &Shape) -> Self {
        let axis =
            |d| Axis::new(to.extent(d), if from.extent(d) == 1 { 0 } else { from.stride(d) });
        Self::new(0, (0..to.rank()).map(axis))
    }

    /// Maps each position of `shape` to its coordinate along one dimension.
    pub fn coordinate(shape: &Shape, dimension: usize) -> Self {
        Self::new(
            0,
            (0..shape.rank()).map(|d| Axis::new(shape.extent(d), usize::from(d == dimension))),
        )
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    pub fn count(&self) -> usize {
        self.axes.iter().map(|axis| axis.extent).product()
    }

    /// Whether consecutive positions map to consecutive indices.
    pub fn is_contiguous(&self) -> bool {
        matches!(self.axes[..], [Axis { stride: 1, .. }])
    }

    /// Whether it maps each of `count` positions to itself.
    pub fn is_dense(&self, count: usize) -> bool {
        self.offset == 0 && self.axes[..] == [Axis::new(count, 1)]
    }

    /// The greatest index that any position maps to.
    pub fn last_index(&self) -> usize {
        let reach = |axis: &Axis| axis.extent.saturating_sub(1) * axis.stride.max(0) as usize;
        self.offset + self.axes.iter().map(reach).sum::<usize>()
    }

    pub fn index(&self, position: usize) -> usize {
        let steps = self.coordinates(position).zip(&self.axes);
        self.offset.wrapping_add_signed(steps.map(|(at, axis)| at as isize * axis.stride).sum())
    }

    /// The coordinates of a position. The last takes whatever is left over.
    pub fn coordinates(&self, position: usize) -> impl Iterator<Item = usize> {
        let last = self.axes.len() - 1;
        self.axes.iter().enumerate().scan(position, move |rest, (k, axis)| {
            if k == last {
                return Some(*rest);
            }
            let coordinate = *rest % axis.extent;
            *rest /= axis.extent;
            Some(coordinate)
        })
    }

    /// The layout of `inner.index(self.index(position))`, where strides can express it.
    pub fn then(&self, inner: &Layout) -> Option<Layout> {
        if self.count() == 0 {
            return Some(self.clone());
        }
        if self.is_dense(inner.count()) {
            return Some(inner.clone());
        }
        // The map stays linear as long as no coordinate of `inner` carries into the next.
        let mut least: SmallVec<[isize; 4]> =
            inner.coordinates(self.offset).map(|at| at as isize).collect();
        let mut greatest = least.clone();
        let mut axes = Axes::new();
        let mut waiting: Axes = self.axes.iter().rev().copied().collect();
        while let Some(mut axis) = waiting.pop() {
            let steps: Extents = inner.coordinates(axis.stride.unsigned_abs()).collect();
            if let Some(run) = inner.steps_per_turn(&steps).filter(|&run| run < axis.extent) {
                if axis.extent % run != 0 {
                    return None;
                }
                waiting
                    .push(Axis { extent: axis.extent / run, stride: axis.stride * run as isize });
                axis.extent = run;
            }
            let mut stride = 0;
            for (k, &step) in steps.iter().enumerate() {
                let step = step as isize * axis.stride.signum();
                let bound = if step < 0 { &mut least[k] } else { &mut greatest[k] };
                *bound += step * (axis.extent as isize - 1);
                stride += step * inner.axes[k].stride;
            }
            axes.push(Axis { extent: axis.extent, stride });
        }
        let fits = |k: usize| least[k] >= 0 && greatest[k] < inner.axes[k].extent as isize;
        (0..inner.axes.len()).all(fits).then(|| Layout::new(inner.index(self.offset), axes))
    }

    /// If a step moves one coordinate only and divides its extent: how many steps make it wrap.
    fn steps_per_turn(&self, steps: &[usize]) -> Option<usize> {
        let mut moving = steps.iter().zip(&self.axes).filter(|(step, _)| **step != 0);
        match (moving.next(), moving.next()) {
            (Some((&step, axis)), None) if step < axis.extent && axis.extent % step == 0 => {
                Some(axis.extent / step)
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A seeded slice, flip and permutation of some factorisation of `count`.
    fn random_view(count: usize, next: &mut impl FnMut(usize) -> usize) -> Layout {
        let (mut rest, mut stride, mut offset, mut axes) = (count, 1, 0, Vec::new());
        while rest > 1 {
            let divisors: Vec<usize> = (2..=rest).filter(|d| rest % d == 0).collect();
            let whole = divisors[next(divisors.len())];
            let extent = if next(3) == 0 { 1 + next(whole) } else { whole };
            let first = next(whole - extent + 1);
            let flipped = next(4) == 0;
            offset += stride * if flipped { first + extent - 1 } else { first };
            let sign = if flipped { -1 } else { 1 };
            axes.insert(next(axes.len() + 1), Axis { extent, stride: sign * stride as isize });
            (rest, stride) = (rest / whole, stride * whole);
        }
        if next(3) == 0 {
            axes.insert(next(axes.len() + 1), Axis::new(2, 0));
        }
        Layout::new(offset, axes)
    }

    #[test]
    fn composition_agrees_with_applying_one_after_the_other() {
        let mut next = crate::seeded::numbers_below(1);
        let mut composed = 0;
        for _ in 0..5000 {
            let inner = random_view(120, &mut next);
            assert_eq!(Layout::dense(inner.count()).then(&inner), Some(inner.clone()));
            let outer = random_view(inner.count(), &mut next);
            if let Some(both) = outer.then(&inner) {
                composed += 1;
                assert!((0..outer.count()).all(|p| both.index(p) == inner.index(outer.index(p))));
            }
        }
        assert!(composed > 2500, "only {composed} views fused");
    }
}
