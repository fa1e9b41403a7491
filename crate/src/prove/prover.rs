//! Shares the time and the memory among the games that can answer a question.

use std::cmp::Reverse;
use std::sync::Arc;

use shakmaty::{Chess, Color, Position};

use super::assumptions::{Handicaps, Labels};
use super::attempt::{Attempt, Others, rival_of};
use super::avoided::Avoided;
use super::bounds::{Bounds, MoveBounds, Proved};
use super::game::Game;
use super::goal::Goal;
use super::horizon::{Horizon, TWO_PIECES};
use super::node::Node;
use super::options::SolveOptions;
use super::question::{Focus, Question};
use super::sources::{Routes, Sources};
use super::tables::Tables;
use super::turns::next_turn;
use super::visit::BYTES_A_PLAIN_ROW;
use super::work::Work;
use crate::{Error, ErrorCode, Result, TableFiles, Wdl};

const GUIDED_GOALS: [Wdl; 2] = [Wdl::Win, Wdl::Draw];

/// The goals that are tried without guesses, in two stages, each with the rows of its largest slice.
const UNGUIDED_GOALS: [(&[Wdl], usize); 2] =
    [(&[Wdl::BlessedLoss], 64 * 64), (&[Wdl::Win, Wdl::BlessedLoss, Wdl::CursedWin, Wdl::Draw], usize::MAX)];

/// The rows that a slice may have, and the memory that this takes: three pieces without pawns, two, two bishops, one.
const LARGEST_SLICES: [(usize, usize); 4] =
    [(1 << 15, 320 << 20), (1 << 12, 64 << 20), (1 << 10, 16 << 20), (64, 1 << 20)];

/// The kinds of game, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// With every shortcut: stand-ins, pieces held gladly, and no slices in which the prover is forlorn.
    Quick,
    /// Without them, for a goal that the quick game could not reach.
    Thorough,
    /// Without guesses either.
    Unguided { most_rows: usize },
}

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
    tables: Tables,
    question: Option<Question>,
    attempts: Vec<Attempt>,
    /// The games of earlier questions that the present one has not needed.
    kept: Vec<Game>,
    /// Whether the games have slices that were solved for earlier questions.
    has_earlier_slices: bool,
    handicaps: Handicaps,
    stopped: Option<Stopped>,
}

