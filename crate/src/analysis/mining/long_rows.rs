//! Rules out the rows that cannot have a long DTZ, without working out their values.
//!
//! A searched move costs one ply unless it is cursed. So a longer distance that the 50-move rule allows stands in its
//! cell, or, where the table leaves that side out, is one more than a cell of a row that a quiet move leads to.

use shakmaty::Color;

use crate::chess::MoveKind;
use crate::rows::moves;
use crate::storage::Cache;
use crate::{Metric, Placement, Result, RowReader};

/// Below this, nearly every row has such a distance.
const LEAST_LONG: u32 = 8;
/// A row's quiet moves stay within its slice, which with a pawn has at most 4096 rows.
const REMEMBERED_ROWS: usize = 16 * 1024;

/// Remembers the greatest cell of recent rows.
pub struct LongRows(Cache<Option<u16>>);

impl LongRows {
    pub fn new() -> LongRows {
        LongRows(Cache::new(REMEMBERED_ROWS))
    }

    /// Whether the row may have a win or loss of at least so many `plies` that is neither cursed nor blessed.
    pub fn may_reach(&self, reader: &RowReader, row: &Placement, turn: Color, plies: u32) -> Result<bool> {
        let greatest = |row: &Placement, turn| {
            let greatest =
                self.0.get_or_make((*row, turn, Metric::Dtz), || reader.greatest_cell(row, turn, Metric::Dtz));
            greatest.map(|greatest| greatest.map(u32::from))
        };
        if plies < LEAST_LONG || row.castling_rights().any() {
            return Ok(true);
        } else if let Some(greatest) = greatest(row, turn)? {
            return Ok(greatest >= plies);
        }
        for played in moves(row, turn, &|kind| kind == MoveKind::Quiet) {
            if greatest(&played.to, !turn)?.is_none_or(|greatest| greatest + 1 >= plies) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
