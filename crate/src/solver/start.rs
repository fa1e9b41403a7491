//! What the solver is told about a slice.

use shakmaty::Color;

use crate::Result;
use crate::rows::{Row, Scores};

/// One row, with one side to move.
pub struct Start {
    /// The positions to solve. A legal one may be left out, if every move into it is given as an exit.
    pub legal: Row,
    /// The value of the best exit, where there is one.
    pub exits: Scores,
}

/// Describes the row with this number.
pub type Starts<'a> = &'a (dyn Fn(usize, Color) -> Result<Start> + Sync);

/// Is called after each ply. If it fails, the solver gives up.
pub type OnPly<'a> = &'a mut dyn FnMut() -> Result<()>;
