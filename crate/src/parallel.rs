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
    let mut slots: Vec<(Option<T>, Option<R>)> = jobs.into_iter().map(|job| (Some(job), None)).collect();
    let run = |(job, result): &mut (Option<T>, Option<R>)| *result = job.take().map(&work);
    #[cfg(feature = "threads")]
    slots.par_iter_mut().with_max_len(1).for_each(run);
    #[cfg(not(feature = "threads"))]
    slots.iter_mut().for_each(run);
    slots.into_iter().filter_map(|(_, result)| result).collect()
}
