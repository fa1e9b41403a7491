//! The plain facts of chess that everything else is built on: men on squares, the symmetries of the board,
//! materials, results, and the metrics that distances are measured in.

mod ending;
mod man;
mod metric;
mod placement;
mod position;
mod symmetry;
mod wdl;

pub(crate) use ending::Scope;
pub use ending::{Ending, TableId};
pub(crate) use man::{Kind, Man};
pub use metric::Metric;
pub(crate) use metric::{FIFTY_MOVES, MoveKind};
pub use placement::Placement;
pub(crate) use position::{after, has_only_pawns, kings, men_of, passed_pawns, pieces};
pub(crate) use symmetry::Symmetry;
pub use wdl::Wdl;
