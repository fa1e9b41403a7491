//! Moves that are played in every position of a row at once.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, ByColor, Color, File, Rank, Role, Square, attacks};

use super::king_steps::without_step_into;
use super::legality::{king_home, legal};
use super::row::{EMPTY, Row, Words, WordsOfRow, except, keep_words, live_words, ranks, squares};
use crate::chess::MoveKind;
use crate::chess::{Man, Placement};

pub const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

/// What the mover's king does.
#[derive(Clone, Copy)]
pub enum King {
    Stays,
    /// Captures or castles, and so ends on this square.
    LandsOn(Square),
    /// Adds this to the number of its square.
    Steps(i8),
}

/// A move is legal wherever the kings allow it and the position after it is legal.
#[derive(Clone, Copy)]
pub struct Move {
    pub kind: MoveKind,
    pub to: Placement,
    pub king: King,
    /// Where each king may stand beforehand: not in the way, and the mover's in reach if it is the king that moves.
    pub kings: ByColor<Bitboard>,
    /// The man that moves, on the square that it leaves. It is `None` for the king.
    pub moved: Option<Man>,
    pub captured: Option<Man>,
    /// The pawn, if it has just made a double step.
    pub double_step: Option<Man>,
    /// The new piece, if a pawn has just become one.
    pub promoted: Option<Man>,
}

impl Move {
    fn of_man(kind: MoveKind, man: Man, to: Placement, path: Bitboard) -> Move {
        let (king, kings) = (King::Stays, ByColor::new_with(|_| !path));
        Move { kind, to, king, kings, moved: Some(man), captured: None, double_step: None, promoted: None }
    }

    fn of_king(kind: MoveKind, to: Placement, turn: Color, from: Bitboard, king: King) -> Move {
        let kings = ByColor::new_with(|color| if color == turn { from } else { Bitboard::FULL });
        Move { kind, to, king, kings, moved: None, captured: None, double_step: None, promoted: None }
    }

    /// Where these positions are after `turn` has played the move. Those in which a king is in the way are left out.
    pub fn played_in(&self, positions: &Row, turn: Color) -> Row {
        let mut after = EMPTY;
        for white_king in squares(live_words(positions) & self.kings.white.0) {
            let black_kings = Bitboard(positions[white_king]) & self.kings.black;
            let (white_king, black_kings) = match (self.king, turn) {
                (King::Stays, _) => (white_king, black_kings),
                (King::LandsOn(square), Color::White) => (square.into(), black_kings),
                (King::LandsOn(square), Color::Black) if black_kings.any() => (white_king, square.into()),
                (King::LandsOn(_), Color::Black) => continue,
                (King::Steps(step), Color::White) => (white_king.wrapping_add_signed(step.into()), black_kings),
                (King::Steps(step), Color::Black) => (white_king, black_kings.shift(step.into())),
            };
            after[white_king] |= black_kings.0;
        }
        after
    }

    /// Adds to `before` the positions in which `turn` can play the move into one of those `after`. It may add illegal
    /// ones too.
    #[inline]
    pub fn add_positions_before(&self, after: &Row, turn: Color, before: &mut Row) {
        let (white_kings, black_kings) = (self.kings.white.0, Words::splat(self.kings.black.0));
        if matches!(self.king, King::Stays) && white_kings == !0 {
            return before.iter_mut().zip(after).for_each(|(before, after)| *before |= after);
        }
        for rank in ranks(white_kings) {
            let found = self.words_after(after, turn, rank) & keep_words(white_kings, rank) & black_kings;
            before.set_rank(rank, before.rank(rank) | found);
        }
    }

    /// For each position of one rank, the bit that `after` has for the position that the move leads to.
    #[inline(always)]
    pub(super) fn words_after(&self, after: &Row, turn: Color, rank: usize) -> Words {
        match (self.king, turn) {
            (King::Stays, _) => after.rank(rank),
            (King::LandsOn(square), Color::White) => Words::splat(after[usize::from(square)]),
            (King::LandsOn(square), Color::Black) => {
                Words::ZERO - (after.rank(rank) >> u32::from(square) & Words::splat(1))
            }
            (King::Steps(step), Color::White) => Words::from_array(std::array::from_fn(|file| {
                after[(8 * rank + file).wrapping_add_signed(step.into()) & 63]
            })),
            (King::Steps(step), Color::Black) => (after.rank(rank) >> step.max(0) as u32) << (-step).max(0) as u32,
        }
    }

    #[inline]
    pub fn can_be_taken_en_passant(&self) -> bool {
        self.double_step.is_some() && !self.en_passant_replies().is_empty()
    }

    /// The captures en passant that answer this move.
    pub fn en_passant_replies(&self) -> ArrayVec<Move, 2> {
        let Some(pawn) = self.double_step else { return ArrayVec::new() };
        let passed = Square::from_coords(pawn.square().file(), pawn.color().relative_rank(Rank::Third));
        let beside = attacks::pawn_attacks(pawn.color(), passed);
        let takers = self
            .to
            .men()
            .iter()
            .filter(|man| man.kind().piece() == (!pawn.color()).pawn() && beside.contains(man.square()));
        let after = |taker: Man| self.to.without(pawn).without(taker).with(taker.on(passed));
        let capture = |taker| Move::of_man(MoveKind::Capture, taker, after(taker), Bitboard::EMPTY);
        takers.map(|&taker| Move { captured: Some(pawn), ..capture(taker) }).collect()
    }
}

