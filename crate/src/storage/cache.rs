//! Remembers recent rows, in bounded memory, for many threads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use shakmaty::Color;

use crate::chess::Placement;
use crate::{Metric, Result};

const WAYS: usize = 8;

type Key = (Placement, Color, Metric);
/// The most recently used comes first.
type Set<T> = [Option<(Key, Arc<T>)>; WAYS];

/// Each key has a few places it can be kept in, under a lock of their own.
pub struct Cache<T> {
    sets: Vec<Mutex<Set<T>>>,
}

impl<T> Cache<T> {
    pub fn new(rows: usize) -> Cache<T> {
        Cache { sets: (0..rows.div_ceil(WAYS).max(1)).map(|_| Mutex::default()).collect() }
    }

    /// No lock is held during `make`, so it may use the cache too. Two threads may both make the same row.
    pub fn get_or_make(&self, key: Key, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if let Some(row) = self.get(key) {
            return Ok(row);
        }
        let row = Arc::new(make()?);
        self.insert(key, row.clone());
        Ok(row)
    }

    pub fn get(&self, key: Key) -> Option<Arc<T>> {
        let mut set = self.set(key);
        let way = set.iter().position(|entry| entry.as_ref().is_some_and(|entry| entry.0 == key))?;
        (0..way).rev().for_each(|way| set.swap(way, way + 1));
        set[0].as_ref().map(|entry| entry.1.clone())
    }

    pub fn insert(&self, key: Key, row: Arc<T>) {
        let mut set = self.set(key);
        let mut entry = Some((key, row));
        set.iter_mut().for_each(|way| std::mem::swap(way, &mut entry));
    }

    fn set(&self, (placement, turn, metric): Key) -> MutexGuard<'_, Set<T>> {
        let mixed = placement.key() ^ (turn as u64) << 13 ^ (metric as u64) << 14;
        let hash = (mixed ^ mixed >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        self.sets[((hash * self.sets.len() as u64) >> 32) as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
