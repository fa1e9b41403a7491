//! Finds forced lines: proofs that go one position at a time, with any number of men.
//!
//! Where the opponent is to move, every move is tried. Where the prover is, the search suggests a move or two. A line
//! ends in mate, in a table, or in a slice that is solved. It may also end in a *lead*: a position that looks good, in
//! a slice that is cheap to solve. A proof with leads is not kept, but is found again once they have been proved.
//!
//! The search and the notes of failures only choose what is tried, and no repetition counts towards a win.

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Move, Position};

use super::goal::Goal;
use super::lines::{Lines, Step, by_rules};
use crate::Result;
use crate::chess::{FIFTY_MOVES, after, has_only_pawns};
use crate::search::{Key, MATE, PAWN, Score, Search, Surroundings};

/// No line is followed further, so that the stack of a browser's thread is enough.
const MOST_PLIES: usize = 70;

/// How far a proof may branch. Each move of the opponent takes off the binary logarithm of the number that he has.
pub type Budget = f32;

/// What each move of the opponent takes off besides, and what a move of the prover does that the search did not choose.
const A_MOVE: Budget = 0.5;
pub const A_SECOND_CHOICE: Budget = 3.0;

/// What tables and slices say of a position in which the clock is at zero.
#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    Proved,
    /// It is worth solving, for a line that has this much budget left.
    Lead(Budget),
    Unknown,
}

type Grounds<'a> = &'a dyn Fn(&Chess) -> Result<Ground>;

/// By the digest of a position.
pub type Notes = FxHashMap<u64, Note>;

/// What an earlier try has shown.
#[derive(Clone, Copy, Default)]
pub struct Note {
    failed_with: Option<Budget>,
    /// The prover's move that did best, or the opponent's that did.
    first: Option<Move>,
}

/// What a proof of one position may take.
#[derive(Clone, Copy)]
pub struct Limits {
    pub budget: Budget,
    /// The plies on the 50-move clock.
    pub clock: u32,
    /// The least score with which the prover goes on.
    pub floor: Score,
    /// If this is given, only a mate within so many plies will do.
    pub mate: Option<u16>,
}

impl Limits {
    pub fn after(self, played: Move, cost: Budget) -> Limits {
        let clock = if played.is_zeroing() { 0 } else { self.clock.saturating_add(1) };
        Limits { budget: self.budget - cost, clock, mate: self.mate.map(|mate| mate.saturating_sub(1)), ..self }
    }

    fn allow(self, goal: Goal, step: Step) -> bool {
        let is_in_time = !goal.prover_attacks() || goal.is_in_time(step.plies, self.clock);
        is_in_time && self.mate.is_none_or(|most| step.mate.is_some_and(|mate| mate <= most))
    }
}

/// One try at proving some positions.
///
/// A side holds a draw by coming back to a position that is still being tried, as in a perpetual check. Such a success
/// is only as good as that position. So it waits in `pending`, as all that rests on a lead does, and is kept or dropped
/// together with the earliest position that it rests on.
pub struct Trial<'a> {
    lines: &'a mut Lines,
    notes: &'a mut Notes,
    search: &'a mut Search,
    world: Surroundings<'a>,
    ground: Grounds<'a>,
    /// It breaks off at this count of the search's nodes.
    last_node: usize,
    pending: Vec<Pending>,
    /// Where each of those is.
    places: FxHashMap<Key, usize>,
    depth: usize,
}

struct Pending {
    key: Key,
    /// `None` while it is being tried.
    found: Option<Success>,
    lead: Option<Box<Chess>>,
}

#[derive(Clone, Copy)]
struct Success {
    step: Step,
    rests_on: RestsOn,
}

/// From the least sure to the surest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RestsOn {
    Lead,
    Pending(usize),
    Nothing,
}

impl<'a> Trial<'a> {
    pub fn new(
        (lines, notes, search): (&'a mut Lines, &'a mut Notes, &'a mut Search),
        (world, ground): (Surroundings<'a>, Grounds<'a>),
        nodes: usize,
    ) -> Trial<'a> {
        let (last_node, pending, places) = (search.nodes + nodes, Vec::new(), FxHashMap::default());
        Trial { lines, notes, search, world, ground, last_node, pending, places, depth: 0 }
    }

