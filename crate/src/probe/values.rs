//! What every kind of table gives of a single position.

use shakmaty::Chess;

use super::prober::Prober;
use crate::{Error, ErrorCode, Metric, Result, Wdl};

/// Plies, positive when the side to move wins, and 0 in a draw or when mated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Distance {
    pub plies: i32,
    /// The true distance may be one ply longer, as in many Syzygy files.
    pub rounded: bool,
}

impl Distance {
    pub(crate) fn exact(plies: i32) -> Distance {
        Distance { plies, rounded: false }
    }
}

/// Values of single positions, with the clock at zero.
pub trait Values {
    /// Fails with `TooManyMen` if this source has no table for such a position.
    fn wdl(&mut self, position: &Chess) -> Result<Wdl>;

    /// `None` if this source knows the result but not this distance.
    fn distance(&mut self, position: &Chess, metric: Metric) -> Result<Option<Distance>>;
}

impl Values for Prober {
    fn wdl(&mut self, position: &Chess) -> Result<Wdl> {
        Prober::wdl(self, position)
    }

    fn distance(&mut self, position: &Chess, metric: Metric) -> Result<Option<Distance>> {
        Prober::distance(self, position, metric).map(|plies| Some(Distance::exact(plies)))
    }
}

/// Has no table at all, so that only the rules of chess decide anything.
pub struct NoTables;

impl Values for NoTables {
    fn wdl(&mut self, _: &Chess) -> Result<Wdl> {
        Err(Error::new(ErrorCode::TooManyMen, "No table holds the position."))
    }

    fn distance(&mut self, _: &Chess, _: Metric) -> Result<Option<Distance>> {
        Ok(None)
    }
}

/// Turns "no table can hold this position" from a failure into `None`.
pub(crate) fn covered<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.code == ErrorCode::TooManyMen => Ok(None),
        result => result.map(Some),
    }
}

/// Runs every lookup before it passes on a failure, so that one round asks for all the pages that are lacking.
pub(crate) fn gather<T>(lookups: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut values = Vec::new();
    let mut lacking = None;
    for lookup in lookups {
        match lookup {
            Ok(value) => values.push(value),
            Err(error) if error.code == ErrorCode::Lacking => lacking = Some(error),
            Err(error) => return Err(error),
        }
    }
    lacking.map_or(Ok(values), Err)
}
