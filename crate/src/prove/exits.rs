//! The exits of a row in a game, and what they are worth.

use shakmaty::{Bitboard, Color};

use super::assumptions::Handicaps;
use super::guess::is_a_queen_ahead;
use super::sources::{Routes, Way};
use super::stand_in::{may_have_stalemates, stalemates};
use super::values::Play;
use crate::Result;
use crate::chess::{MoveKind, Placement};
use crate::rows::{BEST, Layers, Row, WordsOfRow, both, each_move, except, in_check, legal, moves, without_step_into};

impl Routes<'_> {
    /// Calls `play` with the moves that leave the slice. A quiet move does if it takes a man out of the range that it is
    /// assumed to keep.
    pub fn each_exit(&mut self, row: &Placement, turn: Color, play: Play<Self>) -> Result<()> {
        let (game, mut result) = (self.sources.game, Ok(()));
        let handicaps = &game.horizon.handicaps;
        let is_confined =
            handicaps.apply_to(row) && row.any(|man| man.color() == turn && handicaps.range(man) != Bitboard::FULL);
        // A prover that is a queen ahead has no need of its pawns, and every push would open a new family of slices.
        let rests_pawns = game.horizon.is_quick && turn == game.goal.prover && is_a_queen_ahead(game.goal, row);
        each_move(row, turn, is_confined, &mut |played| {
            if result.is_err() || (played.kind == MoveKind::Quiet && handicaps.loser(&played.to, !turn).is_none()) {
                return;
            }
            result = match played.promoted {
                _ if rests_pawns && matches!(played.kind, MoveKind::Push | MoveKind::Promotion) => Ok(()),
                Some(piece) => self.sources.promotion(played, piece).map_or(Ok(()), |played| play(self, &played)),
                None => play(self, played),
            };
        });
        result
    }

    /// Offers each position of a row the grades of its exits of the `wanted` kinds, for the side to move.
    pub fn best_exits(
        &mut self,
        (row, turn, legal): (&Placement, Color, &Row),
        wanted: fn(MoveKind) -> bool,
        best: &mut Layers,
    ) -> Result<()> {
        let (game, goal) = (self.sources.game, self.sources.game.goal);
        self.each_exit(row, turn, &mut |routes, played| {
            if wanted(played.kind) { routes.offer(played, turn, Way::after(row, turn, played), best) } else { Ok(()) }
        })?;
        if let Some(outside) = game.horizon.handicaps.king_out_of_range(!turn) {
            best.offer(BEST, &both(legal, &outside));
        }
        offer_avoided(&game.horizon.handicaps, (row, turn, legal), best);
        if turn != goal.attacker()
            && may_have_stalemates(row, turn)
            && let Some(saved) = stalemated((row, turn, legal))
        {
            best.offer(BEST, &saved);
        }
        Ok(())
    }
}

/// A quiet move into an avoided position ends the game, and so counts as an exit.
fn offer_avoided(handicaps: &Handicaps, (row, turn, legal): (&Placement, Color, &Row), best: &mut Layers) {
    if !handicaps.avoided.as_ref().is_some_and(|avoided| avoided.are_near(row)) {
        return;
    }
    if let Some((positions, BEST)) = handicaps.avoided_in(row, turn, None) {
        best.offer(BEST, &both(legal, positions));
    }
    for played in moves(row, turn, &|kind| kind == MoveKind::Quiet) {
        if let Some((positions, grade)) = handicaps.avoided_in(&played.to, !turn, None) {
            best.offer_before(BEST - grade, &played, turn, positions);
        }
    }
}

/// Where the side to move is stalemated, if that is anywhere.
pub fn stalemated((row, turn, legal_now): (&Placement, Color, &Row)) -> Option<Row> {
    let unless_blank = |positions: Row| Some(positions).filter(|positions| !positions.is_blank());
    let stuck = unless_blank(without_step_into(&legal(row, !turn), turn, legal_now))?;
    let stuck = unless_blank(except(&stuck, &in_check(row, turn)))?;
    unless_blank(stalemates(row, turn, &stuck))
}
