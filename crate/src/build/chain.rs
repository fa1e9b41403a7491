//! Solves the slices of one chain, giving the solver the value of every exit.

use std::{collections::BTreeMap, sync::Arc};

use shakmaty::{ByColor, Color};

use super::progress::{Meter, Phase};
use crate::chess::MoveKind;
use crate::chess::Placement;
use crate::format::{Target, is_searched};
use crate::parallel::Threads;
use crate::rows::{Move, RowValues, Scores, WordsOfRow, best_of, legal, moves};
use crate::slices::SliceId;
use crate::solver::{Slice, SliceValues, Start, solve};
use crate::{Metric, Result, RowReader, parallel};

/// Work on this many rows takes some milliseconds.
const REMINDER_ROWS: usize = 256;

/// The slices solved so far. Pushes are valued from these, and all other exits from finished tables.
pub struct Chain<'a> {
    reader: &'a RowReader<'a>,
    metric: Metric,
    solved: BTreeMap<SliceId, Solved>,
}

struct Solved {
    rows: Vec<Placement>,
    /// `None` once no push can reach them.
    values: ByColor<Option<SliceValues>>,
    /// The best promotion of each row. Empty for a side that has none.
    promotions: ByColor<Vec<Scores>>,
}

impl<'a> Chain<'a> {
    pub fn new(reader: &'a RowReader<'a>, metric: Metric) -> Chain<'a> {
        Chain { reader, metric, solved: BTreeMap::new() }
    }

    /// Solves one more slice, and returns its rows.
    pub fn solve(&mut self, id: SliceId, meter: &Meter) -> Result<&[Placement]> {
        let slice = Slice::new(&id.shape(), Threads::All);
        let far = |kind| -> Result<ByColor<Vec<Scores>>> {
            let [white, black] = Color::ALL.map(|turn| self.far_exits(&slice, turn, kind, meter));
            Ok(ByColor { white: white?, black: black? })
        };
        let (promotions, without_rights) = (far(MoveKind::Promotion)?, far(MoveKind::GivesUpRight)?);
        let start = |number: usize, turn: Color| {
            if number % REMINDER_ROWS == REMINDER_ROWS - 1 {
                meter.remind(Phase::Solving);
            }
            let placement = &slice.rows()[number];
            let is_near = |kind| kind == MoveKind::Push || kind == MoveKind::Capture;
            let mut exits = self.best(placement, turn, self.metric, &is_near, promotions[turn].get(number))?;
            without_rights[turn].get(number).into_iter().for_each(|far| exits.raise_to(far));
            Ok(Start { legal: legal(placement, turn), exits })
        };
        let mut solving = meter.open_ended(Phase::Solving);
        let mut on_ply = || {
            solving.step();
            if slice.rows().len() >= REMINDER_ROWS {
                meter.remind(Phase::Solving);
            }
            Ok(())
        };
        let values = solve(&Color::ALL, &slice, &start, &mut on_ply)?.map(Some);
        solving.finish();
        Ok(&self.solved.entry(id).or_insert(Solved { rows: slice.into_rows(), values, promotions }).rows)
    }

    /// Keeps only what later pushes can reach: a double step from the slice after `latest`, with the other
    /// side to move.
    pub fn forget_unreachable(&mut self, latest: SliceId) {
        let latest = latest.men();
        self.solved.retain(|id, _| id.men().pushes_left() + 1 >= latest.pushes_left());
        for solved in self.solved.values_mut() {
            solved.promotions = ByColor::default();
            for turn in
                Color::ALL.into_iter().filter(|&turn| !latest.any(|man| man.kind().is_pawn() && man.color() != turn))
            {
                solved.values[turn] = None;
            }
        }
    }

    /// What a file in `metric` must say about a solved row.
    pub fn target(&self, placement: &Placement, turn: Color, metric: Metric) -> Result<Target> {
        let scores = self.scores(placement, turn, metric)?;
        if metric != Metric::Wdl && scores.decisive().is_blank() {
            return Ok(Target { scores, searched: crate::rows::EMPTY });
        }
        let promotion = self.find(placement).and_then(|(solved, number)| solved.promotions[turn].get(number));
        let promotion = promotion.filter(|_| is_searched(metric, MoveKind::Promotion));
        let searched = self.best(placement, turn, metric, &|kind| is_searched(metric, kind), promotion)?;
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

    /// The best exit of this kind in each row, for the kinds that lead into tables as large as this one. They are
    /// valued one man and square at a time, so that only a slice's worth of those tables is unpacked at once.
    fn far_exits(&self, slice: &Slice, turn: Color, kind: MoveKind, meter: &Meter) -> Result<Vec<Scores>> {
        let of_kind = |placement: &Placement| moves(placement, turn, &|other| other == kind);
        let arrival =
            |from: &Placement, played: &Move| played.to.men().iter().copied().find(|man| !from.men().contains(man));
        let fixed = slice.rows()[0].fixed_men();
        let mut arrivals: Vec<_> = of_kind(&fixed).iter().map(|played| arrival(&fixed, played)).collect();
        arrivals.dedup();
        let mut best = vec![Scores::none(); if arrivals.is_empty() { 0 } else { slice.rows().len() }];
        for wanted in arrivals {
            let raised = parallel::map(best.chunks_mut(64).zip(slice.rows().chunks(64)), |(best, rows)| {
                meter.remind(Phase::Solving);
                best.iter_mut().zip(rows).try_for_each(|(best, placement)| {
                    let mut candidates = of_kind(placement);
                    candidates.retain(|played| arrival(placement, played) == wanted);
                    best_of(&candidates, turn, self.metric, self.reader).map(|value| best.raise_to(&value))
                })
            });
            raised.into_iter().collect::<Result<()>>()?;
        }
        Ok(best)
    }

    fn find(&self, placement: &Placement) -> Option<(&Solved, usize)> {
        let solved = self.solved.get(&SliceId::of(placement))?;
        Some((solved, solved.rows.binary_search_by_key(&placement.key(), Placement::key).ok()?))
    }
}

impl RowValues for Chain<'_> {
    fn scores(&self, placement: &Placement, turn: Color, metric: Metric) -> Result<Arc<Scores>> {
        let Some((solved, number)) = self.find(placement) else { return self.reader.scores(placement, turn, metric) };
        let values = solved.values[turn].as_ref().expect("what a push can reach is kept");
        Ok(Arc::new(if metric == Metric::Wdl {
            values.wdl(number, placement)
        } else {
            values.scores(number, placement)
        }))
    }
}
