//! Questions about games, studies and whole tables.
//!
//! Each kind of analysis first says which tables it `needs()`, and then works through a game, a batch or a chunk at
//! a time, so that its caller can show progress, stream the results or stop.
//!
//! ```
//! use endgame_tablebase::analysis::{Stipulation, Study, StudyOptions};
//! use endgame_tablebase::{TableFiles, notation::Pgn};
//!
//! // Réti's study of 1921. Tables would only save work.
//! let pgn = Pgn::new("[FEN \"7K/8/k1P5/7p/8/8/8/8 w\"] 1. Kg7 h4 2. Kf6 Kb6 3. Ke5 h3 4. Kd6 1/2-1/2")?;
//! let study = Study::new(&pgn.game(0)?, &StudyOptions::default(), &Stipulation::default())?;
//! assert_eq!(study.check(&TableFiles::default(), &|_| {})?.sound, Some(true));
//! # Ok::<(), endgame_tablebase::Error>(())
//! ```

mod bitbase;
#[cfg(feature = "full")]
mod dtm50;
mod exercises;
mod explain;
mod flat;
mod grid;
mod inquiry;
mod mining;
mod review;
mod study;

pub use bitbase::Bitbase;
#[cfg(feature = "full")]
pub use dtm50::Dtm50;
pub use exercises::StartPosition;
pub use explain::{
    ExplainOptions, Explainer, Explanation, FailingMove, KeySquares, NumberedSquares, Reason, ReasonKind, Topic, Zone,
    Zones,
};
pub use flat::FlatExport;
pub use inquiry::{Inquiry, Proof, Purpose};
pub use mining::{DistanceRange, Filter, Found, Outcome, Search, Zugzwang, ZugzwangKind, Zugzwangs};
pub use review::{
    Dossier, EndingKind, Exercise, Finding, FindingKind, Forecast, Goal, OnlyMove, Review, ReviewOptions, ReviewStatus,
    ReviewedPosition, Stage, Variation,
};
pub use study::{
    Aim, Alternative, AlternativeKind, Refutation, Stipulation, Study, StudyMove, StudyOptions, StudyReport,
};

use crate::TableId;
use std::collections::BTreeSet;

/// What it takes to read a table, and every position that is one move away from it.
fn tables_for_moves(table: TableId) -> Vec<TableId> {
    distinct(table.inputs().into_iter().chain([table]).flat_map(TableId::needs).collect())
}

fn distinct(tables: Vec<TableId>) -> Vec<TableId> {
    let mut seen = BTreeSet::new();
    tables.into_iter().filter(|&table| seen.insert(table)).collect()
}
