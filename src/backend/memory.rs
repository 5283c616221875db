//! Buffers, and the pool that reuses them: fresh memory costs more than most kernels.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::{Device, MAILBOX_BYTES};
use crate::error::{Result, fail};
use crate::runtime::counters::{ALLOCATED_BYTES, LIVE_BYTES};
use crate::runtime::settings;

/// Kernels and libraries choose their code by an address's alignment, up to this.
pub const ALIGNMENT: usize = 256;
const MAX_SPARE_BLOCKS: usize = 256;
/// Spare blocks hold at most the device's memory divided by this.
const SPARE_SHARE: usize = 4;
/// From this size on, a block also serves sizes that are a little smaller.
const SMALLEST_STAND_IN: usize = 1 << 20;

/// Device memory. It goes back to the pool with its last reference, even while queued work uses
/// it: its next user comes later in the same queue.
#[derive(Clone)]
pub struct Buffer(Arc<Allocation>);

struct Allocation {
    device: Arc<Device>,
    block: Block,
    bytes: usize,
    /// Gives the memory back, if it is another library's.
    lender: Mutex<Option<GiveBack>>,
    /// Another library may give it back with kernels that read it still queued, and not in our queue.
    was_lent: AtomicBool,
    /// Later allocations have greater ones.
    serial: u64,
    role: Role,
}

enum Role {
    Owner,
    Part(Buffer),
    /// It has no memory, and stands for a slot of a plan.
    Slot(usize),
}

static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);

pub(super) fn next_serial() -> u64 {
    NEXT_SERIAL.fetch_add(1, Relaxed)
}

type GiveBack = Box<dyn FnOnce() + Send>;

/// A lender's code may call us, so it waits here until no lock is held.
static UNUSED_LOANS: Mutex<Vec<GiveBack>> = Mutex::new(Vec::new());

pub fn unused_loans() -> Vec<GiveBack> {
    std::mem::take(&mut *UNUSED_LOANS.lock())
}

#[derive(Clone, Copy)]
struct Block {
    address: u64,
    capacity: usize,
    /// Carries its last allocation's mark through the pool.
    was_lent: bool,
}

/// Blocks that no buffer uses, oldest first.
#[derive(Default)]
pub(super) struct Pool {
    spare: VecDeque<Block>,
    spare_bytes: usize,
}

impl Pool {
    fn take(&mut self, index: usize) -> Option<Block> {
        self.spare.remove(index).inspect(|block| self.spare_bytes -= block.capacity)
    }

    /// The newest block of just this capacity, or else the smallest that can stand in for one.
    fn take_fit(&mut self, capacity: usize) -> Option<Block> {
        let exact = self.spare.iter().rposition(|block| block.capacity == capacity);
        let index = exact.or_else(|| {
            let larger = self.spare.iter().enumerate();
            let larger = larger.filter(|(_, block)| stands_in(block.capacity, capacity));
            Some(larger.min_by_key(|(_, block)| block.capacity)?.0)
        });
        self.take(index?)
    }

    /// A block whose work a new one of this capacity can do. If those stayed, an array that grows
    /// would leave one of every size behind.
    fn take_outgrown(&mut self, capacity: usize) -> Option<Block> {
        self.take(self.spare.iter().position(|block| stands_in(capacity, block.capacity))?)
    }
}

fn stands_in(larger: usize, smaller: usize) -> bool {
    smaller >= SMALLEST_STAND_IN && (smaller..=smaller + smaller / 8).contains(&larger)
}

impl Buffer {
    pub fn address(&self) -> u64 {
        self.0.block.address
    }

    /// Whether it is ours and has just so many references, so that nobody else could see a write.
    pub fn is_shared_by(&self, references: usize) -> bool {
        Arc::strong_count(&self.0) == references
            && matches!(self.0.role, Role::Owner)
            && self.0.serial >= self.0.device.recorded_from.load(Relaxed)
            && self.0.lender.lock().is_none()
            && self.0.wait_for_borrowers().is_ok()
    }

    /// Whether other code may write to it.
    pub fn is_exposed(&self) -> bool {
        let is_part = matches!(&self.0.role, Role::Part(whole) if whole.is_exposed());
        is_part || self.0.was_lent.load(Relaxed) || self.0.lender.lock().is_some()
    }

    pub fn mark_as_lent(&self) {
        self.0.device.obstruct("it lends an array's memory to other code");
        self.0.was_lent.store(true, Relaxed);
        if let Role::Part(whole) = &self.0.role {
            whole.mark_as_lent();
        }
    }

    /// Some of its bytes, from a multiple of [`ALIGNMENT`]. No array is assigned to in them.
    pub fn part(&self, offset: usize, bytes: usize) -> Self {
        assert!(offset.is_multiple_of(ALIGNMENT) && offset + bytes <= self.len());
        // Parts of parts would form a chain as long as a loop.
        let whole = if let Role::Part(whole) = &self.0.role { whole } else { self };
        self.without_memory(self.address() + offset as u64, bytes, Role::Part(whole.clone()))
    }

    pub(super) fn as_slot(&self, slot: usize) -> Self {
        self.without_memory(0, self.len(), Role::Slot(slot))
    }

    pub(super) fn slot(&self) -> usize {
        let Role::Slot(slot) = self.0.role else { unreachable!("a plan holds only slots") };
        slot
    }

    pub(super) fn serial(&self) -> u64 {
        self.0.serial
    }

