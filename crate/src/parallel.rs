//! Loops that use every thread when there are threads. Results never depend on how many.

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

/// The same, with the results combined into one.
pub fn reduce<T: Send, R: Send>(
    jobs: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    combine: impl Fn(R, R) -> R,
) -> Option<R> {
    #[cfg(feature = "threads")]
    if are_several(&jobs) {
        return map(jobs, work).into_iter().reduce(combine);
    }
    let mut combined = None;
    for job in jobs {
        let result = work(job);
        combined = Some(match combined {
            Some(earlier) => combine(earlier, result),
            None => result,
        });
    }
    combined
}

/// A list of so many copies. Writing to fresh memory is slow enough to be worth sharing.
pub fn repeat<T: Clone + Send>(value: T, count: usize) -> Vec<T> {
    #[cfg(feature = "threads")]
    if count * size_of::<T>() > 1 << 20 {
        return rayon::iter::repeat_n(value, count).collect();
    }
    vec![value; count]
}

#[cfg(feature = "threads")]
fn are_several(jobs: &impl Iterator) -> bool {
    jobs.size_hint().1.is_none_or(|most| most > 1)
}
