//! What has been proved so far.

use shakmaty::{ByColor, Color, Move};

use crate::Wdl;

/// The result is at least `least` and at most `most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Bounds {
    pub least: Wdl,
    pub most: Wdl,
}

impl Bounds {
    pub const WIDEST: Bounds = Bounds { least: Wdl::Loss, most: Wdl::Win };

    pub fn exact(result: Wdl) -> Bounds {
        Bounds { least: result, most: result }
    }

    /// The bounds if every result outside `range` counts as the nearest one within it.
    pub fn within(self, range: Bounds) -> Bounds {
        let clamp = |result: Wdl| result.max(range.least).min(range.most);
        Bounds { least: clamp(self.least), most: clamp(self.most) }
    }

    /// The bounds of a side that may choose between the two.
    pub fn or(self, other: Bounds) -> Bounds {
        Bounds { least: self.least.max(other.least), most: self.most.max(other.most) }
    }

    /// Sorts moves from the best to the worst, as far as their bounds tell. Any win that is proved is as good as another.
    pub(crate) fn rank(self) -> (Wdl, Wdl) {
        (-self.least, if self.least > Wdl::Draw { Wdl::Draw } else { -self.most })
    }

    pub fn is_exact(self) -> bool {
        self.least == self.most
    }

    /// The same bounds for the other side.
    pub fn opposite(self) -> Bounds {
        Bounds { least: -self.most, most: -self.least }
    }

    /// The bounds if cursed wins are wins, and blessed losses are losses.
    pub fn without_rule50(self) -> Bounds {
        let plain = |wdl| match wdl {
            Wdl::CursedWin => Wdl::Win,
            Wdl::BlessedLoss => Wdl::Loss,
            wdl => wdl,
        };
        Bounds { least: plain(self.least), most: plain(self.most) }
    }
}

/// What has been proved about one legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveBounds {
    pub played: Move,
    /// For the side that plays it.
    pub bounds: Bounds,
    /// If one side is proved to force mate, the plies that the proof takes to its next capture, pawn move or mate, this
    /// move included. The quickest way may be shorter.
    pub plies: Option<u16>,
}

/// The least that each side is proved to get in one position.
#[derive(Clone, Copy)]
pub struct Proved {
    least: ByColor<Wdl>,
    plies: Option<u16>,
}

impl Proved {
    pub const NOTHING: Proved = Proved { least: ByColor { white: Wdl::Loss, black: Wdl::Loss }, plies: None };

    pub fn bounds(&self, color: Color) -> Bounds {
        Bounds { least: self.least[color], most: -self.least[!color] }
    }

    /// The same without what these sides are proved to get.
    pub fn without(self, sides: ByColor<bool>) -> Proved {
        let least = ByColor::new_with(|color| if sides[color] { Wdl::Loss } else { self.least[color] });
        Proved { least, plies: self.plies.filter(|_| least.iter().any(|&least| least > Wdl::Draw)) }
    }

    pub fn plies(&self) -> Option<u16> {
        self.plies
    }

    /// Notes that `prover` gets at least this, and for a win how many plies that takes.
    pub fn raise(&mut self, prover: Color, least: Wdl, plies: u16) {
        if least > Wdl::Draw && least >= self.least[prover] {
            let known = self.plies.filter(|_| least == self.least[prover]);
            self.plies = Some(known.map_or(plies, |known| known.min(plies)));
        }
        self.least[prover] = self.least[prover].max(least);
    }
}
