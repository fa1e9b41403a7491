//! Solves the slices of one chain, giving the solver the value of every exit.

use std::{collections::BTreeMap, sync::Arc};

use shakmaty::{ByColor, Color};

use super::progress::{Meter, Phase};
use crate::board::{Kind, Placement};
use crate::format::Target;
use crate::metric::MoveKind;
use crate::rows::{Lookup, PROMOTIONS, Row, Scores, WordsOfRow, best_of, legal, moves};
use crate::solver::{Slice, Start, solve};
use crate::{Metric, Reader, Result, parallel};

/// Work on this many rows takes some milliseconds.
const REMINDER_ROWS: usize = 256;

/// The slices solved so far. Pushes are valued from these, and all other exits from finished tables.
pub struct Chain<'a> {
    reader: &'a Reader<'a>,
    metric: Metric,
    /// By their fixed men.
    solved: BTreeMap<Placement, Solved>,
}

struct Solved {
    rows: Vec<Placement>,
    scores: ByColor<Vec<Arc<Scores>>>,
    /// The best promotion of each row. Empty for a side that has none.
    promotions: ByColor<Vec<Scores>>,
}

/// Gives the positions of a row that count as drawn.
pub type Drawn<'a> = &'a (dyn Fn(&Placement, Color) -> Option<Row> + Sync);

impl<'a> Chain<'a> {
    pub fn new(reader: &'a Reader<'a>, metric: Metric) -> Chain<'a> {
        Chain { reader, metric, solved: BTreeMap::new() }
    }

    /// Solves one more slice, and returns its rows.
    pub fn solve(&mut self, fixed: Placement, free: &[Kind], drawn: Drawn, meter: &Meter) -> Result<&[Placement]> {
        let slice = Slice::new(fixed, free);
        let [white, black] = Color::ALL.map(|turn| self.promotions(&slice, fixed, turn, meter));
        let promotions = ByColor { white: white?, black: black? };
        let start = |number: usize, turn: Color| {
            if number % REMINDER_ROWS == REMINDER_ROWS - 1 {
                meter.remind(Phase::Solving);
            }
            let placement = &slice.rows()[number];
            let exits =
                self.best(placement, turn, self.metric, &|kind| kind != MoveKind::Quiet, promotions[turn].get(number))?;
            Ok(Start { legal: legal(placement, turn), exits, drawn: drawn(placement, turn) })
        };
        let mut solving = meter.open_ended(Phase::Solving);
        let mut on_ply = || {
            solving.step();
            if slice.rows().len() >= REMINDER_ROWS {
                meter.remind(Phase::Solving);
            }
        };
        let scores = solve(&slice, &start, &mut on_ply)?.map(|rows| rows.into_iter().map(Arc::new).collect());
        solving.finish();
        Ok(&self.solved.entry(fixed).or_insert(Solved { rows: slice.into_rows(), scores, promotions }).rows)
    }

    /// Keeps only what later pushes can reach: a double step from the slice after `latest`, with the other
    /// side to move.
    pub fn forget_unreachable(&mut self, latest: Placement) {
        self.solved.retain(|fixed, _| fixed.pushes_left() + 1 >= latest.pushes_left());
        for solved in self.solved.values_mut() {
            solved.promotions = ByColor::default();
            for turn in
                Color::ALL.into_iter().filter(|&turn| !latest.any(|man| man.kind().is_pawn() && man.color() != turn))
            {
                solved.scores[turn] = Vec::new();
            }
        }
    }

    /// What a file in `metric` must say about a solved row.
    pub fn target(&self, placement: &Placement, turn: Color, metric: Metric) -> Result<Target> {
        let scores = Arc::unwrap_or_clone(self.scores(placement, turn, metric)?);
        if metric != Metric::Wdl && scores.decisive().is_blank() {
            return Ok(Target { scores, searched: crate::rows::EMPTY });
        }
        let promotion = self.find(placement).and_then(|(solved, number)| solved.promotions[turn].get(number));
        let promotion = promotion.filter(|_| metric.is_searched(MoveKind::Promotion));
        let searched = self.best(placement, turn, metric, &|kind| metric.is_searched(kind), promotion)?;
        Ok(Target { searched: scores.same_as(&searched), scores })
    }

    /// The best move of the wanted kinds. Promotions are valued beforehand.
    fn best(
        &self,
        placement: &Placement,
        turn: Color,
        metric: Metric,
        wanted: &dyn Fn(MoveKind) -> bool,
        promotion: Option<&Scores>,
    ) -> Result<Scores> {
        let candidates = moves(placement, turn, &|kind| kind != MoveKind::Promotion && wanted(kind));
        let mut best = best_of(&candidates, turn, metric, self)?;
        promotion.into_iter().for_each(|promotion| best.raise_to(promotion));
        Ok(best)
    }

    /// One new piece at a time, so that only one large table need be unpacked at once.
    fn promotions(&self, slice: &Slice, fixed: Placement, turn: Color, meter: &Meter) -> Result<Vec<Scores>> {
        if !fixed.any(|man| man.is_about_to_promote() && man.color() == turn) {
            return Ok(Vec::new());
        }
        let mut best = vec![Scores::none(); slice.rows().len()];
        for role in PROMOTIONS {
            let raised = parallel::map(best.chunks_mut(64).zip(slice.rows().chunks(64)), |(best, rows)| {
                meter.remind(Phase::Solving);
                best.iter_mut().zip(rows).try_for_each(|(best, placement)| {
                    let mut candidates = moves(placement, turn, &|kind| kind == MoveKind::Promotion);
                    candidates.retain(|candidate| candidate.promotion == Some(role));
                    best_of(&candidates, turn, self.metric, self.reader).map(|value| best.raise_to(&value))
                })
            });
            raised.into_iter().collect::<Result<()>>()?;
        }
        Ok(best)
    }

    fn find(&self, placement: &Placement) -> Option<(&Solved, usize)> {
        let solved = self
            .solved
            .get(&placement.fixed_men())
            .filter(|solved| solved.rows[0].men().len() == placement.men().len())?;
        Some((solved, solved.rows.binary_search_by_key(&placement.key(), Placement::key).ok()?))
    }
}

impl Lookup for Chain<'_> {
    fn scores(&self, placement: &Placement, turn: Color, metric: Metric) -> Result<Arc<Scores>> {
        match self.find(placement) {
            Some((solved, number)) if metric == Metric::Wdl => Ok(Arc::new(solved.scores[turn][number].dtz_to_wdl())),
            Some((solved, number)) => Ok(solved.scores[turn][number].clone()),
            None => self.reader.scores(placement, turn, metric),
        }
    }
}
