//! The slices that have been solved for one goal.

use rustc_hash::FxHashMap;
use shakmaty::{ByColor, Color};

use super::goal::Goal;
use super::horizon::{Horizon, Place};
use super::packed::Packed;
use crate::chess::Symmetry;
use crate::rows::{Row, Scores, legal};
use crate::slices::SliceId;
use crate::solver::BATCH_ROWS;

/// Chess, changed to the prover's harm until it is small enough to solve: what lies past the horizon is a failure, and
/// what is not yet solved is only a guess. What the prover achieves in this game, it achieves in real chess.
pub struct Game {
    pub goal: Goal,
    pub horizon: Horizon,
    /// Whether guesses steer the work. Without them, every slice within the horizon that can be reached is solved.
    pub is_guided: bool,
    /// Where the 50-move clock is running in the present question, so that distances are needed beside the classes.
    pub timed: Timed,
    /// The size of the slice that the play starts in.
    pub first_size: usize,
    slices: FxHashMap<SliceId, Kept>,
    /// How many solves there have been. It dates each of them.
    solves: u64,
    bytes: usize,
}

pub enum Timed {
    /// Some positions, each in its row and with its side to move.
    In(Vec<(Place, Color, Row)>),
    /// Giving up a castling right leaves a slice, but does not stop the clock.
    Everywhere,
}

/// The attacker's wins in one slice, by side to move and then by batch of rows.
#[derive(PartialEq, Eq)]
pub struct Solved {
    pub classes: ByColor<Vec<Packed>>,
    /// The distances of the wins of class 0, if they were needed.
    pub distances: Option<Box<ByColor<Vec<Packed>>>>,
    /// The number of each row, by its index in the slice's shape.
    pub numbers: Box<[u16]>,
}

struct Kept {
    solved: Solved,
    solved_at: u64,
    changed_at: u64,
}

impl Kept {
    fn bytes(&self) -> usize {
        let Solved { classes, distances, numbers } = &self.solved;
        let packed = [classes].into_iter().chain(distances.as_deref()).flat_map(|rows| rows.iter().flatten());
        // A hash table has up to twice the places that it uses.
        2 * size_of::<(SliceId, Kept)>() + size_of_val(&**numbers) + packed.map(Packed::bytes).sum::<usize>()
    }
}

impl Game {
    pub fn new(goal: Goal, horizon: Horizon, is_guided: bool) -> Game {
        let (timed, slices) = (Timed::In(Vec::new()), FxHashMap::default());
        Game { goal, horizon, is_guided, timed, first_size: 1, slices, solves: 0, bytes: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn is_empty(&self) -> bool {
        self.slices.is_empty()
    }

    pub fn solved(&self, slice: &SliceId) -> Option<&Solved> {
        self.slices.get(slice).map(|kept| &kept.solved)
    }

    /// Whether `later` has changed since `slice` was solved.
    pub fn has_changed_since(&self, later: &SliceId, slice: &SliceId) -> bool {
        let solved_at = self.slices.get(slice).map_or(0, |kept| kept.solved_at);
        self.slices.get(later).is_some_and(|later| later.changed_at > solved_at)
    }

    /// One row out of the classes or the distances of a solved slice, turned back to the row that was asked for.
    pub fn unpack(&self, solved: &Solved, rows: &ByColor<Vec<Packed>>, place: &Place, turn: Color) -> Scores {
        let index = if place.size == 1 && solved.numbers.len() == 1 {
            Some(0)
        } else {
            self.horizon.shape(&place.slice).index(&place.row)
        };
        let number = usize::from(solved.numbers[index.expect("the row is in its slice")]);
        let batch = &rows[turn][number / BATCH_ROWS];
        let scores = batch.row(number % BATCH_ROWS, turn == self.goal.attacker(), &legal(&place.row, turn));
        if place.symmetry == Symmetry::IDENTITY { scores } else { scores.turned(place.symmetry.inverse()) }
    }

    /// Keeps a solve, and says whether it changed anything.
    pub fn insert(&mut self, slice: SliceId, solved: Solved) -> bool {
        self.solves += 1;
        let old = self.slices.remove(&slice);
        self.bytes -= old.as_ref().map_or(0, Kept::bytes);
        let unchanged_since = old.filter(|old| old.solved == solved).map(|old| old.changed_at);
        let kept = Kept { solved, solved_at: self.solves, changed_at: unchanged_since.unwrap_or(self.solves) };
        self.bytes += kept.bytes();
        self.slices.insert(slice, kept);
        unchanged_since.is_none()
    }

    pub fn clear(&mut self) {
        (self.slices, self.bytes) = (FxHashMap::default(), 0);
    }
}
