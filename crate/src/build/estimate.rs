//! A guess at what a table costs, made before it is built.

use super::chains_at_once;
use crate::chess::{Ending, Metric, Scope, TableId};

const MIB: f64 = 1024.0 * 1024.0;

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The size of the file.
    pub bytes: u64,
    /// The peak memory of the build, beside the files of its inputs. It errs a little on the high side,
    /// since a shared memory cannot grow.
    pub memory: u64,
    /// The time of the build on one thread.
    pub seconds: f64,
}

impl Ending {
    /// About how many rows the table has, and how many of them are in one slice.
    fn rough_rows(self) -> (f64, f64) {
        let lineup = self.lineup();
        let men = lineup.men();
        let (mut slices, mut rows) = (1.0, 1.0);
        for (index, man) in men.iter().enumerate().filter(|(_, man)| !self.scope().fixes(man.kind())) {
            let alike = men[..=index].iter().filter(|other| other.kind() == man.kind()).count() as f64;
            if man.kind().is_pawn() { slices *= 48.0 / alike } else { rows *= 63.0 / alike }
        }
        match (self.scope() == Scope::Whole, self.has_pawns()) {
            (true, false) => (rows / 8.0, rows / 8.0),
            (true, true) => (slices * rows / 2.0, rows),
            (false, _) => (slices * rows, rows),
        }
    }
}

impl TableId {
    /// Averages over the five-man endings, scaled by the number of rows. The size and the time of a single
    /// table can be several times off.
    pub fn estimate(self, threads: usize) -> Estimate {
        let (rows, _) = self.ending.rough_rows();
        let microseconds_a_row = match self.metric {
            Metric::Wdl => 75.0,
            Metric::Dtz => 120.0,
            Metric::Dtc => 140.0,
            Metric::Dtm => 240.0,
        };
        Estimate {
            bytes: self.rough_bytes() as u64,
            memory: (16.0 * MIB + self.solving_bytes(threads) + 2.0 * self.rough_bytes()) as u64,
            seconds: 0.01 + rows * microseconds_a_row / 1e6,
        }
    }

    /// The factors come from the most that any build of five men has used.
    fn solving_bytes(self, threads: usize) -> f64 {
        let (rows, in_slice) = self.ending.rough_rows();
        let is_short = matches!(self.metric, Metric::Wdl | Metric::Dtz) && self.ending.scope() == Scope::Whole;
        match (self.ending.has_pawns(), in_slice > 64.0) {
            // The one slice, with a plane for each binary digit of its longest distance.
            (false, _) if self.metric == Metric::Dtm => in_slice * 14.2e3,
            (false, _) => in_slice * if is_short { 11.8e3 } else { 13.4e3 },
            // The caches, and a few slices with the rows that their exits lead to.
            (true, true) => (rows * 24e3).min(40.0 * MIB + in_slice * if is_short { 37e3 } else { 55e3 }),
            (true, false) => {
                let chains = chains_at_once(self.ending, self.metric, threads).min(6) as f64;
                (rows * 12e3).min((if is_short { 30.0 } else { 45.0 } + 22.0 * chains) * MIB)
            }
        }
    }

    fn rough_bytes(self) -> f64 {
        let bytes_a_row = match self.metric {
            Metric::Wdl => 45.0,
            Metric::Dtz => 90.0,
            Metric::Dtc => 150.0,
            Metric::Dtm => 330.0,
        };
        let sides = if self.ending.scope() == Scope::Whole || self.metric == Metric::Wdl { 1.0 } else { 2.5 };
        300.0 + self.ending.rough_rows().0 * bytes_a_row * sides
    }
}
