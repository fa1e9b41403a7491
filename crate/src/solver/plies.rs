//! A distance for every position of a row.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use wide::u64x2;

use crate::rows::{Row, WordsOfRow};

/// A row with any distance at all soon needs this many pairs of planes.
const LOW_PAIRS: usize = 2;
const HIGH_PAIRS: usize = u16::BITS as usize / 2 - LOW_PAIRS;

/// The distances are kept as planes, like those of [`Scores`](crate::Scores), in pairs that fill a SIMD register.
///
/// They are most of the memory of a build, so a row has only as many planes as its longest distance needs. Further
/// planes are added beside the old ones. Moving all of them to a larger block would leave gaps that nothing fits.
#[derive(Default)]
pub struct Plies {
    /// The solver works on scattered words, so the planes that it always needs lie side by side for each word.
    low: Option<Box<[[u64x2; LOW_PAIRS]; 64]>>,
    high: ArrayVec<Box<[u64x2; 64]>, HIGH_PAIRS>,
}

/// One pair of planes of a word in which every position has this distance.
#[inline(always)]
fn pair_of(ply: u16, pair: usize) -> u64x2 {
    const BY_BITS: &[u64x2; 4] =
        &[u64x2::ZERO, u64x2::from_array([!0, 0]), u64x2::from_array([0, !0]), u64x2::from_array([!0, !0])];
    BY_BITS[usize::from(ply) >> (2 * pair) & 3]
}

impl Plies {
    /// From planes, the lowest bit first.
    pub fn new(planes: &[Row]) -> Plies {
        let mut plies = Plies::default();
        for (bit, plane) in planes.iter().enumerate().filter(|(_, plane)| !plane.is_blank()) {
            plies.make_room(1 << bit);
            let set = |pair: &mut u64x2, &bits: &u64| pair.as_mut_array()[bit % 2] = bits;
            match (bit / 2, &mut plies.low) {
                (pair @ ..LOW_PAIRS, Some(low)) => {
                    low.iter_mut().zip(plane).for_each(|(low, bits)| set(&mut low[pair], bits))
                }
                (pair, _) => {
                    plies.high[pair - LOW_PAIRS].iter_mut().zip(plane).for_each(|(high, bits)| set(high, bits))
                }
            }
        }
        plies
    }

    /// The planes, the lowest bit first.
    pub fn planes(&self) -> impl ExactSizeIterator<Item = Row> {
        let pairs = if self.low.is_some() { LOW_PAIRS + self.high.len() } else { 0 };
        (0..2 * pairs).map(|bit| match (bit / 2, &self.low) {
            (pair @ ..LOW_PAIRS, Some(low)) => std::array::from_fn(|word| low[word][pair].as_array()[bit % 2]),
            (pair, _) => {
                let high = &self.high[pair - LOW_PAIRS];
                std::array::from_fn(|word| high[word].as_array()[bit % 2])
            }
        })
    }

    /// Frees the planes that the distances of these positions do not need.
    pub fn trim(&mut self, positions: &Row) {
        if positions.is_blank() {
            *self = Plies::default();
        }
        let used = |all, (&pair, &positions): (&u64x2, &u64)| all | pair & u64x2::splat(positions);
        while self.high.last().is_some_and(|high| high.iter().zip(positions).fold(u64x2::ZERO, used) == u64x2::ZERO) {
            self.high.pop();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.low.is_none()
    }

    /// Whether any position may have this distance.
    #[inline(always)]
    pub fn has_room(&self, ply: u16) -> bool {
        u32::from(ply) >> (2 * (LOW_PAIRS + self.high.len())) == 0
    }

    /// The positions whose distance is `ply`.
    #[inline(always)]
    pub fn exactly(&self, word: usize, ply: u16) -> u64 {
        let differing = |all, (pair, planes): (usize, u64x2)| all | planes ^ pair_of(ply, pair);
        let [even, odd] = self.of(word).enumerate().fold(u64x2::ZERO, differing).to_array();
        if self.has_room(ply) { !(even | odd) } else { 0 }
    }

    /// The positions whose distance is `ply` or more.
    #[inline(always)]
    pub fn at_least(&self, word: usize, ply: u16) -> u64 {
        // From the lowest plane to the highest, each difference overrules those before it.
        let compare = |enough: u64, plane: u64, needed: u64| (enough & plane) | ((enough | plane) & !needed);
        let enough = self.of(word).enumerate().fold(!0, |enough, (pair, planes)| {
            let (planes, needed) = (planes.to_array(), pair_of(ply, pair).to_array());
            compare(compare(enough, planes[0], needed[0]), planes[1], needed[1])
        });
        if self.has_room(ply) { enough } else { 0 }
    }

    /// The least distance among these positions.
    #[inline(always)]
    pub fn least(&self, word: usize, positions: u64) -> u16 {
        let narrow = |(least, positions): (u16, u64), plane: u64| {
            let lower = positions & !plane;
            (least << 1 | u16::from(lower == 0), select_unpredictable(lower == 0, positions, lower))
        };
        self.of(word)
            .map(u64x2::to_array)
            .rfold((0, positions), |found, [even, odd]| narrow(narrow(found, odd), even))
            .0
    }

    #[inline(always)]
    pub fn record(&mut self, word: usize, positions: u64, ply: u16) {
        if self.low.is_none() || !self.has_room(ply) {
            self.make_room(ply);
        }
        let write = |pair, planes: &mut u64x2| *planes ^= (*planes ^ pair_of(ply, pair)) & u64x2::splat(positions);
        if let Some(low) = &mut self.low {
            low[word].iter_mut().enumerate().for_each(|(pair, planes)| write(pair, planes));
        }
        self.high.iter_mut().zip(LOW_PAIRS..).for_each(|(high, pair)| write(pair, &mut high[word]));
    }

    /// The pairs of planes of one word, the lowest first.
    #[inline(always)]
    fn of(&self, word: usize) -> impl DoubleEndedIterator<Item = u64x2> {
        let low = self.low.as_ref().map_or(&[u64x2::ZERO; LOW_PAIRS], |low| &low[word]);
        low.iter().copied().chain(self.high.iter().map(move |high| high[word]))
    }

    #[cold]
    fn make_room(&mut self, ply: u16) {
        self.low.get_or_insert_with(|| Box::new([[u64x2::ZERO; LOW_PAIRS]; 64]));
        while !self.has_room(ply) {
            self.high.push(Box::new([u64x2::ZERO; 64]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rows::EMPTY;

    #[test]
    fn grows_to_hold_long_distances() {
        let mut plies = Plies::default();
        plies.record(7, 0b001, 3);
        assert_eq!([3, 4, 19].map(|ply| plies.at_least(7, ply)), [0b001, 0, 0]);
        plies.record(7, 0b010, 700);
        plies.record(7, 0b100, 300);
        assert_eq!([0b111, 0b110, 0b010].map(|among| plies.least(7, among)), [3, 300, 700]);
        assert_eq!([3, 300, 700, 700 - 512, 1027].map(|ply| plies.exactly(7, ply)), [0b001, 0b100, 0b010, 0, 0]);

        let planes: Vec<_> = plies.planes().collect();
        assert_eq!(planes.iter().enumerate().map(|(bit, plane)| (plane[7] >> 1 & 1) << bit).sum::<u64>(), 700);
        assert_eq!(Plies::new(&planes).at_least(7, 301), 0b010);

        let mut kept = EMPTY;
        kept[7] = 0b001;
        plies.trim(&kept);
        assert_eq!((plies.planes().len(), plies.least(7, 0b001)), (4, 3));
    }
}
