//! Decides which slices to solve, and with which delays.

use std::sync::Arc;

use shakmaty::{Chess, Color, Position};

use super::bounds::{BEYOND_DOUBT, LongWins};
use super::contradiction;
use super::exits::{AtZero, Half, Solved};
use super::phase::{Distances, MOST_PLIES, Phase};
use crate::chess::{FIFTY_MOVES, Placement, kings};
use crate::rows::contains;
use crate::slices::SliceId;
use crate::{Result, RowReader, parallel};

/// The moves of a position stay in its phase or lead into the next.
const PHASES_KEPT: usize = 2;

/// What is kept from one call to the next.
#[derive(Default)]
pub struct Slices {
    solved: Solved,
    /// The most recently used comes first.
    phases: Vec<Phase>,
}

/// Answers for positions without a right to take en passant, which `winner` is known to win in time.
pub struct Solver<'a> {
    kept: &'a mut Slices,
    reader: RowReader<'a>,
    progress: &'a (dyn Fn(f32) + Sync),
    solves: u16,
}

impl<'a> Solver<'a> {
    pub fn new(kept: &'a mut Slices, reader: RowReader<'a>, progress: &'a (dyn Fn(f32) + Sync)) -> Solver<'a> {
        Solver { kept, reader, progress, solves: 0 }
    }

    /// The plies to mate in each position, which comes with a lower bound.
    pub fn plies(&mut self, positions: &[(&Chess, u16)], winner: Color) -> Result<Vec<u16>> {
        let slice_of = |index: usize| SliceId::of(&Placement::of(positions[index].0));
        let mut plies = vec![0; positions.len()];
        // The highest slice comes first, because it may solve the others on its way.
        let mut order: Vec<usize> = (0..positions.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse((slice_of(index).height(), slice_of(index))));
        for group in order.chunk_by(|&a, &b| slice_of(a) == slice_of(b)) {
            let (mut asked, mut long_wins) = (Vec::new(), Vec::new());
            for &index in group {
                let (position, least) = positions[index];
                if let Some(found) = self.already_solved(position, winner)? {
                    plies[index] = found;
                } else {
                    let row = (Placement::of(position), position.turn(), position.halfmoves() as u16);
                    long_wins.push(LongWins::new(row, [(kings(position), least)].into_iter()));
                    asked.push(index);
                }
            }
            if let Some(&first) = asked.first() {
                self.in_phase(slice_of(first), winner, |solver, phase| solver.settle(phase, &mut long_wins))?;
            }
            asked.into_iter().zip(long_wins).for_each(|(index, answer)| plies[index] = answer.positions[0].least);
        }
        Ok(plies)
    }

    /// Whether it is mate within this many plies. Those and the clock must add up to more than 100.
    pub fn mates_within(&mut self, position: &Chess, winner: Color, plies: u16) -> Result<bool> {
        if let Some(found) = self.already_solved(position, winner)? {
            return Ok(found <= plies);
        }
        let (placement, kings) = (Placement::of(position), kings(position));
        self.in_phase(SliceId::of(&placement), winner, |solver, phase| {
            let distances = solver.solve(phase, plies, plies + position.halfmoves() as u16 - FIFTY_MOVES)?;
            let row = phase.row(&distances, &placement, position.turn());
            Ok(contains(row.decisive(), kings) && row.plies(kings) <= plies)
        })
    }

    fn already_solved(&self, position: &Chess, winner: Color) -> Result<Option<u16>> {
        if position.halfmoves() > 0 {
            return Ok(None);
        }
        let row = self.at_zero(winner).exact(&Placement::of(position), position.turn())?;
        Ok(row.map(|row| row.plies(kings(position))))
    }

    /// Solves until all the bounds meet. It tests the greatest first, because a long delay does not show in a line
    /// whose next exit comes early, and so one solve settles many shorter mates too.
    fn settle(&mut self, phase: &mut Phase, long_wins: &mut [LongWins]) -> Result<()> {
        let mut solves = phase.recent().to_vec();
        loop {
            for distances in solves {
                parallel::map(long_wins.iter_mut().filter(|wins| wins.next_test().is_some()), |wins| {
                    let row = phase.row(&distances, &wins.placement, wins.turn);
                    wins.tighten(&row, distances.delay, distances.is_exact);
                });
            }
            let Some((plies, delay)) = long_wins.iter().filter_map(LongWins::next_test).max() else { return Ok(()) };
            solves = vec![self.solve(phase, plies, delay)?];
        }
    }

    /// One solve, whose exits are exact as far as a mate within `plies` can use them.
    fn solve(&mut self, phase: &mut Phase, plies: u16, delay: u16) -> Result<Arc<Distances>> {
        if plies > MOST_PLIES {
            return Err(contradiction());
        }
        while plies > BEYOND_DOUBT
            && let Some(half) = phase.doubt()
        {
            self.solve_at_zero(half, phase.winner)?;
            phase.revalue(half, &self.at_zero(phase.winner), &self.reminder())?;
        }
        self.solves = self.solves.saturating_add(1);
        phase.solve(delay, &self.reminder())
    }

    /// Finds the value of every position of a half, with the clock at zero.
    fn solve_at_zero(&mut self, (id, turn): Half, winner: Color) -> Result<()> {
        if self.kept.solved.contains_key(&((id, turn), winner)) {
            return Ok(());
        }
        let values = self.at_zero(winner);
        let mut phase = Phase::new(id, &values, &self.reminder())?;
        let ask = |row| values.dtm(&row, turn).map(|dtm| LongWins::in_row(row, turn, &dtm));
        let mut long_wins = parallel::map(id.shape().rows(), ask).into_iter().collect::<Result<Vec<_>>>()?;
        long_wins.retain(|wins| !wins.positions.is_empty());
        self.settle(&mut phase, &mut long_wins)?;

        let values = self.at_zero(winner);
        let rows = parallel::map(long_wins, |wins| {
            let corrected = wins.corrected(&values.dtm(&wins.placement, turn)?);
            Ok(corrected.map(|scores| (wins.placement, Arc::new(scores))))
        });
        let rows = rows.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        self.kept.solved.insert(((id, turn), winner), rows);
        Ok(())
    }

    /// Runs `work` with the phase of this slice, and keeps the phase even if a table turns out to be missing.
    fn in_phase<T>(
        &mut self,
        id: SliceId,
        winner: Color,
        work: impl FnOnce(&mut Self, &mut Phase) -> Result<T>,
    ) -> Result<T> {
        let kept = self.kept.phases.iter().position(|phase| phase.winner == winner && phase.has(id));
        let kept = kept.map(|place| self.kept.phases.remove(place));
        self.kept.phases.truncate(PHASES_KEPT - 1);
        let mut phase = kept.map_or_else(|| Phase::new(id, &self.at_zero(winner), &self.reminder()), Ok)?;
        let result = work(self, &mut phase);
        self.kept.phases.insert(0, phase);
        result
    }

    fn at_zero(&self, winner: Color) -> AtZero<'_> {
        AtZero { reader: &self.reader, solved: &self.kept.solved, winner }
    }

    /// Nobody knows how many solves are to come, so the fraction creeps towards 1.
    fn reminder(&self) -> impl Fn() + Sync + use<'a> {
        let (progress, solves) = (self.progress, f32::from(self.solves));
        move || progress(solves / (solves + 20.0))
    }
}
