//! Chooses a move to play against a person.

use serde::Deserialize;
use shakmaty::{Chess, Position};

use super::{
    Category, MoveAnswer, ProbeOptions, Values, after,
    order::{Candidate, Choice},
    read_fen, traps,
};
use crate::{Metric, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// The first move of the answer, unless it would throw a win away by repetition.
    #[default]
    Perfect,
    /// Keeps the result too, and among such moves sets the hardest problems.
    Testing,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct BestMoveOptions {
    pub style: Style,
    /// The FENs of the game's earlier positions, in any order.
    pub history: Vec<String>,
    /// The same seed gives the same move.
    pub seed: u64,
    /// As in a probe, except that none means DTZ: a win needs some distance to make progress.
    pub metrics: Vec<Metric>,
    pub rule50: bool,
}

impl Default for BestMoveOptions {
    fn default() -> BestMoveOptions {
        let ProbeOptions { metrics, rule50, .. } = ProbeOptions::default();
        BestMoveOptions { style: Style::default(), history: Vec::new(), seed: 0, metrics, rule50 }
    }
}

/// A move that gives up none of the result, or `None` if there is no legal move.
pub fn best_move(values: &mut dyn Values, position: &Chess, options: &BestMoveOptions) -> Result<Option<MoveAnswer>> {
    let history = options.history.iter().map(|fen| read_fen(fen)).collect::<Result<Vec<Chess>>>()?;
    let mut probing = ProbeOptions { metrics: options.metrics.clone(), rule50: options.rule50, partial: false };
    if probing.metrics.iter().all(|&metric| metric == Metric::Wdl) {
        probing.metrics = vec![Metric::Dtz];
    }
    let choice = Choice::of(values, position, &probing)?;
    let Some(first) = choice.candidates.first() else { return Ok(None) };

    let game = Game { position, history: &history };
    let keeping: Vec<&Candidate> =
        choice.candidates.iter().filter(|other| other.outcome() == first.outcome()).collect();
    let mut rng = fastrand::Rng::with_seed(options.seed ^ u64::from(position.board().occupied()));
    let chosen = match options.style {
        Style::Perfect if first.outcome().is_winning() => game.quickest(&keeping)[0],
        Style::Perfect => first,
        // The loser cannot go wrong, so the test is to be beaten as fast as possible.
        Style::Testing if first.outcome().is_winning() => rng.choice(game.quickest(&keeping)).unwrap_or(first),
        Style::Testing => game.most_testing(values, &keeping, &mut rng)?,
    };
    Ok(Some(MoveAnswer::new(position, &choice, chosen, &probing)))
}

struct Game<'a> {
    position: &'a Chess,
    history: &'a [Chess],
}

impl Game<'_> {
    fn occurrences(&self, position: &Chess) -> usize {
        self.history.iter().filter(|earlier| *earlier == position).count()
    }

    /// Whether the move repeats a position for the third time, or lets the reply do so.
    fn allows_threefold(&self, candidate: &Candidate) -> bool {
        let is_third = |position: &Chess| self.occurrences(position) >= 2;
        let mut replies = candidate.after.legal_moves().into_iter();
        is_third(&candidate.after) || replies.any(|reply| is_third(&after(&candidate.after, reply)))
    }

    /// The best of the winning moves that no repetition spoils, or of them all if there is none. Never empty.
    fn quickest<'c>(&self, winning: &[&'c Candidate]) -> Vec<&'c Candidate> {
        let mut moves: Vec<_> = winning.iter().copied().filter(|candidate| !self.allows_threefold(candidate)).collect();
        if moves.is_empty() {
            moves = winning.to_vec();
        }
        let best = moves[0].score;
        moves.retain(|candidate| candidate.score == best);
        moves
    }

    /// In a draw or a loss: the move after which the other side is most likely to give something back.
    fn most_testing<'c>(
        &self,
        values: &mut dyn Values,
        keeping: &[&'c Candidate],
        rng: &mut fastrand::Rng,
    ) -> Result<&'c Candidate> {
        let best = keeping[0];
        let is_pressing =
            best.outcome() == Category::Draw && !self.position.has_insufficient_material(self.position.turn());
        if !is_pressing && let Some(draws) = keeping.iter().find(|candidate| self.occurrences(&candidate.after) >= 2) {
            return Ok(draws);
        }

        let leanings: Vec<f32> = keeping
            .iter()
            .map(|candidate| {
                let repeats = if is_pressing { self.occurrences(&candidate.after) } else { 0 };
                let ends_the_game = is_pressing && self.allows_threefold(candidate);
                // Scores differ by plies. A trap is worth shortening the defence for, but not by much.
                let plies_given_up = (best.score - candidate.score) as f32;
                0.02 * rng.f32()
                    - 0.25 * repeats as f32
                    - f32::from(u8::from(ends_the_game))
                    - 0.1 * f32::from(u8::from(candidate.play.is_capture()))
                    - 0.04 * plies_given_up
            })
            .collect();
        let positions: Vec<&Chess> = keeping.iter().map(|candidate| &candidate.after).collect();
        Ok(keeping[traps::hardest(values, &positions, &leanings)?])
    }
}
