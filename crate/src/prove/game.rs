//! The slices that have been solved for one goal.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rustc_hash::FxHashMap;
use shakmaty::{ByColor, Color, Square};

use super::freedom::Freedom;
use super::goal::Goal;
use super::hope::PROVED;
use super::horizon::Horizon;
use super::settled::Settled;
use super::solved::Solved;
use crate::chess::Placement;
use crate::slices::SliceId;

/// Chess, changed to the prover's harm until it is small enough to solve: what lies past the horizon is a failure, and
/// what is not yet solved is only a guess. What the prover achieves in this game, it achieves in real chess.
pub struct Game {
    pub goal: Goal,
    pub horizon: Horizon,
    /// Whether guesses steer the work. Without them, every slice within the horizon that can be reached is solved.
    pub is_guided: bool,
    /// Where the 50-move clock is running in the present question, so that distances are needed beside the grades.
    pub timed: Timed,
    /// The size of the slice that the play starts in.
    pub first_size: usize,
    /// The pawns that the play starts with, on the side that has more.
    pub first_pawns: usize,
    /// That of the solves from the bottom up in the present round.
    pub freedom: Freedom,
    slices: FxHashMap<SliceId, Kept>,
    /// For slices that have not had to be solved, the single positions that forced lines have proved.
    pub settled: FxHashMap<SliceId, Settled>,
    /// How many rounds there have been. It dates the last use of each slice.
    rounds: u32,
    bytes: usize,
}

pub enum Timed {
    /// Some positions, each with its slice, its row, its side to move and its kings.
    In(Vec<(SliceId, Placement, Color, ByColor<Square>)>),
    /// Giving up a castling right leaves a slice, but does not stop the clock.
    Everywhere,
}

struct Kept {
    solved: Solved,
    used_in: AtomicU32,
}

impl Game {
    pub fn new(goal: Goal, horizon: Horizon, is_guided: bool) -> Game {
        let (timed, slices) = (Timed::In(Vec::new()), FxHashMap::default());
        Game {
            goal,
            horizon,
            is_guided,
            timed,
            first_size: 1,
            first_pawns: 0,
            freedom: Freedom::Least,
            slices,
            settled: FxHashMap::default(),
            rounds: 0,
            bytes: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        // A hash table that grows needs its old places beside twice as many new ones.
        self.bytes
            + 2 * self.slices.capacity() * size_of::<(SliceId, Kept)>()
            + self.settled.values().map(Settled::bytes).sum::<usize>()
    }

    pub fn is_empty(&self) -> bool {
        self.slices.is_empty()
    }

    /// It notes that the slice is in use.
    #[inline]
    pub fn solved(&self, slice: &SliceId) -> Option<&Solved> {
        let kept = self.slices.get(slice)?;
        if kept.used_in.load(Relaxed) != self.rounds {
            kept.used_in.store(self.rounds, Relaxed);
        }
        Some(&kept.solved)
    }

    /// Whether the goal is proved in any position of a slice.
    pub fn has_a_success_in(&self, slice: &SliceId) -> bool {
        let is_in = |solved: &Solved| {
            Color::ALL.into_iter().any(|turn| solved.has(turn, self.goal.provers_grade(turn, PROVED)))
        };
        self.slices.get(slice).is_some_and(|kept| is_in(&kept.solved))
            || self.settled.get(slice).is_some_and(Settled::has_a_proof)
    }

    pub fn insert(&mut self, slice: SliceId, solved: Solved) {
        self.bytes += solved.bytes();
        let kept = Kept { solved, used_in: self.rounds.into() };
        self.bytes -= self.slices.insert(slice, kept).map_or(0, |old| old.solved.bytes());
    }

    pub fn begin_round(&mut self, freedom: Freedom) {
        (self.rounds, self.freedom) = (self.rounds + 1, freedom);
    }

    /// Drops about a quarter of what it holds: the slices that have gone unused for longest, but none that the present
    /// round has used. What they proved lives on in the slices before them. It says whether there were any.
    pub fn drop_unused(&mut self) -> bool {
        let mut bytes_by_round = vec![0; self.rounds as usize + 1];
        self.slices
            .values_mut()
            .for_each(|kept| bytes_by_round[*kept.used_in.get_mut() as usize] += kept.solved.bytes());
        let (mut first_kept, mut dropped) = (0, 0);
        while first_kept < self.rounds && dropped <= self.bytes / 4 {
            dropped += bytes_by_round[first_kept as usize];
            first_kept += 1;
        }
        self.slices.retain(|_, kept| *kept.used_in.get_mut() >= first_kept);
        self.bytes -= dropped;
        dropped > 0
    }

    pub fn clear(&mut self) {
        (self.slices, self.settled, self.bytes) = Default::default();
    }
}
