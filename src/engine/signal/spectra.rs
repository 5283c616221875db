//! `fft` and `ifft` as users know them: a real signal needs half of the work, and a
//! conjugate-symmetric spectrum has a real inverse.

use super::fourier::leading;
use crate::backend::{Fourier, Stage};
use crate::engine::programs::word;
use crate::engine::reduce::operators::stage;
use crate::engine::{Array, Engine};
use crate::error::Result;
use crate::graph::{Dimensions, load, reflected_positions, store};
use crate::ops::Num;
use crate::ops::compare::equal;
use crate::runtime::memo::Memo;
use crate::types::Class::{Logical, Uint64};
use crate::types::{Axis, DType, Layout, Scalar, Shape};

/// From this size on, one element is looked at before all are, though that may mean two waits.
const LEAST_GLANCED_AT: usize = 1 << 18;
/// cuFFT's.
const LARGEST_RADIX: usize = 127;

fn everywhere() -> Array {
    Array::scalar(Scalar::from_bits(Logical, 1))
}

/// Replaces the elements of a table at two positions by their conjugate-symmetric part.
fn pairing(dtype: DType) -> Result<Stage> {
    static KNOWN: Memo<DType, Stage> = Memo::new();
    KNOWN.get_or(&dtype, || {
        let (pair, _) = stage(&[Uint64.into(); 2], |v| {
            let (own, other) = (v[0].re, v[1].re);
            own.builder().when(own.le(other), || {
                let (a, b) = (load(dtype, 0, own), load(dtype, 0, other).conjugate());
                let mean =
                    (a.map(|part| part * 0.5) + b.map(|part| part * 0.5)).unless(equal(a, b), a);
                store(0, other, mean.reflected());
                store(0, own, Num::complex(mean.re, mean.imag().unless(own.eq(other), 0.0)));
            });
            Ok(Vec::new())
        })?;
        Ok(pair)
    })
}

impl Engine {
    pub fn spectrum(&self, signal: &Array, dimensions: &[usize]) -> Result<Array> {
        let along = Dimensions::long_in(signal.shape(), dimensions.iter().copied());
        if signal.dtype().complex || signal.count() == 0 || along.first().is_none() {
            return self.fourier(signal, dimensions, false);
        }
        Ok(self.half_spectrum(signal, along)?.mirrored(along, signal.shape().clone()))
    }

    /// The inverse transform. If it is told to `assume_symmetry`, it reads only the spectrum's half.
    pub fn signal(
        &self,
        spectrum: &Array,
        dimensions: &[usize],
        assume_symmetry: bool,
    ) -> Result<Array> {
        let (shape, class) = (spectrum.shape(), spectrum.dtype().class.floating());
        let (spectrum, along) =
            (self.cast(spectrum, class)?, Dimensions::long_in(shape, dimensions.iter().copied()));
        let half = if spectrum.count() == 0 {
            Some(spectrum.clone())
        } else if assume_symmetry {
            Some(spectrum.first_half(&self.device, along)?)
        } else {
            spectrum.symmetric_half(&self.device, along, &|array, along| {
                self.is_symmetric(array, along)
            })?
        };
        let signal = match half {
            Some(half) if half.count() == 0 || along.first().is_none() => {
                self.apply("real", &[&half])?
            }
            Some(half) => self.real_signal(&half, along, shape, assume_symmetry)?,
            None if spectrum.dtype().complex || along.first().is_none() => {
                return self.fourier(&spectrum, dimensions, true);
            }
            None => {
                let half = self.conjugate(&self.half_spectrum(&spectrum, along)?)?;
                let size = along.iter().map(|d| shape.extent(d)).product();
                return Ok(self.divided(&half, size)?.mirrored(along, shape.clone()));
            }
        };
        signal.mark_narrowed();
        Ok(signal)
    }

    /// The signal whose real part is this one, and which has no negative frequencies. Its imaginary
    /// part takes two real transforms, along a dimension that is longer than 1.
    pub fn analytic(&self, signal: &Array, dimension: usize) -> Result<Array> {
        let (shape, along) = (signal.shape(), Dimensions::long_in(signal.shape(), [dimension]));
        let half = self.half_spectrum(signal, along)?;
        let operands =
            [&half, &Array::coordinates(half.shape(), dimension)?, &word(shape.extent(dimension))];
        let turned = self.formula("hilbert", &operands, |v| {
            let twice = v[1].re + v[1].re;
            let mirrors_itself = twice.eq(0.0) | twice.eq(v[2].re);
            Num::complex(v[0].imag(), -v[0].re).unless(mirrors_itself, (v[0].re * 0.0).into())
        })?;
        let quadrature = self.real_signal(&turned, along, shape, false)?;
        // A NaN reaches both parts of its whole line, as on the host.
        self.formula("hilbert", &[signal, &quadrature], |v| {
            Num::complex(v[0].re + v[1].re * 0.0, v[1].re)
        })
    }

