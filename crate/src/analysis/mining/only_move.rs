//! Positions in which exactly one move keeps the win or the draw, leaving the 50-move rule aside.
//!
//! Nearly every position has two quiet moves that will do, and whole rows of those are struck out at once.
//! The few that are left have all their moves looked up.

use super::row;
use crate::answer::after;
use crate::{Metric, Placement, Prober, Reader, Result, Row, Scores};
use shakmaty::{Bitboard, Chess, Color, Move, Position, Role, Square, attacks};

/// The steps of a king as (files, ranks).
const KING_STEPS: [(i32, i32); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// The one move that keeps the result, if there is just one. A lost position has none.
pub fn only_move(prober: &mut Prober, position: &Chess) -> Result<Option<Move>> {
    let result = (prober.wdl(position)? as i32).signum();
    let mut found = None;
    for candidate in position.legal_moves().into_iter().filter(|_| result >= 0) {
        if (prober.wdl(&after(position, candidate))? as i32).signum() == -result && found.replace(candidate).is_some() {
            return Ok(None);
        }
    }
    Ok(found)
}

/// Those of `wanted` that are not lost and have at most one quiet move that keeps the result.
pub fn candidates(reader: &Reader, placement: &Placement, turn: Color, wanted: &Row) -> Result<Row> {
    let scores = reader.scores(placement, turn, Metric::Wdl)?;
    let mut tally = Tally { won: scores.won(), once: row::EMPTY, left: row::without(wanted, &scores.lost()) };
    // A move might give up a castling right, and such tables are small enough to go through move by move.
    if placement.castling_rights().any() {
        return Ok(tally.left);
    }

    let replies = reader.scores(placement, !turn, Metric::Wdl)?;
    for step in KING_STEPS {
        tally.count(&replies, &|reached| before_king_step(reached, turn, step));
    }

    let board = placement.board();
    for (from, piece) in board.iter().filter(|(_, piece)| piece.color == turn) {
        let targets = match piece.role {
            Role::Pawn => Bitboard::from(from).shift(turn.fold_wb(8, -8)) & !Bitboard::BACKRANKS,
            _ => attacks::attacks(from, piece, board.occupied()),
        };
        for to in targets & !board.occupied() {
            if tally.left == row::EMPTY {
                return Ok(row::EMPTY);
            }
            let mut moved = board.clone();
            moved.discard_piece_at(from);
            moved.set_piece_at(to, piece);
            let replies = reader.scores(&Placement::from_board(&moved, Bitboard::EMPTY), !turn, Metric::Wdl)?;
            let path = attacks::between(from, to);
            let kings_off_path = Square::ALL.map(|white| if path.contains(white) { 0 } else { !path.0 });
            tally.count(&replies, &|reached| row::and(reached, &kings_off_path));
        }
    }
    Ok(tally.left)
}

/// Counts, for every position of a row at once, its moves that keep the result, as far as two.
struct Tally {
    won: Row,
    once: Row,
    /// The positions that have not reached two.
    left: Row,
}

impl Tally {
    /// Counts one move. `before` takes positions after it back to the positions in which it was played.
    fn count(&mut self, replies: &Scores, before: &dyn Fn(&Row) -> Row) {
        let holds = before(&row::without(&replies.legal(), &replies.won()));
        let keeps = row::or(&before(&replies.lost()), &row::without(&holds, &self.won));
        self.left = row::without(&self.left, &row::and(&self.once, &keeps));
        self.once = row::or(&self.once, &keeps);
    }
}

/// The positions from which this step of `color`'s king leads into `reached`.
fn before_king_step(reached: &Row, color: Color, (files, ranks): (i32, i32)) -> Row {
    let offset = files + 8 * ranks;
    let edge = match files {
        -1 => Bitboard::from(shakmaty::File::A),
        1 => Bitboard::from(shakmaty::File::H),
        _ => Bitboard::EMPTY,
    };
    match color {
        Color::White => Square::ALL
            .map(|from| from.offset(offset).filter(|_| !edge.contains(from)).map_or(0, |to| reached[usize::from(to)])),
        Color::Black => reached.map(|word| (Bitboard(word).shift(-offset) & !edge).0),
    }
}
