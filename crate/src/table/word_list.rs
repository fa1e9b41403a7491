//! Sorts the positions of a row by their distance.

use shakmaty::{ByColor, Square};

use crate::rows::Row;

/// The words of a row that are not empty. Most distances occur in only a few.
#[derive(Clone, Copy)]
pub struct WordList {
    white_kings: [u8; 64],
    words: [u64; 64],
    count: usize,
}

impl WordList {
    pub const NONE: WordList = WordList { white_kings: [0; 64], words: [0; 64], count: 0 };

    pub fn set(&mut self, row: &Row) {
        self.count = (0..64).zip(row).fold(0, |count, (white_king, &word)| self.put(count, white_king, word));
    }

    /// Each word with the square of its white king.
    pub fn iter(&self) -> impl Iterator<Item = (u8, u64)> {
        self.white_kings.iter().copied().zip(self.words[..self.count].iter().copied())
    }

    /// The kings of its first position.
    pub fn first_kings(&self) -> ByColor<Square> {
        ByColor { white: self.white_kings[0].into(), black: self.words[0].trailing_zeros() }.map(Square::new)
    }

    /// Writes a word after the first `count`, and returns the new count. An empty word will be overwritten.
    #[inline(always)]
    fn put(&mut self, count: usize, white_king: u8, word: u64) -> usize {
        (self.white_kings[count % 64], self.words[count % 64]) = (white_king, word);
        count + usize::from(word != 0)
    }
}

/// Halves the positions by each plane in turn, from the highest, until each part has one distance. `halves` is room for
/// the two parts of each plane.
pub fn split_by_distance(
    positions: &WordList,
    planes: &[Row],
    halves: &mut [[WordList; 2]],
    high_bits: usize,
    found: &mut impl FnMut(usize, &WordList),
) {
    if positions.count == 0 {
        return;
    }
    let (Some((plane, lower)), [[clear, set], halves @ ..]) = (planes.split_last(), halves) else {
        return found(high_bits, positions);
    };
    (clear.count, set.count) = positions.iter().fold((0, 0), |counts, (white_king, word)| {
        let bits = plane[usize::from(white_king % 64)];
        (clear.put(counts.0, white_king, word & !bits), set.put(counts.1, white_king, word & bits))
    });
    split_by_distance(clear, lower, halves, high_bits << 1, found);
    split_by_distance(set, lower, halves, high_bits << 1 | 1, found);
}
