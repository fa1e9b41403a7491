//! The value of any row, where the solver fails on reaching an avoided position.

use std::sync::Arc;

use shakmaty::{Bitboard, Color, Role, Square};

use super::avoided::Avoided;
use super::solved::{Bound, SolvedSlices};
use super::terms::{StudyTables, Terms};
use crate::chess::{MoveKind, Placement};
use crate::rows::{FULL, Move, Row, RowValues, Scores, best_of, both, except, legal, moves};
use crate::slices::SliceId;
use crate::solver::Start;
use crate::{Metric, Result};

/// Reads a row from a solved slice or from a table. Where neither will do, it gives what `bound` assumes.
pub struct DetourValues<'a> {
    pub terms: Terms,
    pub tables: &'a StudyTables<'a>,
    pub avoided: &'a Avoided,
    pub solved: &'a SolvedSlices,
    pub bound: Bound,
}

impl DetourValues<'_> {
    /// Whether a row has its exact values without a solve, because the main line cannot change them.
    pub fn is_known(&self, row: &Placement, metric: Metric) -> bool {
        is_dead(row) || (!self.avoided.may_follow(&SliceId::of(row)) && self.tables.has(row, metric))
    }

    /// Describes a row to the solver. The avoided positions are taken out of the slice, and the moves into them become
    /// exits.
    pub fn start(&self, row: &Placement, turn: Color) -> Result<Start> {
        let (metric, mut legal) = (self.terms.metric(), legal(row, turn));
        let mut exits = self.best(moves(row, turn, &|kind| kind != MoveKind::Quiet), turn, metric)?;
        if self.avoided.has_some_in(&SliceId::of(row)) {
            let mut entries = Scores::none();
            for played in moves(row, turn, &|kind| kind == MoveKind::Quiet) {
                if let Some(avoided) = self.avoided.in_row(&played.to, !turn, None) {
                    entries.raise_by(&played, turn, &self.terms.settled(!turn, avoided, false));
                }
            }
            if metric != Metric::Wdl {
                entries.add_ply();
            }
            exits.raise_to(&entries);
            legal = self.avoided.in_row(row, turn, None).map_or(legal, |avoided| except(&legal, avoided));
        }
        Ok(Start { legal, exits })
    }

    /// The values after a move of `turn`, with any right to take en passant that it gives.
    pub fn after(&self, played: &Move, turn: Color, metric: Metric) -> Result<Arc<Scores>> {
        let Some(passed) = self.passed_beside_avoided(played, turn) else {
            return played.value_after(turn, metric, self);
        };
        // With the right it is another position than without, and only one of the two may be avoided. So the one with
        // the right gets its value from its moves.
        let (row, turn, solved_in) = (&played.to, !turn, self.terms.metric());
        let mut searched = best_of(&played.en_passant_replies(), turn, solved_in, self)?;
        let with_right = both(&searched.legal(), &legal(row, turn));
        searched.raise_to(&self.best(moves(row, turn, &|_| true), turn, solved_in)?);
        let wins = both(&self.terms.wins(&searched, turn, solved_in), &with_right);
        let searched = self.terms.scores((row, turn), &wins, searched.plies_planes(), metric);
        let scores = overruled(Scores::clone(&*self.scores(row, turn, metric)?), &with_right, searched);
        Ok(Arc::new(self.with_failures(scores, turn, self.avoided.in_row(row, turn, Some(passed)))))
    }

    /// The square that a double step passes, if it may be taken there and its row has an avoided position.
    fn passed_beside_avoided(&self, played: &Move, turn: Color) -> Option<Square> {
        let passed = played.double_step?.square().offset(turn.fold_wb(-8, 8))?;
        let has_avoided = |passed| self.avoided.in_row(&played.to, !turn, passed).is_some();
        ((has_avoided(None) || has_avoided(Some(passed))) && !played.en_passant_replies().is_empty()).then_some(passed)
    }

    /// The value of the best of these moves.
    fn best(&self, mut candidates: Vec<Move>, turn: Color, metric: Metric) -> Result<Scores> {
        let double_steps: Vec<_> =
            candidates.extract_if(.., |played| self.passed_beside_avoided(played, turn).is_some()).collect();
        let mut best = best_of(&candidates, turn, metric, self)?;
        for played in double_steps {
            let after = OneRow(self.after(&played, turn, metric.after(played.kind))?);
            best.raise_to(&best_of(&[Move { double_step: None, ..played }], turn, metric, &after)?);
        }
        Ok(best)
    }

    /// The least that the solver gets in a row that is left out: a failure, unless it can capture its way out.
    fn at_worst(&self, row: &Placement, turn: Color, metric: Metric) -> Result<Scores> {
        let (terms, failure) = (self.terms, self.terms.settled(turn, &legal(row, turn), false));
        if turn != terms.solver {
            return Ok(failure);
        }
        let mut best = best_of(&moves(row, turn, &|kind| kind == MoveKind::Capture), turn, metric, self)?;
        best.raise_to(&failure);
        let wins = both(&terms.wins(&best, turn, metric), &failure.legal());
        Ok(terms.scores((row, turn), &wins, best.plies_planes(), metric))
    }

    fn with_failures(&self, scores: Scores, turn: Color, avoided: Option<&Row>) -> Scores {
        match avoided {
            Some(avoided) => overruled(scores, avoided, self.terms.settled(turn, avoided, false)),
            None => scores,
        }
    }
}

impl RowValues for DetourValues<'_> {
    fn scores(&self, row: &Placement, turn: Color, metric: Metric) -> Result<Arc<Scores>> {
        let solved = self.solved.get(SliceId::of(row), self.bound);
        let scores = match solved.filter(|solved| solved.left_out.is_none() || !self.is_known(row, metric)) {
            Some(solved) => solved.scores(self.terms, row, turn, metric),
            None if is_dead(row) => Scores::draws(&legal(row, turn)),
            None if self.bound == Bound::Worst && !self.is_known(row, metric) => self.at_worst(row, turn, metric)?,
            None if self.tables.has(row, metric) => self.tables.scores(self.terms, row, turn, metric)?,
            None => self.terms.settled(turn, &legal(row, turn), true),
        };
        Ok(Arc::new(self.with_failures(scores, turn, self.avoided.in_row(row, turn, None))))
    }
}

/// The values of the one row that a move leads to.
struct OneRow(Arc<Scores>);

impl RowValues for OneRow {
    fn scores(&self, _: &Placement, _: Color, _: Metric) -> Result<Arc<Scores>> {
        Ok(self.0.clone())
    }
}

/// The values of `scores`, except in these positions, which get those of `other`.
fn overruled(mut scores: Scores, positions: &Row, mut other: Scores) -> Scores {
    scores.retain(&except(&FULL, positions));
    other.retain(positions);
    scores.raise_to(&other);
    scores
}

/// Whether the game is over because nobody can mate: there is one knight, or there are only bishops of one colour.
fn is_dead(row: &Placement) -> bool {
    let has_only = |role: Role| !row.any(|man| man.kind().role() != role);
    let is_on_one_colour =
        || [Bitboard::DARK_SQUARES, Bitboard::LIGHT_SQUARES].into_iter().any(|colour| row.occupied().is_subset(colour));
    (has_only(Role::Knight) && row.men().len() == 1) || (has_only(Role::Bishop) && is_on_one_colour())
}
