//! Finds out whether the solver of a study can meet the aim without ever reaching certain positions of the main line.
//!
//! The `avoided` positions are counted as a failure for the solver, and the slices that may lead to them are solved
//! again. That is exact for a detour of any length. But there may be as many such slices as it takes to build the
//! ending, so the large ones are left out at first, and the rest are solved twice: once assuming the worst of what is
//! left out, and once the best. Only if the two disagree are larger slices taken in, until the allowance is spent.

mod avoided;
mod solved;
mod terms;
mod values;

pub use terms::{Limit, StudyTables, Terms};

use std::collections::BTreeSet;

use shakmaty::{Chess, Color, Position};

use self::avoided::Avoided;
use self::solved::{Bound, SolvedSlice, SolvedSlices};
use self::values::DetourValues;
use crate::Result;
use crate::chess::{MoveKind, Placement, kings};
use crate::parallel::Threads;
use crate::rows::{Move, RowValues, contains, moves};
use crate::slices::SliceId;
use crate::solver::Slice;

/// How many rows may be solved for one study, beside those of the slices that its moves lead into at once. The largest
/// slice, with three pieces, has 32,768 rows, and a solved row keeps 1 KiB.
const ALLOWANCE: usize = 1 << 18;
/// The same where distances are needed, which take more time and memory.
const ALLOWANCE_WITH_DISTANCES: usize = 1 << 16;

pub struct Detours<'a> {
    terms: Terms,
    tables: &'a StudyTables<'a>,
    positions: &'a [Chess],
    avoided: Avoided,
    solved: SolvedSlices,
    /// Slices with more rows than this are left out for now.
    largest: usize,
    /// How many more rows may be solved.
    allowance: usize,
}

