//! A game, and how far the work on it has come for the present question.

use shakmaty::Position;

use super::bottom_up::LARGE_ROWS;
use super::freedom::Freedom;
use super::game::{Game, Timed};
use super::goal::Goal;
use super::hope::Hope;
use super::node::Outlook;
use super::question::{Focus, Question};
use super::round::{Round, Solve, work_of};
use super::sources::Sources;
use super::tables::Tables;
use super::visit::Check;
use super::wanted::{Wanted, Wishes};
use super::work::Counts;
use crate::Result;
use crate::solver::Spot;

/// Any round may spend this much work on new slices, counted in rows.
const LEAST_ALLOWANCE: usize = 500;
/// Going over the old slices again is paid for by spending up to this many times as much on new ones.
const GROWTH: usize = 6;

/// A row with two queens takes several times as long as one with a single piece, and is charged for accordingly.
const COST_OF_A_QUEEN_ENDING: usize = 3;

/// The search gets through about this many positions while a row is solved.
const NODES_A_ROW: usize = 14;

/// What a game reads beside its own slices.
#[derive(Clone, Copy)]
pub struct Others<'a> {
    pub rival: Option<&'a Game>,
    pub tables: &'a Tables,
}

impl<'a> Others<'a> {
    fn with(self, game: &'a Game) -> Sources<'a> {
        Sources { game, rival: self.rival, tables: self.tables }
    }
}

/// The attempt whose slices and hope a guided game for this goal can use. It is the first and quick one, since a thorough
/// game starts out hopeful, and only the quick one has learnt anything.
pub fn rival_of(attempts: &[Attempt], goal: Goal) -> Option<usize> {
    attempts.iter().position(|attempt| attempt.game.is_guided && attempt.game.goal == goal.rival())
}

pub struct Attempt {
    pub game: Game,
    /// How each move of the question stands in the game, as of the last whole round.
    outlooks: Vec<Outlook>,
    round: Option<Round>,
    /// The work of the present round, or else of the last, in rows.
    round_work: usize,
    /// All the work that it is charged with for the present question.
    pub work: usize,
    /// What the round under way is bound to add to that.
    pub work_ahead: usize,
    pub counts: Counts,
    /// How many rounds in a row have changed nothing, the present one included.
    idle_rounds: u32,
    pub has_ended_a_round: bool,
    /// That of the next round.
    next_freedom: Freedom,
    pub is_out_of_memory: bool,
}

impl Attempt {
    /// Takes up a game, which may have slices from earlier questions.
    pub fn new(mut game: Game, question: &mut Question, others: Others) -> Result<Attempt> {
        let (mut timed, mut sizes) = (Vec::new(), Vec::new());
        for (row, turn, kings) in question.timed_rows(&game) {
            // A man that has left its range has ended the game, and is in no slice.
            if let Some(place) = game.horizon.place(&row).filter(|_| game.horizon.handicaps.loser(&row, turn).is_none())
            {
                timed.push((place.slice, row, turn, kings));
                sizes.push(place.size);
            }
        }
        game.first_size = sizes.into_iter().max().unwrap_or(game.first_size);
        let pawns = question.position.board().material().map(|men| usize::from(men.pawn));
        game.first_pawns = pawns.white.max(pawns.black);
        game.timed = if question.position.castles().any() { Timed::Everywhere } else { Timed::In(timed) };
        let (outlooks, counts) = (question.learn(others.with(&game))?, Counts::default());
        Ok(Attempt {
            game,
            outlooks,
            round: None,
            round_work: 0,
            work: 0,
            work_ahead: 0,
            counts,
            idle_rounds: 0,
            has_ended_a_round: false,
            next_freedom: Freedom::Least,
            is_out_of_memory: false,
        })
    }

    /// `None` if there is nothing that it can do for the question.
    pub fn focus(&self, question: &Question) -> Option<Focus> {
        let is_stuck = self.round.is_none() && self.idle_rounds >= 2;
        question.focus(self.game.goal, &self.outlooks).filter(|_| !is_stuck && !self.is_out_of_memory)
    }

