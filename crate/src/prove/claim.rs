//! The work on one goal by forced lines: ever wider tries, and a game that solves the slices of their leads.

use shakmaty::{ByColor, Chess, Position};

use super::assumptions::Handicaps;
use super::attempt::{Attempt, Others};
use super::bottom_up::LARGE_ROWS;
use super::game::Game;
use super::goal::Goal;
use super::hope::{FAILED, PROVED};
use super::horizon::{Horizon, TWO_PIECES};
use super::lines::{Lines, Step};
use super::prospects::{Need, Prospect};
use super::question::Question;
use super::sources::{Routes, Source, Sources, Way};
use super::tables::Tables;
use super::trial::{A_SECOND_CHOICE, Budget, Ground, Limits, Note, Notes, Trial, least_score};
use super::visit::Check;
use crate::Result;
use crate::chess::{Placement, kings};
use crate::search::{Key, LONGEST_MATE, MATE, PAWN, Score, Search, Surroundings, worth};

/// A try that fails is followed by one with this much more budget.
const WIDENING: Budget = 2.0;
/// The budgets for the positions of a costly slice.
const SETTLING: std::ops::Range<Budget> = 8.0..30.0;
/// With this much more material the game is as good as decided.
const DECISIVE_LEAD: Score = 3 * PAWN;

/// What forced lines can draw on.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    pub tables: &'a Tables,
    pub games: &'a [&'a Game],
    /// That of a quick game for each side.
    pub horizons: &'a ByColor<Horizon>,
    /// The rows of the slice that the games start in, if they have anything to do. Leads must be cheaper than that.
    pub first_size: Option<usize>,
    /// Solving leads is likely to pay, so the search is charged only one part in so many for it.
    pub discount: usize,
    pub spare_bytes: usize,
    pub check: Check<'a>,
}

impl Means<'_> {
    /// Lets the search work with these tables and this deadline.
    pub fn with_surroundings<T>(&self, work: impl FnOnce(Surroundings) -> T) -> T {
        work(Surroundings { result: &|position| self.tables.result(position), is_time_up: &|| (self.check)().is_err() })
    }

    /// What the tables and the games know of a position with the clock at zero.
    pub fn ground(&self, own: &Game, position: &Chess) -> Result<Ground> {
        if !Placement::can_hold(position) || position.legal_ep_square().is_some() {
            return Ok(Ground::Unknown);
        }
        let (row, turn, way) = (Placement::of(position), position.turn(), Way::LOOKING_NO_FURTHER);
        let is_alike = |game: &&Game| game.goal == own.goal && game.horizon.handicaps == Handicaps::none();
        let mut has_failed = false;
        for game in self.games.iter().copied().filter(|game| !game.is_empty()).filter(is_alike).chain([own]) {
            let mut routes = Routes::new(Sources { game, rival: None, tables: self.tables }, 1);
            if !matches!(routes.find(&row, turn, way).source, Source::Unsolved(..) | Source::PastHorizon) {
                match routes.grade(&row, turn, kings(position), way)? {
                    PROVED => return Ok(Ground::Proved),
                    grade => has_failed |= grade == FAILED,
                }
            }
        }
        // A slice that is as large as the first one is worth going for once the game has been decided.
        let men = position
            .board()
            .material()
            .map(|men| men.zip_role().into_iter().map(|(role, count)| worth(role) * Score::from(count)).sum::<Score>());
        let is_decided = men[own.goal.prover] - men[!own.goal.prover] >= DECISIVE_LEAD;
        let most_rows = match self.first_size {
            Some(size) if size < LARGE_ROWS || !is_decided => (size / 8).min(TWO_PIECES),
            _ => TWO_PIECES,
        };
        let size = own.horizon.place(&row).map(|place| place.size).filter(|&size| size <= most_rows && !has_failed);
        Ok(size.map_or(Ground::Unknown, |size| Ground::Lead((size as Budget).log2())))
    }
}

/// The question whether some leads are proved, and the key of each.
type Leads = (Question, Vec<Key>);

pub struct Claim {
    pub lines: Lines,
    notes: Notes,
    budget: Budget,
    /// The game that solves leads, and those that it is at work on.
    tail: Option<(Attempt, Option<Leads>)>,
    /// The work that it is charged with for the present question, in nodes.
    pub work: usize,
}

impl Claim {
    pub fn new(goal: Goal) -> Claim {
        Claim { lines: Lines::new(goal), notes: Notes::default(), budget: 0.0, tail: None, work: 0 }
    }

    pub fn take_up(&mut self, question: &mut Question, tables: &Tables) -> Result<()> {
        if let Some((attempt, _)) = self.tail.take() {
            self.tail = Some((Attempt::new(attempt.game, question, Others { rival: None, tables })?, None));
        }
        (self.budget, self.work) = (0.0, 0);
        self.notes = Notes::default();
        question.learn_lines(&self.lines);
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        let slices = self.attempt().map_or(0, |attempt| attempt.game.bytes());
        self.lines.bytes() + 2 * self.notes.capacity() * size_of::<(u64, Note)>() + slices
    }

    pub fn forget(&mut self) {
        (self.lines, self.notes, self.tail) = (Lines::new(self.lines.goal), Notes::default(), None);
    }

    pub fn attempt(&self) -> Option<&Attempt> {
        self.tail.as_ref().map(|(attempt, _)| attempt)
    }

    /// Its share of the work is one part in so many. `None` if there is nothing that it could do.
    pub fn doubt(&self, question: &Question) -> Option<usize> {
        let goal = self.lines.goal;
        let score = question.prospects(goal)?.1[0].score;
        Some(match goal.prover_attacks() {
            true if score >= least_score(goal) => 1,
            true => 2,
            // A side that seems to win is hardly in need of a draw.
            false if score >= 2 * PAWN => 32,
            false => 4,
        })
    }

