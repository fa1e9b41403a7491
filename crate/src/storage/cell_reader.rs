//! Decodes the rows of table files, and remembers the recent ones.

use std::sync::Arc;

use shakmaty::Color;

use super::bytes::TableBytes;
use super::cache::Cache;
use crate::chess::Placement;
use crate::format::{Block, Cells, Model};
use crate::table::Location;
use crate::{Metric, Result, TableId};

const CACHED_MODELS: usize = 96;

pub struct CellReader {
    rows: Cache<Cells>,
    /// By the first row of their section.
    models: Cache<Model>,
}

impl CellReader {
    pub fn new(cached_rows: usize) -> CellReader {
        CellReader { rows: Cache::new(cached_rows), models: Cache::new(CACHED_MODELS) }
    }

    /// At least the first `words` of the cells of a row, or `None` if the table leaves out this side to move. `turn` is
    /// as the table has it.
    pub fn cells(
        &self,
        tables: &dyn TableBytes,
        at: &Location,
        (turn, metric): (Color, Metric),
        words: usize,
    ) -> Result<Option<Arc<Cells>>> {
        if let Some(cells) = self.rows.get((at.placement, turn, metric)).filter(|cells| cells.words() >= words) {
            return Ok(Some(cells));
        }
        let table = at.ending.table(metric);
        let index = tables.index(table)?;
        let Some(block) = index.find(&at.placement, turn)? else { return Ok(None) };
        // Both are asked for before either fails, so that one round fetches the two.
        let file = |range| tables.bytes(table, range);
        let model = self.models.get_or_make((block.section_start, turn, metric), || block.model(table, &file));
        let bytes = block.bytes(table, &file)?;
        self.decode(table, block, &at.placement, (&bytes, &*model?), words).map(Some)
    }

    fn decode(
        &self,
        table: TableId,
        block: &Block,
        row: &Placement,
        coded: (&[u8], &Model),
        words: usize,
    ) -> Result<Arc<Cells>> {
        let key = (*row, block.turn, table.metric);
        let words = match self.rows.get(key) {
            Some(cells) if cells.words() >= words => return Ok(cells),
            // Decoding starts again from the first word, so a row that is needed twice is then decoded whole.
            Some(_) => 64,
            None => words,
        };
        let reference = block.reference(row).map(|reference| self.decode(table, block, &reference, coded, words));
        let cells = Arc::new(block.decode(table, row, coded, reference.transpose()?, words)?);
        self.rows.insert(key, cells.clone());
        Ok(cells)
    }
}
