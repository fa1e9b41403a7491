//! One round of work on a game: down through the slices that matter most, and back up with what was learnt.
//!
//! On the way down, a slice is solved with what is known of its exits, until the positions that are wanted in it are
//! decided. The play is then followed from those: the prover plays one best move, and the opponent every move that leaves the prover no more
//! hope than it has at the start. The exits that this play takes give the positions that are wanted further down. On
//! the way up, each slice that had such exits is solved again.
//!
//! So the opponent's most testing lines are examined first, and its feeble ones only once those have been answered.
//! Slices of one [height](SliceId::height) do not depend on each other, and are solved side by side.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::bottom_up::LARGE_ROWS;
use super::game::Game;
use super::horizon::TWO_PIECES;
use super::solved::Solved;
use super::sources::Sources;
use super::visit::{Check, Visit};
use super::wanted::{Wanted, Wishes};
use crate::rows::Grade;
use crate::slices::SliceId;
use crate::solver::Spot;
use crate::{Result, parallel};

/// A step takes slices until they have about this much work for each thread.
const WORK_A_THREAD: usize = 2 * TWO_PIECES;

/// A visit on the way down leads to about this much more work, on the slice itself and on those after it.
const SOLVES_AFTER_A_VISIT: usize = 12;

/// How long a solve takes, counted in rows. The slice itself counts for a few.
pub fn work_of(rows: usize) -> usize {
    rows + 2
}

pub struct Round {
    /// The slices that are still to be visited on the way down, by their height.
    below: Vec<FxHashMap<SliceId, Wanted>>,
    /// Those of the height that the way down has come to.
    level: Vec<Wanted>,
    /// The slices that have been visited, the lowest last.
    above: Vec<Visited>,
    /// About how much memory those three take.
    bytes: usize,
    /// The prover's grades of the guesses that the play is followed through.
    followed: RangeInclusive<Grade>,
    /// How much more work may go into slices that are new to the game.
    allowance: usize,
    /// The work of the solves that the way down has broken off.
    pub unfinished_work: usize,
    /// The work of the way up, as far as that is known.
    work_above: usize,
}

struct Visited {
    slice: SliceId,
    rows: usize,
    is_bottom_up: bool,
}

/// One solve of a slice.
pub struct Solve {
    pub slice: SliceId,
    pub rows: usize,
    /// `None` if it came out as it was before.
    pub solved: Option<Solved>,
}

impl Round {
    pub fn new(Wishes { followed, wanted }: Wishes, allowance: usize) -> Round {
        let (below, level, above) = (Vec::new(), Vec::new(), Vec::new());
        let mut round = Round { below, level, above, bytes: 0, followed, allowance, unfinished_work: 0, work_above: 0 };
        round.add(wanted);
        round.go_down();
        round
    }

    pub fn is_over(&self) -> bool {
        self.level.is_empty() && self.above.is_empty()
    }

    /// About how much work it is bound to do next: the slice that the way down has come to, and the way up.
    pub fn work_ahead(&self, sources: Sources) -> usize {
        let next = self.level.last().map_or(0, |wanted| work_of(Visit::new(sources, wanted.slice).rows()));
        SOLVES_AFTER_A_VISIT * next + self.work_above
    }

    /// About how much memory the next step takes at the least, with the positions that are waiting.
    pub fn bytes(&self, sources: Sources) -> usize {
        let next = self.level.last().map(|wanted| wanted.slice).or(self.above.last().map(|visited| visited.slice));
        self.bytes + next.map_or(0, |slice| Visit::new(sources, slice).bytes())
    }

    /// Takes out a slice that the way down has come to, if forced lines should be tried on its positions first.
    pub fn take_costly(&mut self, game: &Game) -> Option<Wanted> {
        let wanted = self.level.remove(self.level.iter().position(|wanted| game.is_worth_settling(wanted))?);
        self.bytes -= bytes_of(&wanted);
        Some(wanted)
    }

    /// Whether there is a lower hope than the one that it follows.
    pub fn may_doubt(&self) -> bool {
        *self.followed.start() > super::hope::Hope::LOWEST.grade()
    }

    /// Goes on after that, with the slice if it has to be solved after all.
    pub fn go_on(&mut self, unsettled: Option<Wanted>) {
        if let Some(wanted) = unsettled {
            self.bytes += bytes_of(&wanted);
            self.level.insert(0, wanted);
        }
        self.go_down();
    }

    /// Visits a few slices, as many as `spare_bytes` has room for beside the first. If it is interrupted, the round
    /// must not be gone on with.
    pub fn step(&mut self, sources: Sources, spare_bytes: usize, check: Check) -> Result<Vec<Solve>> {
        let load = Load { work: 0, has_large_slice: false, spare_bytes };
        if self.level.is_empty() { self.step_up(sources, load, check) } else { self.step_down(sources, load, check) }
    }

