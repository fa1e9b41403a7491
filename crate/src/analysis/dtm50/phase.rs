//! Solves the play up to the next capture or pawn move, against a deadline.
//!
//! Take a position with 30 plies on the clock, and ask whether it is mate within 90. An exit then has to come within 70
//! plies, and also soon enough for the mate after it. The two conditions become one if every mate is held back until at
//! least 90 − 70 = 20 plies after the exit. That number is the *delay*. With it the ordinary solver answers the question:
//! it finds a distance of 90 or less just if there is such a mate. A mate within the phase is held back likewise.
//!
//! The delay is the plies plus the clock, less 100. Each quiet move takes a ply from one and adds it to the other, so
//! one solve serves a whole line of best play.

use std::sync::Arc;

use shakmaty::{ByColor, Color};

use super::exits::{AtZero, Exit, Half, image_of};
use crate::chess::{MoveKind, Placement};
use crate::parallel::Threads;
use crate::prove::Packed;
use crate::rows::{EMPTY, RowValues, Scores, best_of, either, except, in_check, legal, moves};
use crate::slices::{Shape, SliceId};
use crate::solver::{BATCH_ROWS, Slice, Start, solve_for};
use crate::{Metric, Result, parallel};

/// No mate in any table is nearly this long.
pub const MOST_PLIES: u16 = 2000;

/// A line of best play needs two solves: one to find the winner's moves, and one for the loser's.
const SOLVES_KEPT: usize = 2;

/// The slices that play can reach without resetting the clock. Only a castling right makes them more than one.
pub struct Phase {
    pub winner: Color,
    /// Each comes after those that it leads to.
    parts: Vec<Part>,
    recent: Vec<Arc<Distances>>,
}

struct Part {
    id: SliceId,
    shape: Shape,
    slice: Slice,
    exits: ByColor<Vec<Exit>>,
}

/// What one solve has found.
pub struct Distances {
    pub delay: u16,
    /// Whether no exit was in doubt. Otherwise a distance above 101 is only a lower bound.
    pub is_exact: bool,
    /// By part, side to move and batch.
    rows: Vec<ByColor<Vec<Packed>>>,
}

