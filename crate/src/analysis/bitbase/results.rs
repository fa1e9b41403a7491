//! The results of one ending.
//!
//! The bytes are a header, the place of each row for each side to move, and then the rows as [`runs`]. They are
//! answered from as they are, so moving an ending to another thread copies nothing. They are never stored, and only the
//! same build of this crate reads them.

use rustc_hash::FxHashMap;
use shakmaty::{Color, Square};

use super::runs;
use crate::analysis::grid::{CELLS_PER_ROW, Grid};
use crate::{Ending, Error, ErrorCode, Metric, Result, RowReader, TableFiles, Wdl, parallel};

const ROWS_PER_JOB: usize = 64;

const MAGIC: &[u8] = b"bits";
/// The magic, the ending's name padded with spaces, and the number of all the bytes.
const HEADER_BYTES: usize = 16;

pub struct Results {
    pub ending: Ending,
    pub grid: Grid,
    bytes: Vec<u8>,
}

impl Results {
    pub fn unpack(tables: &TableFiles, ending: Ending) -> Result<Vec<u8>> {
        let (grid, reader) = (Grid::new(ending, "A bitbase")?, RowReader::new(tables));
        let jobs = parallel::map((0..grid.rows()).step_by(ROWS_PER_JOB), |first| {
            let rows = (first..grid.rows().min(first + ROWS_PER_JOB)).map(|row| grid.placement(row));
            let pack = |(placement, turn)| match placement {
                Some(placement) => Ok(runs::pack(&*reader.scores(&placement, turn, Metric::Wdl)?)),
                None => Ok((Vec::new(), false)),
            };
            rows.flat_map(|placement| Color::ALL.map(|turn| (placement, turn))).map(pack).collect::<Result<Vec<_>>>()
        });
        let jobs = jobs.into_iter().collect::<Result<Vec<_>>>()?;

        // Rows that are alike are held once. The lowest bit of a place says whether the kings have changed places.
        let (mut starts, mut distinct) = (FxHashMap::default(), Vec::new());
        let (mut places, mut end) = (Vec::new(), HEADER_BYTES + 8 * grid.rows());
        for (words, is_swapped) in jobs.iter().flatten() {
            let start = *starts.entry(words).or_insert(end);
            if start == end && !words.is_empty() {
                distinct.push(words);
                end += 8 * words.len();
            }
            places.push(start as u32 | u32::from(*is_swapped));
        }
        let mut bytes = Vec::with_capacity(end);
        bytes.extend([MAGIC, format!("{:8}", ending.to_string()).as_bytes(), &(end as u32).to_le_bytes()].concat());
        bytes.extend(places.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(distinct.into_iter().flatten().flat_map(|word| word.to_le_bytes()));
        Ok(bytes)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Results> {
        let corrupt = || Error::new(ErrorCode::CorruptTable, "These bytes are not a whole unpacked ending.");
        let header = bytes.get(..HEADER_BYTES).and_then(|header| header.strip_prefix(MAGIC));
        let name = header.and_then(|header| header.strip_suffix(&(bytes.len() as u32).to_le_bytes()));
        let name = name.and_then(|name| str::from_utf8(name).ok()).ok_or_else(corrupt)?;
        let ending: Ending = name.trim_end().parse().map_err(|_| corrupt())?;
        let grid = Grid::new(ending, "A bitbase")?;
        if bytes.len() < HEADER_BYTES + 8 * grid.rows() { Err(corrupt()) } else { Ok(Results { ending, grid, bytes }) }
    }

    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    /// `squares` has those of the grid's pieces, and then the white and the black king.
    #[inline]
    pub fn wdl(&self, turn: Color, squares: &[Square]) -> Wdl {
        let cell = self.grid.cell(squares);
        let places = self.bytes[HEADER_BYTES..].as_chunks().0;
        let place = u32::from_le_bytes(places[cell / CELLS_PER_ROW * 2 + turn.fold_wb(0, 1)]);
        let kings = [cell as u32 / 64 % 64, cell as u32 % 64];
        let (packed, swap) = (self.bytes.as_chunks().0.get(place as usize / 8..), place as usize % 2);
        runs::wdl(packed.unwrap_or_default(), kings[swap], kings[1 - swap])
    }
}
