//! Chess endgame tables: built by bit-parallel retrograde analysis, stored compressed, probed exactly.
//!
//! The crate does no I/O and reads no clock. Bytes and positions go in, bytes and answers come out.

#[cfg(any(target_arch = "wasm32", test))]
mod allocator;
pub mod analysis;
pub mod answer;
mod board;
mod builder;
mod cache;
mod ending;
pub mod error;
mod format;
mod metric;
pub mod parallel;
mod probe;
mod rows;
mod shelf;
mod solver;
mod stats;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use board::Placement;
pub use builder::{Phase, build, solve_with_draws};
pub use ending::{Ending, Estimate, TableId};
pub use error::{Error, ErrorCode, Result};
pub use format::{check_file, tamper};
pub use metric::{Metric, Wdl};
pub use probe::{PAGE_BYTES, Prober, Reader, Want};
pub use rows::{Row, Scores};
pub use shelf::Shelf;
pub use stats::{Histogram, Stats};

/// Property tests try the same cases in every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