    fn without_memory(&self, address: u64, bytes: usize, role: Role) -> Self {
        let block = Block { address, capacity: bytes, was_lent: false };
        Self(Arc::new(Allocation::new(&self.0.device, block, bytes, role)))
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn is_on(&self, device: &Arc<Device>) -> bool {
        Arc::ptr_eq(&self.0.device, device)
    }

    pub fn len(&self) -> usize {
        self.0.bytes
    }
}

impl Allocation {
    fn new(device: &Arc<Device>, block: Block, bytes: usize, role: Role) -> Self {
        let (device, was_lent) = (device.clone(), block.was_lent.into());
        Self {
            device,
            block,
            bytes,
            lender: Mutex::new(None),
            was_lent,
            serial: next_serial(),
            role,
        }
    }

    fn wait_for_borrowers(&self) -> Result<()> {
        if self.was_lent.load(Relaxed) {
            self.device.backend.wait_for_others()?;
            self.was_lent.store(false, Relaxed);
        }
        Ok(())
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if !matches!(self.role, Role::Owner) {
            return;
        }
        if let Some(give_back) = self.lender.get_mut().take() {
            // A queued kernel may still read it. If this fails, none is running any more.
            _ = self.device.backend.finish().and_then(|()| self.wait_for_borrowers());
            return UNUSED_LOANS.lock().push(give_back);
        }
        LIVE_BYTES.subtract(self.bytes);
        self.block.was_lent = *self.was_lent.get_mut();
        let mut pool = self.device.pool.lock();
        pool.spare.push_back(self.block);
        pool.spare_bytes += self.block.capacity;
        let room =
            settings::current().memory_limit.map(|limit| limit.saturating_sub(LIVE_BYTES.get()));
        self.device.shrink(
            &mut pool,
            room.unwrap_or(usize::MAX).min(self.device.total_memory / SPARE_SHARE),
        );
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.trim();
    }
}

/// Rounds a size up so that similar sizes share blocks: by an eighth at most, or by 2 MiB.
fn capacity_for(bytes: usize) -> usize {
    bytes.max(1).next_multiple_of((bytes.next_power_of_two() / 16).clamp(256, 2 << 20))
}

impl Device {
    /// Memory with no contents yet.
    pub fn allocate(self: &Arc<Self>, bytes: usize) -> Result<Buffer> {
        let live = LIVE_BYTES.get();
        if let Some(limit) = settings::current().memory_limit.filter(|&limit| live + bytes > limit)
        {
            fail!(
                OutOfMemory,
                "{bytes} bytes were asked for, and {} are free under the 'MemoryLimit' of {limit}.\n\
                 Clear some arrays, or raise the limit with warpmex.config.",
                limit.saturating_sub(live)
            );
        }
        let block = self.block(capacity_for(bytes), bytes)?;
        LIVE_BYTES.add(bytes);
        ALLOCATED_BYTES.add(bytes);
        let allocation = Allocation::new(self, block, bytes, Role::Owner);
        allocation.wait_for_borrowers()?;
        Ok(Buffer(Arc::new(allocation)))
    }

    /// Memory that is not the pool's. No array is assigned to in it.
    ///
    /// # Safety
    /// It is on this device, aligned as a back end's own, and valid until `give_back` is called.
    pub unsafe fn borrow_memory(
        self: &Arc<Self>,
        address: u64,
        bytes: usize,
        give_back: GiveBack,
    ) -> Buffer {
        let block = Block { address, capacity: bytes, was_lent: false };
        let allocation = Allocation::new(self, block, bytes, Role::Owner);
        *allocation.lender.lock() = Some(give_back);
        self.obstruct("it borrows memory from other code");
        Buffer(Arc::new(allocation))
    }

    /// Room for one number, which the caller reads before anyone asks for this slot again.
    pub fn mailbox_slot(self: &Arc<Self>, slot: usize, bytes: usize) -> Option<Buffer> {
        const SLOT_BYTES: usize = 256;
        let fits = bytes <= SLOT_BYTES && slot < MAILBOX_BYTES / SLOT_BYTES && !self.is_recording();
        let address = self.backend.mailbox().filter(|_| fits)? + (slot * SLOT_BYTES) as u64;
        // SAFETY: the slot is inside the mailbox, which lives as long as the device that the buffer holds.
        Some(unsafe { self.borrow_memory(address, bytes, Box::new(|| ())) })
    }

    fn block(&self, capacity: usize, asked: usize) -> Result<Block> {
        let mut pool = self.pool.lock();
        if let Some(block) = pool.take_fit(capacity) {
            return Ok(block);
        }
        if let Some(outgrown) = pool.take_outgrown(capacity) {
            self.free(outgrown);
        }
        let mut address = self.backend.allocate(capacity)?;
        if address.is_none() {
            self.shrink(&mut pool, 0);
            self.backend.trim();
            address = self.backend.allocate(capacity)?;
        }
        let Some(address) = address else {
            let (free, total) = self.backend.memory()?;
            fail!(
                OutOfMemory,
                "{asked} bytes were asked for, and the device has {free} of {total} free.\n\
                 Clear some arrays, use single, or work in pieces."
            );
        };
        Ok(Block { address, capacity, was_lent: false })
    }

    /// Gives every spare block back to the system.
    pub fn trim(&self) {
        self.shrink(&mut self.pool.lock(), 0);
    }

    pub fn spare_bytes(&self) -> usize {
        self.pool.lock().spare_bytes
    }

    fn shrink(&self, pool: &mut Pool, most_bytes: usize) {
        while (pool.spare_bytes > most_bytes || pool.spare.len() > MAX_SPARE_BLOCKS)
            && let Some(block) = pool.take(0)
        {
            self.free(block);
        }
    }

    fn free(&self, spare: Block) {
        if spare.was_lent {
            _ = self.backend.wait_for_others();
        }
        // SAFETY: spare blocks came from this back end, and no buffer refers to them.
        unsafe { self.backend.free(spare.address, spare.capacity) };
    }
}
