//! The codec for WDL: three black-and-white pictures, each predicted a whole word at a time.

use shakmaty::{Bitboard, ByColor, Square};

use super::coder::Coder;
use super::lanes::rank_from_planes;
use super::neighbours::Neighbours;
use super::target::{Rules, Target};
use crate::Wdl;
use crate::rows::{EMPTY, FULL, Row, Scores, WordsOfRow, live_ranks, squares, zip_rows};

/// Each picture matters only where those before it leave its question open.
pub struct Classes {
    lost: Row,
    won: Row,
    cursed: Row,
}

/// One picture to be coded.
struct Picture<'a> {
    /// 0 to 2: the top two bits of the contexts of its cells.
    number: usize,
    /// The cells that matter. The others take their prediction.
    open: Row,
    reference: Option<&'a Row>,
    /// A writer's cells that must be set, and those that must be clear.
    ones: Row,
    zeros: Row,
}

/// The contexts of questions about whole rows and words.
const RANK_QUESTION: usize = 0xc000;
const ROW_QUESTION: usize = 0xd800;
const WORD_QUESTION: usize = 0xe000;

/// For each number of cells, whether that is none, one, a few or many.
static SIZES: [u8; 65] = {
    let mut sizes = [3; 65];
    (sizes[0], sizes[1], sizes[2], sizes[3], sizes[4], sizes[5]) = (0, 1, 2, 2, 2, 2);
    sizes
};

impl Classes {
    pub(super) fn code<C: Coder>(
        coder: &mut C,
        rules: &Rules,
        reference: Option<&Classes>,
        target: Option<&Target>,
    ) -> Box<Classes> {
        let (won, lost, cursed, searched) = match target {
            Some(Target { scores, searched }) => (scores.won(), scores.lost(), scores.at_least(1), *searched),
            None => (EMPTY, EMPTY, EMPTY, EMPTY),
        };
        let mut code = |number, open: Row, reference, [ones, zeros]: [&dyn Fn(usize) -> u64; 2]| {
            let within = |cells: &dyn Fn(usize) -> u64| {
                if C::READS { EMPTY } else { std::array::from_fn(|word| cells(word) & open[word]) }
            };
            Picture { number, open, reference, ones: within(ones), zeros: within(zeros) }.code(coder, &rules.in_check)
        };
        // A searched position may be stored as anything up to its value.
        let stored_lost =
            code(0, rules.legal, reference.map(|row| &row.lost), [&|w| lost[w], &|w| !lost[w] & !searched[w]]);
        let unlost = zip_rows(&rules.legal, &stored_lost, |legal, lost| legal & !lost);
        let stored_won = code(1, unlost, reference.map(|row| &row.won), [&|w| won[w] & !searched[w], &|w| !won[w]]);
        let decisive = zip_rows(&rules.legal, &zip_rows(&stored_lost, &stored_won, |a, b| a | b), |a, b| a & b);
        let must_be_cursed = |w: usize| cursed[w] & (!stored_lost[w] | !searched[w]);
        let must_be_clean = |w: usize| !cursed[w] & (lost[w] | !searched[w]);
        let stored_cursed = code(2, decisive, reference.map(|row| &row.cursed), [&must_be_cursed, &must_be_clean]);
        Box::new(Classes { lost: stored_lost, won: stored_won, cursed: stored_cursed })
    }

    pub fn wdl(&self, kings: ByColor<Square>) -> Wdl {
        let has = |picture: &Row| Bitboard(picture[usize::from(kings.white)]).contains(kings.black);
        match (has(&self.lost), has(&self.won), has(&self.cursed)) {
            (true, _, false) => Wdl::Loss,
            (true, _, true) => Wdl::BlessedLoss,
            (false, false, _) => Wdl::Draw,
            (false, true, true) => Wdl::CursedWin,
            (false, true, false) => Wdl::Win,
        }
    }

    pub fn scores(&self, legal: &Row) -> Scores {
        let cursed = Some(self.cursed).filter(|cursed| !cursed.is_blank());
        Scores::with_distances(legal, &self.won, &self.lost, cursed.into_iter())
    }
}

fn majority(a: u64, b: u64, c: u64) -> u64 {
    (a & b) | (c & (a | b))
}

