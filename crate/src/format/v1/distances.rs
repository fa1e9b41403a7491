//! The codec for distances. A cell is nearly always one of the values around it, so the questions are
//! "is it the prediction?", then "is it this neighbour?", and only then "how far off is it?".

use shakmaty::{ByColor, Square};
use wide::u16x8;

use super::coder::Coder;
use super::distance_word::{Allowed, Around, LONGEST, Scratch};
use super::lanes::{Lanes, from_planes, lane_mask, numbers, plane};
use super::neighbours::Neighbours;
use super::target::{Rules, Target};
use crate::rows::{EMPTY, Row, Scores, either, except, zip_rows};

/// The contexts of questions about whole words and rows.
const WORD_QUESTION: usize = 0xe000;
const ROW_QUESTION: usize = 0xf000;

const ZEROS: Lanes = [u16x8::ZERO; 8];

/// Plies, by the square of the white king and then of the black king. A reader that needs only the first words stops
/// after them.
pub struct Distances(Vec<Lanes>);

/// The positions whose cells may not be lower than their distance, and those whose cells may not be higher.
struct Limits<'a> {
    planes: &'a [Row],
    no_lower: Row,
    no_higher: Row,
}

impl Limits<'_> {
    fn of(target: Option<&Target>) -> Limits<'_> {
        let Some(Target { scores, searched }) = target else {
            return Limits { planes: &[], no_lower: EMPTY, no_higher: EMPTY };
        };
        let exact = zip_rows(scores.decisive(), searched, |decisive, searched| decisive & !searched);
        // No reader takes a win for shorter than one ply.
        let long_wins = zip_rows(&scores.won(), &scores.at_least(2), |won, long| won & long);
        let or_exact = |row: &Row| zip_rows(row, &exact, |a, b| a | b);
        Limits { planes: scores.plies_planes(), no_lower: or_exact(&long_wins), no_higher: or_exact(&scores.lost()) }
    }

    fn bind(&self, word: usize) -> bool {
        self.no_lower[word] | self.no_higher[word] != 0
    }

    #[inline(always)]
    fn allow(&self, word: usize, prediction: &Lanes, allowed: &mut Allowed) {
        let plies = from_planes(self.planes.iter().rev().map(|plane| plane[word]));
        let mut fits = 0;
        for rank in 0..8 {
            let lowest = plies[rank] & lane_mask(self.no_lower[word], rank);
            let highest = plies[rank] | lane_mask(!self.no_higher[word], rank) & u16x8::splat(LONGEST);
            (allowed.lowest[rank], allowed.highest[rank]) = (lowest, highest);
            let is_within = prediction[rank].max(lowest).min(highest).simd_eq(prediction[rank]);
            fits |= u64::from(is_within.to_bitmask()) << (8 * rank);
        }
        allowed.misses = !fits;
    }
}

impl Distances {
    /// Codes the first so many `words`. The reference must have as many.
    #[inline(never)]
    pub(super) fn code<C: Coder>(
        coder: &mut C,
        rules: &Rules,
        reference: Option<&Distances>,
        target: Option<&Target>,
        words: usize,
    ) -> Distances {
        let limits = Limits::of(target);
        let like = reference.map_or(&[ZEROS; 64][..], |reference| &reference.0);
        let has_reference = usize::from(reference.is_some());
        if coder.tell(ROW_QUESTION | has_reference << 11, !C::READS && !(0..64).any(|word| limits.bind(word))) {
            return Distances(like.to_vec());
        }
        let (mut row, mut allowed, mut scratch) = (vec![ZEROS; words], Allowed::default(), Scratch::default());
        // Two bits for each word: 0 if no cell mattered, 1 if all were as predicted, 2 or 3 if a few or many were not.
        let mut effort = [0u8; 64];
        for word in 0..words {
            let near = Neighbours::of(word);
            let (earlier, rest) = row.split_at_mut(word);
            let (earlier, cells) = (if word == 0 { like } else { earlier }, &mut rest[0]);
            let efforts = effort[near.left] << 4 | effort[near.below] << 2 | effort[near.ahead];
            let context = WORD_QUESTION | usize::from(efforts) << 5 | has_reference << 4;
            if rules.legal[word] == 0 || coder.tell(context, !limits.bind(word)) {
                *cells = earlier[near.left];
                continue;
            }
            let around = Around {
                left: &earlier[near.left],
                below: &earlier[near.below],
                corner: &earlier[near.corner],
                ahead: &earlier[near.ahead],
                like: &like[word],
                like_left: &like[near.left],
                like_below: &like[near.below],
            };
            around.predict(cells);
            if !C::READS {
                limits.allow(word, cells, &mut allowed);
            }
            effort[word] = if coder.tell(context | 1 << 11, allowed.misses == 0) {
                1
            } else {
                let rules = (rules.legal[word], rules.in_check[word]);
                if around.code_cells(coder, cells, rules, &allowed, &mut scratch) < 8 { 2 } else { 3 }
            };
        }
        Distances(row)
    }

    pub fn words(&self) -> usize {
        self.0.len()
    }

    pub fn plies(&self, kings: ByColor<Square>) -> u16 {
        numbers(&self.0[usize::from(kings.white)])[usize::from(kings.black)] & LONGEST
    }

    /// The greatest of the cells.
    pub fn greatest(&self) -> u16 {
        let greater = |greatest: u16x8, &cells: &u16x8| greatest.max(cells & u16x8::splat(LONGEST));
        self.0.as_flattened().iter().fold(u16x8::ZERO, greater).reduce_max()
    }

    /// These distances for the wins and losses of `wdl`. The row must be whole.
    pub fn scores(&self, wdl: &Scores) -> Scores {
        let depth = u16::BITS - (self.greatest() | 1).leading_zeros();
        let bits = |bit| -> Row { std::array::from_fn(|word| plane(&self.0[word], bit)) };
        let mut planes: Vec<Row> = (0..depth).map(bits).collect();
        let wins_in_zero = planes.iter().fold(wdl.won(), |zero, plane| except(&zero, plane));
        planes[0] = either(&planes[0], &wins_in_zero);
        Scores::with_distances(&wdl.legal(), &wdl.won(), &wdl.lost(), planes.into_iter())
    }
}
