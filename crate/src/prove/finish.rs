//! The work after the verdict: how far the mate is, and whether the moves that a player would choose keep the result.

use shakmaty::{Chess, Color, Position};

use super::game::Game;
use super::games::Stage;
use super::goal::Goal;
use super::jobs::{Job, NEAR_ROWS, PLAYING_ROWS, QUICK_ROWS};
use super::mate_plan::{Planner, Reach};
use super::mates::{Chain, Seen};
use super::options::Finish;
use super::prover::{Prover, User};
use super::visit::Check;
use crate::chess::{FIFTY_MOVES, after};
use crate::{Result, Wdl};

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
        let (Some(job), question) = (self.finishing.job(), self.question()) else { return Ok(()) };
        let (finish, winner, rows) = (question.options.finish, question.winner(), self.rows_solved());
        let (has_bound, has_shortest) = (question.longest_mate().is_some(), question.shortest_mate().is_some());
        let lacks_bounds = question.lacks_mates();
        self.finishing.begun += 1;
        let has_natural_bound =
            winner.map_or(Ok(false), |winner| self.mates.has_natural(self.position(), winner, &self.tables))?;
        let is_quick = finish == Finish::Quick;
        // A natural bound has proved every move that a player would think of.
        let has_favourites = has_shortest || has_natural_bound || (is_quick && (winner.is_none() || rows > QUICK_ROWS));
        if job == Job::Favourites && !has_favourites {
            let question = self.question.as_mut().expect("there is a question");
            self.scout.think(question, &self.tables);
            let allowance = if is_quick { QUICK_ROWS } else { rows.max(3 * QUICK_ROWS) };
            self.finishing.last_row = question.ask_for_favourites().then_some(rows + allowance);
        }
        let Some(winner) = winner else { return Ok(()) };
        let in_the_proof = match finish {
            Finish::Verdict | Finish::Quick => QUICK_ROWS,
            _ => QUICK_ROWS + rows.max(PLAYING_ROWS),
        };
        let plans: &[_] = match job {
            Job::FirstBound if has_bound => {
                &[(Reach::Natural, if has_shortest || has_natural_bound { 0 } else { QUICK_ROWS })]
            }
            Job::FirstBound => &[(Reach::Natural, QUICK_ROWS), (Reach::Proof, in_the_proof)],
            Job::LastBound if lacks_bounds && !has_natural_bound => &[(Reach::Proof, in_the_proof)],
            _ if has_shortest => &[],
            Job::LowerBound(rows) if finish == Finish::Exact => &[(Reach::Whole, rows)],
            Job::LowerBound(NEAR_ROWS) => &[(Reach::Whole, if is_quick { QUICK_ROWS / 4 } else { QUICK_ROWS })],
            Job::NaturalBound if finish >= Finish::Play && !has_natural_bound => &[(Reach::Natural, PLAYING_ROWS)],
            _ => &[],
        };
        for &(reach, allowance) in plans.iter().filter(|(_, allowance)| *allowance > 0) {
            self.finishing.chain = self.plan(winner, reach, allowance, check)?;
            let Some(chain) = &self.finishing.chain else { continue };
            // A natural bound may leave out what the win needs, so the job is tried again after it.
            let is_new = !chain.slices.is_empty();
            self.finishing.begun -= usize::from(
                reach == Reach::Natural && job == Job::FirstBound && is_new && !self.finishing.has_tried_again,
            );
            self.finishing.has_tried_again |= is_new;
            if is_new || has_bound {
                break;
            }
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
        // The proof has grown since its slices were solved.
        self.mates.retain(|other| other != bound || reach != Reach::Proof);
        let proofs = self.all_games().filter(is_proof).filter(|game| game.horizon == horizon && reach == Reach::Proof);
        let planner = Planner { reader: self.mates.reader(bound, &self.tables), reach, proofs: proofs.collect() };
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