    /// Whether the position is proved, or would be if the leads were.
    pub fn prove(&mut self, position: &Chess, limits: Limits) -> Result<bool> {
        Ok(self.visit(position, limits)?.is_some())
    }

    pub fn is_spent(&self) -> bool {
        self.search.nodes >= self.last_node
    }

    pub fn into_leads(self) -> Vec<Chess> {
        self.pending.into_iter().filter_map(|pending| pending.lead.map(|lead| *lead)).collect()
    }

    fn visit(&mut self, position: &Chess, limits: Limits) -> Result<Option<Success>> {
        let (goal, key, moves) = (self.lines.goal, Key::of(position), position.legal_moves());
        self.search.nodes += 2;
        if let Some(step) = by_rules(goal, position, moves.is_empty()) {
            let step = step.filter(|&step| limits.allow(goal, step));
            return Ok(step.map(|step| Success { step, rests_on: RestsOn::Nothing }));
        }
        let known = self.known(&key, limits);
        if known.is_some() || self.places.contains_key(&key) {
            return Ok(known);
        }
        let note = self.notes.get(&key.digest()).copied().unwrap_or_default();
        let is_grounded = limits.clock == 0 && limits.mate.is_none();
        let ground = if is_grounded { (self.ground)(position)? } else { Ground::Unknown };
        if ground == Ground::Proved {
            self.lines.add(key, Step::KNOWN);
            return Ok(Some(Success { step: Step::KNOWN, rests_on: RestsOn::Nothing }));
        }
        if self.depth.is_multiple_of(8) && (self.world.is_time_up)() {
            self.last_node = 0;
        }
        let is_late = goal.prover_attacks() && (limits.clock >= FIFTY_MOVES.into() || limits.mate == Some(0));
        let has_failed = note.failed_with.is_some_and(|budget| limits.budget <= budget);
        if is_late || has_failed || limits.budget < 0.0 || self.depth >= MOST_PLIES || self.is_spent() {
            return Ok(None);
        }

        let place = self.pending.len();
        self.places.insert(key, place);
        self.pending.push(Pending { key, found: None, lead: None });
        self.depth += 1;
        let (found, first) = match ground {
            Ground::Lead(cost) if cost <= limits.budget && self.is_a_lead(position, limits) => {
                self.pending[place].lead = Some(Box::new(position.clone()));
                (Some(Success { step: Step::KNOWN, rests_on: RestsOn::Lead }), None)
            }
            _ if position.turn() == goal.prover => self.find_a_move((position, &moves), note.first, limits)?,
            _ => self.answer_every_move((position, &moves), note.first, limits)?,
        };
        self.depth -= 1;
        if found.is_none_or(|found| found.rests_on != RestsOn::Nothing) {
            let failed_with = (found.is_none() && !self.is_spent()).then_some(limits.budget);
            self.notes.insert(key.digest(), Note { failed_with, first: first.or(note.first) });
        }
        Ok(self.close(place, found))
    }

    /// The success of a position that needs no further try.
    fn known(&self, key: &Key, limits: Limits) -> Option<Success> {
        let goal = self.lines.goal;
        let proved = self.lines.get(key).map(|step| Success { step, rests_on: RestsOn::Nothing });
        let pending = self.places.get(key).and_then(|&place| {
            let repeated = Success { step: Step::OVER, rests_on: RestsOn::Pending(place) };
            self.pending[place].found.or((!goal.prover_attacks()).then_some(repeated))
        });
        proved.into_iter().chain(pending).find(|found| limits.allow(goal, found.step))
    }

    /// Ends the try of the position at this place. Those after it are kept with it, or dropped, or go on waiting.
    fn close(&mut self, place: usize, found: Option<Success>) -> Option<Success> {
        self.pending[place].found = found;
        if found.is_some_and(|found| found.rests_on < RestsOn::Pending(place)) {
            return found;
        }
        for Pending { key, found: own, .. } in self.pending.drain(place..) {
            self.places.remove(&key);
            if let Some(own) = own.filter(|_| found.is_some()) {
                // A draw takes no time, and has no mate.
                let step =
                    if self.lines.goal.prover_attacks() { own.step } else { Step { plies: 0, mate: None, ..own.step } };
                self.lines.add(key, step);
            }
        }
        found.map(|found| Success { rests_on: RestsOn::Nothing, ..found })
    }

