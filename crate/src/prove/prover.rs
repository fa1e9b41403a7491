//! Shares the time and the memory among all that can answer a question.

use std::cmp::Reverse;
use std::sync::Arc;

use shakmaty::{ByColor, Chess, Color, Position};

use super::assumptions::{Handicaps, Labels};
use super::attempt::Attempt;
use super::avoided::Avoided;
use super::bounds::{Bounds, MoveBounds, Proved};
use super::claim::Means;
use super::game::Game;
use super::games::{Games, Stage};
use super::goal::Goal;
use super::horizon::Horizon;
use super::jobs::{Finishing, Job};
use super::mates::Mates;
use super::node::Node;
use super::options::{Finish, SolveOptions};
use super::question::{Focus, Question};
use super::scout::Scout;
use super::sources::{Routes, Sources};
use super::tables::Tables;
use super::visit::Check;
use super::work::Work;
use crate::chess::FIFTY_MOVES;
use crate::{Error, ErrorCode, Result, TableFiles, Wdl};

/// Why the work ended before all was proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Stopped {
    /// The caller said that the time was up.
    Time,
    Memory,
    /// What is left to prove needs slices that are too large to solve.
    TooComplex,
}

/// Proves bounds for one position after another, and keeps the slices that it has solved from each to the next.
pub struct Prover {
    pub(super) tables: Tables,
    pub(super) question: Option<Question>,
    pub(super) games: Games,
    pub(super) scout: Scout,
    pub(super) mates: Mates,
    pub(super) finishing: Finishing,
    /// Whether the games and the search have done what they can.
    is_proving_over: bool,
    stopped: Option<Stopped>,
}

/// Who needs memory: the attempt or the bound on the mate with this number, or the search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum User {
    Attempt(usize),
    Mates(usize),
    Scout,
}

impl Prover {
    /// The tables only save work. Any that are missing are made up for by solving.
    pub fn new(tables: TableFiles) -> Prover {
        Prover {
            tables: Tables::new(tables),
            question: None,
            games: Games::new(),
            scout: Scout::new(),
            mates: Mates::default(),
            finishing: Finishing::default(),
            is_proving_over: false,
            stopped: None,
        }
    }

    pub fn set_tables(&mut self, tables: TableFiles) {
        self.tables = Tables::new(tables);
    }

    /// Puts a new question. Call [`step`](Prover::step) to work on it.
    pub fn start(&mut self, position: &Chess, options: &SolveOptions) -> Result<()> {
        let (mut handicaps, labels) = Handicaps::new(&options.assume, position)?;
        handicaps.avoided =
            (!options.avoid.is_empty()).then(|| Arc::new(Avoided::new(position.turn(), &options.avoid)));
        self.take_up(Question::of_moves(position, &handicaps, labels, options), handicaps)
    }

    /// Asks for the results of several positions at once, without their moves. They have the same men and the same
    /// side to move, so one proof serves them all. Assumptions are left aside.
    ///
    /// # Panics
    /// If there is no position.
    pub fn start_each(&mut self, positions: &[Chess], options: &SolveOptions) -> Result<()> {
        self.take_up(Question::of_positions(positions, options), Handicaps::none())
    }

    fn take_up(&mut self, mut question: Question, handicaps: Handicaps) -> Result<()> {
        self.games.take_up(&mut question, handicaps, &self.tables)?;
        (self.question, self.finishing) = (Some(question), Finishing::default());
        (self.is_proving_over, self.stopped) = (false, None);
        if self.plays_real_chess() {
            self.scout.take_up(self.question.as_mut().expect("it has just been put"), &self.tables)?;
            self.learn_mates()?;
        }
        Ok(())
    }

