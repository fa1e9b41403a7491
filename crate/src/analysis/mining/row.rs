//! Set algebra on rows: the 64 x 64 placements of the kings around the other men.

use crate::{Row, Scores, rows::zip_rows};
use shakmaty::{Bitboard, ByColor, Chess, Position, Square};

pub fn and(a: &Row, b: &Row) -> Row {
    zip_rows(a, b, |a, b| a & b)
}

pub fn or(a: &Row, b: &Row) -> Row {
    zip_rows(a, b, |a, b| a | b)
}

pub fn without(a: &Row, b: &Row) -> Row {
    zip_rows(a, b, |a, b| a & !b)
}

/// One position of a row: 1, 0 or -1 for a win, a draw or a loss, and its distance.
pub fn value(scores: &Scores, position: &Chess) -> (i32, u16) {
    let kings = ByColor::new_with(|color| position.board().king_of(color).expect("a position has both kings"));
    let bit = |row: Row| i32::from(Bitboard(row[usize::from(kings.white)]).contains(kings.black));
    (bit(scores.won()) - bit(scores.lost()), scores.plies(kings))
}

pub fn kings(row: Row) -> impl Iterator<Item = ByColor<Square>> {
    let words = Square::ALL.into_iter().zip(row);
    words.flat_map(|(white, word)| Bitboard(word).into_iter().map(move |black| ByColor { white, black }))
}
