//! A search of one ply, in every position of a row at once.

use std::sync::Arc;

use shakmaty::Color;

use super::legality::legal;
use super::moves::{Move, moves};
use super::row::zip_rows;
use super::scores::Scores;
use crate::chess::Placement;
use crate::{Metric, Result};

/// Gives the values of whole rows, with no right to take en passant.
pub trait RowValues {
    fn scores(&self, placement: &Placement, turn: Color, metric: Metric) -> Result<Arc<Scores>>;
}

/// The value of the best of these moves, wherever one of them is legal. Positions that are themselves
/// illegal may get any value.
pub fn best_of(candidates: &[Move], turn: Color, metric: Metric, values: &dyn RowValues) -> Result<Scores> {
    let best_valued_in = |table: Metric| -> Result<Option<Scores>> {
        let mut best = None;
        for played in candidates.iter().filter(|played| metric.after(played.kind) == table) {
            let after = played.value_after(turn, table, values)?;
            best.get_or_insert_with(Scores::none).raise_by(played, turn, &after);
        }
        Ok(best)
    };
    let mut ending_the_count = best_valued_in(Metric::Wdl)?;
    if metric == Metric::Wdl {
        return Ok(ending_the_count.unwrap_or_else(Scores::none));
    }
    ending_the_count.iter_mut().for_each(|best| best.wdl_to_cost(metric));
    let Some(mut best) = best_valued_in(metric)? else { return Ok(ending_the_count.unwrap_or_else(Scores::none)) };
    best.add_ply();
    ending_the_count.iter().for_each(|other| best.raise_to(other));
    Ok(best)
}

impl Move {
    /// The values after `turn` has played this move. Rows know nothing of en passant, so the right to it is settled
    /// here, where a double step gives it.
    pub fn value_after(&self, turn: Color, metric: Metric, values: &dyn RowValues) -> Result<Arc<Scores>> {
        let without_right = values.scores(&self.to, !turn, metric)?;
        let replies = self.en_passant_replies();
        if replies.is_empty() {
            return Ok(without_right);
        }
        let mut captures = best_of(&replies, !turn, metric, values)?;
        captures.retain(&without_right.legal());

        // Where the capture is the only move it is forced: the stalemate in the table is not on offer.
        let mut others = Scores::none();
        for reply in moves(&self.to, !turn, &|_| true) {
            others.raise_by(&reply, !turn, &Scores::draws(&legal(&reply.to, turn)));
        }
        let mut value = Scores::clone(&without_right);
        value.retain(&zip_rows(&others.legal(), &captures.legal(), |other, capture| other | !capture));
        value.raise_to(&captures);
        Ok(Arc::new(value))
    }
}
