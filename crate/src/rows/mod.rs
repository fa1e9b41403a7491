//! Chess on 4096 positions at once: all those that differ only in where the kings stand.

mod king_steps;
mod layers;
mod legality;
mod moves;
mod row;
mod scores;
mod search;

pub(crate) use king_steps::{with_step_into, without_step_into, words_a_step_from};
pub(crate) use layers::{BEST, ByGrade, Counted, Grade, Layers};
pub(crate) use legality::{in_check, king_home, legal, legal_with_king_on};
pub(crate) use moves::{
    King, Move, PROMOTIONS, always_has_a_move, each_capture, each_move, moves, pushes, without_move,
    without_move_but_steps,
};
pub use row::Row;
pub(crate) use row::{
    EMPTY, FULL, Words, WordsOfRow, both, contains, either, except, keep_words, king_spread, live_ranks, live_words,
    only, ranks, squares, turned, zero_words, zip_rows,
};
pub use scores::Scores;
pub(crate) use search::{RowValues, best_of};
