//! One thing that a device was asked to do.

use crate::backend::algebra::{self, Algebra};
use crate::backend::{Action, Buffer, Fourier, Input, Stage, Step, Stream};

#[allow(clippy::large_enum_variant, reason = "nearly every task is a step")]
#[derive(Clone)]
pub enum Task {
    Step(Step),
    Fourier(Fourier),
    /// With whether it succeeded.
    Algebra(Algebra, bool),
    /// The host read these bytes from an offset. There are none if they were too many to keep.
    Read {
        buffer: Buffer,
        offset: usize,
        bytes: Option<Vec<u8>>,
    },
}

/// Takes a buffer, and whether it may be written.
type Visit<'a> = &'a mut dyn FnMut(&mut Buffer, bool);

fn each_table(stage: &mut Stage, visit: Visit) {
    for (k, table) in stage.tables.iter_mut().enumerate() {
        visit(&mut table.buffer, stage.program.stores_in(k));
    }
}

fn each_of_stream(stream: &mut Stream, visit: Visit) {
    for input in &mut stream.inputs {
        if let Input::Memory(port) = input {
            visit(&mut port.buffer, false);
        }
    }
    stream.outputs.iter_mut().for_each(|port| visit(&mut port.buffer, true));
    stream.stages.iter_mut().for_each(|stage| each_table(stage, visit));
    let (combine, finish) = match &mut stream.action {
        Action::Map => return,
        Action::Fold { combine, finish, .. } => (combine, finish),
        Action::Scan { combine, finish, carries, .. } => {
            carries.iter_mut().for_each(|port| visit(&mut port.buffer, false));
            (combine, finish)
        }
        Action::Sweep { combine, finish, progress, .. } => {
            visit(progress, true);
            (combine, finish)
        }
    };
    finish.iter_mut().chain([combine]).for_each(|stage| each_table(stage, visit));
}

impl Task {
    pub(super) fn each_buffer(&mut self, visit: Visit) {
        let (read, written): (Vec<&mut Buffer>, Vec<&mut Buffer>) = match self {
            Self::Step(Step::Stream(stream)) => return each_of_stream(stream, visit),
            Self::Step(Step::Chain(streams)) => {
                return streams.iter_mut().for_each(|stream| each_of_stream(stream, visit));
            }
            Self::Step(Step::Steering(job)) => (vec![&mut job.angles], vec![&mut job.matrices]),
            Self::Step(Step::Tuned(job)) => {
                (job.inputs.iter_mut().collect(), job.outputs.iter_mut().collect())
            }
            Self::Fourier(job) if job.real && job.inverse => {
                (vec![], vec![&mut job.input, &mut job.output])
            }
            Self::Fourier(job) => (vec![&mut job.input], vec![&mut job.output]),
            Self::Algebra(job, _) => match &mut job.task {
                algebra::Task::Multiply { left, right, product, .. } => {
                    (vec![&mut left.buffer, &mut right.buffer], vec![product])
                }
                algebra::Task::Solve { matrix, sides, .. } => (vec![], vec![matrix, sides]),
                algebra::Task::Substitute { factors, sides, .. } => (vec![factors], vec![sides]),
                algebra::Task::Cholesky { matrix, .. } => (vec![], vec![matrix]),
                algebra::Task::Decompose(job) => {
                    (vec![], job.results.iter_mut().chain([&mut job.matrix]).collect())
                }
            },
            Self::Read { buffer, .. } => (vec![buffer], vec![]),
        };
        read.into_iter().for_each(|buffer| visit(buffer, false));
        written.into_iter().for_each(|buffer| visit(buffer, true));
    }

    /// A recorded task, with memory for each slot.
    pub(super) fn filled(&self, memory: &dyn Fn(usize) -> Buffer) -> Self {
        let mut task = self.clone();
        task.each_buffer(&mut |buffer, _| *buffer = memory(buffer.slot()));
        task
    }
}
