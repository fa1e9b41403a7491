//! A position without its kings.

use std::hash::{Hash, Hasher};

use shakmaty::{
    Bitboard, Board, ByColor, CastlingMode, Chess, Color, FromSetup, Position, PositionError, Setup, Square,
};

use super::man::{Kind, Man};
use super::symmetry::Symmetry;

/// Where every man but the kings stands, and which rooks may castle. It names one row: the 64 × 64 positions
/// that differ only in the squares of the kings.
///
/// The men are kept sorted, so identical men have one order only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placement {
    /// The places after the last man hold [`Man::NOBODY`].
    men: [Man; Placement::MOST_MEN],
    count: u16,
}

impl Hash for Placement {
    /// Four men at a time.
    fn hash<H: Hasher>(&self, state: &mut H) {
        for men in self.men.chunks(4) {
            state.write_u64(men.iter().rfold(0, |all, man| all << 16 | u64::from(man.code())));
        }
    }
}

impl Placement {
    /// With this many, a placement takes 32 bytes.
    pub(crate) const MOST_MEN: usize = 15;
    pub(crate) const EMPTY: Placement = Placement { men: [Man::NOBODY; Placement::MOST_MEN], count: 0 };

    /// Whether the position has few enough men for a placement.
    pub(crate) fn can_hold(position: &Chess) -> bool {
        position.board().occupied().count() <= Placement::MOST_MEN + 2
    }

    /// # Panics
    /// If the position has more than 17 men.
    pub fn of(position: &Chess) -> Placement {
        Placement::from_board(position.board(), position.castles().castling_rights())
    }

    /// The men of a board, whose kings are ignored. `rights` has the rooks that may castle.
    ///
    /// # Panics
    /// If there are more than 15 men beside the kings.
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

