//! The codec for distances. A cell is nearly always one of the values around it, so the questions are
//! "is it the prediction?", then "is it this neighbour?", and only then "how far off is it?".

use shakmaty::{ByColor, Square};
use wide::u16x8;

use super::cells::{Rules, Target};
use super::classes::Neighbours;
use super::coder::Coder;
use super::lanes::{Lanes, from_planes, lane_mask, numbers, plane};
use crate::rows::{EMPTY, Row, Scores, squares, zip_rows};

/// A distance has this many bits.
const DEPTH: u32 = 12;
const LONGEST: u16 = (1 << DEPTH) - 1;

/// Contexts below the first of these ask whether a cell is as predicted.
const NEIGHBOUR_QUESTION: usize = 0x8000;
const OFFSET_QUESTION: usize = 0xc000;
const WORD_QUESTION: usize = 0xe000;
const ROW_QUESTION: usize = 0xf000;

const ZEROS: Lanes = [u16x8::ZERO; 8];

/// Plies, by the square of the white king and then of the black king.
pub struct Distances(Box<[Lanes; 64]>);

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

    /// The lowest and highest value that each cell of a word may take.
    #[inline(always)]
    fn range(&self, word: usize) -> (Lanes, Lanes) {
        let plies = from_planes(self.planes.iter().rev().map(|plane| plane[word]));
        let lowest = std::array::from_fn(|rank| plies[rank] & lane_mask(self.no_lower[word], rank));
        let highest =
            std::array::from_fn(|rank| plies[rank] | lane_mask(!self.no_higher[word], rank) & u16x8::splat(LONGEST));
        (lowest, highest)
    }
}

/// The words around the one being coded. `like` is the same word of the reference row.
struct Around<'a> {
    left: &'a Lanes,
    below: &'a Lanes,
    corner: &'a Lanes,
    ahead: &'a Lanes,
    like: &'a Lanes,
    like_left: &'a Lanes,
    like_below: &'a Lanes,
}

impl Distances {
    #[inline(never)]
    pub(super) fn code<C: Coder>(
        coder: &mut C,
        rules: &Rules,
        reference: Option<&Distances>,
        target: Option<&Target>,
    ) -> Distances {
        let limits = Limits::of(target);
        let like = reference.map_or(&[ZEROS; 64], |reference| &*reference.0);
        let mut row: Box<[Lanes; 64]> = like.to_vec().try_into().expect("the length is right");
        let has_reference = usize::from(reference.is_some());
        if coder.tell(ROW_QUESTION | has_reference << 11, !C::READS && !(0..64).any(|word| limits.bind(word))) {
            return Distances(row);
        }
        // Two bits for each word: 0 if no cell mattered, 1 if all were as predicted, 2 or 3 if a few or many were not.
        let mut effort = [0; 64];
        for word in 0..64 {
            let near = Neighbours::of(word);
            let context = WORD_QUESTION
                | effort[near.left] << 9
                | effort[near.below] << 7
                | effort[near.ahead] << 5
                | has_reference << 4;
            if rules.legal[word] == 0 || coder.tell(context, !limits.bind(word)) {
                row[word] = row[near.left];
                continue;
            }
            let around = Around {
                left: &row[near.left],
                below: &row[near.below],
                corner: &row[near.corner],
                ahead: &row[near.ahead],
                like: &like[word],
                like_left: &like[near.left],
                like_below: &like[near.below],
            };
            let prediction = around.prediction();
            let (lowest, highest) = if C::READS { (ZEROS, ZEROS) } else { limits.range(word) };
            let fits = |rank: usize| prediction[rank].max(lowest[rank]).min(highest[rank]) == prediction[rank];
            (row[word], effort[word]) = if coder.tell(context | 1 << 11, !C::READS && (0..8).all(fits)) {
                (prediction, 1)
            } else {
                let range = (numbers(&lowest), numbers(&highest));
                let (cells, misses) =
                    around.code_cells(coder, &prediction, range, rules.legal[word], rules.in_check[word]);
                (cells, if misses < 8 { 2 } else { 3 })
            };
        }
        Distances(row)
    }

    pub fn plies(&self, kings: ByColor<Square>) -> u16 {
        numbers(&self.0[usize::from(kings.white)])[usize::from(kings.black)] & LONGEST
    }

    /// These distances for the wins and losses of `wdl`.
    pub fn scores(&self, wdl: &Scores) -> Scores {
        let used = self.0.as_flattened().iter().fold(u16x8::ZERO, |used, &cells| used | cells).reduce_max() & LONGEST;
        let planes = (0..u16::BITS - (used | 1).leading_zeros())
            .map(|bit| std::array::from_fn(|word| plane(&self.0[word], bit)));
        let mut planes: Vec<Row> = planes.collect();
        let wins_in_zero =
            planes.iter().fold(wdl.won(), |zero, plane| zip_rows(&zero, plane, |zero, plane| zero & !plane));
        planes[0] = zip_rows(&planes[0], &wins_in_zero, |a, b| a | b);
        wdl.clone().with_plies(planes.into_iter())
    }
}

/// `a + b − corner`, kept between `a` and `b`.
#[inline(always)]
fn gradient(a: u16x8, b: u16x8, corner: u16x8) -> u16x8 {
    (a + b).saturating_sub(corner).max(a.min(b)).min(a.max(b))
}