    /// How many of some dimensions one real transform takes. For a first length with a large prime factor,
    /// cuFFT saves half of the work only if that dimension comes alone.
    fn real_rank(&self, long: &[usize], shape: &Shape) -> usize {
        let without = |length: usize, factor: usize| {
            let next = |&left: &usize| left.is_multiple_of(factor).then_some(left / factor);
            std::iter::successors(Some(length), next).last().unwrap_or(length)
        };
        let is_awkward = long.len() > 1
            && self.gpu.is_some()
            && (2..=LARGEST_RADIX).fold(shape.extent(long[0]), without) > 1;
        if is_awkward { 1 } else { long.len().min(Fourier::MAX_RANK) }
    }

    fn half_spectrum(&self, signal: &Array, along: Dimensions) -> Result<Array> {
        let long: Vec<usize> = along.iter().collect();
        let (order, together) =
            (leading(&long, signal.shape()), self.real_rank(&long, signal.shape()));
        let source = self.permute(&self.cast(signal, signal.dtype().class.floating())?, &order)?;
        let half = self.transformed(&source, source.shape(), together, false, true)?;
        let half = self.fourier(&half, &(together..long.len()).collect::<Vec<_>>(), false)?;
        self.pair_up(&half, source.shape(), long.len())?;
        self.inverse_permute(&half, &order)
    }

    fn real_signal(
        &self,
        half: &Array,
        along: Dimensions,
        shape: &Shape,
        is_assumed: bool,
    ) -> Result<Array> {
        let long: Vec<usize> = along.iter().collect();
        let (order, together) = (leading(&long, shape), self.real_rank(&long, shape));
        let turned = Shape::new(order.iter().map(|&d| shape.extent(d)).collect::<Vec<_>>())?;
        let half =
            self.convert(half, DType { class: half.dtype().class.floating(), complex: true })?;
        let half = self.own_copy(&self.permute(&half, &order)?)?;
        if is_assumed {
            self.pair_up(&half, &turned, long.len())?;
        }
        let half = self.fourier(&half, &(together..long.len()).collect::<Vec<_>>(), true)?;
        let signal = self.transformed(&half, &turned, together, true, true)?;
        self.inverse_permute(&self.divided(&signal, turned.stride(together))?, &order)
    }

    /// A half's first row, and its last for an even length, mirror themselves. This makes that exact,
    /// in place, for a half of our own whose first `rank` dimensions are transformed.
    fn pair_up(&self, half: &Array, whole: &Shape, rank: usize) -> Result<()> {
        let (shape, length) = (half.shape(), whole.extent(0));
        let edges = shape.with_extent(0, 2 - length % 2)?;
        let mut axes: Vec<Axis> =
            (0..edges.rank()).map(|d| Axis::new(edges.extent(d), shape.stride(d))).collect();
        axes[0] = Axis::new(edges.extent(0), length / 2);
        let own = Array::indices(Layout::new(0, axes.iter().copied()), edges.clone())?;
        let others = Dimensions::long_in(whole, 1..rank);
        let other = reflected_positions(&self.device, &axes, (others, whole), &everywhere())?;
        let pair = self.with_tables(pairing(half.dtype())?, &[half])?;
        self.run_stage("fft", pair, &[own, self.cast(&other, Uint64)?], &[], &edges).map(drop)
    }

    /// A pair whose real parts are NaN counts as symmetric: it makes the whole inverse NaN.
    fn is_symmetric(&self, array: &Array, along: Dimensions) -> Result<bool> {
        let may_glance = self.gpu.is_none() || array.count() >= LEAST_GLANCED_AT;
        if array.dtype().complex && may_glance && !self.device.is_recording() {
            let first = self.element(array, 0)?;
            let [re, im] =
                first.bits.map(|bits| Scalar::from_bits(first.dtype.class, bits).to_f64());
            if im != 0.0 && !re.is_nan() {
                return Ok(false);
            }
        }
        let (shape, device) = (array.shape(), &self.device);
        let opposite =
            reflected_positions(device, &along.half_of(shape), (along, shape), &everywhere())?;
        let operands = [&array.taken(device, &opposite)?, &array.first_half(device, along)?];
        self.all(&self.formula("ifft", &operands, |v| {
            (equal(v[0], v[1].conjugate()) | (v[0].re.is_nan() & v[1].re.is_nan())).into()
        })?)
    }
}
