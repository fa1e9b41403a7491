//! How a strong player chooses among moves that keep the same result.

use shakmaty::{Chess, Move, Position};

use super::rated::Rated;
use super::repetition::History;
use crate::search::{LONGEST_MATE, PAWN, Score, Search, Surroundings};

/// The positions that the search looks at, which takes some milliseconds, and how many of them it remembers.
const NODES: usize = 16_000;
const REMEMBERED: usize = 1 << 13;
/// A move that scores this much less than another gives material away.
const A_GIFT: Score = 2 * PAWN;
/// With so many plies on the clock, the winner takes the proof's quickest way to reset it, whatever that costs.
const PATIENCE: u32 = 24;

/// What the search thinks of each of these moves. A line that comes back to a position of the game is a draw.
pub fn scores(position: &Chess, history: &History, moves: &[&Rated]) -> Vec<Score> {
    let (mut search, played): (_, Vec<Move>) =
        (Search::new(REMEMBERED), moves.iter().map(|rated| rated.played).collect());
    search.set_past(history.positions());
    let opinions = search.rank((position, &played), (NODES, 10 * PAWN), Surroundings::NONE);
    played
        .iter()
        .filter_map(|&played| opinions.iter().find(|opinion| opinion.played == played))
        .map(|opinion| opinion.score)
        .collect()
}

/// The place of the move to play among winning moves, which are in the order of their pace.
///
/// The winner never goes back to a position of the game if he can help it. He takes the quickest mate that is known.
/// Where none is, he shortens the way to the next capture or pawn move, unless that way begins with a gift.
pub fn winning_move(position: &Chess, history: &History, moves: &[Rated]) -> usize {
    let is_new = |rated: &&Rated| history.occurrences(&rated.after) == 0;
    let mut fresh: Vec<&Rated> = moves.iter().filter(is_new).collect();
    let Some(&first) = fresh.first() else { return 0 };
    if first.mate.is_some() {
        fresh.retain(|rated| rated.pace == first.pace);
    }
    let quickest_quiet = fresh.iter().find(|rated| !rated.played.is_zeroing()).map(|rated| rated.pace);
    let makes_progress = |rated: &Rated| {
        rated.played.is_zeroing()
            || (Some(rated.pace) == quickest_quiet && (rated.pace == first.pace || position.halfmoves() < PATIENCE))
    };
    let scores = if fresh.len() > 1 { scores(position, history, &fresh) } else { vec![0] };
    let merit = |(rated, score): &(&Rated, Score)| match makes_progress(rated) {
        true => *score + if rated.pace == first.pace { PAWN / 4 } else { 0 },
        false if position.halfmoves() >= PATIENCE => Score::MIN,
        false if *score > LONGEST_MATE => *score - 1,
        false => *score - A_GIFT,
    };
    let (best, _) = fresh.into_iter().zip(scores).rev().max_by_key(merit).expect("there is a move");
    moves.iter().position(|rated| rated.played == best.played).expect("it is one of them")
}

/// In a draw or a loss, what the search holds against each move, beside the chance that the other side goes wrong.
/// A pawn counts as much as three mistakes in ten.
pub fn leanings(position: &Chess, history: &History, moves: &[&Rated]) -> Vec<f32> {
    // Being mated is little worse than being a queen down, and the distance to mate is weighed elsewhere.
    let scores: Vec<_> =
        scores(position, history, moves).into_iter().map(|score| score.clamp(-20 * PAWN, 20 * PAWN)).collect();
    let best = scores.iter().copied().max().unwrap_or(0);
    // The further behind a side is, the less a pawn matters.
    let pawn = (PAWN + (-best).max(0) / 2) as f32;
    scores.into_iter().map(|score| 0.3 * (score - best) as f32 / pawn).collect()
}
