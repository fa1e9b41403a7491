//! What a file leaves out, and which other tables a reader needs to make up for it.
//!
//! There are two savings. A reader tries certain moves itself, so a cell need not hold what they reach. And a table of
//! distances stores only one side to move of most rows; a reader finds the other by a search of one ply.

use shakmaty::Color;

use crate::chess::{Metric, MoveKind, Placement, Scope, TableId};

/// Whether every reader tries such moves before it trusts a cell: captures, and all moves that end the count.
pub fn is_searched(metric: Metric, kind: MoveKind) -> bool {
    kind == MoveKind::Capture || metric.after(kind) != metric
}

/// Whether the table may leave out one side to move of some rows. The small tables for castling and for six men do not.
pub fn may_omit_a_side(table: TableId) -> bool {
    table.metric != Metric::Wdl && table.ending.scope() == Scope::Whole
}

/// Whether a row is stored with `turn` to move, given the side that takes fewer bytes. The search for the other side
/// must stay within the table, so a side that can promote is stored whatever it costs.
pub fn is_stored(table: TableId, row: &Placement, turn: Color, cheaper: Color) -> bool {
    let can_promote = |color| row.any(|man| man.is_about_to_promote() && man.color() == color);
    !may_omit_a_side(table) || can_promote(turn) || (turn == cheaper && !can_promote(!turn))
}

impl TableId {
    /// Every table that must be at hand to read all of this one, which comes last.
    pub fn needs(self) -> Vec<TableId> {
        let mut needs = Vec::new();
        self.add_needs(&mut needs);
        needs
    }

    /// Adds those tables to a list without repeats. The search for an omitted side never meets a promotion or a
    /// castling right, since such rows are always stored, so only searched moves lead to other tables.
    pub(crate) fn add_needs(self, needs: &mut Vec<TableId>) {
        if needs.contains(&self) || self.ending.men() == 2 {
            return;
        }
        if self.metric != Metric::Wdl {
            self.ending.table(Metric::Wdl).add_needs(needs);
        }
        for (kind, ending) in self.ending.successors() {
            if is_searched(self.metric, kind) {
                ending.table(self.metric.after(kind)).add_needs(needs);
            }
        }
        needs.push(self);
    }

    /// Adds this table, and after it those that reading it needs, to a list without repeats.
    pub(crate) fn add_with_needs(self, tables: &mut Vec<TableId>) {
        if !tables.contains(&self) {
            for need in [self].into_iter().chain(self.needs()) {
                if !tables.contains(&need) {
                    tables.push(need);
                }
            }
        }
    }
}
