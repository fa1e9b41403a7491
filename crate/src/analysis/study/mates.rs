//! Whether one side mates within so many plies. It tries every move, which is quick for the few moves of a problem.
//! Tables of the distance to mate, where there are any, spare it the moves that are too slow.

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, Position};

use crate::answer::Values;
use crate::chess::{self, after};
use crate::prove::Avoided;
use crate::{ErrorCode, Metric, Result};

/// How many positions the check of one study may visit, which takes about a second, and how many it remembers.
const MOST_POSITIONS: usize = 3_000_000;
const MOST_REMEMBERED: usize = 200_000;
const FIFTY_MOVES: u32 = chess::FIFTY_MOVES as u32;

pub struct Mates<'a> {
    values: &'a mut dyn Values,
    rule50: bool,
    visited: usize,
    /// The error to end with, if pages of a table were lacking. Until then the search goes on, to learn of the others.
    lacking: Result<()>,
}

/// One question, and the answers that have been found on the way, by position, plies and plies on the clock.
struct Hunt<'a> {
    winner: Color,
    avoided: Option<&'a Avoided>,
    found: FxHashMap<(Chess, u32, u32), bool>,
}

impl<'a> Mates<'a> {
    pub fn new(values: &'a mut dyn Values, rule50: bool) -> Mates<'a> {
        Mates { values, rule50, visited: 0, lacking: Ok(()) }
    }

    pub fn is_exhausted(&self) -> bool {
        self.visited > MOST_POSITIONS
    }

    /// For each position, whether `winner` mates within so many plies and reaches none of the `avoided` positions.
    pub fn within(
        &mut self,
        positions: &[Chess],
        winner: Color,
        plies: u32,
        avoided: Option<&Avoided>,
    ) -> Result<Vec<Option<bool>>> {
        let mut hunt = Hunt { winner, avoided, found: FxHashMap::default() };
        // A line this long would overflow the stack, and no table has such a mate.
        let mates = positions.iter().map(|position| self.search(&mut hunt, position, plies.min(300))).collect();
        self.lacking.clone().map(|()| mates)
    }

    fn search(&mut self, hunt: &mut Hunt, position: &Chess, plies: u32) -> Option<bool> {
        self.visited += 1;
        let is_winners_turn = position.turn() == hunt.winner;
        let avoided = hunt.avoided.filter(|avoided| plies < 4 || !avoided.are_out_of_reach(position));
        let clock = if self.rule50 { position.halfmoves() } else { 0 };
        if avoided.is_some_and(|avoided| avoided.contains(position)) || clock > FIFTY_MOVES {
            return Some(false);
        } else if position.is_checkmate() {
            return Some(!is_winners_turn);
        } else if plies < 2 - u32::from(is_winners_turn) || clock == FIFTY_MOVES {
            return Some(false);
        }
        let clock = if clock + plies > FIFTY_MOVES && self.rule50 { clock + 1 } else { 0 };
        let key = (position.clone(), plies, clock);
        match (hunt.found.get(&key), if plies > 2 { self.distance(position, hunt.winner)? } else { None }) {
            (Some(&found), _) => return Some(found),
            (_, Some(distance)) if distance > plies => return Some(false),
            (_, Some(_)) if avoided.is_none() && clock == 0 => return Some(true),
            _ if self.is_exhausted() => return None,
            _ => {}
        }

        let mut nexts: Vec<_> = position.legal_moves().into_iter().map(|played| after(position, played)).collect();
        if is_winners_turn && plies > 2 {
            nexts.sort_by_cached_key(|next| (self.distance(next, hunt.winner).flatten(), next.legal_moves().len()));
        }
        let mut result = Some(!is_winners_turn && !nexts.is_empty());
        for next in &nexts {
            match self.search(hunt, next, plies - 1) {
                None => result = None,
                Some(mates) if mates == is_winners_turn => {
                    result = Some(mates);
                    break;
                }
                Some(_) => {}
            }
        }
        if let Some(mates) = result.filter(|_| plies > 2 && hunt.found.len() < MOST_REMEMBERED) {
            hunt.found.insert(key, mates);
        }
        result
    }

    /// The plies to the winner's mate if a table has the position, which is `u32::MAX` if there is no such mate. The
    /// outer `None` is for pages that are lacking.
    fn distance(&mut self, position: &Chess, winner: Color) -> Option<Option<u32>> {
        if position.is_game_over() {
            return Some(Some(if position.is_checkmate() && position.turn() != winner { 0 } else { u32::MAX }));
        }
        match self.values.distance(position, Metric::Dtm) {
            Ok(distance) => Some(distance.map(|distance| {
                let plies = if position.turn() == winner { distance.plies } else { -distance.plies };
                if plies > 0 { plies as u32 } else { u32::MAX }
            })),
            Err(error) if matches!(error.code, ErrorCode::TooManyMen | ErrorCode::MissingTable) => Some(None),
            Err(error) => {
                self.lacking = Err(error);
                None
            }
        }
    }
}
