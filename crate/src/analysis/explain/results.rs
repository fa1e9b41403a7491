//! How an explanation asks for results.

use shakmaty::{Chess, Color, Position};

use crate::Wdl;
use crate::prove::Bounds;

/// Gives proved results, and takes a note of those that it lacks so that they can be got later.
///
/// Every question is put as "does this side win?", since that is half the work of telling three results apart.
pub trait Results {
    /// What is known for one side, without asking for more.
    fn known(&mut self, position: &Chess, side: Color) -> Bounds;

    /// Notes that it would help to know whether this side wins.
    fn want(&mut self, position: &Chess, winner: Color);

    /// `None` if it is not known.
    fn wins(&mut self, position: &Chess, side: Color) -> Option<bool> {
        let wins = is_win(self.known(position, side));
        if wins.is_none() {
            self.want(position, side);
        }
        wins
    }

    /// A win, a draw or a loss, if it is known which.
    fn score(&mut self, position: &Chess, side: Color) -> Option<Wdl> {
        match [side, !side].map(|side| self.wins(position, side)) {
            [Some(true), _] => Some(Wdl::Win),
            [_, Some(true)] => Some(Wdl::Loss),
            [Some(false), Some(false)] => Some(Wdl::Draw),
            _ => None,
        }
    }

    /// Whether a side is proved to get less than it `had`, which is a win or a draw.
    fn falls_short(&mut self, position: &Chess, side: Color, had: Wdl) -> bool {
        if had == Wdl::Win {
            self.wins(position, side) == Some(false)
        } else {
            self.wins(position, !side) == Some(true)
        }
    }

    /// Whether one side is proved to win just when the other has to move. The two positions differ in the turn alone.
    fn wins_by_zugzwang(&mut self, positions: [&Chess; 2], winner: Color) -> bool {
        let is_waiting = positions.map(|position| position.turn() != winner);
        let may = (0..2).all(|which| is_win(self.known(positions[which], winner)) != Some(!is_waiting[which]));
        may && positions.map(|position| self.wins(position, winner)) == is_waiting.map(Some)
    }

    /// Whether the side to move is proved to do better in the position after he has `passed`.
    fn is_zugzwang(&mut self, position: &Chess, passed: &Chess) -> bool {
        let side = position.turn();
        self.wins_by_zugzwang([position, passed], side) || self.wins_by_zugzwang([position, passed], !side)
    }
}

/// `None` if the bounds do not say.
pub fn is_win(bounds: Bounds) -> Option<bool> {
    (bounds.least == Wdl::Win || bounds.most < Wdl::Win).then_some(bounds.least == Wdl::Win)
}

/// The results of a position that have to be told apart, to say whether one side wins it.
pub fn whether_won(position: &Chess, winner: Color) -> Bounds {
    let within = Bounds { least: Wdl::Draw, most: Wdl::Win };
    if position.turn() == winner { within } else { within.opposite() }
}
