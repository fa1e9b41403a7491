//! The start of a file: what it is, its statistics, and where its blocks lie.

use shakmaty::{Bitboard, ByColor, Color, Square};

use super::block::Rows;
use super::bytes::{Cursor, Extent, checksum, damaged, put_varint};
use super::section::{Chunk, Section};
use crate::chess::{Man, Placement};
use crate::table::{Bucket, Census, Example};
use crate::{Error, ErrorCode, Result, TableId};

const MAGIC: [u8; 4] = *b"EGTB";
const VERSION: u16 = 1;
/// The magic, the version and its complement, and the length and checksum of the rest of the header.
pub const PREAMBLE_BYTES: usize = 16;
const LONGEST_HEADER: usize = 4 << 20;
const LONGEST_FILE: usize = 1 << 30;
const LONGEST_DISTANCE: usize = 4095;

pub struct Header {
    pub table: TableId,
    pub census: ByColor<Census>,
    /// Sorted by side to move and rows.
    pub(super) blocks: Vec<Block>,
    pub(super) file_length: usize,
}

/// Where some rows lie in a file.
pub struct Block {
    pub turn: Color,
    pub(super) rows: Rows,
    pub(super) extent: Extent,
    pub(super) model: Extent,
    /// The first row of its section.
    pub section_start: Placement,
}

impl Block {
    fn key(&self) -> (bool, u64) {
        (self.turn.is_black(), self.rows.others.key())
    }
}

/// The whole file, in pieces: the header, and then each section.
pub fn assemble(table: TableId, census: &ByColor<Census>, sections: Vec<Section>) -> Vec<Vec<u8>> {
    let name = table.to_string();
    let mut body = vec![name.len() as u8];
    body.extend(name.bytes());
    census.iter().for_each(|census| put_census(&mut body, census));
    put_varint(&mut body, sections.len() as u64);
    for section in &sections {
        body.push(u8::from(section.turn.is_black()));
        put_extent(&mut body, &section.model);
        put_varint(&mut body, section.blocks.len() as u64);
        for (rows, chunk) in &section.blocks {
            put_squares(&mut body, &rows.others);
            body.extend(rows.squares.0.to_le_bytes());
            put_extent(&mut body, chunk);
        }
    }
    let versions = [VERSION, !VERSION].map(u16::to_le_bytes);
    let sums = [body.len() as u32, checksum(&body)].map(u32::to_le_bytes);
    let header = [&MAGIC, versions.as_flattened(), sums.as_flattened(), &body].concat();
    let joined = |section: Section| {
        let chunks = [&section.model].into_iter().chain(section.blocks.iter().map(|(_, chunk)| chunk));
        chunks.map(|chunk| &chunk.bytes[..]).collect::<Vec<_>>().concat()
    };
    [header].into_iter().chain(sections.into_iter().map(joined)).collect()
}

fn put_extent(out: &mut Vec<u8>, chunk: &Chunk) {
    put_varint(out, chunk.bytes.len() as u64);
    out.extend(chunk.checksum.to_le_bytes());
}

fn put_squares(out: &mut Vec<u8>, placement: &Placement) {
    out.extend(placement.men().iter().map(|man| u8::from(man.square())));
}

fn put_census(out: &mut Vec<u8>, census: &Census) {
    put_varint(out, census.drawn_eighths / 8);
    for buckets in &census.decisive {
        put_varint(out, buckets.len() as u64);
        for bucket in buckets {
            put_varint(out, (bucket.eighths / 8) << 1 | u64::from(bucket.example.is_some()));
            if let Some(Example { placement, kings }) = bucket.example {
                out.extend([kings.white, kings.black].map(u8::from));
                put_squares(out, &placement);
            }
        }
    }
}

fn unreadable(what: &str) -> Error {
    Error::new(ErrorCode::CorruptTable, format!("The table file cannot be read: {what}."))
}

impl Header {
    /// How many bytes the header has, from the first few of them.
    pub fn length(start: &[u8]) -> Result<usize> {
        let preamble = start.first_chunk::<PREAMBLE_BYTES>().filter(|bytes| bytes.starts_with(&MAGIC));
        let &[_, _, _, _, v0, v1, c0, c1, l0, l1, l2, l3, ..] =
            preamble.ok_or_else(|| unreadable("it does not begin as one"))?;
        let (version, length) = (u16::from_le_bytes([v0, v1]), u32::from_le_bytes([l0, l1, l2, l3]) as usize);
        let is_intact = version == !u16::from_le_bytes([c0, c1]);
        if is_intact && version > VERSION {
            let message = format!(
                "The table has format version {version}, and this program reads up to {VERSION}. Upgrade endgame-tablebase to use it."
            );
            Err(Error::new(ErrorCode::Unsupported, message))
        } else if is_intact && version == VERSION && length <= LONGEST_HEADER {
            Ok(PREAMBLE_BYTES + length)
        } else {
            Err(unreadable("its header is damaged"))
        }
    }

