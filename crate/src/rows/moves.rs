//! Moves that are played in every position of a row at once.

use shakmaty::{Bitboard, ByColor, Color, File, Rank, Role, Square, attacks};

use super::legality::{king_home, legal};
use super::row::{EMPTY, Row, live_words, squares};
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
    /// The pawn, if it has just made a double step.
    pub double_step: Option<Man>,
}

impl Move {
    fn of_man(kind: MoveKind, to: Placement, path: Bitboard) -> Move {
        Move { kind, to, king: King::Stays, kings: ByColor::new_with(|_| !path), double_step: None }
    }

    fn of_king(kind: MoveKind, to: Placement, turn: Color, from: Bitboard, king: King) -> Move {
        let kings = ByColor::new_with(|color| if color == turn { from } else { Bitboard::FULL });
        Move { kind, to: to.without_rights(turn), king, kings, double_step: None }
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

    /// The captures en passant that answer this move.
    pub fn en_passant_replies(&self) -> Vec<Move> {
        let Some(pawn) = self.double_step else { return Vec::new() };
        let passed = Square::from_coords(pawn.square().file(), pawn.color().relative_rank(Rank::Third));
        let beside = attacks::pawn_attacks(pawn.color(), passed);
        let takers = self
            .to
            .men()
            .iter()
            .filter(|man| man.kind().piece() == (!pawn.color()).pawn() && beside.contains(man.square()));
        let after = |taker: Man| self.to.without(pawn).without(taker).with(taker.on(passed));
        takers.map(|&taker| Move::of_man(MoveKind::Capture, after(taker), Bitboard::EMPTY)).collect()
    }
}

/// The moves of `turn` that are of a wanted kind, en passant apart.
pub fn moves(placement: &Placement, turn: Color, wanted: &dyn Fn(MoveKind) -> bool) -> Vec<Move> {
    let (mut moves, occupied) = (Vec::with_capacity(8), placement.occupied());
    let (with_captures, with_quiet) = (wanted(MoveKind::Capture), wanted(MoveKind::Quiet));
    for &man in placement.men() {
        if man.color() == turn {
            add_moves_of(man, (placement, occupied), with_quiet, &mut moves);
        } else if with_captures {
            let (to, from) = (placement.without(man), attacks::king_attacks(man.square()));
            moves.push(Move::of_king(MoveKind::Capture, to, turn, from, King::LandsOn(man.square())));
        }
    }
    let kind = if placement.may_castle(turn) { MoveKind::GivesUpRight } else { MoveKind::Quiet };
    if wanted(kind) {
        for (step, edge) in [(-1, Bitboard::from(File::A)), (0, Bitboard::EMPTY), (1, Bitboard::from(File::H))] {
            for step in [step - 8, step, step + 8].into_iter().filter(|&step| step != 0) {
                let from = Bitboard::FULL.shift(-i32::from(step)) & !edge;
                moves.push(Move::of_king(kind, *placement, turn, from, King::Steps(step)));
            }
        }
        let rooks = placement.men().iter().filter(|man| man.kind().may_castle() && man.color() == turn);
        moves.extend(rooks.filter_map(|&rook| castling(placement, rook)));
    }
    moves.retain(|candidate| wanted(candidate.kind));
    moves
}

fn add_moves_of(man: Man, (placement, occupied): (&Placement, Bitboard), with_quiet: bool, moves: &mut Vec<Move>) {
    let (from, others) = (man.square(), placement.without(man));
    let attacked = attacks::attacks(from, man.kind().piece(), occupied);
    let mut add = |kind, others: Placement, to: Square| {
        let path = attacks::between(from, to);
        if man.is_about_to_promote() {
            moves.extend(PROMOTIONS.map(|role| {
                let after = others.with(man.kind().as_a(role).on(to));
                Move::of_man(kind, after, path)
            }));
        } else {
            let moved = man.having_moved().on(to);
            let double_step = (kind == MoveKind::Push && path.any()).then_some(moved);
            moves.push(Move { double_step, ..Move::of_man(kind, others.with(moved), path) });
        }
    };
    for &victim in others.men().iter().filter(|other| other.color() != man.color() && attacked.contains(other.square()))
    {
        add(MoveKind::Capture, others.without(victim), victim.square());
    }
    let (kind, targets) = match man.kind() {
        _ if man.is_about_to_promote() => (MoveKind::Promotion, pushes(man, occupied)),
        kind if kind.is_pawn() => (MoveKind::Push, pushes(man, occupied)),
        kind if kind.may_castle() => (MoveKind::GivesUpRight, attacked & !occupied),
        _ => (MoveKind::Quiet, if with_quiet { attacked & !occupied } else { Bitboard::EMPTY }),
    };
    targets.into_iter().for_each(|to| add(kind, others, to));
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
    let to = placement.without(rook).with(rook.on(crossed));
    let mut castles = Move::of_king(MoveKind::GivesUpRight, to, turn, home.into(), King::LandsOn(landing));
    castles.kings[!turn] =
        (!gap).into_iter().filter(|&other| is_safe(home, other) && is_safe(crossed, other)).collect();
    Some(castles)
}
