//! What a question has to do with the search: its opinions of the moves, and the moves that are worth a forced line.

use shakmaty::{Chess, Color, Move, Position};

use super::bounds::Bounds;
use super::goal::Goal;
use super::lines::{Lines, Step};
use super::question::{Case, Question, clock};
use super::trial::least_score;
use crate::Wdl;
use crate::chess::{FIFTY_MOVES, after};
use crate::search::{Opinion, PAWN, Score};

/// How many of the search's favourite moves are proved for the sake of good play.
const FAVOURITES: usize = 3;

/// How many of some prospects have to be proved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    One,
    All,
    /// Each is of use by itself.
    Each,
}

/// The position after a move that the search has judged, with its score for the prover.
pub struct Prospect {
    pub position: Chess,
    pub clock: u32,
    pub score: Score,
    pub is_forcing: bool,
}

impl Question {
    /// Takes over what forced lines have proved.
    pub fn learn_lines(&mut self, lines: &Lines) {
        let (goal, clock) = (lines.goal, clock(&self.position, &self.options));
        for case in &mut self.cases {
            let Some(played) = case.played else { continue };
            let Some(step) = lines.step(&after(&self.position, played)) else { continue };
            let Step { plies, mate, .. } = step.before(played);
            // A line that ends after a quiet move gives no distance to make progress by.
            if plies > FIFTY_MOVES {
                continue;
            }
            let least = if goal.is_in_time(plies, clock) { goal.least } else { Wdl::CursedWin };
            case.proved.raise(goal.prover, least, if step.plies == 0 { 0 } else { plies });
            let mate = mate.filter(|_| goal.prover_attacks());
            case.proved.bound_mate(goal.prover, 0, mate.map(|mate| (mate, goal.is_in_time(mate, clock))));
        }
    }

    pub fn set_opinions(&mut self, opinions: &[Opinion]) {
        for case in &mut self.cases {
            case.score =
                opinions.iter().find(|opinion| Some(opinion.played) == case.played).map(|opinion| opinion.score);
        }
    }

    /// What the search thinks of the position, for one side.
    pub fn score(&self, color: Color) -> Option<Score> {
        let best = self.cases.iter().filter_map(|case| case.score).max()?;
        Some(if color == self.position.turn() { best } else { -best })
    }

    /// The moves in which a forced line could prove a goal that is wanted, in the order in which to try them.
    pub fn prospects(&self, goal: Goal) -> Option<(Need, Vec<Prospect>)> {
        let (is_provers_turn, clock) = (goal.prover == self.position.turn(), clock(&self.position, &self.options));
        let need = match (self.open_result(), is_provers_turn) {
            (Some(_), true) => Need::One,
            (Some(_), false) => Need::All,
            (None, _) => Need::Each,
        };
        let prospect = |case: &Case| {
            let (played, score) = (case.played?, if is_provers_turn { case.score? } else { -case.score? });
            let clock = if played.is_zeroing() { 0 } else { clock.saturating_add(1) };
            let position = after(&self.position, played);
            Some(Prospect { is_forcing: played.is_capture() || position.is_check(), position, clock, score })
        };
        let open = self.cases.iter().filter(|case| self.tightens(goal, self.open(case, goal.prover)));
        let mut prospects: Vec<_> = open.filter_map(prospect).collect();
        prospects.sort_by_key(|prospect| if need == Need::All { prospect.score } else { -prospect.score });
        let (least, best) = (least_score(goal), prospects.first()?.score);
        // A trade may win a level game, so a move that forces matters is tried for a win even then.
        let is_worth_a_try = |prospect: &Prospect| match need {
            Need::One if prospect.is_forcing && best < 3 * PAWN => prospect.score >= least.min(-PAWN / 3),
            Need::One => prospect.score >= least.max(best - 2 * PAWN),
            Need::All => best >= least,
            Need::Each => prospect.score >= least,
        };
        prospects.retain(is_worth_a_try);
        let is_late = goal.prover_attacks() && clock >= FIFTY_MOVES.into();
        (self.needs(goal) && !prospects.is_empty() && !is_late).then_some((need, prospects))
    }

    /// The moves that may yet be the best, or all if all are asked for.
    pub fn moves_in_play(&self) -> Vec<Move> {
        let open = |case: &Case| self.open(case, self.position.turn());
        let least = self.cases.iter().map(|case| open(case).least).max().unwrap_or(Wdl::Loss);
        let is_named = |played: &Move| self.options.only_moves.as_ref().is_none_or(|only| only.contains(played));
        let in_play = self.cases.iter().filter(|case| self.options.all_moves || open(case).most >= least);
        in_play.filter_map(|case| case.played).filter(is_named).collect()
    }

    /// Asks in addition whether the search's favourite moves keep the result, and says whether any of them is open.
    pub fn ask_for_favourites(&mut self) -> bool {
        let (turn, in_play) = (self.position.turn(), self.moves_in_play());
        let result = self.cases.iter().map(|case| self.open(case, turn).least).max().unwrap_or(Wdl::Loss);
        if !self.is_answered() || self.options.all_moves || !matches!(result, Wdl::Win | Wdl::Draw) {
            return false;
        }
        self.cases.sort_by_key(|case| {
            (case.played.is_none_or(|played| !in_play.contains(&played)), case.score.map(|score| -score))
        });
        let keeping =
            Bounds { least: if result == Wdl::Win { Wdl::CursedWin } else { Wdl::BlessedLoss }, most: result };
        for index in 0..self.cases.len() {
            let least = self.open(&self.cases[index], turn).least;
            self.cases[index].range = if index < FAVOURITES && least < result { keeping } else { Bounds::exact(least) };
        }
        (self.options.all_moves, self.was_answered) = (true, true);
        !self.is_answered()
    }
}
