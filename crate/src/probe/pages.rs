//! The pieces of files that a prober has been given, and those it lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::{borrow::Cow, ops::Range, sync::Arc};

use crate::format::{Header, PREAMBLE_BYTES, Source};
use crate::{Error, ErrorCode, Result, TableId};

/// Files are asked for in pages of this size. The last page of a file is shorter.
pub const PAGE_BYTES: usize = 64 * 1024;

/// About what a parsed header takes for each of its bytes.
const HEADER_GROWTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Want {
    pub table: TableId,
    pub page: u32,
}

struct Page {
    bytes: Vec<u8>,
    last_use: u64,
    /// Kept with a file's first page.
    header: Option<Arc<Header>>,
}

#[derive(Default)]
pub struct Pages {
    pages: BTreeMap<Want, Page>,
    wants: BTreeSet<Want>,
    uses: u64,
}

impl Pages {
    pub fn take_wants(&mut self) -> Vec<Want> {
        std::mem::take(&mut self.wants).into_iter().collect()
    }

    pub fn supply(&mut self, want: Want, bytes: Vec<u8>) {
        self.pages.insert(want, Page { bytes, last_use: self.uses, header: None });
    }

    pub fn forget(&mut self, table: TableId) {
        self.pages.retain(|want, _| want.table != table);
    }

    pub fn trim(&mut self, most_bytes: usize) {
        let size = |page: &Page| page.bytes.len() * if page.header.is_some() { 1 + HEADER_GROWTH } else { 1 };
        let mut held: usize = self.pages.values().map(size).sum();
        while held > most_bytes {
            let Some((&oldest, _)) = self.pages.iter().min_by_key(|(_, page)| page.last_use) else { break };
            held -= self.pages.remove(&oldest).as_ref().map_or(0, size);
        }
    }

    /// Notes that the page is in use, or else that it is wanted.
    fn touch(&mut self, want: Want) -> Option<&mut Page> {
        self.uses += 1;
        let page = self.pages.get_mut(&want);
        match page {
            Some(page) => {
                page.last_use = self.uses;
                Some(page)
            }
            None => {
                self.wants.insert(want);
                None
            }
        }
    }
}

fn lacking() -> Error {
    Error::new(ErrorCode::Lacking, "")
}

impl Source for Pages {
    fn header(&mut self, table: TableId) -> Result<Arc<Header>> {
        let first = Want { table, page: 0 };
        if let Some(header) = &self.touch(first).ok_or_else(lacking)?.header {
            return Ok(header.clone());
        }
        let named = |error: Error| Error::new(error.code, format!("{table}: {error}")).in_table(table);
        let length = Header::length(&self.bytes(table, 0..PREAMBLE_BYTES)?).map_err(named)?;
        let header = Arc::new(Header::read(&self.bytes(table, 0..length)?).map_err(named)?);
        if header.table != table {
            return Err(named(Error::new(
                ErrorCode::CorruptTable,
                format!("The file holds {} instead.", header.table),
            )));
        }
        self.touch(first).ok_or_else(lacking)?.header = Some(header.clone());
        Ok(header)
    }

    fn bytes(&mut self, table: TableId, range: Range<usize>) -> Result<Cow<'_, [u8]>> {
        let wants =
            (range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES)).map(|page| Want { table, page: page as u32 });
        if wants.clone().filter(|&want| self.touch(want).is_none()).count() > 0 {
            return Err(lacking());
        }
        let mut bytes = Cow::Borrowed(&[][..]);
        for want in wants {
            let start = want.page as usize * PAGE_BYTES;
            let within = range.start.saturating_sub(start)..(range.end - start).min(PAGE_BYTES);
            let cut_short = || {
                Error::new(ErrorCode::CorruptTable, format!("The table {table} is damaged: it is cut short."))
                    .in_table(table)
            };
            let piece = self.pages[&want].bytes.get(within).ok_or_else(cut_short)?;
            if bytes.is_empty() { bytes = Cow::Borrowed(piece) } else { bytes.to_mut().extend_from_slice(piece) }
        }
        Ok(bytes)
    }
}
