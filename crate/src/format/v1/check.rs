//! Checks the header and every checksum of a file.

use super::bytes::{Extent, damaged};
use super::header::{Header, PREAMBLE_BYTES};
use crate::{Result, TableId};

/// Checks a whole file, and says which table it is.
pub fn check_file(file: &[u8]) -> Result<TableId> {
    let mut check = FileCheck::default();
    file.chunks(4 << 20).try_for_each(|piece| check.add(piece))?;
    check.finish()
}

/// Checks a file that comes a piece at a time, and holds only the bytes of the block that is not complete yet.
#[derive(Default)]
pub struct FileCheck {
    /// The table, once the header is in, and the models and blocks that are still to come.
    contents: Option<(TableId, Vec<Extent>)>,
    file_length: usize,
    /// Where in the file `held` starts.
    start: usize,
    held: Vec<u8>,
}

impl FileCheck {
    pub fn add(&mut self, piece: &[u8]) -> Result<()> {
        self.held.extend_from_slice(piece);
        if self.contents.is_none()
            && self.held.len() >= PREAMBLE_BYTES
            && self.held.len() >= Header::length(&self.held)?
        {
            let header = Header::read(&self.held)?;
            let mut extents: Vec<_> = header.blocks.iter().map(|block| block.model).collect();
            extents.dedup_by_key(|model| model.start);
            extents.extend(header.blocks.iter().map(|block| block.extent));
            self.contents = Some((header.table, extents));
            self.file_length = header.file_length;
        }
        let Some((table, extents)) = &mut self.contents else { return Ok(()) };
        let end = self.start + self.held.len();
        for extent in extents.iter().filter(|extent| extent.range().end <= end) {
            extent.check(&self.held[extent.start - self.start..][..extent.length], *table)?;
        }
        extents.retain(|extent| extent.range().end > end);
        let next = extents.iter().map(|extent| extent.start).fold(end, usize::min);
        self.held.drain(..next - self.start);
        self.start = next;
        Ok(())
    }

    /// Says which table the file is.
    pub fn finish(&self) -> Result<TableId> {
        match self.contents {
            // The file is shorter than its header, and reading that says so.
            None => Header::read(&self.held).map(|header| header.table),
            Some((table, _)) if self.start + self.held.len() == self.file_length => Ok(table),
            Some((table, _)) => Err(damaged(table, "it has the wrong length")),
        }
    }
}
