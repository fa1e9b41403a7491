//! A study's aim, as a question about the wins of one side.

use rustc_hash::FxHashSet;
use shakmaty::Color;

use crate::chess::{FIFTY_MOVES, Placement};
use crate::rows::{EMPTY, Row, Scores, both, except, legal};
use crate::table::Location;
use crate::{Metric, Result, RowReader, TableFiles, TableId};

/// Every aim is about whether one side, the *attacker*, wins. That is the solver in a study to win, and the opponent in
/// a study to draw. So the values of a row hold only the attacker's wins, and only those that come in time.
#[derive(Clone, Copy)]
pub struct Terms {
    pub solver: Color,
    pub attacker: Color,
    pub limit: Limit,
}

/// How long the attacker may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    None,
    FiftyMoves,
    /// The most plies to the mate.
    Mate(u16),
}

impl Terms {
    /// The metric that slices are solved in.
    pub fn metric(self) -> Metric {
        match self.limit {
            Limit::None => Metric::Wdl,
            Limit::FiftyMoves => Metric::Dtz,
            Limit::Mate(_) => Metric::Dtm,
        }
    }

    /// The positions that the attacker wins in time, out of values that are in `metric`.
    pub fn wins(self, scores: &Scores, turn: Color, metric: Metric) -> Row {
        let wins = if turn == self.attacker { scores.won() } else { scores.lost() };
        match self.limit {
            Limit::None => wins,
            Limit::FiftyMoves if metric == Metric::Wdl => except(&wins, &scores.at_least(1)),
            Limit::FiftyMoves => except(&wins, &scores.at_least(FIFTY_MOVES + 1)),
            Limit::Mate(plies) => except(&wins, &scores.at_least(plies.saturating_add(1))),
        }
    }

    /// The values in `metric` of a row in which the attacker has these wins, at these distances.
    pub fn scores(self, (row, turn): (&Placement, Color), wins: &Row, plies: &[Row], metric: Metric) -> Scores {
        let plies = if metric == Metric::Wdl { &[] } else { plies };
        Scores::one_sided(turn == self.attacker, &legal(row, turn), wins, plies.iter().map(|plane| both(plane, wins)))
    }

    /// The values of some positions in which the solver has already succeeded, or has already failed.
    pub fn settled(self, turn: Color, positions: &Row, solver_succeeds: bool) -> Scores {
        let wins = if solver_succeeds == (self.solver == self.attacker) { positions } else { &EMPTY };
        Scores::one_sided(turn == self.attacker, positions, wins, std::iter::empty())
    }
}

/// The tables that a study needs. No others are read, so that its verdict does not depend on what else is stored.
pub struct StudyTables<'a> {
    reader: RowReader<'a>,
    readable: FxHashSet<TableId>,
}

impl<'a> StudyTables<'a> {
    pub fn new(files: &'a TableFiles, needs: &[TableId]) -> StudyTables<'a> {
        StudyTables { reader: RowReader::new(files), readable: needs.iter().copied().collect() }
    }

    pub fn has(&self, row: &Placement, metric: Metric) -> bool {
        self.readable.contains(&Location::of(*row).ending.table(metric))
    }

    /// The values of a row that a table [`has`](Self::has).
    pub fn scores(&self, terms: Terms, row: &Placement, turn: Color, metric: Metric) -> Result<Scores> {
        let stored = self.reader.scores(row, turn, metric)?;
        Ok(terms.scores((row, turn), &terms.wins(&stored, turn, metric), stored.plies_planes(), metric))
    }
}
