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
use crate::rows::{EMPTY, Move, PROMOTIONS, Row, always_has_a_move, contains, either, legal, without_move_but_steps};
use crate::slices::SliceId;

/// With no more men than this beside the kings, every promotion is tried as it is. Their slices are few and small.
const MOST_MEN_WITHOUT_STAND_INS: usize = 2;

/// No slice has more pieces than this, held or free, unless assumptions confine them.
const MOST_PIECES: usize = 6;

impl Sources<'_> {
    /// A promotion as the game has it. The prover leaves out most of its own under-promotions, which only takes moves
    /// from it.
    pub fn promotion(&self, played: &Move, piece: Man) -> Option<Move> {
        let (horizon, after) = (&self.game.horizon, &played.to);
        let may_be_avoided = |role| {
            horizon
                .handicaps
                .avoid_what_may_follow(&after.without(piece).with(piece.kind().as_a(role).on(piece.square())))
        };
        let has_stand_in = horizon.is_quick
            && after.men().len() > MOST_MEN_WITHOUT_STAND_INS
            && !horizon.handicaps.apply_to(after)
            && !self.tables.has_every_promotion(played)
            && (horizon.handicaps.avoided.is_none() || !PROMOTIONS.into_iter().any(may_be_avoided));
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
        if self.is_empty() {
            Vec::new()
        } else {
            self.stand_in_rows(row, (turn, kings), |slice| self.solved(slice).is_some())
        }
    }

    /// The same, for any test of whether a slice is solved.
    pub fn stand_in_rows(
        &self,
        row: &Placement,
        (turn, kings): (Color, ByColor<Square>),
        is_solved: impl Fn(&SliceId) -> bool,
    ) -> Vec<Placement> {
        let handicaps = &self.horizon.handicaps;
        if !self.horizon.is_quick
            || row.men().len() - row.fixed_men().men().len() > MOST_PIECES
            || handicaps.apply_to(row)
            || handicaps.avoid_what_may_follow(row)
        {
            return Vec::new();
        }
        let mut rows = vec![*row];
        for &man in row.men().iter().filter(|man| man.color() != self.goal.prover && !man.kind().may_castle()) {
            if matches!(man.kind().role(), Role::Queen | Role::Rook | Role::Bishop) {
                rows.extend(rows.clone().iter().map(|row| standing_in_for(man, row)));
            }
        }
        let is_solved = |row: &Placement| self.horizon.place(row).is_some_and(|place| is_solved(&place.slice));
        rows.into_iter().skip(1).filter(|row| is_solved(row) && contains(&legal(row, turn), kings)).collect()
    }
}

fn standing_in_for(piece: Man, row: &Placement) -> Placement {
    row.without(piece).with(piece.kind().stand_in().on(piece.square()))
}

/// A quick test that rules out [`stalemates`] in most rows.
pub fn may_have_stalemates(row: &Placement, turn: Color) -> bool {
    let mut stand_ins = row.men().iter().copied().filter(|man| man.kind().is_stand_in());
    match (stand_ins.next(), stand_ins.next()) {
        (None, _) => !always_has_a_move(row, turn),
        (Some(man), _) if man.color() != turn => false,
        (Some(man), None) => !lesser_pieces(man, row).iter().all(|row| always_has_a_move(row, turn)),
        (Some(_), Some(_)) => true,
    }
}

/// The row with a rook in the place of a stand-in, and with a bishop.
fn lesser_pieces(stand_in: Man, row: &Placement) -> [Placement; 2] {
    [Role::Rook, Role::Bishop].map(|role| row.without(stand_in).with(stand_in.kind().as_a(role).on(stand_in.square())))
}

/// Those of the positions that count as stalemate. In all of them the king of `turn` is `stuck`, but not in check.
pub fn stalemates(row: &Placement, turn: Color, stuck: &Row) -> Row {
    let mut stand_ins = row.men().iter().copied().filter(|man| man.kind().is_stand_in());
    match (stand_ins.next(), stand_ins.next()) {
        (None, _) => without_move_but_steps(row, turn, stuck),
        // The prover cannot count on it.
        (Some(man), _) if man.color() != turn => EMPTY,
        (Some(man), None) => {
            let [with_rook, with_bishop] = lesser_pieces(man, row).map(|row| without_move_but_steps(&row, turn, stuck));
            either(&with_rook, &with_bishop)
        }
        (Some(_), Some(_)) => *stuck,
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Position;

    use super::*;
    use crate::chess::Kind;
    use crate::rows::{except, in_check, squares, without_step_into};

    /// Black has the stand-in, and its king has no move. The rules say with which real pieces that is stalemate.
    #[test]
    fn a_stalemate_with_any_of_the_three_pieces_saves_the_opponent_and_none_saves_the_prover() {
        let (mut rng, mut only_with_a_lesser_piece) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..100 {
            // Beside a corner and on a line with the rook, the piece is often pinned to a king that cannot move.
            let (piece, second) = (rng.choice([Square::B8, Square::B7]).unwrap(), Square::new(rng.u32(..64)));
            let first = Square::new(rng.u32(58..64));
            let white = [(Role::Rook, first), (rng.choice([Role::Queen, Role::Bishop, Role::Knight]).unwrap(), second)];
            let others = white
                .into_iter()
                .fold(Placement::EMPTY, |row, (role, at)| row.with(Kind::of(role.of(Color::White)).on(at)));
            let with = |role: Role| others.with(Kind::of(role.of(Color::Black)).on(piece));
            let row = others.with(Kind::of(Color::Black.queen()).stand_in().on(piece));
            if row.occupied().count() < 3 {
                continue;
            }
            let stuck = |turn: Color| {
                except(&without_step_into(&legal(&row, !turn), turn, &legal(&row, turn)), &in_check(&row, turn))
            };
            assert_eq!(stalemates(&row, Color::White, &stuck(Color::White)), EMPTY);
            let (stuck, found) = (stuck(Color::Black), stalemates(&row, Color::Black, &stuck(Color::Black)));
            for (white, black) in (0..64).flat_map(|white| squares(stuck[white]).map(move |black| (white, black))) {
                let kings = ByColor { white, black }.map(|square| Square::new(square as u32));
                let is_stalemate = |role| with(role).position(kings, Color::Black).unwrap().is_stalemate();
                let with_each = [Role::Queen, Role::Rook, Role::Bishop].map(is_stalemate);
                assert_eq!(contains(&found, kings), with_each.contains(&true));
                only_with_a_lesser_piece += usize::from(with_each.contains(&true) && !with_each[0]);
            }
        }
        assert!(only_with_a_lesser_piece > 10);
    }
}
