//! A search forwards from one position, for as long as it has lookups left.

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, Move, Position};

use crate::answer::{Category, ProbeOptions, verdict};
use crate::chess::{FIFTY_MOVES, after};
use crate::{Metric, Prober, Result, TableFiles};

/// A position that one side wins despite the 50-move rule and its clock.
#[derive(Clone, Copy)]
pub struct Value {
    pub winner: Color,
    /// Mate takes at least this many plies. The rule only helps the loser, so DTM is such a bound.
    pub least: u16,
}

pub struct Search {
    prober: Prober,
    options: ProbeOptions,
    lookups_left: usize,
    /// Whether a position, with a clock, is mate within some plies.
    known: FxHashMap<(Chess, u32, u16), bool>,
}

impl Search {
    pub fn new(tables: &TableFiles, lookups: usize) -> Search {
        let options = ProbeOptions { metrics: vec![Metric::Dtm], ..ProbeOptions::default() };
        Search { prober: Prober::over(tables), options, lookups_left: lookups, known: FxHashMap::default() }
    }

    /// `None` in a draw, which may be one by the 50-move rule.
    pub fn value(&mut self, position: &Chess) -> Result<Option<Value>> {
        self.lookups_left = self.lookups_left.saturating_sub(1);
        let verdict = verdict(&mut self.prober, position, &self.options)?;
        let least = verdict.dtm.unwrap_or(0).unsigned_abs() as u16;
        Ok(match verdict.category {
            Category::Win => Some(Value { winner: position.turn(), least }),
            Category::Loss => Some(Value { winner: !position.turn(), least }),
            _ => None,
        })
    }

    /// Whether `winner` mates within this many plies. `None` if the tables do not say, and the lookups have run out.
    pub fn mates_within(&mut self, position: &Chess, winner: Color, plies: u16) -> Result<Option<bool>> {
        let value = self.value(position)?.filter(|value| value.winner == winner && value.least <= plies);
        let Some(Value { least, .. }) = value else { return Ok(Some(false)) };
        if position.halfmoves() + u32::from(least) <= FIFTY_MOVES.into() || least == 0 {
            return Ok(Some(true));
        }
        let key = (position.clone(), position.halfmoves(), plies);
        if let Some(&mates) = self.known.get(&key) {
            return Ok(Some(mates));
        } else if self.lookups_left == 0 {
            return Ok(None);
        }
        // The winner needs one move that mates in time, and the loser one that does not.
        let wanted = position.turn() == winner;
        let mut mates = !wanted;
        for (_, next) in self.likely_first(position, winner)? {
            let Some(found) = self.mates_within(&next, winner, plies - 1)? else { return Ok(None) };
            if found == wanted {
                mates = wanted;
                break;
            }
        }
        self.known.insert(key, mates);
        Ok(Some(mates))
    }

    /// The moves of a won or lost position that leave it so, in the order of DTM, each with the position after it.
    pub fn likely_first(&mut self, position: &Chess, winner: Color) -> Result<Vec<(Move, Chess)>> {
        let mut moves = Vec::new();
        for played in position.legal_moves() {
            let next = after(position, played);
            if let Some(value) = self.value(&next)?.filter(|value| value.winner == winner) {
                moves.push((i32::from(value.least), played, next));
            }
        }
        moves.sort_by_key(|&(dtm, ..)| if position.turn() == winner { dtm } else { -dtm });
        Ok(moves.into_iter().map(|(_, played, next)| (played, next)).collect())
    }
}
