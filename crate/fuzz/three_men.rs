//! The tables that the fuzz targets share.

use std::sync::LazyLock;

use endgame_tablebase::{Ending, Metric, TableFiles};

/// Every ending of three men, in every metric.
pub static THREE_MEN: LazyLock<TableFiles> = LazyLock::new(|| {
    let tables: Vec<_> =
        Ending::all(3).into_iter().flat_map(|ending| Metric::ALL.map(|metric| ending.table(metric))).collect();
    let mut files = TableFiles::default();
    files.ensure(&tables).expect("the smallest tables build");
    files
});