    /// Does the next piece of work on the question.
    pub fn step(&mut self, question: &mut Question, search: (&mut Search, usize), means: Means) -> Result<()> {
        let (need, prospects) = question.prospects(self.lines.goal).expect("it was chosen for them");
        self.work_on((need, &prospects), search, means)?;
        question.learn_lines(&self.lines);
        Ok(())
    }

    /// Tries to prove all of some positions, with the clock at zero, in about so many nodes. It gives whether it has,
    /// and what that took.
    pub fn settle(
        &mut self,
        positions: &[Chess],
        (search, nodes): (&mut Search, usize),
        means: Means,
    ) -> Result<(bool, usize)> {
        let (before, floor) = ((self.budget, std::mem::take(&mut self.work)), least_score(self.lines.goal));
        let is_open = |lines: &Lines, position: &Chess| lines.step(position).is_none();
        let mut open: Vec<_> = positions
            .iter()
            .map(|position| Prospect { position: position.clone(), clock: 0, score: floor + PAWN, is_forcing: false })
            .collect();
        self.budget = SETTLING.start;
        self.drop_leads();
        while self.work < nodes && self.budget < SETTLING.end && !open.is_empty() {
            (means.check)()?;
            self.work_on((Need::All, &open), (search, nodes - self.work), means)?;
            open.retain(|prospect| is_open(&self.lines, &prospect.position));
        }
        self.drop_leads();
        self.budget = before.0;
        Ok((open.is_empty(), std::mem::replace(&mut self.work, before.1)))
    }

    fn drop_leads(&mut self) {
        self.tail.iter_mut().for_each(|(_, leads)| *leads = None);
    }

    fn work_on(&mut self, prospects: (Need, &[Prospect]), search: (&mut Search, usize), means: Means) -> Result<()> {
        let others = Others { rival: None, tables: means.tables };
        let Some((attempt, open @ Some(_))) = &mut self.tail else { return self.try_lines(prospects, search, means) };
        let ((leads, keys), before) = (open.as_mut().expect("it has leads"), attempt.work);
        match attempt.focus(leads) {
            Some(focus) if attempt.prepare(&focus, leads, others)? <= means.spare_bytes => {
                if attempt.step(others, means.spare_bytes, means.check)? {
                    attempt.learn(leads, others)?;
                }
                self.work += attempt.nodes_of(attempt.work - before, leads) / means.discount + 10;
            }
            _ => {
                let proved = keys.iter().zip(leads.are_settled()).filter(|(_, is_proved)| *is_proved);
                proved.for_each(|(&key, _)| self.lines.add(key, Step::KNOWN));
                // Leads that could not be settled must not be handed in for ever.
                self.budget += if attempt.work == 0 { 1.0 } else { 0.0 };
                *open = None;
            }
        }
        Ok(())
    }

    fn try_lines(
        &mut self,
        (need, prospects): (Need, &[Prospect]),
        (search, nodes): (&mut Search, usize),
        means: Means,
    ) -> Result<()> {
        let (goal, start) = (self.lines.goal, search.nodes);
        let unused = Game::new(goal, means.horizons[goal.prover].clone(), true);
        let game = self.tail.as_ref().map_or(&unused, |(attempt, _)| &attempt.game);
        let world = Surroundings {
            result: &|position| means.tables.result(position),
            is_time_up: &|| (means.check)().is_err(),
        };
        let ground = &|position: &Chess| means.ground(game, position);
        let mut trial = Trial::new((&mut self.lines, &mut self.notes, search), (world, ground), nodes);
        let mut has_failed = false;
        for (number, prospect) in prospects.iter().enumerate() {
            let cost = if need == Need::One && number > 0 { A_SECOND_CHOICE } else { 0.0 };
            let floor = least_score(goal).min(prospect.score - PAWN / 2);
            let limits = Limits { budget: self.budget - cost, clock: prospect.clock, floor, mate: None };
            // The search's own mate is tried first, since a proof that is not held to it may take far longer.
            let mate =
                (goal.prover_attacks() && prospect.score > LONGEST_MATE).then(|| (MATE - prospect.score - 1) as u16);
            let is_found = match mate.filter(|&mate| mate < 12) {
                Some(_) => trial.prove(&prospect.position, Limits { budget: limits.budget + 10.0, mate, ..limits })?,
                None => false,
            };
            let is_found = is_found || trial.prove(&prospect.position, limits)?;
            has_failed = !is_found || (has_failed && need != Need::One);
            if (need, is_found) == (Need::One, true) || (need, is_found) == (Need::All, false) {
                break;
            }
        }
        let (is_spent, leads) = (trial.is_spent(), trial.into_leads());
        self.work += search.nodes - start + 100;
        self.budget += if has_failed && !is_spent { WIDENING } else { 0.0 };
        if !leads.is_empty() && (!has_failed || need == Need::Each) {
            let (mut game, counts) =
                self.tail.take().map_or((unused, Default::default()), |(attempt, _)| (attempt.game, attempt.counts));
            let sizes = leads.iter().filter_map(|lead| game.horizon.place(&Placement::of(lead)));
            game.first_size = sizes.map(|place| place.size).max().unwrap_or(1);
            let (keys, mut leads) = (leads.iter().map(Key::of).collect(), Question::of_leads(goal, &leads));
            let mut attempt = Attempt::new(game, &mut leads, Others { rival: None, tables: means.tables })?;
            attempt.counts = counts;
            self.tail = Some((attempt, Some((leads, keys))));
        }
        Ok(())
    }
}
