//! The order of the work after the verdict, and how far it has come.

use super::mates::Chain;

/// The rows that may be solved for the distance to mate: in a moment, for the sake of good play, for an exact distance
/// that comes about as soon, and for one at all.
pub const QUICK_ROWS: usize = 12_000;
pub const PLAYING_ROWS: usize = 100_000;
pub const NEAR_ROWS: usize = 170_000;
const EXACT_ROWS: usize = 600_000;

/// The pieces of work. The first two come straight after the verdict, and the others after all that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// A natural bound, if it takes only a moment.
    QuickBound,
    /// Otherwise that of the proof.
    FirstBound,
    /// A lower bound, if it takes no more than so many rows.
    LowerBound(usize),
    NaturalBound,
    Favourites,
    /// For the moves that have been proved since the first.
    LastBound,
}

const JOBS: [Job; 7] = [
    Job::QuickBound,
    Job::FirstBound,
    Job::LowerBound(NEAR_ROWS),
    Job::NaturalBound,
    Job::Favourites,
    Job::LastBound,
    Job::LowerBound(EXACT_ROWS),
];

#[derive(Default)]
pub struct Finishing {
    /// How many jobs have been begun.
    pub begun: usize,
    pub chain: Option<Chain>,
    /// The rows that had been solved when the bound of the proof was last worked out.
    pub rows_at_bound: Option<usize>,
    /// While the favourites are being proved, the count of rows at which that ends.
    pub last_row: Option<usize>,
}

impl Finishing {
    pub fn over() -> Finishing {
        Finishing { begun: usize::MAX, ..Finishing::default() }
    }

    /// The next to be begun.
    pub fn job(&self) -> Option<Job> {
        JOBS.get(self.begun).copied()
    }

    pub fn is_at_work(&self) -> bool {
        self.chain.is_some()
    }
}
