//! A list of men, sorted and checked as far as a lookup needs. This is most of the work of a lookup, so it allocates
//! nothing, and hardly branches on where the men stand.

use shakmaty::{Bitboard, Color, Piece, Role, Square, attacks};

use crate::analysis::grid::MAX_PIECES;
use crate::{Error, ErrorCode, Result};

pub const MOST_MEN: usize = MAX_PIECES + 2;

/// Sorts after every man.
const NOBODY: u32 = 15 << 6;

/// A legal position of at most five men, without its en passant square. Each man is a number: its piece, and below that
/// six bits for its square. They are sorted, so the men of one material always come in the same order.
pub struct Men([u32; MOST_MEN]);

impl Men {
    #[inline]
    pub fn new(men: &[(Square, Piece)], turn: Color) -> Result<Men> {
        if men.len() > MOST_MEN {
            return Err(too_many(men.len()));
        }
        let (mut occupied, mut pawns, mut kings) = (Bitboard::EMPTY, Bitboard::EMPTY, [Bitboard::EMPTY; 2]);
        for &(square, piece) in men {
            let only_if = |holds: bool| Bitboard(u64::from(holds) << u32::from(square));
            occupied.add(square);
            pawns |= only_if(piece.role == Role::Pawn);
            kings[usize::from(piece.color == turn)] |= only_if(piece.role == Role::King);
        }
        let has_kings = kings.iter().all(|kings| kings.count() == 1);
        if occupied.count() != men.len() || pawns.intersects(Bitboard::BACKRANKS) || !has_kings {
            return Err(misplaced(men));
        }
        let sorted = Men::sorted(men);
        let attacked = sorted.iter().take(men.len()).fold(Bitboard::EMPTY, |attacked, (square, piece)| {
            attacked | Bitboard(attacks::attacks(square, piece, occupied).0 * u64::from(piece.color == turn))
        });
        if attacked.intersects(kings[0]) { Err(in_check(!turn)) } else { Ok(sorted) }
    }

    /// Checks nothing but that they fit.
    #[inline]
    pub fn sorted(men: &[(Square, Piece)]) -> Men {
        let code = |&(square, piece): &(Square, Piece)| {
            (piece.role as u32) << 7 | (piece.color as u32) << 6 | u32::from(square)
        };
        let mut codes = std::array::from_fn(|place| men.get(place).map_or(NOBODY, code));
        // A sorting network.
        for (a, b) in [(0, 3), (1, 4), (0, 2), (1, 3), (0, 1), (2, 4), (1, 2), (3, 4), (2, 3)] {
            (codes[a], codes[b]) = (codes[a].min(codes[b]), codes[a].max(codes[b]));
        }
        Men(codes)
    }

    /// One number for each set of pieces.
    #[inline]
    pub fn material(&self) -> u32 {
        self.0.iter().fold(0, |material, code| material << 4 | code >> 6)
    }

    #[inline]
    pub fn square(&self, place: usize) -> Square {
        Square::new(self.0[place] & 63)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.0.iter().map_while(|code| {
            let piece = Role::try_from(code >> 7).ok()?.of(Color::from_white(code >> 6 & 1 == 1));
            Some((Square::new(code & 63), piece))
        })
    }
}

#[cold]
fn too_many(count: usize) -> Error {
    Error::new(ErrorCode::TooManyMen, format!("A bitbase holds positions of up to five men, and this one has {count}."))
}

#[cold]
fn misplaced(men: &[(Square, Piece)]) -> Error {
    let mut occupied = Bitboard::EMPTY;
    let fault = men.iter().find_map(|&(square, piece)| match occupied.insert(square) {
        false => Some(format!("Two men stand on {square}.")),
        true => (piece.role == Role::Pawn && Bitboard::BACKRANKS.contains(square))
            .then(|| format!("A pawn stands on {square}, on a back rank.")),
    });
    Error::new(ErrorCode::IllegalPosition, fault.unwrap_or("Each side must have exactly one king.".into()))
}

#[cold]
fn in_check(color: Color) -> Error {
    Error::new(ErrorCode::IllegalPosition, format!("The {color} king is in check, but it is the other side's move."))
}
