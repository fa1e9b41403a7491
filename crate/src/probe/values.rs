//! Where values come from: our own tables, or somebody else's where ours are not at hand.

use shakmaty::Chess;

use super::prober::Prober;
use crate::{Ending, ErrorCode, Metric, Result, TableId, Wdl};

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

/// Our tables where they are stored, else the fallback, else our tables after all, which must then be got.
///
/// So nothing is built or fetched for what the fallback answers. A position that it covers has DTM and DTC
/// only if those tables are stored.
pub struct WithFallback<'a> {
    pub own: &'a mut dyn Values,
    pub is_stored: &'a dyn Fn(TableId) -> bool,
    pub fallback: &'a mut dyn Values,
}

impl WithFallback<'_> {
    fn has_own(&self, position: &Chess, metric: Metric) -> bool {
        let table = Ending::of(position).map(|ending| ending.table(metric));
        table.is_ok_and(|table| (self.is_stored)(table) && table.needs().into_iter().all(self.is_stored))
    }
}

impl Values for WithFallback<'_> {
    fn wdl(&mut self, position: &Chess) -> Result<Wdl> {
        if !self.has_own(position, Metric::Wdl)
            && let Some(wdl) = covered(self.fallback.wdl(position))?
        {
            return Ok(wdl);
        }
        self.own.wdl(position)
    }

    fn distance(&mut self, position: &Chess, metric: Metric) -> Result<Option<Distance>> {
        if self.has_own(position, metric) || covered(self.fallback.wdl(position))?.is_none() {
            return self.own.distance(position, metric);
        }
        match self.fallback.distance(position, metric)? {
            // The clock and the move order depend on DTZ, so it is worth getting.
            None if metric == Metric::Dtz && Ending::of(position).is_ok() => self.own.distance(position, metric),
            distance => Ok(distance),
        }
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
