//! Which game to work on next.

use super::attempt::Attempt;
use super::goal::Goal;
use super::hope::Hope;
use super::question::{Question, Task};
use crate::Wdl;

/// Each level of hope multiplies a game's share of the work by this.
const SHARE_A_LEVEL: f64 = 3.0;

/// Of the attempts that have something to do, the one that has had least of its share of the work. The games without
/// guesses have no hope to go by, and take their turns in order once the others are done.
pub fn next_turn(attempts: &[Attempt], question: &Question) -> Option<(usize, Task)> {
    let tasks: Vec<_> = attempts.iter().map(|attempt| attempt.task(question)).collect();
    let own_hope = |index: usize| tasks[index].as_ref().map_or(-1.0, |task| f64::from(task.hope.0));
    let find = |goal: Goal| attempts.iter().rposition(|attempt| attempt.game.is_guided && attempt.game.goal == goal && question.needs(goal));

    // Rivals cannot both succeed, so each says something about the other. The one that has done more work knows better.
    let hope = |index: usize| match find(attempts[index].game.goal.rival()).filter(|_| tasks[index].is_some()) {
        Some(rival) => {
            let [weight, rivals_weight] = [index, rival].map(|index| attempts[index].work as f64 + 1.0);
            let by_rival = f64::from(Hope::HIGHEST.0) - own_hope(rival);
            (weight * own_hope(index) + rivals_weight * by_rival) / (weight + rivals_weight)
        }
        None => own_hope(index),
    };
    let used = |index: usize| {
        let Attempt { game, work, .. } = &attempts[index];
        // To show a draw takes both sides' games, so it is only as likely as the less likely of the two.
        let partner =
            find(Goal { prover: !game.goal.prover, least: Wdl::Draw }).filter(|_| game.goal.least == Wdl::Draw);
        let hope = partner.map_or(hope(index), |partner| hope(partner).min(hope(index)));
        // Every game is charged for a few slices in advance, or the least hopeful would have its turn at once.
        let charged = (work + 4 * game.first_size + 100) as f64;
        let own = own_hope(index);
        let is_easier = partner.is_some_and(|partner| own_hope(partner) < own && tasks[partner].is_some());
        let charged = charged * if is_easier { super::tune(22, 3) as f64 } else { 1.0 };
        let rival = find(game.goal.rival()).filter(|&rival| tasks[rival].is_some()).map(|rival| &attempts[rival]);
        let waits = game.goal.prover_attacks() && game.first_size >= 1000 && own < super::tune(23, 5) as f64 && rival.is_some_and(|rival| rival.rounds == 0);
        let charged = charged * if waits { 1e5 } else { 1.0 };
        let charged = charged * if game.horizon.has_stand_ins { 1.0 } else { super::tune(24, 4) as f64 };
        if game.is_guided { charged / (super::tune(16, 30) as f64 / 10.0).powf(hope) } else { f64::INFINITY }
    };
    let next = (0..tasks.len()).filter(|&index| tasks[index].is_some()).min_by(|&a, &b| used(a).total_cmp(&used(b)))?;
    Some((next, tasks.into_iter().nth(next)??))
}
