//! The work after the verdict: how far the mate is, and whether the moves that a player would choose keep the result.

use shakmaty::{Chess, Color, Position};

use super::game::Game;
use super::games::Stage;
use super::goal::Goal;
use super::jobs::{Job, NEAR_ROWS, PLAYING_ROWS, QUICK_ROWS};
use super::mate_plan::{Planner, Reach};
use super::mate_slices::MateSlices;
use super::mates::{Chain, Seen};
use super::options::Finish;
use super::prover::{Prover, User};
use super::visit::Check;
use crate::chess::{FIFTY_MOVES, after};
use crate::{Result, Wdl};

/// A mate in so many plies is not worth seconds of work for a quicker one.
const SHORT_MATE: u16 = 11;

impl Prover {
    /// Begins the next job, or goes on with the slices of the present one.
    pub(super) fn finish(&mut self, check: Check) -> Result<()> {
        let Some(mut chain) = self.finishing.chain.take() else { return self.begin_job(check) };
        if !chain.slices.is_empty() && self.make_room(chain.bytes(), User::Mates(chain.bound)).is_some() {
            self.mates.step(&mut chain, &self.tables, check)?;
            self.finishing.chain = Some(chain);
            return Ok(());
        }
        self.learn_mates()
    }

    fn begin_job(&mut self, check: Check) -> Result<()> {
        let Some(job) = self.finishing.job() else { return Ok(()) };
        self.finishing.begun += 1;
        let (question, rows) = (self.question(), self.rows_solved());
        let (finish, winner, bound) = (question.options.finish, question.winner(), question.longest_mate());
        let has_natural = |winner| self.mates.has_natural(self.position(), winner, &self.tables);
        let (is_quick, has_shortest) = (finish == Finish::Quick, question.shortest_mate().is_some());
        // Such a bound has weighed every move that a player would think of.
        let is_close = has_shortest || winner.map_or(Ok(false), has_natural)?;
        if job == Job::Favourites && !is_close && !(is_quick && (winner.is_none() || rows > QUICK_ROWS)) {
            let question = self.question.as_mut().expect("there is a question");
            self.scout.think(question, &self.tables);
            let allowance = if is_quick { QUICK_ROWS } else { rows.max(3 * QUICK_ROWS) };
            self.finishing.last_row = question.ask_for_favourites().then_some(rows + allowance);
            return Ok(());
        }
        let Some(winner) = winner else { return Ok(()) };
        let in_the_proof = QUICK_ROWS + if is_quick { 0 } else { rows.max(PLAYING_ROWS) };
        // With five men the exact distance is near, and a costly bound would only delay it.
        let can_wait = finish == Finish::Exact && self.position().board().occupied().count() <= 5;
        let has_grown = self.finishing.rows_at_bound != Some(rows) && (rows > 0 || bound.is_none());
        let (reach, allowance) = match job {
            Job::QuickBound if !is_close => (Reach::Natural, QUICK_ROWS),
            Job::FirstBound if bound.is_none() => (Reach::Proof, if can_wait { QUICK_ROWS } else { in_the_proof }),
            Job::LowerBound(rows) if finish == Finish::Exact && !has_shortest => (Reach::Whole, rows),
            Job::LowerBound(NEAR_ROWS) if !has_shortest => (Reach::Whole, QUICK_ROWS / if is_quick { 4 } else { 1 }),
            Job::NaturalBound
                if finish >= Finish::Play && !is_close && bound.is_none_or(|plies| plies > SHORT_MATE) =>
            {
                (Reach::Natural, PLAYING_ROWS)
            }
            Job::LastBound if !is_close && has_grown && self.question().lacks_mates() => (Reach::Proof, in_the_proof),
            _ => return Ok(()),
        };
        self.finishing.chain = self.plan(winner, reach, allowance, check)?;
        if let Some(chain) = self.finishing.chain.as_ref().filter(|_| reach == Reach::Proof) {
            self.mates.retain(|other| other != chain.bound);
            self.finishing.rows_at_bound = Some(rows);
        }
        Ok(())
    }

    fn plan(&mut self, winner: Color, reach: Reach, allowance: usize, check: Check) -> Result<Option<Chain>> {
        let is_proof = |game: &&Game| game.goal.prover == winner && game.goal.prover_attacks() && !game.is_empty();
        let horizon = match reach {
            // The last game to be taken up is the one that has found the proof.
            Reach::Proof => match self.games.attempts.iter().map(|attempt| &attempt.game).rfind(is_proof) {
                Some(game) => game.horizon.clone(),
                None => self.games.horizon(winner, Stage::Quick),
            },
            Reach::Natural => self.games.horizon(winner, Stage::Thorough),
            Reach::Whole => self.games.horizon(winner, Stage::Unguided { most_rows: usize::MAX }),
        };
        let bound = self.mates.bound(winner, reach, &horizon);
        // The proof has grown since its slices were solved, so they are all solved anew.
        let (mut reader, none) = (self.mates.reader(bound, &self.tables), MateSlices::default());
        reader.slices[1] = if reach == Reach::Proof { &none } else { reader.slices[1] };
        let proofs = self.all_games().filter(is_proof).filter(|game| game.horizon == horizon && reach == Reach::Proof);
        let planner = Planner { reader, reach, proofs: proofs.collect() };
        let mut positions = vec![self.position().clone()];
        if reach == Reach::Proof {
            positions.extend(self.question().won_positions(winner));
            positions.extend(self.scout.lines(Goal { prover: winner, least: Wdl::Win }).ends(&positions));
        }
        Ok(planner.plan(&positions, allowance, check)?.map(|slices| Chain { bound, slices }))
    }

    /// Tells the question what is known of the mates after its moves.
    pub(super) fn learn_mates(&mut self) -> Result<()> {
        let (question, tables) = (self.question.as_mut().expect("there is a question"), &self.tables);
        let position = question.position.clone();
        for winner in Color::ALL {
            let most = &|position: &Chess| self.mates.most(position, winner, tables);
            let lines = self.scout.lines_mut(Goal { prover: winner, least: Wdl::Win });
            let mut mates = Vec::new();
            for played in position.legal_moves() {
                let next = after(&position, played);
                mates.push((most(&next)?, lines.work_out_mate(&next, most)?, played, next));
            }
            // The check of the clock has a limit, so it begins with the quickest mates.
            mates.sort_by_key(|&(by_slices, ..)| by_slices);
            let mut seen = Seen::default();
            for (by_slices, by_lines, played, next) in mates {
                let (most, clock) = (by_slices.into_iter().chain(by_lines).min(), question.clock_after(played));
                let is_in_time = most.is_some_and(|most| clock.saturating_add(most.into()) <= FIFTY_MOVES.into())
                    || (most == by_slices
                        && question.options.rule50
                        && clock < FIFTY_MOVES.into()
                        && self.mates.is_in_time((&next, clock), winner, tables, &mut seen)?);
                question.note_mate((played, winner), self.mates.least(&next, winner, tables)?, most, is_in_time);
            }
        }
        Ok(())
    }
}
