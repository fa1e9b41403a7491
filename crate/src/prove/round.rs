//! One round of work on a game: down through the slices that matter most, and back up with what was learnt.
//!
//! On the way down, a slice is solved with what is known of its exits. The play is then followed from the positions
//! that are wanted in it: the prover plays one best move, and the opponent every move that leaves the prover no more
//! hope than it has at the start. The exits that this play takes give the positions that are wanted further down. On
//! the way up, each slice is solved again if one that it leads to has changed.
//!
//! So the opponent's most testing lines are examined first, and its feeble ones only once those have been answered.

use std::collections::BTreeMap;
use std::ops::Range;

use super::game::{Game, Solved};
use super::tables::Tables;
use super::values::GameValues;
use super::visit::{Check, Visit};
use super::wanted::Wanted;
use crate::rows::either;
use crate::slices::SliceId;
use crate::{Result, parallel};

/// A step takes slices until they have about this much work, so that small ones are solved side by side.
const WORK_A_STEP: usize = 8500;

pub struct Round {
    /// The slices that are still to be visited on the way down, by their height.
    below: BTreeMap<(u32, SliceId), Vec<Wanted>>,
    /// How many rows of positions are waiting there.
    waiting_rows: usize,
    /// The slices that have been visited, the lowest last.
    above: Vec<Visited>,
    /// The classes of the guesses that the play is followed through.
    classes: Range<u16>,
    /// How much more work may go into slices that are new to the game.
    allowance: usize,
    /// The work done so far, in rows.
    pub work: usize,
    pub has_changed: bool,
}

struct Visited {
    slice: SliceId,
    leads_to: Vec<SliceId>,
    /// Whether its solve was put off until the way up.
    is_due: bool,
}

impl Round {
    pub fn new(wanted: Vec<Wanted>, classes: Range<u16>, allowance: usize) -> Round {
        let (below, above) = (BTreeMap::new(), Vec::new());
        let mut round = Round { below, waiting_rows: 0, above, classes, allowance, work: 0, has_changed: false };
        round.add(wanted);
        round
    }

    pub fn is_over(&self) -> bool {
        self.below.is_empty() && self.above.is_empty()
    }

    /// About how much memory the next step takes at the least, with the positions that are waiting.
    pub fn bytes(&self, values: GameValues) -> usize {
        let next = self.below.keys().next_back().map(|key| key.1).or(self.above.last().map(|visited| visited.slice));
        next.map_or(0, |slice| Visit::new(values, slice).bytes()) + self.waiting_rows * 700 + self.above.len() * 300
    }

    /// Visits a few slices, as many as `spare_bytes` has room for beside the first. If it is interrupted, the round
    /// must not be gone on with, but the game is sound.
    pub fn step(&mut self, game: &mut Game, tables: &Tables, spare_bytes: usize, check: Check) -> Result<()> {
        let values = GameValues::new(game, tables);
        let mut load = Load { work: 0, spare_bytes };
        let solves = if self.below.is_empty() {
            self.step_up(values, &mut load, check)
        } else {
            self.step_down(values, &mut load, check)
        }?;
        for (slice, solved) in solves {
            let work = Visit::new(GameValues::new(game, tables), slice).work();
            self.work += work;
            self.has_changed |= game.insert(slice, solved);
        }
        Ok(())
    }

    fn step_down(&mut self, values: GameValues, load: &mut Load, check: Check) -> Result<Vec<(SliceId, Solved)>> {
        let (height, mut visits) = (self.below.keys().next_back().map(|key| key.0), Vec::new());
        while let Some(entry) = self.below.last_entry().filter(|entry| Some(entry.key().0) == height) {
            let (slice, visit) = (entry.key().1, Visit::new(values, entry.key().1));
            let is_optional =
                values.game.solved(&slice).is_none() && entry.get().iter().all(|wanted| wanted.positions.is_some());
            let is_dropped = is_optional && self.allowance == 0;
            if !is_dropped && !load.take(&visit) {
                break;
            }
            let wanted = entry.remove();
            self.waiting_rows -= wanted.len();
            if !is_dropped {
                self.allowance = self.allowance.saturating_sub(if is_optional { visit.work() } else { 0 });
                visits.push((slice, visit, wanted));
            }
        }
        let looked = parallel::map(visits, |(slice, visit, wanted)| {
            Ok((slice, visit.look_further(&wanted, &self.classes, check)?))
        });
        let mut solves = Vec::new();
        for (slice, (solved, wanted)) in looked.into_iter().collect::<Result<Vec<_>>>()? {
            let mut leads_to: Vec<_> = wanted.iter().map(|wanted| wanted.slice).collect();
            leads_to.sort_unstable();
            leads_to.dedup();
            self.above.push(Visited { slice, leads_to, is_due: solved.is_none() });
            solves.extend(solved.map(|solved| (slice, solved)));
            self.add(wanted);
        }
        Ok(solves)
    }

    fn step_up(&mut self, values: GameValues, load: &mut Load, check: Check) -> Result<Vec<(SliceId, Solved)>> {
        let (height, mut visits) = (self.above.last().map(|visited| visited.slice.height()), Vec::new());
        while let Some(Visited { slice, leads_to, is_due }) =
            self.above.last().filter(|visited| Some(visited.slice.height()) == height)
        {
            if *is_due || leads_to.iter().any(|later| values.game.has_changed_since(later, slice)) {
                let visit = Visit::new(values, *slice);
                if !load.take(&visit) {
                    break;
                }
                visits.push((*slice, visit));
            }
            self.above.pop();
        }
        parallel::map(visits, |(slice, visit)| Ok((slice, visit.solve(check)?))).into_iter().collect()
    }

    fn add(&mut self, wanted: Vec<Wanted>) {
        for new in wanted {
            let known = self.below.entry((new.slice.height(), new.slice)).or_default();
            let row_of = |wanted: &Wanted| wanted.positions.as_deref().map(|(row, turn, _)| (*row, *turn));
            match (known.iter_mut().find(|old| row_of(old) == row_of(&new)), &new.positions) {
                (Some(Wanted { positions: Some(old), .. }), Some(new)) => old.2 = either(&old.2, &new.2),
                (Some(_), _) => {}
                (None, _) => {
                    known.push(new);
                    self.waiting_rows += 1;
                }
            }
        }
    }
}

/// What one step has taken on.
struct Load {
    work: usize,
    spare_bytes: usize,
}

impl Load {
    /// Takes on one more visit if there is room for it, as there always is for the first.
    fn take(&mut self, visit: &Visit) -> bool {
        if self.work > 0 {
            if self.work + visit.work() > WORK_A_STEP || visit.bytes() > self.spare_bytes {
                return false;
            }
            self.spare_bytes -= visit.bytes();
        }
        self.work += visit.work();
        true
    }
}
