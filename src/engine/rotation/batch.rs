//! Runs one program on each item of a batch, whose values are adjacent or lie in planes.

use crate::backend::{Buffer, Input, Port, Stage, Step, Stream};
use crate::engine::{Array, Engine};
use crate::error::{Result, fail};
use crate::types::{Axis, Class, DType, Layout, Shape};

/// One program over `count` items of one class.
pub(super) struct Batch<'e> {
    engine: &'e Engine,
    class: Class,
    stream: Stream,
}

impl<'e> Batch<'e> {
    pub fn new(engine: &'e Engine, name: &'static str, class: Class, count: usize) -> Self {
        Self { engine, class, stream: Stream::over(vec![name], count, Vec::new()) }
    }

    /// Picks each item's record of `available`, or the only one for all of them.
    fn picking(&self, offset: usize, available: usize) -> Result<Layout> {
        let count = self.stream.count;
        if available != count && available != 1 {
            fail!(
                Size,
                "the arguments hold {count} and {available} items. Give as many of each, or one for all."
            );
        }
        Ok(Layout::new(offset, [Axis::new(count, usize::from(available == count))]))
    }

    fn buffer(&self, array: &Array) -> Result<Buffer> {
        self.engine.buffer(&self.engine.real_in(array, self.class)?)
    }

    fn port(&self, buffer: &Buffer, width: usize, layout: Layout) -> Port {
        Port { buffer: buffer.clone(), class: self.class, width, layout, lead: None }
    }

    pub fn read_through(&mut self, array: &Array, width: usize, layout: Layout) -> Result<()> {
        let port = self.port(&self.buffer(array)?, width, layout);
        self.stream.inputs.push(Input::Memory(port));
        Ok(())
    }

    /// Gives each item an index of a layout, as a `uint64`.
    pub fn read_indices(&mut self, layout: Layout) {
        self.stream.inputs.push(Input::Index(layout));
    }

    /// Reads `width` adjacent values for each item. A pending transpose is read where it lies.
    pub fn read_records(&mut self, array: &Array, width: usize) -> Result<()> {
        let items = array.count() / width;
        let turned = Layout::new(0, [Axis::new(width, items), Axis::new(items, 1)]);
        match array.in_memory() {
            Some((buffer, places))
                if width > 1
                    && items > 1
                    && places == turned
                    && array.dtype() == self.class.into() =>
            {
                self.read_buffer(&buffer, [1, items, width])
            }
            _ => self.read_through(array, width, self.picking(0, items)?),
        }
    }

    /// Reads one value from each of `planes` planes.
    pub fn read_planes(&mut self, array: &Array, planes: usize) -> Result<()> {
        self.read_buffer(&self.buffer(array)?, [1, array.count() / planes, planes])
    }

    /// Reads the two parts of a value from each plane of a complex array of the batch's class.
    pub fn read_complex_planes(&mut self, array: &Array, planes: usize) -> Result<()> {
        self.read_buffer(&self.engine.buffer(array)?, [2, array.count() / planes, planes])
    }

    fn read_buffer(&mut self, buffer: &Buffer, [width, size, planes]: [usize; 3]) -> Result<()> {
        for plane in 0..planes {
            let port = self.port(buffer, width, self.picking(plane * size, size)?);
            self.stream.inputs.push(Input::Memory(port));
        }
        Ok(())
    }

    pub fn write_complex(&mut self, shape: Shape, planes: usize) -> Result<Array> {
        let parts = self.write(Shape::new([2, shape.count()])?, planes)?;
        let dtype = DType { class: self.class, complex: true };
        Ok(Array::stored(self.engine.buffer(&parts)?, dtype, shape))
    }

    pub fn write(&mut self, shape: Shape, planes: usize) -> Result<Array> {
        let (buffer, count) =
            (self.engine.device.allocate(shape.count() * self.class.bytes())?, self.stream.count);
        let width = shape.count().checked_div(count * planes).unwrap_or(1);
        for plane in 0..planes {
            let port = self.port(&buffer, width, Layout::new(plane * count, [Axis::new(count, 1)]));
            self.stream.outputs.push(port);
        }
        Ok(Array::stored(buffer, self.class.into(), shape))
    }

    /// Runs the batch. The arrays from `write` are good only if this succeeds.
    pub fn run(mut self, stage: Stage) -> Result<()> {
        self.stream.stages.push(stage);
        if self.stream.count == 0 {
            Ok(())
        } else {
            self.engine.device.run(&[Step::Stream(self.stream)])
        }
    }
}