    fn step_down(&mut self, sources: Sources, mut load: Load, check: Check) -> Result<Vec<Solve>> {
        let mut visits = Vec::new();
        while let Some(wanted) = self.level.pop() {
            let is_optional = !wanted.is_whole && sources.game.solved(&wanted.slice).is_none();
            if is_optional && self.allowance == 0 {
                self.bytes -= bytes_of(&wanted);
                continue;
            }
            let Some(rows) = load.take(sources, wanted.slice) else {
                self.level.push(wanted);
                break;
            };
            self.bytes -= bytes_of(&wanted);
            self.allowance = self.allowance.saturating_sub(if is_optional { work_of(rows) } else { 0 });
            visits.push((wanted, rows));
        }
        let looked = parallel::map(visits, |(wanted, rows)| -> Result<_> {
            let (slice, visit) = (wanted.slice, Visit::new(sources, wanted.slice));
            let visited = Visited { slice, rows, is_bottom_up: visit.is_bottom_up(&wanted) };
            let (solved, later) = if visited.is_bottom_up {
                (None, check().and_then(|()| visit.slices_below())?)
            } else {
                visit.follow_play(&wanted.spots, &self.followed, check)?
            };
            Ok((visited, solved.map(|solved| Solve::new(sources, slice, rows, solved)), later))
        });
        let mut solves = Vec::with_capacity(looked.len());
        for looked in looked {
            let (visited, solve, later) = looked?;
            if solve.is_none() {
                self.unfinished_work += if visited.is_bottom_up { 0 } else { work_of(visited.rows) / 2 };
                self.bytes += 2 * size_of::<Visited>();
                self.work_above += work_of(visited.rows);
                self.above.push(visited);
            }
            solves.extend(solve);
            self.add(later);
        }
        self.go_down();
        Ok(solves)
    }

    fn step_up(&mut self, sources: Sources, mut load: Load, check: Check) -> Result<Vec<Solve>> {
        let (height, mut visits) = (self.above.last().map(|visited| visited.slice.height()), Vec::new());
        while let Some(visited) = self
            .above
            .pop_if(|visited| Some(visited.slice.height()) == height && load.take(sources, visited.slice).is_some())
        {
            self.bytes -= 2 * size_of::<Visited>();
            self.work_above -= work_of(visited.rows);
            visits.push(visited);
        }
        let solves = parallel::map(visits, |Visited { slice, rows, is_bottom_up }| {
            Ok(Solve::new(
                sources,
                slice,
                rows,
                Visit::new(sources, slice).solve(is_bottom_up, *self.followed.start(), check)?,
            ))
        });
        solves.into_iter().collect()
    }

    /// Once a height is done, takes up the next that has any slices.
    fn go_down(&mut self) {
        while self.level.is_empty() {
            let Some(next) = self.below.pop() else { break };
            self.level.extend(next.into_values());
            // The small slices are taken first. Neighbours share most of their exits, which then stay in the cache.
            self.level.sort_unstable_by_key(|wanted| (Reverse(wanted.slice.free_men()), wanted.slice));
        }
    }

    fn add(&mut self, wanted: Vec<Wanted>) {
        for mut new in wanted {
            let height = new.slice.height() as usize;
            if self.below.len() <= height {
                self.below.resize_with(height + 1, FxHashMap::default);
            }
            match self.below[height].entry(new.slice) {
                Entry::Vacant(entry) => self.bytes += bytes_of(entry.insert(new)),
                Entry::Occupied(mut entry) => {
                    self.bytes += 2 * size_of_val(&*new.spots);
                    entry.get_mut().spots.append(&mut new.spots);
                    entry.get_mut().is_whole |= new.is_whole;
                }
            }
        }
    }
}

/// Lists and hash tables have up to twice the places that they use.
fn bytes_of(wanted: &Wanted) -> usize {
    2 * (size_of::<(SliceId, Wanted)>() + wanted.spots.len() * size_of::<Spot>())
}

impl Solve {
    fn new(sources: Sources, slice: SliceId, rows: usize, solved: Solved) -> Solve {
        Solve { slice, rows, solved: Some(solved).filter(|solved| sources.game.solved(&slice) != Some(solved)) }
    }
}

/// What one step has taken on.
struct Load {
    work: usize,
    has_large_slice: bool,
    spare_bytes: usize,
}

impl Load {
    /// Takes on one more slice if there is room for it, as there always is for the first, and gives its rows.
    fn take(&mut self, sources: Sources, slice: SliceId) -> Option<usize> {
        let visit = Visit::new(sources, slice);
        let work = work_of(visit.rows());
        if self.work > 0 {
            // A step of small slices stops before a large one, so that other games can have their turn first.
            let is_first_large = work >= LARGE_ROWS && !self.has_large_slice;
            if is_first_large || self.work + work > (WORK_A_THREAD + 4) * parallel::threads() {
                return None;
            }
            self.spare_bytes = self.spare_bytes.checked_sub(visit.bytes())?;
        }
        self.work += work;
        self.has_large_slice |= work >= LARGE_ROWS;
        Some(visit.rows())
    }
}
