//! The results of one row, in a form that is small and yet is read in a few steps.
//!
//! A row is three pictures: the wins, the losses, and those that are cursed or blessed. A step of one king seldom
//! changes much, and an illegal position may hold anything, so one word can often stand for a run of them. A picture is
//! a mask with a bit for each word at which a new run begins, and a word for each run. Words before the first run are
//! zero. The three masks come first, so that a reader waits for memory twice, and not once for each picture.

use crate::rows::{EMPTY, Row, Scores, except, turned};
use crate::{Wdl, chess::Symmetry};

const PICTURES: usize = 3;

/// The packed words, and whether in them the two kings have changed places. That is done where it gives fewer runs.
pub fn pack(scores: &Scores) -> (Vec<u64>, bool) {
    let (legal, won, lost) = (scores.legal(), scores.won(), scores.lost());
    let pictures = [(won, legal), (lost, except(&legal, &won)), (scores.at_least(1), scores.at_least(0))];
    let [as_is, swapped] = [false, true].map(|swap| {
        let seen = |row: &Row| if swap && *row != EMPTY { turned(row, Symmetry::SWAP_COLORS) } else { *row };
        let mut words = vec![0; PICTURES];
        for (picture, (ones, matters)) in pictures.iter().enumerate() {
            words[picture] = add_runs(&mut words, &seen(ones), &seen(matters));
        }
        words
    });
    if swapped.len() < as_is.len() { (swapped, true) } else { (as_is, false) }
}

/// Returns the picture's mask.
fn add_runs(words: &mut Vec<u64>, ones: &Row, matters: &Row) -> u64 {
    let mut mask = 0;
    // The cells that the present run needs to be set, and those that it needs to be clear.
    let (mut set, mut clear) = (0, !0);
    for (word, (&ones, &matters)) in ones.iter().zip(matters).enumerate() {
        let zeros = matters & !ones;
        if ones & clear != 0 || zeros & set != 0 {
            mask |= 1 << word;
            words.push(0);
            (set, clear) = (0, 0);
        }
        (set, clear) = (set | ones, clear | zeros);
        *words.last_mut().expect("the masks come first") |= set;
    }
    mask
}

/// The result in one word and bit of the row that `packed` begins with.
#[inline]
pub fn wdl(packed: &[[u8; 8]], word: u32, bit: u32) -> Wdl {
    use Wdl::*;
    let read = |index: u32| packed.get(index as usize).map_or(0, |&bytes| u64::from_le_bytes(bytes));
    let (mut before, mut bits) = (PICTURES as u32 - 1, 0);
    for picture in 0..PICTURES as u32 {
        let mask = read(picture);
        let run = (mask << (63 - word)).count_ones();
        bits |= (read(before + run) >> bit & u64::from(run > 0)) << picture;
        before += mask.count_ones();
    }
    [Draw, Win, Loss, Win, Draw, CursedWin, BlessedLoss, CursedWin][bits as usize]
}
