//! Reorders an elementwise stream that transposes, so that both its reads and its writes stay
//! within a few cache lines at a time.

use super::{Device, Input, Port, Stream};
use crate::types::{Axis, Layout};

/// The side of a tile, in elements.
const SIDE: usize = 32;
/// Below this the array stays in cache anyway.
const SMALLEST: usize = 1 << 16;

/// The order in which a back end likes to go through tiles.
#[derive(Clone, Copy)]
pub struct TileWalk {
    /// So many rows, then so many columns, are taken together.
    pub rows: usize,
    pub columns: usize,
    /// So many tiles side by side are done before those below them.
    pub abreast: usize,
}

/// The stream over the positions that `order` lists.
fn reordered(stream: &Stream, order: &Layout) -> Option<Stream> {
    let port = |port: &Port| Some(Port { layout: order.then(&port.layout)?, ..port.clone() });
    let input = |input: &Input| match input {
        Input::Memory(memory) => port(memory).map(Input::Memory),
        Input::Index(layout) => order.then(layout).map(Input::Index),
    };
    let (inputs, outputs) = (
        stream.inputs.iter().map(input).collect::<Option<_>>()?,
        stream.outputs.iter().map(port).collect::<Option<_>>()?,
    );
    Some(Stream { count: order.count(), inputs, outputs, ..stream.clone() })
}

/// The whole tiles, then the two ragged edges.
fn orders(
    axes: &[Axis],
    TileWalk { rows: run, columns, abreast }: TileWalk,
) -> Option<Vec<Layout>> {
    let turn = axes
        .iter()
        .position(|axis| axis.stride.abs() == 1)
        .filter(|&turn| turn > 0 && axes[0].stride != 0)?;
    let (height, width) = (axes[0].extent, axes[turn].extent);
    let pitch: usize = axes[..turn].iter().map(|axis| axis.extent).product();
    let pages: usize = axes[turn + 1..].iter().map(|axis| axis.extent).product();
    let (rows, across) = (height / SIDE * SIDE, width / SIDE * SIDE);
    let rest = [Axis::new(pitch / height, height), Axis::new(pages, pitch * width)];
    let strips = |first: usize, strip: usize, count: usize| {
        let axes = [
            (run, 1),
            (columns, pitch),
            (SIDE / run, run),
            (strip / columns, columns * pitch),
            (rows / SIDE, SIDE),
            (count, strip * pitch),
        ];
        Layout::new(
            first * pitch,
            axes.map(|(extent, stride)| Axis::new(extent, stride)).into_iter().chain(rest),
        )
    };
    let block = |offset, height, width| {
        Layout::new(offset, [Axis::new(height, 1), Axis::new(width, pitch)].into_iter().chain(rest))
    };
    let wide = SIDE * abreast;
    (rows * across > 0).then(|| {
        vec![
            strips(0, wide, across / wide),
            strips(across / wide * wide, across % wide, 1),
            block(rows, height - rows, across),
            block(across * pitch, height, width - across),
        ]
    })
}

impl Device {
    /// The streams that together do the work of an elementwise one.
    pub fn tiled(&self, stream: Stream) -> Vec<Stream> {
        // Reports go by position, which this would scramble.
        let eligible = stream.count >= SMALLEST
            && stream.stages.iter().all(|stage| stage.program.sites.is_empty());
        let parts = stream.inputs.iter().filter(|_| eligible).find_map(|input| {
            let Input::Memory(port) = input else { return None };
            let orders = orders(port.layout.axes(), self.backend.tile_walk(&stream, port))?;
            orders
                .iter()
                .filter(|order| order.count() > 0)
                .map(|order| reordered(&stream, order))
                .collect()
        });
        parts.unwrap_or_else(|| vec![stream])
    }
}
