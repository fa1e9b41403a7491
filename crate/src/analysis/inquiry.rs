//! How an analysis gets its answers.
//!
//! The crate reads no clock, so a review or a study does not run the solver itself. It hands back an [`Inquiry`], and
//! its caller answers with a [`Proof`] from whichever source it has, in whatever time it can spare.

use serde::{Deserialize, Serialize};
use shakmaty::Chess;

use crate::Result;
use crate::answer::Solution;
use crate::notation::{read_fen, read_move, write_fen};
use crate::prove::{Bounds, SolveOptions};

/// A position that an analysis wants solved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Inquiry {
    pub fen: String,
    pub purpose: Purpose,
    /// The moves to prove, in UCI, if they are not all or the best.
    pub moves: Option<Vec<String>>,
    /// The results that need to be told apart.
    pub within: Bounds,
    /// The side to move loses if the play reaches one of these FENs. No table can answer that.
    pub avoid: Vec<String>,
}

/// What a proof is wanted for, from the most urgent to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// The result, or whether one side wins, before or after a move that may well be a mistake.
    Suspect,
    /// The best move, for a line that explains a mistake.
    Line,
    /// Whether a reply punishes a mistake, to say why that fails.
    Reason,
    Result,
    /// The result of every move, to see whether the one that was played is the only good one.
    AllMoves,
    /// The result, or whether one side wins, in a position that is seldom solved in seconds.
    LongShot,
    /// The tables of the distance to mate, for a mate that is too long to search.
    Distances,
}

/// The answer to an inquiry.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Proof {
    pub inquiry: Inquiry,
    pub solution: Solution,
}

impl Inquiry {
    pub(super) fn new(position: &Chess, purpose: Purpose) -> Inquiry {
        Inquiry { fen: write_fen(position), purpose, moves: None, within: Bounds::WIDEST, avoid: Vec::new() }
    }

    /// Its position, and how a prover is to work on it.
    pub fn to_solve(&self, rule50: bool) -> Result<(Chess, SolveOptions)> {
        let position = read_fen(&self.fen)?;
        let read = |moves: &Vec<String>| moves.iter().filter_map(|uci| read_move(&position, uci).ok()).collect();
        let options = SolveOptions {
            all_moves: self.purpose == Purpose::AllMoves,
            only_moves: self.moves.as_ref().map(read),
            within: self.within,
            avoid: self.avoid.iter().map(|fen| read_fen(fen)).collect::<Result<_>>()?,
            rule50,
            ..SolveOptions::default()
        };
        Ok((position, options))
    }
}
