//! Where the kings may stand.

use shakmaty::{Color, Square, attacks};

use super::{EMPTY, Row, king_spread, squares, zip_rows};
use crate::board::Placement;

/// The positions in which a man other than a king attacks the king of `color`.
pub fn in_check(placement: &Placement, color: Color) -> Row {
    let (mut checks, occupied) = (EMPTY, placement.occupied());
    for man in placement.men().iter().filter(|man| man.color() != color) {
        let from = man.square();
        let attacked = attacks::attacks(from, man.kind().piece(), occupied);
        if color.is_white() {
            // Unless the black king stands in between.
            for white_king in attacked {
                checks[usize::from(white_king)] |= !attacks::between(from, white_king).0;
            }
        } else {
            // But for the squares that the white king shields.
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
    let black_free = free(Color::Black);
    let mut row = in_check(placement, !turn);
    for (white_king, word) in row.iter_mut().enumerate() {
        *word = !*word & black_free & !(1 << white_king | king_spread(1 << white_king));
    }
    squares(!free(Color::White)).for_each(|white_king| row[white_king] = 0);
    row
}

pub fn king_home(color: Color) -> Square {
    color.fold_wb(Square::E1, Square::E8)
}
