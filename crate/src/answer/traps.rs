//! How likely a person is to go wrong in a position, now or at their next move.
//!
//! The person is modelled as seeing one exchange and a mate in one, and otherwise as liking central squares,
//! checks and pawn moves. The tables say which of the moves that look fine to such a player are mistakes.

use shakmaty::{Chess, Move, Position, Role};

use super::{Values, verdict::result_by_rules};
use crate::Result;
use crate::chess::after;
use crate::probe::{covered, gather};
use crate::search::{self, PAWN, centrality};

/// How many of our moves, and of the sound replies to each, are followed two plies further.
const OUR_MOVES: usize = 6;
const REPLIES: usize = 3;
/// A mistake next move is worth less than one now, or the trap would be put off for ever.
const PATIENCE: f32 = 0.8;

/// Each position has the other side to move, and a bonus of its own. Gives the index of the one for which the
/// chance of a mistake and the bonus together are highest. If it `looks_ahead`, the move after the next counts too.
pub(super) fn hardest(
    values: &mut dyn Values,
    positions: &[&Chess],
    leanings: &[f32],
    looks_ahead: bool,
) -> Result<usize> {
    let problems = gather(positions.iter().map(|position| Problem::of(values, position)))?;
    let at_a_glance = problems.iter().zip(leanings).map(|(problem, leaning)| problem.difficulty() + leaning);
    let shortlist = highest(at_a_glance.collect(), OUR_MOVES);
    if !looks_ahead {
        return Ok(shortlist[0]);
    }
    let deeper = shortlist.iter().map(|&index| Ok(problems[index].difficulty_ahead(values)? + leanings[index]));
    Ok(shortlist[highest(gather(deeper)?, 1)[0]])
}

/// What the other side faces in one position.
struct Problem {
    /// The chance of a move that gives some of the result away.
    mistake: f32,
    /// The chance of each sound move, and the position after it.
    sound: Vec<(f32, Chess)>,
    /// Their result with best play: 1, 0 or -1.
    result: i32,
    pressure: f32,
}

impl Problem {
    fn of(values: &mut dyn Values, position: &Chess) -> Result<Problem> {
        let result = sign(values, position)?.unwrap_or(0);
        let mut problem = Problem { mistake: 0.0, sound: Vec::new(), result, pressure: 0.0 };
        if position.is_game_over() {
            return Ok(problem);
        }
        let replies = gather(position.legal_moves().into_iter().map(|play| {
            let next = after(position, play);
            let is_mistake = sign(values, &next)?.is_some_and(|ours| -ours < result);
            let gain = if is_mistake && has_mate(&next) { -100 } else { gain(play) - best_exchange(&next) };
            Ok((appeal(play, &next), gain, is_mistake, next))
        }))?;

        let best_gain = replies.iter().map(|&(_, gain, ..)| gain).max().unwrap_or(0);
        let weight = |appeal: f32, gain: i32| match best_gain - gain {
            0 => appeal,
            1 => appeal * 0.2,
            _ => appeal * 0.02,
        };
        let total: f32 = replies.iter().map(|&(appeal, gain, ..)| weight(appeal, gain)).sum();
        for (appeal, gain, is_mistake, next) in replies {
            let chance = weight(appeal, gain) / total;
            if is_mistake {
                problem.mistake += chance;
            } else {
                problem.pressure += chance * pressure(&next);
                problem.sound.push((chance, next));
            }
        }
        Ok(problem)
    }

    fn difficulty(&self) -> f32 {
        self.mistake + self.pressure
    }

    /// Adds the hardest problem that we can set after the likeliest sound replies.
    fn difficulty_ahead(&self, values: &mut dyn Values) -> Result<f32> {
        let likeliest = highest(self.sound.iter().map(|(chance, _)| *chance).collect(), REPLIES);
        let followed = gather(likeliest.into_iter().map(|index| {
            let (chance, position) = &self.sound[index];
            let next_problems = gather(position.legal_moves().into_iter().map(|play| {
                let next = after(position, play);
                let keeps_result = sign(values, &next)? == Some(self.result);
                Ok(if keeps_result { Problem::of(values, &next)?.difficulty() } else { 0.0 })
            }))?;
            Ok((*chance, next_problems.into_iter().fold(0.0, f32::max)))
        }))?;
        let weight: f32 = followed.iter().map(|(chance, _)| chance).sum();
        let ahead: f32 = followed.iter().map(|(chance, difficulty)| chance / weight * difficulty).sum();
        Ok(self.difficulty() + PATIENCE * (1.0 - self.mistake) * ahead)
    }
}

/// 1, 0 or -1 for the side to move, leaving the 50-move rule aside. `None` if no table holds the position.
fn sign(values: &mut dyn Values, position: &Chess) -> Result<Option<i32>> {
    let wdl = match result_by_rules(position) {
        Some(wdl) => Some(wdl),
        None => covered(values.wdl(position))?,
    };
    Ok(wdl.map(|wdl| (wdl as i32).signum()))
}

/// What the side to move has to work with where no trap is in sight: men on the board, the other king near
/// the edge, and its own king close by. It is small beside a real chance of a mistake.
fn pressure(position: &Chess) -> f32 {
    let board = position.board();
    let (Some(ours), Some(theirs)) = (board.king_of(position.turn()), board.king_of(!position.turn())) else {
        return 0.0;
    };
    if position.has_insufficient_material(position.turn()) {
        return 0.0;
    }
    let men = board.occupied().count() as f32;
    0.03 * men + 0.015 * (6 - centrality(theirs)) as f32 + 0.015 * (7 - ours.distance(theirs)) as f32
}

/// How much a move draws the eye, material aside.
fn appeal(play: Move, next: &Chess) -> f32 {
    let to_the_centre = centrality(play.to()) - play.from().map_or(0, centrality);
    let by_square = match play.role() {
        Role::Pawn => 2.0,
        Role::King | Role::Knight if to_the_centre > 0 => 2.0,
        Role::King | Role::Knight if to_the_centre < 0 => 0.5,
        _ => 1.0,
    };
    if next.is_check() { 1.5 * by_square } else { by_square }
}

fn worth(role: Role) -> i32 {
    search::worth(role) / PAWN
}

/// The pawns' worth of material that a move wins at once.
fn gain(play: Move) -> i32 {
    play.capture().map_or(0, worth) + play.promotion().map_or(0, |role| worth(role) - 1)
}

/// The most that the side to move wins by one capture or promotion, less the man if it can be taken back.
fn best_exchange(position: &Chess) -> i32 {
    let net = |play: Move| {
        let is_taken_back = after(position, play).capture_moves().iter().any(|reply| reply.to() == play.to());
        gain(play) - if is_taken_back { worth(play.promotion().unwrap_or(play.role())) } else { 0 }
    };
    position.legal_moves().into_iter().filter(|&play| gain(play) > 0).map(net).fold(0, i32::max)
}

fn has_mate(position: &Chess) -> bool {
    position.legal_moves().into_iter().any(|play| after(position, play).is_checkmate())
}

/// The indices of up to `count` highest values, highest first.
fn highest(mut values: Vec<f32>, count: usize) -> Vec<usize> {
    let mut indices = Vec::new();
    for _ in 0..count.min(values.len()) {
        let best = (0..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best });
        values[best] = f32::NEG_INFINITY;
        indices.push(best);
    }
    indices
}
