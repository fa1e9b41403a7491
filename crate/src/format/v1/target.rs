//! What the codecs are told about a row.

use std::sync::Arc;

use crate::rows::{Row, Scores};

/// What a row's cells must say. Only a writer knows this.
pub struct Target {
    pub scores: Arc<Scores>,
    /// The positions whose value a searched move reaches, so that their cells may hold anything no better.
    pub searched: Row,
}

/// What writer and reader both know of a row from the rules of chess alone.
pub struct Rules {
    pub legal: Row,
    pub in_check: Row,
}
