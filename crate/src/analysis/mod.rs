//! Questions about games, studies and whole tables.
//!
//! Each kind of analysis first says which tables it `needs()`, and then works through a game, a batch or a chunk at
//! a time, so that its caller can show progress, stream the results or stop.

mod bitbase;
mod flat;
mod grid;
mod judge;
mod mining;
mod pgn;
mod review;
mod study;
mod symmetry;
mod terms;

pub use bitbase::Bitbase;
pub use flat::FlatExport;
pub use mining::{DistanceRange, Filter, Found, Search, Zugzwang, ZugzwangKind, Zugzwangs};
pub use pgn::{GameError, Pgn, PgnTag, StartPosition};
pub use review::{GameReview, Mistake, ReviewOptions, ReviewedPosition};
pub use study::{Aim, Alternative, AlternativeKind, Refutation, Study, StudyMove, StudyOptions, StudyReport};
pub use terms::{NamedMove, Outcome, Side};

use crate::TableId;
use shakmaty::{Chess, EnPassantMode, Move, Position, fen::Fen};
use std::collections::BTreeSet;

fn fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}

fn after(position: &Chess, legal: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(legal);
    next
}

/// What it takes to read a table, and every position that is one move away from it.
fn tables_for_moves(table: TableId) -> Vec<TableId> {
    distinct(table.inputs().into_iter().chain([table]).flat_map(TableId::needs).collect())
}

fn distinct(tables: Vec<TableId>) -> Vec<TableId> {
    let mut seen = BTreeSet::new();
    tables.into_iter().filter(|&table| seen.insert(table)).collect()
}
