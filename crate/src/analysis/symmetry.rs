//! The ways to turn a board that leave the value of a position as it is.

use shakmaty::{Bitboard, Board, ByColor, Piece, Square};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry {
    /// XORed into a square: 7 mirrors the files, 56 the ranks.
    mirror: u32,
    /// Files become ranks, after the mirroring.
    transpose: bool,
    swap_colors: bool,
}

impl Symmetry {
    /// All eight without pawns, left and right with them, and only the identity with castling rights.
    pub fn all(has_pawns: bool, castling_rights: Bitboard) -> Vec<Symmetry> {
        let count = match (castling_rights.any(), has_pawns) {
            (true, _) => 1,
            (false, true) => 2,
            (false, false) => 8,
        };
        (0..count).map(|i| Symmetry { mirror: [0, 7, 56, 63][i % 4], transpose: i >= 4, swap_colors: false }).collect()
    }

    /// Brings a pawn to the files a to d, and any other man into the triangle a1-d1-d4.
    pub fn folding(square: Square, is_pawn: bool) -> Symmetry {
        let far_half = |bit: u32, mirror: u32| if u32::from(square) & bit == 0 { 0 } else { mirror };
        let mirror = far_half(4, 7) | if is_pawn { 0 } else { far_half(32, 56) };
        let folded = u32::from(square) ^ mirror;
        Symmetry { mirror, transpose: !is_pawn && folded / 8 > folded % 8, swap_colors: false }
    }

    /// The same after the players have changed places.
    pub fn with_colors_swapped(self) -> Symmetry {
        Symmetry { mirror: self.mirror ^ 56, swap_colors: !self.swap_colors, ..self }
    }

    pub fn square(self, square: Square) -> Square {
        let mirrored = Square::new(u32::from(square) ^ self.mirror);
        if self.transpose { mirrored.flip_diagonal() } else { mirrored }
    }

    pub fn kings(self, kings: ByColor<Square>) -> ByColor<Square> {
        ByColor::new_with(|color| self.square(kings[color ^ self.swap_colors]))
    }

    pub fn board(self, board: &Board) -> Board {
        let turn =
            |(square, piece): (Square, Piece)| (self.square(square), piece.role.of(piece.color ^ self.swap_colors));
        board.iter().map(turn).collect()
    }
}