/// The moves of `turn` that are of a wanted kind, en passant apart.
pub fn moves(placement: &Placement, turn: Color, wanted: &dyn Fn(MoveKind) -> bool) -> Vec<Move> {
    let mut moves = Vec::with_capacity(8);
    each_move(placement, turn, wanted(MoveKind::Quiet), &mut |played| {
        if wanted(played.kind) {
            moves.push(*played);
        }
    });
    moves
}

/// Calls `play` with every exit of `turn`, en passant apart, and with the quiet moves too if they are asked for.
pub fn each_move(placement: &Placement, turn: Color, with_quiet: bool, play: &mut dyn FnMut(&Move)) {
    each_capture(placement, turn, |_| true, play);
    let occupied = placement.occupied();
    for &man in placement.men().iter().filter(|man| man.color() == turn) {
        let steps = || attacks::attacks(man.square(), man.kind().piece(), occupied) & !occupied;
        let (kind, targets) = match man.kind() {
            _ if man.is_about_to_promote() => (MoveKind::Promotion, pushes(man, occupied)),
            kind if kind.is_pawn() => (MoveKind::Push, pushes(man, occupied)),
            kind if kind.may_castle() => (MoveKind::GivesUpRight, steps()),
            _ if with_quiet => (MoveKind::Quiet, steps()),
            _ => continue,
        };
        targets.into_iter().for_each(|to| go(kind, (man, to), None, placement, play));
    }
    let may_castle = placement.may_castle(turn);
    let kind = if may_castle { MoveKind::GivesUpRight } else { MoveKind::Quiet };
    if with_quiet || kind != MoveKind::Quiet {
        for (step, edge) in [(-1, Bitboard::from(File::A)), (0, Bitboard::EMPTY), (1, Bitboard::from(File::H))] {
            for step in [step - 8, step, step + 8].into_iter().filter(|&step| step != 0) {
                let from = Bitboard::FULL.shift(-i32::from(step)) & !edge;
                play(&Move::of_king(kind, placement.without_rights(turn), turn, from, King::Steps(step)));
            }
        }
        let rooks = placement.men().iter().filter(|man| man.kind().may_castle() && man.color() == turn);
        rooks.filter_map(|&rook| castling(placement, rook)).for_each(|castles| play(&castles));
    }
}

/// Calls `play` with every capture of a `wanted` man, en passant apart.
#[inline]
pub fn each_capture(placement: &Placement, turn: Color, wanted: impl Fn(Man) -> bool, play: &mut dyn FnMut(&Move)) {
    let (mut occupied, mut victims, mut guarded) = (Bitboard::EMPTY, Bitboard::EMPTY, Bitboard::EMPTY);
    for &man in placement.men() {
        occupied.add(man.square());
        if man.color() != turn {
            victims.set(man.square(), wanted(man));
            guarded |= if man.kind().is_pawn() { attacks::pawn_attacks(!turn, man.square()) } else { Bitboard::EMPTY };
        }
    }
    if victims.is_empty() {
        return;
    }
    for &man in placement.men() {
        if man.color() == turn {
            for to in attacks::attacks(man.square(), man.kind().piece(), occupied) & victims {
                let victim = placement.men().iter().copied().find(|victim| victim.square() == to);
                go(MoveKind::Capture, (man, to), victim, placement, play);
            }
        } else if (victims & !guarded).contains(man.square()) {
            let (to, from) = (placement.without(man).without_rights(turn), attacks::king_attacks(man.square()));
            let capture = Move::of_king(MoveKind::Capture, to, turn, from, King::LandsOn(man.square()));
            play(&Move { captured: Some(man), ..capture });
        }
    }
}

/// Plays a man to a square. A pawn that reaches the last rank becomes each piece in turn.
fn go(kind: MoveKind, (man, to): (Man, Square), captured: Option<Man>, from: &Placement, play: &mut dyn FnMut(&Move)) {
    let (others, path) = (from.without(man), attacks::between(man.square(), to));
    let others = captured.map_or(others, |victim| others.without(victim));
    let becoming = |moved| Move { captured, ..Move::of_man(kind, man, others.with(moved), path) };
    if man.is_about_to_promote() {
        for piece in PROMOTIONS.map(|role| man.kind().as_a(role).on(to)) {
            play(&Move { promoted: Some(piece), ..becoming(piece) });
        }
    } else {
        let moved = man.having_moved().on(to);
        play(&Move { double_step: (kind == MoveKind::Push && path.any()).then_some(moved), ..becoming(moved) });
    }
}

