//! Things that are often asked of a single position.

use shakmaty::{Bitboard, ByColor, Chess, Color, Move, Position, Role, Square};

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

/// The letters of one side's men, from the king down, like `KRPP`.
pub fn men_of(position: &Chess, color: Color) -> String {
    let count = |role: Role| position.board().by_piece(role.of(color)).count();
    Role::ALL.into_iter().rev().flat_map(|role| std::iter::repeat_n(role.upper_char(), count(role))).collect()
}

/// The pawns of each side that no other pawn stands before, and that no pawn can take on their way.
pub fn passed_pawns(pawns: ByColor<Bitboard>) -> ByColor<Bitboard> {
    ByColor::new_with(|color: Color| {
        let back = color.fold_wb(-8, 8);
        let others = pawns[!color].0;
        let obstacles =
            pawns[color] | others | (others << 1 & !0x0101_0101_0101_0101) | (others >> 1 & !0x8080_8080_8080_8080);
        pawns[color]
            & ![1, 2, 4].into_iter().fold(obstacles.shift(back), |behind, ranks| behind | behind.shift(ranks * back))
    })
}

/// Whether there is no piece beside the kings.
pub fn has_only_pawns(position: &Chess) -> bool {
    let board = position.board();
    board.occupied() == board.kings() | board.pawns()
}

/// The number of men that are neither kings nor pawns.
pub fn pieces(position: &Chess) -> usize {
    let board = position.board();
    (board.occupied() & !board.kings() & !board.pawns()).count()
}
