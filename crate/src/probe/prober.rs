//! The value of one position.

use std::sync::Arc;

use shakmaty::{ByColor, Chess, EnPassantMode, FromSetup, Move, MoveList, Position, PositionError, Role, Square};

use super::kings;
use super::pages::{Pages, Want};
use crate::board::Placement;
use crate::ending::Location;
use crate::format::{Cells, Source, StoredRows};
use crate::metric::MoveKind;
use crate::{Ending, ErrorCode, Metric, Result, Shelf, Stats, TableId, Wdl};

/// Enough for the two plies that the answer for one position can take. A row is up to 8 KiB.
const CACHED_ROWS: usize = 4096;

/// Looks up single positions. Castling rights and en passant are honoured, and the clock is taken as zero.
///
/// The default prober starts with no tables and never waits. Where it lacks bytes it notes the pages it wants and
/// fails with [`ErrorCode::Lacking`]. A caller with many positions should try them all before passing that on,
/// so that one round gathers every page.
pub struct Prober {
    shelf: Option<Shelf>,
    pages: Pages,
    rows: StoredRows,
}

impl Default for Prober {
    fn default() -> Prober {
        Prober { shelf: None, pages: Pages::default(), rows: StoredRows::new(CACHED_ROWS) }
    }
}

impl Prober {
    /// A prober that reads whole files. A table that is not there is [`ErrorCode::MissingTable`].
    pub fn over(shelf: &Shelf) -> Prober {
        Prober { shelf: Some(shelf.clone()), ..Prober::default() }
    }

    pub fn take_wants(&mut self) -> Vec<Want> {
        self.pages.take_wants()
    }

    pub fn supply(&mut self, want: Want, page: Vec<u8>) {
        self.pages.supply(want, page);
    }

    /// Drops all it holds of a table that was removed, replaced or found damaged.
    pub fn forget(&mut self, table: TableId) {
        self.pages.forget(table);
        self.rows = StoredRows::new(CACHED_ROWS);
    }

    /// Drops the least recently used pages down to this size. Call it between requests.
    pub fn trim(&mut self, bytes: usize) {
        self.pages.trim(bytes);
    }

    /// From the header of a table of distances.
    pub fn stats(&mut self, table: TableId) -> Result<Stats> {
        Ok(Stats::new(&self.with_source(|source, _| source.header(table))?.census))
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
        let mut moves = position.legal_moves();
        let known = if moves.iter().any(|played| played.is_en_passant()) {
            let has_others = !must_capture_en_passant(position, &moves);
            moves.retain(|played| played.is_en_passant());
            if has_others { self.merit_without_en_passant(position, metric, wins) } else { Ok(None) }
        } else {
            let stored = self.cells(position, metric);
            if !matches!(stored, Ok(None)) {
                moves.retain(|played| metric.is_searched(kind(*played)));
            }
            let merit = |plies: u16| if wins { -i32::from(plies.max(1)) } else { i32::from(plies) };
            stored.map(|stored| stored.map(|(cells, kings)| merit(cells.distances().plies(kings))))
        };
        let ideal = if wins { -1 } else { i32::MAX };
        let searched = best(&moves, ideal, |played| self.merit_of_move(position, played, metric, wins));
        // With neither a cell nor a move, it is mate.
        Ok(known?.max(searched?).unwrap_or(0))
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
        let cells =
            self.with_source(|source, rows| rows.cells(source, &at, at.symmetry.color(position.turn()), metric))?;
        Ok(cells.map(|cells| (cells, at.kings(kings(position)))))
    }

    fn with_source<T>(&mut self, read: impl FnOnce(&mut dyn Source, &StoredRows) -> T) -> T {
        match self.shelf.as_ref() {
            Some(mut shelf) => read(&mut shelf, &self.rows),
            None => read(&mut self.pages, &self.rows),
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

fn after(position: &Chess, played: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(played);
    next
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
