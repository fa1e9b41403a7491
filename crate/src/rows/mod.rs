//! Chess on 4096 positions at once: all those that differ only in where the kings stand.

mod legality;
mod moves;
mod row;
mod scores;
mod search;

pub(crate) use legality::{in_check, king_home, legal};
pub(crate) use moves::{King, Move, PROMOTIONS, moves, pushes};
pub use row::Row;
pub(crate) use row::{
    EMPTY, FULL, Words, WordsOfRow, both, contains, either, except, keep_words, king_spread, live_ranks, live_words,
    only, squares, turned, zip_rows,
};
pub use scores::Scores;
pub(crate) use search::{RowValues, best_of};
