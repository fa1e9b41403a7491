//! Chess endgame tables: built by bit-parallel retrograde analysis, stored compressed, probed exactly.
//!
//! The crate does no I/O and reads no clock. Bytes and positions go in, bytes and answers come out. The one exception
//! is the module `engine`, which reads a folder of tables, and is there only with the feature of that name.
//!
//! ```
//! use endgame_tablebase::answer::{Category, read_fen, solve};
//! use endgame_tablebase::prove::{Prover, SolveOptions};
//! use endgame_tablebase::{Ending, Metric, Prober, TableFiles};
//!
//! // Prove one position, with no table.
//! let position = read_fen("8/8/8/8/8/8/P1k5/K7 w")?;
//! let solution = solve(&mut Prover::new(TableFiles::default()), &position, &SolveOptions::default(), &|| false)?;
//! assert_eq!((solution.category, &*solution.moves[0].san), (Category::Win, "a4"));
//!
//! // Or build the table of its whole ending, and look up the distance to mate.
//! let mut tables = TableFiles::default();
//! tables.ensure(&[Ending::of(&position)?.table(Metric::Dtm)])?;
//! assert_eq!(Prober::over(&tables).distance(&position, Metric::Dtm)?, 27);
//! # Ok::<(), endgame_tablebase::Error>(())
//! ```
//!
//! The modules below are in layers. Each uses only those that are listed before it.

// What everything else is written in.
mod chess;

pub mod error;

pub mod notation;

pub mod parallel;

// Solving: 4096 positions at a time, one slice at a time.
mod rows;

mod slices;

mod solver;

// Tables: what they hold, their bytes, reading them and making them.
mod table;

mod format;

mod storage;

mod build;

// Single positions.
mod probe;

mod search;

pub mod prove;

mod verify;

pub mod answer;

// Games, studies and whole tables.
pub mod analysis;

// A folder of tables on disk.
#[cfg(feature = "engine")]
pub mod engine;

// The boundary with JavaScript.
#[cfg(any(target_arch = "wasm32", test))]
mod allocator;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use build::{Estimate, Phase, build};
pub use chess::{Ending, Metric, Placement, TableId, Wdl};
pub use error::{Error, ErrorCode, Result};
pub use format::{check_file, tamper};
pub use probe::Prober;
pub use rows::{Row, Scores};
pub use storage::{PAGE_BYTES, RowReader, TableFiles, Want};
pub use table::{Histogram, Stats};

/// Property tests try the same cases in every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// One bit for each position of a row, with many words that are empty, full or alike.
#[cfg(test)]
fn any_plane() -> impl proptest::strategy::Strategy<Value = rows::Row> {
    use proptest::prelude::*;
    let word = prop_oneof![Just(0), Just(!0), Just(0xff00), any::<u64>()];
    prop::collection::vec(word, 64).prop_map(|words| words.try_into().unwrap())
}
