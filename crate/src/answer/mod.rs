//! Answers about one position: its result, its moves and its best line.
//!
//! Everything that needs tables reads them through a [`Source`]. A function that fails with
//! [`ErrorCode::Lacking`](crate::ErrorCode::Lacking) has asked for all the pages it can foresee:
//! supply them and call it again. `docs/values.md` defines every value.
//!
//! ```
//! use endgame_tablebase::answer::{Category, ProbeOptions, probe, read_fen, tables_touched};
//! use endgame_tablebase::{Prober, Shelf};
//!
//! let position = read_fen("2k5/7Q/8/3K4/8/8/8/8 w")?;
//! let options = ProbeOptions::default();
//! let mut shelf = Shelf::default();
//! shelf.ensure(&tables_touched(&position, &options)?)?;
//!
//! let answer = probe(&mut Prober::over(&shelf), &position, &options)?;
//! assert_eq!(answer.verdict.category, Category::Win);
//! assert_eq!(answer.moves[0].san, "Kc6");
//! # Ok::<(), endgame_tablebase::Error>(())
//! ```

mod category;
mod fen;
mod heatmap;
mod mainline;
mod opponent;
mod order;
mod paste;
mod probe;
mod rules;
mod source;
#[cfg(feature = "full")]
mod syzygy;
mod traps;
mod typed;
mod verdict;
mod verify;

pub use category::Category;
pub(crate) use fen::after;
pub use fen::{MAX_FEN_LENGTH, legal_position, read_fen, write_fen};
pub use heatmap::{Heatmap, HeatmapSquare, heatmap};
pub use mainline::{Mainline, MainlineMove, MainlineOptions, MainlineWalk, Winner, mainline};
pub use opponent::{BestMoveOptions, Style, best_move};
pub use probe::{Answer, MoveAnswer, probe, tables_touched};
pub use rules::{Description, GameOver, LegalMove, Side, describe};
pub use source::{Distance, Source, WithFallback};
#[cfg(feature = "full")]
pub use syzygy::{ReadAt, Syzygy};
pub use typed::{MoveProblem, read_move};
pub use verdict::{ProbeOptions, Verdict, move_category, verdict, wdl};
pub use verify::{Mismatch, Verification, VerifyOptions, tables_to_verify, verify};
