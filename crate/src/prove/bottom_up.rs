//! Which slices are solved from the bottom up, and which exits they wait for.
//!
//! To follow guesses through a slice takes two solves with several grades. Without guesses it takes one, which is
//! quicker by half. With few pawns, that saves more than a good choice among the slices could: both with two free
//! pieces, and where a queen has only pawns to mop up. So there the prover is restricted by rule. All that the rule leads
//! to is solved, the last slice first, and any other exit counts as a failure. Where that proves too little the prover
//! gets more [`Freedom`], and at last the guesses take over.

use shakmaty::{Bitboard, Color, Role, Square};

use super::freedom::Freedom;
use super::game::Game;
use super::guess::{is_a_queen_ahead, leading_pawn};
use crate::chess::{MoveKind, Placement};
use crate::rows::Move;
use crate::slices::SliceId;

/// A slice with this many rows has two free pieces.
pub const LARGE_ROWS: usize = 1000;

const MOST_PAWNS_AGAINST_A_QUEEN: usize = 2;

/// Each square on which a piece is held makes a slice of its own. The prover mostly has the time to put the piece on one
/// of these before it promotes. A bishop of the other colour uses their mirror images.
const WAITING_SQUARES: Bitboard = Bitboard::from_square(Square::B1).with_const(Bitboard::from_square(Square::G8));
/// Without pawns the board can be turned, so each of these stands for eight squares.
const MORE_WAITING_SQUARES: Bitboard = Bitboard::from_square(Square::C1).with_const(Bitboard::from_square(Square::D1));

impl Game {
    /// Whether a slice of so many rows is solved from the bottom up, although only some of its positions are wanted.
    pub fn goes_bottom_up(&self, slice: &SliceId, rows: usize) -> bool {
        let pawns = slice.men().pawns();
        if rows < LARGE_ROWS {
            return self.has_queen_against_pawns(slice.men())
                && pawns[!self.goal.prover].count() <= MOST_PAWNS_AGAINST_A_QUEEN;
        }
        let most_pawns = match self.freedom {
            // Here a pawn has promoted. If there were many, too many lines lead to such slices to solve each in full.
            _ if self.first_size < LARGE_ROWS && self.first_pawns > 2 => 0,
            _ if self.first_size < LARGE_ROWS => 2,
            _ if self.goal.prover_attacks() && self.guesses_find_a_shorter_win(slice.men()) => 0,
            Freedom::Least if !self.goal.prover_attacks() => 4,
            _ => 3,
        };
        !slice.men().any(|man| man.kind().is_held()) && (pawns.white | pawns.black).count() <= most_pawns
    }

    /// Against a minor piece most ways of advancing the pawns win, and one is enough. So all that is solved by rule is
    /// the run of a passed pawn.
    fn guesses_find_a_shorter_win(&self, men: &Placement) -> bool {
        let prover = self.goal.prover;
        let has_no_runner = men.pawns()[prover].any() && leading_pawn(men, prover).is_none();
        !men.any(|man| man.color() != prover && matches!(man.kind().role(), Role::Rook | Role::Queen))
            && (self.freedom > Freedom::Least || has_no_runner)
    }

    /// Whether the prover is a queen ahead, and the opponent has no piece.
    pub fn has_queen_against_pawns(&self, row: &Placement) -> bool {
        !row.has_piece(!self.goal.prover) && is_a_queen_ahead(self.goal, row)
    }

    /// Whether a solve from the bottom up waits for the slice behind this exit. It is asked for only if that matters.
    ///
    /// The opponent's promotions are not waited for, so the prover has to prevent them or to take the new piece.
    pub fn waits_for(&self, row: &Placement, turn: Color, exit: &Move, slice: impl FnOnce() -> SliceId) -> bool {
        let (attacks, has_all_pawns) = (self.goal.prover_attacks(), self.freedom > Freedom::Least);
        match exit.kind {
            _ if !self.is_guided => true,
            MoveKind::Capture if turn != self.goal.prover && self.has_queen_against_pawns(row) => false,
            MoveKind::Capture => exit.promoted.is_none(),
            _ if turn != self.goal.prover => exit.kind == MoveKind::Push,
            _ if is_a_queen_ahead(self.goal, row) => false,
            MoveKind::Push => {
                has_all_pawns || (attacks && leading_pawn(row, turn).is_none_or(|pawn| exit.moved == Some(pawn)))
            }
            MoveKind::Promotion => {
                let is_queen = exit.promoted.is_some_and(|man| man.kind().role() == Role::Queen);
                is_queen && (attacks || has_all_pawns) && is_waiting(slice().men(), attacks && has_all_pawns)
            }
            MoveKind::Quiet | MoveKind::GivesUpRight => false,
        }
    }

    /// Whether a slice that is waited for has to be solved, although the rival's game or this one has a solve of it.
    pub fn must_solve_again(&self, slice: &SliceId) -> bool {
        match self.solved(slice) {
            Some(solved) => solved.freedom < self.freedom,
            // A defender does without it at first, since the attacker has found it worth reaching.
            None => self.goal.prover_attacks() || self.freedom > Freedom::Least,
        }
    }
}

/// Whether every held piece is on a waiting square.
fn is_waiting(men: &Placement, is_second_attack: bool) -> bool {
    let has_more = is_second_attack && !men.any(|man| man.kind().is_pawn());
    let squares = WAITING_SQUARES | if has_more { MORE_WAITING_SQUARES } else { Bitboard::EMPTY };
    men.men().iter().filter(|man| man.kind().is_held()).all(|man| {
        let is_mirrored = man.kind().role() == Role::Bishop && man.square().is_dark();
        squares.contains(if is_mirrored { man.square().flip_horizontal() } else { man.square() })
    })
}
