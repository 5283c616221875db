//! What users can do with arrays, whichever host they call from.

mod accelerate;
mod algebra;
mod create;
mod digits;
mod exchange;
mod index;
mod interpolation;
mod pictures;
mod programs;
mod random;
mod reduce;
mod rotation;
mod select;
mod signal;
mod sparse;
mod statistics;
mod user;

use std::sync::Arc;

pub use self::accelerate::{Accelerated, Argument, HostArray, Recorder, Verdict};
pub use self::algebra::Lu;
pub use self::exchange::lending::Strided;
pub use self::exchange::saved::saved_words;
pub use self::index::padding::Border;
pub use self::index::{Subscript, Tally};
pub use self::interpolation::{Axis as GridAxis, Interpolation, Method};
pub use self::pictures::{Neighbourhood, Resampling, Turning};
pub use self::random::{
    branch as branch_stream, go_to as resume_stream, last_seed, position as stream_position, seed,
};
pub use self::reduce::fold::Along;
pub use self::reduce::{Nans, Output, Reduction, Spread};
pub use self::rotation::{Conversion, Sequence, Space};
pub use self::select::Choice;
pub use self::signal::Overlap;
pub use self::statistics::{Closed, Distance, Ends, Statistic, Uniqueness, Window};
pub use self::user::Folding;
pub use self::user::functions::{Captured, Functions, Pause, Paused, UserCode, UserFunction};
pub use self::user::kernel::{Geometry, Recipe, UserKernel};
pub use crate::backend::tuned::Kept;
use crate::backend::tuned::{Job, Tuned};
use crate::backend::{Buffer, Device, Explanation, Fact, Facts, Step};
use crate::error::{Result, error, fail};
use crate::graph::{self, Formula};
pub use crate::graph::{Array, Operands};
use crate::ops;
use crate::runtime::threads;
use crate::types::{Class, DType, Dialect, Scalar, Shape};

/// Before this many bytes are uploaded, folds that wait let go of their operands.
const LARGE_UPLOAD: usize = 1 << 16;

/// A device in use, with the host's dialect.
pub struct Engine {
    device: Arc<Device>,
    pub dialect: Dialect,
    /// Whether Octave or MATLAB is calling, so that there is a console and Ctrl-C.
    pub hosted: bool,
    /// The host's major version if it is Octave, and else 0. Later ones are nearer MATLAB with empty arrays.
    pub octave_version: usize,
    /// Why it is this device.
    reason: String,
    /// The 0-based index, if it is a GPU.
    pub gpu: Option<usize>,
    /// Whether single numbers stay on the device, as they do in a plan that serves any values.
    pub keeps_numbers: bool,
    /// While a plan is recorded: where the random stream stood at its start, and that as an argument.
    recorded_stream: Option<(u64, Array)>,
}

/// The floating type in which arrays meet.
fn floating_type(arrays: &[&Array]) -> DType {
    let class =
        arrays.iter().fold(Class::Double, |class, array| class.floating_with(array.dtype().class));
    DType { class, complex: arrays.iter().any(|array| array.dtype().complex) }
}

impl Engine {
    /// What `warpmex.device` shows. Both back ends have the same fields.
    pub fn facts(&self) -> Result<Facts> {
        const TEXTS: [&str; 7] = [
            "Name",
            "Backend",
            "Reason",
            "ComputeCapability",
            "DriverVersion",
            "CompilerVersion",
            "CacheFolder",
        ];
        const NUMBERS: [&str; 10] = [
            "Index",
            "DeviceCount",
            "TotalMemory",
            "AvailableMemory",
            "Threads",
            "MultiprocessorCount",
            "MaxThreadsPerBlock",
            "MaxRegistersPerBlock",
            "MaxShmemPerBlock",
            "KernelExecutionTimeout",
        ];
        let (free, total) = self.device.backend().memory()?;
        let mut known = self.device.backend().facts();
        known.extend([
            ("Reason", self.reason.as_str().into()),
            ("TotalMemory", total.into()),
            ("AvailableMemory", (free + self.device.spare_bytes()).into()),
            ("Threads", threads::count().into()),
        ]);
        let blanks = TEXTS
            .map(|name| (name, Fact::from("")))
            .into_iter()
            .chain(NUMBERS.map(|name| (name, Fact::from(0))));
        Ok(blanks
            .map(|blank| known.iter().find(|(name, _)| *name == blank.0).cloned().unwrap_or(blank))
            .collect())
    }

    pub fn properties(&self) -> Result<Facts> {
        self.device.backend().properties()
    }

    /// Says that what is being recorded, if anything, cannot be replayed.
    pub fn obstruct(&self, reason: &str) {
        self.device.obstruct(reason);
    }

