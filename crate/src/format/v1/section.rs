//! Compresses the blocks that share a model: count a sample, fit the model, write every row.

use shakmaty::{Bitboard, Color, Square};

use super::block::{self, Rows};
use super::bytes::checksum;
use super::cells::Cells;
use super::coder::Encoder;
use super::model::{Counts, Model};
use super::target::Target;
use crate::chess::Placement;
use crate::{Metric, Result, parallel};

/// The sample is counted in at most this many parts, whatever the number of threads: which free cells
/// a count picks depends on what it has seen before.
const SAMPLE_PARTS: usize = 16;

pub type Targets<'a> = &'a (dyn Fn(&Placement) -> Result<Target> + Sync);

/// Some rows of one side to move, compressed.
pub struct Section {
    pub(super) turn: Color,
    pub(super) model: Chunk,
    pub(super) blocks: Vec<(Rows, Chunk)>,
}

pub(super) struct Chunk {
    pub bytes: Vec<u8>,
    pub checksum: u32,
}

impl Chunk {
    pub fn new(bytes: Vec<u8>) -> Chunk {
        Chunk { checksum: checksum(&bytes), bytes }
    }
}

/// A model fitted to a sample of some rows.
pub struct Trial {
    turn: Color,
    metric: Metric,
    tree: Vec<u8>,
    /// What the sample would take.
    pub bits: u64,
}

impl Trial {
    pub fn new(rows: &[Placement], turn: Color, metric: Metric, targets: Targets) -> Result<Trial> {
        let blocks = blocks_of(rows.iter().copied());
        // Odd, so that the sample does not keep to some files.
        let sampling = (rows.len() / 300).min(23) | 1;
        let sample: Vec<_> = blocks.into_iter().skip(sampling / 2).step_by(sampling).collect();
        let parts = sample.chunks(sample.len().div_ceil((rows.len() / sampling / 100).clamp(1, SAMPLE_PARTS)).max(1));
        let counted = parallel::map(parts, |part| {
            let mut counts = Counts::new();
            for rows in part {
                code_block(rows, targets, |placement, reference, target| {
                    (Cells::write(&mut counts, (placement, turn, metric), reference, target), ())
                })?;
            }
            Ok(counts)
        });
        let mut counted = counted.into_iter();
        let mut counts = counted.next().unwrap_or_else(|| Ok(Counts::new()))?;
        counted.try_for_each(|more: Result<Counts>| more.map(|more| counts.add(&more)))?;
        let (tree, bits) = counts.fit(sampling);
        Ok(Trial { turn, metric, tree, bits })
    }

    /// Writes these rows with the fitted model. `on_rows` is told of each few that are done.
    pub fn compress(
        self,
        rows: impl Iterator<Item = Placement>,
        targets: Targets,
        on_rows: &(dyn Fn(usize) + Sync),
    ) -> Result<Section> {
        let model = Model::read(&self.tree).expect("a fitted tree is whole");
        let blocks = parallel::map(blocks_of(rows), |rows| {
            let bytes = write_block(&rows, self.turn, self.metric, &model, targets)?;
            on_rows(rows.squares.count());
            Ok((rows, Chunk::new(bytes)))
        });
        Ok(Section {
            turn: self.turn,
            model: Chunk::new(self.tree),
            blocks: blocks.into_iter().collect::<Result<_>>()?,
        })
    }
}

/// The bytes of one block.
pub(super) fn write_block(
    rows: &Rows,
    turn: Color,
    metric: Metric,
    model: &Model,
    targets: Targets,
) -> Result<Vec<u8>> {
    let coded = code_block(rows, targets, |placement, reference, target| {
        let mut bytes = Vec::with_capacity(1024);
        let mut encoder = Encoder::new(model, &mut bytes);
        let cells = Cells::write(&mut encoder, (placement, turn, metric), reference, target);
        encoder.finish();
        (cells, bytes)
    })?;
    Ok(block::join(&coded))
}

/// What `code` makes of each row, by square.
fn code_block<T>(
    rows: &Rows,
    targets: Targets,
    mut code: impl FnMut(Placement, Option<&Cells>, &Target) -> (Cells, T),
) -> Result<Vec<T>> {
    let mut made = [const { None }; 64];
    let mut code_at = |square: Square, reference: Option<&Cells>| -> Result<Cells> {
        let placement = rows.placement(square);
        let (cells, result) = code(placement, reference, &targets(&placement)?);
        made[usize::from(square)] = Some(result);
        Ok(cells)
    };
    for key in rows.squares.into_iter().filter(|&square| rows.reference(square).is_none()) {
        let reference = code_at(key, None)?;
        for square in rows.squares.into_iter().filter(|&square| rows.reference(square) == Some(key)) {
            code_at(square, Some(&reference))?;
        }
    }
    Ok(made.into_iter().flatten().collect())
}

fn blocks_of(rows: impl Iterator<Item = Placement>) -> Vec<Rows> {
    let mut singles: Vec<_> = rows.map(Rows::single).collect();
    singles.sort_unstable();
    let merge =
        |rows: &[Rows]| Rows { squares: rows.iter().fold(Bitboard::EMPTY, |all, row| all | row.squares), ..rows[0] };
    singles.chunk_by(|a, b| a.others == b.others).map(merge).collect()
}
