//! One word of distances: what is predicted for it, and the questions about its cells.

use wide::u16x8;

use super::coder::Coder;
use super::lanes::{Lanes, lane_mask, numbers};

/// A distance has this many bits.
const DEPTH: u32 = 12;
pub const LONGEST: u16 = (1 << DEPTH) - 1;

/// Contexts below the first of these ask whether a cell is as predicted.
const NEIGHBOUR_QUESTION: usize = 0x8000;
const OFFSET_QUESTION: usize = 0xc000;

/// The bits of such a context that say which cells before it were not as predicted, and which are equal to it.
const MISSED_WEST: u16 = 1 << 14;
const MISSED_SOUTH: u16 = 1 << 13;
const MISSED_SOUTH_EAST: u16 = 1;
const EQUAL_WEST: u32 = 9;
const EQUAL_SOUTH: u32 = 8;
const IN_CHECK: u32 = 7;

/// The words around the one being coded. `like` is the same word of the reference row.
pub struct Around<'a> {
    pub left: &'a Lanes,
    pub below: &'a Lanes,
    pub corner: &'a Lanes,
    pub ahead: &'a Lanes,
    pub like: &'a Lanes,
    pub like_left: &'a Lanes,
    pub like_below: &'a Lanes,
}

/// The values that a writer may give the cells of a word. A reader leaves them at zero.
#[derive(Default)]
pub struct Allowed {
    pub lowest: Lanes,
    pub highest: Lanes,
    /// The cells whose prediction is not among them.
    pub misses: u64,
}

/// Room to work in. A rank of zeros before and after the cells spares the edges a test.
#[derive(Default)]
pub struct Scratch {
    predicted: [u16x8; 10],
    contexts: [u16x8; 10],
}

/// `a + b − corner`, kept between `a` and `b`.
#[inline(always)]
fn gradient(a: u16x8, b: u16x8, corner: u16x8) -> u16x8 {
    (a + b).saturating_sub(corner).max(a.min(b)).min(a.max(b))
}

impl Around<'_> {
    /// The middle one of three guesses that a step changes here what it changed next door.
    #[inline(always)]
    pub fn predict(&self, cells: &mut Lanes) {
        for (rank, cells) in cells.iter_mut().enumerate() {
            let (left, below, like) = (self.left[rank], self.below[rank], self.like[rank]);
            let from_left = gradient(left, like, self.like_left[rank]);
            let from_below = gradient(below, like, self.like_below[rank]);
            let from_corner = gradient(left, below, self.corner[rank]);
            *cells = from_corner.max(from_left.min(from_below)).min(from_left.max(from_below));
        }
    }

    /// Turns the prediction in `cells` into the word itself, and returns how many cells that changed.
    #[inline(always)]
    pub fn code_cells<C: Coder>(
        &self,
        coder: &mut C,
        cells: &mut Lanes,
        (legal, in_check): (u64, u64),
        allowed: &Allowed,
        scratch: &mut Scratch,
    ) -> u32 {
        self.set_contexts(cells, in_check, scratch);
        let cells: &mut [u16; 64] = wide::bytemuck::cast_mut(cells);
        let predicted: &[u16] = wide::bytemuck::cast_slice(&scratch.predicted);
        let contexts: &mut [u16] = wide::bytemuck::cast_slice_mut(&mut scratch.contexts);
        let (mut rest, mut misses) = (legal, 0);
        while let Some(square) = coder.first_no(rest, contexts.first_chunk().expect("it is longer"), allowed.misses) {
            let own = cells[square];
            let behind = |steps: usize| if square >= steps { cells[(square - steps) % 64] } else { 0 };
            let carried = |steps: usize| own.wrapping_add(behind(steps)).wrapping_sub(predicted[square + 8 - steps]);
            let [left, below, like, ahead] =
                [self.left, self.below, self.like, self.ahead].map(|word| numbers(word)[square]);
            let others = [behind(1), behind(8), left, below, like, carried(1), carried(8), ahead];
            let range = numbers(&allowed.lowest)[square]..=numbers(&allowed.highest)[square];
            let cell = code_miss(coder, own, others, range, (in_check >> square & 1) as usize);
            cells[square] = cell;

            for (steps, missed, equal) in [(1, MISSED_WEST, EQUAL_WEST), (8, MISSED_SOUTH, EQUAL_SOUTH)] {
                let is_equal = u16::from(predicted[square + 8 + steps] == cell);
                contexts[square + steps] = contexts[square + steps] & !(1 << equal) | is_equal << equal | missed;
            }
            contexts[square + 7] |= MISSED_SOUTH_EAST;
            (rest, misses) = (rest & !1 << square, misses + 1);
        }
        misses
    }

    /// The context of each cell as it is while all the cells before it are as predicted.
    #[inline(always)]
    fn set_contexts(&self, prediction: &Lanes, in_check: u64, scratch: &mut Scratch) {
        scratch.predicted[1..9].iter_mut().zip(prediction).for_each(|(padded, &rank)| *padded = rank);
        let predicted: &[u16] = wide::bytemuck::cast_slice(&scratch.predicted);
        for rank in 0..8 {
            let shifted = |by: usize| u16x8::from(*predicted[8 * rank + by..].first_chunk().expect("it is padded"));
            let (own, like) = (prediction[rank], self.like[rank]);
            let facts = [
                (own.simd_eq(self.left[rank]), 12),
                (own.simd_eq(self.below[rank]), 11),
                (own.simd_eq(like), 10),
                (own.simd_eq(shifted(7)), EQUAL_WEST),
                (own.simd_eq(shifted(0)), EQUAL_SOUTH),
                (lane_mask(in_check, rank), IN_CHECK),
                (like.simd_eq(self.like_left[rank]), 6),
                (like.simd_eq(self.like_below[rank]), 5),
                (own.simd_eq(self.ahead[rank]), 4),
                (own.simd_eq(shifted(9)), 3),
                (own.simd_eq(shifted(16)), 2),
                (own.simd_eq(self.corner[rank]), 1),
            ];
            let with = |context, (holds, bit): (u16x8, u32)| context | holds & u16x8::splat(1 << bit);
            scratch.contexts[rank] = facts.into_iter().fold(u16x8::ZERO, with);
        }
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
