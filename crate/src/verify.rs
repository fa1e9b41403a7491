//! Checks that every value follows from the values after each legal move.
//!
//! The moves are shakmaty's and the values come through the prober, so nothing here is shared with the solver.
//! If every position passes, the table is right: a distance falls by one with each best move, down to a mate or
//! to a smaller table. WDL alone proves nothing, since a cycle of false wins is consistent, so it goes with DTZ.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Chess, Color, Move, Position, Square};

use crate::chess::after;
use crate::notation::write_fen;
use crate::{Ending, Metric, Placement, Prober, Result, TableFiles, TableId, Wdl, parallel};

/// A report lists this many mismatches, and counts the rest.
const LISTED: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct VerifyOptions {
    /// WDL and DTZ stand for each other: they are only checked together.
    pub metrics: Vec<Metric>,
    /// How many positions to draw at random. With none, the whole table is checked.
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
    /// The metrics of all of those, each once.
    pub metrics: Vec<Metric>,
}

impl Verification {
    fn add_metric(&mut self, metric: Metric) {
        if !self.metrics.contains(&metric) {
            self.metrics.push(metric);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Mismatch {
    pub fen: String,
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
            table.add_with_needs(&mut tables);
        }
    }
    // A position with an en passant right is checked along with the one before it.
    for later in ending.after_en_passant_offers() {
        tables_to_verify(later, options).into_iter().for_each(|table| table.add_with_needs(&mut tables));
    }
    tables
}

/// Checks an ending on all threads. `progress` gets the fraction done, from any thread.
/// The report depends on the seed, and not on the number of threads.
pub fn verify(
    tables: &TableFiles,
    ending: Ending,
    options: &VerifyOptions,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Verification> {
    let jobs: Vec<Job> = match options.sample {
        None => ending.placements().into_iter().map(Job::Whole).collect(),
        Some(sample) => {
            // Decoding the rows around a placement costs as much as checking a thousand of its positions,
            // so a sample takes many king squares from each.
            let each = (4 * sample.isqrt()).max(1);
            let job = |index| Job::Sample { count: each.min(sample - index * each), seeks_en_passant: index % 8 == 1 };
            (0..sample.div_ceil(each)).map(job).collect()
        }
    };

    let metrics = options.distances();
    let done = AtomicUsize::new(0);
    let mut rng = fastrand::Rng::with_seed(options.seed);
    let reports = parallel::map(jobs.iter().map(|job| (job, rng.fork())), |(job, mut rng)| {
        let mut checker = Checker { prober: Prober::over(tables), metrics: &metrics, report: Verification::default() };
        job.positions(ending, &mut rng).iter().try_for_each(|position| checker.check(position))?;
        progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / jobs.len() as f32);
        Ok(checker.report)
    });

    let mut total = Verification::default();
    for report in reports {
        let report: Verification = report?;
        total.positions += report.positions;
        total.errors += report.errors;
        total.mismatches.extend(report.mismatches.into_iter().take(LISTED - total.mismatches.len()));
        report.metrics.into_iter().for_each(|metric| total.add_metric(metric));
    }
    Ok(total)
}

/// One thread's share of the work.
enum Job {
    Whole(Placement),
    /// This many positions, from as few random placements as hold them. Chance alone would rarely bring
    /// up en passant, so some jobs seek it out.
    Sample {
        count: u32,
        seeks_en_passant: bool,
    },
}

impl Job {
    fn positions(&self, ending: Ending, rng: &mut fastrand::Rng) -> Vec<Chess> {
        let (count, seeks_en_passant) = match *self {
            Job::Whole(placement) => return legal_positions(&placement),
            Job::Sample { count, seeks_en_passant } => (count as usize, seeks_en_passant && ending.has_pawns()),
        };
        let mut positions = Vec::new();
        while positions.len() < count {
            let tries = if seeks_en_passant { 2000 } else { 0 };
            let sought = (0..tries).map(|_| ending.random_position(rng)).find(can_allow_en_passant);
            let mut more = legal_positions(&Placement::of(&sought.unwrap_or_else(|| ending.random_position(rng))));
            rng.shuffle(&mut more);
            positions.extend(more.into_iter().take(count - positions.len()));
        }
        positions
    }
}

fn can_allow_en_passant(position: &Chess) -> bool {
    position.legal_moves().into_iter().any(|play| after(position, play).legal_ep_square().is_some())
}

/// Both kings anywhere, and either side to move.
fn legal_positions(placement: &Placement) -> Vec<Chess> {
    let kings = Square::ALL.into_iter().flat_map(|white| Square::ALL.map(|black| ByColor { white, black }));
    kings.flat_map(|kings| Color::ALL.map(|turn| placement.position(kings, turn))).flatten().collect()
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
            self.report.add_metric(metric);
            if self.report.mismatches.len() < LISTED {
                self.report.mismatches.push(Mismatch { fen: write_fen(position), metric, stored, expected });
            }
        }
    }
}
