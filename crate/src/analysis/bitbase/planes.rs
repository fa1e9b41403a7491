//! The results of one ending, unpacked to one bit a position in each of a few planes.
//!
//! The bytes are a header and then the planes, and are answered from as they are, so moving an ending to another
//! thread copies nothing. They are never stored, and only the same build of this crate reads them.

use crate::analysis::grid::{CELLS_PER_ROW, Grid};
use crate::{Ending, Error, ErrorCode, Metric, Reader, Result, Shelf, Wdl, parallel};
use shakmaty::Color;

/// Won, lost, and cursed or blessed.
const KINDS: usize = 3;
/// White to move, then Black.
const PLANES: usize = 2 * KINDS;
const ROW_BYTES: usize = CELLS_PER_ROW / 8;
const ROWS_PER_JOB: usize = 64;

const MAGIC: &[u8] = b"bitbase";
/// The magic, a byte with a bit for each plane that is present, and the ending's name padded with spaces.
const HEADER_BYTES: usize = 16;

pub struct Planes {
    pub ending: Ending,
    pub grid: Grid,
    bytes: Vec<u8>,
    /// Where each plane starts. One that would be all zeros is left out.
    starts: [Option<usize>; PLANES],
}

impl Planes {
    pub fn unpack(shelf: &Shelf, ending: Ending) -> Result<Vec<u8>> {
        let grid = Grid::new(ending, "A bitbase")?;
        let plane_bytes = grid.rows() * ROW_BYTES;
        let mut bytes = Vec::with_capacity(HEADER_BYTES + PLANES * plane_bytes);
        bytes.extend([MAGIC, &[0], format!("{:8}", ending.to_string()).as_bytes()].concat());
        for (side, turn) in Color::ALL.into_iter().enumerate() {
            let start = bytes.len();
            bytes.resize(start + KINDS * plane_bytes, 0);
            fill(&Reader::new(shelf), &grid, turn, &mut bytes[start..])?;
            for kind in (0..KINDS).rev() {
                let plane = start + kind * plane_bytes..start + (kind + 1) * plane_bytes;
                if bytes[plane.clone()].iter().all(|&byte| byte == 0) {
                    bytes.drain(plane);
                } else {
                    bytes[MAGIC.len()] |= 1 << (side * KINDS + kind);
                }
            }
        }
        bytes.shrink_to_fit();
        Ok(bytes)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Planes> {
        let corrupt = || Error::new(ErrorCode::CorruptTable, "These bytes are not a whole unpacked ending.");
        let header = bytes.get(..HEADER_BYTES).and_then(|header| header.strip_prefix(MAGIC)).ok_or_else(corrupt)?;
        let (present, name) = (header[0], str::from_utf8(&header[1..]).map_err(|_| corrupt())?);
        let ending: Ending = name.trim_end().parse().map_err(|_| corrupt())?;
        let grid = Grid::new(ending, "A bitbase")?;
        let mut end = HEADER_BYTES;
        let starts = std::array::from_fn(|plane| {
            let start = (present >> plane & 1 == 1).then_some(end)?;
            end += grid.rows() * ROW_BYTES;
            Some(start)
        });
        if end == bytes.len() { Ok(Planes { ending, grid, bytes, starts }) } else { Err(corrupt()) }
    }

    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    pub fn wdl(&self, turn: Color, cell: usize) -> Wdl {
        let bit = |kind: usize| {
            let start = self.starts[turn.fold_wb(0, KINDS) + kind];
            start.is_some_and(|start| self.bytes[start + cell / 8] >> (cell % 8) & 1 == 1)
        };
        match (bit(0), bit(1), bit(2)) {
            (true, _, false) => Wdl::Win,
            (true, _, true) => Wdl::CursedWin,
            (_, true, true) => Wdl::BlessedLoss,
            (_, true, false) => Wdl::Loss,
            (false, false, _) => Wdl::Draw,
        }
    }
}

/// Writes the three planes of one side to move.
fn fill(reader: &Reader, grid: &Grid, turn: Color, planes: &mut [u8]) -> Result<()> {
    let mut planes: Vec<_> =
        planes.chunks_mut(grid.rows() * ROW_BYTES).map(|plane| plane.chunks_mut(ROWS_PER_JOB * ROW_BYTES)).collect();
    let jobs = (0..grid.rows()).step_by(ROWS_PER_JOB).map(|first| {
        let parts: Vec<&mut [u8]> = planes.iter_mut().filter_map(Iterator::next).collect();
        (first, parts)
    });
    let results = parallel::map(jobs, |(first, mut parts)| {
        for row in first..grid.rows().min(first + ROWS_PER_JOB) {
            let Some(placement) = grid.placement(row) else { continue };
            let scores = reader.scores(&placement, turn, Metric::Wdl)?;
            for (part, bits) in parts.iter_mut().zip([scores.won(), scores.lost(), scores.at_least(1)]) {
                part[(row - first) * ROW_BYTES..][..ROW_BYTES]
                    .copy_from_slice(bits.map(u64::to_le_bytes).as_flattened());
            }
        }
        Ok(())
    });
    results.into_iter().collect()
}
