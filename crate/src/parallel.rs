//! Loops that use every thread when there are threads. Results never depend on how many.
//!
//! ```
//! use endgame_tablebase::parallel;
//!
//! assert_eq!(parallel::map(1..=4, |men| men * 64), [64, 128, 192, 256]);
//! ```

use std::marker::PhantomData;

#[cfg(feature = "threads")]
use rayon::prelude::*;

/// How many threads share the work.
pub fn threads() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "threads"))]
    1
}

/// Does `work` for every job, each as a task of its own, and returns the results in order.
pub fn map<T: Send, R: Send>(jobs: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let jobs = jobs.into_iter();
    #[cfg(feature = "threads")]
    if are_several(&jobs) {
        return jobs.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(&work).collect();
    }
    let mut results = Vec::with_capacity(jobs.size_hint().0);
    for job in jobs {
        results.push(work(job));
    }
    results
}

/// Which threads do a piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Threads {
    /// Only the calling one, because the work is small or the others have their own.
    One,
    All,
}

impl Threads {
    pub fn map<T: Send, R: Send>(self, jobs: impl Iterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        #[cfg(feature = "threads")]
        if self == Threads::All {
            return map(jobs, work);
        }
        jobs.map(work).collect()
    }

    pub fn each<T: Send>(self, jobs: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        self.map(jobs, work);
    }
}

/// A list whose items several threads change at once, each its own.
pub(crate) struct Shared<'a, T> {
    items: *mut [T],
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: an item is only ever used by one thread at a time, as `item` demands. That is the same as sending it there.
unsafe impl<T: Send> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    pub fn new(items: &'a mut [T]) -> Shared<'a, T> {
        Shared { items, borrow: PhantomData }
    }

    /// It is no reference, so that any number of threads can have it.
    #[inline(always)]
    pub fn pointer(&self, index: usize) -> *mut T {
        assert!(index < self.items.len());
        self.items.cast::<T>().wrapping_add(index)
    }

    /// # Safety
    /// Nothing else may use this item for as long as the result lives.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "the caller answers for it")]
    pub unsafe fn item(&self, index: usize) -> &mut T {
        // SAFETY: the index is within the list, which is borrowed for as long as `self` lives.
        unsafe { &mut *self.pointer(index) }
    }
}

#[cfg(feature = "threads")]
fn are_several(jobs: &impl Iterator) -> bool {
    jobs.size_hint().1.is_none_or(|most| most > 1)
}