    /// The symmetries that keep its values: all eight without pawns, left and right with them, and only the identity
    /// with castling rights.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let count = match self.fixed_men() {
            Placement::EMPTY => 8,
            fixed if fixed.castling_rights().any() => 1,
            _ => 2,
        };
        Symmetry::of_the_square().take(count).collect()
    }

    /// The rooks that may castle.
    pub fn castling_rights(&self) -> Bitboard {
        self.filter(|man| man.kind().may_castle()).occupied()
    }

    pub(crate) fn men(&self) -> &[Man] {
        &self.men[..usize::from(self.count)]
    }

    pub(crate) fn occupied(&self) -> Bitboard {
        self.men().iter().map(|man| man.square()).collect()
    }

    pub(crate) fn pawns(&self) -> ByColor<Bitboard> {
        let mut pawns = ByColor::<Bitboard>::default();
        self.men().iter().filter(|man| man.kind().is_pawn()).for_each(|pawn| pawns[pawn.color()].add(pawn.square()));
        pawns
    }

    pub(crate) fn any(&self, test: impl Fn(Man) -> bool) -> bool {
        self.men().iter().any(|&man| test(man))
    }

    /// Whether this side has any man but pawns.
    pub(crate) fn has_piece(&self, color: Color) -> bool {
        self.any(|man| man.color() == color && !man.kind().is_pawn())
    }

    pub(crate) fn may_castle(&self, color: Color) -> bool {
        self.any(|man| man.kind().may_castle() && man.color() == color)
    }

    fn has_rights(&self) -> bool {
        self.any(|man| man.kind().may_castle())
    }

    pub(crate) fn with(mut self, man: Man) -> Placement {
        self.insert(man);
        self
    }

    /// Without one such man, if there is one.
    pub(crate) fn without(mut self, man: Man) -> Placement {
        if let Some(place) = self.men().iter().position(|&other| other == man) {
            self.count -= 1;
            (place..usize::from(self.count)).for_each(|place| self.men[place] = self.men[place + 1]);
            self.men[usize::from(self.count)] = Man::NOBODY;
        }
        self
    }

    /// Each way to add such a man on one of these squares. It goes after any identical men, so that they come in
    /// one order only.
    pub(crate) fn adding(self, kind: Kind, squares: Bitboard) -> impl Iterator<Item = Placement> {
        let men = (squares & !self.occupied()).into_iter().map(move |square| kind.on(square));
        men.filter(move |&man| !self.any(|other| other.kind() == kind && other > man)).map(move |man| self.with(man))
    }

    pub(crate) fn map(self, change: impl Fn(Man) -> Man) -> Placement {
        let mut changed = Placement::EMPTY;
        self.men().iter().for_each(|&man| changed.insert(change(man)));
        changed
    }

    pub(crate) fn filter(self, keep: impl Fn(Man) -> bool) -> Placement {
        let mut kept = Placement::EMPTY;
        for &man in self.men().iter().filter(|&&man| keep(man)) {
            kept.men[usize::from(kept.count)] = man;
            kept.count += 1;
        }
        kept
    }

    /// After the king of `color` has moved.
    pub(crate) fn without_rights(self, color: Color) -> Placement {
        if !self.has_rights() {
            return self;
        }
        self.map(|man| if man.color() == color { man.having_moved() } else { man })
    }

    pub(crate) fn turned(self, symmetry: Symmetry) -> Placement {
        if symmetry == Symmetry::IDENTITY { self } else { self.map(|man| symmetry.man(man)) }
    }

    /// The pawns and castling rooks, which name the slice that this row is in.
    pub(crate) fn fixed_men(self) -> Placement {
        self.filter(|man| man.kind().is_fixed())
    }

    /// With none of its men held.
    pub(crate) fn released(self) -> Placement {
        if self.any(|man| man.kind().is_held()) { self.map(|man| man.kind().released().on(man.square())) } else { self }
    }

    /// The men other than pawns, all on one square.
    pub(crate) fn pieces(self) -> Placement {
        self.filter(|man| !man.kind().is_pawn()).map(|man| man.on(Square::A1))
    }

    /// The fixed men, each moved to the first rank. No push changes this.
    pub(crate) fn files(self) -> Placement {
        self.fixed_men().map(|man| man.on(Square::from_coords(man.square().file(), shakmaty::Rank::First)))
    }

    /// The symmetry that takes this row to the one image of it that tables hold, as if the board were folded along
    /// its axes. Colours stay as they are.
    pub(crate) fn fold(self) -> Symmetry {
        if self.has_rights() {
            Symmetry::IDENTITY
        } else if self.any(|man| man.kind().is_pawn()) {
            // Decided by the pawns' files alone, so that a push never leads to an image that is not held.
            let files = self.files();
            if files.turned(Symmetry::MIRROR_FILES) < files { Symmetry::MIRROR_FILES } else { Symmetry::IDENTITY }
        } else {
            // The first man nearly always decides, and the others are turned only where it does not.
            let alike = self.men().iter().take_while(|man| man.kind() == self.men[0].kind());
            let first = |symmetry: Symmetry| alike.clone().map(|man| symmetry.square(man.square())).min();
            let lowest = Symmetry::of_the_square().map(first).min().flatten();
            let candidates = Symmetry::of_the_square().filter(|&symmetry| first(symmetry) == lowest);
            candidates.min_by(|&a, &b| self.turned(a).key().cmp(&self.turned(b).key())).unwrap_or_default()
        }
    }

    /// How many single steps the pawns are from their last ranks, all told. Every push lowers it.
    pub(crate) fn pushes_left(&self) -> u32 {
        let pawns = self.men().iter().filter(|man| man.kind().is_pawn());
        pawns.map(|pawn| pawn.square().rank().distance((!pawn.color()).backrank())).sum()
    }

    /// Whether it has the same men as `other`, on the same squares but for those whose places are `loose`. That has 63
    /// for each such place, and 0 for the others.
    #[inline]
    pub(crate) fn is_like(&self, other: &Placement, loose: &[u16; Placement::MOST_MEN]) -> bool {
        let differing = |place: usize| (self.men[place].code() ^ other.men[place].code()) & !loose[place];
        (0..Placement::MOST_MEN).fold(0, |any, place| any | differing(place)) == 0
    }

    /// The first four men as one number. Placements of up to four men, as tables have them, sort as it does.
    pub(crate) fn key(&self) -> u64 {
        self.men[..4].iter().fold(0, |key, man| key << 16 | u64::from(man.code()))
    }

    /// One pass of an insertion sort, with no branch that depends on the men.
    #[inline(always)]
    fn insert(&mut self, mut man: Man) {
        self.count += 1;
        for place in &mut self.men[..usize::from(self.count)] {
            (*place, man) = (man.min(*place), man.max(*place));
        }
    }
}