    /// Does some milliseconds of work, or one large slice, and says whether there is more to do. `is_time_up` is called
    /// often, from any thread. Once it says so, the work on this question ends.
    pub fn step(&mut self, is_time_up: &(dyn Fn() -> bool + Sync)) -> Result<bool> {
        if self.question.is_none() || self.is_done() {
            return Ok(false);
        }
        let interrupted = Error::new(ErrorCode::Lacking, "The time is up.");
        let check = &|| if is_time_up() { Err(interrupted.clone()) } else { Ok(()) };
        let has_verdict =
            self.wants_a_finish() && matches!(self.finishing.job(), Some(Job::QuickBound | Job::FirstBound));
        let is_finishing = has_verdict || self.finishing.is_at_work() || !self.is_proving();
        match if is_finishing { check().and_then(|()| self.finish(check)) } else { self.prove(check) } {
            Err(error) if error == interrupted => {
                self.stopped = self.stopped.or(self.is_proving().then_some(Stopped::Time));
                (self.is_proving_over, self.finishing) = (true, Finishing::over());
            }
            result => result?,
        }
        Ok(!self.is_done())
    }

    /// Gives a turn to a game, or to the search.
    fn prove(&mut self, check: Check) -> Result<()> {
        let question = self.question.as_mut().expect("there is a question");
        let turn = self.games.next_focus(question, &self.tables)?;
        if self.plays_real_chess() && self.scout.is_due(self.question(), &self.games, turn.is_none()) {
            check()?;
            let Some(spare_bytes) = self.make_room(0, User::Scout) else {
                self.scout.give_up();
                return Ok(());
            };
            let (games, horizons) = (&self.games.all().collect::<Vec<_>>(), &self.quick_horizons());
            let (first_size, discount) =
                (turn.map(|_| self.games.first_size()), if self.question().is_crowded() { 6 } else { 2 });
            let means = Means { tables: &self.tables, games, horizons, first_size, discount, spare_bytes, check };
            return self.scout.step(self.question.as_mut().expect("there is a question"), means);
        }
        match turn {
            Some((index, focus)) => self.play_a_turn(index, &focus, check),
            None => {
                let why = if self.games.lack_memory(self.question()) { Stopped::Memory } else { Stopped::TooComplex };
                self.stopped = self.stopped.or(self.is_proving().then_some(why));
                (self.is_proving_over, self.finishing.last_row) = (true, None);
                Ok(())
            }
        }
    }

    fn play_a_turn(&mut self, index: usize, focus: &Focus, check: Check) -> Result<()> {
        let (question, tables) = (self.question.as_ref().expect("there is a question"), &self.tables);
        let needed =
            self.games.with_attempt(index, tables, |attempt, others| attempt.prepare(focus, question, others))?;
        let (spare_bytes, horizons) = (self.make_room(needed, User::Attempt(index)), &self.quick_horizons());
        let (question, tables) = (self.question.as_mut().expect("there is a question"), &self.tables);
        let Some(spare_bytes) = spare_bytes else { return self.games.give_up_or_start_again(index, question, tables) };
        check()?;
        let means = Means { tables, games: &[], horizons, first_size: None, discount: 1, spare_bytes, check };
        if !self.scout.settle(&mut self.games.attempts[index], means)?
            && self.games.with_attempt(index, tables, |attempt, others| attempt.step(others, spare_bytes, check))?
        {
            self.games.end_round(index, question, tables)?;
        }
        Ok(())
    }

    /// Whether a result is left to prove.
    fn is_proving(&self) -> bool {
        let has_time = self.finishing.last_row.map_or(!self.is_proving_over, |last| self.rows_solved() < last);
        has_time && !self.question().is_answered()
    }

    fn wants_a_finish(&self) -> bool {
        self.plays_real_chess() && self.question().options.finish > Finish::Verdict && self.question().has_verdict()
    }

    /// The search and the distances to mate know nothing of handicaps, or of the squares of a heat map.
    fn plays_real_chess(&self) -> bool {
        self.games.handicaps == Handicaps::none() && self.question().is_about_moves()
    }

    fn quick_horizons(&self) -> ByColor<Horizon> {
        ByColor::new_with(|prover| self.games.horizon(prover, Stage::Quick))
    }

    /// The bounds of the position so far, for the side to move.
    ///
    /// # Panics
    /// If no question has been put. So do the methods below.
    pub fn bounds(&self) -> Bounds {
        self.question().bounds()
    }

    /// The bounds of each position that [`start_each`](Prover::start_each) was given.
    pub fn each_bounds(&self) -> Vec<Bounds> {
        self.question().each_bounds().collect()
    }

