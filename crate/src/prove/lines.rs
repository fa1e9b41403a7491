//! The positions that forced lines have proved, each by its whole [`Key`], so that no two are ever taken for each other.

use rustc_hash::{FxHashMap, FxHashSet};
use shakmaty::{Chess, Move, MoveList, Position};

use super::goal::Goal;
use crate::Result;
use crate::chess::{FIFTY_MOVES, after};
use crate::search::Key;

/// How a proved position is won or held.
#[derive(Clone, Copy)]
pub struct Step {
    /// The prover's move, if he is to move and the line goes on.
    pub played: Option<Move>,
    /// In a win, the most plies to a capture, a pawn move or mate.
    pub plies: u16,
    /// The most plies to mate, if every line from here ends in one.
    pub mate: Option<u16>,
}

impl Step {
    pub const OVER: Step = Step { played: None, plies: 0, mate: Some(0) };
    /// A table or a slice shows a win with the clock at zero, and so only that it comes within fifty moves.
    pub const KNOWN: Step = Step { played: None, plies: FIFTY_MOVES, mate: None };

    pub fn before(self, played: Move) -> Step {
        let plies = if played.is_zeroing() { 1 } else { self.plies + 1 };
        Step { played: Some(played), plies, mate: self.mate.map(|mate| mate + 1) }
    }

    /// The moves that the proof goes on with.
    fn moves(&self, position: &Chess) -> MoveList {
        self.played.map_or_else(|| position.legal_moves(), |played| [played].into_iter().collect())
    }

    pub fn longer(self, other: Step) -> Step {
        Step {
            played: None,
            plies: self.plies.max(other.plies),
            mate: self.mate.zip(other.mate).map(|(a, b)| a.max(b)),
        }
    }
}

/// The positions that are proved for one goal.
pub struct Lines {
    pub goal: Goal,
    proved: FxHashMap<Key, Step>,
}

impl Lines {
    pub fn new(goal: Goal) -> Lines {
        Lines { goal, proved: FxHashMap::default() }
    }

    /// How the position is proved, with the clock at zero.
    pub fn step(&self, position: &Chess) -> Option<Step> {
        by_rules(self.goal, position, position.legal_moves().is_empty()).unwrap_or_else(|| self.get(&Key::of(position)))
    }

    pub fn get(&self, key: &Key) -> Option<Step> {
        self.proved.get(key).copied()
    }

    /// Notes a proof. Of two for one position, it keeps the shorter of each distance.
    pub fn add(&mut self, key: Key, step: Step) {
        let known = self.proved.entry(key).or_insert(step);
        let mate = known.mate.into_iter().chain(step.mate).min();
        *known = Step { mate, ..if step.plies < known.plies { step } else { *known } };
    }

    /// The positions in tables and slices that the wins of these positions end in.
    pub fn ends(&self, positions: &[Chess]) -> Vec<Chess> {
        let (mut waiting, mut seen, mut ends) = (positions.to_vec(), FxHashSet::default(), Vec::new());
        while let Some(position) = waiting.pop() {
            match self.step(&position).filter(|step| step.mate.is_none() && seen.insert(Key::of(&position))) {
                Some(step) if step.plies == Step::KNOWN.plies => ends.push(position),
                Some(step) => waiting.extend(step.moves(&position).into_iter().map(|played| after(&position, played))),
                None => {}
            }
        }
        ends
    }

    /// The most plies to mate in a win, given those at its ends.
    pub fn work_out_mate(
        &mut self,
        position: &Chess,
        at_an_end: &dyn Fn(&Chess) -> Result<Option<u16>>,
    ) -> Result<Option<u16>> {
        let Some(step) = self.step(position) else { return Ok(None) };
        if step.mate.is_some() {
            return Ok(step.mate);
        } else if step.plies == Step::KNOWN.plies {
            return at_an_end(position);
        }
        let mut longest = 0;
        for played in step.moves(position) {
            let Some(mate) = self.work_out_mate(&after(position, played), at_an_end)? else { return Ok(None) };
            longest = longest.max(mate + 1);
        }
        self.add(Key::of(position), Step { mate: Some(longest), ..step });
        Ok(Some(longest))
    }

    pub fn bytes(&self) -> usize {
        // A hash table that grows needs its old places beside twice as many new ones.
        2 * self.proved.capacity() * size_of::<(Key, Step)>()
    }
}

/// `None` if the game goes on. Otherwise it says whether the goal is reached.
pub fn by_rules(goal: Goal, position: &Chess, is_stuck: bool) -> Option<Option<Step>> {
    let attacker_wins = is_stuck && position.is_check() && position.turn() != goal.attacker();
    let is_over = is_stuck || position.has_insufficient_material(goal.attacker());
    is_over.then(|| (attacker_wins == goal.prover_attacks()).then_some(Step::OVER))
}