    /// It also gives the move that was not answered.
    fn answer_every_move(
        &mut self,
        (position, moves): (&Chess, &[Move]),
        first: Option<Move>,
        limits: Limits,
    ) -> Result<(Option<Success>, Option<Move>)> {
        let mut all = Success { step: Step::OVER, rests_on: RestsOn::Nothing };
        let first = first.or_else(|| self.search.look(position, -MATE, effort(limits) / 4, self.world).1);
        let mut moves = moves.to_vec();
        moves.sort_by_key(|&played| (Some(played) != first, !played.is_zeroing()));
        let cost = A_MOVE + (moves.len() as Budget).log2();
        for played in moves {
            let Some(found) = self.visit(&after(position, played), limits.after(played, cost))? else {
                return Ok((None, Some(played)));
            };
            all = Success {
                step: all.step.longer(found.step.before(played)),
                rests_on: all.rests_on.min(found.rests_on),
            };
        }
        Ok((Some(all), None))
    }

    /// It also gives the move that it has found.
    fn find_a_move(
        &mut self,
        (position, moves): (&Chess, &[Move]),
        first: Option<Move>,
        limits: Limits,
    ) -> Result<(Option<Success>, Option<Move>)> {
        let by = |played, found: Success| (Some(Success { step: found.step.before(played), ..found }), Some(played));
        self.search.nodes += moves.len() / 2;
        // A move into what is proved already keeps the proof small.
        let known = moves.iter().filter_map(|&played| {
            let next = after(position, played);
            let mated = (self.lines.goal.prover_attacks() && next.is_checkmate())
                .then_some(Success { step: Step::OVER, rests_on: RestsOn::Nothing });
            Some((played, mated.or_else(|| self.known(&Key::of(&next), limits.after(played, 0.0)))?))
        });
        let merit = |(_, found): &(Move, Success)| (found.rests_on, !found.step.mate.unwrap_or(u16::MAX));
        if let Some((played, found)) = known.max_by_key(merit) {
            return Ok(by(played, found));
        }
        if let Some(played) = first.filter(|first| moves.contains(first))
            && let Some(found) = self.visit(&after(position, played), limits.after(played, 0.0))?
        {
            return Ok(by(played, found));
        }
        let floor = self.floor(limits);
        let (score, best) = self.search.look(position, floor, effort(limits), self.world);
        if score < floor {
            return Ok((None, None));
        }
        // After the best move come those that force matters: checks, captures and pawn moves.
        let mut others: Vec<_> = moves.iter().map(|&played| (played, after(position, played))).collect();
        others.retain(|(played, next)| {
            Some(*played) != first && (Some(*played) == best || played.is_zeroing() || next.is_check())
        });
        others.sort_by_cached_key(|(played, next)| {
            (Some(*played) != best, !played.is_capture(), next.legal_moves().len())
        });
        for (played, next) in others {
            let limits = limits.after(played, if Some(played) == best { 0.0 } else { A_SECOND_CHOICE });
            if (Some(played) == best || (limits.budget >= 0.0 && self.looks_good(&next, limits)))
                && let Some(found) = self.visit(&next, limits)?
            {
                return Ok(by(played, found));
            }
        }
        Ok((None, None))
    }

    /// The slices of a pawn ending cost little, and know much that the search does not. So there a doubt is no bar.
    fn is_a_lead(&mut self, position: &Chess, limits: Limits) -> bool {
        let floor = if has_only_pawns(position) { limits.floor } else { least_score(self.lines.goal) };
        self.looks_good(position, Limits { floor, ..limits })
    }

    fn looks_good(&mut self, position: &Chess, limits: Limits) -> bool {
        self.search.gets(position, (self.lines.goal.prover, self.floor(limits)), effort(limits) / 2, self.world)
    }

    /// The least score with which the prover goes on.
    fn floor(&self, limits: Limits) -> Score {
        limits.mate.map_or(limits.floor, |mate| MATE - Score::from(mate))
    }
}

/// The least score that makes a goal worth trying.
pub fn least_score(goal: Goal) -> Score {
    if goal.prover_attacks() { 3 * PAWN / 2 } else { -PAWN }
}

/// How many positions the search may look at to choose one move.
fn effort(limits: Limits) -> usize {
    50 << (limits.budget / 5.0).clamp(0.0, 14.0) as u32
}
