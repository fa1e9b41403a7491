//! Men on squares, and the symmetries of the board.

mod man;
mod placement;
mod symmetry;

pub(crate) use man::{Kind, Man};
pub use placement::Placement;
pub(crate) use symmetry::Symmetry;
