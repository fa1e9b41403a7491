//! From an ending to its files: solves the slices in order, and compresses each as soon as it can.

mod chain;
mod output;
mod progress;
mod with_draws;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use progress::Phase;
pub use with_draws::solve_with_draws;

use self::chain::Chain;
use self::output::Output;
use self::progress::Meter;
use crate::board::Placement;
use crate::{Ending, Error, ErrorCode, Metric, Reader, Result, Shelf, TableId, parallel};

/// Solves an ending once and returns the files asked for: WDL, DTZ or both, or else DTM, or DTC.
/// The shelf must hold their [`inputs`](TableId::inputs).
///
/// `progress` gets the phase and the fraction of the whole build. It is called often, from any thread.
pub fn build(
    shelf: &Shelf,
    ending: Ending,
    metrics: &[Metric],
    progress: &(dyn Fn(Phase, f32) + Sync),
) -> Result<Vec<(TableId, Vec<u8>)>> {
    let files = build_in_pieces(shelf, ending, metrics, progress)?;
    Ok(files.into_iter().map(|(table, pieces)| (table, pieces.concat())).collect())
}

/// A WebAssembly memory would have to grow to hold a large file in one piece, although there is room in its gaps.
pub(crate) fn build_in_pieces(
    shelf: &Shelf,
    ending: Ending,
    metrics: &[Metric],
    progress: &(dyn Fn(Phase, f32) + Sync),
) -> Result<Vec<(TableId, Vec<Vec<u8>>)>> {
    let metric = solved_metric(ending, metrics)?;
    if let Some(missing) = ending.table(metric).inputs().into_iter().find(|&input| !shelf.contains(input)) {
        return Err(missing.missing());
    }
    let reader =
        if has_large_slices(ending) || !ending.is_plain() { Reader::new(shelf) } else { Reader::frugal(shelf) };
    let chains = ending.chains();
    let meter = Meter::new(chains.iter().map(Vec::len).sum(), progress);

    // Chains are independent. Each lane takes one after another, and any idle thread helps within them.
    let next = AtomicUsize::new(0);
    let lanes = parallel::map(0..lanes(ending, metric).min(chains.len()), |_| {
        let mut built = Vec::new();
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let Some(slices) = chains.get(number) else { return Ok(built) };
            built.push((number, build_chain(Chain::new(&reader, metric), ending, slices, metrics, &meter)?));
        }
    });
    let mut built: Vec<_> = lanes.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    built.sort_unstable_by_key(|(number, _)| *number);

    let mut outputs: Vec<_> = metrics.iter().map(|&metric| Output::new(ending.table(metric))).collect();
    for (_, parts) in built {
        outputs.iter_mut().zip(parts).for_each(|(output, part)| output.append(part));
    }
    drop(reader);
    Ok(parallel::map(outputs, Output::into_pieces))
}

fn build_chain(
    mut chain: Chain,
    ending: Ending,
    slices: &[Placement],
    metrics: &[Metric],
    meter: &Meter,
) -> Result<Vec<Output>> {
    let mut outputs: Vec<_> = metrics.iter().map(|&metric| Output::new(ending.table(metric))).collect();
    let free = ending.free_men();
    // Small slices share a section, since each section pays for a model of its own.
    for section in slices.chunks(if has_large_slices(ending) { 1 } else { slices.len() }) {
        let mut rows = Vec::new();
        for &fixed in section {
            rows.extend_from_slice(chain.solve(fixed, &free, &|_, _| None, meter)?);
        }
        let share = section.len() as f32 / metrics.len() as f32;
        outputs.iter_mut().try_for_each(|output| output.add(&chain, &rows, share, meter))?;
        chain.forget_unreachable(section[section.len() - 1]);
    }
    Ok(outputs)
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

fn has_large_slices(ending: Ending) -> bool {
    ending.free_men().len() >= 2
}

/// How many chains are under way at once. More would not fit in 512 MiB.
fn lanes(ending: Ending, metric: Metric) -> usize {
    let most = match (has_large_slices(ending), metric) {
        (true, Metric::Dtm) => 1,
        (true, Metric::Dtc) => 2,
        (true, _) | (false, Metric::Dtm) => 4,
        (false, _) => 12,
    };
    parallel::threads().min(most)
}
