//! A distance for every position of a batch.

use crate::rows::{EMPTY, Row, WordsOfRow};

/// Enough for five men. A batch that meets a longer distance makes room for it.
const USUAL_DEPTH: usize = 8;

/// Bit-sliced, with the planes of each word side by side: the solver works on scattered words, and so
/// touches one cache line for each.
pub struct Plies {
    planes: Vec<u64>,
    depth: usize,
    /// The bits that any distance so far has.
    used: u16,
}

impl Plies {
    pub fn new(rows: usize) -> Plies {
        Plies { planes: vec![0; rows * 64 * USUAL_DEPTH], depth: USUAL_DEPTH, used: 0 }
    }

    pub fn set_row(&mut self, row: usize, planes: &[Row]) {
        for (bit, plane) in planes.iter().enumerate().filter(|(_, plane)| !plane.is_blank()) {
            self.make_room(1 << bit);
            let words = self.planes[row * 64 * self.depth..].chunks_exact_mut(self.depth);
            words.zip(plane).for_each(|(word, &bits)| word[bit] = bits);
        }
    }

    pub fn planes(&self, row: usize) -> impl ExactSizeIterator<Item = Row> {
        let words = &self.planes[row * 64 * self.depth..][..64 * self.depth];
        (0..self.used_depth()).map(move |bit| std::array::from_fn(|word| words[word * self.depth + bit]))
    }

    pub fn not_zero(&self, row: usize, word: usize) -> u64 {
        self.word(row, word).iter().fold(0, |any, plane| any | plane)
    }

    /// The least distance among these positions, and those that have it.
    #[inline]
    pub fn least(&self, row: usize, word: usize, mut positions: u64) -> (u16, u64) {
        let mut least = 0;
        for plane in self.word(row, word).iter().rev() {
            let lower = positions & !plane;
            least = least << 1 | u16::from(lower == 0);
            positions = std::hint::select_unpredictable(lower == 0, positions, lower);
        }
        (least, positions)
    }

    #[inline]
    pub fn record(&mut self, row: usize, word: usize, positions: u64, ply: u16) {
        self.make_room(ply);
        let used = self.used_depth();
        for (bit, plane) in self.planes[(row * 64 + word) * self.depth..][..used].iter_mut().enumerate() {
            *plane = *plane & !positions | positions & u64::from(ply >> bit & 1).wrapping_neg();
        }
    }

    /// Makes the distance of these positions at least `ply`, and returns the least of them.
    #[inline]
    pub fn raise(&mut self, row: usize, word: usize, positions: u64, ply: u16) -> u16 {
        self.make_room(ply);
        let longer = self.word(row, word).iter().enumerate().fold(0, |longer, (bit, plane)| {
            let set = u64::from(ply >> bit & 1).wrapping_neg();
            (longer & plane) | ((longer | plane) & !set)
        });
        if positions & !longer == 0 {
            return self.least(row, word, positions).0;
        }
        self.record(row, word, positions & !longer, ply);
        ply
    }

    #[inline]
    fn word(&self, row: usize, word: usize) -> &[u64] {
        &self.planes[(row * 64 + word) * self.depth..][..self.used_depth()]
    }

    fn used_depth(&self) -> usize {
        (u16::BITS - self.used.leading_zeros()) as usize
    }

    #[inline]
    fn make_room(&mut self, ply: u16) {
        self.used |= ply;
        if self.used_depth() > self.depth {
            self.deepen();
        }
    }

    #[cold]
    fn deepen(&mut self) {
        let (depth, added) = (self.depth, self.used_depth() - self.depth);
        let padded =
            self.planes.chunks(depth).flat_map(|word| word.iter().copied().chain(std::iter::repeat_n(0, added)));
        (self.planes, self.depth) = (padded.collect(), depth + added);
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
        assert_eq!(
            [0b111, 0b110, 0b010].map(|among| plies.least(1, 7, among)),
            [(200, 0b001), (300, 0b100), (700, 0b010)]
        );
    }
}
