//! The stored tables that a proof can lean on.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use shakmaty::{Chess, Color, Position, Role};

use crate::chess::{Ending, Placement, kings};
use crate::rows::{Move, PROMOTIONS, contains};
use crate::storage::RecentRows;
use crate::table::Location;
use crate::{Metric, Result, RowReader, Scores, TableFiles, TableId, Wdl};

/// About the most that the remembered rows of a reader take.
const RECENT_ROWS_BYTES: usize = 32 << 20;

/// Those of the `stored` tables that can save work on this position, the most useful first: DTZ of the position's own
/// ending, and then WDL of every ending that it can turn into, from the fewest men to the most.
pub fn useful_tables(position: &Chess, stored: &[TableId]) -> Vec<TableId> {
    let material = position.board().material();
    let can_become = |ending: Ending| {
        let pieces = ending.pieces();
        Color::ALL.into_iter().any(|white| {
            Color::ALL.into_iter().all(|color| {
                let men = material[color ^ white.is_black()];
                let wanted = |role| pieces.iter().filter(|&&piece| piece == Role::of(role, color)).count() as u8;
                let promoted = PROMOTIONS.map(|role| wanted(role).saturating_sub(men[role]));
                wanted(Role::Pawn) + promoted.iter().sum::<u8>() <= men.pawn
            })
        })
    };
    let mut later: Vec<_> =
        stored.iter().copied().filter(|table| table.metric == Metric::Wdl && can_become(table.ending)).collect();
    later.sort_by_key(|table| (table.ending.men(), table.ending.pawns()));
    let own = Ending::of(position).ok().map(|ending| ending.table(Metric::Dtz));
    let mut useful = Vec::new();
    for table in own.into_iter().chain(later).filter(|table| table.needs().iter().all(|need| stored.contains(need))) {
        table.add_needs(&mut useful);
    }
    useful
}

pub struct Tables {
    files: TableFiles,
    /// Those that are there with all that reading them needs.
    readable: FxHashSet<TableId>,
    /// The most men that any of them has beside the kings.
    most_men: usize,
    recent: Arc<RecentRows>,
}

impl Tables {
    pub fn new(files: TableFiles) -> Tables {
        let is_whole = |table: &TableId| table.needs().into_iter().all(|need| files.contains(need));
        let readable: FxHashSet<_> = files.list().map(|(table, _)| table).filter(is_whole).collect();
        let most_men = readable.iter().map(|table| table.ending.men() - 2).max().unwrap_or(0);
        Tables { files, readable, most_men, recent: RecentRows::few() }
    }

    /// The memory that they take, with the rows that are read from them.
    pub fn bytes(&self) -> usize {
        let files: usize = self.files.list().map(|(_, bytes)| bytes).sum();
        if files == 0 { 0 } else { files + RECENT_ROWS_BYTES }
    }

    /// Whether the row has few enough men for any of them.
    pub fn may_have(&self, row: &Placement) -> bool {
        row.men().len() <= self.most_men
    }

    pub fn has(&self, row: &Placement, metric: Metric) -> bool {
        self.may_have(row) && self.readable.contains(&Location::of(*row).ending.table(metric))
    }

    /// Whether they have the results after this promotion, whichever piece is chosen.
    pub fn has_every_promotion(&self, promotion: &Move) -> bool {
        let Some(piece) = promotion.promoted.filter(|_| self.may_have(&promotion.to)) else { return false };
        let others = promotion.to.without(piece).released();
        let has = |role| self.has(&others.with(piece.kind().as_a(role).on(piece.square())), Metric::Wdl);
        !others.any(|man| man.kind().is_stand_in()) && PROMOTIONS.into_iter().all(has)
    }

    /// The result of a position with few men, if a table has it. Decoding a larger table would slow the search down.
    pub fn result(&self, position: &Chess) -> Option<Wdl> {
        if position.board().occupied().count() > 4 || position.legal_ep_square().is_some() {
            return None;
        }
        let (row, kings) = (Placement::of(position), kings(position));
        let scores = self.has(&row, Metric::Wdl).then(|| self.scores(&row, position.turn(), Metric::Wdl))?.ok()?;
        Some(match (contains(scores.decisive(), kings), contains(scores.safe(), kings)) {
            (true, true) => Wdl::Win,
            (true, false) => Wdl::Loss,
            (false, _) => Wdl::Draw,
        })
    }

    /// The values of a row that a table [`has`](Tables::has).
    pub fn scores(&self, row: &Placement, turn: Color, metric: Metric) -> Result<Arc<Scores>> {
        RowReader::remembering(&self.files, self.recent.clone()).scores(row, turn, metric)
    }
}
