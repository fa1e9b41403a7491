//! How a guess is told to the solver.
//!
//! An exit into a slice that is not solved gets a [`Grade`] between a sure success and a sure failure. One solve then
//! gives each position of a slice the grade that best play leads to:
//!
//! | The prover's grade | Meaning |
//! |---|---|
//! | [`PROVED`] | It reaches its goal, whatever the unsolved slices hold. |
//! | that of a [`Hope`] | That depends on an unsolved slice, and this is the guess about it. |
//! | [`HOPELESS`] | It depends on something that this game leaves out. |
//! | [`REFUTED`] | The opponent reaches the rival goal, whatever the unsolved slices hold. |
//!
//! Only the first and the last line ever enter a result.

use crate::rows::{BEST, Grade};

pub const PROVED: Grade = BEST;
pub const HOPELESS: Grade = 1;
pub const REFUTED: Grade = 0;

/// How likely the prover seems to reach its goal, from 0 to [`Hope::HIGHEST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hope(pub u8);

impl Hope {
    pub const LOWEST: Hope = Hope(0);
    pub const HIGHEST: Hope = Hope(PROVED - HOPELESS - 2);

    /// `None` if the grade is no guess.
    pub fn of(grade: Grade) -> Option<Hope> {
        (HOPELESS < grade && grade < PROVED).then(|| Hope(grade - HOPELESS - 1))
    }

    pub fn grade(self) -> Grade {
        HOPELESS + 1 + self.0
    }

    pub fn lowered(self, levels: u8) -> Hope {
        Hope(self.0.saturating_sub(levels))
    }
}
