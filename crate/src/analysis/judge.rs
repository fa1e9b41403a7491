//! The result of a position or a move in a real game, reading as few tables as that allows.

use super::{Outcome, after};
use crate::{Ending, Metric, Prober, Result, TableId, Wdl};
use shakmaty::{Chess, Move, Position};

pub struct Judge<'a> {
    pub prober: &'a mut Prober,
    pub rule50: bool,
}

impl Judge<'_> {
    /// For the side to move, with the position's clock.
    pub fn position(&mut self, position: &Chess) -> Result<Outcome> {
        let wdl = self.prober.wdl(position)?;
        if !self.rule50 {
            return Ok(Outcome::from(wdl).without_rule50());
        }
        let clock_matters = matches!(wdl, Wdl::Win | Wdl::Loss) && position.halfmoves() > 0;
        let dtz = if clock_matters { self.prober.distance(position, Metric::Dtz)? } else { 0 };
        let late = dtz.unsigned_abs().saturating_add(position.halfmoves()) > 100;
        Ok(if late { Outcome::from(wdl).too_late() } else { wdl.into() })
    }

    /// For the side that plays it.
    pub fn played(&mut self, position: &Chess, played: Move) -> Result<Outcome> {
        let outcome = self.position(&after(position, played))?.reversed();
        Ok(if self.rule50 && position.halfmoves() >= 100 { outcome.too_late() } else { outcome })
    }

    /// A move with the best result: the quickest to mate or to zero the clock in a win, the slowest in a loss.
    pub fn best_move(&mut self, position: &Chess) -> Result<Option<Move>> {
        // Every move is tried before any failure is passed on, so that one round gathers all the pages.
        let moves = position.legal_moves();
        let ranks: Vec<_> = moves.iter().map(|&candidate| self.rank(position, candidate)).collect();
        let ranks: Vec<_> = ranks.into_iter().collect::<Result<_>>()?;
        Ok(moves.into_iter().zip(ranks).max_by_key(|&(_, rank)| rank).map(|(best, _)| best))
    }

    fn rank(&mut self, position: &Chess, candidate: Move) -> Result<(Outcome, i32)> {
        let (outcome, next) = (self.played(position, candidate)?, after(position, candidate));
        let plies = match candidate.is_zeroing() {
            _ if next.is_checkmate() => 0,
            true => 1,
            false => 1 + self.prober.distance(&next, Metric::Dtz)?.abs(),
        };
        Ok((outcome, if outcome > Outcome::Draw { -plies } else { plies }))
    }
}

/// The tables that judging a position and all its moves reads, each with what it `needs()`.
pub fn tables_to_judge(position: &Chess) -> impl Iterator<Item = TableId> {
    let table = |position: &Chess, metric| Ending::of(position).ok().filter(|ending| ending.men() > 2).map(|ending| ending.table(metric));
    let next = position.legal_moves().into_iter().filter(|m| m.is_zeroing() || position.castles().any());
    let tables = next.map(move |m| table(&after(position, m), if m.is_zeroing() { Metric::Wdl } else { Metric::Dtz }));
    [table(position, Metric::Dtz)].into_iter().chain(tables).flatten()
}
