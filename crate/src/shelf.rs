//! Whole table files in memory.

use std::{borrow::Cow, collections::BTreeMap, ops::Range, sync::Arc};

use crate::format::{Header, Source};
use crate::{Metric, Result, TableId, build};

/// The files that builds and bulk reading work from. Clones share them.
#[derive(Clone, Default)]
pub struct Shelf(BTreeMap<TableId, (Arc<Header>, Arc<Vec<u8>>)>);

impl Shelf {
    /// Checks the file's header, and says which table it is. Blocks are checked as they are read.
    pub fn insert(&mut self, file: Vec<u8>) -> Result<TableId> {
        let header = Header::of_file(&file)?;
        let table = header.table;
        self.0.insert(table, (Arc::new(header), Arc::new(file)));
        Ok(table)
    }

    pub fn remove(&mut self, table: TableId) {
        self.0.remove(&table);
    }

    pub fn contains(&self, table: TableId) -> bool {
        self.0.contains_key(&table)
    }

    /// The bytes of a table, as they would be saved.
    pub fn file(&self, table: TableId) -> Option<&[u8]> {
        self.0.get(&table).map(|(_, file)| &file[..])
    }

    /// Builds whatever is missing to read these tables.
    pub fn ensure(&mut self, tables: &[TableId]) -> Result<()> {
        let needed: Vec<_> = tables.iter().flat_map(|table| table.needs()).collect();
        for &table in &needed {
            if self.contains(table) {
                continue;
            }
            self.ensure(&table.inputs())?;
            let dtz = table.ending.table(Metric::Dtz);
            let with_dtz = table.metric == Metric::Wdl && needed.contains(&dtz) && !self.contains(dtz);
            let metrics = if with_dtz { &[Metric::Wdl, Metric::Dtz][..] } else { &[table.metric] };
            for (_, file) in build(self, table.ending, metrics, &|_, _| {})? {
                self.insert(file)?;
            }
        }
        Ok(())
    }
}

impl Source for &Shelf {
    fn header(&mut self, table: TableId) -> Result<Arc<Header>> {
        self.0.get(&table).map(|(header, _)| header.clone()).ok_or_else(|| table.missing())
    }

    fn bytes(&mut self, table: TableId, range: Range<usize>) -> Result<Cow<'_, [u8]>> {
        self.file(table).and_then(|file| file.get(range)).map(Cow::Borrowed).ok_or_else(|| table.missing())
    }
}
