//! Reads single positions out of rows.

use shakmaty::{Bitboard, ByColor, Chess, Square};

use crate::rows::contains;
use crate::{Row, Scores, chess};

/// One position of a row: 1, 0 or -1 for a win, a draw or a loss, and its distance.
pub fn value(scores: &Scores, position: &Chess) -> (i32, u16) {
    let kings = chess::kings(position);
    let bit = |row: Row| i32::from(contains(&row, kings));
    (bit(scores.won()) - bit(scores.lost()), scores.plies(kings))
}

/// The squares of the kings in each position of a row.
pub fn kings(row: Row) -> impl Iterator<Item = ByColor<Square>> {
    let words = Square::ALL.into_iter().zip(row);
    words.flat_map(|(white, word)| Bitboard(word).into_iter().map(move |black| ByColor { white, black }))
}
