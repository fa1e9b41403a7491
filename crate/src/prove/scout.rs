//! The forward search at work on a question: it forms an opinion of the moves, and tries to prove it by forced lines.

use shakmaty::{Chess, Color, Position};

use super::attempt::Attempt;
use super::bottom_up::LARGE_ROWS;
use super::claim::{Claim, Means};
use super::costly::each_position;
use super::fortress::{FORTRESS_BYTES, find_fortress, has_a_wall};
use super::games::Games;
use super::goal::Goal;
use super::horizon::TWO_PIECES;
use super::lines::Lines;
use super::question::Question;
use super::tables::Tables;
use crate::search::{MATE, PAWN, Score, Search, Surroundings};
use crate::{Result, Wdl};

/// The positions that the search remembers, which take 2 MiB.
const REMEMBERED: usize = 1 << 17;
/// The first opinion takes so many positions, which is about a millisecond. Each later one takes as many as all before.
const FIRST_NODES: usize = 2000;
/// A claim that is in no doubt gets so many times the work that goes into opinions.
const PROOF_FOR_THOUGHT: usize = 5;
/// With no slice to solve, the search goes on alone: for one position in so many bytes of the memory, which by default
/// takes a second or two. It takes an eighth of that before the endgame, and six times as much if it sees a way.
const BYTES_A_NODE: usize = 200;
const MOST_MEN_OF_AN_ENDGAME: usize = 12;
/// With this score one side seems to win.
const CLEAR_SCORE: Score = 250;

pub struct Scout {
    search: Search,
    /// A win and a draw for each side. What they have proved is kept from one question to the next.
    claims: Vec<Claim>,
    /// The positions that have gone into opinions on the present question.
    thought: usize,
    has_tried_a_fortress: bool,
    has_given_up: bool,
}

impl Scout {
    pub fn new() -> Scout {
        let goals = [Wdl::Win, Wdl::Draw].into_iter().flat_map(|least| Color::ALL.map(|prover| Goal { prover, least }));
        Scout {
            search: Search::new(REMEMBERED),
            claims: goals.map(Claim::new).collect(),
            thought: 0,
            has_tried_a_fortress: false,
            has_given_up: false,
        }
    }

    pub fn take_up(&mut self, question: &mut Question, tables: &Tables) -> Result<()> {
        (self.thought, self.has_tried_a_fortress, self.has_given_up) = (0, false, false);
        self.claims.iter_mut().try_for_each(|claim| claim.take_up(question, tables))
    }

    /// The goal must be a win or a draw.
    pub fn lines(&self, goal: Goal) -> &Lines {
        &self.claims[self.place_of(goal)].lines
    }

    pub fn lines_mut(&mut self, goal: Goal) -> &mut Lines {
        let place = self.place_of(goal);
        &mut self.claims[place].lines
    }

    fn place_of(&self, goal: Goal) -> usize {
        self.claims.iter().position(|claim| claim.lines.goal == goal).expect("it has a claim for a win and for a draw")
    }

