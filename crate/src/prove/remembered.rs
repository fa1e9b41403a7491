//! The rows that many exits of a slice lead to.
//!
//! Where a rook takes a pawn, it does not matter where the rook came from. Where it is taken, it does not matter where it
//! stood. So the captures of all the rows of a slice lead to only a few rows, and each of those is read just once.

use rustc_hash::FxHashMap;
use shakmaty::Color;

use crate::chess::{Man, Placement};
use crate::rows::{Grade, Move, Row};

/// So many rows take a few megabytes. Only slices of three pieces have more.
const MOST_ROWS: usize = 2048;

/// A row, its side to move, and whether its guesses look ahead.
pub type Key = (Placement, Color, bool);

/// The legal positions of a row, by their grade for the side to move.
pub type Graded = Vec<(Grade, Row)>;

#[derive(Default)]
pub struct Remembered(FxHashMap<Key, Graded>);

impl Remembered {
    pub fn get(&self, key: &Key) -> Option<&Graded> {
        self.0.get(key)
    }

    pub fn insert(&mut self, key: Key, graded: Graded) {
        if self.0.len() == MOST_ROWS {
            self.0.clear();
        }
        self.0.insert(key, graded);
    }
}

/// Whether other rows of the slice have a move to the same row as this one.
pub fn is_shared(played: &Move) -> bool {
    let is_free = |man: Man| !man.kind().is_fixed();
    played.captured.is_some_and(|victim| is_free(victim) || played.moved.is_some_and(is_free))
}
