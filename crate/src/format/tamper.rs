//! Makes a wrong table that looks right, to show that the verifier catches it.

use shakmaty::{ByColor, Chess, Color, Position};

use super::block::{self, Rows};
use super::bytes::damaged;
use super::cells::{Cells, Target};
use super::coder::Encoder;
use super::header::{Header, assemble};
use super::model::Model;
use super::section::{Chunk, Section, code_block};
use super::stored::StoredRows;
use crate::board::Placement;
use crate::ending::Location;
use crate::rows::{EMPTY, FULL, Row, Scores, legal};
use crate::{Metric, Result, Shelf};

/// The same file, valid checksums and all, with another value stored for one position: −2 to 2 in WDL, and
/// otherwise plies without a sign. `None` if the table does not store that side to move.
#[doc(hidden)]
pub fn tamper(file: &[u8], position: &Chess, value: i32) -> Result<Option<Vec<u8>>> {
    let (header, mut shelf) = (Header::of_file(file)?, Shelf::default());
    let metric = shelf.insert(file.to_vec())?.metric;
    let at = Location::of(Placement::of(position));
    let turn = at.symmetry.color(position.turn());
    let kings = at.kings(crate::probe::kings(position));
    let Some(changed) = header.block(at.placement, turn) else { return Ok(None) };

    let stored = StoredRows::new(64);
    let targets = |placement: &Placement| {
        let cells = stored.cells(&mut &shelf, &Location { placement: *placement, ..at }, turn, metric)?;
        let mut scores =
            as_scores(&*cells.ok_or_else(|| damaged(header.table, "a row is missing"))?, &legal(placement, turn));
        if *placement == at.placement {
            let mut one = EMPTY;
            one[usize::from(kings.white)] = 1 << u32::from(kings.black);
            scores.retain(&one.map(|word| !word));
            scores.raise_to(&single(&one, metric, value));
        }
        Ok(Target { scores, searched: EMPTY })
    };
    let model =
        Model::read(&file[changed.model.range()]).ok_or_else(|| damaged(header.table, "a model cannot be read"))?;
    let rewritten = block::join(&code_block(&changed.rows, &targets, |placement, reference, target| {
        let mut encoder = Encoder::new(&model);
        (Cells::code(&mut encoder, (placement, turn, metric), reference, Some(target)), encoder.finish())
    })?);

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
            Scores::new(position, &row(value > 0), &row(value < 0)).with_plies([row(value.abs() == 1)].into_iter())
        }
        _ => Scores::new(position, &EMPTY, &FULL).with_plies((0..12).map(|bit| row(value >> bit & 1 == 1))),
    }
}
