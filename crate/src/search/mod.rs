//! The judgement of a chess player: an alpha-beta search of single positions.
//!
//! Its scores are opinions, and never enter a result. `prove` asks it which moves are worth proving, and `answer` lets
//! it choose among the moves that the bounds allow.
//!
//! It is the textbook search. A position is [judged](evaluate) once no capture is pending. The depth grows one ply at a
//! time, a `memory` of earlier visits says which move to try first, and the later moves get less depth.

mod alpha_beta;
mod evaluate;
mod key;
mod memory;

pub use alpha_beta::{Opinion, Search, Surroundings};
pub use evaluate::{centrality, evaluate, worth};
pub use key::Key;

/// In hundredths of a pawn, for the side to move.
pub type Score = i32;

/// Alpha and beta: only the scores between them have to be told apart.
type Window = (Score, Score);

pub const PAWN: Score = 100;
/// The score of a mate on the board. Each ply that it is away takes one off.
pub const MATE: Score = 30_000;
/// Every score beyond this is a mate.
pub const LONGEST_MATE: Score = MATE - 500;
/// A position that a table says is won gets this on top of its men.
const KNOWN_WIN: Score = 10 * PAWN;