    /// Makes sure that a round is under way, and says about how much memory its next step takes.
    pub fn prepare(&mut self, focus: &Focus, question: &Question, others: Others) -> Result<usize> {
        if self.round.is_none() {
            // If the last round led nowhere, this one follows every guess.
            let (least, most) =
                if self.idle_rounds == 0 { (focus.hope, focus.hope) } else { (Hope::LOWEST, Hope::HIGHEST) };
            let mut wishes = Wishes::new(least.grade()..=most.grade());
            self.game.begin_round(self.next_freedom);
            question.want(focus, others.with(&self.game), &mut wishes)?;
            let allowance = LEAST_ALLOWANCE + GROWTH * (self.game.first_size + std::mem::take(&mut self.round_work));
            self.round = Some(Round::new(wishes, allowance));
            self.idle_rounds += 1;
        }
        Ok(self.round.as_ref().map_or(0, |round| round.bytes(others.with(&self.game))))
    }

    /// Takes out of the round a slice whose wanted positions the search should see first. It also says whether a doubt
    /// would lower their hope.
    pub fn take_costly(&mut self) -> Option<(Wanted, bool)> {
        let round = self.round.as_mut()?;
        Some((round.take_costly(&self.game)?, round.may_doubt()))
    }

    /// Goes on after the search has spent so many nodes on them. If it has noted none, the slice is solved after all.
    pub fn go_on(&mut self, wanted: Wanted, (noted, are_proved): (&[Spot], bool), nodes: usize) {
        self.game.settled.entry(wanted.slice).or_default().note(noted, are_proved, nodes);
        self.work += nodes / NODES_A_ROW;
        self.idle_rounds = if noted.is_empty() { self.idle_rounds } else { 0 };
        self.round.as_mut().expect("the slice was taken from it").go_on(Some(wanted).filter(|_| noted.is_empty()));
    }

    /// Says whether that has ended the round.
    pub fn step(&mut self, others: Others, spare_bytes: usize, check: Check) -> Result<bool> {
        let Some(mut round) = self.round.take() else { return Ok(false) };
        for Solve { slice, rows, solved } in round.step(others.with(&self.game), spare_bytes, check)? {
            let has_promoted = rows >= LARGE_ROWS && self.game.first_size < LARGE_ROWS;
            self.work += work_of(rows) * if has_promoted { COST_OF_A_QUEEN_ENDING } else { 1 };
            self.round_work += work_of(rows);
            self.counts.add(&slice, rows);
            if let Some(solved) = solved {
                self.idle_rounds = 0;
                if solved.freedom == Freedom::Least && rows.min(self.game.first_size) >= LARGE_ROWS {
                    self.next_freedom = Freedom::AllPawns;
                }
                self.game.insert(slice, solved);
            }
        }
        let unfinished = std::mem::take(&mut round.unfinished_work);
        (self.work, self.round_work) = (self.work + unfinished, self.round_work + unfinished);
        self.work_ahead = round.work_ahead(others.with(&self.game));
        self.round = Some(round).filter(|round| !round.is_over());
        self.has_ended_a_round |= self.round.is_none();
        Ok(self.round.is_none())
    }

    /// About how many positions the search gets through in the time of so much work. Large slices are the slower the
    /// more pawns they have.
    pub fn nodes_of(&self, work: usize, question: &Question) -> usize {
        let men = if self.game.first_size >= LARGE_ROWS { question.position.board().occupied().count() } else { 0 };
        work.saturating_mul(NODES_A_ROW.max(2 * men.saturating_sub(5).pow(2)))
    }

    /// Tells the question what has been proved, and notes how its moves now stand.
    pub fn learn(&mut self, question: &mut Question, others: Others) -> Result<()> {
        let outlooks = question.learn(others.with(&self.game))?;
        if self.round.is_none() {
            self.outlooks = outlooks;
        }
        Ok(())
    }

    /// Frees the game's memory. What it has proved about the question is kept by the question.
    pub fn forget(&mut self) {
        self.game.clear();
        self.round = None;
    }
}
