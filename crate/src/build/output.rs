//! Hands solved rows to the writer of a file.

use shakmaty::Color;

use super::chain::Chain;
use super::progress::{Meter, Phase};
use crate::chess::Placement;
use crate::format::Writer;
use crate::rows::RowValues;
use crate::table::Census;
use crate::{Metric, Result, parallel};

/// Compresses solved rows and counts them for the statistics. That is `share` slices' worth of progress.
pub fn write_rows(writer: &mut Writer, chain: &Chain, rows: &[Placement], share: f32, meter: &Meter) -> Result<()> {
    let metric = writer.table.metric;
    let on_progress = |fraction| meter.advance(Phase::Compressing, share * fraction);
    writer.add(rows, &|row, turn| chain.target(row, turn, metric), &on_progress)?;
    if metric == Metric::Wdl {
        return Ok(());
    }
    for turn in Color::ALL {
        let counted = parallel::map(rows.chunks(128), |rows| -> Result<Census> {
            meter.remind(Phase::Compressing);
            let mut census = Census::default();
            census.add_rows(rows.iter().map(|row| Ok((*row, chain.scores(row, turn, metric)?))))?;
            Ok(census)
        });
        counted.into_iter().try_for_each(|census| census.map(|census| writer.census[turn].add(&census)))?;
    }
    Ok(())
}
