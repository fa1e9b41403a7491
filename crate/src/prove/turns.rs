//! Which game to work on next.

use super::attempt::{Attempt, rival_of};
use super::bottom_up::LARGE_ROWS;
use super::goal::Goal;
use super::hope::Hope;
use super::question::{Focus, Question};
use crate::Wdl;
use crate::search::PAWN;

/// Each level of hope multiplies a game's share of the work by this.
const SHARE_A_LEVEL: f64 = 3.0;
/// The share of a thorough game, beside that of a quick one with the same hope.
const THOROUGH_SHARE: f64 = 1.0 / 16.0;
/// An attacker with this much hope does not wait to see whether the defender holds.
const HOPE_THAT_DOES_NOT_WAIT: Hope = Hope(5);

/// Of the attempts that have something to do, the one that has had least of its share of the work. The games without
/// guesses have no hope to go by, and take their turns in order once the others are done.
pub fn next_turn(attempts: &[Attempt], question: &Question) -> Option<(usize, Focus)> {
    let queue = Queue { attempts, question, focuses: attempts.iter().map(|attempt| attempt.focus(question)).collect() };
    let ready = (0..attempts.len()).filter(|&index| queue.focuses[index].is_some());
    let places = ready.map(|index| (index, (!attempts[index].game.is_guided, queue.waits(index), queue.used(index))));
    let (next, _) = places.min_by(|a, b| a.1.partial_cmp(&b.1).expect("shares are numbers"))?;
    Some((next, queue.focuses.into_iter().nth(next)??))
}

struct Queue<'a> {
    attempts: &'a [Attempt],
    question: &'a Question,
    focuses: Vec<Option<Focus>>,
}

impl Queue<'_> {
    /// The latest guided attempt at a goal, if that is still needed.
    fn find(&self, goal: Goal) -> Option<usize> {
        let found = self.attempts.iter().rposition(|attempt| attempt.game.is_guided && attempt.game.goal == goal);
        found.filter(|_| self.question.needs(goal))
    }

    fn own_hope(&self, index: usize) -> f64 {
        self.focuses[index].as_ref().map_or(-1.0, |focus| f64::from(focus.hope.0))
    }

    /// The levels of hope that the search adds to a goal, or takes from it: one for each pawn by which the attacker
    /// seems to have more than a pawn and a half.
    fn by_search(&self, goal: Goal) -> f64 {
        let Some(score) = self.question.score(goal.attacker()) else { return 0.0 };
        let for_attack = (f64::from(score) / f64::from(PAWN) - 1.5).clamp(-2.0, 2.0);
        if goal.prover_attacks() { for_attack } else { -for_attack }
    }

    /// Rivals cannot both succeed, so each says something about the other. The one that has done more work knows better.
    fn hope(&self, index: usize) -> f64 {
        self.hope_by_slices(index) + self.by_search(self.attempts[index].game.goal)
    }

    fn hope_by_slices(&self, index: usize) -> f64 {
        let goal = self.attempts[index].game.goal;
        let rival = rival_of(self.attempts, goal)
            .filter(|_| self.question.needs(goal.rival()) && self.focuses[index].is_some());
        let Some(rival) = rival else { return self.own_hope(index) };
        let [weight, rivals_weight] = [index, rival].map(|index| self.attempts[index].work as f64 + 1.0);
        let by_rival = f64::from(Hope::HIGHEST.0) - self.own_hope(rival);
        (weight * self.own_hope(index) + rivals_weight * by_rival) / (weight + rivals_weight)
    }

    /// With large slices, an attack waits for the defender's first round. That is far cheaper, and mostly settles it.
    fn waits(&self, index: usize) -> bool {
        let game = &self.attempts[index].game;
        let is_starting = |rival: usize| {
            self.attempts[rival].game.horizon.is_quick
                && self.focuses[rival].is_some()
                && !self.attempts[rival].has_ended_a_round
        };
        game.is_guided
            && game.goal.prover_attacks()
            && game.first_size >= LARGE_ROWS
            && self.own_hope(index) < f64::from(HOPE_THAT_DOES_NOT_WAIT.0)
            && self.by_search(game.goal) < 1.0
            && self.find(game.goal.rival()).is_some_and(is_starting)
    }

    /// Its work, divided by its share. What a round is bound to do is charged in advance. So a game does not start on a
    /// large slice while another gets on with small ones, and a round that is of no use until it ends is not broken off.
    fn used(&self, index: usize) -> f64 {
        let Attempt { game, work, work_ahead, .. } = &self.attempts[index];
        if !game.is_guided {
            return 0.0;
        }
        // To show a draw takes both sides' games. So it is only as likely as the less likely of the two, which goes first.
        let partner =
            self.find(Goal { prover: !game.goal.prover, least: Wdl::Draw }).filter(|_| game.goal.least == Wdl::Draw);
        let hope = partner.map_or(self.hope(index), |partner| self.hope(partner).min(self.hope(index)));
        let is_easier = partner
            .is_some_and(|partner| self.focuses[partner].is_some() && self.own_hope(partner) < self.own_hope(index));
        let is_last_try = game.goal.prover_attacks() && self.own_hope(index) == f64::from(Hope::LOWEST.0);
        let share = SHARE_A_LEVEL.powf(hope - f64::from(is_easier || is_last_try))
            * if game.horizon.is_quick { 1.0 } else { THOROUGH_SHARE };
        // Every game is charged for a few slices in advance, or the least hopeful would have its turn at once.
        (work + work_ahead + 4 * game.first_size + 100) as f64 / share
    }
}
