//! The exits of a row in a game, and what they are worth.

use shakmaty::{Bitboard, Color, attacks};

use super::values::GameValues;
use crate::chess::{MoveKind, Placement};
use crate::rows::{King, Move, Scores, both, legal, moves};
use crate::solver::Start;
use crate::{Metric, Result};

impl GameValues<'_> {
    /// The moves that leave the slice. A quiet move does if it takes a man out of the range that it is assumed to keep.
    pub fn exits(&self, row: &Placement, turn: Color) -> Vec<Move> {
        let handicaps = &self.game.horizon.handicaps;
        let is_confined = row.any(|man| man.color() == turn && handicaps.range(man) != Bitboard::FULL);
        let mut exits = moves(row, turn, &|kind| kind != MoveKind::Quiet || is_confined);
        // The king cannot take a man that a pawn guards, which saves looking the result up.
        let pawns = row.men().iter().filter(|man| man.kind().piece() == (!turn).pawn());
        let guarded =
            pawns.fold(Bitboard::EMPTY, |guarded, pawn| guarded | attacks::pawn_attacks(!turn, pawn.square()));
        exits.retain(|played| match (played.kind, played.king) {
            (MoveKind::Quiet, _) => handicaps.loser(&played.to, !turn).is_some(),
            (_, King::LandsOn(square)) => !guarded.contains(square),
            _ => true,
        });
        exits
    }

    /// A row with the class of its best exit.
    pub fn start_with_classes(&self, row: &Placement, turn: Color) -> Result<Start> {
        let best = self.best_exit(row, turn, Metric::Wdl, |_| true)?;
        Ok(self.with_handicaps(row, turn, best))
    }

    /// A row with the distance by way of its best exit, if every guess turns out badly for the prover.
    pub fn start_with_distances(&self, row: &Placement, turn: Color) -> Result<Start> {
        let mut best = self.without_guesses(&self.best_exit(row, turn, Metric::Wdl, MoveKind::resets_clock)?, turn);
        // Any other move adds a ply to the distance after it, as all moves do in DTM.
        best.raise_to(&self.best_exit(row, turn, Metric::Dtm, |kind| !kind.resets_clock())?);
        let mut start = self.with_handicaps(row, turn, best);
        start.exits.add_ply();
        Ok(start)
    }

    fn best_exit(&self, row: &Placement, turn: Color, metric: Metric, wanted: fn(MoveKind) -> bool) -> Result<Scores> {
        let mut best = Scores::none();
        for played in self.exits(row, turn).iter().filter(|played| wanted(played.kind)) {
            best.raise_by(played, turn, &*played.value_after(turn, metric, &self.after(row, turn, played))?);
        }
        Ok(best)
    }

    fn with_handicaps(&self, row: &Placement, turn: Color, mut exits: Scores) -> Start {
        let (goal, legal) = (self.game.goal, legal(row, turn));
        if row.any(|man| man.kind().is_held() && man.color() == turn) {
            // The moves of a held piece are given up, but they are still legal, so they must leave no stalemate behind.
            exits.raise_to(&goal.settled(turn, &legal, false));
        }
        if let Some(outside) = self.game.horizon.handicaps.king_out_of_range(!turn) {
            exits.raise_to(&goal.settled(turn, &both(&legal, &outside), turn == goal.prover));
        }
        Start { legal, exits }
    }
}
