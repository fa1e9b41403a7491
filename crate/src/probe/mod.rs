//! Exact values from stored cells: one position at a time, or a row at a time.
//!
//! Both do the same three things. They take the better of a cell and the searched moves, they take the class
//! of a distance from WDL, and they search one ply where a side to move is not stored.

mod pages;
mod prober;
mod reader;

pub use pages::{PAGE_BYTES, Want};
pub use prober::Prober;
pub use reader::Reader;
use shakmaty::{ByColor, Chess, Position, Square};

pub(crate) fn kings(position: &Chess) -> ByColor<Square> {
    ByColor::new_with(|color| position.board().king_of(color).expect("a legal position has both kings"))
}
