//! Large transfers. One thread cannot copy as fast as the bus, so several each pass pieces
//! through their own pinned memory, filling one half while the other is in flight.

use std::sync::Arc;

use parking_lot::Mutex;

use super::driver::{Context, DOWNLOADING, Pinned, Queue, UPLOADING};
use crate::backend::gpu::tuning::{TRANSFER_PIECE, TRANSFER_THREADS};
use crate::error::Result;
use crate::runtime::threads::{self, Tasks};
use crate::runtime::watch;

/// Below this, the driver's own staging is as fast.
pub const SMALLEST: usize = 2 * TRANSFER_PIECE;

struct Channel {
    queue: Queue,
    staging: Pinned,
}

impl Channel {
    fn half(&self, turn: usize) -> *mut u8 {
        self.staging.address().wrapping_add(turn % 2 * TRANSFER_PIECE)
    }
}

/// Keeps channels between transfers, since pinning memory is slow.
#[derive(Default)]
pub struct Channels(Mutex<Vec<Channel>>);

/// The offset and size of each piece that a worker takes.
fn pieces(tasks: &Tasks, bytes: usize) -> impl Iterator<Item = (usize, usize)> {
    std::iter::from_fn(|| tasks.take())
        .map(move |task| (task * TRANSFER_PIECE, TRANSFER_PIECE.min(bytes - task * TRANSFER_PIECE)))
}

impl Channels {
    fn share(
        &self,
        context: &Arc<Context>,
        bytes: usize,
        doing: &str,
        work: impl Fn(&Channel, &Tasks) -> Result<()> + Sync,
    ) -> Result<()> {
        threads::share(bytes.div_ceil(TRANSFER_PIECE), TRANSFER_THREADS, |tasks| {
            context.enter()?;
            let spare = self.0.lock().pop();
            let channel = match spare {
                Some(channel) => channel,
                None => Channel {
                    queue: Queue::new(context)?,
                    staging: Pinned::new(context, 2 * TRANSFER_PIECE)?,
                },
            };
            let outcome = work(&channel, tasks).and(channel.queue.synchronize(doing));
            self.0.lock().push(channel);
            outcome
        })
    }

    /// # Safety
    /// `target` has room for `data`.
    pub unsafe fn upload(&self, context: &Arc<Context>, target: u64, data: &[u8]) -> Result<()> {
        self.share(context, data.len(), UPLOADING, |channel, tasks| {
            for (turn, (at, size)) in pieces(tasks, data.len()).enumerate() {
                // SAFETY: this half's last copy ended at the previous turn's synchronize.
                unsafe { channel.half(turn).copy_from_nonoverlapping(data[at..].as_ptr(), size) };
                channel.queue.synchronize(UPLOADING)?;
                // SAFETY: the piece is inside both, and `share` synchronizes at the end.
                unsafe {
                    channel.queue.start_upload(target + at as u64, channel.half(turn), size)
                }?;
                watch::check_interrupt()?;
            }
            Ok(())
        })
    }

    /// # Safety
    /// Both sides hold `bytes` bytes.
    pub unsafe fn download(
        &self,
        context: &Arc<Context>,
        target: *mut u8,
        source: u64,
        bytes: usize,
    ) -> Result<()> {
        let target = target as usize;
        self.share(context, bytes, DOWNLOADING, |channel, tasks| {
            let mut arrived: Option<(usize, usize)> = None;
            for (turn, piece) in pieces(tasks, bytes).map(Some).chain([None]).enumerate() {
                if let Some((at, size)) = piece {
                    // SAFETY: the piece is inside both, and the stream is synchronized below.
                    unsafe {
                        channel.queue.start_download(channel.half(turn), source + at as u64, size)
                    }?;
                }
                if let Some((at, size)) = std::mem::replace(&mut arrived, piece) {
                    // SAFETY: the other half holds this piece, which belongs to this worker alone.
                    unsafe {
                        ((target + at) as *mut u8)
                            .copy_from_nonoverlapping(channel.half(turn + 1), size)
                    };
                }
                channel.queue.synchronize(DOWNLOADING)?;
                watch::check_interrupt()?;
            }
            Ok(())
        })
    }
}
