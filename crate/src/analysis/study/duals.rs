//! Tells a real second solution from a move that only wastes time or rejoins the main line.
//!
//! If every way to win passes through certain positions, then counting those as draws leaves no win. So the
//! question is settled exactly by solving the ending again with that one change.

use super::{Aim, AlternativeKind, Check};
use crate::{Ending, Metric, Placement, Result, solve_with_draws};
use crate::{
    analysis::symmetries,
    chess::{Symmetry, after},
};
use shakmaty::{Chess, Color, EnPassantMode, Move, Position};

/// How many of the defender's moves to try in search of a way back into the main line. This finds the
/// transpositions that cross a capture or a pawn move, which no single solve can see.
const REJOIN_DEPTH: usize = 2;

impl Check<'_> {
    /// Gives the kind of each of `others`, which are moves that work in place of the main line's at this ply.
    pub(super) fn classify(&mut self, ply: usize, others: &[Move]) -> Result<Vec<AlternativeKind>> {
        let positions = &self.study.line.positions;
        let position = &positions[ply];
        let real = if ply < 2 { AlternativeKind::Cook } else { AlternativeKind::Dual };
        // A mate in so many moves has no time to waste, so every other way to it is a fault.
        if self.study.mate_in.is_some() {
            return Ok(vec![real; others.len()]);
        }
        let mut kinds = vec![None; others.len()];
        let reached: Vec<Chess> = others.iter().map(|&other| after(position, other)).collect();
        if self.aim == Aim::Win {
            self.mark_forced(&positions[..=ply], &reached, &mut kinds, AlternativeKind::WastesTime)?;
        }
        for (kind, reached) in kinds.iter_mut().zip(&reached) {
            if kind.is_none() && self.transposes(&positions[ply + 1..], reached, REJOIN_DEPTH)? {
                *kind = Some(AlternativeKind::Rejoins);
            }
        }
        if self.aim == Aim::Win {
            self.mark_forced(positions, &reached, &mut kinds, AlternativeKind::Rejoins)?;
        }
        Ok(kinds.into_iter().map(|kind| kind.unwrap_or(real)).collect())
    }

    /// Gives `kind` to each unmarked position of `reached` in which the defender can force the play into `line`.
    fn mark_forced(
        &self,
        line: &[Chess],
        reached: &[Chess],
        kinds: &mut [Option<AlternativeKind>],
        kind: AlternativeKind,
    ) -> Result<()> {
        // A position with a right to capture en passant cannot come again.
        let recurs = |position: &Chess| position.ep_square(EnPassantMode::Legal).is_none();
        let mut open: Vec<usize> = (0..reached.len())
            .filter(|&i| kinds[i].is_none() && recurs(&reached[i]) && !reached[i].is_checkmate())
            .collect();
        while let Some(around) = open.first().map(|&i| &reached[i]) {
            let (together, rest): (Vec<usize>, _) = open.iter().partition(|&&i| same_slice(around, &reached[i]));
            open = rest;
            let drawn: Vec<Chess> = line.iter().filter(|on| recurs(on) && same_slice(around, on)).cloned().collect();
            if drawn.is_empty() {
                continue;
            }
            let asked: Vec<Chess> = together.iter().map(|&i| reached[i].clone()).collect();
            let distances = solve_with_draws(self.tables, around, Metric::Dtz, &drawn, &asked)?;
            for (i, dtz) in together.into_iter().zip(distances) {
                let too_slow = self.judge.rule50 && dtz.unsigned_abs().saturating_add(reached[i].halfmoves()) > 100;
                if dtz >= 0 || too_slow {
                    kinds[i] = Some(kind);
                }
            }
        }
        Ok(())
    }

    /// Whether the defender, to move, gets into `later` within `depth` moves, however the aim is kept meanwhile.
    fn transposes(&mut self, later: &[Chess], position: &Chess, depth: usize) -> Result<bool> {
        let is_later = |position: &Chess| later.iter().any(|on| same_position(on, position));
        if is_later(position) || depth == 0 {
            return Ok(is_later(position));
        }
        'defences: for defence in position.legal_moves() {
            let next = after(position, defence);
            if is_later(&next) {
                return Ok(true);
            }
            if !Ending::of(&next).is_ok_and(|ending| self.endings.contains(&ending)) {
                continue;
            }
            let mut has_move = false;
            for answer in next.legal_moves() {
                if self.keeps_aim(&next, answer)? {
                    if !self.transposes(later, &after(&next, answer), depth - 1)? {
                        continue 'defences;
                    }
                    has_move = true;
                }
            }
            if has_move {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether reversible moves could lead from one to the other, as far as men, pawns and castling rights tell.
fn same_slice(a: &Chess, b: &Chess) -> bool {
    a.board().material() == b.board().material() && Placement::of(a).fixed_men() == Placement::of(b).fixed_men()
}

/// Whether two positions are the same, or mirror images of each other.
fn same_position(a: &Chess, b: &Chess) -> bool {
    let squares = |p: &Chess| {
        [p.board().king_of(Color::White), p.board().king_of(Color::Black), p.ep_square(EnPassantMode::Legal)]
    };
    let is_image = |symmetry: Symmetry| {
        Placement::of(a).turned(symmetry) == Placement::of(b)
            && squares(a).map(|square| Some(symmetry.square(square?))) == squares(b)
    };
    a.turn() == b.turn()
        && a.board().material() == b.board().material()
        && symmetries(&Placement::of(a)).into_iter().any(is_image)
}
