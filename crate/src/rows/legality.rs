//! Where the kings may stand.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, ByColor, Color, Role, Square, attacks};

use super::row::{EMPTY, Row, Words, WordsOfRow, keep_words, king_spread, turned};
use crate::chess::{Placement, Symmetry};

/// The positions in which the kings neither share a square nor touch.
static KINGS_APART: Row = {
    let (mut row, mut white_king) = ([0; 64], 0);
    while white_king < 64 {
        row[white_king] = !(1 << white_king | king_spread(1 << white_king));
        white_king += 1;
    }
    row
};

/// For each square and each king, the positions in which the other king stands in line between the two.
static SHIELDS: LazyLock<Vec<ByColor<Row>>> = LazyLock::new(|| {
    let of_square = |from| {
        let white = Square::ALL.map(|white_king| attacks::between(from, white_king).0);
        ByColor { white, black: turned(&white, Symmetry::SWAP_COLORS) }
    };
    Square::ALL.into_iter().map(of_square).collect()
});

/// The positions in which a man other than a king attacks the king of `color`.
pub fn in_check(placement: &Placement, color: Color) -> Row {
    let (occupied, mut checks) = (placement.occupied(), EMPTY);
    for man in placement.men().iter().filter(|man| man.color() != color) {
        // The line of a pawn or a knight has no square between its ends.
        let attacked = attacks::attacks(man.square(), man.kind().piece(), occupied).0;
        let shielded = &SHIELDS[usize::from(man.square())][color];
        for rank in 0..8 {
            checks.set_rank(rank, checks.rank(rank) | with_king_on(attacked, color, rank) & !shielded.rank(rank));
        }
    }
    checks
}

/// The positions of one rank in which the king of `color` is on one of these squares.
#[inline(always)]
fn with_king_on(squares: u64, color: Color, rank: usize) -> Words {
    if color.is_white() { keep_words(squares, rank) } else { Words::splat(squares) }
}

/// The positions that are legal with `turn` to move: the kings apart on free squares, at home if they may
/// castle, and the side that has just moved not in check.
pub fn legal(placement: &Placement, turn: Color) -> Row {
    let (mut occupied, mut allowed) = (Bitboard::EMPTY, ByColor::new_with(|_| Bitboard::FULL));
    for man in placement.men() {
        occupied.add(man.square());
        if man.kind().may_castle() {
            allowed[man.color()] = king_home(man.color()).into();
        }
    }
    // No king can get in the way of a pawn or a knight.
    let mut sliders = ArrayVec::<(Square, u64), { Placement::MOST_MEN }>::new();
    for man in placement.men().iter().filter(|man| man.color() == turn) {
        let attacked = attacks::attacks(man.square(), man.kind().piece(), occupied);
        match man.kind().role() {
            Role::Pawn | Role::Knight => allowed[!turn] &= !attacked,
            _ => sliders.push((man.square(), attacked.0)),
        }
    }
    let (white, black) = ((allowed.white & !occupied).0, Words::splat((allowed.black & !occupied).0));
    let (mut row, shields) = (EMPTY, &*SHIELDS);
    (0..8).for_each(|rank| row.set_rank(rank, KINGS_APART.rank(rank) & black & keep_words(white, rank)));
    for (from, attacked) in sliders {
        let shielded = &shields[usize::from(from)][!turn];
        for rank in 0..8 {
            row.set_rank(rank, row.rank(rank) & !(with_king_on(attacked, !turn, rank) & !shielded.rank(rank)));
        }
    }
    row
}

/// One line of [`legal`], for the side that has just moved: the squares of the other king, if its own is on `king`.
pub fn legal_with_king_on(placement: &Placement, turn: Color, king: Square) -> u64 {
    let occupied = placement.occupied();
    let mut squares = !(occupied | attacks::king_attacks(king) | king);
    for man in placement.men().iter().filter(|man| man.color() == turn) {
        if attacks::attacks(man.square(), man.kind().piece(), occupied).contains(king) {
            squares &= attacks::between(man.square(), king);
        }
        if man.kind().may_castle() {
            squares &= king_home(turn);
        }
    }
    squares.0
}

pub fn king_home(color: Color) -> Square {
    color.fold_wb(Square::E1, Square::E8)
}
