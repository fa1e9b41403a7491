//! Questions about games, studies and whole tables.
//!
//! Each kind of analysis first says which tables it `needs()`, and then works through a game, a batch or a chunk at
//! a time, so that its caller can show progress, stream the results or stop.

mod bitbase;
#[cfg(feature = "full")]
mod dtm50;
mod exercises;
mod flat;
mod grid;
mod judge;
mod mining;
mod review;
mod study;

pub use bitbase::Bitbase;
#[cfg(feature = "full")]
pub use dtm50::Dtm50;
pub use exercises::StartPosition;
pub use flat::FlatExport;
pub use mining::{DistanceRange, Filter, Found, Outcome, Search, Zugzwang, ZugzwangKind, Zugzwangs};
pub use review::{
    EndingKind, Exercise, Finding, FindingKind, GameReview, Mistake, MoveProof, OnlyMove, Proof, Purpose, Question,
    Review, ReviewOptions, ReviewStatus, ReviewedPosition, Stage, Variation,
};
pub use study::{
    Aim, Alternative, AlternativeKind, Refutation, Stipulation, Study, StudyMove, StudyOptions, StudyReport,
};

use crate::{Placement, TableId, chess::Symmetry};
use std::collections::BTreeSet;

/// All eight without pawns, left and right with them, and only the identity with castling rights.
fn symmetries(placement: &Placement) -> Vec<Symmetry> {
    let count = match placement.fixed_men() {
        Placement::EMPTY => 8,
        fixed if fixed.castling_rights().any() => 1,
        _ => 2,
    };
    Symmetry::of_the_square().take(count).collect()
}

/// What it takes to read a table, and every position that is one move away from it.
fn tables_for_moves(table: TableId) -> Vec<TableId> {
    distinct(table.inputs().into_iter().chain([table]).flat_map(TableId::needs).collect())
}

fn distinct(tables: Vec<TableId>) -> Vec<TableId> {
    let mut seen = BTreeSet::new();
    tables.into_iter().filter(|&table| seen.insert(table)).collect()
}
