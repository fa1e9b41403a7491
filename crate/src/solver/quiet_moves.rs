//! The kernel: which positions of a row have a quiet move into a given set?
//!
//! A move of the black king shifts bits within a word. A move of the white king goes to a neighbouring word.
//! A move of any other man goes to the same bit of another row, unless a king stands in his way.

use shakmaty::{Color, Square, attacks};

use super::BATCH_ROWS;
use super::batch::Batch;
use super::position_set::Part;
use crate::board::Symmetry;
use crate::rows::{FULL, Row, Words, WordsOfRow, keep_words, king_spread, live_words, squares, turned, zip_rows};

/// Up to this many words are quicker one by one than the whole row through SIMD.
const FEW_WORDS: u32 = 8;

/// A quiet move of a man other than the king: the row it leads to, the symmetry by which the slice holds
/// that row, and the move's squares as they lie there. Sorts by symmetry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link(u32);

impl Link {
    pub fn new(number: u16, symmetry: Symmetry, from: Square, to: Square) -> Link {
        let [from, to] = [from, to].map(|square| u32::from(symmetry.square(square)));
        Link(u32::from(symmetry.bits()) << 28 | u32::from(number) << 12 | from << 6 | to)
    }

    fn symmetry(self) -> Symmetry {
        Symmetry::from_bits((self.0 >> 28) as u8)
    }

    fn number(self) -> usize {
        (self.0 >> 12 & 0xffff) as usize
    }

    /// The squares that both kings must be off.
    fn path(self) -> u64 {
        attacks::between(Square::new(self.0 >> 6 & 63), Square::new(self.0 & 63)).0
    }
}

/// The quiet moves of one side in one row.
pub struct QuietMoves<'a> {
    pub number: usize,
    pub turn: Color,
    pub links: &'a [Link],
}

impl QuietMoves<'_> {
    /// The words of this row that may have a move into `target`, judged by the masks alone.
    #[inline]
    pub fn words_near(&self, opponent: &[Batch], target: impl Fn(&Batch) -> Part<'_>) -> u64 {
        let words_of = |number: usize| target(&opponent[number / BATCH_ROWS]).words[number % BATCH_ROWS];
        let mut near = if self.turn.is_white() { king_spread(words_of(self.number)) } else { words_of(self.number) };
        for link in self.links {
            let words = words_of(link.number());
            near |= if link.symmetry() == Symmetry::IDENTITY || words == 0 {
                words
            } else {
                link.symmetry().inverse().squares(words)
            };
        }
        near
    }

    /// Strikes from these `words` of `rest` every position that has a move into `target`, and returns the words
    /// in which some are left. The other words of `rest` are spoilt.
    #[inline]
    pub fn strike_out(
        &self,
        rest: &mut Row,
        words: u64,
        opponent: &[Batch],
        target: impl Fn(&Batch) -> Part<'_>,
    ) -> u64 {
        let row_of = |number: usize| {
            let part = target(&opponent[number / BATCH_ROWS]);
            (&part.rows[number % BATCH_ROWS], part.words[number % BATCH_ROWS])
        };
        let (own_row, own_words) = row_of(self.number);
        strike_king_moves(rest, words, self.turn, own_row, own_words);
        let mut left = still_live(rest, words);

        for links in self.links.chunk_by(|a, b| a.symmetry() == b.symmetry()) {
            let symmetry = links[0].symmetry();
            if left == 0 {
                break;
            } else if symmetry == Symmetry::IDENTITY {
                links.iter().for_each(|link| _ = strike_link(rest, left, row_of(link.number()), link.path()));
            } else {
                // Moves across the fold are gathered as they lie, and turned back together.
                let (mut spared, wanted) = (FULL, symmetry.squares(left));
                let struck = links
                    .iter()
                    .fold(0, |all, link| all | strike_link(&mut spared, wanted, row_of(link.number()), link.path()));
                keep_turned(rest, &spared, struck, symmetry.inverse());
            }
            left = still_live(rest, left);
        }
        left
    }
}

#[inline]
fn is_few(words: u64) -> bool {
    words.count_ones() <= FEW_WORDS
}

#[inline]
fn still_live(row: &Row, words: u64) -> u64 {
    if is_few(words) {
        squares(words).fold(0, |live, word| live | u64::from(row[word] != 0) << word)
    } else {
        words & live_words(row)
    }
}

/// Returns the words that it may have changed.
#[inline(always)]
fn strike_link(rest: &mut Row, words: u64, (target, target_words): (&Row, u64), path: u64) -> u64 {
    let words = words & target_words & !path;
    if is_few(words) {
        squares(words).for_each(|word| rest[word] &= !target[word] | path);
    } else {
        let clear = Words::splat(!path);
        for rank in 0..8 {
            rest.set_rank(rank, rest.rank(rank) & !(target.rank(rank) & clear & keep_words(words, rank)));
        }
    }
    words
}

/// `rest` keeps what `spared` has, after turning it. Only these `words` of `spared` are not full.
fn keep_turned(rest: &mut Row, spared: &Row, words: u64, symmetry: Symmetry) {
    if words.count_ones() <= 3 * FEW_WORDS {
        squares(words).for_each(|word| rest[symmetry.index(word)] &= symmetry.squares(spared[word]));
    } else {
        *rest = zip_rows(rest, &turned(spared, symmetry), |rest, spared| rest & spared);
    }
}

fn strike_king_moves(rest: &mut Row, words: u64, turn: Color, target: &Row, target_words: u64) {
    match turn {
        Color::Black if is_few(words & target_words) => {
            squares(words & target_words).for_each(|word| rest[word] &= !king_spread(target[word]));
        }
        Color::Black => rest.iter_mut().zip(target).for_each(|(rest, &target)| *rest &= !king_spread(target)),
        Color::White if words & king_spread(target_words) == 0 => {}
        Color::White => {
            // First one step sideways, then one up or down.
            let sideways = |rank: usize| {
                let [a, b, c, d, e, f, g, h] = target.as_chunks::<8>().0[rank];
                Words::from([b, a, b, c, d, e, f, g]) | Words::from([b, c, d, e, f, g, h, g])
            };
            let (mut below, mut beside) = (Words::ZERO, sideways(0));
            for rank in 0..8 {
                let (next_beside, next) =
                    if rank < 7 { (sideways(rank + 1), target.rank(rank + 1)) } else { (Words::ZERO, Words::ZERO) };
                rest.set_rank(rank, rest.rank(rank) & !(below | beside | next_beside | next));
                (below, beside) = (beside | target.rank(rank), next_beside);
            }
        }
    }
}
