//! The positions of a row whose result waits for a later ply.

use wide::u16x8;

use super::plies::Plies;
use crate::rows::{EMPTY, Row, squares};

/// Stands for the ply at which nothing is due.
pub const NEVER: u16 = u16::MAX;

/// Each position is due at the ply that [`Plies`] holds for it. The schedule remembers the earliest of each word and of
/// the row, so that a ply with little due costs little.
pub struct Schedule {
    waiting: Option<Box<Waiting>>,
    pub next_due: u16,
}

struct Waiting {
    positions: Row,
    word_due: [u16; 64],
    /// The words whose positions may not all be due at once.
    mixed: u64,
}

impl Schedule {
    pub const NONE: Schedule = Schedule { waiting: None, next_due: NEVER };

    /// Adds positions that are all due at `ply`.
    #[inline(always)]
    pub fn add_at(&mut self, word: usize, positions: u64, ply: u16) {
        self.insert(word, positions, ply, false);
    }

    /// Adds positions that are each due at their own distance.
    #[inline(always)]
    pub fn add(&mut self, word: usize, positions: u64, plies: &Plies) {
        self.insert(word, positions, plies.least(word, positions), true);
    }

    /// Takes out the positions that are due at `ply`, and drops those that are no longer `wanted`. It returns the words
    /// that had any due, and writes those words of `due`.
    #[inline(always)]
    pub fn take(&mut self, ply: u16, wanted: &Row, plies: &Plies, due: &mut Row) -> u64 {
        if self.next_due > ply { 0 } else { self.take_due(ply, wanted, plies, due) }
    }

    /// Gives its memory back if nothing is waiting.
    #[inline(always)]
    pub fn shrink(&mut self) {
        if self.next_due == NEVER {
            self.waiting = None;
        }
    }

    fn take_due(&mut self, ply: u16, wanted: &Row, plies: &Plies, due: &mut Row) -> u64 {
        let Some(waiting) = &mut self.waiting else { return 0 };
        let (mut words, mut later) = (0, u16x8::splat(NEVER));
        for (rank, plies) in waiting.word_due.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let now = u16x8::from(*plies).simd_eq(u16x8::splat(ply));
            words |= u64::from(now.to_bitmask()) << (8 * rank);
            *plies = (u16x8::from(*plies) | now).to_array();
            later = later.min(u16x8::from(*plies));
        }
        self.next_due = later.reduce_min();

        let mut found = 0;
        for word in squares(words) {
            due[word] = std::mem::take(&mut waiting.positions[word]) & wanted[word];
            found |= u64::from(due[word] != 0) << word;
        }
        let mixed = found & waiting.mixed;
        waiting.mixed &= !words;
        for word in squares(mixed) {
            let later = due[word] & !plies.exactly(word, ply);
            if later != 0 {
                due[word] &= !later;
                found &= !(u64::from(due[word] == 0) << word);
                self.add(word, later, plies);
            }
        }
        found
    }

    #[inline(always)]
    fn insert(&mut self, word: usize, positions: u64, first: u16, is_mixed: bool) {
        let waiting = self.waiting.get_or_insert_with(Waiting::none);
        waiting.mixed |= u64::from(is_mixed | (waiting.positions[word] != 0)) << word;
        waiting.positions[word] |= positions;
        waiting.word_due[word] = waiting.word_due[word].min(first);
        self.next_due = self.next_due.min(first);
    }
}

impl Waiting {
    #[cold]
    fn none() -> Box<Waiting> {
        Box::new(Waiting { positions: EMPTY, word_due: [NEVER; 64], mixed: 0 })
    }
}
