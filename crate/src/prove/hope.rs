//! How a guess is told to the solver.
//!
//! An exit into a slice that is not solved gets a [`Grade`] between a sure success and a sure failure. One solve then
//! gives each position of a slice the grade that best play leads to:
//!
//! | The prover's grade | Meaning |
//! |---|---|
//! | [`PROVED`] | It reaches its goal, whatever the unsolved slices hold. |
//! | that of a [`Hope`] | That depends on an unsolved slice, and this is the guess about it. |
//! | [`FAILED`] | It would not, even if every guess turned out well. |
//!
//! Only the first line ever enters a result.

use crate::rows::{BEST, Grade};

pub const PROVED: Grade = BEST;
pub const FAILED: Grade = 0;

/// How likely the prover seems to reach its goal, from 0 to [`Hope::HIGHEST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hope(pub u8);

impl Hope {
    pub const LOWEST: Hope = Hope(0);
    pub const HIGHEST: Hope = Hope(PROVED - 2);

    /// `None` if the grade is no guess.
    pub fn of(grade: Grade) -> Option<Hope> {
        (FAILED < grade && grade < PROVED).then(|| Hope(grade - 1))
    }

    pub fn grade(self) -> Grade {
        self.0 + 1
    }

    pub fn lowered(self, levels: u8) -> Hope {
        Hope(self.0.saturating_sub(levels))
    }
}
