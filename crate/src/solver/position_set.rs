//! A set of positions over the rows of a batch.

use super::BATCH_ROWS;
use crate::rows::{EMPTY, Row, WordsOfRow, live_words, squares, zip_rows};

/// Beside each row are masks of its words, which let the long tail of a deep ending skip nearly all of them.
pub struct PositionSet {
    rows: Vec<Row>,
    /// The words that are not empty.
    live: [u64; BATCH_ROWS],
    /// The words that the latest step changed.
    changed: [u64; BATCH_ROWS],
}

/// The positions of a set that lie in some of its words.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub rows: &'a [Row],
    pub words: &'a [u64; BATCH_ROWS],
}

impl PositionSet {
    pub fn new(rows: usize) -> PositionSet {
        PositionSet { rows: vec![EMPTY; rows], live: [0; BATCH_ROWS], changed: [0; BATCH_ROWS] }
    }

    pub fn all(&self) -> Part<'_> {
        Part { rows: &self.rows, words: &self.live }
    }

    pub fn changed(&self) -> Part<'_> {
        Part { rows: &self.rows, words: &self.changed }
    }

    pub fn row(&self, row: usize) -> &Row {
        &self.rows[row]
    }

    pub fn live(&self, row: usize) -> u64 {
        self.live[row]
    }

    /// Copies at least these words of a row. The sets are far larger than any cache, so no more is read than needed.
    #[inline]
    pub fn copy_words(&self, row: usize, words: u64, into: &mut Row) {
        ranks(words).for_each(|rank| into.set_rank(rank, self.rows[row].rank(rank)));
    }

    /// Those of `words` in which `other` differs from this row.
    #[inline]
    pub fn words_unlike(&self, row: usize, words: u64, other: &Row) -> u64 {
        let alike = |rank| u64::from(self.rows[row].rank(rank).simd_eq(other.rank(rank)).to_bitmask()) << (8 * rank);
        ranks(words).fold(words, |unlike, rank| unlike & !alike(rank))
    }

    pub fn set_row(&mut self, row: usize, positions: Row) {
        self.live[row] = live_words(&positions);
        self.rows[row] = positions;
    }

    pub fn insert(&mut self, row: usize, word: usize, positions: u64) {
        self.rows[row][word] |= positions;
        self.live[row] |= u64::from(positions != 0) << word;
        self.changed[row] |= u64::from(positions != 0) << word;
    }

    pub fn remove(&mut self, row: usize, word: usize, positions: u64) {
        self.rows[row][word] &= !positions;
        self.live[row] &= !(u64::from(self.rows[row][word] == 0) << word);
        self.changed[row] |= 1 << word;
    }

    pub fn intersect(&mut self, other: &PositionSet) {
        for row in 0..self.rows.len() {
            self.set_row(row, zip_rows(&self.rows[row], &other.rows[row], |a, b| a & b));
        }
    }

    pub fn has_changes(&self) -> bool {
        self.changed[..self.rows.len()].iter().any(|&words| words != 0)
    }

    pub fn forget_changes(&mut self) {
        self.changed[..self.rows.len()].fill(0);
    }
}

/// The ranks that have any of these words.
#[inline(always)]
fn ranks(words: u64) -> impl Iterator<Item = usize> {
    const A_TO_G: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    // A word on any of the first seven files carries into the eighth.
    squares((((words & A_TO_G) + A_TO_G) | words) & !A_TO_G).map(|square| square / 8)
}
