//! Finds and decodes the rows of table files.

use std::{borrow::Cow, ops::Range, sync::Arc};

use shakmaty::{Color, Square};

use super::bytes::{Extent, damaged};
use super::cells::Cells;
use super::coder::Decoder;
use super::header::{Block, Header};
use super::model::Model;
use crate::board::Placement;
use crate::cache::Cache;
use crate::ending::Location;
use crate::metric::MoveKind;
use crate::rows::moves;
use crate::{Metric, Result, TableId};

const CACHED_MODELS: usize = 96;

/// Where the bytes of tables come from.
pub trait Source {
    fn header(&mut self, table: TableId) -> Result<Arc<Header>>;
    fn bytes(&mut self, table: TableId, range: Range<usize>) -> Result<Cow<'_, [u8]>>;
}

pub struct StoredRows {
    rows: Cache<Cells>,
    /// By the first row of their section.
    models: Cache<Model>,
}

impl StoredRows {
    pub fn new(cached_rows: usize) -> StoredRows {
        StoredRows { rows: Cache::new(cached_rows), models: Cache::new(CACHED_MODELS) }
    }

    /// The cells of a row, or `None` if the table leaves out this side to move. `turn` is as the table has it.
    pub fn cells(
        &self,
        source: &mut dyn Source,
        at: &Location,
        turn: Color,
        metric: Metric,
    ) -> Result<Option<Arc<Cells>>> {
        if let Some(cells) = self.rows.get((at.placement, turn, metric)) {
            return Ok(Some(cells));
        }
        let header = source.header(at.ending.table(metric))?;
        let Some(block) = header.block(at.placement, turn) else {
            // Readers now search one ply, and that search must end at stored rows.
            let is_stored = |after: Placement| header.block(Location::of(after).placement, !turn).is_some();
            let quiet_moves = moves(&at.placement, turn, &|kind| kind == MoveKind::Quiet);
            let may_be_left_out =
                metric != Metric::Wdl && at.ending.is_plain() && quiet_moves.iter().all(|played| is_stored(played.to));
            return if may_be_left_out { Ok(None) } else { Err(damaged(header.table, "a row is missing")) };
        };
        // Both are asked for before either fails, so that one round fetches the two.
        let model = self.model(source, &header, block);
        let bytes = checked(source, header.table, block.extent)?;
        let last = at.placement.men().last().expect("bare kings have no table");
        self.decode(header.table, block, &bytes, &*model?, last.square()).map(Some)
    }

    fn model(&self, source: &mut dyn Source, header: &Header, block: &Block) -> Result<Arc<Model>> {
        self.models.get_or_make((block.section_start, block.turn, header.table.metric), || {
            let tree = checked(source, header.table, block.model)?;
            Model::read(&tree).ok_or_else(|| damaged(header.table, "a model cannot be read"))
        })
    }

    fn decode(&self, table: TableId, block: &Block, bytes: &[u8], model: &Model, square: Square) -> Result<Arc<Cells>> {
        let row: (Placement, Color, Metric) = (block.rows.placement(square), block.turn, table.metric);
        self.rows.get_or_make(row, || {
            let reference = block.rows.reference(square).map(|square| self.decode(table, block, bytes, model, square));
            let coded = block.rows.find(bytes, square).ok_or_else(|| damaged(table, "a block cannot be read"))?;
            Ok(Cells::code(&mut Decoder::new(model, coded), row, reference.transpose()?.as_deref(), None))
        })
    }
}

fn checked(source: &mut dyn Source, table: TableId, extent: Extent) -> Result<Cow<'_, [u8]>> {
    let bytes = source.bytes(table, extent.range())?;
    extent.check(&bytes, table)?;
    Ok(bytes)
}
