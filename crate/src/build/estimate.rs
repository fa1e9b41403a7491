//! A guess at what a table costs, made before it is built.

use crate::chess::{Ending, Metric, Scope, TableId};

const MIB: f64 = 1024.0 * 1024.0;
/// No build of five men is expected to take more, although the sum of the averages can be.
const MOST_MEMORY: f64 = 504.0 * MIB;

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The size of the file.
    pub bytes: u64,
    /// The peak memory of the build, inputs included. It errs on the high side, since a shared memory cannot grow.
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
    pub fn estimate(self) -> Estimate {
        let (rows, in_slice) = self.ending.rough_rows();
        let microseconds_a_row = match self.metric {
            Metric::Wdl => 75.0,
            Metric::Dtz => 120.0,
            Metric::Dtc => 140.0,
            Metric::Dtm => 240.0,
        };
        let inputs: f64 = self.inputs().into_iter().map(TableId::rough_bytes).sum();
        // One slice at a time without pawns. With them, a few smaller ones and the rows that their exits lead to.
        let solving = match (self.ending.has_pawns(), in_slice > 64.0) {
            (false, _) if self.metric == Metric::Dtm => in_slice * 14.2e3,
            (false, _) => in_slice * 13.4e3,
            (true, true) => (rows * 24e3).min(290.0 * MIB),
            (true, false) => (rows * 12e3).min(180.0 * MIB),
        };
        Estimate {
            bytes: self.rough_bytes() as u64,
            memory: (16.0 * MIB + inputs + solving + 2.0 * self.rough_bytes()).min(MOST_MEMORY) as u64,
            seconds: 0.01 + rows * microseconds_a_row / 1e6,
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
