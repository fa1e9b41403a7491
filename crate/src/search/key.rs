//! A position in forty bytes.

use shakmaty::{Bitboard, Chess, Position, Square};

/// Two positions have the same key exactly when one repeats the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key([u64; 5]);

impl Key {
    pub fn of(position: &Chess) -> Key {
        let board = position.board();
        // No right is ever on d4, so that square can stand for the side to move.
        let turn = position.turn().fold_wb(Bitboard::from(Square::D4), Bitboard::EMPTY);
        let passed = position.legal_ep_square().map_or(Bitboard::EMPTY, Bitboard::from);
        Key([
            board.pawns() | board.bishops() | board.queens(),
            board.knights() | board.bishops() | board.kings(),
            board.rooks() | board.queens() | board.kings(),
            board.white(),
            position.castles().castling_rights() | passed | turn,
        ]
        .map(u64::from))
    }

    /// Other positions may have the same digest, so no proof rests on it.
    pub fn digest(&self) -> u64 {
        let mix = |digest: u64, word: &u64| {
            let spread = (digest ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (spread ^ spread >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(29)
        };
        self.0.iter().fold(0, mix)
    }
}
