//! A position without its kings.

use shakmaty::{
    Bitboard, Board, ByColor, CastlingMode, Chess, Color, FromSetup, Position, PositionError, Setup, Square,
};

use super::{Kind, Man, Symmetry};

/// Where every man but the kings stands, and which rooks may castle. It names one row: the 64 × 64 positions
/// that differ only in the squares of the kings.
///
/// The men are kept sorted, so identical men have one order only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement([Man; Placement::MOST_MEN]);

impl Placement {
    pub(crate) const MOST_MEN: usize = 4;
    pub(crate) const EMPTY: Placement = Placement([Man::NOBODY; Placement::MOST_MEN]);

    /// # Panics
    /// If the position has more than six men. [`Ending::of`](crate::Ending::of) checks that.
    pub fn of(position: &Chess) -> Placement {
        Placement::from_board(position.board(), position.castles().castling_rights())
    }

    /// The men of a board, whose kings are ignored. `rights` has the rooks that may castle.
    ///
    /// # Panics
    /// If there are more than four men beside the kings.
    pub fn from_board(board: &Board, rights: Bitboard) -> Placement {
        let men = (board.occupied() & !board.kings()).into_iter().filter_map(|square| {
            let piece = board.piece_at(square)?;
            Some(if rights.contains(square) { Kind::castling_rook(piece.color) } else { Kind::of(piece) }.on(square))
        });
        men.fold(Placement::EMPTY, Placement::with)
    }

    /// The position with the kings on these squares, or `None` if it is not legal.
    pub fn position(&self, kings: ByColor<Square>, turn: Color) -> Option<Chess> {
        let mut setup = Setup { turn, board: self.board(), castling_rights: self.castling_rights(), ..Setup::empty() };
        for color in Color::ALL {
            setup.board.set_piece_at(kings[color], color.king());
        }
        if setup.board.occupied().count() != self.men().len() + 2 {
            return None;
        }
        Chess::from_setup(setup, CastlingMode::Standard)
            .or_else(PositionError::ignore_impossible_check)
            .or_else(PositionError::ignore_too_much_material)
            .ok()
    }

    /// The men, with no kings.
    pub fn board(&self) -> Board {
        self.men().iter().map(|man| (man.square(), man.kind().piece())).collect()
    }

    /// The rooks that may castle.
    pub fn castling_rights(&self) -> Bitboard {
        self.filter(|man| man.kind().may_castle()).occupied()
    }

    pub(crate) fn men(&self) -> &[Man] {
        &self.0[..self.0.iter().filter(|&&man| man != Man::NOBODY).count()]
    }

    pub(crate) fn occupied(&self) -> Bitboard {
        self.men().iter().map(|man| man.square()).collect()
    }

    pub(crate) fn any(&self, test: impl Fn(Man) -> bool) -> bool {
        self.men().iter().any(|&man| test(man))
    }

    pub(crate) fn may_castle(&self, color: Color) -> bool {
        self.0.iter().any(|man| man.kind() == Kind::castling_rook(color))
    }

    pub(crate) fn with(mut self, man: Man) -> Placement {
        assert!(self.0[Placement::MOST_MEN - 1] == Man::NOBODY, "more than six men");
        self.0[Placement::MOST_MEN - 1] = man;
        self.sorted()
    }

    /// Without one such man, if there is one.
    pub(crate) fn without(mut self, man: Man) -> Placement {
        if let Some(place) = self.0.iter_mut().find(|other| **other == man) {
            *place = Man::NOBODY;
        }
        self.sorted()
    }

    pub(crate) fn map(self, change: impl Fn(Man) -> Man) -> Placement {
        Placement(self.0.map(|man| if man == Man::NOBODY { man } else { change(man) })).sorted()
    }

    pub(crate) fn filter(self, keep: impl Fn(Man) -> bool) -> Placement {
        self.map(|man| if keep(man) { man } else { Man::NOBODY })
    }

    /// After the king of `color` has moved.
    pub(crate) fn without_rights(self, color: Color) -> Placement {
        self.map(|man| if man.color() == color { man.having_moved() } else { man })
    }

    pub(crate) fn turned(self, symmetry: Symmetry) -> Placement {
        self.map(|man| symmetry.man(man))
    }

    /// The pawns and castling rooks, which name the slice that this row is in.
    pub(crate) fn fixed_men(self) -> Placement {
        self.filter(|man| man.kind().is_fixed())
    }

    /// The fixed men, each moved to the first rank. No push changes this.
    pub(crate) fn files(self) -> Placement {
        self.fixed_men().map(|man| man.on(Square::from_coords(man.square().file(), shakmaty::Rank::First)))
    }

    /// The symmetry that takes this row to the one image of it that tables hold. Colours stay as they are.
    pub(crate) fn fold(self) -> Symmetry {
        if self.any(|man| man.kind().may_castle()) {
            Symmetry::IDENTITY
        } else if self.any(|man| man.kind().is_pawn()) {
            // Decided by the pawns' files alone, so that a push never crosses the fold.
            let files = self.files();
            if files.turned(Symmetry::MIRROR_FILES) < files { Symmetry::MIRROR_FILES } else { Symmetry::IDENTITY }
        } else {
            Symmetry::of_the_square().min_by_key(|&symmetry| self.turned(symmetry).key()).unwrap_or_default()
        }
    }

    /// One number that sorts as the placement does.
    pub(crate) fn key(&self) -> u64 {
        self.0.iter().fold(0, |key, man| key << 16 | u64::from(man.code()))
    }

    fn sorted(mut self) -> Placement {
        for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (self.0[a], self.0[b]) = (self.0[a].min(self.0[b]), self.0[a].max(self.0[b]));
        }
        self
    }
}
