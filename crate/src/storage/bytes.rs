//! Where the bytes of tables come from.

use std::{borrow::Cow, ops::Range, panic::RefUnwindSafe, sync::Arc};

use crate::format::Index;
use crate::{Result, TableId};

/// A set of table files that many threads can read at once.
pub trait TableBytes: Sync + RefUnwindSafe {
    fn bytes(&self, table: TableId, range: Range<usize>) -> Result<Cow<'_, [u8]>>;

    /// The index of the file. It is asked for often, so it should be kept once it has been read.
    fn index(&self, table: TableId) -> Result<Arc<Index>>;
}
