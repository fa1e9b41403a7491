//! A set of positions over the rows of a batch.

use super::BATCH_ROWS;
use crate::rows::{EMPTY, Row, live_words, zip_rows};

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

    pub fn words_unlike(&self, row: usize, other: &Row) -> u64 {
        live_words(&zip_rows(&self.rows[row], other, |a, b| a ^ b))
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
