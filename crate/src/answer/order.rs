//! Values every legal move and puts the best first.

use shakmaty::{Chess, Move, Position};

use super::{Category, ProbeOptions, Values, category::FIFTY_MOVES, verdict::Value};
use crate::chess::after;
use crate::probe::gather;
use crate::{Metric, Result};

/// The scores of two neighbouring classes are this far apart, which is more than any distance.
const CLASS: i32 = 10_000;

/// A legal move with the value of the position after it.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub play: Move,
    pub after: Chess,
    pub value: Value,
    pub score: i32,
}

/// A position's value, and its moves from best to worst.
pub(super) struct Ranking {
    pub value: Value,
    pub candidates: Vec<Candidate>,
}

impl Ranking {
    /// The moves are ordered by the distances that `order` asks for.
    pub fn of(
        values: &mut dyn Values,
        position: &Chess,
        options: &ProbeOptions,
        order: &ProbeOptions,
    ) -> Result<Ranking> {
        // If the position itself is refused, stop here. Looking at its captures would ask for their tables in vain.
        let value = match Value::of_root(values, position, options) {
            Err(error) if error.code != crate::ErrorCode::Lacking => return Err(error),
            value => value,
        };
        let candidates = gather(position.legal_moves().into_iter().map(|play| {
            let after = after(position, play);
            let value = Value::of(values, &after, position.halfmoves(), options)?;
            Ok(Candidate { play, after, value, score: 0 })
        }));
        let (mut value, mut candidates) = (value?, candidates?);

        let (metric, tie_break) = ordering_metrics(&value, position.halfmoves(), order);
        if metric == Metric::Dtz && order.metrics.iter().any(|&metric| metric != Metric::Wdl) {
            let quiet = candidates.iter_mut().filter(|candidate| !candidate.play.is_zeroing());
            gather(quiet.map(|candidate| candidate.value.load_dtz(values, &candidate.after)))?;
        }

        // A move with an unknown result may be the best, so only a move that cannot be bettered comes before it.
        let best_possible = match value.category {
            Category::Unknown if options.rule50 && position.halfmoves() >= FIFTY_MOVES => Category::CursedWin,
            Category::Unknown => Category::Win,
            known => known.max(Category::Draw),
        };
        let group = |outcome: Category| (outcome >= best_possible, outcome == Category::Unknown);

        candidates.iter_mut().for_each(|candidate| candidate.score = candidate.score_by(metric));
        let sorted = best_first(candidates, |candidate| {
            (group(candidate.outcome()), candidate.score, candidate.score_by(tie_break), candidate.preference())
        });
        // Where the tables leave the position's own result open, its best move may settle it.
        let is_open = matches!(value.category, Category::Unknown | Category::SyzygyWin | Category::SyzygyLoss);
        if let Some(best) = sorted.first().filter(|best| is_open && best.outcome() != Category::Unknown) {
            value.category = best.outcome();
        }
        Ok(Ranking { value, candidates: sorted })
    }

    /// 2 for a best move, 1 for one that keeps the result, 0 for one that gives some of it away.
    /// `None` where that depends on a move whose result is unknown.
    pub fn rank(&self, candidate: &Candidate) -> Option<u8> {
        let is_known = |candidate: &&Candidate| candidate.outcome() != Category::Unknown;
        let best = self.candidates.iter().find(is_known).filter(|_| is_known(&candidate))?;
        if candidate.outcome() < best.outcome() {
            return Some(0);
        }
        let is_settled = [Category::Win, self.value.category].contains(&best.outcome())
            || self.candidates.iter().all(|candidate| is_known(&candidate));
        is_settled.then_some(if candidate.score == best.score { 2 } else { 1 })
    }
}

/// Puts the highest key first, and keeps the order of equals. A few dozen moves need nothing faster than insertion, which
/// is far less code for a browser to load than a general sort.
pub(super) fn best_first<T, Key: Ord>(moves: Vec<T>, key: impl Fn(&T) -> Key) -> Vec<T> {
    let (mut sorted, mut keys) = (Vec::with_capacity(moves.len()), Vec::with_capacity(moves.len()));
    for played in moves {
        let key = key(&played);
        let place = keys.partition_point(|other| *other >= key);
        keys.insert(place, key);
        sorted.insert(place, played);
    }
    sorted
}

/// The metric that orders the moves of one class, and the one that breaks its ties.
fn ordering_metrics(value: &Value, clock: u32, options: &ProbeOptions) -> (Metric, Metric) {
    let [dtz, dtm, dtc] = [Metric::Dtz, Metric::Dtm, Metric::Dtc].map(|metric| options.asks(metric));
    let is_alone = [dtz, dtm, dtc].into_iter().filter(|&asked| asked).count() == 1;
    if dtm && value.dtm.is_some() && (is_alone || !options.rule50 || value.mates_in_time(clock)) {
        (Metric::Dtm, Metric::Dtm)
    } else if dtc && value.dtc.is_some() && is_alone {
        (Metric::Dtc, Metric::Dtc)
    } else if dtm {
        (Metric::Dtz, Metric::Dtm)
    } else {
        (Metric::Dtz, if dtc { Metric::Dtc } else { Metric::Dtz })
    }
}

impl Candidate {
    /// The result for the side that plays the move.
    pub fn outcome(&self) -> Category {
        -self.value.category
    }

    /// The score of the result, moved towards zero by the distance, so that the winner hurries and the loser holds out.
    fn score_by(&self, metric: Metric) -> i32 {
        let plies = self.distance(metric).map_or(CLASS - 1, |plies| plies.min(CLASS - 1));
        let class = |steps: i32| steps.signum() * ((steps.abs() + 1) * CLASS - plies);
        match self.outcome() {
            Category::Win => class(3),
            Category::SyzygyWin => class(2),
            Category::CursedWin => class(1),
            Category::Draw => 0,
            Category::Unknown => -1,
            Category::BlessedLoss => class(-1),
            Category::SyzygyLoss => class(-2),
            Category::Loss => class(-3),
        }
    }

    /// The distance by way of this move, if it is known. Mate counts 0, and so comes before any capture.
    pub fn distance(&self, metric: Metric) -> Option<i32> {
        let (ends_the_count, distance) = match metric {
            Metric::Wdl | Metric::Dtz => (self.play.is_zeroing(), self.value.dtz),
            Metric::Dtm => (false, self.value.dtm),
            Metric::Dtc => (is_conversion(self.play), self.value.dtc),
        };
        match distance {
            _ if self.value.mated => Some(0),
            _ if ends_the_count => Some(1),
            distance => distance.map(|distance| 1 + distance.plies.abs()),
        }
    }

    /// Among equals the winner takes, the loser does not, and in a draw the game is kept alive.
    fn preference(&self) -> i32 {
        let captures = i32::from(self.play.is_capture());
        match self.outcome() {
            outcome if outcome.is_winning() => captures,
            Category::Draw if self.play.is_capture() => -4,
            Category::Draw if self.play.is_promotion() => -3,
            Category::Draw if self.after.is_stalemate() => -2,
            Category::Draw if !self.after.capture_moves().is_empty() => -1,
            _ => -captures,
        }
    }
}

/// Whether a move changes the material.
pub(super) fn is_conversion(play: Move) -> bool {
    play.is_capture() || play.is_promotion()
}
