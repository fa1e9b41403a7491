//! A solution from a proof, together with what other sources knew before it.

use shakmaty::{Chess, Color, Move, Position};

use super::choice::{BestMoveOptions, Choice, Style};
use super::rated::Rated;
use super::repetition::Win;
use super::rules::uci;
use super::solution::{KnownDistances, Solution, SolvedMove};
use crate::chess::after;
use crate::probe::{Distance, NoTables, Values};
use crate::prove::{Bounds, Finish, Mate, MoveBounds, Prover, SolveOptions};
use crate::{Metric, Result, Wdl};

impl Solution {
    /// What a prover has shown so far about the position that it was last given.
    pub fn of(prover: &Prover) -> Solution {
        Solution::proved(prover, None, &BestMoveOptions::default()).expect("with these options nothing is looked up")
    }

    /// The same together with what was `known`, for a game with a history, and with the chosen move first.
    pub fn proved(prover: &Prover, known: Option<&Solution>, options: &BestMoveOptions) -> Result<Solution> {
        let position = prover.position();
        let choice = Choice::new(position, options)?;
        let known_of = |played| known?.of_move(&uci(played));
        let bounds = prover.moves();
        let rate = |&MoveBounds { played, bounds, plies, score, .. }| Rated {
            score,
            ..Rated::new(played, after(position, played), bounds, plies)
        };
        let moves = bounds.iter().map(rate).collect();
        let moves =
            choice.steer(moves, &mut |position, winner, is_timed| win_in_proof(prover, position, winner, is_timed))?;
        let moves = moves.into_iter().map(|rated| match known_of(rated.played) {
            Some(known) => together(rated, known),
            None => rated,
        });
        let mate_of = |played: Move| bounds.iter().find(|other| other.played == played)?.mate;
        let moves = with_pace_of_mates(moves.collect(), mate_of);
        // Looking for traps takes a moment, so it waits until the bounds have come to rest.
        let moves = match prover.is_done() && (options.style == Style::Testing || options.finish >= Finish::Play) {
            true => choice.order(moves, options.style, &mut Presumed(prover))?,
            false => choice.order(moves, Style::Perfect, &mut NoTables)?,
        };
        let moves = moves.into_iter().map(|rated| {
            let mated = KnownDistances { dtz: Some(-1), dtm: None, mate_within: Some(0) };
            let proved = match mate_of(rated.played) {
                _ if rated.after.is_checkmate() => mated,
                Some(Mate { plies, is_shortest, is_in_time }) => KnownDistances {
                    dtz: None,
                    dtm: is_shortest.then(|| signed(plies - 1, rated.bounds.most < Wdl::Draw)),
                    mate_within: is_in_time.then(|| u32::from(plies) - 1),
                },
                None => KnownDistances::default(),
            };
            let distances = known_of(rated.played).map_or(proved, |known| known.distances.and(proved));
            (rated, distances)
        });
        let own = known.map_or((Bounds::WIDEST, KnownDistances::default()), |known| (known.bounds(), known.distances));
        let dtm = own.1.dtm.or(prover.shortest_mate().map(|plies| signed(plies, prover.bounds().least > Wdl::Draw)));
        let own = (own.0, KnownDistances { dtm, ..own.1 });
        let solution = Solution::new(position, own, moves.collect(), prover.is_assumed());
        Ok(Solution { stopped: prover.stopped().filter(|_| !solution.exact), ..solution })
    }
}

impl SolveOptions {
    /// Spares the prover what is `known` already, and the moves that a repetition decides. It finishes as the choice asks.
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
        Ok(SolveOptions { known, finish: options.finish, all_moves: self.all_moves || choice.may_repeat(), ..self })
    }
}

/// Lets the moves that keep a win or a loss go by their mates. The winner does so only if he is proved to have the time
/// for the quickest, and the loser only if the mate after each of his moves is known.
fn with_pace_of_mates(moves: Vec<Rated>, mate_of: impl Fn(Move) -> Option<Mate>) -> Vec<Rated> {
    let Some(best) = moves.iter().map(|rated| rated.bounds).min_by_key(|bounds| bounds.rank()) else { return moves };
    let mate = |rated: &Rated| {
        mate_of(rated.played)
            .filter(|_| !rated.is_steered && (rated.bounds.least > Wdl::Draw) == (best.least > Wdl::Draw))
    };
    let is_best = |rated: &Rated| rated.bounds.rank() == best.rank();
    let quickest = moves.iter().filter_map(|rated| Some((mate(rated)?.plies, !is_best(rated)))).min();
    let goes_by_mates = match best.least > Wdl::Draw {
        true => quickest.is_some_and(|(_, is_late)| !is_late),
        false => best.most == Wdl::Loss && moves.iter().all(|rated| mate(rated).is_some()),
    };
    let are_shortest =
        moves.iter().filter(|rated| is_best(rated)).all(|rated| mate(rated).is_some_and(|mate| mate.is_shortest));
    let paced = |rated: Rated| match mate(&rated).filter(|_| goes_by_mates) {
        // The search still chooses among the winner's equally quick moves.
        Some(mate) => rated.mating_in(mate.plies, are_shortest && best.most == Wdl::Loss),
        None => rated,
    };
    moves.into_iter().map(paced).collect()
}

/// The results of positions near a proved one, for finding traps. Whatever the other side is not proved to get, it is
/// presumed to miss.
struct Presumed<'a>(&'a Prover);

impl Values for Presumed<'_> {
    fn wdl(&mut self, position: &Chess) -> Result<Wdl> {
        let (bounds, _) = self.0.glance(position, false)?;
        let is_ours = position.turn() == self.0.position().turn();
        Ok(if is_ours { bounds.most } else { bounds.least })
    }

    fn distance(&mut self, _: &Chess, _: Metric) -> Result<Option<Distance>> {
        Ok(None)
    }
}

fn signed(plies: u16, wins: bool) -> i32 {
    if wins { plies.into() } else { -i32::from(plies) }
}

/// The win or the loss that these bounds prove, or else a draw.
fn win_of(bounds: Bounds) -> Wdl {
    if bounds.least > Wdl::Draw { bounds.least } else { bounds.most.min(Wdl::Draw) }
}

fn together(proved: Rated, known: &SolvedMove) -> Rated {
    let bounds = proved.bounds.within(known.bounds());
    let ways = [(proved.bounds, proved.plies), (known.bounds(), known.plies)].into_iter();
    let plies = ways.filter(|&(own, _)| win_of(own) == win_of(bounds)).filter_map(|(_, plies)| plies).min();
    Rated {
        is_steered: proved.is_steered,
        score: proved.score,
        ..Rated::new(proved.played, proved.after, bounds, plies)
    }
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
