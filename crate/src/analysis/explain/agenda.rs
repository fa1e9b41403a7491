//! Which of the wanted results the prover works on next, and for how long.

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, Position};

use crate::search::Key;

/// The least work that a question gets before the others have their turn, in rows. It grows with each pass.
const LEAST_PATIENCE: usize = 600;
const GROWTH: usize = 3;

/// Positions that differ only in their kings, so that one proof tells of them all whether the `winner` wins.
pub struct Batch {
    pub positions: Vec<Chess>,
    pub winner: Color,
}

#[derive(Default)]
pub struct Agenda {
    /// Every question gets a turn in each pass, so that a hard one does not keep the easy ones waiting.
    pass: u32,
    /// The pass in which each question is next due.
    due: FxHashMap<(Key, Color), u32>,
    is_any_put_off: bool,
}

impl Agenda {
    /// The first of the wanted results that is due, with those that are like it.
    pub fn next(&self, mut wanted: Vec<(Chess, Color)>) -> Option<Batch> {
        wanted.retain(|(position, winner)| {
            self.due.get(&(Key::of(position), *winner)).is_none_or(|&due| due <= self.pass)
        });
        let kind = |(position, winner): &(Chess, Color)| {
            let mut board = position.board().clone();
            position.board().kings().into_iter().for_each(|king| board.discard_piece_at(king));
            (board, position.turn(), *winner)
        };
        let first = kind(wanted.first()?);
        let positions = wanted.into_iter().filter(|other| kind(other) == first).map(|(position, _)| position);
        Some(Batch { positions: positions.collect(), winner: first.2 })
    }

    /// The rows that a batch may take in this pass, where the position's own proof has taken so many.
    pub fn patience(&self, own_work: usize) -> usize {
        LEAST_PATIENCE.max(own_work / 8).saturating_mul(GROWTH.saturating_pow(self.pass))
    }

    /// Puts a batch off until the next pass, or for ever if the prover can do no more for it.
    pub fn put_off(&mut self, batch: &Batch, is_for_ever: bool) {
        let due = if is_for_ever { u32::MAX } else { self.pass + 1 };
        self.due.extend(batch.positions.iter().map(|position| ((Key::of(position), batch.winner), due)));
        self.is_any_put_off |= !is_for_ever;
    }

    /// Begins the next pass, and says whether anything is left for it.
    pub fn begin_again(&mut self) -> bool {
        self.pass += 1;
        std::mem::take(&mut self.is_any_put_off)
    }
}