impl Around<'_> {
    /// The middle one of three guesses that a step changes here what it changed next door.
    #[inline(always)]
    fn prediction(&self) -> Lanes {
        std::array::from_fn(|rank| {
            let (left, below, like) = (self.left[rank], self.below[rank], self.like[rank]);
            let from_left = gradient(left, like, self.like_left[rank]);
            let from_below = gradient(below, like, self.like_below[rank]);
            gradient(left, below, self.corner[rank]).max(from_left.min(from_below)).min(from_left.max(from_below))
        })
    }

    /// Returns the word, and how many of its cells were not as predicted.
    #[inline(always)]
    fn code_cells<C: Coder>(
        &self,
        coder: &mut C,
        prediction: &Lanes,
        (lowest, highest): (&[u16; 64], &[u16; 64]),
        legal: u64,
        in_check: u64,
    ) -> (Lanes, u32) {
        // A rank of padding on either side spares the edges a test.
        let mut predicted = [0; 80];
        predicted[8..72].copy_from_slice(numbers(prediction));
        let mut cells = predicted;
        let contexts: Lanes = std::array::from_fn(|rank| {
            let shifted =
                |by: usize| u16x8::from(*predicted[8 * rank + by..].first_chunk::<8>().expect("within the padding"));
            let (own, like) = (prediction[rank], self.like[rank]);
            let facts = [
                (own.simd_eq(self.left[rank]), 12),
                (own.simd_eq(self.below[rank]), 11),
                (own.simd_eq(like), 10),
                (lane_mask(in_check, rank), 7),
                (like.simd_eq(self.like_left[rank]), 6),
                (like.simd_eq(self.like_below[rank]), 5),
                (own.simd_eq(self.ahead[rank]), 4),
                (own.simd_eq(shifted(9)), 3),
                (own.simd_eq(shifted(16)), 2),
                (own.simd_eq(self.corner[rank]), 1),
            ];
            facts.into_iter().fold(u16x8::ZERO, |context, (holds, bit)| context | holds & u16x8::splat(1 << bit))
        });
        let mut missed = 0u64;
        for square in squares(legal) {
            let (own, west, south) = (predicted[square + 8], cells[square + 7], cells[square]);
            let behind = missed.rotate_right((square as u32).wrapping_sub(8)) as usize;
            let context = usize::from(numbers(&contexts)[square])
                | (behind & 128) << 7
                | (behind & 1) << 13
                | usize::from(own == west) << 9
                | usize::from(own == south) << 8
                | (behind & 2) >> 1;
            let range = lowest[square]..=highest[square];
            if !coder.tell(context, range.contains(&own)) {
                let carried = |cell: u16, its_prediction: u16| own.wrapping_add(cell).wrapping_sub(its_prediction);
                let [left, below, like, ahead] =
                    [self.left, self.below, self.like, self.ahead].map(|word| numbers(word)[square]);
                let others = [
                    west,
                    south,
                    left,
                    below,
                    like,
                    carried(west, predicted[square + 7]),
                    carried(south, predicted[square]),
                    ahead,
                ];
                cells[square + 8] = code_miss(coder, own, others, range, context >> 7 & 1);
                missed |= 1 << square;
            }
        }
        (wide::bytemuck::cast(*cells[8..].first_chunk::<64>().expect("within the padding")), missed.count_ones())
    }
}

/// Codes a cell that is not the `predicted` value: first as one of the `others`, then by its offset.
#[inline(always)]
fn code_miss<C: Coder>(
    coder: &mut C,
    predicted: u16,
    others: [u16; 8],
    range: std::ops::RangeInclusive<u16>,
    in_check: usize,
) -> u16 {
    let equal_to = |value: u16| u16x8::from(others).simd_eq(u16x8::splat(value)).to_bitmask() as usize;
    let mut untried = !equal_to(predicted) & 0xff;
    while untried != 0 {
        let value = others[untried.trailing_zeros() as usize % 8];
        let same = equal_to(value);
        untried &= !same;
        let gap = usize::from(value.abs_diff(predicted) > 2) + usize::from(value.abs_diff(predicted) > 6);
        let rivals = (untried.count_ones() as usize).min(3);
        let context =
            NEIGHBOUR_QUESTION | same << 6 | rivals << 4 | gap << 2 | usize::from(value > predicted) << 1 | in_check;
        if coder.tell(context, range.contains(&value)) {
            return value;
        }
    }

    // Distances mostly keep their parity, so the offset is counted in steps of two.
    let wanted = predicted.clamp(*range.start(), (*range.end()).max(*range.start()));
    let [west, south, left, below, ..] = others.map(|value| value & LONGEST);
    let (low, high) = (west.min(south).min(left).min(below), west.max(south).max(left).max(below));
    let spread = [0, 4, 12].into_iter().filter(|&limit| high - low > limit).count();
    let question =
        |number: usize, detail: usize| OFFSET_QUESTION | number << 11 | detail << 5 | spread << 3 | in_check << 2;
    let parity = u16::from(predicted % 2 == 1)
        ^ u16::from(!coder.tell(question(0, usize::from(predicted % 2)), wanted % 2 == predicted % 2));
    let start = ((west + south + left + below + 2) / 4) & !1 | parity;
    let is_refused = |value: u16| usize::from(value == predicted || equal_to(value) != 0);
    let rises = coder.tell(
        question(1, is_refused(start) << 5 | usize::from(start.min(62) / 4) << 1 | usize::from(predicted >= start)),
        wanted >= start,
    );
    for step in 0..16 {
        let value = if rises { start + 2 * step } else { start.wrapping_sub(2 * step + 2) };
        let detail = usize::from(step) << 2 | usize::from(rises) << 1 | usize::from(value < 3);
        if is_refused(value) == 0 && coder.tell(question(2, detail), value == wanted) {
            return value;
        }
    }
    (0..DEPTH)
        .rev()
        .fold(0, |value, bit| value | u16::from(coder.tell(question(3, bit as usize), wanted >> bit & 1 != 0)) << bit)
}