    /// What the proofs that it has show of any position, with the clock at zero and with no new work. If the position
    /// `is_timed`, a win counts only with the plies that its proof takes to a capture, a pawn move or mate.
    pub(crate) fn glance(&self, position: &Chess, is_timed: bool) -> Result<(Bounds, Option<u16>)> {
        let (none, mut proved) = (Handicaps::none(), Proved::NOTHING);
        let node = Node::new(position, (&none, Labels::NONE), 0, is_timed);
        for game in self.all_games().filter(|game| game.horizon.handicaps == none) {
            let sources = Sources { game, rival: None, tables: &self.tables };
            node.outlook(&mut Routes::new(sources, 1))?.add_to(&mut proved, game.goal);
        }
        for prover in Color::ALL {
            for goal in [Wdl::Win, Wdl::Draw].map(|least| Goal { prover, least }) {
                self.scout.lines(goal).step(position).inspect(|step| proved.raise(prover, goal.least, step.plies));
            }
            if let Some(mate) = self.mates.most(position, prover, &self.tables)? {
                proved.raise(prover, if mate <= FIFTY_MOVES { Wdl::Win } else { Wdl::CursedWin }, mate);
            }
        }
        Ok((proved.bounds(position.turn()), proved.plies()))
    }

    /// Every legal move, best first.
    pub fn moves(&self) -> Vec<MoveBounds> {
        self.question().moves()
    }

    /// The plies to mate, if one side is proved to give it in so many and no sooner. It leaves the 50-move rule aside.
    pub fn shortest_mate(&self) -> Option<u16> {
        self.question().shortest_mate()
    }

    pub fn position(&self) -> &Chess {
        &self.question().position
    }

    /// Whether all that was asked for is proved, or the work has stopped.
    pub fn is_done(&self) -> bool {
        let is_finished = self.finishing.job().is_none() && !self.finishing.is_at_work();
        !self.is_proving() && (is_finished || !self.wants_a_finish())
    }

    /// `None` while the work goes on, and once all that was asked for is proved.
    pub fn stopped(&self) -> Option<Stopped> {
        // A favourite move that stays open was not asked for.
        self.stopped.filter(|_| self.is_done() && !self.question().was_answered)
    }

    /// Whether the bounds rest on the assumptions, and so need not hold in real chess.
    pub fn is_assumed(&self) -> bool {
        self.question().is_assumed()
    }

    /// The memory that the tables and the solved slices take.
    pub fn bytes(&self) -> usize {
        self.tables.bytes() + self.games.bytes() + self.scout.bytes() + self.mates.bytes()
    }

    /// How many rows have been solved for this question. A row is 4096 positions for each side to move.
    pub fn rows_solved(&self) -> usize {
        self.attempts().map(|attempt| attempt.counts.rows()).sum()
    }

    /// Where the work for this question has gone, the largest share first.
    pub fn work(&self) -> Vec<Work> {
        let mut work: Vec<_> = self.attempts().flat_map(|attempt| attempt.counts.of(&attempt.game)).collect();
        work.sort_by_key(|work| Reverse(work.rows));
        work
    }

    pub(super) fn question(&self) -> &Question {
        self.question.as_ref().expect("a question has been put")
    }

    pub(super) fn all_games(&self) -> impl Iterator<Item = &Game> {
        self.games.all().chain(self.scout.attempts().map(|attempt| &attempt.game))
    }

    fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.games.attempts.iter().chain(self.scout.attempts())
    }

    /// Frees memory until so much more fits, and gives what is then left over. `None` if that was not enough. The
    /// distances to mate go first, since no result rests on them, unless it is they that need the room.
    pub(super) fn make_room(&mut self, needed: usize, user: User) -> Option<usize> {
        let spare = |prover: &Prover| prover.question().options.memory_bytes.checked_sub(prover.bytes() + needed);
        if spare(self).is_none() {
            match user {
                User::Mates(bound) => self.mates.retain(|other| other == bound),
                _ => self.mates.clear(),
            }
        }
        if spare(self).is_none() {
            let (question, others) = (self.question.as_ref()?, self.bytes() - self.games.bytes() + needed);
            let working = if let User::Attempt(index) = user { Some(index) } else { None };
            self.games.shrink_to(question.options.memory_bytes.saturating_sub(others), question, working);
        }
        if spare(self).is_none() {
            self.scout.forget();
        }
        spare(self)
    }
}
