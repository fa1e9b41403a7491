//! What tables measure. A metric is only a rule for what a move costs.

use std::{fmt, ops::Neg, str::FromStr};

use crate::{Error, ErrorCode, Result};

/// The longest distance to a capture or pawn move, in plies, that the 50-move rule lets count.
pub(crate) const FIFTY_MOVES: u16 = 100;

/// The result for the side to move, with the clock at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wdl {
    Loss = -2,
    /// Lost but for the 50-move rule.
    BlessedLoss = -1,
    Draw = 0,
    /// Won but for the 50-move rule.
    CursedWin = 1,
    Win = 2,
}

impl Wdl {
    /// From the worst to the best.
    pub const ALL: [Wdl; 5] = [Wdl::Loss, Wdl::BlessedLoss, Wdl::Draw, Wdl::CursedWin, Wdl::Win];
}

impl Neg for Wdl {
    type Output = Wdl;

    fn neg(self) -> Wdl {
        Wdl::ALL[(2 - self as i8) as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// Win, draw or loss, in five classes.
    Wdl,
    /// Plies to a capture, pawn move or mate, under the 50-move rule.
    Dtz,
    /// Plies to mate.
    Dtm,
    /// Plies to a capture, promotion or mate.
    Dtc,
}

/// Moves, sorted by what they change for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveKind {
    /// Can be taken back. Every other kind is an exit from its slice.
    Quiet,
    /// Castles, or moves a king or rook that could have.
    GivesUpRight,
    Push,
    Promotion,
    /// En passant and captures that promote included.
    Capture,
}

impl Metric {
    pub const ALL: [Metric; 4] = [Metric::Wdl, Metric::Dtz, Metric::Dtm, Metric::Dtc];

    /// The table that values such a move. With a distance, the move costs one ply more than the position it
    /// leads to. With WDL, it ends the count.
    pub(crate) fn after(self, kind: MoveKind) -> Metric {
        match (self, kind) {
            (Metric::Dtz, MoveKind::Push | MoveKind::Promotion | MoveKind::Capture) => Metric::Wdl,
            (Metric::Dtc, MoveKind::Promotion | MoveKind::Capture) => Metric::Wdl,
            _ => self,
        }
    }

    /// The plies that a move costs if it ends the count, and leads to a cursed or blessed position.
    pub(crate) fn cursed_cost(self) -> u16 {
        if self == Metric::Dtz { FIFTY_MOVES + 1 } else { 1 }
    }

    /// Whether every reader tries such moves before it trusts a stored value. Where one of them is best,
    /// the file may hold anything no better.
    pub(crate) fn is_searched(self, kind: MoveKind) -> bool {
        kind == MoveKind::Capture || self.after(kind) != self
    }

    fn name(self) -> &'static str {
        ["wdl", "dtz", "dtm", "dtc"][self as usize]
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(text: &str) -> Result<Metric> {
        let known = Metric::ALL.into_iter().find(|metric| metric.name().eq_ignore_ascii_case(text));
        known.ok_or_else(|| Error::new(ErrorCode::Unsupported, "The metrics are wdl, dtz, dtm and dtc."))
    }
}
