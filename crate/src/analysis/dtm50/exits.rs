//! What a capture or a pawn move is worth: the DTM50 of the position after it, whose clock is at zero.
//!
//! A win there with a DTM of 100 or less has that value. A longer one is *in doubt* until its slice has been solved.
//! Only the wins of one side are followed, and everything else counts as a draw.

use std::{cell::RefCell, sync::Arc};

use rustc_hash::FxHashMap;
use shakmaty::Color;

use crate::chess::{FIFTY_MOVES, Placement, Symmetry};
use crate::prove::Packed;
use crate::rows::{Row, RowValues, Scores, WordsOfRow, best_of, both, except, legal, moves};
use crate::slices::SliceId;
use crate::{Metric, Result, RowReader};

/// A slice with one side to move.
pub type Half = (SliceId, Color);

/// The halves that have been solved with the clock at zero, by the winner. Each has the rows that differ from DTM.
pub type Solved = FxHashMap<(Half, Color), FxHashMap<Placement, Arc<Scores>>>;

/// The symmetry that takes a row to the image of it that its slice holds.
pub fn image_of(placement: &Placement) -> Symmetry {
    if placement.fixed_men() == Placement::EMPTY { placement.fold() } else { Symmetry::IDENTITY }
}

/// The best capture or pawn move in each position of a row. A value that is in doubt is taken to be DTM.
pub struct Exit {
    /// The positions that have such a move.
    possible: Row,
    wins: Packed,
    /// The halves whose solving could change it. There are none if it is exact.
    pub doubts: Vec<Half>,
}

impl Exit {
    pub fn scores(&self, is_winners_turn: bool) -> Scores {
        self.wins.row(0, is_winners_turn, &self.possible)
    }
}

/// The values of rows with the clock at zero, as far as they are known.
pub struct AtZero<'a> {
    pub reader: &'a RowReader<'a>,
    pub solved: &'a Solved,
    pub winner: Color,
}

impl AtZero<'_> {
    /// The DTM of the wins that the 50-move rule leaves standing.
    pub fn dtm(&self, placement: &Placement, turn: Color) -> Result<Scores> {
        let dtm = self.reader.scores(placement, turn, Metric::Dtm)?;
        let mut wins = if turn == self.winner { dtm.won() } else { dtm.lost() };
        if !both(&wins, &dtm.at_least(FIFTY_MOVES + 1)).is_blank() {
            let cursed = self.reader.scores(placement, turn, Metric::Wdl)?.at_least(1);
            wins = except(&wins, &cursed);
        }
        Ok(self.only(&dtm, turn, &wins))
    }

    /// The exact values, if the row's half has been solved.
    pub fn exact(&self, placement: &Placement, turn: Color) -> Result<Option<Scores>> {
        let Some(rows) = self.solved.get(&((SliceId::of(placement), turn), self.winner)) else { return Ok(None) };
        let symmetry = image_of(placement);
        match rows.get(&placement.turned(symmetry)) {
            Some(scores) => Ok(Some(scores.turned(symmetry.inverse()))),
            None => self.dtm(placement, turn).map(Some),
        }
    }

    /// A doubt matters only if the best exit differs between the best and the worst that could come of it.
    pub fn exit(&self, placement: &Placement, turn: Color) -> Result<Exit> {
        let (candidates, legal) = (moves(placement, turn, &|kind| kind.resets_clock()), legal(placement, turn));
        let best = |doubts_win| -> Result<(Scores, Vec<Half>)> {
            let guess = Guess { values: self, doubts_win, doubts: RefCell::default() };
            let mut best = best_of(&candidates, turn, Metric::Dtm, &guess)?;
            best.retain(&legal);
            Ok((best, guess.doubts.into_inner()))
        };
        let (scores, mut doubts) = best(true)?;
        if !doubts.is_empty() && except(&legal, &scores.same_as(&best(false)?.0)).is_blank() {
            doubts.clear();
        }
        Ok(Exit { possible: scores.legal(), wins: Packed::new([scores].into_iter()), doubts })
    }

    /// Keeps these wins, and makes draws of the other positions.
    fn only(&self, scores: &Scores, turn: Color, wins: &Row) -> Scores {
        let planes = scores.plies_planes().iter().map(|plane| both(plane, wins));
        Scores::one_sided(turn == self.winner, &scores.legal(), wins, planes)
    }
}

/// Takes every win that is in doubt to be as quick as DTM, or else to be a draw, and notes where it did.
struct Guess<'a> {
    values: &'a AtZero<'a>,
    doubts_win: bool,
    doubts: RefCell<Vec<Half>>,
}

impl RowValues for Guess<'_> {
    fn scores(&self, placement: &Placement, turn: Color, _: Metric) -> Result<Arc<Scores>> {
        if let Some(exact) = self.values.exact(placement, turn)? {
            return Ok(Arc::new(exact));
        }
        let dtm = self.values.dtm(placement, turn)?;
        let in_doubt = dtm.at_least(FIFTY_MOVES + 1);
        if !in_doubt.is_blank() {
            self.doubts.borrow_mut().push((SliceId::of(placement), turn));
        }
        Ok(Arc::new(if self.doubts_win {
            dtm
        } else {
            self.values.only(&dtm, turn, &except(dtm.decisive(), &in_doubt))
        }))
    }
}
