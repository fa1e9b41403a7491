//! Table files. `docs/format.md` describes the bytes.

mod block;
mod bytes;
mod cells;
mod classes;
mod coder;
mod distances;
mod header;
mod lanes;
mod model;
mod section;
mod stored;
mod tamper;

pub(crate) use cells::{Cells, Target};
pub(crate) use header::{Header, PREAMBLE_BYTES, assemble};
pub(crate) use section::{Section, Trial};
pub(crate) use stored::{Source, StoredRows};
pub use tamper::tamper;

use crate::{Result, TableId};

/// Checks the header and every checksum of a whole file, and says which table it is.
pub fn check_file(file: &[u8]) -> Result<TableId> {
    let header = Header::of_file(file)?;
    let mut models: Vec<_> = header.blocks.iter().map(|block| block.model).collect();
    models.dedup_by_key(|model| model.start);
    let extents = models.into_iter().chain(header.blocks.iter().map(|block| block.extent));
    let checked = crate::parallel::map(extents, |extent| extent.check(&file[extent.range()], header.table));
    checked.into_iter().collect::<Result<()>>()?;
    Ok(header.table)
}
