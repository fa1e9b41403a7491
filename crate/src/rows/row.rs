//! The bitmap that everything else is made of.

use shakmaty::{Bitboard, ByColor, Square};
use wide::{u64x4, u64x8};

use crate::chess::Symmetry;

/// A set of positions of one placement: `row[white king]` is a *word* with a bit for each square of the black king.
///
/// With a white rook on c8 and Black to move, the checkmates with the white king on b6 are `row[41]`:
///
/// ```text
/// 8  1 . R . . . . .
/// 7  . . . . . . . .
/// 6  . K . . . . . .
///    a b c d e f g h
/// ```
pub type Row = [u64; 64];

pub const EMPTY: Row = [0; 64];
pub const FULL: Row = [!0; 64];

/// The eight words for one rank of the white king, in SIMD registers.
pub type Words = u64x8;

pub trait WordsOfRow {
    fn rank(&self, rank: usize) -> Words;
    fn set_rank(&mut self, rank: usize, words: Words);
    /// Quicker than `==`, which WebAssembly does byte by byte.
    fn is_blank(&self) -> bool;
}

impl WordsOfRow for Row {
    #[inline(always)]
    fn rank(&self, rank: usize) -> Words {
        Words::from(self.as_chunks::<8>().0[rank & 7])
    }

    #[inline(always)]
    fn set_rank(&mut self, rank: usize, words: Words) {
        self.as_chunks_mut::<8>().0[rank & 7] = words.to_array();
    }

    #[inline]
    fn is_blank(&self) -> bool {
        self.iter().fold(0, |any, word| any | word) == 0
    }
}

/// The set bits of a word, lowest first.
#[inline(always)]
pub fn squares(word: u64) -> impl DoubleEndedIterator<Item = usize> {
    Bitboard(word).into_iter().map(usize::from)
}

#[inline(always)]
pub fn zip_rows(a: &Row, b: &Row, combine: impl Fn(Words, Words) -> Words) -> Row {
    let mut row = EMPTY;
    for rank in 0..8 {
        row.set_rank(rank, combine(a.rank(rank), b.rank(rank)));
    }
    row
}

/// The positions that are in both rows.
#[inline]
pub fn both(a: &Row, b: &Row) -> Row {
    zip_rows(a, b, |a, b| a & b)
}

/// The positions that are in either row.
#[inline]
pub fn either(a: &Row, b: &Row) -> Row {
    zip_rows(a, b, |a, b| a | b)
}

/// The positions of `a` that are not in `b`.
#[inline]
pub fn except(a: &Row, b: &Row) -> Row {
    zip_rows(a, b, |a, b| a & !b)
}

/// The row with one position in it.
pub fn only(kings: ByColor<Square>) -> Row {
    let mut row = EMPTY;
    row[usize::from(kings.white)] = 1 << u32::from(kings.black);
    row
}

pub fn contains(row: &Row, kings: ByColor<Square>) -> bool {
    Bitboard(row[usize::from(kings.white)]).contains(kings.black)
}

/// A mask with a bit for each word that is not zero. Such words are called *live*.
#[inline]
pub fn live_words(row: &Row) -> u64 {
    !(0..8).fold(0, |empty, rank| empty | zero_words(row.rank(rank), rank))
}

/// A mask with a bit for each of the words of this rank that is zero.
#[inline(always)]
pub fn zero_words(words: Words, rank: usize) -> u64 {
    u64::from(words.simd_eq(Words::ZERO).to_bitmask()) << (8 * rank)
}

/// The ranks that have any of these words.
#[inline(always)]
pub fn ranks(words: u64) -> impl Iterator<Item = usize> {
    squares(live_ranks(words)).map(|square| square / 8)
}

/// The square on the h-file of each rank that has any of these squares.
#[inline(always)]
pub fn live_ranks(squares: u64) -> u64 {
    const A_TO_G: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    // A square on any of the first seven files carries into the eighth.
    (((squares & A_TO_G) + A_TO_G) | squares) & !A_TO_G
}

