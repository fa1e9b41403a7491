//! Guesses about rows that are not yet solved. They only steer the work, so a bad guess costs time and nothing else.

use shakmaty::{Bitboard, ByColor, Color, Rank, Role, Square};

use super::goal::Goal;
use super::hope::Hope;
use crate::chess::{Man, MoveKind, Placement, passed_pawns};
use crate::rows::{EMPTY, Move, Row, WordsOfRow, both, either, except, king_spread, squares};
use crate::search::{PAWN, worth};

/// The margin, in pawns, that each level of hope above the lowest takes.
const MARGINS: [i32; 6] = [-1, 0, 1, 2, 4, 7];

/// The hope of a side that is about to be a queen ahead. Being that is better, or it would never get round to it.
const WINNING_THE_RACE: Hope = Hope(5);

/// Gives out the legal positions of a row by the prover's hope in them. `hope` is that of its material.
pub fn guess(
    prover: Color,
    (row, turn, legal): (&Placement, Color, &Row),
    hope: Hope,
    receive: &mut dyn FnMut(Hope, &Row),
) {
    if row.any(|man| !man.kind().is_pawn()) {
        return receive(hope, legal);
    }
    let Some(races) = races(row, turn) else { return receive(hope.min(WINNING_THE_RACE), legal) };
    let (ahead, behind) = (both(&races[prover], legal), except(&both(&races[!prover], legal), &races[prover]));
    receive(hope.min(WINNING_THE_RACE), &except(legal, &either(&ahead, &behind)));
    for (hope, positions) in [(WINNING_THE_RACE, &ahead), (Hope::LOWEST, &behind)] {
        if !positions.is_blank() {
            receive(hope, positions);
        }
    }
}

/// By how many levels to lower the guess after a move.
///
/// Each pawn move of the prover opens a new family of slices, in all of which every move of the opponent has to be
/// answered again. So a proof stays small if the prover moves its pawns only when it must, or runs with one to end the game.
pub fn doubt(goal: Goal, row: &Placement, turn: Color, played: &Move) -> u8 {
    if turn != goal.prover || !matches!(played.kind, MoveKind::Push | MoveKind::Promotion) {
        return 0;
    }
    if played.promoted.is_some_and(|piece| piece.kind().role() != Role::Queen) {
        return 4;
    }
    let is_on_its_way = || played.kind == MoveKind::Promotion || leading_pawn(row, turn) == played.moved;
    if is_on_its_way() && !is_a_queen_ahead(goal, row) { 0 } else { 2 }
}

/// Whether the prover has a queen, and so much more material that it should need no other.
pub fn is_a_queen_ahead(goal: Goal, row: &Placement) -> bool {
    row.any(|man| man.kind().piece() == goal.prover.queen()) && by_material(goal, row) >= WINNING_THE_RACE
}

pub fn by_material(goal: Goal, row: &Placement) -> Hope {
    let attacker = goal.attacker();
    let has_pawn = |color: Color| row.any(|man| man.kind().piece() == color.pawn());
    let worth = |man: Man| worth(man.kind().role()) / PAWN;
    let lead: i32 = row.men().iter().map(|&man| if man.color() == attacker { worth(man) } else { -worth(man) }).sum();
    // Without a pawn, being a minor piece ahead does not win.
    let lead = if lead.abs() < 4 && !has_pawn(attacker ^ (lead < 0)) { 0 } else { lead };
    let lead = if lead <= 0 && !has_pawn(attacker) { lead - 1 } else { lead };
    // A defender with equal material is as likely to succeed as an attacker that is two pawns ahead.
    let margin = if goal.prover_attacks() { lead } else { 2 - lead };
    Hope(MARGINS.into_iter().filter(|&least| margin >= least).count() as u8)
}

/// The passed pawn of this side that is nearest to promotion.
pub fn leading_pawn(row: &Placement, color: Color) -> Option<Man> {
    let passed = passed_pawns(row.pawns())[color];
    let square = color.fold_wb(passed.last(), passed.first())?;
    row.men().iter().copied().find(|man| man.square() == square)
}

/// For each side, the positions of a pawn ending in which it has a pawn that the other king cannot catch, and the
/// other side has none that queens as soon. `None` if there is no passed pawn.
fn races(row: &Placement, turn: Color) -> Option<ByColor<Row>> {
    let passed = Some(passed_pawns(row.pawns())).filter(|passed| (passed.white | passed.black).any())?;
    // By the number of moves, the squares of the other king from which it is too late to stop a promotion.
    let too_far = ByColor::new_with(|color: Color| {
        let mut too_far = [0; 8];
        for pawn in passed[color] {
            let moves = (Rank::Eighth as usize - color.relative_rank(pawn.rank()) as usize).min(5);
            let goal = Bitboard::from(Square::from_coords(pawn.file(), (!color).backrank()));
            let in_time = (0..moves + usize::from(turn != color)).fold(goal.0, |near, _| near | king_spread(near));
            too_far[moves..].iter_mut().for_each(|squares| *squares |= !in_time);
        }
        too_far
    });
    let mut races = ByColor { white: [too_far.white[7]; 64], black: EMPTY };
    for black_moves in 1..=5 {
        // A side must be a whole move ahead, or both sides queen.
        let white_first = too_far.white[black_moves - turn.fold_wb(1, 2).min(black_moves)];
        let black_first = !too_far.white[black_moves + turn.fold_wb(1, 0)];
        for white_king in squares(too_far.black[black_moves] & !too_far.black[black_moves - 1]) {
            (races.white[white_king], races.black[white_king]) = (white_first, black_first);
        }
    }
    Some(races)
}

/// Whether the prover is so far behind that a slice of this `size` is not worth solving. A pawn on the seventh rank may
/// still draw against a queen alone.
pub fn is_forlorn(goal: Goal, row: &Placement, size: usize) -> bool {
    let seventh = Bitboard::from_rank(goal.prover.relative_rank(Rank::Seventh));
    by_material(goal, row) == Hope::LOWEST && (size > 64 || !row.pawns()[goal.prover].intersects(seventh))
}
