//! The five results.

use std::ops::Neg;

/// The result for the side to move, with the clock at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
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
