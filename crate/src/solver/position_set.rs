//! A set of positions over the rows of a slice.

use std::ops::Index;

use crate::parallel::{Shared, Threads};
use crate::rows::{EMPTY, Row, Words, WordsOfRow, keep_words, live_words, ranks, zero_words};

/// How many rows are stored together, and are one task's share of any work that goes row by row.
pub const BATCH_ROWS: usize = 64;

/// A rank of a row is then one line of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned(Row);

/// The rows of a set, in batches. A large set in one block would not fit into the gaps of a WebAssembly memory.
#[derive(Default)]
pub struct Rows(Vec<Box<[Aligned]>>);

impl Index<usize> for Rows {
    type Output = Row;

    #[inline(always)]
    fn index(&self, number: usize) -> &Row {
        &self.0[number / BATCH_ROWS][number % BATCH_ROWS].0
    }
}

/// A bitmap for each row. Beside it are two masks with a bit for each of its 64 words. In the late plies of a deep
/// ending few positions change, and the masks let the solver skip nearly all the words. They lie apart from the
/// bitmaps, so that they stay in the processor's cache.
#[derive(Default)]
pub struct PositionSet {
    rows: Rows,
    /// The words that are not empty.
    live: Vec<u64>,
    /// The words that have changed since the other side last looked.
    changed: Vec<u64>,
}

/// The positions of a set that lie in some words of each row. Those in the other words may be counted too.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub rows: &'a Rows,
    pub words: &'a [u64],
}

/// One row of a set, while it is worked on.
pub struct SetRow<'a> {
    pub positions: &'a mut Row,
    pub live: &'a mut u64,
    pub changed: &'a mut u64,
}

/// The rows of a set that one task works on.
pub struct Batch<'a> {
    rows: &'a mut [Aligned],
    live: &'a mut [u64],
    changed: &'a mut [u64],
}

/// A set whose rows several threads change at once, each its own.
pub struct SharedSet<'a> {
    rows: Shared<'a, Box<[Aligned]>>,
    live: Shared<'a, u64>,
    changed: Shared<'a, u64>,
}

impl PositionSet {
    pub fn empty(rows: usize, threads: Threads) -> PositionSet {
        let batch = |first: usize| vec![Aligned(EMPTY); BATCH_ROWS.min(rows - first)].into_boxed_slice();
        let batches = threads.map((0..rows).step_by(BATCH_ROWS), batch);
        PositionSet { rows: Rows(batches), live: vec![0; rows], changed: vec![0; rows] }
    }

    pub fn all(&self) -> Part<'_> {
        Part { rows: &self.rows, words: &self.live }
    }

    /// The positions in the words that have changed.
    pub fn changed(&self) -> Part<'_> {
        Part { rows: &self.rows, words: &self.changed }
    }

    pub fn has_changed(&self) -> bool {
        self.changed.iter().fold(0, |any, words| any | words) != 0
    }

    pub fn forget_changes(&mut self) {
        self.changed.fill(0);
    }

    /// A set that was made with no rows is empty in all of them.
    pub fn row(&self, number: usize) -> &Row {
        if self.live.is_empty() { &EMPTY } else { &self.rows[number] }
    }

    pub fn batches(&mut self) -> impl Iterator<Item = Batch<'_>> {
        let masks = self.live.chunks_mut(BATCH_ROWS).zip(self.changed.chunks_mut(BATCH_ROWS));
        self.rows.0.iter_mut().zip(masks).map(|(rows, (live, changed))| Batch { rows, live, changed })
    }

    pub fn shared(&mut self) -> SharedSet<'_> {
        let rows = Shared::new(&mut self.rows.0);
        SharedSet { rows, live: Shared::new(&mut self.live), changed: Shared::new(&mut self.changed) }
    }
}

impl Batch<'_> {
    /// By its number within the batch.
    #[inline(always)]
    pub fn row(&mut self, row: usize) -> SetRow<'_> {
        SetRow { positions: &mut self.rows[row].0, live: &mut self.live[row], changed: &mut self.changed[row] }
    }
}

impl SharedSet<'_> {
    /// # Safety
    /// Nothing else may use this row for as long as the result lives.
    #[inline(always)]
    pub unsafe fn row(&self, number: usize) -> SetRow<'_> {
        // SAFETY: these three belong to that row alone, and no reference is made to its whole batch. `item` checks that
        // the set has such a row.
        unsafe {
            let (live, changed) = (self.live.item(number), self.changed.item(number));
            let batch = &raw mut **self.rows.pointer(number / BATCH_ROWS);
            SetRow { positions: &mut (*batch.cast::<Aligned>().add(number % BATCH_ROWS)).0, live, changed }
        }
    }
}

impl SetRow<'_> {
    /// Fills a row that was empty. That counts as no change.
    pub fn fill(&mut self, positions: &Row) {
        (*self.positions, *self.live) = (*positions, live_words(positions));
    }

    /// Adds these `words` of `positions`, of which none may be empty.
    #[inline(always)]
    pub fn insert(&mut self, positions: &Row, words: u64) {
        for rank in ranks(words) {
            self.positions.set_rank(rank, self.positions.rank(rank) | positions.rank(rank) & keep_words(words, rank));
        }
        *self.live |= words;
        *self.changed |= words;
    }

    /// Takes out these `words` of `positions`.
    #[inline(always)]
    pub fn remove(&mut self, positions: &Row, words: u64) {
        for rank in ranks(words) {
            self.keep(rank, !(positions.rank(rank) & keep_words(words, rank)));
        }
        *self.changed |= words;
    }

    /// Keeps only these positions of a rank.
    #[inline(always)]
    pub fn keep(&mut self, rank: usize, positions: Words) {
        let kept = self.positions.rank(rank) & positions;
        self.positions.set_rank(rank, kept);
        *self.live &= !zero_words(kept, rank);
    }
}
