//! The signatures of the core, ahead of their bodies.
#![allow(unused_variables, dead_code, clippy::all)]
use crate::{Error, Result};
use shakmaty::{ByColor, Chess};
use std::{collections::BTreeMap, fmt, str::FromStr, sync::Arc};

/// What one table covers. Names: `KRPvKR`; with castling rights `KRvKRP-Q` (FEN letters);
/// six men with facing pawns, one table per placement of the pawns, `KRPvKRP-a2a3`.
/// Parsing takes `krpkr` and `KRvKRP` too; `Display` gives the one canonical name (`[A-Za-z0-9-]`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ending(u64);
impl Ending {
    /// `TooManyMen` (saying which kinds are covered) if no table can hold the position. KvK is an ending with no table.
    pub fn of(position: &Chess) -> Result<Ending> { todo!() }
    /// The plain endings of exactly this many men (3: 5, 4: 30, 5: 110), each after those it depends on.
    pub fn all(men: usize) -> Vec<Ending> { todo!() }
    pub fn men(self) -> usize { todo!() }
    pub fn has_pawns(self) -> bool { todo!() }
    /// Every man but the kings, pawns first. White is the side named first.
    pub fn pieces(self) -> Vec<shakmaty::Piece> { todo!() }
    /// A seeded random legal position of this ending (rights and fixed pawns included), White being the side named first.
    pub fn random_position(self, rng: &mut fastrand::Rng) -> Chess { todo!() }
    /// Every legal position at least once up to symmetry, split into jobs for threads. No en passant.
    pub fn placements(self) -> Vec<Placement> { todo!() }
    pub fn table(self, metric: Metric) -> TableId { TableId { ending: self, metric } }
}
impl FromStr for Ending { type Err = Error; fn from_str(s: &str) -> Result<Self> { todo!() } }
impl fmt::Display for Ending { fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { todo!() } }

/// Where every man but the kings stands: one row of 64 x 64 king squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement(u64);
impl Placement {
    pub fn of(position: &Chess) -> Placement { todo!() }
    /// `None` if the position is not legal.
    pub fn position(&self, kings: ByColor<shakmaty::Square>, turn: shakmaty::Color) -> Option<Chess> { todo!() }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric { Wdl, Dtz, Dtm, Dtc }
impl FromStr for Metric { type Err = Error; fn from_str(s: &str) -> Result<Self> { todo!() } }
impl fmt::Display for Metric { fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { todo!() } }

/// One file, named like `KRPvKR.wdl`. A distance table is only read together with its WDL table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId { pub ending: Ending, pub metric: Metric }
impl TableId {
    /// Every table that must be in the `Shelf` to build this one. Each has inputs of its own.
    /// WDL and DTZ of one ending come from one solve, so neither is an input of the other.
    pub fn inputs(self) -> Vec<TableId> { todo!() }
    /// Every table that must be in the `Shelf` to read all of this one, itself included.
    pub fn needs(self) -> Vec<TableId> { todo!() }
    /// A guess at what building it takes.
    pub fn estimate(self) -> Estimate { todo!() }
}
impl FromStr for TableId { type Err = Error; fn from_str(s: &str) -> Result<Self> { todo!() } }
impl fmt::Display for TableId { fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { todo!() } }

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// Size of the file.
    pub bytes: u64,
    /// Peak memory of the build, inputs included.
    pub memory: u64,
    /// Seconds on one thread.
    pub seconds: f64,
}

/// The result for the side to move, with the clock at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wdl { Loss = -2, BlessedLoss = -1, Draw = 0, CursedWin = 1, Win = 2 }
impl std::ops::Neg for Wdl { type Output = Wdl; fn neg(self) -> Wdl { todo!() } }

