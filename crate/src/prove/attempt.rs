//! A game, and how far the work on it has come for the present question.

use shakmaty::Position;

use super::game::{Game, Timed};
use super::hope::Hope;
use super::node::Verdict;
use super::question::{Question, Task};
use super::round::Round;
use super::tables::Tables;
use super::values::GameValues;
use super::visit::Check;
use crate::Result;
use crate::rows::{only, turned};

/// Any round may spend this much work on new slices, counted in rows.
const LEAST_ALLOWANCE: usize = 500;

pub struct Attempt {
    pub game: Game,
    /// How each move of the question stands in the game, as of the last whole round.
    verdicts: Vec<Verdict>,
    round: Option<Round>,
    /// The work of the last round, in rows.
    last_work: usize,
    /// All the work for the present question.
    pub work: usize,
    /// How many rounds in a row have changed nothing.
    idle_rounds: u32,
    pub is_out_of_memory: bool,
}

impl Attempt {
    /// Takes up a game, which may have slices from earlier questions.
    pub fn new(mut game: Game, question: &mut Question, tables: &Tables) -> Result<Attempt> {
        let place = |(row, turn, kings)| {
            // A man that has left its range has ended the game, and is in no slice.
            let place = game.horizon.place(&row).filter(|_| game.horizon.handicaps.loser(&row, turn).is_none())?;
            let position = turned(&only(kings), place.symmetry);
            Some((place, turn, position))
        };
        let timed: Vec<_> = question.timed_rows().into_iter().filter_map(place).collect();
        game.first_size = timed.iter().map(|(place, ..)| place.size).max().unwrap_or(game.first_size);
        game.timed = if question.position.castles().any() { Timed::Everywhere } else { Timed::In(timed) };
        let verdicts = question.learn(&GameValues::new(&game, tables))?;
        Ok(Attempt { game, verdicts, round: None, last_work: 0, work: 0, idle_rounds: 0, is_out_of_memory: false })
    }

    /// `None` if there is nothing that it can do for the question.
    pub fn task(&self, question: &Question) -> Option<Task> {
        question.task(self.game.goal, &self.verdicts).filter(|_| self.idle_rounds < 2 && !self.is_out_of_memory)
    }

    /// Makes sure that a round is under way, and says about how much memory its next step takes.
    pub fn prepare(&mut self, task: &Task, question: &Question, tables: &Tables) -> Result<usize> {
        if self.round.is_none() {
            let wanted = question.wanted(task, &GameValues::new(&self.game, tables))?;
            // If the last round led nowhere, this one follows every guess.
            let (least, most) =
                if self.idle_rounds == 0 { (task.hope, task.hope) } else { (Hope::LOWEST, Hope::HIGHEST) };
            // Going over the old slices again is paid for by spending up to twice as much on new ones.
            let allowance = 8 * self.game.first_size + LEAST_ALLOWANCE + 2 * self.last_work;
            self.round = Some(Round::new(wanted, least.classes_up_to(most, self.game.goal), allowance));
        }
        Ok(self.round.as_ref().map_or(0, |round| round.bytes(GameValues::new(&self.game, tables))))
    }

    pub fn step(&mut self, question: &mut Question, tables: &Tables, spare_bytes: usize, check: Check) -> Result<()> {
        let Some(mut round) = self.round.take() else { return Ok(()) };
        let before = round.work;
        round.step(&mut self.game, tables, spare_bytes, check)?;
        self.work += round.work - before;
        if round.is_over() {
            (self.last_work, self.idle_rounds) = (round.work, if round.has_changed { 0 } else { self.idle_rounds + 1 });
            self.verdicts = question.learn(&GameValues::new(&self.game, tables))?;
        } else {
            self.round = Some(round);
        }
        Ok(())
    }

    /// Frees the game's memory. What it has proved about the question is kept by the question.
    pub fn forget(&mut self) {
        self.game.clear();
        self.round = None;
    }
}
