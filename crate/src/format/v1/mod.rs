//! Version 1 of the format.
//!
//! A file is a [`header`] and then [`section`]s. A section has a [`model`] and [`block`]s of rows. A row is a series of
//! yes-or-no questions in an arithmetic code ([`coder`]), which [`classes`] asks for WDL and [`distances`] for the
//! rest.

mod block;
mod bytes;
mod cells;
mod check;
mod classes;
mod coder;
mod distance_word;
mod distances;
mod header;
mod index;
mod lanes;
mod model;
mod neighbours;
mod omissions;
mod section;
mod tamper;
mod target;
mod writer;

pub(crate) use cells::Cells;
#[cfg(target_arch = "wasm32")]
pub(crate) use check::FileCheck;
pub use check::check_file;
pub(crate) use header::Block;
pub(crate) use index::Index;
pub(crate) use model::Model;
pub(crate) use omissions::is_searched;
pub use tamper::tamper;
pub(crate) use target::Target;
pub(crate) use writer::{Writer, slices_per_section};
