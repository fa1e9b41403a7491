//! The steps of a king within a row.
//!
//! A step of the black king shifts bits within a word. A step of the white king goes to a neighbouring word.

use shakmaty::Color;

use super::row::{Row, Words, WordsOfRow, king_spread};

/// The words in which the king of `turn` may have a step into one of these words.
#[inline(always)]
pub fn words_a_step_from(words: u64, turn: Color) -> u64 {
    if turn.is_white() { king_spread(words) } else { words }
}

/// The positions of one rank in which the king of `turn` can step into `target`.
#[inline(always)]
pub fn with_step_into(target: &Row, turn: Color, rank: usize) -> Words {
    let level = target.rank(rank);
    if turn.is_black() {
        let sideways = (level + level) & Words::splat(!0x0101_0101_0101_0101)
            | level >> 1u32 & Words::splat(!0x8080_8080_8080_8080);
        return sideways | (sideways | level) << 8u32 | (sideways | level) >> 8u32;
    }
    // At the edge of the board the one neighbouring rank counts twice, and so does the one neighbouring file.
    let ahead = target.rank(if rank == 0 { 1 } else { rank - 1 }) | target.rank(if rank == 7 { 6 } else { rank + 1 });
    let [a, b, c, d, e, f, g, h] = (ahead | level).to_array();
    ahead | Words::from([b, a, b, c, d, e, f, g]) | Words::from([b, c, d, e, f, g, h, g])
}

/// The positions `among` in which the king of `turn` has no step into `target`.
pub fn without_step_into(target: &Row, turn: Color, among: &Row) -> Row {
    let mut rest = *among;
    (0..8).for_each(|rank| rest.set_rank(rank, among.rank(rank) & !with_step_into(target, turn, rank)));
    rest
}