impl Prover {
    /// The tables only save work. Any that are missing are made up for by solving.
    pub fn new(tables: TableFiles) -> Prover {
        Prover {
            tables: Tables::new(tables),
            question: None,
            attempts: Vec::new(),
            kept: Vec::new(),
            has_earlier_slices: false,
            handicaps: Handicaps::none(),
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
        let earlier: Vec<_> = self.attempts.drain(..).map(|attempt| attempt.game).chain(self.kept.drain(..)).collect();
        // What any earlier game has proved counts at once, or a line of play could leave the proof that it began in.
        for game in earlier.into_iter().filter(|game| game.horizon.handicaps == handicaps && !game.is_empty()) {
            self.kept.push(Attempt::new(game, &mut question, Others { rival: None, tables: &self.tables })?.game);
        }
        self.has_earlier_slices = !self.kept.is_empty();
        (self.question, self.handicaps, self.stopped) = (Some(question), handicaps, None);
        self.add_attempts(&GUIDED_GOALS, Stage::Quick)
    }

    /// Does some milliseconds of work, or one large slice, and says whether there is more to do. `is_time_up` is called
    /// often, from any thread. Once it says so, the work on this question ends.
    pub fn step(&mut self, is_time_up: &(dyn Fn() -> bool + Sync)) -> Result<bool> {
        if self.stopped.is_some() || self.question.as_ref().is_none_or(Question::is_answered) {
            return Ok(false);
        }
        let Some((index, focus)) = self.next_focus()? else {
            self.stopped = (!self.question().is_answered()).then(|| self.why_stopped());
            return Ok(false);
        };
        let needed = self.with_attempt(index, |attempt, question, others| attempt.prepare(&focus, question, others))?;
        let Some(spare_bytes) = self.make_room(needed, index) else {
            self.give_up_or_start_again(index)?;
            return Ok(true);
        };
        let interrupted = Error::new(ErrorCode::Lacking, "The time is up.");
        let check = || if is_time_up() { Err(interrupted.clone()) } else { Ok(()) };
        match check()
            .and_then(|()| self.with_attempt(index, |attempt, _, others| attempt.step(others, spare_bytes, &check)))
        {
            Err(error) if error == interrupted => self.stopped = Some(Stopped::Time),
            Err(error) => return Err(error),
            Ok(false) => {}
            Ok(true) => {
                for index in [index].into_iter().chain(rival_of(&self.attempts, self.attempts[index].game.goal)) {
                    self.with_attempt(index, Attempt::learn)?;
                }
            }
        }
        Ok(!self.is_done())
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

    /// What the slices that it has show of any position, with the clock at zero and with no new work. If the position
    /// `is_timed`, a win counts only with the plies that its proof takes to a capture, a pawn move or mate.
    pub(crate) fn glance(&self, position: &Chess, is_timed: bool) -> Result<(Bounds, Option<u16>)> {
        let (none, mut proved) = (Handicaps::none(), Proved::NOTHING);
        let node = Node::new(position, (&none, Labels::NONE), 0, is_timed);
        let games = self.attempts.iter().map(|attempt| &attempt.game).chain(&self.kept);
        for game in games.filter(|game| game.horizon.handicaps == none) {
            let sources = Sources { game, rival: None, tables: &self.tables };
            node.outlook(&mut Routes::new(sources, 1))?.add_to(&mut proved, game.goal);
        }
        Ok((proved.bounds(position.turn()), proved.plies()))
    }

    /// Every legal move, best first.
    pub fn moves(&self) -> Vec<MoveBounds> {
        self.question().moves()
    }

    pub fn position(&self) -> &Chess {
        &self.question().position
    }

    /// Whether all that was asked for is proved, or the work has stopped.
    pub fn is_done(&self) -> bool {
        self.stopped.is_some() || self.question().is_answered()
    }

    /// `None` while the work goes on, and once all that was asked for is proved.
    pub fn stopped(&self) -> Option<Stopped> {
        self.stopped
    }

    /// Whether the bounds rest on the assumptions, and so need not hold in real chess.
    pub fn is_assumed(&self) -> bool {
        self.question().is_assumed()
    }

    /// The memory that the tables and the solved slices take.
    pub fn bytes(&self) -> usize {
        let games = self.attempts.iter().map(|attempt| &attempt.game).chain(&self.kept);
        self.tables.bytes() + games.map(Game::bytes).sum::<usize>()
    }

    /// How many rows have been solved for this question. A row is 4096 positions for each side to move.
    pub fn rows_solved(&self) -> usize {
        self.attempts.iter().map(|attempt| attempt.counts.rows()).sum()
    }

    /// Where the work for this question has gone, the largest share first.
    pub fn work(&self) -> Vec<Work> {
        let mut work: Vec<_> = self.attempts.iter().flat_map(|attempt| attempt.counts.of(&attempt.game)).collect();
        work.sort_by_key(|work| Reverse(work.rows));
        work
    }

    fn question(&self) -> &Question {
        self.question.as_ref().expect("a question has been put")
    }

    /// A quick game that fails is followed by a thorough one. Neither can show that a win is too slow for the 50-move
    /// rule, and both hold pieces that may be needed. So where it can pay, they are followed by games that solve all
    /// that can be reached.
    fn next_focus(&mut self) -> Result<Option<(usize, Focus)>> {
        for index in 0..self.attempts.len() {
            let (attempt, question) = (&self.attempts[index], self.question());
            let goal = attempt.game.goal;
            let could_go_on = attempt.game.horizon.is_quick && !attempt.is_out_of_memory;
            if could_go_on && question.needs(goal) && attempt.focus(question).is_none() {
                self.add_attempt(goal, Stage::Thorough)?;
            }
        }
        for (goals, most_rows) in UNGUIDED_GOALS {
            let question = self.question();
            let can_pay = question.position.board().occupied().count() <= 5 || question.turns_on_the_clock();
            match next_turn(&self.attempts, question) {
                None if can_pay => self.add_attempts(goals, Stage::Unguided { most_rows })?,
                turn => return Ok(turn),
            }
        }
        Ok(next_turn(&self.attempts, self.question()))
    }

    fn why_stopped(&self) -> Stopped {
        let question = self.question();
        // With more than three pieces, no memory would have been enough.
        let could_fit =
            !question.has_too_many_slices() && question.pieces() <= 3 && self.largest_slice() < LARGEST_SLICES[0].0;
        if could_fit || self.attempts.iter().any(|attempt| attempt.is_out_of_memory) {
            Stopped::Memory
        } else {
            Stopped::TooComplex
        }
    }

    /// The memory that the tables leave.
    fn room(&self) -> usize {
        self.question().options.memory_bytes.saturating_sub(self.tables.bytes())
    }

    /// The rows of the largest slice that there is memory for.
    fn largest_slice(&self) -> usize {
        LARGEST_SLICES.into_iter().find(|&(_, bytes)| bytes <= self.room()).map_or(1, |(rows, _)| rows)
    }

    /// Takes up the games for these goals of both sides, unless that has been done.
    fn add_attempts(&mut self, goals: &[Wdl], stage: Stage) -> Result<()> {
        let mut goals = goals.iter().flat_map(|&least| Color::ALL.map(|prover| Goal { prover, least }));
        goals.try_for_each(|goal| self.add_attempt(goal, stage))?;
        (0..self.attempts.len()).try_for_each(|index| self.with_attempt(index, Attempt::learn))
    }

    fn add_attempt(&mut self, goal: Goal, stage: Stage) -> Result<()> {
        let (horizon, is_guided) = (self.horizon(goal, stage), !matches!(stage, Stage::Unguided { .. }));
        let is_it = |game: &Game| (game.goal, &game.horizon, game.is_guided) == (goal, &horizon, is_guided);
        if self.attempts.iter().any(|attempt| is_it(&attempt.game)) {
            return Ok(());
        }
        let game = match self.kept.iter().position(is_it) {
            Some(index) => self.kept.swap_remove(index),
            None => Game::new(goal, horizon, is_guided),
        };
        let rival = rival_of(&self.attempts, goal).filter(|_| is_guided).map(|rival| &self.attempts[rival].game);
        let question = self.question.as_mut().expect("there is a question");
        let attempt = Attempt::new(game, question, Others { rival, tables: &self.tables })?;
        self.attempts.push(attempt);
        Ok(())
    }

    fn horizon(&self, goal: Goal, stage: Stage) -> Horizon {
        let question = self.question();
        let most_rows = match stage {
            Stage::Unguided { most_rows } => most_rows.min(self.largest_slice()),
            _ => self.largest_slice(),
        };
        // Three free pieces beside pawns fit only without guesses and distances, which a defender can do without.
        let is_huge = stage == Stage::Thorough && !goal.prover_attacks() && question.pieces() >= 3;
        Horizon {
            holder: matches!(stage, Stage::Quick | Stage::Thorough).then_some(goal.prover),
            is_quick: stage == Stage::Quick,
            most_rows,
            most_rows_with_fixed_men: if is_huge {
                (self.room() / BYTES_A_PLAIN_ROW).min(64 * TWO_PIECES).max(most_rows.min(TWO_PIECES))
            } else {
                most_rows.min(TWO_PIECES)
            },
            handicaps: self.handicaps.clone(),
        }
    }

    fn with_attempt<T>(&mut self, index: usize, work: impl FnOnce(&mut Attempt, &mut Question, Others) -> T) -> T {
        let game = &self.attempts[index].game;
        let rival = rival_of(&self.attempts, game.goal).filter(|_| game.is_guided);
        let (question, tables) = (self.question.as_mut().expect("there is a question"), &self.tables);
        match rival.and_then(|rival| self.attempts.get_disjoint_mut([index, rival]).ok()) {
            Some([attempt, rival]) => work(attempt, question, Others { rival: Some(&rival.game), tables }),
            None => work(&mut self.attempts[index], question, Others { rival: None, tables }),
        }
    }

    /// Frees memory until so much more fits: first from the games that the question has not needed, then from those
    /// that can do no more for it, and then the slices that have gone unused for longest. Gives what is then left over,
    /// or `None` if that was not enough.
    fn make_room(&mut self, needed: usize, working: usize) -> Option<usize> {
        let spare = |prover: &Prover| prover.question().options.memory_bytes.checked_sub(prover.bytes() + needed);
        while spare(self).is_none() && self.kept.pop().is_some() {}
        for index in (0..self.attempts.len()).filter(|&index| index != working) {
            if spare(self).is_none() && self.attempts[index].focus(self.question()).is_none() {
                self.attempts[index].forget();
            }
        }
        while spare(self).is_none() {
            let mut games: Vec<_> = self.attempts.iter_mut().map(|attempt| &mut attempt.game).collect();
            games.sort_by_key(|game| Reverse(game.bytes()));
            if !games.into_iter().any(Game::drop_unused) {
                break;
            }
        }
        spare(self)
    }

    /// Slices of earlier questions must not crowd out an answer that a new prover would have found room for.
    fn give_up_or_start_again(&mut self, without_room: usize) -> Result<()> {
        if std::mem::take(&mut self.has_earlier_slices) {
            self.attempts.clear();
            return self.add_attempts(&GUIDED_GOALS, Stage::Quick);
        }
        self.attempts[without_room].is_out_of_memory = true;
        Ok(())
    }
}
