//! The values of whole rows.

use std::sync::Arc;

use shakmaty::Color;

use super::bytes::TableBytes;
use super::cache::Cache;
use super::cell_reader::CellReader;
use super::files::TableFiles;
use crate::chess::{Placement, Symmetry};
use crate::format::is_searched;
use crate::rows::{EMPTY, RowValues, Scores, WordsOfRow, best_of, legal, moves};
use crate::table::Location;
use crate::{Metric, Result};

/// Each is enough for all 4096 placements of two men, in the two or three tables that are read together.
const SMALL_TABLE_ROWS: usize = 12 * 1024;
const LARGE_TABLE_ROWS: usize = 10 * 1024;
/// Decoded rows are needed again only as references, and soon.
const DECODED_ROWS: usize = 2 * 1024;

/// Reads whole rows of exact values, for any placement in any orientation. Threads may share one.
pub struct RowReader<'a> {
    tables: &'a dyn TableBytes,
    recent: Arc<RecentRows>,
}

/// The rows that a reader remembers. They can outlive it, and be handed to the next reader of the same tables.
pub struct RecentRows {
    stored: CellReader,
    /// Rows of up to four men are wanted again and again, and must not be pushed out by larger ones.
    small: Cache<Scores>,
    large: Cache<Scores>,
}

impl RecentRows {
    fn new(small_rows: usize, large_rows: usize) -> Arc<RecentRows> {
        let (small, large) = (Cache::new(small_rows), Cache::new(large_rows));
        Arc::new(RecentRows { stored: CellReader::new(DECODED_ROWS), small, large })
    }

    pub fn many() -> Arc<RecentRows> {
        RecentRows::new(SMALL_TABLE_ROWS, LARGE_TABLE_ROWS)
    }

    /// For work that keeps to a few rows of five men at a time, and needs the memory for other things.
    pub fn few() -> Arc<RecentRows> {
        RecentRows::new(SMALL_TABLE_ROWS, LARGE_TABLE_ROWS / 4)
    }

    /// The same for long distances, whose rows are several times as large.
    pub fn fewest() -> Arc<RecentRows> {
        RecentRows::new(SMALL_TABLE_ROWS / 2, LARGE_TABLE_ROWS / 4)
    }
}

impl<'a> RowReader<'a> {
    pub fn new(tables: &'a TableFiles) -> RowReader<'a> {
        RowReader::remembering(tables, RecentRows::many())
    }

    pub(crate) fn remembering(tables: &'a dyn TableBytes, recent: Arc<RecentRows>) -> RowReader<'a> {
        RowReader { tables, recent }
    }

    /// The values with `turn` to move and no right to take en passant.
    pub fn scores(&self, placement: &Placement, turn: Color, metric: Metric) -> Result<Arc<Scores>> {
        let is_small = placement.men().len() <= 2;
        let cache = if is_small { &self.recent.small } else { &self.recent.large };
        cache.get_or_make((*placement, turn, metric), || {
            if placement.men().is_empty() {
                return Ok(Scores::draws(&legal(placement, turn)));
            }
            let at = Location::of(*placement);
            let (their_turn, back) = (at.symmetry.color(turn), at.symmetry.inverse());
            if back != Symmetry::IDENTITY && is_small {
                return Ok(self.scores(&at.placement, their_turn, metric)?.turned(back));
            }
            match self.stored_scores(&at, their_turn, metric)? {
                Some(scores) => Ok(if back == Symmetry::IDENTITY { scores } else { scores.turned(back) }),
                None => self.search(placement, turn, metric),
            }
        })
    }

    /// The greatest cell of a row in a table of distances, or `None` if the table leaves out this side to move. That
    /// takes no search, and no other table.
    pub(crate) fn greatest_cell(&self, placement: &Placement, turn: Color, metric: Metric) -> Result<Option<u16>> {
        let at = Location::of(*placement);
        let cells = self.recent.stored.cells(self.tables, &at, (at.symmetry.color(turn), metric), 64)?;
        Ok(cells.map(|cells| cells.distances().greatest()))
    }

    /// As the table has them, or `None` if it leaves out this side to move.
    fn stored_scores(&self, at: &Location, turn: Color, metric: Metric) -> Result<Option<Scores>> {
        let Some(cells) = self.recent.stored.cells(self.tables, at, (turn, metric), 64)? else { return Ok(None) };
        let legal = legal(&at.placement, turn);
        let mut scores = match metric {
            Metric::Wdl => cells.classes().scores(&legal),
            _ => cells
                .distances()
                .scores(&self.stored_scores(at, turn, Metric::Wdl)?.expect("WDL is stored for both sides")),
        };
        scores.raise_to(&best_of(&moves(&at.placement, turn, &|kind| is_searched(metric, kind)), turn, metric, self)?);
        scores.retain(&legal);
        scores.trim();
        Ok(Some(scores))
    }

    fn search(&self, placement: &Placement, turn: Color, metric: Metric) -> Result<Scores> {
        let legal = legal(placement, turn);
        let mut scores = best_of(&moves(placement, turn, &|_| true), turn, metric, self)?;
        // Without a move it is mate or stalemate.
        let stuck = crate::rows::zip_rows(&legal, &scores.legal(), |legal, mobile| legal & !mobile);
        if !stuck.is_blank() {
            scores.raise_to(&Scores::new(&stuck, &EMPTY, &crate::rows::in_check(placement, turn)));
        }
        scores.retain(&legal);
        scores.trim();
        Ok(scores)
    }
}

impl RowValues for RowReader<'_> {
    fn scores(&self, placement: &Placement, turn: Color, metric: Metric) -> Result<Arc<Scores>> {
        RowReader::scores(self, placement, turn, metric)
    }
}