impl Picture<'_> {
    #[inline(never)]
    fn code<C: Coder>(&self, coder: &mut C, in_check: &Row) -> Row {
        // Most pictures are blank, full, or just like the reference.
        let likeness = match self.reference {
            None => 0,
            Some(row) if row.is_blank() => 1,
            Some(row) if row.iter().fold(!0, |all, word| all & word) == !0u64 => 2,
            Some(_) => 3,
        };
        let guesses = if likeness == 2 { [&FULL, &EMPTY] } else { [&EMPTY, &FULL] };
        for (index, guess) in guesses.into_iter().chain(self.reference.filter(|_| likeness == 3)).enumerate() {
            let fits = !C::READS && (0..64).fold(0, |wrong, word| wrong | self.misfits(word, guess[word])) == 0;
            if coder.tell(ROW_QUESTION | self.number << 9 | index << 7 | likeness << 5, fits) {
                return *guess;
            }
        }
        let (mut row, mut missed) = (EMPTY, 0u64);
        for word in 0..64 {
            let prediction;
            (row[word], prediction) = self.code_word(coder, word, &row, missed, in_check[word]);
            missed |= u64::from(row[word] != prediction) << word;
        }
        row
    }

    #[inline(always)]
    fn misfits(&self, word: usize, cells: u64) -> u64 {
        (self.ones[word] & !cells) | (self.zeros[word] & cells)
    }

    /// Returns the word and what was predicted for it. `missed` has the earlier words that were not as predicted.
    #[inline(always)]
    fn code_word<C: Coder>(&self, coder: &mut C, word: usize, row: &Row, missed: u64, in_check: u64) -> (u64, u64) {
        let near = Neighbours::of(word);
        let reference = self.reference.unwrap_or(&EMPTY);
        let (left, below) = if word == 0 { (reference[0], reference[0]) } else { (row[near.left], row[near.below]) };
        let (corner, ahead) = if word == 0 { (left, left) } else { (row[near.corner], row[near.ahead]) };
        // Three guesses that a step changes here what it changed next door.
        let from_left = majority(left, reference[word], !reference[near.left]);
        let from_below = majority(below, reference[word], !reference[near.below]);
        let prediction = majority(from_left, from_below, majority(left, below, !corner));
        let open = self.open[word];
        if open == 0 {
            return (prediction, prediction);
        }

        let like = if self.reference.is_some() { reference[word] } else { prediction };
        let size = |cells: u64| usize::from(SIZES[(cells & open).count_ones() as usize]);
        let was_missed = |near: usize| (missed >> near & 1) as usize;
        let context = WORD_QUESTION
            | self.number << 11
            | size(left ^ below) << 9
            | was_missed(near.left) << 8
            | was_missed(near.below) << 7
            | size(prediction ^ like) << 5
            | size(prediction) << 3
            | size(!prediction) << 1;
        if coder.tell(context, self.misfits(word, prediction) == 0) {
            return (prediction, prediction);
        }
        let nearest_blank = if 2 * (prediction & open).count_ones() > open.count_ones() { !0 } else { 0 };
        if (prediction ^ nearest_blank) & open != 0 && coder.tell(context | 1, self.misfits(word, nearest_blank) == 0) {
            return (nearest_blank, prediction);
        }

        let (west, south) = (prediction.rotate_left(1), prediction.rotate_left(8));
        let (east, north) = (prediction.rotate_right(1), prediction.rotate_right(8));
        let disputed = (left ^ below) | (prediction ^ like);
        let edges = (prediction ^ west) | (prediction ^ south);
        // A byte for each rank, with a bit for each of these that has an open cell there.
        let signs =
            [disputed, edges, prediction, in_check, prediction ^ like, left ^ ahead, prediction ^ north, !prediction];
        let signs = (0..8).fold(0, |all, bit| all | live_ranks(signs[bit] & open) >> bit);

        let (wrong, bound) = (self.misfits(word, prediction), self.ones[word] | self.zeros[word]);
        let mut missed = 0u64;
        for first in squares(live_ranks(open) >> 7) {
            // Even here most ranks are as predicted.
            let rank = 0xff << first;
            let context = RANK_QUESTION
                | self.number << 11
                | usize::from(missed & rank >> 8 != 0) << 10
                | usize::from(missed != 0) << 9
                | usize::from((signs >> first) as u8) << 1
                | usize::from(open & rank == rank);
            if coder.tell(context, wrong & rank == 0) {
                continue;
            }
            let around = [west, south, in_check, like, left, below, east, north, ahead];
            let contexts = rank_from_planes(around, first / 8) | rank_from_planes([prediction], first / 8) << 13u32;
            let last = 1 << (open & rank).ilog2();
            if !C::READS && open & rank & !bound == 0 {
                // A writer that has no choice in this rank makes the contexts of the loop below all at once. No question
                // then has to wait for the answer before it.
                missed |= wrong & rank;
                let (cells, after_a_miss) = (prediction ^ missed, (wrong & rank).wrapping_neg() ^ (wrong & rank));
                let behind = [cells.rotate_left(1), cells.rotate_left(8), after_a_miss, last];
                let contexts = contexts | rank_from_planes(behind, first / 8) << 9u32;
                for square in squares(open & rank) {
                    let context = self.number << 14 | usize::from(contexts.as_array()[square % 8]);
                    coder.tell(context, wrong >> square & 1 == 0);
                }
                continue;
            }
            for square in squares(open & rank) {
                let behind = (prediction ^ missed).rotate_right((square as u32).wrapping_sub(8)) as usize;
                let context = self.number << 14
                    | usize::from(contexts.as_array()[square % 8])
                    | (behind & 128) << 5
                    | (behind & 1) << 11
                    | usize::from(missed & rank != 0) << 10
                    | usize::from(1 << square == last) << 9;
                let answer = (bound >> square & 1 != 0).then_some(wrong >> square & 1 == 0);
                missed |= u64::from(!coder.ask(context, answer)) << square;
            }
        }
        (prediction ^ missed, prediction)
    }
}