impl Phase {
    pub fn new(first: SliceId, values: &AtZero, remind: &(dyn Fn() + Sync)) -> Result<Phase> {
        let (mut parts, mut waiting) = (Vec::<Part>::new(), vec![first]);
        while let Some(id) = waiting.pop() {
            if parts.iter().any(|part| part.id == id) {
                continue;
            }
            let shape = id.shape();
            let slice = Slice::new(&shape, Threads::All);
            for turn in Color::ALL.into_iter().filter(|&turn| id.men().may_castle(turn)) {
                let without_right = slice.rows().iter().flat_map(|row| giving_up_right(row, turn));
                waiting.extend(without_right.map(|played| SliceId::of(&played.to)));
            }
            let exits = |turn| -> Result<Vec<Exit>> {
                let batches = parallel::map(slice.rows().chunks(BATCH_ROWS), |rows| {
                    remind();
                    rows.iter().map(|row| values.exit(row, turn)).collect::<Result<Vec<_>>>()
                });
                Ok(batches.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
            };
            let exits = ByColor { white: exits(Color::White)?, black: exits(Color::Black)? };
            parts.push(Part { id, shape, slice, exits });
        }
        parts.sort_by_key(|part| part.id.height());
        Ok(Phase { winner: values.winner, parts, recent: Vec::new() })
    }

    pub fn has(&self, id: SliceId) -> bool {
        self.parts.iter().any(|part| part.id == id)
    }

    /// A half that some exit is in doubt about. It is the one that most exits are, since solving it may clear the rest.
    pub fn doubt(&self) -> Option<Half> {
        let exits = self.parts.iter().flat_map(|part| part.exits.iter().flatten());
        let mut doubts: Vec<Half> = exits.flat_map(|exit| exit.doubts.iter().copied()).collect();
        doubts.sort_unstable_by_key(|&(id, turn)| (id, turn.is_white()));
        doubts.chunk_by(PartialEq::eq).max_by_key(|alike| alike.len()).map(|alike| alike[0])
    }

    /// Values again the exits that were in doubt about a half that has now been solved.
    pub fn revalue(&mut self, half: Half, values: &AtZero, remind: &(dyn Fn() + Sync)) -> Result<()> {
        self.recent.clear();
        for Part { slice, exits, .. } in &mut self.parts {
            for turn in Color::ALL {
                let rows = exits[turn].iter_mut().zip(slice.rows()).filter(|(exit, _)| exit.doubts.contains(&half));
                let revalued = parallel::map(rows, |(exit, row)| {
                    remind();
                    values.exit(row, turn).map(|value| *exit = value)
                });
                revalued.into_iter().collect::<Result<()>>()?;
            }
        }
        Ok(())
    }

    /// The solves that are still at hand.
    pub fn recent(&self) -> &[Arc<Distances>] {
        &self.recent
    }

    pub fn solve(&mut self, delay: u16, remind: &(dyn Fn() + Sync)) -> Result<Arc<Distances>> {
        if let Some(distances) = self.recent.iter().find(|distances| distances.delay == delay) {
            return Ok(distances.clone());
        }
        self.recent.truncate(SOLVES_KEPT - 1);
        let mut distances = Distances { delay, is_exact: self.doubt().is_none(), rows: Vec::new() };
        for Part { slice, exits, .. } in &self.parts {
            let start = |number: usize, turn: Color| {
                let placement = &slice.rows()[number];
                let mut exits = no_sooner_than(delay + 1, exits[turn][number].scores(turn == self.winner));
                if turn != self.winner {
                    // An exit that loses after the delay changes nothing where there is a move, and so holds back mates.
                    let checks = in_check(placement, turn);
                    exits.raise_to(&no_sooner_than(delay, Scores::new(&checks, &EMPTY, &checks)));
                }
                if placement.may_castle(turn) {
                    let solved = Rows { phase: self, distances: &distances };
                    exits.raise_to(&best_of(&giving_up_right(placement, turn), turn, Metric::Dtm, &solved)?);
                }
                Ok(Start { legal: legal(placement, turn), exits })
            };
            let mut on_ply = || {
                remind();
                Ok(())
            };
            let rows = solve_for(&[self.winner], slice, &start, &mut on_ply, |rows| Packed::new(rows.into_iter()))?;
            distances.rows.push(rows);
        }
        self.recent.insert(0, Arc::new(distances));
        Ok(self.recent[0].clone())
    }

    /// The distances that a solve has found in one of the phase's rows, which may lie in any orientation.
    pub fn row(&self, distances: &Distances, placement: &Placement, turn: Color) -> Scores {
        let (id, symmetry) = (SliceId::of(placement), image_of(placement));
        let part = self.parts.iter().position(|part| part.id == id).expect("the row is in the phase");
        let image = placement.turned(symmetry);
        let Part { shape, slice, .. } = &self.parts[part];
        let number = slice.images()[shape.index(&image).expect("the row is in its slice")].number();
        let batch = &distances.rows[part][turn][number / BATCH_ROWS];
        let scores = batch.row(number % BATCH_ROWS, turn == self.winner, &legal(&image, turn));
        if image == *placement { scores } else { scores.turned(symmetry.inverse()) }
    }
}

/// The parts that a solve has finished.
struct Rows<'a> {
    phase: &'a Phase,
    distances: &'a Distances,
}

impl RowValues for Rows<'_> {
    fn scores(&self, placement: &Placement, turn: Color, _: Metric) -> Result<Arc<Scores>> {
        Ok(Arc::new(self.phase.row(self.distances, placement, turn)))
    }
}

fn giving_up_right(placement: &Placement, turn: Color) -> Vec<crate::rows::Move> {
    moves(placement, turn, &|kind| kind == MoveKind::GivesUpRight)
}

/// Raises every shorter distance to this one.
fn no_sooner_than(plies: u16, scores: Scores) -> Scores {
    let early = except(scores.decisive(), &scores.at_least(plies));
    let count = scores.plies_planes().len().max((u16::BITS - plies.leading_zeros()) as usize);
    let plane = |bit: usize| {
        let own = scores.plies_planes().get(bit).unwrap_or(&EMPTY);
        if plies >> bit & 1 == 1 { either(own, &early) } else { except(own, &early) }
    };
    let planes: Vec<_> = (0..count).map(plane).collect();
    Scores::with_distances(&scores.legal(), &scores.won(), &scores.lost(), planes.into_iter())
}
