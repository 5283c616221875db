//! Moves chunks between buffers and columns.

use super::machine::{Column, Columns, Mask, with_word};
use crate::backend::{Input, Port};
use crate::types::{Axis, Layout};

/// The positions of a chunk's lanes.
#[derive(Clone, Copy)]
pub enum Positions<'a> {
    Run { first: usize, count: usize },
    List(&'a [usize]),
}

impl Positions<'_> {
    pub fn count(self) -> usize {
        match self {
            Self::Run { count, .. } => count,
            Self::List(list) => list.len(),
        }
    }

    pub fn at(self, lane: usize) -> usize {
        match self {
            Self::Run { first, .. } => first + lane,
            Self::List(list) => list[lane],
        }
    }

    /// The first index, if the layout maps the lanes to adjacent ones.
    fn adjacent(self, layout: &Layout) -> Option<usize> {
        let Self::Run { first, count } = self else { return None };
        let axis = layout.axes()[0];
        (axis.stride == 1 && (layout.is_contiguous() || first % axis.extent + count <= axis.extent))
            .then(|| layout.index(first))
    }

    /// Visits each lane with the index that the layout gives it.
    #[inline(always)]
    fn walk(self, layout: &Layout, mut visit: impl FnMut(usize, usize)) {
        let axis = layout.axes()[0];
        let step = |index: usize, by: usize| index.wrapping_add_signed(by as isize * axis.stride);
        match self {
            Self::Run { first, count } => {
                // Dividing costs more than a short stretch does, so the next is found by stepping.
                let across = layout.axes().get(1).copied().unwrap_or(Axis::new(1, 0));
                let (mut lane, mut skipped, mut stretches_left, mut start) =
                    (0, first % axis.extent, 0, 0);
                while lane < count {
                    if stretches_left == 0 {
                        start = layout.index(first + lane - skipped);
                        stretches_left =
                            across.extent - (first + lane) / axis.extent % across.extent;
                    }
                    let (length, index) =
                        ((axis.extent - skipped).min(count - lane), step(start, skipped));
                    if axis.stride == 1 {
                        (0..length).for_each(|k| visit(lane + k, index + k));
                    } else {
                        (0..length).for_each(|k| visit(lane + k, step(index, k)));
                    }
                    (lane, skipped, stretches_left) = (lane + length, 0, stretches_left - 1);
                    start = start.wrapping_add_signed(across.stride);
                }
            }
            Self::List(list) if layout.axes().len() == 1 => {
                list.iter()
                    .enumerate()
                    .for_each(|(lane, &position)| visit(lane, step(layout.offset(), position)));
            }
            Self::List(list) => {
                // Neighbouring lanes often lie on one stretch of the first axis, which saves dividing.
                let (mut start, mut index) = (0, layout.offset());
                for (lane, &position) in list.iter().enumerate() {
                    if position.wrapping_sub(start) >= axis.extent {
                        start = position - position % axis.extent;
                        index = layout.index(start);
                    }
                    visit(lane, step(index, position - start));
                }
            }
        }
    }
}

/// Reads inputs into columns.
pub struct Reader<'a> {
    inputs: &'a [Input],
    columns: Columns,
}

impl<'a> Reader<'a> {
    pub fn new(inputs: &'a [Input], lanes: usize) -> Self {
        Self {
            inputs,
            columns: Columns::new(inputs.iter().map(|input| input.values().1).sum(), lanes),
        }
    }

    /// Replaces `values` with a column for each value of each input.
    ///
    /// # Safety
    /// The positions are within every input's layout, and no more than the reader's lanes.
    pub unsafe fn read(&mut self, positions: Positions, values: &mut Vec<Column>) {
        values.clear();
        for input in self.inputs {
            let Input::Memory(port) = input else {
                let column = self.columns.get(values.len());
                // SAFETY: the column has a word for each lane.
                positions.walk(input.layout(), |lane, index| unsafe {
                    column.cast::<usize>().add(lane).write(index)
                });
                values.push(column);
                continue;
            };
            let base = port.buffer.address() as *const u8;
            let (lead, last) = (port.lead.unwrap_or(0), port.records() - 1);
            let count = positions.count();
            let first = positions.adjacent(&port.layout).and_then(|first| {
                let is_outside = first + count <= lead || first > lead + last;
                if is_outside { Some(0) } else { first.checked_sub(lead) }
            });
            if let Some(first) = first.filter(|first| port.width == 1 && first + count <= last + 1)
            {
                values.push(base.wrapping_add(first * port.class.bytes()));
                continue;
            }
            for part in 0..port.width {
                let column = self.columns.get(values.len());
                with_word!(port.class.bytes(), W => {
                    // SAFETY: the step's layouts were checked against their buffers, or else the index is held inside.
                    let copy = |lane: usize, index: usize| unsafe {
                        column.cast::<W>().add(lane).write(base.cast::<W>().add(index * port.width + part).read());
                    };
                    match port.lead {
                        None => positions.walk(&port.layout, copy),
                        Some(_) => positions.walk(&port.layout, |lane, index| copy(lane, index.wrapping_sub(lead).min(last))),
                    }
                });
                values.push(column);
            }
        }
    }
}

/// Writes the active lanes of columns to the outputs.
///
/// # Safety
/// The columns have the outputs' classes, the positions are within their layouts, and no other
/// thread has these positions.
pub unsafe fn write(outputs: &[Port], positions: Positions, mask: &Mask, values: &[Column]) {
    let parts = outputs.iter().flat_map(|port| (0..port.width).map(move |part| (port, part)));
    let (all, flags) = (mask.all(), mask.flags());
    for ((port, part), &column) in parts.zip(values) {
        let (base, bytes) = (port.buffer.address() as *mut u8, port.class.bytes());
        match positions.adjacent(&port.layout).filter(|_| all && port.width == 1) {
            // SAFETY: promised by the caller.
            Some(first) => unsafe {
                base.add(first * bytes).copy_from(column, positions.count() * bytes)
            },
            None => with_word!(bytes, W => {
                // SAFETY: promised by the caller.
                let copy = move |lane: usize, index: usize| unsafe {
                    base.cast::<W>().add(index).write(column.cast::<W>().add(lane).read());
                };
                if all && port.width == 1 {
                    positions.walk(&port.layout, copy);
                } else {
                    positions.walk(&port.layout, |lane, index| if flags[lane] != 0 {
                        copy(lane, index * port.width + part);
                    });
                }
            }),
        }
    }
}
