//! A set of positions over the rows of a slice, and the loop that works on all of its rows at once.

use super::schedule::NEVER;
use crate::rows::{EMPTY, Row, live_words};
use crate::{Result, parallel};

/// How many rows one task works on. No task writes to another's rows, so there are no locks.
pub const BATCH_ROWS: usize = 64;

/// A bitmap for each row. Beside it are two masks with a bit for each of its 64 words. In the late plies of a deep
/// ending few positions change, and the masks let the solver skip nearly all the words. They lie apart from the
/// bitmaps, so that they stay in the processor's cache.
#[derive(Default)]
pub struct PositionSet {
    rows: Vec<Row>,
    /// The words that are not empty.
    live: Vec<u64>,
    /// The words that the latest step changed.
    changed: Vec<u64>,
}

/// The positions of a set that lie in some words of each row. The other words must not be looked at.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub rows: &'a [Row],
    pub words: &'a [u64],
}

/// One row of a set, while a step works on it.
pub struct SetRow<'a> {
    pub number: usize,
    pub positions: &'a mut Row,
    pub live: &'a mut u64,
    changed: &'a mut u64,
}

/// What a step leaves for later plies.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// Whether it changed the set.
    pub has_news: bool,
    /// The next ply at which a position waits to be decided.
    pub next_due: u16,
}

impl Outlook {
    const QUIET: Outlook = Outlook { has_news: false, next_due: NEVER };

    pub fn and(self, other: Outlook) -> Outlook {
        Outlook { has_news: self.has_news | other.has_news, next_due: self.next_due.min(other.next_due) }
    }
}

impl PositionSet {
    pub fn empty(rows: usize) -> PositionSet {
        PositionSet { rows: parallel::repeat(EMPTY, rows), live: vec![0; rows], changed: vec![0; rows] }
    }

    /// A set whose rows `fill` writes, by their number, with whatever else it has to say about each.
    pub fn filled<T: Send>(
        rows: usize,
        fill: impl Fn(usize, &mut Row) -> Result<T> + Sync,
    ) -> Result<(PositionSet, Vec<T>)> {
        let mut set = PositionSet::empty(rows);
        let batches = parallel::map(set.batches(), |Batch { first, rows, live, .. }| -> Result<Vec<T>> {
            let mut states = Vec::with_capacity(rows.len());
            for (index, (row, live)) in rows.iter_mut().zip(live).enumerate() {
                states.push(fill(first + index, row)?);
                *live = live_words(row);
            }
            Ok(states)
        });
        let mut states = Vec::with_capacity(rows);
        batches.into_iter().try_for_each(|batch| batch.map(|batch| states.extend(batch)))?;
        Ok((set, states))
    }

    pub fn all(&self) -> Part<'_> {
        Part { rows: &self.rows, words: &self.live }
    }

    /// The positions in the words that the latest step changed.
    pub fn changed(&self) -> Part<'_> {
        Part { rows: &self.rows, words: &self.changed }
    }

    /// A set that was made with no rows is empty in all of them.
    pub fn row(&self, number: usize) -> &Row {
        self.rows.get(number).unwrap_or(&EMPTY)
    }

    /// Calls `work` for every row, on all threads, with that row's state and a spare row to work in. It returns the
    /// next ply at which something is due in its row.
    pub fn step<T: Send>(
        &mut self,
        states: &mut [T],
        work: impl Fn(SetRow, &mut T, &mut Row) -> u16 + Sync,
    ) -> Outlook {
        let batches = self.batches().zip(states.chunks_mut(BATCH_ROWS));
        let in_batch = |(batch, states): (Batch, &mut [T])| {
            let (mut outlook, mut spare) = (Outlook::QUIET, EMPTY);
            for (index, state) in states.iter_mut().enumerate() {
                let (positions, live, changed) =
                    (&mut batch.rows[index], &mut batch.live[index], &mut batch.changed[index]);
                *changed = 0;
                let next_due =
                    work(SetRow { number: batch.first + index, positions, live, changed }, state, &mut spare);
                outlook = outlook.and(Outlook { has_news: batch.changed[index] != 0, next_due });
            }
            outlook
        };
        parallel::reduce(batches, in_batch, Outlook::and).unwrap_or(Outlook::QUIET)
    }

    fn batches(&mut self) -> impl Iterator<Item = Batch<'_>> {
        let masks = self.live.chunks_mut(BATCH_ROWS).zip(self.changed.chunks_mut(BATCH_ROWS));
        let batches = self.rows.chunks_mut(BATCH_ROWS).zip(masks).enumerate();
        batches.map(|(batch, (rows, (live, changed)))| Batch { first: batch * BATCH_ROWS, rows, live, changed })
    }
}

/// The rows of a set that one task works on, from the number `first`.
struct Batch<'a> {
    first: usize,
    rows: &'a mut [Row],
    live: &'a mut [u64],
    changed: &'a mut [u64],
}

impl SetRow<'_> {
    /// `positions` must not be empty.
    #[inline(always)]
    pub fn insert(&mut self, word: usize, positions: u64) {
        self.positions[word] |= positions;
        *self.live |= 1 << word;
        *self.changed |= 1 << word;
    }

    #[inline(always)]
    pub fn remove(&mut self, word: usize, positions: u64) {
        self.positions[word] &= !positions;
        *self.live &= !(u64::from(self.positions[word] == 0) << word);
        *self.changed |= 1 << word;
    }
}
