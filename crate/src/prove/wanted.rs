//! Finds the slices that the work on a row is waiting for.

use std::{cmp::Reverse, ops::Range};

use shakmaty::Color;

use super::guess::is_a_queen_ahead;
use super::horizon::Place;
use super::values::{GameValues, Source};
use crate::chess::{MoveKind, Placement, Symmetry};
use crate::rows::{Row, RowValues, Scores, WordsOfRow, best_of, both, except, turned};
use crate::slices::SliceId;
use crate::{Metric, Result};

/// A slice that is to be visited, and why.
pub struct Wanted {
    pub slice: SliceId,
    /// The positions whose value is waited for, with their row and side to move. With none, the slice is wanted as a
    /// whole, because a slice before it cannot do without it.
    pub positions: Option<Box<(Placement, Color, Row)>>,
}

impl GameValues<'_> {
    /// Plays the exits from these positions that lead to one of the `classes`, and adds the positions after them to
    /// `wanted`. The prover plays only one of them, unless there are several classes to choose from.
    pub fn follow_exits(
        &self,
        (row, turn, positions): (&Placement, Color, &Row),
        classes: &Range<u16>,
        wanted: &mut Vec<Wanted>,
    ) -> Result<()> {
        let (mut exits, mut rest) = (self.exits(row, turn), *positions);
        if turn == self.game.goal.prover {
            // The proof stays small with slices that it has already, then with captures, then with the foremost pawn.
            exits.sort_by_cached_key(|played| {
                let is_new = matches!(self.source(&played.to, !turn), Source::Unsolved(_));
                let moved = row.men().iter().find(|man| !played.to.men().contains(man));
                let rank = moved.map(|man| turn.relative_rank(man.square().rank()));
                (is_new, played.kind != MoveKind::Capture, Reverse(rank))
            });
        }
        for played in exits {
            let after = played.played_in(&rest, turn);
            if after.is_blank() {
                continue;
            }
            let values = self.after(row, turn, &played);
            let later = played.value_after(turn, Metric::Wdl, &values)?;
            let after = both(&after, &in_classes(&later, classes));
            if after.is_blank() {
                continue;
            }
            values.want((&played.to, !turn, &after), wanted)?;
            for reply in played.en_passant_replies() {
                values.want((&reply.to, turn, &after), wanted)?;
            }
            if turn == self.game.goal.prover && classes.len() == 1 {
                let mut value = Scores::none();
                value.raise_by(&played, turn, &later);
                rest = except(&rest, &in_classes(&value, classes));
            }
        }
        Ok(())
    }

    /// Adds these positions, which rest on a guess, to `wanted` in the slice that can settle them.
    pub fn want(&self, (row, turn, positions): (&Placement, Color, &Row), wanted: &mut Vec<Wanted>) -> Result<()> {
        if positions.is_blank() {
            return Ok(());
        }
        let (mut rest, source) = (*positions, self.source(row, turn));
        let is_unsolved = matches!(source, Source::Unsolved(_) | Source::PastHorizon);
        let captures = if is_unsolved { self.captures_of_pieces(row, turn) } else { Vec::new() };
        if !captures.is_empty() {
            // Where the guess comes from a capture, it is the smaller slice after that capture which matters.
            let (guess, later) = (self.scores(row, turn, Metric::Wdl)?, self.looking_no_further());
            for capture in captures {
                let value = best_of(&[capture], turn, Metric::Wdl, &later)?;
                let taking = both(&both(&rest, &value.at_least(1)), &value.same_as(&guess));
                later.want((&capture.to, !turn, &capture.played_in(&taking, turn)), wanted)?;
                rest = except(&rest, &taking);
            }
        }
        if let (Source::Solved(place, _) | Source::Unsolved(place), false) = (source, rest.is_blank()) {
            let Place { slice, row, symmetry, .. } = place;
            let positions = if symmetry == Symmetry::IDENTITY { rest } else { turned(&rest, symmetry) };
            wanted.push(Wanted { slice, positions: Some(Box::new((row, turn, positions))) });
        }
        Ok(())
    }

    /// Adds the unsolved slices that the exits of this row lead to, each as a whole.
    ///
    /// A guided game takes only those that a proof can hardly do without: captures, and the attacker's pushes. Whether
    /// it needs promotions and the defender's pushes is left to the guesses.
    pub fn want_exits(&self, row: &Placement, turn: Color, wanted: &mut Vec<Wanted>) {
        let goal = self.game.goal;
        let pawns = |row: &Placement| row.men().iter().filter(|man| man.kind().piece() == turn.pawn()).count();
        for played in self.exits(row, turn) {
            let is_needed = match played.kind {
                _ if !self.game.is_guided => true,
                MoveKind::Capture => pawns(&played.to) == pawns(row),
                MoveKind::Push => turn == goal.attacker() && !(turn == goal.prover && is_a_queen_ahead(goal, row)),
                _ => false,
            };
            if is_needed {
                let values = self.after(row, turn, &played);
                values.want_slice(&played.to, !turn, wanted);
                played.en_passant_replies().iter().for_each(|reply| values.want_slice(&reply.to, turn, wanted));
            }
        }
    }

    /// Adds the slice of this row as a whole, unless it is solved.
    pub fn want_slice(&self, row: &Placement, turn: Color, wanted: &mut Vec<Wanted>) {
        let source = self.source(row, turn);
        let slice = match &source {
            Source::Unsolved(place) => place.slice,
            Source::Solved(place, _) if self.lacks_distances(&source) => place.slice,
            Source::PastHorizon if turn == self.game.goal.prover => {
                let later = self.looking_no_further();
                return self
                    .captures_of_pieces(row, turn)
                    .iter()
                    .for_each(|capture| later.want_slice(&capture.to, !turn, wanted));
            }
            _ => return,
        };
        if !wanted.iter().any(|other| other.slice == slice) {
            wanted.push(Wanted { slice, positions: None });
        }
    }
}

fn in_classes(scores: &Scores, classes: &Range<u16>) -> Row {
    except(&scores.at_least(classes.start), &scores.at_least(classes.end))
}
