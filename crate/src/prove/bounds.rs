//! What has been proved so far.

use shakmaty::{ByColor, Color, Move};

use crate::Wdl;
use crate::search::Score;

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

    /// The bounds on the score sheet, where cursed wins and blessed losses are draws.
    pub fn scored(self) -> Bounds {
        let scored = |wdl| if matches!(wdl, Wdl::Win | Wdl::Loss) { wdl } else { Wdl::Draw };
        Bounds { least: scored(self.least), most: scored(self.most) }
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

/// What has been proved about the distance to a mate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mate {
    /// It takes no more than these, if the 50-move rule is left aside.
    pub plies: u16,
    /// Whether it can be done no sooner.
    pub is_shortest: bool,
    /// Whether it is known that the rule does not get in its way.
    pub is_in_time: bool,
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
    /// That side's mate, this move included, once a bound on it is known.
    pub mate: Option<Mate>,
    /// What the search thinks of the move. It is no part of any proof.
    pub(crate) score: Option<Score>,
}

/// The least that each side is proved to get in one position.
#[derive(Clone, Copy)]
pub struct Proved {
    least: ByColor<Wdl>,
    plies: Option<u16>,
    /// The fewest and the most plies that each side takes to mate. The greatest number stands for never.
    mates: ByColor<(u16, u16)>,
    is_mate_in_time: bool,
}

impl Proved {
    pub const NOTHING: Proved = Proved {
        least: ByColor { white: Wdl::Loss, black: Wdl::Loss },
        plies: None,
        mates: ByColor { white: (0, u16::MAX), black: (0, u16::MAX) },
        is_mate_in_time: false,
    };

    pub fn bounds(&self, color: Color) -> Bounds {
        Bounds { least: self.least[color], most: -self.least[!color] }
    }

    /// The same without what these sides are proved to get.
    pub fn without(self, sides: ByColor<bool>) -> Proved {
        let least = ByColor::new_with(|color| if sides[color] { Wdl::Loss } else { self.least[color] });
        Proved { least, plies: self.plies.filter(|_| least.iter().any(|&least| least > Wdl::Draw)), ..self }
    }

    pub fn plies(&self) -> Option<u16> {
        self.plies
    }

    pub fn mate_of(&self, winner: Color) -> (u16, u16) {
        self.mates[winner]
    }

    /// The mate of whichever side is known to give it.
    pub fn mate(&self) -> Option<Mate> {
        let &(least, plies) = self.mates.iter().find(|&&(_, most)| most != u16::MAX)?;
        Some(Mate { plies, is_shortest: least == plies, is_in_time: self.is_mate_in_time })
    }

    /// The upper bound comes with whether that mate is in time.
    pub fn bound_mate(&mut self, winner: Color, least: u16, most: Option<(u16, bool)>) {
        let known = &mut self.mates[winner];
        known.0 = known.0.max(least);
        if let Some((most, is_in_time)) = most.filter(|&(most, _)| most <= known.1) {
            self.is_mate_in_time = is_in_time || (self.is_mate_in_time && most == known.1);
            known.1 = most;
        }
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
