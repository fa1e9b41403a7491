//! The choice of a move. The bounds say which moves are allowed, and the style only chooses among those.

use std::cmp::Reverse;

use serde::Deserialize;
use shakmaty::{Chess, Move, Position};

use super::category::FIFTY_MOVES;
use super::order::best_first;
use super::repetition::{History, Source, Steering, Win};
use super::{ProbeOptions, Values, read_fen, traps};
use crate::prove::Bounds;
use crate::{Metric, Result, Wdl};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// The winner hurries, and the loser holds out.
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
}

impl Default for BestMoveOptions {
    fn default() -> BestMoveOptions {
        let ProbeOptions { metrics, rule50, .. } = ProbeOptions::default();
        BestMoveOptions { style: Style::default(), history: Vec::new(), seed: 0, metrics, order: None, rule50 }
    }
}

impl BestMoveOptions {
    pub(crate) fn history_before(&self, position: &Chess) -> Result<History> {
        let earlier = self.history.iter().map(|fen| read_fen(fen)).collect::<Result<Vec<Chess>>>()?;
        Ok(History::new(&earlier, position))
    }
}

/// A legal move, with what is proved of it for the side that plays it.
pub(super) struct Rated {
    pub played: Move,
    pub after: Chess,
    pub bounds: Bounds,
    /// If one side is proved to force mate: the plies to the next capture, pawn move or mate, this move included.
    pub plies: Option<u16>,
    /// Among moves with the same bounds, higher is better.
    pub pace: i32,
    /// Whether a repetition may change its result or delay its mate.
    pub is_steered: bool,
}

impl Rated {
    pub fn new(played: Move, after: Chess, bounds: Bounds, plies: Option<u16>) -> Rated {
        let pace =
            if bounds.least > Wdl::Draw { -i32::from(plies.unwrap_or(u16::MAX)) } else { plies.unwrap_or(0).into() };
        Rated { played, after, bounds, plies, pace, is_steered: false }
    }

    /// What is left of it in a game in which some positions have occurred twice.
    fn steered(self, position: &Chess, history: &History, steering: &mut Steering, rule50: bool) -> Result<Rated> {
        let (bounds, mover) = (self.bounds.within(history.leaves(&self.after)), position.turn());
        let wins = bounds.least > Wdl::Draw;
        if self.played.is_zeroing() || self.after.is_checkmate() || !(wins || bounds.most < Wdl::Draw) {
            let plies = self.plies.filter(|_| bounds == self.bounds);
            return Ok(Rated {
                is_steered: bounds != self.bounds,
                ..Rated::new(self.played, self.after, bounds, plies)
            });
        }
        let winners = if wins { bounds } else { bounds.opposite() };
        let (winners, plies) = match steering.win(&self.after, mover ^ !wins)? {
            Win::In(plies) => {
                let is_late = rule50 && self.after.halfmoves().saturating_add(plies) > FIFTY_MOVES;
                (
                    Bounds { least: if is_late { Wdl::CursedWin } else { winners.least }, ..winners },
                    Some(plies as u16 + 1),
                )
            }
            Win::Never => (Bounds::exact(Wdl::Draw), None),
            Win::Unknown => (Bounds { least: Wdl::Draw, ..winners }, None),
        };
        let bounds = if wins { winners } else { winners.opposite() };
        Ok(Rated { is_steered: true, ..Rated::new(self.played, self.after, bounds, plies) })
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
        let (Style::Testing, Some(first)) = (style, moves.first()) else { return Ok(moves) };
        let mut rng = fastrand::Rng::with_seed(self.options.seed ^ u64::from(self.position.board().occupied()));
        let keeping = &moves[..moves.iter().take_while(|rated| rated.bounds == first.bounds).count()];
        let chosen = if first.bounds.least > Wdl::Draw {
            // The loser cannot go wrong, so the test is to be beaten as fast as possible.
            rng.usize(..keeping.iter().take_while(|rated| rated.pace == first.pace).count())
        } else {
            self.most_testing(values, keeping, &mut rng)?
        };
        moves[..=chosen].rotate_right(1);
        Ok(moves)
    }

    /// In a draw or a loss: the move after which the other side is most likely to give something back.
    fn most_testing(&self, values: &mut dyn Values, keeping: &[Rated], rng: &mut fastrand::Rng) -> Result<usize> {
        let (best, history) = (&keeping[0], &self.history);
        let is_pressing =
            best.bounds.least == Wdl::Draw && !self.position.has_insufficient_material(self.position.turn());
        if !is_pressing && let Some(draws) = keeping.iter().position(|rated| history.is_barred(&rated.after)) {
            return Ok(draws);
        }

        let leanings: Vec<f32> = keeping
            .iter()
            .map(|rated| {
                let repeats = if is_pressing { history.occurrences(&rated.after) } else { 0 };
                let ends_the_game = is_pressing && history.leaves(&rated.after) != Bounds::WIDEST;
                // Paces differ by plies. A trap is worth shortening the defence for, but not by much.
                let plies_given_up = (best.pace - rated.pace) as f32;
                0.02 * rng.f32()
                    - 0.25 * repeats as f32
                    - f32::from(u8::from(ends_the_game))
                    - 0.1 * f32::from(u8::from(rated.played.is_capture()))
                    - 0.04 * plies_given_up
            })
            .collect();
        let positions: Vec<&Chess> = keeping.iter().map(|rated| &rated.after).collect();
        traps::hardest(values, &positions, &leanings)
    }
}
