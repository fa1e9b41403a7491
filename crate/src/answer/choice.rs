//! The choice of a move. The bounds say which moves are allowed, and the style only chooses among those.

use std::cmp::Reverse;

use serde::Deserialize;
use shakmaty::{Chess, Position};

use super::order::best_first;
use super::rated::Rated;
use super::repetition::{History, Source, Steering};
use super::{ProbeOptions, Values, judgement, read_fen, traps};
use crate::prove::{Bounds, Finish};
use crate::{Metric, Result, Wdl};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// The winner hurries, the loser holds out, and in a draw each side keeps its men and its chances.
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
    /// The one of the `metrics` that both sides play for, once the result is safe. Without it, the order is a probe's.
    pub order: Option<Metric>,
    pub rule50: bool,
    /// With [`Finish::Verdict`] the distances alone choose the move.
    pub finish: Finish,
}

impl Default for BestMoveOptions {
    fn default() -> BestMoveOptions {
        let ProbeOptions { metrics, rule50, .. } = ProbeOptions::default();
        BestMoveOptions {
            style: Style::default(),
            history: Vec::new(),
            seed: 0,
            metrics,
            order: None,
            rule50,
            finish: Finish::Bound,
        }
    }
}

impl BestMoveOptions {
    pub(crate) fn history_before(&self, position: &Chess) -> Result<History> {
        let earlier = self.history.iter().map(|fen| read_fen(fen)).collect::<Result<Vec<Chess>>>()?;
        Ok(History::new(&earlier, position))
    }
}

/// The position in which a move is to be chosen, and the game that has led to it.
pub(super) struct Choice<'a> {
    pub position: &'a Chess,
    pub history: History,
    pub options: &'a BestMoveOptions,
}

impl<'a> Choice<'a> {
    pub fn new(position: &'a Chess, options: &'a BestMoveOptions) -> Result<Choice<'a>> {
        Ok(Choice { position, history: options.history_before(position)?, options })
    }

    pub fn may_repeat(&self) -> bool {
        self.history.barred().next().is_some()
    }

    /// Applies the rule for repetitions to moves whose bounds know nothing of the game's past.
    pub fn steer(&self, moves: Vec<Rated>, source: Source) -> Result<Vec<Rated>> {
        if !self.may_repeat() {
            return Ok(moves);
        }
        let mut steering = Steering::new(&self.history, source);
        moves
            .into_iter()
            .map(|rated| rated.steered(self.position, &self.history, &mut steering, self.options.rule50))
            .collect()
    }

    /// Puts the moves in the order of their bounds and their pace, and then the one that is chosen first.
    pub fn order(&self, moves: Vec<Rated>, style: Style, values: &mut dyn Values) -> Result<Vec<Rated>> {
        let mut moves = best_first(moves, |rated| (Reverse(rated.bounds.rank()), rated.pace));
        let Some(first) = moves.first() else { return Ok(moves) };
        let keeping = &moves[..moves.iter().take_while(|rated| rated.bounds == first.bounds).count()];
        let uses_judgement =
            self.options.finish > Finish::Verdict && self.options.order.is_none_or(|metric| metric == Metric::Dtm);
        let mut rng = fastrand::Rng::with_seed(self.options.seed ^ u64::from(self.position.board().occupied()));
        let chosen = match (first.bounds.least > Wdl::Draw, style) {
            _ if keeping.len() == 1 => 0,
            (true, _) if uses_judgement && !first.is_shortest => {
                judgement::winning_move(self.position, &self.history, keeping)
            }
            // The loser cannot go wrong, so the test is to be beaten as fast as possible.
            (true, Style::Testing) => rng.usize(..keeping.iter().take_while(|rated| rated.pace == first.pace).count()),
            (true, Style::Perfect) => 0,
            (false, Style::Perfect) if !uses_judgement || first.is_shortest => 0,
            (false, _) if !first.bounds.is_exact() && first.bounds.most >= Wdl::Draw => self.most_promising(keeping),
            (false, _) => self.most_testing(values, keeping, (style == Style::Testing).then_some(&mut rng))?,
        };
        moves[..=chosen].rotate_right(1);
        Ok(moves)
    }

    /// Where the result is open: the move that the search likes best.
    fn most_promising(&self, moves: &[Rated]) -> usize {
        let all: Vec<_> = moves.iter().collect();
        // The prover's search has gone deeper, but knows nothing of the game's past.
        let is_new = |rated: &Rated| self.history.occurrences(&rated.after) == 0;
        let by_prover = moves.iter().map(|rated| rated.score.map(|score| if is_new(rated) { score } else { 0 }));
        let scores = match moves.iter().any(|rated| rated.score.is_some()) {
            true => by_prover.collect::<Vec<_>>(),
            false => judgement::scores(self.position, &self.history, &all).into_iter().map(Some).collect(),
        };
        (0..moves.len()).rev().max_by_key(|&index| scores[index]).unwrap_or(0)
    }

    /// In a draw or a loss: a sound move after which the other side is likely to give something back. With `chance`,
    /// the trap matters most and ties are broken at random. Without it, the length of the defence does.
    fn most_testing(
        &self,
        values: &mut dyn Values,
        keeping: &[Rated],
        mut chance: Option<&mut fastrand::Rng>,
    ) -> Result<usize> {
        let (best, history, is_testing) = (&keeping[0], &self.history, chance.is_some());
        let is_pressing =
            best.bounds.least == Wdl::Draw && !self.position.has_insufficient_material(self.position.turn());
        if !is_pressing && let Some(draws) = keeping.iter().position(|rated| history.is_barred(&rated.after)) {
            return Ok(draws);
        }

        // A trap is worth shortening the defence for, but not by much.
        let for_a_ply = if is_testing || best.mate.is_none() { 0.04 } else { 0.1 };
        let by_search = match best.is_shortest {
            true => vec![0.0; keeping.len()],
            false => judgement::leanings(self.position, history, &keeping.iter().collect::<Vec<_>>()),
        };
        let mut leaning = |(rated, by_search): (&Rated, f32)| {
            let repeats = if is_pressing { history.occurrences(&rated.after) } else { 0 };
            let ends_the_game = is_pressing && history.leaves(&rated.after) != Bounds::WIDEST;
            by_search + 0.02 * chance.as_mut().map_or(0.0, |rng| rng.f32())
                - 0.25 * repeats as f32
                - f32::from(u8::from(ends_the_game))
                - 0.1 * f32::from(u8::from(is_pressing && rated.played.is_capture()))
                - for_a_ply * (best.pace - rated.pace) as f32
        };
        let leanings: Vec<f32> = keeping.iter().zip(by_search).map(&mut leaning).collect();
        let positions: Vec<&Chess> = keeping.iter().map(|rated| &rated.after).collect();
        traps::hardest(values, &positions, &leanings, is_testing)
    }
}
