//! A move as the choice sees it, whatever its source.

use shakmaty::{Chess, Move, Position};

use super::category::FIFTY_MOVES;
use super::repetition::{History, Steering, Win};
use crate::prove::Bounds;
use crate::search::Score;
use crate::{Result, Wdl};

/// A legal move, with what is proved of it for the side that plays it.
pub(super) struct Rated {
    pub played: Move,
    pub after: Chess,
    pub bounds: Bounds,
    /// If one side is proved to force mate: the plies to the next capture, pawn move or mate, this move included.
    pub plies: Option<u16>,
    /// Among moves with the same bounds, higher is better.
    pub pace: i32,
    /// The most plies to mate, this move included, if the pace is that of this mate.
    pub mate: Option<u16>,
    /// Whether that is the true distance.
    pub is_shortest: bool,
    /// What a longer search thinks of it.
    pub score: Option<Score>,
    /// Whether a repetition may change its result or delay its mate.
    pub is_steered: bool,
}

impl Rated {
    pub fn new(played: Move, after: Chess, bounds: Bounds, plies: Option<u16>) -> Rated {
        let pace =
            if bounds.least > Wdl::Draw { -i32::from(plies.unwrap_or(u16::MAX)) } else { plies.unwrap_or(0).into() };
        Rated { played, after, bounds, plies, pace, mate: None, is_shortest: false, score: None, is_steered: false }
    }

    /// The same, but with the pace of its mate. Any mate is quicker than none.
    pub fn mating_in(self, plies: u16, is_shortest: bool) -> Rated {
        let pace = if self.bounds.least > Wdl::Draw { i32::from(u16::MAX - plies) } else { plies.into() };
        Rated { pace, mate: Some(plies), is_shortest, ..self }
    }

    /// What is left of it in a game in which some positions have occurred twice.
    pub fn steered(self, position: &Chess, history: &History, steering: &mut Steering, rule50: bool) -> Result<Rated> {
        let (bounds, mover) = (self.bounds.within(history.leaves(&self.after)), position.turn());
        let wins = bounds.least > Wdl::Draw;
        if self.played.is_zeroing() || self.after.is_checkmate() || !(wins || bounds.most < Wdl::Draw) {
            let plies = self.plies.filter(|_| bounds == self.bounds);
            return Ok(Rated {
                is_steered: bounds != self.bounds,
                score: self.score,
                ..Rated::new(self.played, self.after, bounds, plies)
            });
        }
        let winners = if wins { bounds } else { bounds.opposite() };
        let (winners, plies) = match steering.win(&self.after, mover ^ !wins)? {
            Win::In(plies) => {
                let is_late = rule50 && self.after.halfmoves().saturating_add(plies) > FIFTY_MOVES;
                (
                    Bounds { least: if is_late { Wdl::CursedWin } else { winners.least }, ..winners },
                    Some(plies as u16 + 1),
                )
            }
            Win::Never => (Bounds::exact(Wdl::Draw), None),
            Win::Unknown => (Bounds { least: Wdl::Draw, ..winners }, None),
        };
        let bounds = if wins { winners } else { winners.opposite() };
        Ok(Rated { is_steered: true, score: self.score, ..Rated::new(self.played, self.after, bounds, plies) })
    }
}
