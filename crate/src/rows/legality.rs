//! Where the kings may stand.

use shakmaty::{Color, Role, Square, attacks};

use super::row::{Row, Words, WordsOfRow, keep_words, king_spread, zip_rows};
use crate::chess::{Man, Placement};

/// The positions in which the kings neither share a square nor touch.
static KINGS_APART: Row = {
    let (mut row, mut white_king) = ([0; 64], 0);
    while white_king < 64 {
        row[white_king] = !(1 << white_king | king_spread(1 << white_king));
        white_king += 1;
    }
    row
};

/// The positions in which a man other than a king attacks the king of `color`.
pub fn in_check(placement: &Placement, color: Color) -> Row {
    let occupied = placement.occupied();
    let attackers = || placement.men().iter().filter(|man| man.color() != color);
    let slides = |man: &&Man| !matches!(man.kind().role(), Role::Pawn | Role::Knight);

    // No king can get in the way of a pawn or a knight.
    let steps =
        attackers().filter(|man| !slides(man)).map(|man| attacks::attacks(man.square(), man.kind().piece(), occupied));
    let attacked = steps.fold(0, |all, attacked| all | attacked.0);
    let mut checks = [attacked; 64];
    if color.is_white() {
        (0..8).for_each(|rank| checks.set_rank(rank, keep_words(attacked, rank)));
    }
    for man in attackers().filter(slides) {
        let from = man.square();
        let attacked = attacks::attacks(from, man.kind().piece(), occupied);
        if color.is_white() {
            // The white king is in check, unless the black king stands in between.
            for white_king in attacked {
                checks[usize::from(white_king)] |= !attacks::between(from, white_king).0;
            }
        } else {
            // The black king is in check on all these squares but those that the white king shields.
            let mut hits = [attacked.0; 64];
            for white_king in attacked {
                let beyond =
                    if white_king > from { !1 << u32::from(white_king) } else { (1 << u32::from(white_king)) - 1 };
                hits[usize::from(white_king)] &= !(attacks::ray(from, white_king).0 & beyond);
            }
            checks = zip_rows(&checks, &hits, |a, b| a | b);
        }
    }
    checks
}

/// The positions that are legal with `turn` to move: the kings apart on free squares, at home if they may
/// castle, and the side that has just moved not in check.
pub fn legal(placement: &Placement, turn: Color) -> Row {
    let free = |color| {
        let allowed = if placement.may_castle(color) { 1 << u32::from(king_home(color)) } else { !0 };
        allowed & !placement.occupied().0
    };
    let (white_free, black_free) = (free(Color::White), Words::splat(free(Color::Black)));
    let mut row = in_check(placement, !turn);
    for rank in 0..8 {
        row.set_rank(rank, !row.rank(rank) & black_free & KINGS_APART.rank(rank) & keep_words(white_free, rank));
    }
    row
}

pub fn king_home(color: Color) -> Square {
    color.fold_wb(Square::E1, Square::E8)
}
