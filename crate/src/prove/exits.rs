//! The exits of a row in a game, and what they are worth.

use shakmaty::{Bitboard, Color, Role};

use super::hope::PROVED;
use super::sources::{Routes, Way};
use super::values::Play;
use crate::Result;
use crate::chess::{Kind, MoveKind, Placement};
use crate::rows::{
    BEST, Layers, Move, Row, WordsOfRow, both, each_move, either, except, in_check, legal, without_move, without_step_into,
};

/// With no more men than this beside the kings, every promotion is tried as it is. Their slices are few and small.
const MOST_MEN_WITHOUT_STAND_INS: usize = 2;

impl Routes<'_> {
    /// Calls `play` with the moves that leave the slice. A quiet move does if it takes a man out of the range that it is
    /// assumed to keep.
    pub fn each_exit(&mut self, row: &Placement, turn: Color, play: Play<Self>) -> Result<()> {
        let (game, mut result) = (self.sources.game, Ok(()));
        let handicaps = &game.horizon.handicaps;
        let is_confined = handicaps.apply_to(row) && row.any(|man| man.color() == turn && handicaps.range(man) != Bitboard::FULL);
        each_move(row, turn, is_confined, &mut |played| {
            if result.is_err() || (played.kind == MoveKind::Quiet && handicaps.loser(&played.to, !turn).is_none()) {
                return;
            }
            result = match played.promoted.filter(|_| self.has_stand_in(played)) {
                Some(man) if matches!(man.kind().role(), Role::Rook | Role::Bishop) => Ok(()),
                Some(man) if man.kind().role() == Role::Queen && turn != game.goal.prover => {
                    let to = played.to.without(man).with(man.kind().stand_in().on(man.square()));
                    play(self, &Move { to, ..*played })
                }
                _ => play(self, played),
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
        if turn != goal.attacker() {
            self.offer_stalemates((row, turn, legal), best);
        }
        Ok(())
    }

    /// Whether promotions to a rook and a bishop are left out beside this one.
    fn has_stand_in(&self, promotion: &Move) -> bool {
        let (horizon, after) = (&self.sources.game.horizon, &promotion.to);
        horizon.has_stand_ins
            && after.men().len() > MOST_MEN_WITHOUT_STAND_INS
            && !horizon.handicaps.apply_to(after)
            && !self.sources.tables.has_every_promotion(promotion)
    }

    /// Saves the defender, who is to move, where he is stalemated.
    ///
    /// Stalemate is the one thing in which a rook or a bishop can be better than a queen. So once there is a stand-in,
    /// no stalemate saves the prover, and its opponent is saved wherever either of those pieces would leave no move.
    fn offer_stalemates(&self, (row, turn, legal_now): (&Placement, Color, &Row), best: &mut Layers) {
        let stand_ins = row.men().iter().filter(|man| man.kind().is_stand_in()).count();
        if stand_ins > 0 && turn == self.sources.game.goal.prover {
            return;
        }
        let stuck = without_step_into(&legal(row, !turn), turn, legal_now);
        if stuck.is_blank() {
            return;
        }
        let stuck = except(&stuck, &in_check(row, turn));
        let with_stand_in_as = |role| {
            let real = row.map(|man| if man.kind().is_stand_in() { Kind::of(Role::of(role, turn)).on(man.square()) } else { man });
            without_move(&real, turn, &stuck)
        };
        let stalemates = match stand_ins {
            _ if stuck.is_blank() => return,
            0 => without_move(row, turn, &stuck),
            1 => either(&with_stand_in_as(Role::Rook), &with_stand_in_as(Role::Bishop)),
            _ => stuck,
        };
        if !stalemates.is_blank() {
            best.offer(PROVED, &stalemates);
        }
    }
}
