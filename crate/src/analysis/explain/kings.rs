//! A position with its kings put on other squares, or with the other side to move.

use shakmaty::{Bitboard, ByColor, Chess, Color, EnPassantMode, Position, Setup, Square, attacks};

use crate::chess::kings;
use crate::notation::legal_position;

/// The position with the other side to move, unless the side to move is in check.
pub fn passed(position: &Chess) -> Option<Chess> {
    legal_position(Setup { turn: !position.turn(), ep_square: None, ..position.to_setup(EnPassantMode::Legal) }).ok()
}

pub struct Kings {
    /// The other men, and the clock. No right to castle or to take en passant outlives a move of a king.
    rest: Setup,
    /// Where the kings really stand.
    pub squares: ByColor<Square>,
}

impl Kings {
    pub fn of(position: &Chess) -> Kings {
        let setup = position.to_setup(EnPassantMode::Legal);
        let (mut rest, squares) =
            (Setup { castling_rights: Bitboard::EMPTY, ep_square: None, ..setup }, kings(position));
        squares.into_iter().for_each(|square| rest.board.discard_piece_at(square));
        Kings { rest, squares }
    }

    /// The position with the king of one side on `own`, and the other king on `other`, if it is legal.
    pub fn placed(&self, side: Color, (own, other): (Square, Square), turn: Color) -> Option<Chess> {
        if own.distance(other) < 2 || self.men().contains(own) || self.men().contains(other) {
            return None;
        }
        let mut setup = Setup { turn, ..self.rest.clone() };
        setup.board.set_piece_at(own, side.king());
        setup.board.set_piece_at(other, (!side).king());
        legal_position(setup).ok()
    }

    pub fn men(&self) -> Bitboard {
        self.rest.board.occupied()
    }

    pub fn pawns(&self, side: Color) -> Bitboard {
        self.rest.board.by_piece(side.pawn())
    }

    /// The squares on which this king is not in check.
    pub fn safe_squares(&self, side: Color) -> Bitboard {
        let is_safe = |&square: &Square| self.rest.board.attacks_to(square, !side, self.men()).is_empty();
        (!self.men()).into_iter().filter(is_safe).collect()
    }

    /// The squares that this king can walk to from `start`. It goes no further from one for which `is_goal` holds.
    pub fn walk(&self, side: Color, start: Bitboard, mut is_goal: impl FnMut(Square) -> bool) -> Bitboard {
        let (safe, mut reached, mut new) = (self.safe_squares(side), start, start);
        while new.any() {
            let onwards = new.into_iter().filter(|&square| !is_goal(square));
            new = onwards.flat_map(attacks::king_attacks).collect::<Bitboard>() & safe & !reached;
            reached |= new;
        }
        reached
    }
}
