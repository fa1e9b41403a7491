//! One man other than a king, and where it stands.

use shakmaty::{Color, Piece, Role, Square};

/// What a man is. A rook that may still castle is a kind of its own, since it cannot move and stay one.
///
/// Kinds sort in the order in which tables list their men: castling rooks, pawns, queens, rooks, bishops and
/// knights, White's before Black's. Solving one position can also mark a man, as [`held`](Kind::held) or with a
/// [`label`](Kind::label), and has a kind for a [`stand_in`](Kind::stand_in). No table has such men.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind(u16);

impl Kind {
    const ROLES: [Role; 8] =
        [Role::Rook, Role::Pawn, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Queen, Role::King];
    const STAND_IN: u16 = 6;
    /// The low four bits are the colour and the place in `ROLES`. Above them are this bit, and then the label.
    const HELD: u16 = 16;
    const LABEL_SHIFT: u32 = 5;

    pub fn of(piece: Piece) -> Kind {
        let order = match piece.role {
            Role::Pawn => 1,
            Role::Queen => 2,
            Role::Rook => 3,
            Role::Bishop => 4,
            Role::Knight => 5,
            Role::King => unreachable!("kings are the axes of a row, not men of a placement"),
        };
        Kind(order << 1 | u16::from(piece.color.is_black()))
    }

    pub fn castling_rook(color: Color) -> Kind {
        Kind(u16::from(color.is_black()))
    }

    pub fn color(self) -> Color {
        Color::from_white(self.0 & 1 == 0)
    }

    pub fn role(self) -> Role {
        Kind::ROLES[usize::from(self.0 >> 1 & 7)]
    }

    pub fn piece(self) -> Piece {
        self.role().of(self.color())
    }

    pub fn may_castle(self) -> bool {
        self.0 & 15 < 2
    }

    pub fn is_pawn(self) -> bool {
        self.0 >> 1 & 7 == 1
    }

    /// Whether none of its moves can be taken back, so that it stands still within a slice.
    pub fn is_fixed(self) -> bool {
        self.0 & 15 < 4 || self.is_held()
    }

    /// The same piece, made to stand still like a pawn until it captures.
    pub fn held(self) -> Kind {
        Kind(self.0 | Kind::HELD)
    }

    pub fn is_held(self) -> bool {
        self.0 & Kind::HELD != 0
    }

    /// Whether it is held or has a label. Such men sort after all others.
    pub fn is_marked(self) -> bool {
        self.0 >= Kind::HELD
    }

    pub fn released(self) -> Kind {
        Kind(self.0 & !Kind::HELD)
    }

    /// The same man as a queen that stands in for any of a queen, a rook and a bishop.
    pub fn stand_in(self) -> Kind {
        Kind(self.0 & !14 | Kind::STAND_IN << 1)
    }

    pub fn is_stand_in(self) -> bool {
        self.0 >> 1 & 7 == Kind::STAND_IN
    }

    /// A number below 32 that stays with the man wherever it goes, to tell it from others like it. Most men have 0.
    pub fn label(self) -> usize {
        usize::from(self.0 >> Kind::LABEL_SHIFT)
    }

    pub fn labelled(self, label: usize) -> Kind {
        Kind(self.0 | (label as u16) << Kind::LABEL_SHIFT)
    }

    /// The same man in another role, or in its own without a right to castle.
    pub fn as_a(self, role: Role) -> Kind {
        Kind(self.0 & !15 | Kind::of(role.of(self.color())).0)
    }

    pub fn opponent(self) -> Kind {
        Kind(self.0 ^ 1)
    }

    pub fn on(self, square: Square) -> Man {
        Man(self.0 << 6 | u16::from(square))
    }
}

/// Sorts by kind, then by square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Man(u16);

impl Man {
    /// Fills the unused places of a placement. Sorts last.
    pub const NOBODY: Man = Man(u16::MAX);

    pub fn kind(self) -> Kind {
        Kind(self.0 >> 6)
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

    /// The same man without its right to castle.
    pub fn having_moved(self) -> Man {
        if self.kind().may_castle() { self.kind().as_a(Role::Rook).on(self.square()) } else { self }
    }

    pub fn code(self) -> u16 {
        self.0
    }
}
