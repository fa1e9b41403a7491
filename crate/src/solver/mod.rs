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

mod group;
mod lines;
mod mover;
mod play;
mod plies;
mod position_set;
mod quiet_moves;
mod schedule;
mod slice;
mod start;
mod sweep;
mod values;
mod wins;

use shakmaty::{ByColor, Color};

pub(crate) use self::group::Image;
use self::mover::Mover;
pub(crate) use self::position_set::BATCH_ROWS;
use self::schedule::NEVER;
pub(crate) use self::slice::Slice;
use self::start::OnPly;
pub(crate) use self::start::{Start, Starts};
pub(crate) use self::values::SliceValues;
pub(crate) use self::wins::{Attack, Spot, Wins};
use crate::{Result, Scores};

/// The value of every position, with only the wins of these sides.
pub(crate) fn solve(winners: &[Color], slice: &Slice, start: Starts, on_ply: OnPly) -> Result<ByColor<SliceValues>> {
    let (mut white, mut black) = (Mover::new(slice, Color::White, start)?, Mover::new(slice, Color::Black, start)?);

    // White's wins rest only on Black's losses, and the other way round.
    for winner in winners {
        match winner {
            Color::White => retrograde(&mut white, &mut black, on_ply)?,
            Color::Black => retrograde(&mut black, &mut white, on_ply)?,
        }
    }
    Ok(ByColor { white, black }.map(Mover::into_values))
}

/// The same, as what `keep` makes of each batch of rows.
pub(crate) fn solve_for<T: Send>(
    winners: &[Color],
    slice: &Slice,
    start: Starts,
    on_ply: OnPly,
    keep: impl Fn(Vec<Scores>) -> T + Sync,
) -> Result<ByColor<Vec<T>>> {
    Ok(solve(winners, slice, start, on_ply)?.map(|values| values.into_batches(slice, &|_| true, &keep)))
}

/// Finds the wins of one side to move and the losses of the other.
fn retrograde(winners: &mut Mover, losers: &mut Mover, on_ply: OnPly) -> Result<()> {
    losers.find_mates_and_forced_exits(winners);
    let mut ply = 0;
    while ply != NEVER {
        let next_win = winners.find_wins(ply, losers);
        let next_loss = losers.find_losses(ply, winners);
        on_ply()?;

        // Distances have gaps: with nothing to follow up, skip to the ply of the next exit.
        ply = if losers.has_new_losses() { ply + 1 } else { next_win.min(next_loss) };
    }
    winners.finish_wins();
    losers.finish_losses();
    Ok(())
}
