//! Two things that are often asked of a single position.

use shakmaty::{ByColor, Chess, Move, Position, Square};

/// The position after a legal move.
pub fn after(position: &Chess, played: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(played);
    next
}

/// The squares of the two kings.
pub fn kings(position: &Chess) -> ByColor<Square> {
    ByColor::new_with(|color| position.board().king_of(color).expect("a legal position has both kings"))
}