    /// Whether a test of the values, which may allow a short cut, is cheap. A GPU would have to wait
    /// for the answer, and a plan to guard it.
    fn may_look_ahead(&self) -> bool {
        self.gpu.is_none() && !self.device.is_recording()
    }

    /// Gives memory that no array uses back to the system.
    pub fn trim(&self) {
        self.device.trim();
        self.device.backend().trim();
    }

    pub fn upload(&self, dtype: DType, shape: Shape, data: &[u8]) -> Result<Array> {
        graph::release_sources(&self.device);
        if data.len() >= LARGE_UPLOAD {
            graph::settle(&self.device)?;
        }
        Ok(Array::stored(self.device.upload(data)?, dtype, shape))
    }

    /// Our own table of numbers, in a floating class.
    fn upload_floats(&self, class: Class, shape: Shape, values: &[f64]) -> Result<Array> {
        if class == Class::Double {
            return self.upload(class.into(), shape, bytemuck::cast_slice(values));
        }
        let singles: Vec<f32> = values.iter().map(|&value| value as f32).collect();
        self.upload(class.into(), shape, bytemuck::cast_slice(&singles))
    }

    /// A host value as an operand. A single number becomes an argument of the kernel.
    pub fn operand(&self, dtype: DType, shape: Shape, data: &[u8]) -> Result<Array> {
        if shape.count() == 1 {
            Ok(Array::scalar(Scalar::read(dtype, data)))
        } else {
            self.upload(dtype, shape, data)
        }
    }

    /// As [`Engine::operand`], for one that will only be fused. A few numbers then travel to a GPU
    /// as arguments of the kernel too, which spares a copy.
    pub fn passing_operand(&self, dtype: DType, shape: Shape, data: &[u8]) -> Result<Array> {
        const MOST: usize = 8;
        if self.gpu.is_none() || !(2..=MOST).contains(&shape.count()) {
            return self.operand(dtype, shape, data);
        }
        let numbers = data
            .chunks(dtype.bytes())
            .cycle()
            .map(|bytes| Array::scalar(Scalar::read(dtype, bytes)));
        let operands = numbers.take(MOST).chain([Array::positions(&shape)?]).collect();
        let choose: Formula = |v| {
            let position = v[MOST].re.to(Class::Uint32);
            (1..MOST).fold(v[0], |chosen, k| chosen.unless(position.eq(k as f64), v[k]))
        };
        Array::formula(&self.device, "", choose, operands)
    }

    pub fn evaluate(&self, arrays: &[Array]) -> Result<()> {
        graph::release_sources(&self.device);
        graph::evaluate(&self.device, arrays)
    }

    /// Evaluates the arrays, and waits for all that is queued.
    pub fn finish(&self, arrays: &[Array]) -> Result<()> {
        self.evaluate(
            &arrays.iter().filter(|array| array.sparse().is_none()).cloned().collect::<Operands>(),
        )?;
        graph::settle(&self.device)?;
        self.device.backend().finish()
    }

    /// Runs a hand-written kernel. Its outputs are [`Engine::unwritten`], or an [`Engine::own_copy`].
    fn run_tuned(&self, job: Job, inputs: &[&Array], outputs: &[&Array]) -> Result<()> {
        let buffers = |arrays: &[&Array]| {
            arrays.iter().map(|array| self.buffer(array)).collect::<Result<_>>()
        };
        let (inputs, outputs) = (buffers(inputs)?, buffers(outputs)?);
        self.device.run(&[Step::Tuned(Tuned { job, inputs, outputs })])
    }

    fn buffer(&self, array: &Array) -> Result<Buffer> {
        array.buffer(&self.device)
    }

    /// # Safety
    /// `target` has room for all of the array.
    pub unsafe fn download(&self, array: &Array, target: *mut u8) -> Result<()> {
        let buffer = self.buffer(array)?;
        // SAFETY: promised by the caller.
        unsafe { self.device.download_into(&buffer, 0, target, buffer.len()) }
    }

    /// The elements of a short array.
    pub fn elements(&self, array: &Array) -> Result<Vec<Scalar>> {
        if let Some(value) = array.constant() {
            return Ok(vec![value; array.count()]);
        }
        let mut bytes = vec![0; array.bytes()];
        // SAFETY: that is the array's size.
        unsafe { self.download(array, bytes.as_mut_ptr()) }?;
        let dtype = array.dtype();
        Ok(bytes.chunks(dtype.bytes()).map(|bytes| Scalar::read(dtype, bytes)).collect())
    }

