//! The positions of a row that may yet be lost.

use super::position_set::Part;
use super::quiet_moves::QuietMoves;
use crate::rows::{Row, either, live_words, squares};

/// Positions that no exit saves, and that are not yet decided. Once there are none, they take no memory.
#[derive(Default)]
pub struct Open {
    positions: Option<Box<Row>>,
    live: u64,
}

impl Open {
    pub fn add(&mut self, more: &Row) {
        let words = live_words(more);
        self.live |= words;
        match &mut self.positions {
            _ if words == 0 => {}
            Some(positions) => **positions = either(positions, more),
            None => self.positions = Some(Box::new(*more)),
        }
    }

    pub fn retain(&mut self, kept: &Row) {
        if let Some(positions) = &mut self.positions {
            positions.iter_mut().zip(kept).for_each(|(positions, kept)| *positions &= kept);
            self.live = live_words(positions);
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.live == 0
    }

    /// Takes out the positions in these `words` that have no quiet move into `escapes`. It returns the words that had
    /// any, and writes those words of `trapped`.
    #[inline]
    pub fn take_trapped(&mut self, moves: &QuietMoves, escapes: Part, words: u64, trapped: &mut Row) -> u64 {
        let Some(positions) = self.positions.as_mut().filter(|_| words & self.live != 0) else { return 0 };
        let words = moves.without_move_into(escapes, positions, words & self.live, trapped);
        for word in squares(words) {
            positions[word] &= !trapped[word];
            self.live &= !(u64::from(positions[word] == 0) << word);
        }
        if self.live == 0 {
            self.positions = None;
        }
        words
    }
}
