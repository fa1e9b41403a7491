//! An ending is the material on the board, and a table is one ending in one metric.

use shakmaty::{Piece, Square};

use super::man::Kind;
use super::metric::Metric;
use super::placement::Placement;

/// What one table covers. White is the stronger side; positions where Black is are looked up with the colours
/// swapped.
///
/// | Name | Covers |
/// |---|---|
/// | `KRPvKR` | every position with these men and no castling rights |
/// | `KRPvKR-Q` | those where White may still castle long; the letters are FEN's |
/// | `KRPvKRP-a2a3` | six men with facing pawns, White's on a2 and Black's on a3 |
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ending {
    /// The men in the order of the table. Those whose squares the name does not give stand on a1.
    lineup: Placement,
    scope: Scope,
}

/// How much of its material's positions an ending covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Scope {
    /// Every position without castling rights. These are the 145 endings of three to five men.
    Whole,
    /// The positions with certain castling rights.
    Castling,
    /// The positions with the pawns on certain squares. Six men are too many for one table, so they get these.
    PawnSquares,
}

impl Scope {
    /// Whether such a man stands on the same square throughout the ending, so that the name gives that square.
    pub fn fixes(self, kind: Kind) -> bool {
        kind.may_castle() || (self == Scope::PawnSquares && kind.is_pawn())
    }
}

impl Ending {
    /// The most men that any table has beside the kings.
    pub(crate) const MOST_MEN: usize = 4;

    /// The ending of this placement as it lies, with no mirroring and no swap of colours.
    pub(crate) fn holding(placement: Placement) -> Ending {
        let scope = if placement.men().len() == Ending::MOST_MEN {
            Scope::PawnSquares
        } else if placement.any(|man| man.kind().may_castle()) {
            Scope::Castling
        } else {
            Scope::Whole
        };
        Ending { lineup: placement.map(|man| if scope.fixes(man.kind()) { man } else { man.on(Square::A1) }), scope }
    }

    /// How many men there are, kings included.
    pub fn men(self) -> usize {
        self.lineup.men().len() + 2
    }

    pub fn has_pawns(self) -> bool {
        self.pawns() > 0
    }

    /// Every man but the kings, pawns first. White is the side named first.
    pub fn pieces(self) -> Vec<Piece> {
        let [pawns, pieces] = [true, false].map(|is_pawn| self.lineup.filter(|man| man.kind().is_pawn() == is_pawn));
        pawns.men().iter().chain(pieces.men()).map(|man| man.kind().piece()).collect()
    }

    pub fn table(self, metric: Metric) -> TableId {
        TableId { ending: self, metric }
    }

    pub(crate) fn pawns(self) -> usize {
        self.lineup.men().iter().filter(|man| man.kind().is_pawn()).count()
    }

    pub(crate) fn lineup(self) -> Placement {
        self.lineup
    }

    pub(crate) fn scope(self) -> Scope {
        self.scope
    }
}

/// One ending in one metric, named like `KRPvKR.wdl`. A distance is only read together with its WDL table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId {
    pub ending: Ending,
    pub metric: Metric,
}
