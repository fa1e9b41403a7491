//! How a guess is told to the solver.
//!
//! Every exit into an unsolved slice is said to win for the attacker, but in a *class* above 0: the higher, the less
//! likely that is. One solve then sorts all the positions of a slice:
//!
//! | The attacker | Meaning |
//! |---|---|
//! | wins in class 0 | It wins, whatever the unsolved slices hold. |
//! | wins in a higher class | That depends on an unsolved slice. The class is the guess that best play leads to. |
//! | does not win | It would not, even if it won every unsolved slice. |
//!
//! Only the first and the last line ever enter a result.

use std::ops::Range;

use shakmaty::Color;

use super::goal::Goal;
use crate::rows::{EMPTY, Row, Scores, either};
use crate::solver::CLASSES;

/// How likely the prover seems to reach its goal, from 0 to [`Hope::HIGHEST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hope(pub u16);

impl Hope {
    pub const LOWEST: Hope = Hope(0);
    pub const HIGHEST: Hope = Hope(CLASSES - 2);

    pub fn lowered(self, levels: u16) -> Hope {
        Hope(self.0.saturating_sub(levels))
    }

    /// The hope that a class above 0 stands for.
    pub fn of_class(goal: Goal, class: u16) -> Hope {
        Hope(if goal.prover_attacks() { CLASSES - 1 - class } else { class - 1 })
    }

    /// The classes of the guesses from this hope up to `most`.
    pub fn classes_up_to(self, most: Hope, goal: Goal) -> Range<u16> {
        let (a, b) = (self.class(goal), most.class(goal));
        a.min(b)..a.max(b) + 1
    }

    fn class(self, goal: Goal) -> u16 {
        if goal.prover_attacks() { CLASSES - 1 - self.0 } else { self.0 + 1 }
    }
}

/// The same `classes`, with each of these hopes put in the place of class 0 in its positions.
pub fn with_hopes(goal: Goal, turn: Color, classes: &Scores, hopes: &[(Row, Hope)]) -> Scores {
    let plane = |bit: usize| {
        let with_bit = hopes.iter().filter(|(_, hope)| hope.class(goal) >> bit & 1 == 1);
        let before = *classes.plies_planes().get(bit).unwrap_or(&EMPTY);
        with_bit.fold(before, |plane, (positions, _)| either(&plane, positions))
    };
    let planes = (0..CLASSES.ilog2() as usize).map(plane);
    Scores::one_sided(turn == goal.attacker(), &classes.legal(), classes.decisive(), planes)
}