/// Whether `turn` has a move wherever the kings stand, unless it is in check. It may say no where that is so.
///
/// A man that no piece attacks is not pinned. If such men can step to three squares, two kings cannot be in the way of
/// them all. Two squares are enough for pieces, since the other king cannot stand where it is attacked.
pub fn always_has_a_move(placement: &Placement, turn: Color) -> bool {
    let (occupied, mut attacked) = (placement.occupied(), Bitboard::EMPTY);
    for man in placement.men().iter().filter(|man| man.color() != turn && !man.kind().is_pawn()) {
        attacked |= attacks::attacks(man.square(), man.kind().piece(), occupied);
    }
    let (mut of_pawns, mut of_pieces) = (Bitboard::EMPTY, Bitboard::EMPTY);
    for &man in placement.men().iter().filter(|man| man.color() == turn && !attacked.contains(man.square())) {
        match man.kind().is_pawn() {
            true => of_pawns |= Bitboard::from(man.square()).shift(turn.fold_wb(8, -8)),
            false => of_pieces |= attacks::attacks(man.square(), man.kind().piece(), Bitboard::FULL),
        }
    }
    (of_pieces & !occupied).count() >= 2 || ((of_pawns | of_pieces) & !occupied).count() >= 3
}

/// The positions `among` in which `turn` has no move at all, en passant apart.
pub fn without_move(placement: &Placement, turn: Color, among: &Row) -> Row {
    without_move_but_steps(placement, turn, &without_step_into(&legal(placement, !turn), turn, among))
}

/// The same, where it is known that the king has no step to an empty square.
pub fn without_move_but_steps(placement: &Placement, turn: Color, stuck: &Row) -> Row {
    let (mut rest, mut live) = (*stuck, live_words(stuck));
    if live != 0 {
        each_move(placement, turn, true, &mut |played| {
            let is_step = played.kind == MoveKind::Quiet && played.moved.is_none();
            let can_play = |white_king: usize| rest[white_king] & played.kings.black.0 != 0;
            if !is_step && squares(live & played.kings.white.0).any(can_play) {
                let mut movable = EMPTY;
                played.add_positions_before(&legal(&played.to, !turn), turn, &mut movable);
                rest = except(&rest, &movable);
                live = live_words(&rest);
            }
        });
    }
    rest
}

/// The squares that a pawn can step to.
pub fn pushes(pawn: Man, occupied: Bitboard) -> Bitboard {
    let forward = pawn.color().fold_wb(8, -8);
    let single = Bitboard::from(pawn.square()).shift(forward) & !occupied;
    single | ((single & pawn.color().relative_rank(Rank::Third)).shift(forward) & !occupied)
}

fn castling(placement: &Placement, rook: Man) -> Option<Move> {
    let (turn, home) = (rook.color(), king_home(rook.color()));
    let gap = attacks::between(home, rook.square());
    if gap.intersects(placement.occupied()) {
        return None;
    }
    let towards = if rook.square() > home { 1 } else { -1 };
    let (crossed, landing) = (home.offset(towards)?, home.offset(2 * towards)?);
    // The king may not start from or cross an attacked square: it could stand on both with the other side to move.
    let safe = legal(&placement.without_rights(turn), !turn);
    let is_safe = |own: Square, other: Square| {
        let (white, black) = turn.fold_wb((own, other), (other, own));
        Bitboard(safe[usize::from(white)]).contains(black)
    };
    let to = placement.without(rook).with(rook.on(crossed)).without_rights(turn);
    let mut castles = Move::of_king(MoveKind::GivesUpRight, to, turn, home.into(), King::LandsOn(landing));
    castles.kings[!turn] =
        (!gap).into_iter().filter(|&other| is_safe(home, other) && is_safe(crossed, other)).collect();
    Some(castles)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Kind;
    use crate::rows::in_check;

    #[test]
    fn a_row_that_always_has_a_move_has_no_stalemate() {
        let (mut rng, mut ruled_out, mut with_stalemates) = (fastrand::Rng::with_seed(1), 0, 0);
        for _ in 0..40_000 {
            // In one quarter of the board, men often block and pin each other.
            let mut row = Placement::EMPTY;
            for _ in 0..rng.usize(2..7) {
                let square = Square::new(8 * rng.u32(..4) + rng.u32(..4));
                let piece = rng.choice(&Role::ALL[..5]).unwrap().of(Color::from_white(rng.bool()));
                if !row.occupied().contains(square) && (piece.role != Role::Pawn || square.rank() != Rank::First) {
                    row = row.with(Kind::of(piece).on(square));
                }
            }
            let turn = Color::from_white(rng.bool());
            let stalemates = without_move(&row, turn, &except(&legal(&row, turn), &in_check(&row, turn)));
            assert!(stalemates.is_blank() || !always_has_a_move(&row, turn), "{:?} with {turn} to move", row.board());
            ruled_out += usize::from(always_has_a_move(&row, turn));
            with_stalemates += usize::from(!stalemates.is_blank() && row.any(|man| man.color() == turn));
        }
        assert!(ruled_out > 5000 && with_stalemates > 500, "{ruled_out} and {with_stalemates}");
    }
}
