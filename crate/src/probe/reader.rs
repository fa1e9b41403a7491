//! The values of whole rows.

use std::sync::Arc;

use shakmaty::Color;

use crate::board::{Placement, Symmetry};
use crate::cache::Cache;
use crate::ending::Location;
use crate::format::StoredRows;
use crate::rows::{EMPTY, Lookup, Scores, WordsOfRow, best_of, legal, moves};
use crate::{Metric, Result, Shelf};

/// Each is enough for all 4096 placements of two men, in the two or three tables that are read together.
const SMALL_TABLE_ROWS: usize = 12 * 1024;
const LARGE_TABLE_ROWS: usize = 10 * 1024;
/// Decoded rows are needed again only as references, and soon.
const DECODED_ROWS: usize = 2 * 1024;

/// Reads whole rows of exact values, for any placement in any orientation. Threads may share one.
pub struct Reader<'a> {
    shelf: &'a Shelf,
    stored: StoredRows,
    /// Rows of up to four men are wanted again and again, and must not be pushed out by larger ones.
    small: Cache<Scores>,
    large: Cache<Scores>,
}

impl<'a> Reader<'a> {
    pub fn new(shelf: &'a Shelf) -> Reader<'a> {
        Reader::remembering(shelf, LARGE_TABLE_ROWS)
    }

    /// For work that keeps to a few rows of five men at a time, and needs the memory for other things.
    pub(crate) fn frugal(shelf: &'a Shelf) -> Reader<'a> {
        Reader::remembering(shelf, LARGE_TABLE_ROWS / 4)
    }

    fn remembering(shelf: &'a Shelf, large_rows: usize) -> Reader<'a> {
        Reader {
            shelf,
            stored: StoredRows::new(DECODED_ROWS),
            small: Cache::new(SMALL_TABLE_ROWS),
            large: Cache::new(large_rows),
        }
    }

    /// The values with `turn` to move and no right to take en passant.
    pub fn scores(&self, placement: &Placement, turn: Color, metric: Metric) -> Result<Arc<Scores>> {
        let is_small = placement.men().len() <= 2;
        let cache = if is_small { &self.small } else { &self.large };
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

    /// As the table has them, or `None` if it leaves out this side to move.
    fn stored_scores(&self, at: &Location, turn: Color, metric: Metric) -> Result<Option<Scores>> {
        let legal = legal(&at.placement, turn);
        let Some(cells) = self.stored.cells(&mut { self.shelf }, at, turn, metric)? else { return Ok(None) };
        let mut scores = match metric {
            Metric::Wdl => cells.classes().scores(&legal),
            _ => cells
                .distances()
                .scores(&self.stored_scores(at, turn, Metric::Wdl)?.expect("WDL is stored for both sides")),
        };
        scores.raise_to(&best_of(&moves(&at.placement, turn, &|kind| metric.is_searched(kind)), turn, metric, self)?);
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

impl Lookup for Reader<'_> {
    fn scores(&self, placement: &Placement, turn: Color, metric: Metric) -> Result<Arc<Scores>> {
        Reader::scores(self, placement, turn, metric)
    }
}
