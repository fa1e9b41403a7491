//! Checks a strategy by playing it. This knows the rules of chess through shakmaty, and nothing of how a proof is found.

use std::collections::{HashMap, HashSet};

use shakmaty::fen::{Epd, Fen};
use shakmaty::{Chess, Color, EnPassantMode, Move, Position};

/// What a side says that it can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// It mates before the 50-move rule lets a draw be claimed.
    MatesInTime,
    Mates,
    IsNeverMated,
}

/// Chooses a move.
pub type Player<'a> = &'a mut dyn FnMut(&Chess) -> Move;

#[derive(Debug, PartialEq, Eq)]
pub enum Unproved {
    /// It has more positions than were allowed. The strategy held in all that were seen.
    TooLarge,
    Refuted(String),
}

fn refuted<T>(position: &Chess, why: &str) -> Result<T, Unproved> {
    Err(Unproved::Refuted(format!("{why} in {}", Fen::from_position(position, EnPassantMode::Legal))))
}

/// The position without its counters.
fn key(position: &Chess) -> Epd {
    Epd::from_position(position, EnPassantMode::Legal)
}

pub struct Checker<'a> {
    pub side: Color,
    pub claim: Claim,
    pub strategy: Player<'a>,
}

impl Checker<'_> {
    /// Plays one game, of at most so many plies if the claim is only to hold.
    pub fn play(&mut self, start: &Chess, defence: Player, plies_to_hold: usize) -> Result<(), Unproved> {
        let (mut position, mut seen) = (start.clone(), HashSet::new());
        for plies in 0.. {
            if self.is_over(&position)? || (self.claim == Claim::IsNeverMated && plies == plies_to_hold) {
                break;
            }
            if self.claim == Claim::MatesInTime && position.halfmoves() >= 100 {
                return refuted(&position, "the 50-move rule ends the game");
            }
            if self.claim != Claim::IsNeverMated && !seen.insert(key(&position)) {
                return refuted(&position, "the play goes round in a circle");
            }
            let played = if position.turn() == self.side { (self.strategy)(&position) } else { defence(&position) };
            position = position.play(played).expect("the move is legal");
        }
        Ok(())
    }

    /// Plays against every defence, and returns how many positions that took.
    pub fn exhaust(&mut self, start: &Chess, most_positions: usize) -> Result<usize, Unproved> {
        let mut seen = HashMap::new();
        if self.claim != Claim::IsNeverMated {
            return self.longest(start, &mut seen, most_positions).map(|_| seen.len());
        }
        let mut waiting = vec![start.clone()];
        while let Some(position) = waiting.pop() {
            if seen.insert(key(&position), None).is_none() && !self.is_over(&position)? {
                waiting.extend(self.successors(&position));
            }
            if seen.len() > most_positions {
                return Err(Unproved::TooLarge);
            }
        }
        Ok(seen.len())
    }

    /// The most plies that the defence can make the strategy take to a capture, a pawn move or mate. `seen` has `None`
    /// for the positions of the line that led here.
    fn longest(
        &mut self,
        position: &Chess,
        seen: &mut HashMap<Epd, Option<u32>>,
        most: usize,
    ) -> Result<u32, Unproved> {
        let plies = match seen.get(&key(position)) {
            Some(Some(plies)) => *plies,
            Some(None) => return refuted(position, "the play goes round in a circle"),
            None if self.is_over(position)? => 0,
            None if seen.len() >= most => return Err(Unproved::TooLarge),
            None => {
                seen.insert(key(position), None);
                let mut plies = 0;
                for next in self.successors(position) {
                    let rest = self.longest(&next, seen, most)?;
                    plies = plies.max(if next.halfmoves() == 0 { 1 } else { 1 + rest });
                }
                seen.insert(key(position), Some(plies));
                plies
            }
        };
        if self.claim == Claim::MatesInTime && position.halfmoves() + plies > 100 {
            return refuted(position, "the 50-move rule ends the game");
        }
        Ok(plies)
    }

    fn successors(&mut self, position: &Chess) -> Vec<Chess> {
        let moves = if position.turn() == self.side {
            vec![(self.strategy)(position)]
        } else {
            position.legal_moves().to_vec()
        };
        moves.into_iter().map(|played| position.clone().play(played).expect("the move is legal")).collect()
    }

    /// Whether the claim has come true. It fails if the claim no longer can.
    fn is_over(&self, position: &Chess) -> Result<bool, Unproved> {
        match self.claim {
            _ if position.is_checkmate() && position.turn() == self.side => refuted(position, "it is mated"),
            _ if position.is_checkmate() => Ok(true),
            Claim::IsNeverMated => Ok(position.is_stalemate() || position.has_insufficient_material(!self.side)),
            _ if position.is_stalemate() || position.has_insufficient_material(self.side) => {
                refuted(position, "it cannot win")
            }
            _ => Ok(false),
        }
    }
}
