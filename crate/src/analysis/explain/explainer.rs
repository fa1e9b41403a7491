//! Gets the results that an explanation asks for, from tables or from a prover.

use shakmaty::{Chess, Color, Position, Rank, Square};

use super::agenda::{Agenda, Batch};
use super::facts::Facts;
use super::kings::passed;
use super::topics::Topics;
use super::{ExplainOptions, Explanation, Results, Topic, whether_won};
use crate::answer::{ProbeOptions, Values, verdict};
use crate::chess::{after, has_only_pawns, kings};
use crate::probe::gather;
use crate::prove::{Bounds, Prover, SolveOptions, Stopped};
use crate::{Result, Wdl};

/// The diagrams of a pawn ending get as much work as its own proof took, and at least so many rows. What they
/// leave open has a king deep behind the other side's pawns, and is a race that ends with queens on the board.
const LEAST_WORK_FOR_DIAGRAMS: usize = 3000;
/// A step of the prover counts for so many rows on top of those that it solves, since the forward search solves none.
const WORK_OF_A_STEP: usize = 4;
/// It also goes over all the positions of its question, and so many of them take as long as a row.
const POSITIONS_A_ROW: usize = 40;

pub struct Explainer {
    options: ExplainOptions,
    topics: Topics,
    facts: Facts,
    agenda: Agenda,
    turn: Option<Turn>,
    /// The work that has gone into the position's own result, and into the diagrams, in rows.
    own_work: usize,
    diagram_work: usize,
}

/// What the prover is at work on.
struct Turn {
    topic: Topic,
    batch: Batch,
    steps: usize,
    /// The work that it may take.
    patience: usize,
}

impl Explainer {
    pub fn new(position: &Chess, options: &ExplainOptions) -> Explainer {
        Explainer {
            options: options.clone(),
            topics: Topics::new(position, &options.topics, options.moves.clone()),
            facts: Facts::default(),
            agenda: Agenda::default(),
            turn: None,
            own_work: 0,
            diagram_work: 0,
        }
    }

    /// All that is proved so far.
    pub fn explanation(&self) -> &Explanation {
        &self.topics.explanation
    }

    /// Learns all that the rules and the tables say.
    pub fn look_up(&mut self, values: &mut dyn Values) -> Result<()> {
        let options = ProbeOptions { metrics: Vec::new(), rule50: self.options.rule50, partial: true };
        for topic in self.explanation().unfinished.clone() {
            let mut learn = |facts: &mut Facts, (position, _): (Chess, _)| {
                Ok(facts.learn(&position, verdict(values, &position, &options)?.category.bounds()))
            };
            // What one answer shows may raise another question.
            loop {
                let wanted = self.topics.write(topic, &mut self.facts);
                if !gather(wanted.into_iter().map(|wanted| learn(&mut self.facts, wanted)))?.contains(&true) {
                    break;
                }
            }
            // The diagrams have the same men as the position, so the tables that lack the one lack the others too.
            if self.explanation().unfinished.contains(&Topic::Result) {
                break;
            }
        }
        Ok(())
    }

    /// Has the prover do some milliseconds of work, or one large slice, and says whether there is more to do.
    pub fn step(&mut self, prover: &mut Prover, is_time_up: &(dyn Fn() -> bool + Sync)) -> Result<bool> {
        let Some(mut turn) = self.turn.take() else { return self.ask(prover, is_time_up()) };
        turn.steps += 1;
        let has_more = prover.step(is_time_up)?;
        let work = prover.rows_solved() + turn.steps * (WORK_OF_A_STEP + turn.batch.positions.len() / POSITIONS_A_ROW);
        if has_more && work < turn.patience {
            self.turn = Some(turn);
            return Ok(true);
        }
        self.learn(prover, &turn.batch);
        self.agenda.put_off(&turn.batch, !has_more);
        self.own_work += if turn.topic == Topic::Result { work } else { 0 };
        self.diagram_work += if turn.topic >= Topic::Zones { work } else { 0 };
        self.topics.explanation.stopped = prover.stopped().or(self.explanation().stopped);
        Ok(true)
    }

