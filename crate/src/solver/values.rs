//! The outcome of solving a slice.

use shakmaty::Color;

use super::plies::Plies;
use super::position_set::{BATCH_ROWS, PositionSet};
use super::slice::Slice;
use crate::chess::{FIFTY_MOVES, Placement};
use crate::rows::{Row, Scores, except, legal};

/// The values of a slice with one side to move, as the solver left them. A row becomes [`Scores`] only when it is asked
/// for, since a whole slice in both forms would take half as much memory again.
pub struct SliceValues {
    pub(super) turn: Color,
    pub(super) unwon: PositionSet,
    pub(super) lost: PositionSet,
    pub(super) plies: Vec<Plies>,
}

impl SliceValues {
    /// The values of the row with this number and placement.
    pub fn scores(&self, number: usize, row: &Placement) -> Scores {
        self.with_distances(number, row, self.plies[number].planes())
    }

    /// The five classes of that row, if the distances are those of DTZ.
    pub fn wdl(&self, number: usize, row: &Placement) -> Scores {
        let (plies, too_long) = (&self.plies[number], FIFTY_MOVES + 1);
        let cursed = plies.has_room(too_long).then(|| std::array::from_fn(|word| plies.at_least(word, too_long)));
        self.with_distances(number, row, cursed.into_iter())
    }

    /// What `keep` makes of each batch of rows, in which a row that is not wanted has no values. The distances are freed
    /// along the way.
    pub fn into_batches<T: Send>(
        mut self,
        slice: &Slice,
        is_wanted: &(dyn Fn(&Placement) -> bool + Sync),
        keep: &(impl Fn(Vec<Scores>) -> T + Sync),
    ) -> Vec<T> {
        let mut plies = std::mem::take(&mut self.plies);
        slice.threads.map(slice.batches().zip(plies.chunks_mut(BATCH_ROWS)), |(numbers, plies)| {
            let scores = |(number, plies): (usize, &mut Plies)| {
                let (row, plies) = (slice.row(number), std::mem::take(plies));
                if is_wanted(row) { self.with_distances(number, row, plies.planes()) } else { Scores::none() }
            };
            keep(numbers.zip(plies).map(scores).collect())
        })
    }

    fn with_distances(&self, number: usize, row: &Placement, planes: impl Iterator<Item = Row>) -> Scores {
        let legal = legal(row, self.turn);
        Scores::with_distances(&legal, &except(&legal, self.unwon.row(number)), self.lost.row(number), planes)
    }
}
