//! The pieces of files that a prober has been given, and those that it lacks.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{borrow::Cow, ops::Range};

use super::bytes::TableBytes;
use crate::format::Index;
use crate::{Error, ErrorCode, Result, TableId};

/// Files are asked for in pages of this size. The last page of a file is shorter.
pub const PAGE_BYTES: usize = 64 * 1024;

/// One page of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Want {
    pub table: TableId,
    pub page: u32,
}

/// A page has 64 pieces, and may be held in part. That keeps down what is read over a network.
const PIECE_BYTES: usize = PAGE_BYTES / 64;

/// The pages that a range of a file touches, each with a bit for every piece that it touches there.
fn pieces_of(table: TableId, range: &Range<usize>) -> impl Iterator<Item = (Want, u64)> + use<> {
    let (first, end) = (range.start / PIECE_BYTES, range.end.div_ceil(PIECE_BYTES));
    let below = |piece: usize| 1u64.unbounded_shl(piece.min(64) as u32).wrapping_sub(1);
    (first / 64..end.div_ceil(64)).map(move |page| {
        (Want { table, page: page as u32 }, below(end - 64 * page) & !below(first.saturating_sub(64 * page)))
    })
}

#[derive(Default)]
struct Page {
    bytes: Vec<u8>,
    /// A bit for each piece that has been supplied.
    pieces: u64,
    last_use: AtomicU64,
    /// The file's index is kept with its first page.
    index: OnceLock<Arc<Index>>,
}

/// Reading a page that is not here fails with [`ErrorCode::Lacking`], and notes that the page is wanted.
#[derive(Default)]
pub struct Pages {
    pages: BTreeMap<Want, Page>,
    wants: Mutex<BTreeMap<Want, u64>>,
    uses: AtomicU64,
}

impl Pages {
    pub fn take_wants(&mut self) -> Vec<Want> {
        self.take_wanted_pieces().into_keys().collect()
    }

    pub fn supply(&mut self, want: Want, bytes: Vec<u8>) {
        let last_use = self.uses.load(Relaxed).into();
        self.pages.insert(want, Page { bytes, pieces: u64::MAX, last_use, index: OnceLock::new() });
    }

    /// The same wants as ranges of bytes, rounded out to whole pieces. None spans two pages.
    pub fn take_wanted_ranges(&mut self) -> Vec<(TableId, Range<usize>)> {
        let mut ranges = Vec::new();
        for (Want { table, page }, mut pieces) in self.take_wanted_pieces() {
            let offset = |piece: u32| page as usize * PAGE_BYTES + piece as usize * PIECE_BYTES;
            while pieces != 0 {
                let first = pieces.trailing_zeros();
                let end = first + (pieces >> first).trailing_ones();
                ranges.push((table, offset(first)..offset(end)));
                pieces &= u64::MAX.unbounded_shl(end);
            }
        }
        ranges
    }

    /// Supplies a range of whole pieces. Where the file ends within the range, `bytes` is shorter than it.
    pub fn supply_range(&mut self, table: TableId, range: Range<usize>, mut bytes: &[u8]) {
        for (want, pieces) in pieces_of(table, &range) {
            let page = self.pages.entry(want).or_default();
            let start = pieces.trailing_zeros() as usize * PIECE_BYTES;
            let (here, rest) = bytes.split_at(bytes.len().min(PAGE_BYTES - start));
            if !here.is_empty() {
                page.bytes.resize(page.bytes.len().max(start + here.len()), 0);
                page.bytes[start..][..here.len()].copy_from_slice(here);
            }
            page.pieces |= pieces;
            page.last_use = self.uses.load(Relaxed).into();
            bytes = rest;
        }
    }

    pub fn forget(&mut self, table: TableId) {
        self.pages.retain(|want, _| want.table != table);
    }

    /// Drops the least recently used pages until the rest fit.
    pub fn trim(&mut self, most_bytes: usize) {
        let size = |page: &Page| page.bytes.len() + page.index.get().map_or(0, |index| index.bytes());
        let mut held: usize = self.pages.values().map(size).sum();
        while held > most_bytes {
            let Some((&oldest, _)) = self.pages.iter().min_by_key(|(_, page)| page.last_use.load(Relaxed)) else {
                break;
            };
            held -= self.pages.remove(&oldest).as_ref().map_or(0, size);
        }
    }

    fn take_wanted_pieces(&mut self) -> BTreeMap<Want, u64> {
        std::mem::take(self.wants.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    /// Notes that these pieces of a page are in use, or else that they are wanted.
    fn touch(&self, want: Want, pieces: u64) -> Result<&Page> {
        let page = self.pages.get(&want);
        let lacking = pieces & !page.map_or(0, |page| page.pieces);
        let Some(page) = page.filter(|_| lacking == 0) else {
            *self.wants.lock().unwrap_or_else(PoisonError::into_inner).entry(want).or_default() |= lacking;
            return Err(Error::new(ErrorCode::Lacking, ""));
        };
        page.last_use.store(self.uses.fetch_add(1, Relaxed) + 1, Relaxed);
        Ok(page)
    }
}

impl TableBytes for Pages {
    fn bytes(&self, table: TableId, range: Range<usize>) -> Result<Cow<'_, [u8]>> {
        // Every page is touched before a lacking one fails the read, so that they are all wanted together.
        let numbers = range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES);
        let pages: Vec<_> = pieces_of(table, &range).map(|(want, pieces)| self.touch(want, pieces)).collect();
        let pages = pages.into_iter().collect::<Result<Vec<_>>>()?;
        let mut bytes = Cow::Borrowed(&[][..]);
        for (number, page) in numbers.zip(pages) {
            let start = number * PAGE_BYTES;
            let within = range.start.saturating_sub(start)..(range.end - start).min(PAGE_BYTES);
            let cut_short = || {
                Error::new(ErrorCode::CorruptTable, format!("The table {table} is damaged: it is cut short."))
                    .in_table(table)
            };
            let piece = page.bytes.get(within).ok_or_else(cut_short)?;
            if bytes.is_empty() { bytes = Cow::Borrowed(piece) } else { bytes.to_mut().extend_from_slice(piece) }
        }
        Ok(bytes)
    }

    fn index(&self, table: TableId) -> Result<Arc<Index>> {
        let kept = &self.touch(Want { table, page: 0 }, 1)?.index;
        if let Some(index) = kept.get() {
            return Ok(index.clone());
        }
        let index = Index::read(table, &|range| self.bytes(table, range))?;
        Ok(kept.get_or_init(|| Arc::new(index)).clone())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_range_is_read_once_its_wants_are_supplied(reads in prop::collection::vec((0..200_000usize, 1..70_000usize), 1..6)) {
            let table: TableId = "KQvK.wdl".parse().unwrap();
            let file: Vec<u8> = (0..200_123u32).map(|i| (i % 251 + 1) as u8).collect();
            let mut pages = Pages::default();
            for (start, length) in reads {
                let range = start..(start + length).min(file.len());
                drop(pages.bytes(table, range.clone()));
                let wanted = pages.take_wanted_ranges();
                prop_assert!(wanted.iter().map(|(_, range)| range.len()).sum::<usize>() < length + 2 * PIECE_BYTES);
                for (_, want) in wanted {
                    pages.supply_range(table, want.clone(), &file[want.start..want.end.min(file.len())]);
                }
                prop_assert_eq!(&*pages.bytes(table, range.clone()).unwrap(), &file[range]);
            }
        }
    }
}
