//! Rows of values, packed to be kept by the hundred thousand.
//!
//! In most words of a plane either no position has its bit set, or all do, or the bits are those of the plane before.
//! Two masks say which of these holds for each word, and only the other words are listed.

use crate::rows::{EMPTY, Row, Scores, WordsOfRow, keep_words, live_words, squares, zip_rows};

/// Some rows of the attacker's wins, with their classes or distances.
#[derive(PartialEq, Eq)]
pub struct Packed {
    words: Box<[u64]>,
    /// Where each row ends in `words`.
    ends: Box<[u32]>,
}

impl Packed {
    pub fn new(rows: impl Iterator<Item = Scores>) -> Packed {
        let (mut words, mut ends) = (Vec::new(), Vec::new());
        for scores in rows {
            let (legal, wins) = (scores.legal(), scores.decisive());
            pack(&mut words, wins, &legal, &EMPTY);
            let planes = scores.plies_planes();
            let count = planes.iter().rposition(|plane| !plane.is_blank()).map_or(0, |last| last + 1);
            words.push(count as u64);
            planes[..count].iter().fold(wins, |before, plane| {
                pack(&mut words, plane, wins, before);
                plane
            });
            ends.push(words.len() as u32);
        }
        Packed { words: words.into(), ends: ends.into() }
    }

    /// The values of one row, given whether the attacker is to move. The legal positions are not kept, since the rules
    /// give them.
    pub fn row(&self, row: usize, is_attackers_turn: bool, legal: &Row) -> Scores {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        let mut words = &self.words[start as usize..self.ends[row] as usize];
        let wins = unpack(&mut words, legal, &EMPTY);
        let (count, mut before) = (words[0], wins);
        words = &words[1..];
        let planes = (0..count).map(|_| {
            before = unpack(&mut words, &wins, &before);
            before
        });
        Scores::one_sided(is_attackers_turn, legal, &wins, planes)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Packed>() + size_of_val(&*self.words) + size_of_val(&*self.ends)
    }
}

/// A word in the first mask alone is as in `all`, and one in the second alone as in `before`. One in both is listed.
fn pack(words: &mut Vec<u64>, plane: &Row, all: &Row, before: &Row) {
    let unlike = |other: &Row| live_words(&zip_rows(plane, other, |a, b| a ^ b));
    let (live, unlike_all) = (live_words(plane), unlike(all));
    let listed = live & unlike_all & unlike(before);
    words.extend([live & !unlike_all | listed, live & unlike_all]);
    words.extend(squares(listed).map(|word| plane[word]));
}

fn unpack(words: &mut &[u64], all: &Row, before: &Row) -> Row {
    let (like_all, like_before) = (words[0], words[1]);
    let mut plane = EMPTY;
    for rank in 0..8 {
        plane.set_rank(
            rank,
            all.rank(rank) & keep_words(like_all, rank) | before.rank(rank) & keep_words(like_before, rank),
        );
    }
    let (listed, rest) = words[2..].split_at((like_all & like_before).count_ones() as usize);
    squares(like_all & like_before).zip(listed).for_each(|(word, &bits)| plane[word] = bits);
    *words = rest;
    plane
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::any_plane;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn rows_come_back_as_they_were(
            legal in any_plane(),
            won in any_plane(),
            planes in prop::collection::vec(any_plane(), 0..5),
        ) {
            let scores = Scores::with_distances(&legal, &won, &EMPTY, planes.into_iter());
            let packed = Packed::new([Scores::draws(&legal), scores.clone()].into_iter());
            prop_assert_eq!(packed.row(0, true, &legal).same_as(&Scores::draws(&legal)), crate::rows::FULL);
            prop_assert_eq!(packed.row(1, true, &legal).same_as(&scores), crate::rows::FULL);
        }
    }
}
