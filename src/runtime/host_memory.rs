//! The host's memory.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

pub const HUGE_PAGE: usize = 2 << 20;

pub fn free_and_total() -> (usize, usize) {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()),
    );
    (
        (system.available_memory() + system.free_swap()) as usize,
        (system.total_memory() + system.total_swap()) as usize,
    )
}

/// Linux grants more than it has and kills the process later, so large sizes are checked first.
pub fn has_room(bytes: usize) -> bool {
    bytes < 64 << 20 || bytes <= free_and_total().0
}

/// Asks that fresh memory be backed by huge pages, which halves the cost of first touching it.
pub fn prefer_huge_pages(address: *mut u8, bytes: usize) {
    let (first, end) = (address.addr().next_multiple_of(HUGE_PAGE), address.addr() + bytes);
    if cfg!(target_os = "linux") && !address.is_null() && first + HUGE_PAGE <= end {
        #[cfg(target_os = "linux")]
        // SAFETY: this advice changes no contents, and a refusal does no harm.
        unsafe {
            libc::madvise(
                address.with_addr(first).cast(),
                (end - first) / HUGE_PAGE * HUGE_PAGE,
                libc::MADV_HUGEPAGE,
            );
        }
    }
}
