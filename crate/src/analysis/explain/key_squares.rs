//! The squares that a king only has to reach to win.
//!
//! No square wins against a king that can simply take the pawn. So, as in a book, the other king is taken to defend: it
//! may stand where it is, or anywhere on its own side of all the pawns.
//!
//! ```text
//!  8  k k k k k k k k
//!  7  k k k k k k k k     With the white king on a square marked x, and the black king on any
//!  6  k k k x x x k k     square from the fifth rank up, White wins whoever is to move.
//!  5  k k k k k k k k
//!  4  . . . . P . . .
//! ```

use shakmaty::{Bitboard, Color, File, Rank, Square, attacks};

use super::Results;
use super::kings::Kings;
use super::results::is_win;

/// Against pawns it gives only the way in: on each file, the first key square that the king can walk to. A side that
/// wins even with its king at home has none.
pub fn key_squares(kings: &Kings, side: Color, results: &mut dyn Results) -> Bitboard {
    if kings.pawns(side).is_empty() {
        return Bitboard::EMPTY;
    }
    let (defender, mut keys) = (defenders_squares(kings, side), Bitboard::EMPTY);
    let mut may_be_key = |own: Square| {
        let wins = always_wins(kings, side, (own, defender), results);
        keys.set(own, wins == Some(true));
        wins != Some(false)
    };
    let home = Bitboard::from(side.backrank()).with(kings.squares[side]) & kings.safe_squares(side);
    let reached = kings.walk(side, home, &mut may_be_key);
    if kings.pawns(!side).is_empty() {
        let ahead = kings
            .pawns(side)
            .into_iter()
            .flat_map(|pawn| attacks::king_attacks(pawn.offset(side.fold_wb(8, -8)).unwrap_or(pawn)));
        (ahead.collect::<Bitboard>() & kings.safe_squares(side) & !reached)
            .into_iter()
            .for_each(|own| _ = may_be_key(own));
    }
    let first_on =
        |file| side.fold_wb((keys & Bitboard::from_file(file)).first(), (keys & Bitboard::from_file(file)).last());
    match kings.pawns(!side).any() {
        _ if home.is_subset(keys) => Bitboard::EMPTY,
        true => File::ALL.into_iter().filter_map(first_on).collect(),
        false => keys,
    }
}

pub fn is_key_square(kings: &Kings, side: Color, square: Square, results: &mut dyn Results) -> bool {
    kings.pawns(side).any() && always_wins(kings, side, (square, defenders_squares(kings, side)), results) == Some(true)
}

/// A king on b8 is too far from a rook's pawn to guard it, so there the defender keeps to his last two ranks.
fn defenders_squares(kings: &Kings, side: Color) -> Bitboard {
    let (own, others) = (kings.pawns(side), kings.pawns(!side));
    let has_only_rook_pawns = own.is_subset(Bitboard::from(File::A) | File::H);
    let foremost = (own | others).into_iter().map(|pawn| side.relative_rank(pawn.rank())).max();
    let border = foremost.filter(|_| !has_only_rook_pawns).map_or(Rank::Sixth, |rank| rank.min(Rank::Sixth));
    let beyond = Square::ALL.into_iter().filter(|square| side.relative_rank(square.rank()) > border);
    beyond.collect::<Bitboard>().with(kings.squares[!side]) & kings.safe_squares(!side)
}

/// `None` if that is not known.
fn always_wins(
    kings: &Kings,
    side: Color,
    (own, defender): (Square, Bitboard),
    results: &mut dyn Results,
) -> Option<bool> {
    let placed = |other| Color::ALL.into_iter().filter_map(move |turn| kings.placed(side, (own, other), turn));
    let positions = defender.into_iter().flat_map(placed);
    // One position that is known not to be won settles it, and then no other is asked for.
    if positions.clone().any(|position| is_win(results.known(&position, side)) == Some(false)) {
        return Some(false);
    }
    (positions.filter(|position| results.wins(position, side).is_none()).count() == 0).then_some(true)
}
