//! What a quiet position is worth at a glance, by the rules of thumb of the endgame.

use shakmaty::{Bitboard, Board, ByColor, Chess, Color, Position, Rank, Role, Square, attacks};

use super::{PAWN, Score};
use crate::chess::{kings, passed_pawns};

/// A passed pawn, by its rank.
const PASSED: [Score; 8] = [0, 5, 10, 25, 55, 100, 160, 0];
/// A pawn that queens first, and that the other king cannot catch.
const RUNNER: Score = 550;
/// With this much more, a side that has no pawn can still win.
const WINNING_LEAD: Score = 400;

pub fn worth(role: Role) -> Score {
    match role {
        Role::Pawn => PAWN,
        Role::Knight | Role::Bishop => 3 * PAWN,
        Role::Rook => 5 * PAWN,
        Role::Queen => 9 * PAWN,
        Role::King => 0,
    }
}

/// From 0 in a corner to 6 in the centre.
pub fn centrality(square: Square) -> Score {
    let from_edge = |line: Score| line.min(7 - line);
    from_edge(square.file() as Score) + from_edge(square.rank() as Score)
}

/// What one side has.
#[derive(Clone, Copy)]
struct Army {
    pieces: Score,
    pawns: Score,
    /// For where its men stand.
    activity: Score,
    /// The plies until it queens, if the other king cannot stop that.
    race: Option<u32>,
}

/// For the side to move.
pub fn evaluate(position: &Chess) -> Score {
    let (board, kings) = (position.board(), kings(position));
    let passed = passed_pawns(ByColor::new_with(|color| board.by_piece(color.pawn())));
    let armies = ByColor::new_with(|color| Army::of(position, color, kings, passed[color]));
    let total = |color: Color| {
        let (own, other) = (armies[color], armies[!color]);
        let wins_the_race = own.race.filter(|&plies| other.race.is_none_or(|others| plies + 2 < others));
        own.pieces + own.pawns + own.activity + wins_the_race.map_or(0, |plies| RUNNER - 10 * plies as Score)
    };
    let for_white = total(Color::White) - total(Color::Black);
    let leader = Color::from_white(for_white > 0);
    let lead = chances(board, for_white.abs(), (armies[leader], armies[!leader]), (kings[leader], kings[!leader]));
    if leader == position.turn() { lead } else { -lead }
}

/// What a `lead` is worth. It grows as the other side runs out of men, and some leads cannot be turned into a win.
fn chances(board: &Board, lead: Score, (own, other): (Army, Army), (king, other_king): (Square, Square)) -> Score {
    let has_only = |men: Bitboard| board.occupied() == board.kings() | board.pawns() | men;
    let has_opposite_bishops = has_only(board.bishops())
        && (own.pieces, other.pieces) == (worth(Role::Bishop), worth(Role::Bishop))
        && (board.bishops() & Bitboard::DARK_SQUARES).count() == 1;
    let has_two_knights = has_only(board.knights()) && own.pieces <= 2 * worth(Role::Knight);
    if own.pawns == 0 && (own.pieces - other.pieces < WINNING_LEAD || has_two_knights) {
        lead / 8
    } else if has_opposite_bishops {
        lead / 2
    } else if own.pieces - other.pieces >= WINNING_LEAD {
        let mating_net = 15 * (6 - centrality(other_king)) + 12 * (7 - king.distance(other_king) as Score);
        lead + mating_net + (12 * PAWN - other.pieces - other.pawns).max(0) / 3
    } else {
        lead + if other.pieces == 0 { lead / 4 } else { 0 }
    }
}

impl Army {
    fn of(position: &Chess, color: Color, kings: ByColor<Square>, passed: Bitboard) -> Army {
        let board = position.board();
        let (men, others) = (board.by_color(color), board.by_color(!color));
        let pawns = men & board.pawns();
        let mut army = Army { pieces: 0, pawns: PAWN * pawns.count() as Score, activity: 0, race: None };
        for (role, for_a_square) in [(Role::Knight, 5), (Role::Bishop, 3), (Role::Rook, 2), (Role::Queen, 1)] {
            for square in men & board.by_role(role) {
                let reach = attacks::attacks(square, role.of(color), board.occupied()) & !men;
                army.pieces += worth(role);
                army.activity += for_a_square * reach.count() as Score;
            }
        }
        // A king is a fighting piece once the other queen is gone. It goes for the centre, and for the pawns.
        if !others.intersects(board.queens()) {
            let nearest = (others & board.pawns()).into_iter().map(|pawn| kings[color].distance(pawn)).min();
            army.activity += 5 * centrality(kings[color]) + nearest.map_or(0, |steps| 6 * (4 - steps as Score));
        }
        army.activity += pawns.into_iter().map(|pawn| 3 * color.relative_rank(pawn.rank()) as Score).sum::<Score>();
        let faces_no_piece = others.is_subset(board.pawns() | board.kings());
        for pawn in passed {
            let (rank, goal) =
                (color.relative_rank(pawn.rank()), Square::from_coords(pawn.file(), (!color).backrank()));
            let ahead = pawn.offset(color.fold_wb(8, -8)).unwrap_or(goal);
            let steps = kings.map(|king| king.distance(ahead).min(5) as Score);
            let bonus = PASSED[rank as usize] * (8 + 2 * steps[!color] - steps[color]) / 10;
            army.activity += if others.contains(ahead) { bonus / 2 } else { bonus };

            let (moves, waits) = (Rank::Eighth.distance(rank).min(5), u32::from(position.turn() != color));
            let is_clear = !attacks::between(pawn, goal).with(goal).intersects(board.occupied());
            if faces_no_piece && is_clear && kings[!color].distance(goal) > moves + waits {
                army.race = Some(army.race.unwrap_or(u32::MAX).min(2 * moves + waits));
            }
        }
        army
    }
}
