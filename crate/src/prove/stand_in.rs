//! One queen in place of the opponent's promotions to a queen, a rook and a bishop.
//!
//! A queen has every move of the other two, and attacks every square that they do. So the prover can answer a rook or a
//! bishop as it would a queen on the same square: each of its own moves is still legal, and each reply is one that it was
//! ready for. Only stalemate differs, since that comes of having fewer moves. A *stand-in* is a queen with which every
//! such doubt goes against the prover, and what is proved against it holds against all three.

use shakmaty::{ByColor, Color, Role, Square};

use super::game::Game;
use super::sources::Sources;
use crate::chess::{Man, Placement};
use crate::rows::{EMPTY, Move, Row, contains, either, legal, without_move};

/// With no more men than this beside the kings, every promotion is tried as it is. Their slices are few and small.
const MOST_MEN_WITHOUT_STAND_INS: usize = 2;

impl Sources<'_> {
    /// A promotion as the game has it. The prover leaves out most of its own under-promotions, which only takes moves
    /// from it.
    pub fn promotion(&self, played: &Move, piece: Man) -> Option<Move> {
        let (horizon, after) = (&self.game.horizon, &played.to);
        let has_stand_in = horizon.is_quick
            && after.men().len() > MOST_MEN_WITHOUT_STAND_INS
            && !horizon.handicaps.apply_to(after)
            && !self.tables.has_every_promotion(played);
        match piece.kind().role() {
            Role::Rook | Role::Bishop if has_stand_in => None,
            // A knight is for forking a piece.
            Role::Knight
                if has_stand_in && piece.color() == self.game.goal.prover && !after.has_piece(!piece.color()) =>
            {
                None
            }
            Role::Queen if has_stand_in && piece.color() != self.game.goal.prover => {
                Some(Move { to: standing_in_for(piece, after), ..*played })
            }
            _ => Some(*played),
        }
    }
}

impl Game {
    /// The solved rows in which stand-ins take the place of some of the opponent's pieces in a real position. After a
    /// promotion has been played on the board, the proof goes on in one of them.
    pub fn rows_with_stand_ins(&self, row: &Placement, turn: Color, kings: ByColor<Square>) -> Vec<Placement> {
        if !self.horizon.is_quick || self.is_empty() || self.horizon.handicaps.apply_to(row) {
            return Vec::new();
        }
        let mut rows = vec![*row];
        for &man in row.men().iter().filter(|man| man.color() != self.goal.prover && !man.kind().may_castle()) {
            if matches!(man.kind().role(), Role::Queen | Role::Rook | Role::Bishop) {
                rows.extend(rows.clone().iter().map(|row| standing_in_for(man, row)));
            }
        }
        let is_solved =
            |row: &Placement| self.horizon.place(row).is_some_and(|place| self.solved(&place.slice).is_some());
        rows.into_iter().skip(1).filter(|row| is_solved(row) && contains(&legal(row, turn), kings)).collect()
    }
}

fn standing_in_for(piece: Man, row: &Placement) -> Placement {
    row.without(piece).with(piece.kind().stand_in().on(piece.square()))
}

/// Those of the positions that count as stalemate. In all of them the king of `turn` is `stuck`, but not in check.
pub fn stalemates(row: &Placement, turn: Color, stuck: &Row) -> Row {
    let mut stand_ins = row.men().iter().copied().filter(|man| man.kind().is_stand_in());
    match (stand_ins.next(), stand_ins.next()) {
        (None, _) => without_move(row, turn, stuck),
        // The prover cannot count on it.
        (Some(man), _) if man.color() != turn => EMPTY,
        (Some(man), None) => {
            let with = |role| without_move(&row.without(man).with(man.kind().as_a(role).on(man.square())), turn, stuck);
            either(&with(Role::Rook), &with(Role::Bishop))
        }
        (Some(_), Some(_)) => *stuck,
    }
}
