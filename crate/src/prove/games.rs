//! The games that a prover has: which to take up for a question, and which to drop when memory runs short.

use std::cmp::Reverse;

use shakmaty::{Color, Position};

use super::assumptions::Handicaps;
use super::attempt::{Attempt, Others, rival_of};
use super::fortress::{FORTRESS_BYTES, has_a_wall};
use super::game::Game;
use super::goal::Goal;
use super::horizon::{Horizon, TWO_PIECES};
use super::question::{Focus, Question};
use super::tables::Tables;
use super::turns::next_turn;
use super::visit::BYTES_A_PLAIN_ROW;
use crate::chess::Placement;
use crate::{Result, Wdl};

const GUIDED_GOALS: [Wdl; 2] = [Wdl::Win, Wdl::Draw];

/// The goals that are tried without guesses, in two stages, each with the rows of its largest slice.
const UNGUIDED_GOALS: [(&[Wdl], usize); 2] =
    [(&[Wdl::BlessedLoss], 64 * 64), (&[Wdl::Win, Wdl::BlessedLoss, Wdl::CursedWin, Wdl::Draw], usize::MAX)];

/// The rows that a slice may have, and the memory that this takes: three pieces without pawns, two, two bishops, one.
const LARGEST_SLICES: [(usize, usize); 4] =
    [(1 << 15, 320 << 20), (1 << 12, 64 << 20), (1 << 10, 16 << 20), (64, 1 << 20)];

/// The kinds of game, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// With every shortcut: stand-ins, pieces held gladly, and no slices in which the prover is forlorn.
    Quick,
    /// Without them, for a goal that the quick game could not reach.
    Thorough,
    /// Without guesses either.
    Unguided { most_rows: usize },
}

pub struct Games {
    pub attempts: Vec<Attempt>,
    /// The games of earlier questions that the present one has not needed.
    kept: Vec<Game>,
    /// Whether the games have slices that were solved for earlier questions.
    has_earlier_slices: bool,
    pub handicaps: Handicaps,
    /// The memory that the tables leave.
    pub room: usize,
}

impl Games {
    pub fn new() -> Games {
        Games {
            attempts: Vec::new(),
            kept: Vec::new(),
            has_earlier_slices: false,
            handicaps: Handicaps::none(),
            room: 0,
        }
    }

    pub fn take_up(&mut self, question: &mut Question, handicaps: Handicaps, tables: &Tables) -> Result<()> {
        let earlier: Vec<_> = self.attempts.drain(..).map(|attempt| attempt.game).chain(self.kept.drain(..)).collect();
        // What any earlier game has proved counts at once, or a line of play could leave the proof that it began in.
        for game in earlier.into_iter().filter(|game| game.horizon.handicaps == handicaps && !game.is_empty()) {
            self.kept.push(Attempt::new(game, question, Others { rival: None, tables })?.game);
        }
        self.has_earlier_slices = !self.kept.is_empty();
        (self.handicaps, self.room) = (handicaps, question.options.memory_bytes.saturating_sub(tables.bytes()));
        self.add_attempts(&GUIDED_GOALS, Stage::Quick, (question, tables))
    }

    pub fn all(&self) -> impl Iterator<Item = &Game> {
        self.attempts.iter().map(|attempt| &attempt.game).chain(&self.kept)
    }

    pub fn bytes(&self) -> usize {
        self.all().map(Game::bytes).sum()
    }

    /// The rows of the slice that the play starts in.
    pub fn first_size(&self) -> usize {
        self.attempts.iter().map(|attempt| attempt.game.first_size).max().unwrap_or(1)
    }

    /// A quick game that fails is followed by a thorough one. Neither can show that a win is too slow for the 50-move
    /// rule, and both hold pieces that may be needed. So where it can pay, they are followed by games that solve all
    /// that can be reached.
    pub fn next_focus(&mut self, question: &mut Question, tables: &Tables) -> Result<Option<(usize, Focus)>> {
        for index in 0..self.attempts.len() {
            let attempt = &self.attempts[index];
            let goal = attempt.game.goal;
            let could_go_on = attempt.game.horizon.is_quick && !attempt.is_out_of_memory;
            if could_go_on && question.needs(goal) && attempt.focus(question).is_none() {
                self.add_attempt(goal, Stage::Thorough, (question, tables))?;
            }
        }
        for (goals, most_rows) in UNGUIDED_GOALS {
            let can_pay = question.position.board().occupied().count() <= 5 || question.turns_on_the_clock();
            match next_turn(&self.attempts, question) {
                None if can_pay => self.add_attempts(goals, Stage::Unguided { most_rows }, (question, tables))?,
                turn => return Ok(turn),
            }
        }
        Ok(next_turn(&self.attempts, question))
    }

    /// Whether it is for want of memory that they can do no more.
    pub fn lack_memory(&self, question: &Question) -> bool {
        // With more men than a slice holds, only the search for a fortress gains from memory.
        if !Placement::can_hold(&question.position) {
            return has_a_wall(&question.position) && self.room < FORTRESS_BYTES;
        }
        // With more than three pieces, no memory would have been enough.
        let could_fit =
            !question.has_too_many_slices() && question.pieces() <= 3 && self.largest_slice() < LARGEST_SLICES[0].0;
        could_fit || self.attempts.iter().any(|attempt| attempt.is_out_of_memory)
    }

