//! Names the ending of a position with any number of men.

use crate::chess::men_of;
use serde::Serialize;
use shakmaty::{Chess, Color, Position, Role};

/// The family of an ending, by the pieces that are on the board besides kings and pawns, as books group them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EndingKind {
    Pawn,
    Knight,
    Bishop,
    /// There are both bishops and knights.
    MinorPiece,
    Rook,
    /// There are rooks, and bishops or knights.
    RookAndMinor,
    /// There is a queen, with whatever else.
    Queen,
}

impl EndingKind {
    pub(super) fn of(position: &Chess) -> EndingKind {
        match [Role::Queen, Role::Rook, Role::Bishop, Role::Knight].map(|role| position.board().by_role(role).any()) {
            [true, ..] => EndingKind::Queen,
            [_, true, false, false] => EndingKind::Rook,
            [_, true, ..] => EndingKind::RookAndMinor,
            [.., true, true] => EndingKind::MinorPiece,
            [.., true, false] => EndingKind::Bishop,
            [.., false, true] => EndingKind::Knight,
            [.., false, false] => EndingKind::Pawn,
        }
    }
}

/// Lists the men on the board, White's first, like `KRvKRPP`.
pub fn material(position: &Chess) -> String {
    format!("{}v{}", men_of(position, Color::White), men_of(position, Color::Black))
}
