//! The plain index of an ending that the flat export and the bitbase share: one axis for each man.
//!
//! Only the first man is folded by symmetry. The two kings come last, so a `Row` is 4096 consecutive cells.

use crate::chess::Symmetry;
use crate::{Ending, Error, ErrorCode, Placement, Result};
use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, Piece, Role, Square};

/// The most men that an indexed ending has beside its kings.
pub const MAX_PIECES: usize = 3;
pub const CELLS_PER_ROW: usize = 64 * 64;

const TRIANGLE: Bitboard = Bitboard(0x080c_0e0f);
const QUEENSIDE_PAWNS: Bitboard = Bitboard(0x000f_0f0f_0f0f_0f00);

#[derive(Clone, Debug)]
pub struct Grid {
    /// Every man but the kings, in the order of the axes.
    pub pieces: ArrayVec<Piece, MAX_PIECES>,
    /// The squares along the first axis, from a1 upwards.
    first: Bitboard,
}

impl Grid {
    /// `what` names the feature, for the error about an ending that has no such index.
    pub fn new(ending: Ending, what: &str) -> Result<Grid> {
        let pieces = ending.pieces();
        if pieces.len() > MAX_PIECES || !Ending::all(ending.men()).contains(&ending) {
            let message = format!("{what} takes endings of three to five men without castling rights, not {ending}.");
            return Err(Error::new(ErrorCode::Unsupported, message));
        }
        let first = if ending.has_pawns() { QUEENSIDE_PAWNS } else { TRIANGLE };
        Ok(Grid { pieces: pieces.into_iter().collect(), first })
    }

    /// The length of each axis, the kings' included.
    pub fn shape(&self) -> impl Iterator<Item = usize> {
        [self.first.count()].into_iter().chain(std::iter::repeat_n(64, self.pieces.len() + 1))
    }

    pub fn rows(&self) -> usize {
        self.shape().product::<usize>() / CELLS_PER_ROW
    }

    /// `None` if two men share a square or a pawn is on a back rank.
    pub fn placement(&self, mut row: usize) -> Option<Placement> {
        let mut board = Board::empty();
        for (axis, &piece) in self.pieces.iter().enumerate().rev() {
            let square = if axis == 0 { self.first.into_iter().nth(row)? } else { Square::new(row as u32 % 64) };
            if board.occupied().contains(square) || (piece.role == Role::Pawn && Bitboard::BACKRANKS.contains(square)) {
                return None;
            }
            board.set_piece_at(square, piece);
            row /= 64;
        }
        Some(Placement::from_board(&board, Bitboard::EMPTY))
    }

    /// The cell of a position. `squares` follows `pieces` and ends with the white and the black king. It has no pawn on
    /// a back rank.
    #[inline]
    pub fn cell(&self, squares: &[Square]) -> usize {
        let fold = folding(squares[0], self.pieces[0].role == Role::Pawn);
        let before = Bitboard((1 << u32::from(fold.square(squares[0]))) - 1);
        squares[1..].iter().fold((self.first & before).count(), |cell, &square| cell * 64 + fold.index(square.into()))
    }
}

/// Brings a pawn to the files a to d, and any other man into the triangle a1-d1-d4.
fn folding(square: Square, is_pawn: bool) -> Symmetry {
    let (file, rank) = (u8::from(square.file()), u8::from(square.rank()));
    let above_diagonal = rank.min(7 - rank) > file.min(7 - file);
    let pawnless = u8::from(rank > 3) << 1 | u8::from(above_diagonal) << 2;
    Symmetry::from_bits(u8::from(file > 3) | if is_pawn { 0 } else { pawnless })
}