/// All ones in the words of `rank` that have their bit set in `words`.
#[inline(always)]
pub fn keep_words(words: u64, rank: usize) -> Words {
    static BY_NIBBLE: [u64x4; 16] = {
        let mut masks = [u64x4::ZERO; 16];
        let mut bits = 0u64;
        while bits < 16 {
            masks[bits as usize] =
                u64x4::from_array([(bits & 1) * !0, (bits >> 1 & 1) * !0, (bits >> 2 & 1) * !0, (bits >> 3) * !0]);
            bits += 1;
        }
        masks
    };
    let byte = (words >> (8 * rank)) as usize;
    wide::bytemuck::cast([BY_NIBBLE[byte & 15], BY_NIBBLE[byte >> 4 & 15]])
}

/// The squares a king's step away from any of these.
#[inline(always)]
pub const fn king_spread(squares: u64) -> u64 {
    let sideways = (squares << 1 & !0x0101_0101_0101_0101) | (squares >> 1 & !0x8080_8080_8080_8080);
    sideways | (sideways | squares) << 8 | (sideways | squares) >> 8
}

/// The same positions on a turned board.
pub fn turned(row: &Row, symmetry: Symmetry) -> Row {
    let inverse = symmetry.inverse();
    let mut row: Row = std::array::from_fn(|white_king| row[inverse.index(white_king)]);
    for rank in 0..8 {
        let mut words = row.rank(rank);
        if symmetry.mirrors_files() {
            words = swap_bits(words, 1, 0x5555_5555_5555_5555);
            words = swap_bits(words, 2, 0x3333_3333_3333_3333);
            words = swap_bits(words, 4, 0x0f0f_0f0f_0f0f_0f0f);
        }
        if symmetry.mirrors_ranks() {
            words = swap_bits(words, 8, 0x00ff_00ff_00ff_00ff);
            words = swap_bits(words, 16, 0x0000_ffff_0000_ffff);
            words = words << 32u32 | words >> 32u32;
        }
        if symmetry.mirrors_diagonal() {
            words = swap_bits(words, 28, 0x0000_0000_f0f0_f0f0);
            words = swap_bits(words, 14, 0x0000_cccc_0000_cccc);
            words = swap_bits(words, 7, 0x00aa_00aa_00aa_00aa);
        }
        row.set_rank(rank, words);
    }
    if symmetry.swaps_colors() {
        swap_kings(&mut row);
    }
    row
}

/// Swaps each bit of `mask` with the one `distance` above it.
#[inline(always)]
fn swap_bits(words: Words, distance: u32, mask: u64) -> Words {
    let differing = (words ^ words >> distance) & Words::splat(mask);
    words ^ differing ^ differing << distance
}

/// Transposes the 64 × 64 bits, by swapping ever smaller blocks across the diagonal.
fn swap_kings(row: &mut Row) {
    #[inline(always)]
    fn swap_blocks<const SIZE: usize>(row: &mut Row, mask: u64) {
        for pair in row.chunks_exact_mut(2 * SIZE) {
            let (upper, lower) = pair.split_at_mut(SIZE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIZE ^ *lower) & mask;
                *upper ^= differing << SIZE;
                *lower ^= differing;
            }
        }
    }
    swap_blocks::<32>(row, 0x0000_0000_ffff_ffff);
    swap_blocks::<16>(row, 0x0000_ffff_0000_ffff);
    swap_blocks::<8>(row, 0x00ff_00ff_00ff_00ff);
    swap_blocks::<4>(row, 0x0f0f_0f0f_0f0f_0f0f);
    swap_blocks::<2>(row, 0x3333_3333_3333_3333);
    swap_blocks::<1>(row, 0x5555_5555_5555_5555);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn turning_a_row_moves_both_kings(white in 0..64usize, black in 0..64usize, bits in 0..16u8) {
            let symmetry = Symmetry::from_bits(bits);
            let (mut row, mut expected) = (EMPTY, EMPTY);
            row[white] = 1 << black;
            let (white, black) = if symmetry.swaps_colors() { (black, white) } else { (white, black) };
            expected[symmetry.index(white)] = 1 << symmetry.index(black);
            prop_assert_eq!(turned(&row, symmetry), expected);
            prop_assert_eq!(turned(&expected, symmetry.inverse()), row);
        }
    }
}
