//! A distance for every position of a batch.

use std::hint::select_unpredictable;

use crate::rows::{Row, Words, WordsOfRow, keep_words};

/// Bit-sliced, with eight planes of each word side by side: the solver works on scattered words, and so
/// touches one cache line for each.
pub struct Plies {
    low: Vec<Words>,
    /// Eight more planes. Empty until a distance passes 255, which takes six men.
    high: Vec<Words>,
    /// The bits that any distance so far has.
    used: u16,
}

impl Plies {
    pub fn new(rows: usize) -> Plies {
        Plies { low: vec![Words::ZERO; rows * 64], high: Vec::new(), used: 0 }
    }

    pub fn set_row(&mut self, row: usize, planes: &[Row]) {
        for (bit, plane) in planes.iter().enumerate().filter(|(_, plane)| !plane.is_blank()) {
            self.make_room(1 << bit);
            let half = if bit < 8 { &mut self.low } else { &mut self.high };
            half[row * 64..].iter_mut().zip(plane).for_each(|(planes, &bits)| planes.as_mut_array()[bit % 8] = bits);
        }
    }

    pub fn planes(&self, row: usize) -> impl ExactSizeIterator<Item = Row> {
        (0..(u16::BITS - self.used.leading_zeros()) as usize).map(move |bit| {
            let half = &(if bit < 8 { &self.low } else { &self.high })[row * 64..][..64];
            std::array::from_fn(|word| half[word].as_array()[bit % 8])
        })
    }

    #[inline]
    pub fn not_zero(&self, row: usize, word: usize) -> u64 {
        let at = row * 64 + word;
        let planes = self.high.get(at).map_or(self.low[at], |&high| high | self.low[at]);
        planes.to_array().into_iter().fold(0, |any, plane| any | plane)
    }

    /// The positions whose distance is `ply`.
    #[inline(always)]
    pub fn exactly(&self, row: usize, word: usize, ply: u16) -> u64 {
        let at = row * 64 + word;
        let high = self.high.get(at).copied().unwrap_or(Words::ZERO);
        let differing = (self.low[at] ^ keep_words(ply.into(), 0)) | (high ^ keep_words(ply.into(), 1));
        !differing.to_array().into_iter().fold(0, |any, plane| any | plane)
    }

    /// The least distance among these positions.
    #[inline(always)]
    pub fn least(&self, row: usize, word: usize, mut positions: u64) -> u16 {
        let mut least = 0;
        let mut descend = |planes: &Words| {
            for plane in planes.as_array().iter().rev() {
                let lower = positions & !plane;
                least = least << 1 | u16::from(lower == 0);
                positions = select_unpredictable(lower == 0, positions, lower);
            }
        };
        self.high.get(row * 64 + word).into_iter().for_each(&mut descend);
        descend(&self.low[row * 64 + word]);
        least
    }

    #[inline(always)]
    pub fn record(&mut self, row: usize, word: usize, positions: u64, ply: u16) {
        self.make_room(ply);
        let write = |planes: &mut Words, half: usize| {
            *planes ^= (*planes ^ keep_words(ply.into(), half)) & Words::splat(positions);
        };
        write(&mut self.low[row * 64 + word], 0);
        if let Some(high) = self.high.get_mut(row * 64 + word) {
            write(high, 1);
        }
    }

    /// Makes the distance of these positions at least `ply`, and returns the least of them.
    #[inline(always)]
    pub fn raise(&mut self, row: usize, word: usize, positions: u64, ply: u16) -> u16 {
        self.make_room(ply);
        let mut enough = !0;
        let mut ascend = |planes: &Words, half: usize| {
            for (plane, needed) in planes.as_array().iter().zip(keep_words(ply.into(), half).to_array()) {
                enough = (enough & plane) | ((enough | plane) & !needed);
            }
        };
        ascend(&self.low[row * 64 + word], 0);
        self.high.get(row * 64 + word).into_iter().for_each(|high| ascend(high, 1));
        if positions & !enough == 0 {
            return self.least(row, word, positions);
        }
        self.record(row, word, positions & !enough, ply);
        ply
    }

    #[inline(always)]
    fn make_room(&mut self, ply: u16) {
        self.used |= ply;
        if ply > 255 && self.high.is_empty() {
            self.high = vec![Words::ZERO; self.low.len()];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_distances_above_255() {
        let mut plies = Plies::new(2);
        plies.record(1, 7, 0b001, 200);
        plies.record(1, 7, 0b010, 700);
        assert_eq!(plies.raise(1, 7, 0b110, 300), 300);
        assert_eq!([0b111, 0b110, 0b010].map(|among| plies.least(1, 7, among)), [200, 300, 700]);
        assert_eq!([200, 300, 700, 700 - 512].map(|ply| plies.exactly(1, 7, ply)), [0b001, 0b100, 0b010, 0]);
        assert_eq!(plies.planes(1).enumerate().map(|(bit, plane)| (plane[7] >> 1 & 1) << bit).sum::<u64>(), 700);
    }
}
