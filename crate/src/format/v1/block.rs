//! The rows that differ only in the square of their last man. A block is read and checked as one.

use shakmaty::{Bitboard, Square};

use super::bytes::{Cursor, put_varint};
use crate::chess::{Man, Placement};

/// Which rows a block has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rows {
    /// All men but the last.
    pub others: Placement,
    /// The last man, on the first of its squares.
    pub last: Man,
    pub squares: Bitboard,
}

impl Rows {
    /// The block of just this row.
    pub fn single(placement: Placement) -> Rows {
        let last = *placement.men().last().expect("bare kings have no table");
        Rows { others: placement.without(last), last, squares: last.square().into() }
    }

    pub fn placement(&self, square: Square) -> Placement {
        self.others.with(self.last.on(square))
    }

    /// The row from which this one is predicted, unless it is such a key row itself. Each quarter of the board has
    /// one: that of its central square c3, f3, c6 or f6, or failing that its first.
    pub fn reference(&self, square: Square) -> Option<Square> {
        const CENTRES: Bitboard = Bitboard(0x0000_2400_0024_0000);
        let quarter = self.squares & Bitboard(0x0f0f_0f0f << (u32::from(square) & 0b100_100));
        (quarter & CENTRES).first().or(quarter.first()).filter(|&key| key != square)
    }

    /// The coded bytes of one row of the block.
    pub fn find<'a>(&self, block: &'a [u8], square: Square) -> Option<&'a [u8]> {
        let (mut cursor, mut start, mut length) = (Cursor(block), 0usize, 0);
        for other in self.squares {
            let bytes = cursor.count(block.len())?;
            start = start.checked_add(if other < square { bytes } else { 0 })?;
            length = if other == square { bytes } else { length };
        }
        cursor.0.get(start..)?.get(..length)
    }
}

/// The length of each row, then the rows.
pub fn join(rows: &[Vec<u8>]) -> Vec<u8> {
    let mut block = Vec::with_capacity(rows.iter().map(|row| row.len() + 2).sum());
    rows.iter().for_each(|row| put_varint(&mut block, row.len() as u64));
    rows.iter().for_each(|row| block.extend_from_slice(row));
    block
}