/// Whole table files in memory, shared between threads. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Shelf(BTreeMap<TableId, Arc<Vec<u8>>>);
impl Shelf {
    /// Checks the header and says which table it is.
    pub fn insert(&mut self, file: Vec<u8>) -> Result<TableId> { todo!() }
    pub fn remove(&mut self, table: TableId) { todo!() }
    pub fn contains(&self, table: TableId) -> bool { todo!() }
    /// Builds whatever is missing to read these tables, inputs first. For tests and Rust users.
    pub fn ensure(&mut self, tables: &[TableId]) -> Result<()> { todo!() }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase { Solving, Compressing }

/// Solves an ending once and returns the files asked for: any of WDL and DTZ together, or DTM, or DTC.
/// `progress(phase, fraction of the whole build)` may be called from any thread, and often.
pub fn build(shelf: &Shelf, ending: Ending, metrics: &[Metric], progress: &(dyn Fn(Phase, f32) + Sync)) -> Result<Vec<(TableId, Vec<u8>)>> { todo!() }

/// Checks the header and the checksum of every block of a whole file, and says which table it is.
/// `CorruptTable`, or `Unsupported` (saying to upgrade) for a newer format version.
pub fn check_file(file: &[u8]) -> Result<TableId> { todo!() }

/// For tests of the verifier: the same file, valid checksums and all, with another value stored for one position.
/// `value` is -2..=2 in WDL, and unsigned plies otherwise. `None` if the table does not store that side to move.
pub fn tamper(file: &[u8], position: &Chess, value: i32) -> Result<Option<Vec<u8>>> { todo!() }

/// The prober asks for files in pages of this size. The last page of a file is shorter.
pub const PAGE_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Want { pub table: TableId, pub page: u32 }

/// Looks up single positions: captures, en passant, castling rights and the unstored side to move are all settled here.
/// Where it lacks bytes it notes the pages it wants and fails with `ErrorCode::Lacking`; a caller with many
/// positions should try them all before passing that on, so that one round gathers every page.
#[derive(Default)]
pub struct Prober(());
impl Prober {
    /// A prober that reads from whole files. A table that is not there is `MissingTable`, never `Lacking`.
    pub fn over(shelf: &Shelf) -> Prober { todo!() }
    pub fn take_wants(&mut self) -> Vec<Want> { todo!() }
    pub fn supply(&mut self, want: Want, page: Vec<u8>) { todo!() }
    /// Drops all it holds of a table that was removed, replaced or found damaged.
    pub fn forget(&mut self, table: TableId) { todo!() }
    /// Drops the least recently used pages and rows down to this size. Call it between requests.
    pub fn trim(&mut self, bytes: usize) { todo!() }
    pub fn wdl(&mut self, position: &Chess) -> Result<Wdl> { todo!() }
    /// Signed plies in DTZ, DTM or DTC: 0 in a draw, and 0 when mated. A draw needs no distance table.
    pub fn distance(&mut self, position: &Chess, metric: Metric) -> Result<i32> { todo!() }
    /// From the file's header. `table.metric` is a distance.
    pub fn stats(&mut self, table: TableId) -> Result<Stats> { todo!() }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram { pub win: BTreeMap<u16, u64>, pub loss: BTreeMap<u16, u64>, pub draw: u64 }
#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub sides: ByColor<Histogram>,
    /// For each side to move, its longest win and loss (in DTZ both the clean and the cursed), longest first, with signed plies.
    pub longest: Vec<(Chess, i32)>,
}

/// 64 x 64 positions of one placement: `row[white king]` has a bit for each square of the black king.
pub type Row = [u64; 64];

/// The exact values of one row for one side to move.
pub struct Scores(());
impl Scores {
    pub fn legal(&self) -> Row { todo!() }
    /// Cursed wins included.
    pub fn won(&self) -> Row { todo!() }
    pub fn lost(&self) -> Row { todo!() }
    /// The won and lost positions at this distance or more. In WDL the distance is 1 if cursed or blessed, else 0.
    pub fn at_least(&self, plies: u16) -> Row { todo!() }
    pub fn plies(&self, kings: ByColor<shakmaty::Square>) -> u16 { todo!() }
}

/// Reads whole rows of exact values, for any placement in any orientation. `Sync`, with a bounded cache.
pub struct Reader<'a>(&'a Shelf);
impl<'a> Reader<'a> {
    pub fn new(shelf: &'a Shelf) -> Reader<'a> { todo!() }
    pub fn scores(&self, placement: &Placement, turn: shakmaty::Color, metric: Metric) -> Result<Arc<Scores>> { todo!() }
}

/// Solves again the positions that `around` reaches by reversible moves, counting each of `drawn` as a draw.
/// Mirror images are counted as draws too. Returns the signed plies in `metric` of each of `asked`
/// (all of that same slice; no en passant right). The shelf holds `needs()` and `inputs()` of the table.
pub fn solve_with_draws(shelf: &Shelf, around: &Chess, metric: Metric, drawn: &[Chess], asked: &[Chess]) -> Result<Vec<i32>> { todo!() }
