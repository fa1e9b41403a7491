//! Whole table files in memory.

use std::{borrow::Cow, collections::BTreeMap, ops::Range, sync::Arc};

use super::bytes::TableBytes;
use crate::format::Index;
use crate::{Result, TableId};

/// The files that builds and bulk reading work from. Clones share them.
#[derive(Clone, Default)]
pub struct TableFiles(BTreeMap<TableId, (Arc<Index>, Arc<Vec<u8>>)>);

impl TableFiles {
    /// Checks the file's header, and says which table it is. Blocks are checked as they are read.
    pub fn insert(&mut self, file: Vec<u8>) -> Result<TableId> {
        let index = Index::of_file(&file)?;
        let table = index.table();
        self.0.insert(table, (Arc::new(index), Arc::new(file)));
        Ok(table)
    }

    pub fn remove(&mut self, table: TableId) {
        self.0.remove(&table);
    }

    pub fn contains(&self, table: TableId) -> bool {
        self.0.contains_key(&table)
    }

    /// Each table that is here, with the length of its file.
    pub(crate) fn list(&self) -> impl Iterator<Item = (TableId, usize)> {
        self.0.iter().map(|(&table, (_, file))| (table, file.len()))
    }

    /// The bytes of a table, as they would be saved.
    pub fn file(&self, table: TableId) -> Option<&[u8]> {
        self.0.get(&table).map(|(_, file)| &file[..])
    }
}

impl TableBytes for TableFiles {
    fn bytes(&self, table: TableId, range: Range<usize>) -> Result<Cow<'_, [u8]>> {
        self.file(table).and_then(|file| file.get(range)).map(Cow::Borrowed).ok_or_else(|| table.missing())
    }

    fn index(&self, table: TableId) -> Result<Arc<Index>> {
        self.0.get(&table).map(|(index, _)| index.clone()).ok_or_else(|| table.missing())
    }
}
