//! What tables measure. A metric is only a rule for what a move costs.

use std::fmt;

/// The longest distance to a capture or pawn move, in plies, that the 50-move rule lets count.
pub(crate) const FIFTY_MOVES: u16 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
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

impl MoveKind {
    /// Whether such a move sets the clock of the 50-move rule back to zero.
    pub fn resets_clock(self) -> bool {
        !matches!(self, MoveKind::Quiet | MoveKind::GivesUpRight)
    }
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

    pub(crate) fn name(self) -> &'static str {
        ["wdl", "dtz", "dtm", "dtc"][self as usize]
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
