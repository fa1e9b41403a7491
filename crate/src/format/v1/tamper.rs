//! Makes a wrong table that looks right, to show that the verifier catches it.

use std::sync::Arc;

use shakmaty::{ByColor, Chess, Color, Position};

use super::block::Rows;
use super::cells::Cells;
use super::header::{Header, assemble};
use super::section::{Chunk, Section, write_block};
use super::target::Target;
use crate::chess::{Placement, kings};
use crate::rows::{EMPTY, FULL, Row, Scores, legal};
use crate::table::Location;
use crate::{Metric, Result};

/// The same file, valid checksums and all, with another value stored for one position: −2 to 2 in WDL, and
/// otherwise plies without a sign. `None` if the table does not store that side to move.
#[doc(hidden)]
pub fn tamper(file: &[u8], position: &Chess, value: i32) -> Result<Option<Vec<u8>>> {
    let header = Header::of_file(file)?;
    let (table, metric) = (header.table, header.table.metric);
    let at = Location::of(Placement::of(position));
    let turn = at.symmetry.color(position.turn());
    let kings = at.kings(kings(position));
    let Some(changed) = header.block(at.placement, turn) else { return Ok(None) };

    let read = |range: std::ops::Range<usize>| Ok(file[range].into());
    let (model, bytes) = (changed.model(table, &read)?, changed.bytes(table, &read)?);
    let decode = |row: &Placement, reference| changed.decode(table, row, (&bytes, &model), reference, 64);
    let targets = |placement: &Placement| {
        let reference = changed.reference(placement).map(|row| decode(&row, None).map(Arc::new)).transpose()?;
        let mut scores = as_scores(&decode(placement, reference)?, &legal(placement, turn));
        if *placement == at.placement {
            let mut one = EMPTY;
            one[usize::from(kings.white)] = 1 << u32::from(kings.black);
            scores.retain(&one.map(|word| !word));
            scores.raise_to(&single(&one, metric, value));
        }
        Ok(Target { scores: Arc::new(scores), searched: EMPTY })
    };
    let rewritten = write_block(&changed.rows, turn, metric, &model, &targets)?;

    let mut blocks: Vec<_> = header.blocks.iter().collect();
    blocks.sort_by_key(|block| block.extent.start);
    let sections = blocks.chunk_by(|a, b| a.model.start == b.model.start).map(|blocks| {
        let bytes = |rows: Rows, turn: Color, old: &[u8]| {
            if (rows, turn) == (changed.rows, changed.turn) { rewritten.clone() } else { old.to_vec() }
        };
        Section {
            turn: blocks[0].turn,
            model: Chunk::new(file[blocks[0].model.range()].to_vec()),
            blocks: blocks
                .iter()
                .map(|block| (block.rows, Chunk::new(bytes(block.rows, block.turn, &file[block.extent.range()]))))
                .collect(),
        }
    });
    let census: &ByColor<_> = &header.census;
    Ok(Some(assemble(header.table, census, sections.collect()).concat()))
}

/// Distances are all taken for losses, which the codec keeps exactly.
fn as_scores(cells: &Cells, legal: &Row) -> Scores {
    match cells {
        Cells::Classes(classes) => classes.scores(legal),
        Cells::Distances(distances) => distances.scores(&Scores::new(legal, &EMPTY, &FULL)),
    }
}

fn single(position: &Row, metric: Metric, value: i32) -> Scores {
    let row = |is_set: bool| if is_set { FULL } else { EMPTY };
    match metric {
        Metric::Wdl => {
            Scores::with_distances(position, &row(value > 0), &row(value < 0), [row(value.abs() == 1)].into_iter())
        }
        _ => Scores::with_distances(position, &EMPTY, &FULL, (0..12).map(|bit| row(value >> bit & 1 == 1))),
    }
}