    /// The element at a 0-based position.
    pub fn element(&self, array: &Array, position: usize) -> Result<Scalar> {
        if let Some(value) = array.constant() {
            return Ok(value);
        }
        let (mut bytes, size) = ([0; 16], array.dtype().bytes());
        // SAFETY: no element is larger than 16 bytes.
        unsafe {
            self.device.download_into(
                &self.buffer(array)?,
                position * size,
                bytes.as_mut_ptr(),
                size,
            )
        }?;
        Ok(Scalar::read(array.dtype(), &bytes))
    }

    /// An elementwise function, by its host name.
    pub fn apply(&self, name: &str, operands: &[&Array]) -> Result<Array> {
        self.apply_to(name, operands.iter().copied().cloned().collect())
    }

    pub fn apply_to(&self, name: &str, operands: Operands) -> Result<Array> {
        Array::apply(&self.device, ops::named(name, operands.len())?, self.dialect, operands)
    }

    pub fn formula(
        &self,
        name: &'static str,
        operands: &[&Array],
        formula: Formula,
    ) -> Result<Array> {
        Array::formula(&self.device, name, formula, operands.iter().copied().cloned().collect())
    }

    pub fn cast(&self, array: &Array, class: Class) -> Result<Array> {
        if array.dtype().class == class {
            Ok(array.clone())
        } else {
            self.apply(class.name(), &[array])
        }
    }

    /// Casts, and makes complex if the type is.
    pub fn convert(&self, array: &Array, dtype: DType) -> Result<Array> {
        let cast = self.cast(array, dtype.class)?;
        if dtype.complex && !array.dtype().complex {
            self.apply("complex", &[&cast])
        } else {
            Ok(cast)
        }
    }

    pub fn reshape(&self, array: &Array, shape: Shape) -> Result<Array> {
        if shape.count() != array.count() {
            fail!(
                Size,
                "a {} array cannot become {shape}: the numbers of elements differ.",
                array.shape()
            );
        }
        array.reshaped(&self.device, shape)
    }

    /// The same bytes as real elements of another class.
    pub fn reinterpreted(&self, array: &Array, class: Class, shape: Shape) -> Result<Array> {
        Ok(Array::stored(self.buffer(array)?, class.into(), shape))
    }

    pub fn column(&self, array: &Array) -> Result<Array> {
        self.reshape(array, Shape::new([array.count()])?)
    }

    pub fn row(&self, array: &Array) -> Result<Array> {
        self.reshape(array, Shape::new([1, array.count()])?)
    }

    /// A real array stays as it is, even a logical one.
    pub fn conjugate(&self, array: &Array) -> Result<Array> {
        if array.dtype().complex { self.apply("conj", &[array]) } else { Ok(array.clone()) }
    }

    /// The arrays, each repeated to the size that they expand to together.
    pub fn expand_together(&self, arrays: &[Array]) -> Result<(Vec<Array>, Shape)> {
        let shape = graph::common_shape(arrays)?;
        Ok((
            arrays
                .iter()
                .map(|array| array.expanded(&self.device, &shape))
                .collect::<Result<_>>()?,
            shape,
        ))
    }

    /// `isequal`, or with `nans_match` `isequaln`.
    pub fn equal(&self, a: &Array, b: &Array, nans_match: bool) -> Result<bool> {
        if a.shape() != b.shape() {
            return Ok(false);
        }
        let same = if nans_match {
            self.formula("isequaln", &[a, b], |v| {
                (ops::compare::equal(v[0], v[1]) | (v[0].is_nan() & v[1].is_nan())).into()
            })
        } else {
            self.apply("eq", &[a, b])
        }?;
        self.all(&same)
    }

    /// The array without its imaginary part if that is all zero, as the host makes each result.
    pub fn narrowed(&self, array: &Array) -> Result<Array> {
        self.evaluate(std::slice::from_ref(array))?;
        if !self.all(&self.formula("real", &[array], |v| v[0].imag().eq(0.0).into())?)? {
            return Ok(array.clone());
        }
        self.apply("real", &[array]).inspect(Array::mark_narrowed)
    }

    /// The kernel that would evaluate an array, or without one the last that ran.
    pub fn explain(&self, array: Option<&Array>) -> Result<Explanation> {
        if array.is_none_or(|array| !array.is_stored()) {
            graph::settle(&self.device)?;
        }
        match array {
            Some(array) if array.is_stored() || array.count() == 0 => Ok(Explanation::default()),
            Some(array) => {
                self.device.backend().explain(&graph::writing_step(&self.device, array)?)
            }
            None => {
                self.device.last_run().ok_or_else(|| error!(Argument, "no kernel has run yet."))
            }
        }
    }
}
