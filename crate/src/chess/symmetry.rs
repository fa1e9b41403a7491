//! The ways to turn the board that leave a position's value as it is.

use shakmaty::{Bitboard, Color, Square};

use super::man::Man;

/// Mirrors the files, then the ranks, then the long diagonal, each if its bit is set. A fourth bit swaps the colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const IDENTITY: Symmetry = Symmetry(0);
    pub const MIRROR_FILES: Symmetry = Symmetry(1);
    pub const SWAP_COLORS: Symmetry = Symmetry(8);
    /// White plays Black's men, up the board.
    pub const SWAP_SIDES: Symmetry = Symmetry(8 | 2);

    /// The eight symmetries of the square. They all hold only without pawns and castling rights.
    pub fn of_the_square() -> impl Iterator<Item = Symmetry> {
        (0..8).map(Symmetry)
    }

    pub fn from_bits(bits: u8) -> Symmetry {
        Symmetry(bits)
    }

    pub fn bits(self) -> u8 {
        self.0
    }

    pub fn mirrors_files(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn mirrors_ranks(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn mirrors_diagonal(self) -> bool {
        self.0 & 4 != 0
    }

    pub fn swaps_colors(self) -> bool {
        self.0 & 8 != 0
    }

    /// This symmetry followed by `next`. This one must not mirror the diagonal.
    pub fn then(self, next: Symmetry) -> Symmetry {
        debug_assert!(!self.mirrors_diagonal());
        Symmetry(self.0 ^ next.0)
    }

    pub fn inverse(self) -> Symmetry {
        let is_quarter_turn = self.mirrors_diagonal() && self.mirrors_files() != self.mirrors_ranks();
        Symmetry(self.0 ^ if is_quarter_turn { 3 } else { 0 })
    }

    #[inline]
    pub fn index(self, square: usize) -> usize {
        let mirrored = square ^ (usize::from(self.0 & 1) * 7) ^ (usize::from(self.0 & 2) * 28);
        (if self.mirrors_diagonal() { mirrored >> 3 | mirrored << 3 } else { mirrored }) & 63
    }

    pub fn square(self, square: Square) -> Square {
        Square::new(self.index(square.into()) as u32)
    }

    #[inline]
    pub fn squares(self, squares: u64) -> u64 {
        let mut board = Bitboard(squares);
        if self.mirrors_files() {
            board = board.flip_horizontal();
        }
        if self.mirrors_ranks() {
            board = board.flip_vertical();
        }
        if self.mirrors_diagonal() {
            board = board.flip_diagonal();
        }
        board.0
    }

    pub fn color(self, color: Color) -> Color {
        color ^ self.swaps_colors()
    }

    pub fn man(self, man: Man) -> Man {
        let kind = if self.swaps_colors() { man.kind().opponent() } else { man.kind() };
        kind.on(self.square(man.square()))
    }
}
