//! Finds positions in a whole ending, testing 4096 at a time.

mod filter;
mod long_rows;
mod only_move;
mod row;
mod scan;
mod search;
mod zugzwang;

pub use filter::{DistanceRange, Filter, Outcome};
pub use search::{Found, Search};
pub use zugzwang::{Zugzwang, ZugzwangKind, Zugzwangs};

use shakmaty::{Chess, EnPassantMode, fen::Epd};

/// The four fields that start a line of EPD.
fn epd(position: &Chess) -> String {
    Epd::from_position(position, EnPassantMode::Legal).to_string()
}