    /// Puts the next question to the prover, and says whether there may be another.
    fn ask(&mut self, prover: &mut Prover, is_time_up: bool) -> Result<bool> {
        let (attackers, left) = (self.attackers(), self.work_left());
        let mut later = None;
        for topic in self.explanation().unfinished.clone() {
            let wanted = self.topics.write(topic, &mut self.facts);
            if is_time_up || (topic >= Topic::Zones && left == 0) {
                continue;
            }
            let is_urgent = |(position, winner): &(Chess, Color)| {
                topic < Topic::Zones || (attackers.contains(winner) && is_defending(position, *winner))
            };
            let (first, rest): (Vec<_>, Vec<_>) = wanted.into_iter().partition(is_urgent);
            if let Some(batch) = self.agenda.next(first) {
                return self.start(prover, topic, batch).map(|()| true);
            }
            later = later.or_else(|| Some((topic, self.agenda.next(rest)?)));
        }
        if let Some((topic, batch)) = later {
            return self.start(prover, topic, batch).map(|()| true);
        } else if !is_time_up && self.agenda.begin_again() {
            return Ok(true);
        }
        let explanation = &mut self.topics.explanation;
        let why = if is_time_up { Stopped::Time } else { explanation.stopped.unwrap_or(Stopped::TooComplex) };
        explanation.stopped = explanation.incomplete.then_some(why);
        Ok(false)
    }

    /// The sides whose wins the diagrams show first: any that wins with either side to move, or else both.
    fn attackers(&mut self) -> Vec<Color> {
        let positions = [Some(self.topics.position.clone()), passed(&self.topics.position)];
        let mut wins =
            |side| positions.iter().flatten().any(|position| self.facts.known(position, side).least == Wdl::Win);
        let winners: Vec<_> = Color::ALL.into_iter().filter(|&side| wins(side)).collect();
        if winners.is_empty() { Color::ALL.into() } else { winners }
    }

    /// The rows that the diagrams may still take.
    fn work_left(&self) -> usize {
        if self.options.thorough || !has_only_pawns(&self.topics.position) {
            return usize::MAX;
        }
        LEAST_WORK_FOR_DIAGRAMS.max(self.own_work).saturating_sub(self.diagram_work)
    }

    fn start(&mut self, prover: &mut Prover, topic: Topic, batch: Batch) -> Result<()> {
        let ExplainOptions { rule50, memory_bytes, .. } = self.options;
        let within =
            if topic == Topic::Result { Bounds::WIDEST } else { whether_won(&batch.positions[0], batch.winner) };
        let options = SolveOptions { all_moves: false, within, rule50, memory_bytes, ..SolveOptions::default() };
        match &batch.positions[..] {
            // One position has the help of the forward search.
            [position] => prover.start(position, &options)?,
            positions => prover.start_each(positions, &options)?,
        }
        // The slices of earlier questions often answer most of it, and the rest is then put as a smaller one.
        if !self.learn(prover, &batch) {
            let patience = match topic {
                Topic::Result => usize::MAX,
                Topic::Zugzwang | Topic::Mistakes => self.agenda.patience(self.own_work),
                _ => self.agenda.patience(self.own_work).min(self.work_left()),
            };
            self.turn = Some(Turn { topic, batch, steps: 0, patience });
        }
        Ok(())
    }

    /// Takes over what the prover has shown, and says whether any of it was news.
    fn learn(&mut self, prover: &Prover, batch: &Batch) -> bool {
        let proved = match &batch.positions[..] {
            [position] => {
                for proved in prover.moves() {
                    self.facts.learn(&after(position, proved.played), proved.bounds.opposite());
                }
                vec![prover.bounds()]
            }
            _ => prover.each_bounds(),
        };
        batch.positions.iter().zip(proved).filter(|(position, bounds)| self.facts.learn(position, *bounds)).count() > 0
    }
}

/// Whether the other king stands before the attacker's king and pawns, as it does in a book's diagram.
fn is_defending(position: &Chess, attacker: Color) -> bool {
    let rank = |square: Square| attacker.relative_rank(square.rank());
    let (kings, pawns) = (kings(position).map(rank), position.board().by_piece(attacker.pawn()));
    kings[!attacker] >= kings[attacker] && pawns.into_iter().all(|pawn| rank(pawn).min(Rank::Sixth) < kings[!attacker])
}
