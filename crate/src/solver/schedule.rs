//! Positions whose result waits for a later ply.

use wide::u16x8;

use super::BATCH_ROWS;
use super::batch::Outlook;
use super::plies::Plies;
use crate::rows::{EMPTY, Row, live_words, squares};

/// Each position is due at the ply that [`Plies`] holds for it. The schedule remembers the earliest
/// of each word and each row, so that a ply with little due costs little.
pub struct Schedule {
    /// Left empty until there is something to wait for.
    waiting: Vec<Waiting>,
    rows: usize,
    row_due: [u16; BATCH_ROWS],
}

#[derive(Clone)]
struct Waiting {
    positions: Row,
    word_due: [u16; 64],
}

impl Schedule {
    pub fn new(rows: usize) -> Schedule {
        Schedule { waiting: Vec::new(), rows, row_due: [Outlook::NEVER; BATCH_ROWS] }
    }

    pub fn set_row(&mut self, row: usize, positions: Row, plies: &Plies) {
        for word in squares(live_words(&positions)) {
            self.add(row, word, positions[word], plies.least(row, word, positions[word]));
        }
    }

    /// `first` is the earliest ply of these positions.
    #[inline]
    pub fn add(&mut self, row: usize, word: usize, positions: u64, first: u16) {
        if self.waiting.is_empty() {
            self.waiting = vec![Waiting { positions: EMPTY, word_due: [Outlook::NEVER; 64] }; self.rows];
        }
        let waiting = &mut self.waiting[row];
        waiting.positions[word] |= positions;
        waiting.word_due[word] = waiting.word_due[word].min(first);
        self.row_due[row] = self.row_due[row].min(first);
    }

    /// The words of a row with something due. The caller must [`take`](Schedule::take) each of them.
    #[inline]
    pub fn words_due(&mut self, row: usize, ply: u16) -> u64 {
        if self.row_due[row] > ply {
            return 0;
        }
        let (mut words, mut later) = (0, u16x8::splat(Outlook::NEVER));
        for (rank, &due) in self.waiting[row].word_due.as_chunks::<8>().0.iter().enumerate() {
            let now = u16x8::from(due).simd_eq(u16x8::splat(ply));
            words |= u64::from(now.to_bitmask()) << (8 * rank);
            later = later.min(u16x8::from(due) | now);
        }
        self.row_due[row] = later.reduce_min();
        words
    }

    /// Takes out the positions due at `ply`, and drops those that are no longer `wanted`.
    #[inline]
    pub fn take(&mut self, row: usize, word: usize, ply: u16, wanted: u64, plies: &Plies) -> u64 {
        let waiting = &mut self.waiting[row];
        let positions = std::mem::take(&mut waiting.positions[word]) & wanted;
        waiting.word_due[word] = Outlook::NEVER;
        if positions == 0 {
            return 0;
        }
        let due = positions & plies.exactly(row, word, ply);
        if due != positions {
            self.add(row, word, positions & !due, plies.least(row, word, positions & !due));
        }
        due
    }

    pub fn next_due(&self) -> u16 {
        self.row_due[..self.rows].iter().copied().min().unwrap_or(Outlook::NEVER)
    }
}
