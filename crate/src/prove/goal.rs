//! What a proof sets out to show.

use shakmaty::Color;

use crate::Wdl;
use crate::chess::FIFTY_MOVES;
use crate::rows::{BEST, Grade};

/// The claim that one side, the *prover*, gets at least a certain result.
///
/// Every such claim is about whether one side can force mate. That side is the *attacker*. It is the prover if the
/// claim is a win, and the prover's opponent if the claim is only that the prover does not lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub prover: Color,
    /// Anything but a loss, which needs no proof.
    pub least: Wdl,
}

impl Goal {
    pub fn prover_attacks(self) -> bool {
        self.least > Wdl::Draw
    }

    pub fn attacker(self) -> Color {
        self.prover ^ !self.prover_attacks()
    }

    /// The opponent's claim about the same attack: that it fails if this says that it wins, and the other way round.
    pub fn rival(self) -> Goal {
        Goal { prover: !self.prover, least: if self.prover_attacks() { Wdl::Draw } else { Wdl::Win } }
    }

    /// Whether the attacker must keep within the 50-move rule.
    pub fn is_timed(self) -> bool {
        matches!(self.least, Wdl::Win | Wdl::BlessedLoss)
    }

    /// Whether the attacker's distances matter: to hold them against the clock, or to make progress by them.
    pub fn needs_distances(self) -> bool {
        self.least != Wdl::Draw
    }

    /// Whether an attack that takes this long, with so many plies already on the clock, comes in time.
    pub fn is_in_time(self, plies: u16, clock: u32) -> bool {
        !self.is_timed() || clock.saturating_add(plies.into()) <= FIFTY_MOVES.into()
    }

    /// The prover's grade, where it is this for `side`. The same call turns the prover's grade into that of `side`.
    #[inline]
    pub fn provers_grade(self, side: Color, grade: Grade) -> Grade {
        if side == self.prover { grade } else { BEST - grade }
    }
}
