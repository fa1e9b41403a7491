//! One man other than a king, and where he stands.

use shakmaty::{Color, Piece, Role, Square};

/// What a man is. A rook that may still castle is a kind of its own, since he cannot move and stay one.
///
/// Kinds sort in the order in which tables list their men: castling rooks, pawns, queens, rooks, bishops and
/// knights, White's before Black's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind(u8);

impl Kind {
    const ROLES: [Role; 6] = [Role::Rook, Role::Pawn, Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

    pub fn of(piece: Piece) -> Kind {
        let order = match piece.role {
            Role::Pawn => 1,
            Role::Queen => 2,
            Role::Rook => 3,
            Role::Bishop => 4,
            Role::Knight => 5,
            Role::King => unreachable!("kings are the axes of a row, not men of a placement"),
        };
        Kind(order << 1 | u8::from(piece.color.is_black()))
    }

    pub fn castling_rook(color: Color) -> Kind {
        Kind(u8::from(color.is_black()))
    }

    pub fn color(self) -> Color {
        Color::from_white(self.0 & 1 == 0)
    }

    pub fn role(self) -> Role {
        Kind::ROLES[usize::from(self.0 >> 1)]
    }

    pub fn piece(self) -> Piece {
        self.role().of(self.color())
    }

    pub fn may_castle(self) -> bool {
        self.0 < 2
    }

    pub fn is_pawn(self) -> bool {
        self.0 >> 1 == 1
    }

    /// Whether no move of his can be taken back, so that he stands still within a slice.
    pub fn is_fixed(self) -> bool {
        self.0 < 4
    }

    pub fn opponent(self) -> Kind {
        Kind(self.0 ^ 1)
    }

    pub fn on(self, square: Square) -> Man {
        Man(u16::from(self.0) << 6 | u16::from(square))
    }
}

/// Sorts by kind, then by square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Man(u16);

impl Man {
    /// Fills the unused places of a placement. Sorts last.
    pub const NOBODY: Man = Man(u16::MAX);

    pub fn kind(self) -> Kind {
        Kind((self.0 >> 6) as u8)
    }

    pub fn square(self) -> Square {
        Square::new(u32::from(self.0 & 63))
    }

    pub fn color(self) -> Color {
        self.kind().color()
    }

    pub fn on(self, square: Square) -> Man {
        self.kind().on(square)
    }

    pub fn is_about_to_promote(self) -> bool {
        self.kind().is_pawn() && self.square().rank() == self.color().relative_rank(shakmaty::Rank::Seventh)
    }

    /// The same man without his right to castle.
    pub fn having_moved(self) -> Man {
        Kind::of(self.kind().piece()).on(self.square())
    }

    pub fn code(self) -> u16 {
        self.0
    }
}
