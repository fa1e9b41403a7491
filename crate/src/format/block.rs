//! The rows that differ only in the square of their last man. A block is read and checked as one.

use shakmaty::{Bitboard, Square};

use super::bytes::{Cursor, put_varint};
use crate::board::{Man, Placement};

/// Which rows a block has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rows {
    /// All men but the last.
    pub others: Placement,
    /// The last man, on the first of his squares.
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

    /// The row from which this one is predicted: the nearest on the way to the middle of its part of the board.
    /// The ways are short, since a probe decodes every row on them.
    pub fn reference(&self, square: Square) -> Option<Square> {
        let mode: u32 = {
            static M: std::sync::OnceLock<u32> = std::sync::OnceLock::new();
            *M.get_or_init(|| std::env::var("REF").map_or(0, |v| v.parse().unwrap()))
        };
        let towards: [u32; 8] = match mode {
            0 => [1, 2, 2, 2, 5, 5, 5, 6],
            1 => [1, 2, 3, 3, 3, 4, 5, 6],
            2 => [0, 1, 2, 3, 4, 5, 6, 7],
            3 => [1, 1, 1, 4, 4, 4, 6, 6],
            _ => [2, 2, 2, 2, 5, 5, 5, 5],
        };
        let mut at = square;
        loop {
            let (file, rank) = (towards[usize::from(at.file())], towards[usize::from(at.rank())]);
            let next = Square::new(8 * rank + if self.last.kind().is_pawn() { at.file().into() } else { file });
            if next == at {
                return None;
            } else if self.squares.contains(next) {
                return Some(next);
            }
            at = next;
        }
    }

    /// Works out something for each row, every reference before its rows.
    pub fn in_coding_order<T>(&self, mut code: impl FnMut(Square, Option<&T>) -> T) -> [Option<T>; 64] {
        let mut coded = [const { None }; 64];
        for square in self.squares {
            let way: arrayvec::ArrayVec<_, 8> =
                std::iter::successors(Some(square), |&square| self.reference(square)).collect();
            for (index, &square) in way.iter().enumerate().rev() {
                if coded[usize::from(square)].is_none() {
                    let reference = way.get(index + 1).and_then(|&reference| coded[usize::from(reference)].as_ref());
                    coded[usize::from(square)] = Some(code(square, reference));
                }
            }
        }
        coded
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
