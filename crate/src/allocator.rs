//! The allocator of the WebAssembly modules.
//!
//! There the system's allocator has one lock for all threads, and a build makes and drops millions of rows. So each
//! thread keeps the last few small blocks that it freed, and uses them again without that lock.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::{Mutex, MutexGuard};

/// A row of the longest distances fits.
const SMALL_BYTES: usize = 10 * 1024;
const SPARES: usize = 32;
const MOST_THREADS: usize = 64;
/// Threads are told apart by where their stacks are, since they allocate before they have storage of their own.
const STACK_BYTES: usize = 2 * 1024 * 1024;

pub struct Recycler([Mutex<Spares>; MOST_THREADS]);

/// Blocks of the system's allocator that nothing uses, by their layout and address.
struct Spares {
    blocks: [Option<(Layout, usize)>; SPARES],
    next_to_go: usize,
}

impl Spares {
    fn take(&mut self, layout: Layout) -> Option<*mut u8> {
        let (_, address) = self.blocks.iter_mut().find_map(|block| block.take_if(|block| block.0 == layout))?;
        Some(std::ptr::with_exposed_provenance_mut(address))
    }

    /// Returns the block that had to make room, if one did.
    fn put(&mut self, layout: Layout, block: *mut u8) -> Option<(Layout, *mut u8)> {
        let place = self.blocks.iter().position(Option::is_none).unwrap_or_else(|| {
            self.next_to_go = (self.next_to_go + 1) % SPARES;
            self.next_to_go
        });
        let (layout, address) = self.blocks[place].replace((layout, block.expose_provenance()))?;
        Some((layout, std::ptr::with_exposed_provenance_mut(address)))
    }
}

impl Recycler {
    pub const fn new() -> Recycler {
        Recycler([const { Mutex::new(Spares { blocks: [None; SPARES], next_to_go: 0 }) }; MOST_THREADS])
    }

    /// Two threads may be taken for one. That costs only speed: the second goes to the system.
    fn spares(&self, layout: Layout) -> Option<MutexGuard<'_, Spares>> {
        let thread = (&raw const layout).addr() / STACK_BYTES % MOST_THREADS;
        (layout.size() <= SMALL_BYTES).then(|| self.0[thread].try_lock().ok())?
    }
}

// SAFETY: every block comes from `System` and is only ever handed out, or given back, with the layout that it was
// made with. A spare is in one place behind a lock, and leaves that place as it is handed out.
unsafe impl GlobalAlloc for Recycler {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let spare = self.spares(layout).and_then(|mut spares| spares.take(layout));
        spare.unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let unwanted = self.spares(layout).map_or(Some((layout, block)), |mut spares| spares.put(layout, block));
        if let Some((layout, block)) = unwanted {
            unsafe { System.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let resized = Layout::from_size_align(size, layout.align()).ok();
        let Some(spare) = resized.and_then(|resized| self.spares(resized)?.take(resized)) else {
            return unsafe { System.realloc(block, layout, size) };
        };
        // SAFETY: the two blocks are apart, since one was in use and the other was not, and both are that long.
        unsafe {
            spare.copy_from_nonoverlapping(block, size.min(layout.size()));
            self.dealloc(block, layout);
        }
        spare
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
                bytes.resize(512 * random.usize(..24), mark);
                bytes.shrink_to_fit();
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|thread| _ = scope.spawn(move || churn(thread))));
    }
}
