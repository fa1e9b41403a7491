//! From an ending to its files: solves the slices in order, and compresses each as soon as it can.

mod chain;
mod estimate;
mod inputs;
mod output;
mod progress;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use estimate::Estimate;
pub use progress::Phase;

use self::chain::Chain;
use self::output::write_rows;
use self::progress::Meter;
use crate::chess::Scope;
use crate::format::{Writer, slices_per_section};
use crate::slices::{SliceId, chains};
use crate::storage::RecentRows;
use crate::{Ending, Error, ErrorCode, Metric, Result, RowReader, TableFiles, TableId, parallel};

/// Solves an ending once and returns the files asked for: WDL, DTZ or both, or else DTM, or DTC.
/// `tables` must hold their [`inputs`](TableId::inputs).
///
/// `progress` gets the phase and the fraction of the whole build. It is called often, from any thread.
pub fn build(
    tables: &TableFiles,
    ending: Ending,
    metrics: &[Metric],
    progress: &(dyn Fn(Phase, f32) + Sync),
) -> Result<Vec<(TableId, Vec<u8>)>> {
    let files = build_in_pieces(tables, ending, metrics, progress)?;
    Ok(files.into_iter().map(|(table, pieces)| (table, pieces.concat())).collect())
}

impl TableFiles {
    /// Builds whatever is missing to read these tables.
    pub fn ensure(&mut self, tables: &[TableId]) -> Result<()> {
        let needed: Vec<_> = tables.iter().flat_map(|table| table.needs()).collect();
        for &table in &needed {
            if self.contains(table) {
                continue;
            }
            self.ensure(&table.inputs())?;
            let dtz = table.ending.table(Metric::Dtz);
            let with_dtz = table.metric == Metric::Wdl && needed.contains(&dtz) && !self.contains(dtz);
            let metrics = if with_dtz { &[Metric::Wdl, Metric::Dtz][..] } else { &[table.metric] };
            for (_, file) in build(self, table.ending, metrics, &|_, _| {})? {
                self.insert(file)?;
            }
        }
        Ok(())
    }
}

/// The same as [`build`], with each file in pieces. A WebAssembly memory would have to grow to hold a large file in
/// one piece, although there is room in its gaps.
pub(crate) fn build_in_pieces(
    tables: &TableFiles,
    ending: Ending,
    metrics: &[Metric],
    progress: &(dyn Fn(Phase, f32) + Sync),
) -> Result<Vec<(TableId, Vec<Vec<u8>>)>> {
    let metric = solved_metric(ending, metrics)?;
    if let Some(missing) = ending.table(metric).inputs().into_iter().find(|&input| !tables.contains(input)) {
        return Err(missing.missing());
    }
    let reader = if has_large_slices(ending) || ending.scope() != Scope::Whole {
        RowReader::new(tables)
    } else {
        RowReader::remembering(tables, if metric == Metric::Dtm { RecentRows::fewest() } else { RecentRows::few() })
    };
    let chains = chains(ending);
    let meter = Meter::new(chains.iter().map(Vec::len).sum(), progress);

    // Chains are independent. A few tasks each take one after another, and any idle thread helps within them.
    let next = AtomicUsize::new(0);
    let tasks = parallel::map(0..chains_at_once(ending, metric, parallel::threads()).min(chains.len()), |_| {
        let mut built = Vec::new();
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let Some(slices) = chains.get(number) else { return Ok(built) };
            built.push((number, build_chain(Chain::new(&reader, metric), ending, slices, metrics, &meter)?));
        }
    });
    let mut built: Vec<_> = tasks.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    built.sort_unstable_by_key(|(number, _)| *number);

    let mut writers: Vec<_> = metrics.iter().map(|&metric| Writer::new(ending.table(metric))).collect();
    for (_, parts) in built {
        writers.iter_mut().zip(parts).for_each(|(writer, part)| writer.append(part));
    }
    drop(reader);
    Ok(parallel::map(writers, Writer::into_pieces))
}

fn build_chain(
    mut chain: Chain,
    ending: Ending,
    slices: &[SliceId],
    metrics: &[Metric],
    meter: &Meter,
) -> Result<Vec<Writer>> {
    let mut writers: Vec<_> = metrics.iter().map(|&metric| Writer::new(ending.table(metric))).collect();
    for section in slices.chunks(slices_per_section(free_men(ending))) {
        let mut rows = Vec::new();
        for &slice in section {
            rows.extend_from_slice(chain.solve(slice, meter)?);
        }
        let share = section.len() as f32 / metrics.len() as f32;
        writers.iter_mut().try_for_each(|writer| write_rows(writer, &chain, &rows, share, meter))?;
        chain.forget_unreachable(section[section.len() - 1]);
    }
    Ok(writers)
}

fn solved_metric(ending: Ending, metrics: &[Metric]) -> Result<Metric> {
    let refuse = |message| Err(Error::new(ErrorCode::Unsupported, message));
    match metrics {
        _ if ending.men() == 2 => refuse("Two bare kings need no table."),
        [Metric::Wdl] | [Metric::Wdl, Metric::Dtz] | [Metric::Dtz, Metric::Wdl] => Ok(Metric::Dtz),
        [metric] => Ok(*metric),
        _ => refuse("One solve gives WDL and DTZ, or DTM, or DTC."),
    }
}

fn free_men(ending: Ending) -> usize {
    ending.lineup().filter(|man| !man.kind().is_fixed()).men().len()
}

fn has_large_slices(ending: Ending) -> bool {
    free_men(ending) >= 2
}

/// How many chains are under way at once. Each takes memory of its own.
fn chains_at_once(ending: Ending, metric: Metric, threads: usize) -> usize {
    let most = match (free_men(ending), metric) {
        (0, _) => 12,
        (1, Metric::Dtm | Metric::Dtc) => 3,
        (1, _) => 6,
        (_, Metric::Dtm) => 1,
        _ => 2,
    };
    threads.min(most)
}
