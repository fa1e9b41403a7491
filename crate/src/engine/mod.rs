//! For chess engines: probes the folder that `tablebase build` has written. It needs the feature `engine`, and it is
//! the only part of the crate that reads files.
//!
//! ```
//! # // This stands in for `tablebase build --dir tables KPvK`.
//! # let tables: Vec<_> = endgame_tablebase::Ending::all(3).into_iter().flat_map(|ending| {
//! #     [endgame_tablebase::Metric::Wdl, endgame_tablebase::Metric::Dtz].map(|metric| ending.table(metric))
//! # }).collect();
//! # let (mut files, home) = (endgame_tablebase::TableFiles::default(), std::env::temp_dir().join("tablebase-example"));
//! # files.ensure(&tables)?;
//! # std::fs::create_dir_all(home.join("tables/parts")).and_then(|()| std::env::set_current_dir(&home)).unwrap();
//! # let entries = tables.iter().enumerate().map(|(number, &table)| {
//! #     let (hash, file) = (format!("{number:064}"), files.file(table).unwrap());
//! #     std::fs::write(format!("tables/parts/{hash}.bin"), &file[..]).unwrap();
//! #     format!(r#"{{"table":"{table}","parts":[{{"hash":"{hash}","bytes":{}}}]}}"#, file.len())
//! # }).collect::<Vec<_>>().join(",");
//! # std::fs::write("tables/manifest.json", format!(r#"{{"format":"endgame-tablebase","version":1,"tables":[{entries}]}}"#)).unwrap();
//! use endgame_tablebase::{Wdl, answer::read_fen, engine::Tablebase};
//!
//! let tablebase = Tablebase::open("tables")?;
//! let position = read_fen("8/k1P5/2K5/8/8/8/8/8 w")?;
//!
//! // In the search, from any thread:
//! assert_eq!(tablebase.wdl(&position)?, Wdl::Win);
//! // At the root:
//! let best = tablebase.rank_moves(&position)?[0];
//! assert_eq!(best.played.promotion(), Some(endgame_tablebase::engine::shakmaty::Role::Rook));
//! # Ok::<(), endgame_tablebase::Error>(())
//! ```

mod folder;

use std::{path::Path, sync::Arc};

/// The version of shakmaty whose positions and moves this crate uses.
pub use shakmaty;
use shakmaty::{Chess, Move};

use self::folder::Folder;
use crate::answer::{Category, MoveAnswer, ProbeOptions, probe};
use crate::notation::read_move;
use crate::storage::CellReader;
use crate::{Metric, Prober, Result, TableFiles, TableId, Wdl};

/// A decoded row of results takes about 1.5 KiB, so these are some 100 MiB once they have all been filled.
const USUAL_CACHED_ROWS: usize = 1 << 16;

/// A folder of tables. It only reads, and all the threads of a search can share one.
pub struct Tablebase {
    folder: Arc<Folder>,
    rows: Arc<CellReader>,
}

/// A legal move at the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RootMove {
    pub played: Move,
    /// The result for the side that plays it, with the position's clock.
    pub outcome: Category,
    /// The DTZ of the position after it, for the other side.
    pub dtz: i32,
    /// Higher is better, and equal moves have equal scores. `docs/values.md` gives the scale.
    pub score: i32,
}

impl Tablebase {
    /// Reads the folder's list of tables. The tables are read as they are probed, a few kilobytes at a time.
    pub fn open(folder: impl AsRef<Path>) -> Result<Tablebase> {
        Tablebase::with_cache(folder, USUAL_CACHED_ROWS)
    }

    /// The same, keeping this many decoded rows. A row has the 4096 positions that differ only in their kings.
    pub fn with_cache(folder: impl AsRef<Path>, rows: usize) -> Result<Tablebase> {
        Ok(Tablebase { folder: Arc::new(Folder::open(folder.as_ref())?), rows: Arc::new(CellReader::new(rows)) })
    }

    /// The tables that the folder had when it was opened.
    pub fn tables(&self) -> impl Iterator<Item = TableId> {
        self.folder.tables()
    }

    /// The most men, kings included, in any of its tables. A position with more need not be probed.
    pub fn most_men(&self) -> usize {
        self.tables().map(|table| table.ending.men()).max().unwrap_or(2)
    }

    /// The result for the side to move, as if the clock were at zero. Castling rights and en passant count.
    pub fn wdl(&self, position: &Chess) -> Result<Wdl> {
        self.prober().wdl(position)
    }

    /// Every legal move, best first by its result under the clock and then by DTZ. Playing the first again and again
    /// wins a won position within the 50-move rule.
    pub fn rank_moves(&self, position: &Chess) -> Result<Vec<RootMove>> {
        let options = ProbeOptions { metrics: vec![Metric::Dtz], ..ProbeOptions::default() };
        let ranked = |MoveAnswer { uci, outcome, verdict, score, .. }| {
            let played = read_move(position, &uci).expect("an answer has legal moves");
            RootMove { played, outcome, dtz: verdict.dtz.unwrap_or(0), score }
        };
        Ok(probe(&mut self.prober(), position, &options)?.moves.into_iter().map(ranked).collect())
    }

    /// A prober for all that is in [`answer`](crate::answer). It costs next to nothing, and shares the cache.
    pub fn prober(&self) -> Prober {
        Prober::sharing(self.folder.clone(), self.rows.clone())
    }

    /// Reads whole tables into memory, with those that they need, such as for a [`Bitbase`](crate::analysis::Bitbase).
    pub fn load(&self, tables: &[TableId]) -> Result<TableFiles> {
        let mut files = TableFiles::default();
        for table in tables.iter().flat_map(|table| table.needs()) {
            if !files.contains(table) {
                files.insert(self.folder.file(table)?).map_err(|error| error.in_table(table))?;
            }
        }
        Ok(files)
    }
}