    /// Those that have solved leads.
    pub fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.claims.iter().filter_map(Claim::attempt)
    }

    pub fn bytes(&self) -> usize {
        self.claims.iter().map(Claim::bytes).sum()
    }

    /// Frees its memory. What it has proved about the question is kept by the question.
    pub fn forget(&mut self) {
        self.claims.iter_mut().for_each(Claim::forget);
    }

    pub fn give_up(&mut self) {
        self.has_given_up = true;
    }

    /// The work that it is charged with for the present question, in nodes.
    fn work(&self) -> usize {
        self.claims.iter().fold(self.thought, |work, claim| work.saturating_add(claim.work))
    }

    /// Whether it has had less than its share of the work, beside the games or alone. Its share is
    /// the larger the larger their slices are, and the clearer the position seems.
    pub fn is_due(&self, question: &Question, games: &Games, is_alone: bool) -> bool {
        let is_clear =
            !question.has_verdict() && question.score(Color::White).is_some_and(|score| score.abs() >= CLEAR_SCORE);
        let is_endgame = question.position.board().occupied().count() <= MOST_MEN_OF_AN_ENDGAME;
        let alone = games.room / BYTES_A_NODE * if is_clear { 6 } else { 1 }
            / if is_endgame && !question.has_verdict() { 1 } else { 8 };
        let allowed = if is_alone {
            alone
        } else {
            // What the games are about to do counts too, so that the search is heard before a large slice is begun.
            let work =
                |attempt: &Attempt| attempt.work + attempt.work_ahead + attempt.game.first_size.min(TWO_PIECES) / 2;
            let nodes = games
                .attempts
                .iter()
                .fold(0usize, |all, attempt| all.saturating_add(attempt.nodes_of(work(attempt), question)));
            let (if_clear, otherwise) = match games.first_size() >= LARGE_ROWS {
                true if question.is_crowded() => (120, 25),
                true => (30, 8),
                false => (12, 6),
            };
            let percent = if is_clear { if_clear } else { otherwise };
            (nodes / 100).saturating_mul(percent).saturating_sub(FIRST_NODES / 4)
        };
        !self.has_given_up && self.work() < allowed
    }

    /// Does the next piece of work: for the claim that has had least of its share, or on a deeper opinion.
    pub fn step(&mut self, question: &mut Question, means: Means) -> Result<()> {
        if self.thought > 0
            && !std::mem::replace(&mut self.has_tried_a_fortress, true)
            && has_a_wall(&question.position)
        {
            return self.try_fortresses(question, means);
        }
        let used =
            |index: usize| Some((self.claims[index].work.saturating_mul(self.claims[index].doubt(question)?), index));
        let next = (0..self.claims.len()).filter_map(used).min();
        if let Some((_, index)) = next.filter(|&(used, _)| used / PROOF_FOR_THOUGHT < self.thought) {
            let nodes = self.work() / 2 + FIRST_NODES;
            return self.claims[index].step(question, (&mut self.search, nodes), means);
        }
        means.with_surroundings(|world| self.think_for(self.thought.max(FIRST_NODES), question, world));
        Ok(())
    }

    /// Slices do this better where there are few pieces, so it is only tried without them.
    fn try_fortresses(&mut self, question: &mut Question, means: Means) -> Result<()> {
        let has_room = means.first_size.is_none() && means.spare_bytes >= FORTRESS_BYTES;
        for Claim { lines, .. } in self.claims.iter_mut().filter(|claim| has_room && !claim.lines.goal.prover_attacks())
        {
            if question.needs(lines.goal) {
                means.with_surroundings(|world| find_fortress(&question.position, lines, &mut self.search, world));
                question.learn_lines(lines);
            }
        }
        Ok(())
    }

    /// Forms an opinion that is good enough to choose a move by.
    pub fn think(&mut self, question: &mut Question, tables: &Tables) {
        let world = Surroundings { result: &|position| tables.result(position), ..Surroundings::NONE };
        self.think_for(20 * FIRST_NODES, question, world);
    }

    fn think_for(&mut self, nodes: usize, question: &mut Question, world: Surroundings) {
        let (moves, start) = (question.moves_in_play(), self.search.nodes);
        let margin = if question.options.all_moves { 2 * MATE } else { 3 * PAWN };
        question.set_opinions(&self.search.rank((&question.position, &moves), (nodes, margin), world));
        self.thought += (self.search.nodes - start).max(nodes / 2);
    }

    /// Looks at the positions that an attempt wants of a costly slice, and says whether there was such a slice.
    pub fn settle(&mut self, attempt: &mut Attempt, means: Means) -> Result<bool> {
        /// The nodes for doubting all the positions, and for proving them. More positions than this are not proved.
        const DOUBTING: usize = 30_000;
        const PROVING: usize = 40_000;
        const MOST_TO_PROVE: usize = 60;

        let Some((wanted, may_doubt)) = attempt.take_costly() else { return Ok(false) };
        let (game, start) = (&attempt.game, self.search.nodes);
        let positions = each_position(&game.horizon.shape(&wanted.slice), &wanted);
        let nodes = (DOUBTING / positions.len()).clamp(100, 3000);
        let doubted = positions.iter().filter(|(_, real)| may_doubt && self.doubts(game.goal, &real[0], nodes, means));
        let mut noted: Vec<_> = doubted.map(|(spot, _)| *spot).collect();
        let (mut spent, mut are_proved) = (self.search.nodes - start, false);
        if noted.is_empty() && positions.len() <= MOST_TO_PROVE {
            let (all, place): (Vec<_>, _) =
                (positions.iter().flat_map(|(_, real)| real).cloned().collect(), self.place_of(game.goal));
            let proof = self.claims[place].settle(
                &all,
                (&mut self.search, PROVING),
                Means { games: &[game], first_size: Some(8 * 64), ..means },
            )?;
            (are_proved, spent) = (proof.0, spent + proof.1);
            noted.extend(positions.iter().filter(|_| are_proved).map(|(spot, _)| *spot));
        }
        attempt.go_on(wanted, (&noted, are_proved), spent);
        Ok(true)
    }

    /// Whether the prover seems to miss his goal, after a search of about so many nodes.
    fn doubts(&mut self, goal: Goal, position: &Chess, nodes: usize, means: Means) -> bool {
        let floor = if goal.prover_attacks() { PAWN / 2 } else { -2 * PAWN };
        means.with_surroundings(|world| !self.search.gets(position, (goal.prover, floor), nodes, world))
    }
}
