//! A solution from a proof, together with what other sources knew before it.

use shakmaty::{Chess, Color, Move, Position};

use super::choice::{BestMoveOptions, Choice, Rated, Style};
use super::repetition::Win;
use super::rules::uci;
use super::solution::{KnownDistances, Solution, SolvedMove};
use crate::chess::after;
use crate::probe::NoTables;
use crate::prove::{Bounds, MoveBounds, Prover, SolveOptions};
use crate::{Result, Wdl};

impl Solution {
    /// What a prover has shown so far about the position that it was last given.
    pub fn of(prover: &Prover) -> Solution {
        Solution::proved(prover, None, &BestMoveOptions::default()).expect("without a history nothing is looked up")
    }

    /// The same together with what was `known`, for a game with a history, and with the chosen move first.
    pub fn proved(prover: &Prover, known: Option<&Solution>, options: &BestMoveOptions) -> Result<Solution> {
        let position = prover.position();
        let choice = Choice::new(position, options)?;
        let known_of = |played| known?.of_move(&uci(played));
        let rate =
            |MoveBounds { played, bounds, plies, .. }| Rated::new(played, after(position, played), bounds, plies);
        let moves = prover.moves().into_iter().map(rate).collect();
        let moves =
            choice.steer(moves, &mut |position, winner, is_timed| win_in_proof(prover, position, winner, is_timed))?;
        let moves = moves.into_iter().map(|rated| match known_of(rated.played) {
            Some(known) => together(rated, known),
            None => rated,
        });
        // Looking for traps takes a moment, so it waits until the bounds have come to rest.
        let style = if prover.is_done() { options.style } else { Style::Perfect };
        let moves = choice.order(moves.collect(), style, &mut NoTables)?.into_iter().map(|rated| {
            let mated = KnownDistances { dtz: Some(-1), dtm: None, mate_within: Some(0) };
            let by_rules = if rated.after.is_checkmate() { mated } else { KnownDistances::default() };
            let distances = known_of(rated.played).map_or(by_rules, |known| known.distances);
            (rated, distances)
        });
        let own = known.map_or((Bounds::WIDEST, KnownDistances::default()), |known| (known.bounds(), known.distances));
        let solution = Solution::new(position, own, moves.collect(), prover.is_assumed());
        Ok(Solution { stopped: prover.stopped().filter(|_| !solution.exact), ..solution })
    }
}

impl SolveOptions {
    /// Spares the prover what is `known` already, and the moves that a repetition decides.
    pub fn knowing(
        self,
        position: &Chess,
        known: Option<&Solution>,
        options: &BestMoveOptions,
    ) -> Result<SolveOptions> {
        let choice = Choice::new(position, options)?;
        let bounds_of = |played: Move| {
            // A win is of no use without a distance to make progress by.
            let is_playable = |solved: &&SolvedMove| {
                win_of(solved.bounds()) == Wdl::Draw || solved.plies.is_some() || solved.distances.mate_within.is_some()
            };
            let known = known.and_then(|known| known.of_move(&uci(played))).filter(is_playable);
            (played, known.map_or(choice.history.leaves(&after(position, played)), SolvedMove::bounds))
        };
        let known = position.legal_moves().into_iter().map(bounds_of).collect();
        // The first win that is proved may be one that a repetition spoils further on.
        Ok(SolveOptions { known, all_moves: self.all_moves || choice.may_repeat(), ..self })
    }
}

/// The win or the loss that these bounds prove, or else a draw.
fn win_of(bounds: Bounds) -> Wdl {
    if bounds.least > Wdl::Draw { bounds.least } else { bounds.most.min(Wdl::Draw) }
}

fn together(proved: Rated, known: &SolvedMove) -> Rated {
    let bounds = proved.bounds.within(known.bounds());
    let ways = [(proved.bounds, proved.plies), (known.bounds(), known.plies)].into_iter();
    let plies = ways.filter(|&(own, _)| win_of(own) == win_of(bounds)).filter_map(|(_, plies)| plies).min();
    Rated { is_steered: proved.is_steered, ..Rated::new(proved.played, proved.after, bounds, plies) }
}

fn win_in_proof(prover: &Prover, position: &Chess, winner: Color, is_timed: bool) -> Result<Win> {
    let (bounds, plies) = prover.glance(position, is_timed)?;
    let bounds = if position.turn() == winner { bounds } else { bounds.opposite() };
    Ok(match (bounds.least, plies) {
        (Wdl::Win, Some(plies)) => Win::In(plies.into()),
        (Wdl::CursedWin, Some(plies)) => Win::In(u32::from(plies) + 100),
        _ if bounds.most <= Wdl::Draw => Win::Never,
        _ => Win::Unknown,
    })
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
