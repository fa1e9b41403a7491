//! The kernel: which positions of a group have a move of its man into a given set?
//!
//! Such a move leaves both kings where they are, so it leads to the same bit of another row, unless a king stands in
//! its way. To try every move by itself would take 14 steps for each row of a rook. A *sweep* takes four. It goes along
//! a line of the board, and carries with it all that the man could reach by moving back the way that the sweep has come:
//!
//! ```text
//! rook on      a1     b1     c1       d1       e1
//! target       A      B      C        (pawn)   E
//! carried in   -      A      A or B   -        -
//! ```
//!
//! One sweep each way along every line covers all the moves. It is done for one rank of the white king at a time, so
//! that the 64 rows of a group come to 4 KiB, and stay in the first-level cache.

use std::cell::RefCell;

use shakmaty::Role;

use super::group::Group;
use super::lines::{Line, jumps, lines, reach};
use super::position_set::Part;
use crate::chess::Symmetry;
use crate::rows::{EMPTY, Row, Words, WordsOfRow, ranks, squares, turned};

/// Up to this many words are quicker to turn one by one than the whole row through SIMD.
const FEW_WORDS: u32 = 20;

/// From up to this many squares, it pays to work out which others the man can reach.
const FEW_SQUARES: u32 = 8;

/// By the rank of the white king and then by a square: the positions in which neither king is on that square.
static CLEAR: [[Words; 64]; 8] = {
    let (mut clear, mut place) = ([[Words::ZERO; 64]; 8], 0);
    while place < 8 * 64 {
        let (rank, square) = (place / 64, place % 64);
        let mut words = [!(1 << square); 8];
        if square / 8 == rank {
            words[square % 8] = 0;
        }
        clear[rank][square] = Words::from_array(words);
        place += 1;
    }
    clear
};

/// A row, padded so that the same rank of 64 of them does not crowd into a few sets of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Padded(Row, #[expect(dead_code, reason = "it only takes up room")] u64);

/// By square, the rows of one group as they lie on its board.
struct Bench {
    /// The positions for which no move has been found yet.
    rest: [Padded; 64],
    /// Those of the targets that the slice holds as mirror images.
    turned: [Padded; 64],
}

thread_local! {
    static BENCH: RefCell<Box<Bench>> =
        RefCell::new(Box::new(Bench { rest: [Padded(EMPTY, 0); 64], turned: [Padded(EMPTY, 0); 64] }));
}

/// What is asked of the rows of a group. Each row comes with its number, and lies as the slice holds it.
pub trait Search {
    /// The words of a row that are to be searched. `near` has those in which the man may have a move to a change.
    fn words(&mut self, number: usize, near: u64) -> u64;

    /// Has these words fetched from memory, by [`touch`].
    fn touch(&self, number: usize, words: u64) -> u64;

    /// Writes the positions in these words for which a move is sought, and returns the words that have any. It need
    /// write only the ranks of those.
    fn begin(&mut self, number: usize, words: u64, rest: &mut Row) -> u64;

    /// Gets those for which none was found. Only the same `words` count.
    fn end(&mut self, number: usize, words: u64, rest: &Row);
}

impl Group {
    /// For each square, the words in which the man may have a move to one that has `changed`.
    pub fn words_near(&self, changed: &[u64]) -> Option<[u64; 64]> {
        let (mut words, mut with_news) = ([0; 64], 0);
        for square in squares(self.squares) {
            words[square] = changed[self.images[square].number()];
            with_news |= u64::from(words[square] != 0) << square;
        }
        if with_news == 0 {
            return None;
        }
        for square in squares(with_news & self.turned) {
            words[square] = self.images[square].symmetry().inverse().squares(words[square]);
        }
        let mut near = [0; 64];
        for line in lines(self.role).iter().filter(|line| line.squares & with_news != 0) {
            let on_line = squares(line.squares).fold(0, |all, square| all | words[square]);
            squares(line.squares).for_each(|square| near[square] |= on_line);
        }
        if self.role == Role::Knight {
            squares(with_news).for_each(|to| squares(jumps(to)).for_each(|from| near[from] |= words[to]));
        }
        for square in squares(self.members & self.turned) {
            near[square] = self.images[square].symmetry().squares(near[square]);
        }
        Some(near)
    }

    /// Seeks moves into `target`. `near` is as [`words_near`](Group::words_near) gives it.
    #[inline(always)]
    pub fn search(&self, target: Part, near: &[u64; 64], search: &mut impl Search) {
        BENCH.with_borrow_mut(|bench| {
            let (mut words, mut busy, mut held) = ([0; 64], 0, EMPTY);
            let mut begun = 0;
            for square in squares(self.members) {
                words[square] = search.words(self.images[square].number(), near[square]);
                begun |= u64::from(words[square] != 0) << square;
            }
            std::hint::black_box(
                squares(begun).fold(0, |all, square| all ^ search.touch(self.images[square].number(), words[square])),
            );
            for square in squares(begun) {
                let (image, rest) = (self.images[square], &mut bench.rest[square].0);
                let is_turned = self.turned >> square & 1 == 1;
                words[square] = search.begin(image.number(), words[square], if is_turned { &mut held } else { rest });
                busy |= u64::from(words[square] != 0) << square;
                if is_turned {
                    words[square] = turn_words(&held, words[square], image.symmetry().inverse(), rest);
                }
            }
            if busy == 0 {
                return;
            }
            self.strike_moves(target, busy, &words, bench);
            for square in squares(busy) {
                let (image, mut words, mut rest) = (self.images[square], words[square], &bench.rest[square].0);
                if self.turned >> square & 1 == 1 {
                    words = turn_words(rest, words, image.symmetry(), &mut held);
                    rest = &held;
                }
                search.end(image.number(), words, rest);
            }
        });
    }