    /// The rows of the largest slice that there is memory for.
    fn largest_slice(&self) -> usize {
        LARGEST_SLICES.into_iter().find(|&(_, bytes)| bytes <= self.room).map_or(1, |(rows, _)| rows)
    }

    /// Takes up the games for these goals of both sides, unless that has been done.
    fn add_attempts(
        &mut self,
        goals: &[Wdl],
        stage: Stage,
        (question, tables): (&mut Question, &Tables),
    ) -> Result<()> {
        let mut goals = goals.iter().flat_map(|&least| Color::ALL.map(|prover| Goal { prover, least }));
        goals.try_for_each(|goal| self.add_attempt(goal, stage, (question, tables)))?;
        (0..self.attempts.len())
            .try_for_each(|index| self.with_attempt(index, tables, |attempt, others| attempt.learn(question, others)))
    }

    fn add_attempt(&mut self, goal: Goal, stage: Stage, (question, tables): (&mut Question, &Tables)) -> Result<()> {
        // Three free pieces beside pawns fit only without guesses and distances, which a defender can do without.
        let is_huge = stage == Stage::Thorough && !goal.prover_attacks() && question.pieces() >= 3;
        let (mut horizon, is_guided) = (self.horizon(goal.prover, stage), !matches!(stage, Stage::Unguided { .. }));
        if is_huge {
            let rows = (self.room / BYTES_A_PLAIN_ROW).min(64 * TWO_PIECES);
            horizon.most_rows_with_fixed_men = rows.max(horizon.most_rows_with_fixed_men);
        }
        let is_it = |game: &Game| (game.goal, &game.horizon, game.is_guided) == (goal, &horizon, is_guided);
        if self.attempts.iter().any(|attempt| is_it(&attempt.game)) {
            return Ok(());
        }
        let game = match self.kept.iter().position(is_it) {
            Some(index) => self.kept.swap_remove(index),
            None => Game::new(goal, horizon, is_guided),
        };
        let rival = rival_of(&self.attempts, goal).filter(|_| is_guided).map(|rival| &self.attempts[rival].game);
        let attempt = Attempt::new(game, question, Others { rival, tables })?;
        self.attempts.push(attempt);
        Ok(())
    }

    pub fn horizon(&self, prover: Color, stage: Stage) -> Horizon {
        let most_rows = match stage {
            Stage::Unguided { most_rows } => most_rows.min(self.largest_slice()),
            _ => self.largest_slice(),
        };
        Horizon {
            holder: matches!(stage, Stage::Quick | Stage::Thorough).then_some(prover),
            is_quick: stage == Stage::Quick,
            most_rows,
            most_rows_with_fixed_men: most_rows.min(TWO_PIECES),
            handicaps: self.handicaps.clone(),
        }
    }

    pub fn with_attempt<T>(
        &mut self,
        index: usize,
        tables: &Tables,
        work: impl FnOnce(&mut Attempt, Others) -> T,
    ) -> T {
        let game = &self.attempts[index].game;
        let rival = rival_of(&self.attempts, game.goal).filter(|_| game.is_guided);
        match rival.and_then(|rival| self.attempts.get_disjoint_mut([index, rival]).ok()) {
            Some([attempt, rival]) => work(attempt, Others { rival: Some(&rival.game), tables }),
            None => work(&mut self.attempts[index], Others { rival: None, tables }),
        }
    }

    /// Tells the question what an attempt has proved in its last round. Its rival reads the same slices.
    pub fn end_round(&mut self, index: usize, question: &mut Question, tables: &Tables) -> Result<()> {
        let mut both = [index].into_iter().chain(rival_of(&self.attempts, self.attempts[index].game.goal));
        both.try_for_each(|index| self.with_attempt(index, tables, |attempt, others| attempt.learn(question, others)))
    }

    /// Frees memory until they take no more than this, if that can be done: first from the games that the question has
    /// not needed, then from those that can do no more for it, and then the slices that have gone unused for longest.
    pub fn shrink_to(&mut self, bytes: usize, question: &Question, working: Option<usize>) {
        while self.bytes() > bytes && self.kept.pop().is_some() {}
        for index in (0..self.attempts.len()).filter(|&index| Some(index) != working) {
            if self.bytes() > bytes && self.attempts[index].focus(question).is_none() {
                self.attempts[index].forget();
            }
        }
        while self.bytes() > bytes {
            let mut games: Vec<_> = self.attempts.iter_mut().map(|attempt| &mut attempt.game).collect();
            games.sort_by_key(|game| Reverse(game.bytes()));
            if !games.into_iter().any(Game::drop_unused) {
                break;
            }
        }
    }

    /// Slices of earlier questions must not crowd out an answer that a new prover would have found room for.
    pub fn give_up_or_start_again(
        &mut self,
        without_room: usize,
        question: &mut Question,
        tables: &Tables,
    ) -> Result<()> {
        if std::mem::take(&mut self.has_earlier_slices) {
            self.attempts.clear();
            return self.add_attempts(&GUIDED_GOALS, Stage::Quick, (question, tables));
        }
        self.attempts[without_room].is_out_of_memory = true;
        Ok(())
    }
}
