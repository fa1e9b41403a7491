//! The value of one position.

use std::{ops::Range, sync::Arc};

use shakmaty::{ByColor, Chess, EnPassantMode, FromSetup, Move, MoveList, Position, PositionError, Role, Square};

use crate::chess::MoveKind;
use crate::chess::{Placement, after, kings};
use crate::format::{Cells, is_searched};
use crate::storage::{CellReader, Pages, TableBytes, Want};
use crate::table::Location;
use crate::{Ending, ErrorCode, Metric, Result, Stats, TableFiles, TableId, Wdl};

/// Enough for the two plies that the answer for one position can take. A row is up to 8 KiB.
const CACHED_ROWS: usize = 4096;

/// Looks up single positions. Castling rights and en passant are honoured, and the clock is taken as zero.
///
/// The default prober starts with no tables and never waits. Where it lacks bytes it notes the pages it wants and
/// fails with [`ErrorCode::Lacking`]. A caller with many positions should try them all before passing that on,
/// so that one round gathers every page.
pub struct Prober {
    tables: Option<Arc<dyn TableBytes + Send>>,
    pages: Pages,
    rows: Arc<CellReader>,
}

impl Default for Prober {
    fn default() -> Prober {
        Prober { tables: None, pages: Pages::default(), rows: Arc::new(CellReader::new(CACHED_ROWS)) }
    }
}

impl Prober {
    /// A prober that reads whole files. A table that is not there is [`ErrorCode::MissingTable`].
    pub fn over(tables: &TableFiles) -> Prober {
        Prober::sharing(Arc::new(tables.clone()), Arc::new(CellReader::new(CACHED_ROWS)))
    }

    /// A prober whose tables and decoded rows other probers may be using too.
    pub(crate) fn sharing(tables: Arc<dyn TableBytes + Send>, rows: Arc<CellReader>) -> Prober {
        Prober { tables: Some(tables), pages: Pages::default(), rows }
    }

    pub fn take_wants(&mut self) -> Vec<Want> {
        self.pages.take_wants()
    }

    pub fn supply(&mut self, want: Want, page: Vec<u8>) {
        self.pages.supply(want, page);
    }

    /// The wants as short ranges of bytes, in place of whole pages, for a caller that reads over a network.
    pub fn take_wanted_ranges(&mut self) -> Vec<(TableId, Range<usize>)> {
        self.pages.take_wanted_ranges()
    }

    /// Supplies a range that starts and ends at multiples of 1 KiB. If the file ends within it, `bytes` is shorter.
    pub fn supply_range(&mut self, table: TableId, range: Range<usize>, bytes: &[u8]) {
        self.pages.supply_range(table, range, bytes);
    }

    /// Wants the bytes that this position's value in `metric` is likely to need, without waiting to learn its result.
    /// That saves rounds, at the price of some bytes that turn out not to be needed.
    pub fn want_ahead(&mut self, position: &Chess, metric: Metric) {
        if !Ending::of(position).is_ok_and(|ending| ending.men() > 2) {
            return;
        }
        let is_left_out = matches!(self.cells(position, metric), Ok(None));
        for played in position.legal_moves() {
            let next = after(position, played);
            if played.is_capture() || (is_left_out && kind(played) == MoveKind::Quiet) {
                self.want_ahead(&next, Metric::Wdl);
                if metric.after(kind(played)) != Metric::Wdl {
                    self.want_ahead(&next, metric);
                }
            }
        }
    }

    /// Drops all it holds of a table that was removed, replaced or found damaged.
    pub fn forget(&mut self, table: TableId) {
        self.pages.forget(table);
        self.rows = Arc::new(CellReader::new(CACHED_ROWS));
    }

    /// Drops the least recently used pages down to this size. Call it between requests.
    pub fn trim(&mut self, bytes: usize) {
        self.pages.trim(bytes);
    }

    /// From the header of a table of distances.
    pub fn stats(&mut self, table: TableId) -> Result<Stats> {
        Ok(self.bytes().index(table)?.stats())
    }

    pub fn wdl(&mut self, position: &Chess) -> Result<Wdl> {
        if position.board().occupied().count() > 5 {
            Ending::of(position)?;
        }
        if position.board().occupied() == position.board().kings() {
            return Ok(Wdl::Draw);
        }
        let captures = position.capture_moves();
        let captured = best(&captures, Wdl::Win, |capture| Ok(Some(-self.wdl(&after(position, capture))?)));
        match captured {
            Ok(Some(Wdl::Win)) => return Ok(Wdl::Win),
            Ok(Some(wdl)) if must_capture_en_passant(position, &captures) => return Ok(wdl),
            _ => {}
        }
        let stored = self.cells(position, Metric::Wdl);
        let captured = captured?;
        let (cells, kings) = stored?.expect("WDL is stored for both sides");
        Ok(cells.wdl(kings).max(captured.unwrap_or(Wdl::Loss)))
    }

