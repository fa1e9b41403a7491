//! The answer about a position that has no table: proved bounds for it and for each of its moves.

use serde::Serialize;
use shakmaty::Chess;

use super::category::Category;
use super::rules::LegalMove;
use crate::Result;
use crate::notation::write_fen;
use crate::prove::{Bounds, MoveBounds, Prover, SolveOptions, Stopped};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Solution {
    /// The position as it was understood.
    pub fen: String,
    /// The side to move gets at least this, with the position's clock applied.
    pub least: Category,
    /// It gets no more than this.
    pub most: Category,
    /// Whether the two bounds meet.
    pub exact: bool,
    /// The result if they do, and otherwise `unknown`.
    pub category: Category,
    /// Every legal move, best first. The first wins a proved win and holds a proved draw.
    pub moves: Vec<SolvedMove>,
    /// Whether the bounds rest on the caller's assumptions, and so need not hold in real chess.
    pub assumed: bool,
    /// Why the work ended without an exact result.
    pub stopped: Option<Stopped>,
}

/// A move. Its bounds and its outcome are for the side that plays it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct SolvedMove {
    pub uci: String,
    pub san: String,
    /// The position after the move.
    pub fen: String,
    /// A capture or a pawn move.
    pub zeroing: bool,
    pub least: Category,
    pub most: Category,
    /// The result if the bounds meet, and otherwise `unknown`.
    pub outcome: Category,
    /// If one side is proved to force mate, the plies that the proof takes to its next capture, pawn move or mate.
    /// It orders the moves, and is not a true distance: there may be a quicker way.
    pub plies: Option<u16>,
}

impl Solution {
    /// What a prover has shown so far about the position that it was last given.
    pub fn of(prover: &Prover) -> Solution {
        let (position, bounds) = (prover.position(), prover.bounds());
        let named = |MoveBounds { played, bounds, plies, .. }| {
            let LegalMove { uci, san, fen } = LegalMove::new(position, played);
            let (least, most, zeroing) = (bounds.least.into(), bounds.most.into(), played.is_zeroing());
            SolvedMove { uci, san, fen, zeroing, least, most, outcome: category(bounds), plies }
        };
        Solution {
            fen: write_fen(position),
            least: bounds.least.into(),
            most: bounds.most.into(),
            exact: bounds.is_exact(),
            category: category(bounds),
            moves: prover.moves().into_iter().map(named).collect(),
            assumed: prover.is_assumed(),
            stopped: prover.stopped().filter(|_| !bounds.is_exact()),
        }
    }
}

fn category(bounds: Bounds) -> Category {
    if bounds.is_exact() { bounds.least.into() } else { Category::Unknown }
}

/// Works on a position until all that was asked for is proved, or `is_time_up` says so, or no more can be done.
///
/// To see the bounds tighten, call [`Prover::start`] and [`Prover::step`] yourself, and [`Solution::of`] in between.
///
/// ```
/// use std::time::{Duration, Instant};
///
/// use endgame_tablebase::TableFiles;
/// use endgame_tablebase::answer::{Category, read_fen, solve};
/// use endgame_tablebase::prove::{Prover, SolveOptions};
///
/// // Three pawns against three: the breakthrough.
/// let position = read_fen("7k/ppp5/8/PPP5/8/8/8/7K w")?;
/// let mut options = SolveOptions::default();
/// options.all_moves = false;
/// let deadline = Instant::now() + Duration::from_secs(600);
///
/// let mut prover = Prover::new(TableFiles::default());
/// let solution = solve(&mut prover, &position, &options, &|| Instant::now() > deadline)?;
/// assert_eq!((solution.category, &*solution.moves[0].san), (Category::Win, "b6"));
/// # Ok::<(), endgame_tablebase::Error>(())
/// ```
pub fn solve(
    prover: &mut Prover,
    position: &Chess,
    options: &SolveOptions,
    is_time_up: &(dyn Fn() -> bool + Sync),
) -> Result<Solution> {
    prover.start(position, options)?;
    while prover.step(is_time_up)? {}
    Ok(Solution::of(prover))
}