impl<'a> Detours<'a> {
    pub fn avoiding(positions: &'a [Chess], terms: Terms, tables: &'a StudyTables<'a>) -> Detours<'a> {
        let allowance = if terms.limit == Limit::None { ALLOWANCE } else { ALLOWANCE_WITH_DISTANCES };
        let (avoided, solved) = (Avoided::new(positions), SolvedSlices::default());
        Detours { terms, tables, positions, avoided, solved, largest: 0, allowance }
    }

    /// Avoids only so many of the last positions from now on. The slices that this cannot change stay solved.
    pub fn avoid_only_last(&mut self, count: usize) {
        let (allowed, positions) = self.positions.split_at(self.positions.len() - count);
        let allowed = Avoided::new(allowed);
        self.solved.retain(|slice, _| !allowed.may_follow(slice));
        (self.positions, self.avoided) = (positions, Avoided::new(positions));
    }

    /// Whether the solver, having moved from `before` to `reached`, meets the aim without any avoided position. The
    /// attacker has `plies` to mate, or under the 50-move rule to reset the clock. It is `None` if that is not decided.
    pub fn succeeds(&mut self, before: &Chess, reached: &Chess, plies: u32) -> Result<Option<bool>> {
        if self.avoided.contains(reached) {
            return Ok(Some(false));
        }
        loop {
            let (succeeds, left_out) = self.succeeds_at(Bound::Worst, before, reached, plies)?;
            let Some(left_out) = left_out.filter(|_| !succeeds) else { return Ok(Some(succeeds)) };
            match self.succeeds_at(Bound::Best, before, reached, plies)? {
                (true, Some(_)) if left_out > self.allowance => return Ok(None),
                (true, Some(_)) => {}
                (succeeds, _) => return Ok(Some(succeeds)),
            }
            self.largest = self.largest.max(2 * left_out);
            self.solved.retain(|_, solved| solved.left_out.is_none());
        }
    }

    /// The answer under one assumption, and the size of the smallest slice that was left out for it.
    fn succeeds_at(
        &mut self,
        bound: Bound,
        before: &Chess,
        reached: &Chess,
        plies: u32,
    ) -> Result<(bool, Option<usize>)> {
        let (row, turn, terms) = (Placement::of(reached), reached.turn(), self.terms);
        // With the clock at zero WDL is enough, and a capture may lead to an ending of which there is no other table.
        let metric = if reached.halfmoves() == 0 { terms.metric().after(MoveKind::Push) } else { terms.metric() };
        let double_step = reached.legal_ep_square().and_then(|_| {
            moves(&Placement::of(before), !turn, &|kind| kind == MoveKind::Push).into_iter().find(|push| push.to == row)
        });
        let taken = double_step.iter().flat_map(Move::en_passant_replies).map(|capture| capture.to);
        let mut left_out = None;
        for first in taken.chain([row]) {
            if !self.values(bound).is_known(&first, metric) {
                let slice = SliceId::of(&first);
                self.largest = self.largest.max(size(&slice));
                left_out = smaller(left_out, self.solve(slice, bound)?);
            }
        }
        let scores = match double_step {
            Some(played) => self.values(bound).after(&played, !turn, metric)?,
            None => self.values(bound).scores(&row, turn, metric)?,
        };
        let attacker_wins =
            contains(scores.decisive(), kings(reached)) && u32::from(scores.plies(kings(reached))) <= plies;
        Ok((attacker_wins == (terms.attacker == terms.solver), left_out))
    }

    /// Solves a slice, after those of the later ones that fit. Returns the size of the smallest that is left out.
    fn solve(&mut self, id: SliceId, bound: Bound) -> Result<Option<usize>> {
        if let Some(solved) = self.solved.get(id, bound) {
            return Ok(solved.left_out);
        }
        let mut left_out = None;
        for next in self.unknown_after(&id, bound) {
            let cost = if self.solved.get(next, bound).is_some() { 0 } else { size(&next) };
            if cost <= self.largest.min(self.allowance) {
                self.allowance -= cost;
                left_out = smaller(left_out, self.solve(next, bound)?);
            } else {
                left_out = smaller(left_out, Some(cost));
            }
        }
        let values = self.values(bound);
        let solved = SolvedSlice::solve(
            self.terms,
            Slice::new(&id.shape(), Threads::All),
            &|row, turn| values.start(row, turn),
            left_out,
        )?;
        self.solved.insert(id, bound, solved);
        Ok(left_out)
    }

    /// The slices that an exit leads to, and whose values no table gives. Those of the main line come first.
    fn unknown_after(&self, id: &SliceId, bound: Bound) -> Vec<SliceId> {
        let (values, mut unknown) = (self.values(bound), BTreeSet::new());
        let mut note = |played: &Move| {
            let (slice, metric) = (SliceId::of(&played.to), self.terms.metric().after(played.kind));
            if !unknown.contains(&slice) && !values.is_known(&played.to, metric) {
                unknown.insert(slice);
            }
        };
        for row in id.shape().rows() {
            for exit in Color::ALL.into_iter().flat_map(|turn| moves(&row, turn, &|kind| kind != MoveKind::Quiet)) {
                note(&exit);
                exit.en_passant_replies().iter().for_each(&mut note);
            }
        }
        let mut unknown = Vec::from_iter(unknown);
        unknown.sort_by_key(|slice| !self.avoided.has_some_in(slice));
        unknown
    }

    fn values(&self, bound: Bound) -> DetourValues<'_> {
        DetourValues { terms: self.terms, tables: self.tables, avoided: &self.avoided, solved: &self.solved, bound }
    }
}

fn size(slice: &SliceId) -> usize {
    slice.shape().rough_rows()
}

fn smaller(a: Option<usize>, b: Option<usize>) -> Option<usize> {
    a.into_iter().chain(b).min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::after;
    use crate::notation::{read_fen, read_move};
    use crate::{Ending, Metric, TableFiles};

    #[test]
    fn a_detour_through_more_rows_than_are_allowed_is_not_decided() {
        let play = |position: &Chess, san| after(position, read_move(position, san).unwrap());
        let mut line = vec![read_fen("8/6k1/8/8/2P2K2/8/8/8 b").unwrap()];
        for san in ["Kf6", "c5", "Ke7"] {
            line.push(play(&line[line.len() - 1], san));
        }
        let needs = crate::analysis::tables_for_moves("KPvK".parse::<Ending>().unwrap().table(Metric::Dtz));
        let mut files = TableFiles::default();
        files.ensure(&needs).unwrap();
        let tables = StudyTables::new(&files, &needs);
        let terms = Terms { solver: Color::Black, attacker: Color::White, limit: Limit::None };
        let succeeds = |allowance| {
            let mut detours = Detours { allowance, ..Detours::avoiding(&line[2..], terms, &tables) };
            detours.succeeds(&line[0], &play(&line[0], "Kf8"), u32::MAX).unwrap()
        };
        assert_eq!([0, ALLOWANCE].map(succeeds), [None, Some(true)]);
    }
}