    /// Signed plies in DTZ, DTM or DTC: 0 in a draw, and 0 when mated. A draw needs no table of distances.
    ///
    /// # Panics
    /// If `metric` is WDL.
    pub fn distance(&mut self, position: &Chess, metric: Metric) -> Result<i32> {
        assert!(metric != Metric::Wdl, "WDL is not a distance");
        match self.wdl(position)? {
            Wdl::Draw => Ok(0),
            wdl => Ok(-self.merit(position, metric, wdl > Wdl::Draw)?),
        }
    }

    /// The distance of a position whose side to move `wins` or else loses, signed so that more is better:
    /// −n for a win in n, and n for a loss in n.
    fn merit(&mut self, position: &Chess, metric: Metric, wins: bool) -> Result<i32> {
        let (mut first, mut others) = (MoveList::new(), position.legal_moves());
        let has_en_passant = others.iter().any(|played| played.is_en_passant());
        others.retain(|&mut played| {
            let is_first = if has_en_passant { played.is_en_passant() } else { is_searched(metric, kind(played)) };
            first.extend(is_first.then_some(played));
            !is_first
        });
        // These moves often win at once, and cost far less than decoding a row.
        let ideal = if wins { -1 } else { i32::MAX };
        let searched = best(&first, ideal, |played| self.merit_of_move(position, played, metric, wins));
        let rest = if searched == Ok(Some(ideal)) || (has_en_passant && others.is_empty()) {
            None
        } else if has_en_passant {
            self.merit_without_en_passant(position, metric, wins)?
        } else if let Some((cells, kings)) = self.cells(position, metric)? {
            let plies = cells.distances().plies(kings);
            Some(if wins { -i32::from(plies.max(1)) } else { i32::from(plies) })
        } else {
            best(&others, ideal, |played| self.merit_of_move(position, played, metric, wins))?
        };
        // With neither a cell nor a move, it is mate.
        Ok(rest.max(searched?).unwrap_or(0))
    }

    /// `None` if the win needs the capture.
    fn merit_without_en_passant(&mut self, position: &Chess, metric: Metric, wins: bool) -> Result<Option<i32>> {
        let setup = shakmaty::Setup { ep_square: None, ..position.to_setup(EnPassantMode::Legal) };
        let position = Chess::from_setup(setup, position.castles().mode())
            .or_else(PositionError::ignore_impossible_check)
            .or_else(PositionError::ignore_too_much_material)
            .expect("a position stays legal without its en passant square");
        if wins && self.wdl(&position)? <= Wdl::Draw { Ok(None) } else { self.merit(&position, metric, wins).map(Some) }
    }

    /// `None` if the move gives the win away.
    fn merit_of_move(&mut self, position: &Chess, played: Move, metric: Metric, wins: bool) -> Result<Option<i32>> {
        let next = after(position, played);
        let ends_count = metric.after(kind(played)) == Metric::Wdl;
        // Every move of a loser leads to a win, so its class need not be looked up.
        let wdl = if wins || ends_count { self.wdl(&next)? } else { Wdl::Win };
        let plies = match wdl {
            Wdl::Draw | Wdl::CursedWin | Wdl::Win if wins => return Ok(None),
            Wdl::CursedWin | Wdl::BlessedLoss if ends_count => metric.cursed_cost().into(),
            _ if ends_count => 1,
            _ => 1 + self.merit(&next, metric, !wins)?.abs(),
        };
        Ok(Some(if wins { -plies } else { plies }))
    }

    fn cells(&mut self, position: &Chess, metric: Metric) -> Result<Option<(Arc<Cells>, ByColor<Square>)>> {
        let at = Location::of(Placement::of(position));
        let (turn, kings) = (at.symmetry.color(position.turn()), at.kings(kings(position)));
        let cells = self.rows.cells(self.bytes(), &at, (turn, metric), usize::from(kings.white) + 1)?;
        Ok(cells.map(|cells| (cells, kings)))
    }

    fn bytes(&self) -> &dyn TableBytes {
        match &self.tables {
            Some(tables) => &**tables,
            None => &self.pages,
        }
    }
}

/// The greatest value of any move. It goes on past a move that lacks pages, to learn what the others lack.
fn best<T: Ord + Copy>(
    moves: &MoveList,
    ideal: T,
    mut value: impl FnMut(Move) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let (mut best, mut lacking) = (None, None);
    for &played in moves {
        match value(played) {
            Ok(Some(value)) if value == ideal => return Ok(Some(ideal)),
            Ok(value) => best = best.max(value),
            Err(error) if error.code == ErrorCode::Lacking => lacking = Some(error),
            Err(error) => return Err(error),
        }
    }
    lacking.map_or(Ok(best), Err)
}

/// The table then holds a stalemate or mate that is not on offer.
fn must_capture_en_passant(position: &Chess, among: &MoveList) -> bool {
    among.iter().any(|played| played.is_en_passant())
        && position.legal_moves().iter().all(|played| played.is_en_passant())
}

/// Giving up a castling right costs what a quiet move does, so it is not told apart.
fn kind(played: Move) -> MoveKind {
    match played {
        _ if played.is_capture() => MoveKind::Capture,
        _ if played.is_promotion() => MoveKind::Promotion,
        _ if played.role() == Role::Pawn => MoveKind::Push,
        _ => MoveKind::Quiet,
    }
}
