//! What a question has been told of the distance to mate.

use shakmaty::{Chess, Color, Move, Position};

use super::question::{Case, Question, clock};
use crate::Wdl;
use crate::chess::{FIFTY_MOVES, after};

impl Question {
    /// Whether the position's own result is known, here or from elsewhere.
    pub fn has_verdict(&self) -> bool {
        self.open_result().is_none()
    }

    /// The side that is known to force mate.
    pub fn winner(&self) -> Option<Color> {
        let (turn, bounds) =
            (self.position.turn(), self.cases.iter().map(|case| self.open(case, self.position.turn())));
        let bounds = bounds.reduce(super::Bounds::or)?;
        let is_lost = bounds.most < Wdl::Draw && self.options.only_moves.is_none();
        if bounds.least > Wdl::Draw { Some(turn) } else { is_lost.then_some(!turn) }
    }

    /// The positions after the moves that this side is proved to win.
    pub fn won_positions(&self, winner: Color) -> Vec<Chess> {
        self.won_by(winner).filter_map(|case| Some(after(&self.position, case.played?))).collect()
    }

    /// Whether any of those has no bound on its mate.
    pub fn lacks_mates(&self) -> bool {
        self.winner().is_some_and(|winner| self.won_by(winner).any(|case| case.proved.mate().is_none()))
    }

    fn won_by(&self, winner: Color) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(move |case| case.proved.bounds(winner).least > Wdl::Draw)
    }

    /// The most plies that the winner takes to mate.
    pub fn longest_mate(&self) -> Option<u16> {
        let winner = self.winner()?;
        self.best(|case| case.proved.mate_of(winner).1).filter(|&plies| plies != u16::MAX)
    }

    /// The same, if he can do it no sooner.
    pub fn shortest_mate(&self) -> Option<u16> {
        let winner = self.winner()?;
        self.longest_mate().filter(|&most| self.best(|case| case.proved.mate_of(winner).0) == Some(most))
    }

    /// The distance of the move that the side to move would choose.
    fn best(&self, plies: impl Fn(&Case) -> u16) -> Option<u16> {
        let plies = self.cases.iter().map(plies);
        if self.winner()? == self.position.turn() { plies.min() } else { plies.max() }
    }

    /// The plies on the 50-move clock after a move. If a draw can be claimed before the move, they are past the limit.
    pub fn clock_after(&self, played: Move) -> u32 {
        let clock = clock(&self.position, &self.options);
        if played.is_zeroing() && clock < FIFTY_MOVES.into() { 0 } else { clock.saturating_add(1) }
    }

    /// Notes the bounds on one side's mate in the position after a move. An upper bound proves the win too.
    pub fn note_mate(&mut self, (played, winner): (Move, Color), least: u16, most: Option<u16>, is_in_time: bool) {
        let is_winners_move = winner == self.position.turn();
        let Some(case) = self.cases.iter_mut().find(|case| case.played == Some(played)) else { return };
        // Unless the move mates, the winner needs another.
        let least = if most == Some(0) { 0 } else { least.max(1 + u16::from(is_winners_move)) };
        case.proved.bound_mate(
            winner,
            least.saturating_add(1),
            most.map(|most| (most + 1, is_in_time || !self.options.rule50)),
        );
        if let Some(most) = most {
            let plies = if played.is_zeroing() || most == 0 { most.min(1) } else { most + 1 };
            case.proved.raise(winner, if is_in_time { Wdl::Win } else { Wdl::CursedWin }, plies);
        }
    }
}