    /// Reads the header from bytes that start with all of it.
    pub fn read(start: &[u8]) -> Result<Header> {
        let body = start.get(PREAMBLE_BYTES..Header::length(start)?).ok_or_else(|| unreadable("it is cut short"))?;
        let is_intact = cfg!(fuzzing) || start[PREAMBLE_BYTES - 4..PREAMBLE_BYTES] == checksum(body).to_le_bytes();
        let mut reader = Body { cursor: Cursor(body), end: PREAMBLE_BYTES + body.len() };
        is_intact.then(|| reader.header()).flatten().ok_or_else(|| unreadable("its header is damaged"))
    }

    pub fn of_file(file: &[u8]) -> Result<Header> {
        let header = Header::read(file)?;
        if header.file_length == file.len() {
            Ok(header)
        } else {
            Err(damaged(header.table, "it has the wrong length"))
        }
    }

    /// The block with this row, unless the table leaves out this side to move.
    pub(super) fn block(&self, placement: Placement, turn: Color) -> Option<&Block> {
        let row = Rows::single(placement);
        let key = (turn.is_black(), row.others.key());
        let first = self.blocks.partition_point(|block| block.key() < key);
        let mut candidates = self.blocks[first..].iter().take_while(|block| block.key() == key);
        candidates.find(|block| block.rows.squares.intersects(row.squares))
    }
}

/// Every list grows only as its items are read, so no count in the file sizes an allocation.
struct Body<'a> {
    cursor: Cursor<'a>,
    /// Where the next extent starts.
    end: usize,
}

impl Body<'_> {
    fn header(&mut self) -> Option<Header> {
        let name = self.cursor.byte().and_then(|length| self.cursor.take(length.into()))?;
        let table: TableId = std::str::from_utf8(name).ok()?.parse().ok()?;
        let lineup = table.ending.lineup();
        let (&last, others) = lineup.men().split_last()?;
        let census = ByColor { white: self.census(lineup.men())?, black: self.census(lineup.men())? };
        let mut blocks = Vec::new();
        for _ in 0..self.cursor.count(LONGEST_HEADER)? {
            let turn = Color::from_white(self.cursor.count(1)? == 0);
            let (model, mut first_row) = (self.extent()?, None);
            for _ in 0..self.cursor.count(LONGEST_HEADER)? {
                let (others, squares) = (self.placement(others)?, Bitboard(u64::from_le_bytes(self.cursor.array()?)));
                let rows = Rows { others, last: last.on(squares.first()?), squares };
                let section_start = *first_row.get_or_insert(others.with(rows.last));
                blocks.push(Block { turn, rows, extent: self.extent()?, model, section_start });
            }
        }
        blocks.sort_unstable_by_key(Block::key);
        self.cursor.0.is_empty().then_some(Header { table, census, blocks, file_length: self.end })
    }

    fn extent(&mut self) -> Option<Extent> {
        let (start, length) = (self.end, self.cursor.count(LONGEST_FILE - self.end)?);
        self.end += length;
        Some(Extent { start, length, checksum: u32::from_le_bytes(self.cursor.array()?) })
    }

    fn square(&mut self) -> Option<Square> {
        self.cursor.byte()?.try_into().ok()
    }

    fn placement(&mut self, men: &[Man]) -> Option<Placement> {
        men.iter().try_fold(Placement::EMPTY, |placement, man| Some(placement.with(man.on(self.square()?))))
    }

    fn census(&mut self, men: &[Man]) -> Option<Census> {
        let mut census = Census { drawn_eighths: self.cursor.varint()?.checked_mul(8)?, ..Census::default() };
        for buckets in &mut census.decisive {
            for _ in 0..self.cursor.count(LONGEST_DISTANCE + 1)? {
                let entry = self.cursor.varint()?;
                let mut bucket = Bucket { eighths: (entry >> 1).checked_mul(8)?, example: None };
                if entry & 1 == 1 {
                    let kings = ByColor { white: self.square()?, black: self.square()? };
                    bucket.example = Some(Example { kings, placement: self.placement(men)? });
                }
                buckets.push(bucket);
            }
        }
        Some(census)
    }
}
