//! Finds a row in a file, and checks and decodes its bytes.

use std::{borrow::Cow, ops::Range, sync::Arc};

use shakmaty::{Color, Square};

use super::bytes::{Extent, damaged};
use super::cells::Cells;
use super::coder::Decoder;
use super::header::{Block, Header, PREAMBLE_BYTES};
use super::model::Model;
use super::omissions::may_omit_a_side;
use crate::chess::{MoveKind, Placement, TableId};
use crate::rows::moves;
use crate::table::{Location, Stats};
use crate::{Error, ErrorCode, Result};

/// Gives any range of one file. The file need not be in memory.
pub type FileBytes<'a, 'b> = &'a dyn Fn(Range<usize>) -> Result<Cow<'b, [u8]>>;

/// Knows where the rows of one file lie. It asks for the ranges that it needs, so no caller has to know how much of a
/// file that is. In this version it is the header, all of it, since one checksum covers it.
pub struct Index(Header);

impl Index {
    pub fn read(table: TableId, file: FileBytes) -> Result<Index> {
        let named = |error: Error| Error::new(error.code, format!("{table}: {error}")).in_table(table);
        let length = Header::length(&file(0..PREAMBLE_BYTES)?).map_err(named)?;
        let header = Header::read(&file(0..length)?).map_err(named)?;
        if header.table != table {
            let message = format!("The file holds {} instead.", header.table);
            return Err(named(Error::new(ErrorCode::CorruptTable, message)));
        }
        Ok(Index(header))
    }

    pub fn of_file(file: &[u8]) -> Result<Index> {
        Header::of_file(file).map(Index)
    }

    pub fn table(&self) -> TableId {
        self.0.table
    }

    pub fn stats(&self) -> Stats {
        Stats::new(&self.0.census)
    }

    /// About how much memory this takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.0.blocks[..])
    }

    /// The block with this row, or `None` if the file rightly leaves out this side to move.
    pub fn find(&self, row: &Placement, turn: Color) -> Result<Option<&Block>> {
        if let Some(block) = self.0.block(*row, turn) {
            return Ok(Some(block));
        }
        // The reader now searches one ply, and that search must end at stored rows.
        let is_stored = |after: Placement| self.0.block(Location::of(after).placement, !turn).is_some();
        let quiet_moves = moves(row, turn, &|kind| kind == MoveKind::Quiet);
        if may_omit_a_side(self.table()) && quiet_moves.iter().all(|played| is_stored(played.to)) {
            Ok(None)
        } else {
            Err(damaged(self.table(), "a row is missing"))
        }
    }
}

impl Block {
    /// The model that the block's section was coded with.
    pub fn model(&self, table: TableId, file: FileBytes) -> Result<Model> {
        Model::read(&checked(table, file, self.model)?).ok_or_else(|| damaged(table, "a model cannot be read"))
    }

    pub fn bytes<'b>(&self, table: TableId, file: FileBytes<'_, 'b>) -> Result<Cow<'b, [u8]>> {
        checked(table, file, self.extent)
    }

    /// The row of this block that must be decoded before this one, if there is one.
    pub fn reference(&self, row: &Placement) -> Option<Placement> {
        self.rows.reference(last_square(row)).map(|square| self.rows.placement(square))
    }

    /// Decodes at least the first `words` of one row from the block's `bytes`, given as many of its
    /// [`reference`](Block::reference).
    pub fn decode(
        &self,
        table: TableId,
        row: &Placement,
        (bytes, model): (&[u8], &Model),
        reference: Option<Arc<Cells>>,
        words: usize,
    ) -> Result<Cells> {
        let coded = self.rows.find(bytes, last_square(row)).ok_or_else(|| damaged(table, "a block cannot be read"))?;
        Ok(Cells::read(&mut Decoder::new(model, coded), (*row, self.turn, table.metric), reference.as_deref(), words))
    }
}

fn last_square(row: &Placement) -> Square {
    row.men().last().expect("bare kings have no table").square()
}

fn checked<'b>(table: TableId, file: FileBytes<'_, 'b>, extent: Extent) -> Result<Cow<'b, [u8]>> {
    let bytes = file(extent.range())?;
    extent.check(&bytes, table)?;
    Ok(bytes)
}
