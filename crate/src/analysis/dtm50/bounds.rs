//! Bounds on the DTM50 of some positions of a row, and how a solve tightens them.

use shakmaty::{ByColor, Color, Square};

use crate::chess::{FIFTY_MOVES, Placement};
use crate::rows::{EMPTY, Row, Scores, contains, squares};

/// The longest distance that cannot rest on an exit in doubt: a move, and then a mate that needs no reset of the clock.
pub const BEYOND_DOUBT: u16 = FIFTY_MOVES + 1;

/// Won or lost positions of one row, all with the same clock.
pub struct LongWins {
    pub placement: Placement,
    pub turn: Color,
    clock: u16,
    pub positions: Vec<LongWin>,
}

pub struct LongWin {
    kings: ByColor<Square>,
    pub least: u16,
    most: u16,
}

impl LongWins {
    /// Each position comes with a lower bound. That and the clock must add up to more than 100.
    pub fn new(
        (placement, turn, clock): (Placement, Color, u16),
        positions: impl Iterator<Item = (ByColor<Square>, u16)>,
    ) -> LongWins {
        let positions = positions.map(|(kings, least)| LongWin { kings, least, most: u16::MAX }).collect();
        LongWins { placement, turn, clock, positions }
    }

    /// The positions of a row that have a DTM above 100, with the clock at zero.
    pub fn in_row(placement: Placement, turn: Color, dtm: &Scores) -> LongWins {
        let long = dtm.at_least(FIFTY_MOVES + 1);
        let square = |number: usize| Square::new(number as u32);
        let in_word = |white| squares(long[white]).map(move |black| ByColor { white, black }.map(square));
        LongWins::new((placement, turn, 0), (0..64).flat_map(in_word).map(|kings| (kings, dtm.plies(kings))))
    }

    /// The greatest lower bound that is not yet known to be the value, and the delay of the solve that tests it.
    pub fn next_test(&self) -> Option<(u16, u16)> {
        let open = self.positions.iter().filter(|bounds| bounds.least < bounds.most);
        open.map(|bounds| bounds.least).max().map(|plies| (plies, plies.saturating_add(self.clock) - FIFTY_MOVES))
    }

    /// A longer delay never shortens a distance, and DTM50 is the distance with the shortest delay that meets the
    /// deadline. So a distance that meets it is an upper bound, and one that misses it is a lower bound.
    pub fn tighten(&mut self, distances: &Scores, delay: u16, is_exact: bool) {
        let deadline = delay + FIFTY_MOVES - self.clock;
        for LongWin { kings, least, most } in self.positions.iter_mut().filter(|bounds| bounds.least < bounds.most) {
            let plies = if contains(distances.decisive(), *kings) { distances.plies(*kings) } else { u16::MAX - 2 };
            // The winner mates in an odd number of plies, and the loser is mated in an even number.
            let rounding = (plies ^ *least) & 1;
            if plies > deadline {
                *least = (plies + rounding).max(*least);
            } else if is_exact || plies <= BEYOND_DOUBT {
                *most = (plies - rounding).min(*most);
            }
        }
    }

    /// `dtm` with the values that were found, or `None` if they change nothing.
    pub fn corrected(&self, dtm: &Scores) -> Option<Scores> {
        let mut slower = self.positions.iter().filter(|bounds| bounds.least != dtm.plies(bounds.kings)).peekable();
        slower.peek()?;
        let mut planes: Vec<Row> = dtm.plies_planes().to_vec();
        planes.resize(u16::BITS as usize, EMPTY);
        for LongWin { kings, least, .. } in slower {
            let (word, position) = (usize::from(kings.white), u32::from(kings.black));
            for (bit, plane) in planes.iter_mut().enumerate() {
                plane[word] = plane[word] & !(1 << position) | u64::from(least >> bit & 1) << position;
            }
        }
        Some(Scores::with_distances(&dtm.legal(), &dtm.won(), &dtm.lost(), planes.into_iter()))
    }
}
