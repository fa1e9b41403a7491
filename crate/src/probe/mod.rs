//! The value of one position, from our own tables or from Syzygy files.
//!
//! A stored cell is not always the value. The [`Prober`] takes the better of the cell and the moves that the format
//! leaves to its readers, takes the sign of a distance from WDL, and searches one ply where a side to move is not
//! stored. [`RowReader`](crate::RowReader) does the same for a whole row at once.

mod prober;
#[cfg(feature = "full")]
mod syzygy;
mod values;

pub use prober::Prober;
#[cfg(feature = "full")]
pub use syzygy::{ReadAt, Syzygy, WithSyzygy};
pub use values::{Distance, NoTables, Values};
pub(crate) use values::{covered, gather};
