//! Chess endgame tables: built by bit-parallel retrograde analysis, stored compressed, probed exactly.
//!
//! The crate does no I/O and reads no clock. Bytes and positions go in, bytes and answers come out.

pub mod analysis;
pub mod answer;
mod api;
pub mod error;
pub mod parallel;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use api::*;
pub use error::{Error, ErrorCode, Result};
