//! Set algebra on rows: the 64 x 64 placements of the kings around the other men.

use crate::Row;
use shakmaty::{Bitboard, ByColor, Square};
use std::array::from_fn;

pub const EMPTY: Row = [0; 64];

pub fn and(a: &Row, b: &Row) -> Row {
    from_fn(|i| a[i] & b[i])
}

pub fn or(a: &Row, b: &Row) -> Row {
    from_fn(|i| a[i] | b[i])
}

pub fn without(a: &Row, b: &Row) -> Row {
    from_fn(|i| a[i] & !b[i])
}

pub fn contains(row: &Row, kings: ByColor<Square>) -> bool {
    Bitboard(row[usize::from(kings.white)]).contains(kings.black)
}

pub fn kings(row: Row) -> impl Iterator<Item = ByColor<Square>> {
    let words = Square::ALL.into_iter().zip(row);
    words.flat_map(|(white, word)| Bitboard(word).into_iter().map(move |black| ByColor { white, black }))
}
