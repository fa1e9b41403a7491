//! Answers about one position: its result, its moves, and the choice of one.
//!
//! A [`probe`] is an exact look-up in tables. A [`Solution`] is the form that every source can give: proved bounds. It
//! is [looked up](look_up) or [proved](solve), and either way `choice` puts the move to play first, with the
//! `judgement` of a search where no distance decides.
//!
//! Everything that needs tables reads them through [`Values`]. A function that fails with
//! [`ErrorCode::Lacking`](crate::ErrorCode::Lacking) has asked for all the pages it can foresee: supply them and call
//! it again. `docs/values.md` defines every value.
//!
//! ```
//! use endgame_tablebase::answer::{Category, ProbeOptions, probe, read_fen, tables_touched};
//! use endgame_tablebase::{Prober, TableFiles};
//!
//! let position = read_fen("2k5/7Q/8/3K4/8/8/8/8 w")?;
//! let options = ProbeOptions::default();
//! let mut tables = TableFiles::default();
//! tables.ensure(&tables_touched(&position, &options)?)?;
//!
//! let answer = probe(&mut Prober::over(&tables), &position, &options)?;
//! assert_eq!(answer.verdict.category, Category::Win);
//! assert_eq!(answer.moves[0].san, "Kc6");
//! # Ok::<(), endgame_tablebase::Error>(())
//! ```

mod category;
mod choice;
mod heatmap;
mod judgement;
mod looked_up;
mod order;
mod probe;
mod proved;
mod rated;
mod repetition;
mod rules;
mod solution;
mod traps;
mod verdict;

// Every question starts from a position, so the two ways of making one are here too.
pub use crate::notation::{legal_position, read_fen};
pub use crate::probe::{Distance, NoTables, Values};
#[cfg(feature = "full")]
pub use crate::probe::{ReadAt, Syzygy, WithSyzygy};
pub use crate::verify::{Mismatch, Verification, VerifyOptions, tables_to_verify, verify};
pub use category::Category;
pub use choice::{BestMoveOptions, Style};
pub use heatmap::{Heatmap, HeatmapSquare, heatmap};
pub(crate) use looked_up::by_material;
pub use looked_up::{best_move, look_up};
pub use probe::{Answer, MoveAnswer, probe, tables_touched};
pub use proved::solve;
pub(crate) use repetition::History;
pub(crate) use rules::uci;
pub use rules::{Description, GameOver, LegalMove, Side, describe};
pub use solution::{KnownDistances, Solution, SolvedMove};
pub use verdict::{ProbeOptions, Verdict, verdict, wdl};
