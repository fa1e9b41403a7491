//! Positions in which exactly one move keeps the win or the draw, leaving the 50-move rule aside.

use crate::rows::{EMPTY, best_of, both, either, except, moves};
use crate::{Metric, Placement, Prober, Result, Row, RowReader, chess::after};
use shakmaty::{Chess, Color, Move, Position};

/// Those of `wanted` that have an only move. Each move is counted in the whole row at once, as far as two.
pub fn with_only_move(reader: &RowReader, placement: &Placement, turn: Color, wanted: &Row) -> Result<Row> {
    let scores = reader.scores(placement, turn, Metric::Wdl)?;
    let (won, mut once, mut left) = (scores.won(), EMPTY, except(wanted, &scores.lost()));
    // The king's steps are listed last. They stay within this row, and often leave nothing to read the others for.
    for candidate in moves(placement, turn, &|_| true).into_iter().rev() {
        if left == EMPTY {
            break;
        }
        let result = best_of(&[candidate], turn, Metric::Wdl, reader)?;
        let keeps = either(&result.won(), &except(result.safe(), &won));
        left = except(&left, &both(&once, &keeps));
        once = either(&once, &keeps);
    }
    Ok(both(&left, &once))
}

/// The first move that keeps the result.
pub fn keeping_move(prober: &mut Prober, position: &Chess) -> Result<Option<Move>> {
    let result = (prober.wdl(position)? as i32).signum();
    for candidate in position.legal_moves() {
        if (prober.wdl(&after(position, candidate))? as i32).signum() == -result {
            return Ok(Some(candidate));
        }
    }
    Ok(None)
}
