//! DTM50: the quickest mate that the 50-move rule allows, for a position and its clock.
//!
//! No table holds it, since a position can have another value at each clock. It is worked out in the cheapest of three
//! ways that succeeds:
//!
//! 1. If DTM and the clock add up to 100 or less, the rule cannot interfere, and DTM50 is DTM.
//! 2. A short `search`, which DTM and DTZ keep narrow, settles most of the positions whose clock is about to run out.
//! 3. Otherwise the position's slice is solved with a deadline (`phase`), until the `bounds` of its value meet. That
//!    needs the values after captures and pawn moves (`exits`), which are DTM again unless that is above 100. Only
//!    where such a value decides the best exit is its slice solved too.

mod bounds;
mod exits;
mod phase;
mod search;
mod slices;

use std::sync::Arc;

use shakmaty::{Chess, Color, EnPassantMode, Move, Position};

use self::search::{Search, Value};
use self::slices::{Slices, Solver};
use crate::chess::after;
use crate::storage::RecentRows;
use crate::{Error, ErrorCode, Result, RowReader, TableFiles};

/// The search may look up this many positions in one call. That takes about as long as setting up a slice.
const USUAL_LOOKUPS: usize = 10_000;

/// Finds the quickest mates that the 50-move rule allows. It keeps what it has solved for the next call.
///
/// Which tables it reads shows only as it works: the WDL, DTZ and DTM of the position, and perhaps those of endings
/// that follow. A call fails with [`ErrorCode::MissingTable`] for the first that it lacks. Add that one and call again.
///
/// ```
/// use endgame_tablebase::{TableFiles, analysis::Dtm50, answer::read_fen};
///
/// // White mates in two with Qc7+, but that takes three plies, and only two are left. So White takes the rook first.
/// let positions = [read_fen("1k6/8/1K6/8/8/8/2Q5/3r4 w - - 97 90")?, read_fen("1k6/8/1K6/8/8/8/2Q5/3r4 w - - 98 90")?];
/// let (mut tables, mut dtm50) = (TableFiles::default(), Dtm50::default());
/// let plies = loop {
///     match dtm50.plies(&tables, &positions, &|_| {}) {
///         Ok(plies) => break plies,
///         Err(error) => tables.ensure(&[error.table.ok_or(error)?])?,
///     }
/// };
/// assert!(plies[0] == 3 && plies[1] > 3);
/// # Ok::<(), endgame_tablebase::Error>(())
/// ```
pub struct Dtm50 {
    lookups: usize,
    slices: Slices,
    rows: Arc<RecentRows>,
}

impl Default for Dtm50 {
    fn default() -> Dtm50 {
        Dtm50::with_lookups(USUAL_LOOKUPS)
    }
}

impl Dtm50 {
    /// Lets the search look up this many positions in each call before slices are solved. It changes no value.
    pub fn with_lookups(lookups: usize) -> Dtm50 {
        Dtm50 { lookups, slices: Slices::default(), rows: RecentRows::few() }
    }

    /// The plies to mate in each position, with its own clock: positive if the side to move wins, negative if it
    /// loses, and 0 if it is mated or the game is drawn, by the 50-move rule or otherwise.
    ///
    /// Positions of one slice share their work, so ask for them together. `progress` is called often, from any thread,
    /// with a rough fraction.
    pub fn plies(
        &mut self,
        tables: &TableFiles,
        positions: &[Chess],
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<Vec<i32>> {
        self.work(tables, progress).plies(positions)
    }

    /// Best play by both sides up to mate, which has as many moves as the position has [`plies`](Self::plies).
    pub fn line(&mut self, tables: &TableFiles, start: &Chess, progress: &(dyn Fn(f32) + Sync)) -> Result<Vec<Move>> {
        let mut work = self.work(tables, progress);
        let plies = work.plies(std::slice::from_ref(start))?[0];
        let winner = if plies > 0 { start.turn() } else { !start.turn() };
        let (mut position, mut line) = (start.clone(), Vec::new());
        for left in (0..plies.unsigned_abs() as u16).rev() {
            let played = work.best_move(&position, winner, left)?;
            position.play_unchecked(played);
            line.push(played);
        }
        Ok(line)
    }

    fn work<'a>(&'a mut self, tables: &'a TableFiles, progress: &'a (dyn Fn(f32) + Sync)) -> Work<'a> {
        let reader = RowReader::remembering(tables, self.rows.clone());
        Work { search: Search::new(tables, self.lookups), solver: Solver::new(&mut self.slices, reader, progress) }
    }
}

/// One call. It tries the search for as long as that has lookups left, and then the solver.
struct Work<'a> {
    search: Search,
    solver: Solver<'a>,
}

impl Work<'_> {
    fn plies(&mut self, positions: &[Chess]) -> Result<Vec<i32>> {
        let mut plies = vec![0; positions.len()];
        let mut hard = Vec::new();
        for (index, position) in positions.iter().enumerate() {
            let Some(Value { winner, mut least }) = self.search.value(position)? else { continue };
            loop {
                // A row knows nothing of en passant, so such a position is not left to the solver as it stands.
                let mates = match has_en_passant(position) {
                    true => Some(self.mates_within(position, winner, least)?),
                    false => self.search.mates_within(position, winner, least)?,
                };
                match mates {
                    Some(true) => break plies[index] = signed(position, winner, least),
                    Some(false) if least < phase::MOST_PLIES => least += 2,
                    Some(false) => return Err(contradiction()),
                    None => break hard.push((index, Value { winner, least })),
                }
            }
        }
        for winner in Color::ALL {
            let won = hard.iter().filter(|(_, value)| value.winner == winner);
            let asked: Vec<_> = won.clone().map(|&(index, value)| (&positions[index], value.least)).collect();
            for (&(index, _), found) in won.zip(self.solver.plies(&asked, winner)?) {
                plies[index] = signed(&positions[index], winner, found);
            }
        }
        Ok(plies)
    }

    fn mates_within(&mut self, position: &Chess, winner: Color, plies: u16) -> Result<bool> {
        if let Some(mates) = self.search.mates_within(position, winner, plies)? {
            return Ok(mates);
        } else if !has_en_passant(position) {
            return self.solver.mates_within(position, winner, plies);
        }
        // The winner needs one move that mates in time, and the loser one that does not.
        let wanted = position.turn() == winner;
        for played in position.legal_moves() {
            if self.mates_within(&after(position, played), winner, plies - 1)? == wanted {
                return Ok(wanted);
            }
        }
        Ok(!wanted)
    }

    /// A move after which mate takes exactly `left` plies, in a position where best play takes one more.
    fn best_move(&mut self, position: &Chess, winner: Color, left: u16) -> Result<Move> {
        for (played, next) in self.search.likely_first(position, winner)? {
            let is_best = match position.turn() == winner {
                true => self.mates_within(&next, winner, left)?,
                false => left == 1 || !self.mates_within(&next, winner, left - 2)?,
            };
            if is_best {
                return Ok(played);
            }
        }
        Err(contradiction())
    }
}

fn has_en_passant(position: &Chess) -> bool {
    position.ep_square(EnPassantMode::Legal).is_some()
}

fn signed(position: &Chess, winner: Color, plies: u16) -> i32 {
    if position.turn() == winner { plies.into() } else { -i32::from(plies) }
}

fn contradiction() -> Error {
    Error::new(ErrorCode::CorruptTable, "A win has no mate within the 50-move rule, so a table is damaged.")
}
