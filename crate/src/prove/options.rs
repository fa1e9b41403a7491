//! What is asked of the prover.

use shakmaty::{Chess, Move};

use super::assumptions::Assumptions;
use super::bounds::Bounds;
use crate::Wdl;

/// How much is done once the result is proved. Each does all that the one before does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Finish {
    /// Nothing.
    Verdict,
    /// A bound on the distance to mate, if that takes only a moment.
    Quick,
    /// A bound for a few times the verdict's work, and proofs of the moves that the search likes best.
    Bound,
    /// A bound that is mostly the true distance, if that takes only some seconds.
    Play,
    /// The exact distance to mate, if it can be had in about half a minute.
    Exact,
}

/// How to solve a position. Start from the default, and change its fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Whether to go on until every move is proved. Otherwise the work ends with the result and one move that keeps it.
    pub all_moves: bool,
    /// If this is given, the other moves get no work.
    pub only_moves: Option<Vec<Move>>,
    /// The results that need to be told apart. With a draw and a win, a move is done with once it is proved not to win.
    pub within: Bounds,
    /// What is known of some moves from elsewhere, and need not be proved.
    pub known: Vec<(Move, Bounds)>,
    pub finish: Finish,
    /// Without the 50-move rule, the only results are a win, a draw and a loss.
    pub rule50: bool,
    /// The most that the work and the kept slices take together, with the tables.
    pub memory_bytes: usize,
    pub assume: Assumptions,
    /// The side to move loses if the play reaches one of these. It does not go together with assumptions.
    pub(crate) avoid: Vec<Chess>,
}

impl Default for SolveOptions {
    fn default() -> SolveOptions {
        SolveOptions {
            all_moves: true,
            only_moves: None,
            within: Bounds::WIDEST,
            known: Vec::new(),
            finish: Finish::Verdict,
            rule50: true,
            memory_bytes: 512 << 20,
            assume: Assumptions::default(),
            avoid: Vec::new(),
        }
    }
}

impl SolveOptions {
    /// The results of a move that are worth any work.
    pub(super) fn range_of(&self, played: Move) -> Bounds {
        if self.only_moves.as_ref().is_some_and(|only| !only.contains(&played)) {
            return Bounds::exact(Wdl::Loss);
        }
        let known = self.known.iter().find(|(other, _)| *other == played);
        known.map_or(self.within, |(_, bounds)| bounds.within(self.within))
    }
}
