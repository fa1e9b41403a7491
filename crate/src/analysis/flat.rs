//! A table as one NumPy array of 16-bit values, one for each position, with no compression.

use super::grid::{CELLS_PER_ROW, Grid};
use crate::{Metric, Result, RowReader, TableFiles, TableId, parallel};
use shakmaty::{ByColor, Color, Square};

/// 2 MiB.
const ROWS_PER_CHUNK: usize = 256;

/// Writes the `.npy` file of one table and one side to move, a chunk at a time.
///
/// A win in N is `N`, a loss in N is `-N - 1`, a draw is 0, and a position that is not legal is
/// [`FlatExport::ILLEGAL`]. N counts moves in DTM and plies in DTZ and DTC. WDL runs from -2 to 2.
pub struct FlatExport {
    table: TableId,
    turn: Color,
    grid: Grid,
    /// `None` until the header is out.
    next_row: Option<usize>,
}

impl FlatExport {
    pub const ILLEGAL: i16 = i16::MIN;

    pub fn new(table: TableId, turn: Color) -> Result<FlatExport> {
        Ok(FlatExport { table, turn, grid: Grid::new(table.ending, "The flat export")?, next_row: None })
    }

    /// The tables that it reads.
    pub fn needs(&self) -> Vec<TableId> {
        self.table.needs()
    }

    /// Like `KRvK.dtm.white.npy`.
    pub fn file_name(&self) -> String {
        format!("{}.{}.npy", self.table, self.turn)
    }

    pub fn total_bytes(&self) -> usize {
        self.header().len() + self.grid.rows() * CELLS_PER_ROW * 2
    }

    /// The next bytes of the file, or `None` at its end.
    pub fn next_chunk(&mut self, tables: &TableFiles) -> Result<Option<Vec<u8>>> {
        let Some(start) = self.next_row else {
            self.next_row = Some(0);
            return Ok(Some(self.header()));
        };
        let end = self.grid.rows().min(start + ROWS_PER_CHUNK);
        let mut chunk = vec![0; (end - start) * CELLS_PER_ROW * 2];
        let reader = RowReader::new(tables);
        let rows = chunk.chunks_mut(CELLS_PER_ROW * 2).zip(start..);
        parallel::map(rows, |(bytes, row)| self.write_row(&reader, row, bytes)).into_iter().collect::<Result<()>>()?;
        self.next_row = Some(end);
        Ok((start < end).then_some(chunk))
    }

    /// Version 1.0 of NumPy's format, which pads the header to a multiple of 64 bytes.
    fn header(&self) -> Vec<u8> {
        const LENGTH: usize = 128 - 10;
        let shape: Vec<String> = self.grid.shape().map(|axis| axis.to_string()).collect();
        let fields = format!("{{'descr': '<i2', 'fortran_order': False, 'shape': ({}), }}", shape.join(", "));
        let padded = format!("{fields:0$}\n", LENGTH - 1);
        [&b"\x93NUMPY\x01\x00"[..], &(LENGTH as u16).to_le_bytes(), padded.as_bytes()].concat()
    }

    fn write_row(&self, reader: &RowReader, row: usize, bytes: &mut [u8]) -> Result<()> {
        let (cells, _) = bytes.as_chunks_mut::<2>();
        cells.fill(FlatExport::ILLEGAL.to_le_bytes());
        let Some(placement) = self.grid.placement(row) else { return Ok(()) };
        let scores = reader.scores(&placement, self.turn, self.table.metric)?;
        let (legal, won, lost) = (scores.legal(), scores.won(), scores.lost());
        for white in Square::ALL {
            let word = usize::from(white);
            for black in shakmaty::Bitboard(legal[word]) {
                let bit = |row: &crate::Row| (row[word] >> u32::from(black) & 1) as i16;
                let value = match bit(&won) - bit(&lost) {
                    0 => 0,
                    sign => self.value(sign, scores.plies(ByColor { white, black }) as i16),
                };
                cells[word * 64 + usize::from(black)] = value.to_le_bytes();
            }
        }
        Ok(())
    }

    fn value(&self, sign: i16, plies: i16) -> i16 {
        let distance = match self.table.metric {
            Metric::Wdl => return sign * (2 - plies),
            Metric::Dtm => (plies + 1) / 2,
            Metric::Dtz | Metric::Dtc => plies,
        };
        if sign > 0 { distance } else { -distance - 1 }
    }
}
