//! The plain data that every kind of analysis reports in.

use crate::Wdl;
use serde::{Deserialize, Serialize};
use shakmaty::{CastlingMode, Chess, Color, Move, san::SanPlus};

/// An exact result, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Loss,
    BlessedLoss,
    Draw,
    CursedWin,
    Win,
}

impl Outcome {
    /// The same result seen by the other side.
    pub fn reversed(self) -> Outcome {
        [Outcome::Win, Outcome::CursedWin, Outcome::Draw, Outcome::BlessedLoss, Outcome::Loss][self as usize]
    }

    pub(super) fn without_rule50(self) -> Outcome {
        match self {
            Outcome::BlessedLoss => Outcome::Loss,
            Outcome::CursedWin => Outcome::Win,
            _ => self,
        }
    }

    /// The result once the clock has run too far.
    pub(super) fn too_late(self) -> Outcome {
        self.clamp(Outcome::BlessedLoss, Outcome::CursedWin)
    }

    /// What goes on the score sheet: a win, a draw or a loss.
    pub(super) fn scored(self) -> Outcome {
        if matches!(self, Outcome::Win | Outcome::Loss) { self } else { Outcome::Draw }
    }

    pub(super) fn words(self) -> &'static str {
        ["loss", "blessed loss", "draw", "cursed win", "win"][self as usize]
    }
}

impl From<Wdl> for Outcome {
    fn from(wdl: Wdl) -> Outcome {
        match wdl {
            Wdl::Loss => Outcome::Loss,
            Wdl::BlessedLoss => Outcome::BlessedLoss,
            Wdl::Draw => Outcome::Draw,
            Wdl::CursedWin => Outcome::CursedWin,
            Wdl::Win => Outcome::Win,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    White,
    Black,
}

impl From<Color> for Side {
    fn from(color: Color) -> Side {
        color.fold_wb(Side::White, Side::Black)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NamedMove {
    pub san: String,
    pub uci: String,
}

impl NamedMove {
    pub(super) fn new(position: &Chess, played: Move) -> NamedMove {
        let san = SanPlus::from_move(position.clone(), played).to_string();
        NamedMove { san, uci: played.to_uci(CastlingMode::Standard).to_string() }
    }
}
