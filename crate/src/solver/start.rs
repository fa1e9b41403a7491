//! What the solver is told about a slice.

use shakmaty::Color;

use crate::Result;
use crate::rows::{Row, Scores};

/// One row, with one side to move.
pub struct Start {
    pub legal: Row,
    /// The value of the best exit, where there is one.
    pub exits: Scores,
    /// Positions that count as drawn whatever their moves. Only the check of studies has any.
    pub drawn: Option<Row>,
}

/// Describes the row with this number.
pub type Starts<'a> = &'a (dyn Fn(usize, Color) -> Result<Start> + Sync);

/// Is called after each ply. If it fails, the solver gives up.
pub type OnPly<'a> = &'a mut dyn FnMut() -> Result<()>;
