//! A list of men, checked as far as a lookup needs and with no allocation.

use crate::analysis::grid::MAX_PIECES;
use crate::{Error, ErrorCode, Result};
use arrayvec::ArrayVec;
use shakmaty::{Bitboard, ByColor, Color, Piece, Role, Square, attacks};

/// A legal position of at most five men, without its en passant square.
pub struct Men {
    pub kings: ByColor<Square>,
    pub others: ArrayVec<(Square, Piece), MAX_PIECES>,
    pub turn: Color,
}

impl Men {
    pub fn new(men: &[(Square, Piece)], turn: Color) -> Result<Men> {
        if men.len() > MAX_PIECES + 2 {
            let message = format!("A bitbase holds positions of up to five men, and this one has {}.", men.len());
            return Err(Error::new(ErrorCode::TooManyMen, message));
        }
        let (mut kings, mut occupied) = (ByColor::<Bitboard>::default(), Bitboard::EMPTY);
        for &(square, piece) in men {
            if !occupied.insert(square) {
                return Err(illegal(format!("Two men stand on {square}.")));
            } else if piece.role == Role::Pawn && Bitboard::BACKRANKS.contains(square) {
                return Err(illegal(format!("A pawn stands on {square}, on a back rank.")));
            } else if piece.role == Role::King {
                kings[piece.color].add(square);
            }
        }
        let (Some(white), Some(black)) = (kings.white.single_square(), kings.black.single_square()) else {
            return Err(illegal("Each side must have exactly one king.".into()));
        };
        let kings = ByColor { white, black };
        let checks = |&(square, piece): &(Square, Piece)| {
            piece.color == turn && attacks::attacks(square, piece, occupied).contains(kings[!turn])
        };
        if men.iter().any(checks) {
            return Err(illegal(format!("The {} king is in check, but it is the other side's move.", !turn)));
        }
        Ok(Men { kings, others: men.iter().copied().filter(|(_, piece)| piece.role != Role::King).collect(), turn })
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        self.others.iter().map(|&(_, piece)| piece)
    }

    /// The same position with the players' places changed.
    pub fn swap_colors(&mut self) {
        self.kings = ByColor::new_with(|color| self.kings[!color].flip_vertical());
        self.turn = !self.turn;
        for (square, piece) in &mut self.others {
            (*square, piece.color) = (square.flip_vertical(), !piece.color);
        }
    }

    /// The squares of the men in this order, which must list the same pieces.
    pub fn squares(mut self, order: &[Piece]) -> ArrayVec<Square, MAX_PIECES> {
        let take = |wanted: &Piece| {
            let index = self.others.iter().position(|(_, piece)| piece == wanted)?;
            Some(self.others.swap_remove(index).0)
        };
        order.iter().filter_map(take).collect()
    }
}

/// One number for each set of pieces: two bits count the men of each kind.
pub fn material(pieces: impl Iterator<Item = Piece>) -> u32 {
    pieces.map(|piece| 1 << (4 * piece.role as u32 + piece.color.fold_wb(0, 2))).sum()
}

#[cold]
fn illegal(message: String) -> Error {
    Error::new(ErrorCode::IllegalPosition, message)
}
