//! Retrograde analysis of one slice. Start reading here.
//!
//! In a slice some men move and the others stand fixed. A move that leaves the slice is an *exit*, and its value
//! is known beforehand. Then, ply by ply:
//!
//! - a position is **won in n** if it has a move to a loss in n − 1, or an exit that wins in n;
//! - a position is **lost** once it has no move to a position that is not yet won, and no exit saves it. It is
//!   lost in n if the last of those wins came at n − 1, unless an exit holds out longer.
//!
//! Whatever is left at the end is drawn. The solver knows nothing of metrics, pawns or castling: they only
//! decide which men are fixed and what the exits cost.

mod batch;
mod plies;
mod position_set;
mod quiet_moves;
mod schedule;
mod slice;

use shakmaty::{ByColor, Color};

pub(crate) use self::batch::Start;
use self::batch::{Batch, Outlook};
pub(crate) use self::slice::Slice;
use crate::{Result, Scores, parallel};

/// How many rows one task works on. No task writes to another's rows, so there are no locks.
const BATCH_ROWS: usize = 64;

/// The value of every position, row by row. `start` describes a row for one side to move.
pub(crate) fn solve(
    slice: &Slice,
    start: &(dyn Fn(usize, Color) -> Result<Start> + Sync),
    on_ply: &mut dyn FnMut(),
) -> Result<ByColor<Vec<Scores>>> {
    let set_up = |turn| -> Result<Vec<Batch>> {
        parallel::map(slice.batches(), |rows| Batch::new(rows, turn, start)).into_iter().collect()
    };
    let (mut white, mut black) = (set_up(Color::White)?, set_up(Color::Black)?);

    // White's wins rest only on Black's losses, and the other way round.
    retrograde(slice, &mut white, &mut black, on_ply);
    retrograde(slice, &mut black, &mut white, on_ply);

    let finish =
        |batches| parallel::map(batches, |batch: Batch| batch.into_scores(slice)).into_iter().flatten().collect();
    Ok(ByColor { white: finish(white), black: finish(black) })
}

/// Finds the wins of one side to move and the losses of the other.
fn retrograde(slice: &Slice, winners: &mut [Batch], losers: &mut [Batch], on_ply: &mut dyn FnMut()) {
    let mut losses = each(losers, |batch| batch.find_mates_and_forced_exits(slice, winners));
    let mut ply = 0;
    loop {
        let wins = each(winners, |batch| batch.find_wins(ply, slice, losses.has_news.then_some(losers)));
        losses = each(losers, |batch| batch.find_losses(ply, slice, wins.has_news.then_some(winners)));
        on_ply();

        // Distances have gaps: with nothing to follow up, skip to the ply of the next exit.
        ply = match wins.and(losses).next_due {
            _ if losses.has_news => ply + 1,
            Outlook::NEVER => break,
            due => due,
        };
    }
    winners.iter_mut().for_each(Batch::finish_wins);
    losers.iter_mut().for_each(Batch::finish_losses);
}

fn each(batches: &mut [Batch], step: impl Fn(&mut Batch) -> Outlook + Sync) -> Outlook {
    match batches {
        [only] => step(only),
        _ => parallel::map(batches, step).into_iter().fold(Outlook::QUIET, Outlook::and),
    }
}
