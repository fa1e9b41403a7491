//! Numbers in a file. Reading returns `None` where the bytes run out or make no sense.

use std::ops::Range;

use xxhash_rust::xxh32::xxh32;

use crate::{Error, ErrorCode, Result, TableId};

pub fn checksum(bytes: &[u8]) -> u32 {
    xxh32(bytes, 0)
}

pub fn damaged(table: TableId, what: &str) -> Error {
    Error::new(ErrorCode::CorruptTable, format!("The table {table} is damaged: {what}.")).in_table(table)
}

/// Seven bits a byte, lowest first. The top bit says that more follow.
pub fn put_varint(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn varint(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..63).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    pub fn count(&mut self, most: usize) -> Option<usize> {
        self.varint()?.try_into().ok().filter(|&count| count <= most)
    }
}

/// A checksummed run of bytes in a file.
#[derive(Clone, Copy)]
pub struct Extent {
    pub start: usize,
    pub length: usize,
    pub checksum: u32,
}

impl Extent {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.length
    }

    /// A fuzzer would never get past a checksum, so its builds have none.
    pub fn check(&self, bytes: &[u8], table: TableId) -> Result<()> {
        if cfg!(fuzzing) || checksum(bytes) == self.checksum {
            Ok(())
        } else {
            Err(damaged(table, "a block fails its checksum"))
        }
    }
}
