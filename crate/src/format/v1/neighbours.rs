//! The words that a word is predicted from.

/// The earlier words that have the white king one step away. At the edge of the board another stands in.
#[derive(Clone, Copy)]
pub struct Neighbours {
    pub left: usize,
    pub below: usize,
    /// Below and to the left.
    pub corner: usize,
    /// Below and to the right.
    pub ahead: usize,
}

impl Neighbours {
    #[inline(always)]
    pub fn of(word: usize) -> Neighbours {
        static BY_WORD: [[u8; 4]; 64] = {
            let (mut near, mut word) = ([[0; 4]; 64], 1u8);
            while word < 64 {
                near[word as usize] = match (word / 8, word % 8) {
                    (0, _) => [word - 1; 4],
                    (_, 0) => [word - 8, word - 8, word - 8, word - 7],
                    (_, 7) => [word - 1, word - 8, word - 9, word - 8],
                    _ => [word - 1, word - 8, word - 9, word - 7],
                };
                word += 1;
            }
            near
        };
        let [left, below, corner, ahead] = BY_WORD[word].map(|near| usize::from(near % 64));
        Neighbours { left, below, corner, ahead }
    }
}
