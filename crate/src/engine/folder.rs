//! The files of a folder of tables. `docs/storage.md` describes its layout.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{borrow::Cow, fs, ops::Range};

use serde::Deserialize;

use crate::format::Index;
use crate::storage::TableBytes;
use crate::{Error, ErrorCode, Result, TableId};

const FORMAT: &str = "endgame-tablebase";
const VERSION: u32 = 1;
const MOST_MANIFEST_BYTES: u64 = 32 << 20;
const MOST_TABLE_BYTES: usize = 512 << 20;

#[derive(Deserialize)]
struct Envelope {
    format: String,
    version: u32,
}

#[derive(Deserialize)]
struct Manifest {
    tables: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    table: String,
    parts: Vec<Part>,
}

#[derive(Deserialize)]
struct Part {
    hash: String,
    bytes: usize,
}

struct Table {
    /// The table's file is these, one after another.
    parts: Vec<Part>,
    bytes: usize,
    index: OnceLock<Arc<Index>>,
}

pub struct Folder {
    path: PathBuf,
    tables: BTreeMap<TableId, Table>,
}

impl Folder {
    /// Reads the list of tables, and nothing else yet.
    pub fn open(path: &Path) -> Result<Folder> {
        let list = path.join("manifest.json");
        let fail = |code, fault: &dyn std::fmt::Display| Error::new(code, format!("{} {fault}.", list.display()));
        let mut text = Vec::new();
        fs::File::open(&list)
            .and_then(|file| file.take(MOST_MANIFEST_BYTES).read_to_end(&mut text))
            .map_err(|error| fail(ErrorCode::MissingTable, &format!("cannot be read: {error}")))?;
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);

        let damaged = || fail(ErrorCode::CorruptTable, &"is not a list of endgame tables");
        match serde_json::from_slice(text) {
            Ok(Envelope { format, version: VERSION }) if format == FORMAT => {}
            Ok(Envelope { format, version }) if format == FORMAT && version > VERSION => {
                return Err(fail(ErrorCode::Unsupported, &"was written by a newer version of endgame-tablebase"));
            }
            _ => return Err(damaged()),
        }
        let mut tables = BTreeMap::new();
        for Entry { table, parts } in serde_json::from_slice::<Manifest>(text).map_err(|_| damaged())?.tables {
            // A hash becomes the name of a file, so nothing else may pass for one.
            let is_hash = |text: &str| text.len() == 64 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
            let bytes = parts.iter().fold(0, |sum: usize, part| sum.saturating_add(part.bytes));
            if bytes > MOST_TABLE_BYTES || !parts.iter().all(|part| is_hash(&part.hash)) {
                return Err(damaged());
            }
            // A newer version may have added tables whose names this one does not know.
            tables.extend(table.parse().map(|table: TableId| (table, Table { parts, bytes, index: OnceLock::new() })));
        }
        Ok(Folder { path: path.into(), tables })
    }

    pub fn tables(&self) -> impl Iterator<Item = TableId> {
        self.tables.keys().copied()
    }

    /// The whole file of a table.
    pub fn file(&self, table: TableId) -> Result<Vec<u8>> {
        Ok(self.bytes(table, 0..self.table(table)?.bytes)?.into_owned())
    }

    fn table(&self, table: TableId) -> Result<&Table> {
        self.tables.get(&table).ok_or_else(|| table.missing())
    }

    /// No file is held open, so there is no limit on how many tables a folder has.
    fn read(&self, part: &Part, offset: usize, into: &mut [u8]) -> io::Result<()> {
        let mut file = fs::File::open(self.path.join("parts").join(format!("{}.bin", part.hash)))?;
        file.seek(SeekFrom::Start(offset as u64))?;
        file.read_exact(into)
    }
}

impl TableBytes for Folder {
    fn bytes(&self, table: TableId, range: Range<usize>) -> Result<Cow<'_, [u8]>> {
        let failure = |error: io::Error| {
            let is_cut_short = error.kind() == io::ErrorKind::UnexpectedEof;
            let code = if is_cut_short { ErrorCode::CorruptTable } else { ErrorCode::MissingTable };
            Error::new(code, format!("The table {table} cannot be read: {error}.")).in_table(table)
        };
        let Table { parts, bytes, .. } = self.table(table)?;
        if range.end > *bytes {
            return Err(failure(io::ErrorKind::UnexpectedEof.into()));
        }
        let (mut read, mut start) = (vec![0; range.len()], 0);
        for part in parts {
            let shared = range.start.max(start)..range.end.min(start + part.bytes);
            if !shared.is_empty() {
                let into = &mut read[shared.start - range.start..][..shared.len()];
                self.read(part, shared.start - start, into).map_err(failure)?;
            }
            start += part.bytes;
        }
        Ok(Cow::Owned(read))
    }

    fn index(&self, table: TableId) -> Result<Arc<Index>> {
        let kept = &self.table(table)?.index;
        if let Some(index) = kept.get() {
            return Ok(index.clone());
        }
        let index = Index::read(table, &|range| self.bytes(table, range))?;
        Ok(kept.get_or_init(|| Arc::new(index)).clone())
    }
}
