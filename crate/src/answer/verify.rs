//! Checks that every value follows from the values after each legal move.
//!
//! The moves are shakmaty's and the values come through the prober, so nothing here is shared with the solver.
//! If every position passes, the table is right: a distance falls by one with each best move, down to a mate or
//! to a smaller table. WDL alone proves nothing, since a cycle of false wins is consistent, so it goes with DTZ.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Chess, Color, Move, Position, Square};

use super::{fen::after, probe::add_needs, write_fen};
use crate::{Ending, Metric, Placement, Prober, Result, Shelf, TableId, Wdl, parallel};

/// A report lists this many mismatches, and counts the rest.
const LISTED: usize = 10;
/// Both kings anywhere, and either side to move.
const PER_PLACEMENT: u32 = 64 * 64 * 2;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct VerifyOptions {
    /// WDL and DTZ stand for each other: they are only checked together.
    pub metrics: Vec<Metric>,
    /// About how many positions to draw at random. With none, the whole table is checked.
    pub sample: Option<u32>,
    pub seed: u64,
}

impl Default for VerifyOptions {
    fn default() -> VerifyOptions {
        VerifyOptions { metrics: vec![Metric::Dtz], sample: None, seed: 0 }
    }
}

impl VerifyOptions {
    fn distances(&self) -> Vec<Metric> {
        let asks = |metric| self.metrics.contains(&metric);
        let implies_dtz = asks(Metric::Wdl) || self.metrics.is_empty();
        let all = [Metric::Dtz, Metric::Dtm, Metric::Dtc].into_iter();
        all.filter(|&metric| asks(metric) || (metric == Metric::Dtz && implies_dtz)).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Verification {
    /// How many positions were checked, each in every metric.
    pub positions: u64,
    /// How many values did not follow from their moves.
    pub errors: u64,
    /// The first ten of those. A wrong value also shows in the positions one move before it.
    pub mismatches: Vec<Mismatch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Mismatch {
    pub fen: String,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "'wdl' | 'dtz' | 'dtm' | 'dtc'"))]
    pub metric: Metric,
    /// Signed plies, or -2 to 2 in WDL.
    pub stored: i32,
    /// What the moves give.
    pub expected: i32,
}

/// The tables that [`verify`] reads: the ending's own, and those that its moves lead into.
pub fn tables_to_verify(ending: Ending, options: &VerifyOptions) -> Vec<TableId> {
    let mut tables = Vec::new();
    for table in options.distances().into_iter().map(|metric| ending.table(metric)) {
        for table in [table].into_iter().chain(table.inputs()) {
            add_needs(&mut tables, table);
        }
    }
    tables
}

/// Checks an ending on all threads. `progress` gets the fraction done, from any thread.
/// The report depends on the seed, and not on the number of threads.
pub fn verify(
    shelf: &Shelf,
    ending: Ending,
    options: &VerifyOptions,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Verification> {
    let mut rng = fastrand::Rng::with_seed(options.seed);
    let (placements, each) = match options.sample {
        None => (ending.placements(), PER_PLACEMENT),
        Some(sample) => {
            // The prober decodes all king squares of a placement at once, so more of them cost little.
            let each = sample.isqrt().clamp(1, 512);
            ((0..sample.div_ceil(each)).map(|_| Placement::of(&ending.random_position(&mut rng))).collect(), each)
        }
    };

    let metrics = options.distances();
    let done = AtomicUsize::new(0);
    let jobs = placements.iter().map(|placement| (placement, rng.fork()));
    let reports = parallel::map(jobs, |(placement, mut rng)| {
        let mut checker = Checker { prober: Prober::over(shelf), metrics: &metrics, report: Verification::default() };
        positions(placement, &mut rng).take(each as usize).try_for_each(|position| checker.check(&position))?;
        progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / placements.len() as f32);
        Ok(checker.report)
    });

    let mut total = Verification::default();
    for report in reports {
        let report: Verification = report?;
        total.positions += report.positions;
        total.errors += report.errors;
        total.mismatches.extend(report.mismatches.into_iter().take(LISTED - total.mismatches.len()));
    }
    Ok(total)
}

/// Every legal position of a placement once, in random order.
fn positions(placement: &Placement, rng: &mut fastrand::Rng) -> impl Iterator<Item = Chess> {
    let mut order: Vec<u32> = (0..PER_PLACEMENT).collect();
    rng.shuffle(&mut order);
    order.into_iter().filter_map(|index| {
        let kings = ByColor { white: Square::new(index % 64), black: Square::new(index / 64 % 64) };
        placement.position(kings, Color::from_white(index < 64 * 64))
    })
}

struct Checker<'a> {
    prober: Prober,
    metrics: &'a [Metric],
    report: Verification,
}

impl Checker<'_> {
    fn check(&mut self, position: &Chess) -> Result<()> {
        self.report.positions += 1;
        let mut moves = Vec::new();
        for play in position.legal_moves() {
            let next = after(position, play);
            // No table holds a position with an en passant right, so this is where those get checked.
            if next.legal_ep_square().is_some() {
                self.check(&next)?;
            }
            moves.push((play, self.prober.wdl(&next)?, next));
        }

        // Only the moves with the best result can decide a distance.
        let without_moves = if position.is_check() { -1 } else { 0 };
        let sign = moves.iter().map(|(_, wdl, _)| -(*wdl as i32).signum()).max().unwrap_or(without_moves);
        moves.retain(|(_, wdl, _)| sign != 0 && -(*wdl as i32).signum() == sign);

        let stored = self.prober.wdl(position)? as i32;
        if stored.signum() != sign {
            self.compare(position, Metric::Wdl, stored, 2 * sign);
            return Ok(());
        }
        for &metric in self.metrics {
            let mut best: Option<i32> = None;
            for (play, wdl, next) in &moves {
                let plies = self.cost(*play, *wdl, next, metric)?;
                best = Some(best.map_or(plies, |best| if sign > 0 { best.min(plies) } else { best.max(plies) }));
            }
            let plies = best.unwrap_or(0);
            if metric == Metric::Dtz {
                self.compare(position, Metric::Wdl, stored, if plies <= 100 { 2 * sign } else { sign });
            }
            let distance = self.prober.distance(position, metric)?;
            self.compare(position, metric, distance, sign * plies);
        }
        Ok(())
    }

    /// The distance by way of one move, straight from the metric's definition.
    fn cost(&mut self, play: Move, wdl: Wdl, next: &Chess, metric: Metric) -> Result<i32> {
        Ok(match metric {
            Metric::Dtz if play.is_zeroing() && matches!(wdl, Wdl::Win | Wdl::Loss) => 1,
            Metric::Dtz if play.is_zeroing() => 101,
            Metric::Dtc if play.is_capture() || play.is_promotion() => 1,
            _ => 1 + self.prober.distance(next, metric)?.abs(),
        })
    }

    fn compare(&mut self, position: &Chess, metric: Metric, stored: i32, expected: i32) {
        if stored != expected {
            self.report.errors += 1;
            if self.report.mismatches.len() < LISTED {
                self.report.mismatches.push(Mismatch { fen: write_fen(position), metric, stored, expected });
            }
        }
    }
}
