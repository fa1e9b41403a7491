//! The allocator of the WebAssembly modules.
//!
//! There the system's allocator has one lock for all threads, and a build makes and drops millions of rows. So each
//! thread keeps the last few small blocks that it freed, and uses them again without that lock.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use arrayvec::ArrayVec;

/// Small blocks come in a few sizes: multiples of 32 bytes up to 1 KiB, and then multiples of a row up to that of the
/// longest distances.
const FINE_STEP: usize = 32;
const FINE_BYTES: usize = 1024;
const COARSE_STEP: usize = 512;
const SMALL_BYTES: usize = 10 * 1024;
const SIZES: usize = FINE_BYTES / FINE_STEP + (SMALL_BYTES - FINE_BYTES) / COARSE_STEP;
/// Each size comes with the alignment of a word, of a SIMD register and of a line of the cache.
const ALIGNMENTS: [usize; 3] = [8, 16, 64];
const SPARES_A_SIZE: usize = 16;
const MOST_THREADS: usize = if cfg!(feature = "threads") { 64 } else { 1 };
/// Threads are told apart by where their stacks are, since they allocate before they have storage of their own.
const STACK_BYTES: usize = 2 * 1024 * 1024;

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// Whether an allocation has failed. Rust then aborts, and this tells that trap from any other.
#[cfg(target_arch = "wasm32")]
pub fn has_failed() -> bool {
    HAS_FAILED.load(Relaxed)
}

/// For a caller that has coped with a failed allocation.
#[cfg(target_arch = "wasm32")]
pub fn forget_failure() {
    HAS_FAILED.store(false, Relaxed);
}

fn note_failure(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        HAS_FAILED.store(true, Relaxed);
    }
    block
}

pub struct Recycler([Mutex<Spares>; MOST_THREADS]);

/// For each size and alignment, the addresses of blocks of the system's allocator that nothing uses.
type Spares = [ArrayVec<usize, SPARES_A_SIZE>; ALIGNMENTS.len() * SIZES];

/// The number of the list that a small block is kept in, and the layout that the system makes it with.
#[inline(always)]
fn small(layout: Layout) -> Option<(usize, Layout)> {
    let (number, size) = match layout.size() {
        size @ 1..=FINE_BYTES => ((size - 1) / FINE_STEP, size.next_multiple_of(FINE_STEP)),
        size @ ..=SMALL_BYTES => (SIZES - 1 - (SMALL_BYTES - size) / COARSE_STEP, size.next_multiple_of(COARSE_STEP)),
        _ => return None,
    };
    let alignment = ALIGNMENTS.iter().position(|&alignment| alignment >= layout.align())?;
    Some((ALIGNMENTS.len() * number + alignment, Layout::from_size_align(size, ALIGNMENTS[alignment]).ok()?))
}

impl Recycler {
    pub const fn new() -> Recycler {
        Recycler([const { Mutex::new([const { ArrayVec::new_const() }; _]) }; MOST_THREADS])
    }

    /// Two threads may be taken for one. That costs only speed: the second goes to the system.
    #[inline(always)]
    #[allow(clippy::modulo_one, reason = "without threads there is one place")]
    fn spares(&self) -> Option<MutexGuard<'_, Spares>> {
        let on_the_stack = 0u8;
        self.0[(&raw const on_the_stack).addr() / STACK_BYTES % MOST_THREADS].try_lock().ok()
    }
}

// SAFETY: every block comes from `System`, and goes back to it with the layout that it was made with, which `small`
// works out anew. That layout is at least as large and as well aligned as any that the block is handed out for. A spare
// is in one place behind a lock, and leaves that place as it is handed out.
unsafe impl GlobalAlloc for Recycler {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let small = small(layout);
        match small.and_then(|(list, _)| self.spares()?[list].pop()) {
            Some(address) => std::ptr::with_exposed_provenance_mut(address),
            None => note_failure(unsafe { System.alloc(small.map_or(layout, |(_, made_with)| made_with)) }),
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let small = small(layout);
        if small.and_then(|(list, _)| self.spares()?[list].try_push(block.expose_provenance()).ok()).is_none() {
            unsafe { System.dealloc(block, small.map_or(layout, |(_, made_with)| made_with)) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let Ok(resized) = Layout::from_size_align(size, layout.align()) else { return std::ptr::null_mut() };
        match (small(layout), small(resized)) {
            (None, None) => note_failure(unsafe { System.realloc(block, layout, size) }),
            (old, new) if old == new => block,
            // SAFETY: the two blocks are apart, since both are in use, and both are that long.
            _ => unsafe {
                let moved = self.alloc(resized);
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

/// The unit tests run on it too.
#[global_allocator]
static ALLOCATOR: Recycler = Recycler::new();

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_keep_their_bytes_while_others_come_and_go() {
        let churn = |thread: u8| {
            let mut random = fastrand::Rng::with_seed(thread.into());
            let mut held = vec![Vec::new(); 50];
            for _ in 0..20_000 {
                let number = random.u8(..50);
                let (bytes, mark) = (&mut held[usize::from(number)], 4 * number + thread);
                assert!(bytes.iter().all(|&byte| byte == mark));
                bytes.resize(random.usize(..12_000), mark);
                bytes.shrink_to_fit();
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|thread| _ = scope.spawn(move || churn(thread))));
    }
}
