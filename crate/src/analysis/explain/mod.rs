//! Says why a position has its result, in the terms of an endgame book.
//!
//! A book's diagrams show what happens as the kings move and all else stands still. That is just what a row of a table
//! or of a proof holds, so they cost little beside the result. `kings` lays those positions out, and `zones`,
//! `key_squares` and `corresponding` each read one kind of diagram from them. `reason` says why a move fails.
//!
//! All of them ask `facts` for results, and say nothing where one is open. The [`Explainer`] gets the open results from
//! tables or from a prover, and asks again.
//!
//! ```
//! use endgame_tablebase::analysis::{ExplainOptions, Explainer};
//! use endgame_tablebase::{TableFiles, notation::read_fen, prove::Prover};
//!
//! let mut explainer = Explainer::new(&read_fen("4k3/8/8/8/4P3/8/8/4K3 w")?, &ExplainOptions::default());
//! let mut prover = Prover::new(TableFiles::default());
//! while explainer.step(&mut prover, &|| false)? {}
//! assert_eq!(explainer.explanation().key_squares.white, ["d6", "e6", "f6"]);
//! # Ok::<(), endgame_tablebase::Error>(())
//! ```

mod agenda;
mod corresponding;
mod explainer;
mod facts;
mod key_squares;
mod kings;
mod reason;
mod results;
mod topics;
mod types;
mod zones;

pub use explainer::Explainer;
pub(super) use reason::{gain, reason};
pub(super) use results::{Results, is_win, whether_won};
pub use types::{
    ExplainOptions, Explanation, FailingMove, KeySquares, NumberedSquares, Reason, ReasonKind, Topic, Zone, Zones,
};

use shakmaty::Bitboard;

fn names(squares: Bitboard) -> Vec<String> {
    squares.into_iter().map(|square| square.to_string()).collect()
}
