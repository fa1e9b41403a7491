//! Guesses about rows that are not yet solved. They only steer the work, so a bad guess costs time and nothing else.

use shakmaty::{Bitboard, ByColor, Color, Rank, Role, Square};

use super::goal::Goal;
use super::hope::{Hope, with_hopes};
use crate::chess::{Man, MoveKind, Placement};
use crate::rows::{EMPTY, Move, Row, Scores, both, either, except, king_spread};

/// The margin, in pawns, that each level of hope above the lowest takes.
const MARGINS: [i32; 6] = [-1, 0, 1, 2, 4, 7];

/// The hope of a side that is about to be a queen ahead. Being that is better, or it would never get round to it.
const WINNING_THE_RACE: Hope = Hope(5);

/// A guess for every position of a row, as classes. `doubt` lowers them all by so many levels.
pub fn guess(goal: Goal, row: &Placement, turn: Color, legal: &Row, doubt: u16) -> Scores {
    let (hope, all) = (by_material(goal, row), goal.attacker_wins(turn, legal, legal));
    if row.any(|man| !man.kind().is_pawn()) {
        return with_hopes(goal, turn, &all, &[(*legal, hope.lowered(doubt))]);
    }
    let races = races(row, turn);
    let (ahead, behind) = (both(&races[goal.prover], legal), both(&races[!goal.prover], legal));
    let others = except(legal, &either(&ahead, &behind));
    let hopes = [(others, hope.min(WINNING_THE_RACE)), (ahead, WINNING_THE_RACE), (behind, Hope::LOWEST)];
    with_hopes(goal, turn, &all, &hopes.map(|(positions, hope)| (positions, hope.lowered(doubt))))
}

/// By how many levels to lower the guess after a move.
///
/// Each pawn move of the prover opens a new family of slices, in all of which every move of the opponent has to be
/// answered again. So a proof stays small if the prover moves its pawns only when it must.
pub fn doubt(goal: Goal, row: &Placement, turn: Color, played: &Move) -> u16 {
    if turn != goal.prover || !matches!(played.kind, MoveKind::Push | MoveKind::Promotion) {
        return 0;
    }
    if !goal.prover_attacks() || is_a_queen_ahead(goal, row) {
        let queens = |row: &Placement| row.men().iter().filter(|man| man.kind().role() == Role::Queen).count();
        return if played.kind == MoveKind::Promotion && queens(&played.to) == queens(row) { 4 } else { 2 };
    }
    match leading_pawn(row, turn) {
        Some(pawn) if played.kind == MoveKind::Push && played.to.men().contains(&pawn) => 2,
        Some(_) => 0,
        None => 1,
    }
}

/// Whether the prover has a queen, and so much more material that it should need no other.
pub fn is_a_queen_ahead(goal: Goal, row: &Placement) -> bool {
    row.any(|man| man.kind().piece() == goal.prover.queen()) && by_material(goal, row) >= WINNING_THE_RACE
}

fn by_material(goal: Goal, row: &Placement) -> Hope {
    let attacker = goal.attacker();
    let has_pawn = |color: Color| row.any(|man| man.kind().piece() == color.pawn());
    let lead: i32 = row.men().iter().map(|&man| if man.color() == attacker { worth(man) } else { -worth(man) }).sum();
    // Without a pawn, being a minor piece ahead does not win.
    let lead = if lead.abs() < 4 && !has_pawn(attacker ^ (lead < 0)) { 0 } else { lead };
    let lead = if lead <= 0 && !has_pawn(attacker) { lead - 1 } else { lead };
    // A defender with equal material is as likely to succeed as an attacker that is two pawns ahead.
    let margin = if goal.prover_attacks() { lead } else { 2 - lead };
    Hope(MARGINS.into_iter().filter(|&least| margin >= least).count() as u16)
}

fn worth(man: Man) -> i32 {
    match man.kind().role() {
        Role::Pawn => 1,
        Role::Knight | Role::Bishop => 3,
        Role::Rook => 5,
        Role::Queen | Role::King => 9,
    }
}

/// The rank of a man, as this side counts them.
fn progress(color: Color, man: Man) -> Rank {
    color.relative_rank(man.square().rank())
}

/// The passed pawn of this side that is nearest to promotion.
fn leading_pawn(row: &Placement, color: Color) -> Option<Man> {
    let pawns = row.men().iter().copied().filter(|&man| man.kind().piece() == color.pawn() && is_passed(man, row));
    pawns.max_by_key(|&pawn| progress(color, pawn))
}

fn is_passed(pawn: Man, row: &Placement) -> bool {
    let color = pawn.color();
    let is_near = |man: Man| man.square().file().distance(pawn.square().file()) <= u32::from(man.color() != color);
    !row.any(|man| man.kind().is_pawn() && is_near(man) && progress(color, man) > progress(color, pawn))
}

/// For each side, the positions of a pawn ending in which it has a pawn that the other king cannot catch, and the
/// other side has none that queens as soon.
fn races(row: &Placement, turn: Color) -> ByColor<Row> {
    // By the number of moves, the squares of the other king from which it is too late to stop a promotion.
    let mut too_far = ByColor::new_with(|_| [Bitboard::EMPTY; 8]);
    for &pawn in row.men().iter().filter(|&&pawn| is_passed(pawn, row)) {
        let color = pawn.color();
        let moves = (7 - progress(color, pawn) as usize).min(5);
        let goal = Bitboard::from(Square::from_coords(pawn.square().file(), (!color).backrank()));
        let spread = |near: Bitboard, _| near | Bitboard(king_spread(near.0));
        let in_time = (0..moves + usize::from(turn != color)).fold(goal, spread);
        too_far[color][moves..].iter_mut().for_each(|squares| *squares |= !in_time);
    }
    let mut races = ByColor::new_with(|_| EMPTY);
    if too_far.iter().any(|squares| squares[7].any()) {
        for white_king in Square::ALL {
            let word = usize::from(white_king);
            // A side must be a whole move ahead, or both sides queen.
            let black_moves = too_far.black.iter().position(|squares| squares.contains(white_king));
            let white_first = black_moves.map_or(7, |moves| moves.saturating_sub(turn.fold_wb(1, 2)));
            races.white[word] = too_far.white[white_first].0;
            races.black[word] = black_moves.map_or(0, |moves| !too_far.white[moves + turn.fold_wb(1, 0)].0);
        }
    }
    races
}
