//! The tables that a table is built from.

use crate::{Metric, TableId};

impl TableId {
    /// Every table that must be at hand to build this one. Each has inputs of its own.
    /// WDL and DTZ of one ending come from one solve, so neither is an input of the other.
    pub fn inputs(self) -> Vec<TableId> {
        let solved = if self.metric == Metric::Wdl { Metric::Dtz } else { self.metric };
        let mut inputs = Vec::new();
        for (kind, ending) in self.ending.successors() {
            ending.table(solved.after(kind)).add_needs(&mut inputs);
        }
        inputs
    }
}
