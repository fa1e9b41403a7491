//! Reads and writes the notations of chess: FEN for positions, SAN and UCI for moves, and PGN for games.
//!
//! The readers take text as people really have it, and the writers give the standard form.
//!
//! ```
//! use endgame_tablebase::notation::{read_fen, read_move, write_fen};
//! use shakmaty::Position;
//!
//! let position = read_fen("https://lichess.org/analysis/8/1P6/4k3/8/4K3/8/8/8_w")?;
//! let promotion = read_move(&position, "b8(N)").unwrap();
//! assert_eq!(write_fen(&position.play(promotion).unwrap()), "1N6/8/4k3/8/4K3/8/8/8 b - - 0 1");
//! # Ok::<(), endgame_tablebase::Error>(())
//! ```

mod fen;
mod moves;
mod paste;
pub(crate) mod pgn;

pub use fen::{MAX_FEN_LENGTH, legal_position, read_fen, write_fen};
pub use moves::{MoveProblem, NamedMove, read_move};
pub(crate) use moves::{numbered, ply};
pub use pgn::{GameError, GameText, GameTree, Pgn, PgnGame, PgnTag, PgnWarning, TreeMove, WarningCode};
