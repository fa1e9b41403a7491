//! Tests of `answer`, on real tables of up to four men unless a test says otherwise.

mod fen;
mod heatmap;
mod opponent;
mod probe;
mod properties;
mod reference;
mod repetition;
mod rules;
mod support;
#[cfg(feature = "full")]
mod syzygy;
#[path = "../common/tables.rs"]
mod tables;
mod verify;
