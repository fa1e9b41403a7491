//! The result of a position with the 50-move clock taken into account.

use std::ops::Neg;

use serde::{Deserialize, Serialize};

use super::Distance;
use crate::Wdl;
use crate::prove::Bounds;

/// Plies without a capture or a pawn move after which either player can claim a draw.
pub(super) const FIFTY_MOVES: u32 = 100;

/// A result for the side to move, ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    Loss,
    /// A loss or a blessed loss: the Syzygy files cannot tell which.
    SyzygyLoss,
    /// Lost, but saved by the 50-move rule.
    BlessedLoss,
    /// No table holds the position.
    Unknown,
    Draw,
    /// Won, but drawn by the 50-move rule.
    CursedWin,
    /// A win or a cursed win: the Syzygy files cannot tell which.
    SyzygyWin,
    Win,
}

impl Category {
    /// Whether the side to move can force mate, leaving the 50-move rule aside.
    pub fn is_winning(self) -> bool {
        self > Category::Draw
    }

    /// Whether the other side can force mate, leaving the 50-move rule aside.
    pub fn is_losing(self) -> bool {
        self < Category::Unknown
    }

    /// The least and the most that it stands for.
    pub fn bounds(self) -> Bounds {
        let (least, most) = match self {
            Category::Unknown => (Wdl::Loss, Wdl::Win),
            Category::Draw => (Wdl::Draw, Wdl::Draw),
            Category::CursedWin => (Wdl::CursedWin, Wdl::CursedWin),
            Category::SyzygyWin => (Wdl::CursedWin, Wdl::Win),
            Category::Win => (Wdl::Win, Wdl::Win),
            losing => return (-losing).bounds().opposite(),
        };
        Bounds { least, most }
    }

    /// The result if the bounds meet, and otherwise `Unknown`.
    pub fn of(bounds: Bounds) -> Category {
        if bounds.is_exact() { bounds.least.into() } else { Category::Unknown }
    }

    /// The result if there were no 50-move rule.
    pub(super) fn without_rule50(self) -> Category {
        self.either(Category::Win)
    }

    /// The result when a draw can be claimed first.
    pub(crate) fn too_late(self) -> Category {
        self.either(Category::CursedWin)
    }

    /// What is left of a clean win or loss after `clock` plies have been used up.
    pub(super) fn with_clock(self, clock: u32, dtz: Option<Distance>) -> Category {
        let Some(dtz) = dtz else { return self.either(Category::SyzygyWin) };
        match dtz.plies.unsigned_abs().saturating_add(clock) {
            FIFTY_MOVES if dtz.rounded => self.either(Category::SyzygyWin),
            ..=FIFTY_MOVES => self,
            _ => self.too_late(),
        }
    }

    /// `win` for the winner, its opposite for the loser, and anything else as it is.
    fn either(self, win: Category) -> Category {
        if self.is_winning() {
            win
        } else if self.is_losing() {
            -win
        } else {
            self
        }
    }
}

impl From<Wdl> for Category {
    fn from(wdl: Wdl) -> Category {
        match wdl {
            Wdl::Loss => Category::Loss,
            Wdl::BlessedLoss => Category::BlessedLoss,
            Wdl::Draw => Category::Draw,
            Wdl::CursedWin => Category::CursedWin,
            Wdl::Win => Category::Win,
        }
    }
}

/// The same result as the other side sees it.
impl Neg for Category {
    type Output = Category;

    fn neg(self) -> Category {
        match self {
            Category::Loss => Category::Win,
            Category::SyzygyLoss => Category::SyzygyWin,
            Category::BlessedLoss => Category::CursedWin,
            Category::Unknown | Category::Draw => self,
            Category::CursedWin => Category::BlessedLoss,
            Category::SyzygyWin => Category::SyzygyLoss,
            Category::Win => Category::Loss,
        }
    }
}