    /// Strikes from the bench the positions that have a move into `target`, in these `words` of the `busy` squares.
    fn strike_moves(&self, target: Part, busy: u64, words: &[u64; 64], bench: &mut Bench) {
        let wanted = squares(busy).fold(0, |all, square| all | words[square]);
        let (mut targets, mut target_words) = ([&EMPTY; 64], [0; 64]);
        let reached = match busy.count_ones() {
            ..=FEW_SQUARES => squares(busy).fold(0, |all, square| all | reach(self.role, square, self.blocked)),
            _ => !0,
        };
        let mut touched = 0;
        for (square, spare) in
            bench.turned.iter_mut().enumerate().filter(|(square, _)| (self.squares & reached) >> square & 1 == 1)
        {
            let (number, symmetry) = (self.images[square].number(), self.images[square].symmetry());
            if symmetry == Symmetry::IDENTITY {
                target_words[square] = target.words[number] & wanted;
                if target_words[square] != 0 {
                    targets[square] = &target.rows[number];
                    touched ^= touch(targets[square], wanted);
                }
            } else if let words @ 1.. = target.words[number] & symmetry.squares(wanted) {
                spare.0 = EMPTY;
                target_words[square] = turn_words(&target.rows[number], words, symmetry.inverse(), &mut spare.0);
                targets[square] = &spare.0;
            }
        }
        std::hint::black_box(touched);
        if self.role == Role::Knight {
            let into = (0..64).fold(0, |all, square| all | u64::from(target_words[square] != 0) << square);
            for from in squares(busy) {
                let rest = &mut bench.rest[from].0;
                for to in squares(jumps(from) & into).filter(|&to| target_words[to] & words[from] != 0) {
                    rest.iter_mut().zip(targets[to]).for_each(|(rest, target)| *rest &= !target);
                }
            }
            return;
        }
        let (from, into) = (squares_by_rank(words), squares_by_rank(&target_words));
        for rank in ranks(wanted) {
            let has_moves = |line: &&Line| line.squares & from[rank] != 0 && line.squares & into[rank] != 0;
            for line in lines(self.role).iter().filter(has_moves) {
                self.sweep((line.first, line.last, line.step), rank, &targets, &mut bench.rest);
                self.sweep((line.last, line.first, line.step.wrapping_neg()), rank, &targets, &mut bench.rest);
            }
        }
    }

    #[inline(always)]
    fn sweep(
        &self,
        (first, last, step): (usize, usize, usize),
        rank: usize,
        targets: &[&Row; 64],
        rest: &mut [Padded; 64],
    ) {
        let (mut square, mut carried) = (first, targets[first & 63].rank(rank));
        loop {
            square = square.wrapping_add(step) & 63;
            let rest = &mut rest[square].0;
            rest.set_rank(rank, rest.rank(rank) & !carried);
            if square == last {
                break;
            }
            let clear = if self.blocked >> square & 1 == 1 { &Words::ZERO } else { &CLEAR[rank & 7][square] };
            carried = carried & *clear | targets[square].rank(rank);
        }
    }
}

/// Reads from each line of the cache that the row lies in. Many rows are then fetched from memory at once, and not one
/// after another as they are needed.
#[inline(always)]
pub fn touch(row: &Row, words: u64) -> u64 {
    ranks(words).fold(0, |all, rank| all ^ row[8 * rank])
}

/// For each rank of the white king, the squares whose `words` have any on that rank.
#[inline]
fn squares_by_rank(words: &[u64; 64]) -> [u64; 8] {
    let mut by_rank = [0; 8];
    for (eighth, words) in words.as_chunks::<8>().0.iter().enumerate() {
        // A byte for each rank, with a bit for each of these eight squares.
        let bytes = (0..8).fold(0, |bytes, square| bytes | crate::rows::live_ranks(words[square]) >> (7 - square));
        (0..8).for_each(|rank| by_rank[rank] |= (bytes >> (8 * rank) & 0xff) << (8 * eighth));
    }
    by_rank
}

/// Writes these `words` of a row as they lie on a turned board, and returns which they are there.
#[inline]
fn turn_words(row: &Row, words: u64, symmetry: Symmetry, into: &mut Row) -> u64 {
    if words.count_ones() <= FEW_WORDS {
        squares(words).for_each(|word| into[symmetry.index(word)] = symmetry.squares(row[word]));
    } else {
        *into = turned(row, symmetry);
    }
    symmetry.squares(words)
}
