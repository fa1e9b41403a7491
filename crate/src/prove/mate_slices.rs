//! Slices that are solved for the distance to mate, and the bounds that they give.
//!
//! They are solved as a table's are, but only for one side's mates, and without some of the slices that they lead to.
//! If the defender escapes in each of those, the distances are upper bounds. If he is mated there at once, they are lower
//! bounds. A slice that leads to none of them is exact, and serves for both.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustc_hash::FxHashMap;
use shakmaty::{ByColor, Chess, Color, Position};

use super::exits::stalemated;
use super::game::Game;
use super::packed::Packed;
use super::sources::{Routes, Sources};
use super::stand_in::may_have_stalemates;
use super::tables::Tables;
use super::visit::Check;
use crate::chess::{Man, Placement, Symmetry, after, kings};
use crate::parallel::Threads;
use crate::rows::{EMPTY, Move, RowValues, Scores, best_of, contains, each_capture, legal};
use crate::slices::SliceId;
use crate::solver::{BATCH_ROWS, Image, Slice, Start, solve};
use crate::storage::Cache;
use crate::{Metric, Result};

/// The distance of a position in which there is no mate.
pub const NO_MATE: u16 = u16::MAX;

/// So many of the rows that exits lead to are kept unpacked.
const UNPACKED_ROWS: usize = 2048;

pub type MateSlices = FxHashMap<SliceId, MateSlice>;

pub struct MateSlice {
    images: Box<[Image]>,
    rows: ByColor<Vec<Packed>>,
    /// If there are any, only the rows are kept in which one of these pieces has just been made. A slice of three pieces
    /// is too large to keep whole for the sake of a promotion.
    pub entrances: Vec<Man>,
    pub is_exact: bool,
}

impl MateSlice {
    pub fn bytes(&self) -> usize {
        let rows: usize = self.rows.iter().flatten().map(Packed::bytes).sum();
        rows + size_of_val(&*self.images) + 3 * size_of::<(SliceId, MateSlice)>()
    }
}

/// Whether a slice with these entrances keeps a row, however the board is turned.
pub fn keeps(entrances: &[Man], row: &Placement, turn: Color) -> bool {
    let has = |piece: Man| Symmetry::of_the_square().any(|symmetry| row.men().contains(&symmetry.man(piece)));
    entrances.is_empty() || entrances.iter().any(|&piece| piece.color() != turn && has(piece))
}

/// Reads one bound on one side's mates.
#[derive(Clone, Copy)]
pub struct MateReader<'a> {
    /// A game without slices. It says which moves the attacker has, and which pieces he holds.
    pub rules: &'a Game,
    pub tables: &'a Tables,
    pub is_upper: bool,
    /// The exact slices, and those of this bound.
    pub slices: [&'a MateSlices; 2],
}

impl<'a> MateReader<'a> {
    pub fn attacker(&self) -> Color {
        self.rules.goal.prover
    }

    /// The moves that leave the slice.
    pub fn exits(&self, row: &Placement, turn: Color) -> Vec<Move> {
        let mut exits = Vec::new();
        let mut routes = Routes::new(Sources { game: self.rules, rival: None, tables: self.tables }, 1);
        _ = routes.each_exit(row, turn, &mut |_, played| {
            exits.push(*played);
            Ok(())
        });
        exits
    }

    /// The moves that are looked at in a row whose slice is not solved: the attacker's captures of a piece.
    pub fn captures(&self, row: &Placement, turn: Color) -> Vec<Move> {
        let mut captures = Vec::new();
        if self.is_upper && turn == self.attacker() {
            each_capture(row, turn, |victim| !victim.kind().is_pawn(), &mut |played| captures.push(*played));
        }
        captures
    }

    /// The slice with this name, if it has kept this row.
    pub fn find(&self, slice: &SliceId, row: &Placement, turn: Color) -> Option<&'a MateSlice> {
        self.slices.into_iter().filter_map(|slices| slices.get(slice)).find(|found| keeps(&found.entrances, row, turn))
    }

    /// The bound on the plies to mate.
    pub fn plies(&self, position: &Chess) -> Result<u16> {
        let moves = position.legal_moves();
        if moves.is_empty() {
            return Ok(if position.is_check() && position.turn() != self.attacker() { 0 } else { NO_MATE });
        } else if !Placement::can_hold(position) {
            return Ok(if self.is_upper { NO_MATE } else { 0 });
        } else if moves.iter().any(|played| played.is_en_passant()) {
            let plies = moves.iter().map(|&played| Ok(self.plies(&after(position, played))?.saturating_add(1)));
            let plies = plies.collect::<Result<Vec<_>>>()?.into_iter();
            return Ok(if position.turn() == self.attacker() { plies.min() } else { plies.max() }.unwrap_or(NO_MATE));
        }
        let (turn, kings, mut least) = (position.turn(), kings(position), NO_MATE);
        let is_solved = |slice: &SliceId| self.slices.iter().any(|slices| slices.contains_key(slice));
        let row = Placement::of(position);
        for row in [row].into_iter().chain(self.rules.stand_in_rows(&row, (turn, kings), is_solved)) {
            let scores = Reading::new(*self, 1).scores(&row, turn, Metric::Dtm)?;
            least = least.min(if contains(scores.decisive(), kings) { scores.plies(kings) } else { NO_MATE });
        }
        Ok(least)
    }

    pub fn solve(&self, id: &SliceId, entrances: Vec<Man>, check: Check) -> Result<MateSlice> {
        let slice = Slice::new(&self.rules.horizon.shape(id), Threads::All);
        let reading = Reading::new(*self, slice.rows().len().min(UNPACKED_ROWS));
        let start = |number: usize, turn| {
            let row = &slice.rows()[number];
            if number % (8 * BATCH_ROWS) == BATCH_ROWS {
                check()?;
            }
            let (legal, mut exits) = (legal(row, turn), best_of(&self.exits(row, turn), turn, Metric::Dtm, &reading)?);
            // The solver knows the stalemates of real men.
            if turn != self.attacker()
                && row.any(|man| man.kind().is_stand_in())
                && may_have_stalemates(row, turn)
                && let Some(saved) = stalemated((row, turn, &legal))
            {
                exits.raise_to(&Scores::draws(&saved));
            }
            Ok(Start { legal, exits })
        };
        let values = solve(&[self.attacker()], &slice, &start, &mut || check())?;
        let rows = values.zip_color().map(|(turn, values)| {
            let is_kept = |row: &Placement| keeps(&entrances, row, turn);
            values.into_batches(&slice, &is_kept, &|rows| Packed::new(rows.into_iter()))
        });
        let is_free = !id.men().any(|man| man.kind().is_held() || man.kind().is_stand_in());
        // A quick game leaves out some moves of the attacker's pawns.
        let has_every_move = !self.rules.horizon.is_quick || !id.men().any(|man| man.kind().is_pawn());
        let is_exact = is_free && has_every_move && reading.is_exact.into_inner();
        Ok(MateSlice { images: slice.images().into(), rows, entrances, is_exact })
    }
}

/// The reading of the exits of one slice.
struct Reading<'a> {
    reader: MateReader<'a>,
    unpacked: Cache<Scores>,
    /// Whether all that has been read is exact.
    is_exact: AtomicBool,
}

impl<'a> Reading<'a> {
    fn new(reader: MateReader<'a>, rows: usize) -> Reading<'a> {
        Reading { reader, unpacked: Cache::new(rows), is_exact: true.into() }
    }

    fn read(&self, row: &Placement, turn: Color, looks_ahead: bool) -> Result<Scores> {
        let (reader, is_attackers_turn) = (&self.reader, turn == self.reader.attacker());
        if !row.any(|man| man.color() == reader.attacker()) {
            return Ok(Scores::draws(&legal(row, turn)));
        }
        let place = reader.rules.horizon.place(row);
        let found = place.as_ref().and_then(|place| Some((place, reader.find(&place.slice, row, turn)?)));
        if found.is_none_or(|(_, slice)| !slice.is_exact) {
            self.is_exact.store(false, Relaxed);
        }
        let Some((place, slice)) = found else {
            let legal = legal(row, turn);
            let mated = if reader.is_upper { &EMPTY } else { &legal };
            let mut scores = Scores::one_sided(is_attackers_turn, &legal, mated, std::iter::empty());
            if looks_ahead {
                scores.raise_to(&best_of(&reader.captures(row, turn), turn, Metric::Dtm, &NoFurther(self))?);
                scores.retain(&legal);
            }
            return Ok(scores);
        };
        // Only one of the two can turn it: a slice is either turned as a whole, or is symmetric.
        let image = slice.images[place.index(row).expect("a row is in its own slice")];
        let symmetry = if place.symmetry == Symmetry::IDENTITY { image.symmetry() } else { place.symmetry };
        let (batch, number) = (&slice.rows[turn][image.number() / BATCH_ROWS], image.number() % BATCH_ROWS);
        let held = batch.row(number, is_attackers_turn, &legal(&row.turned(symmetry), turn));
        Ok(if symmetry == Symmetry::IDENTITY { held } else { held.turned(symmetry.inverse()) })
    }
}

impl RowValues for Reading<'_> {
    fn scores(&self, row: &Placement, turn: Color, metric: Metric) -> Result<Arc<Scores>> {
        self.unpacked.get_or_make((*row, turn, metric), || self.read(row, turn, true))
    }
}

/// The same after a capture that an unsolved row looks at.
struct NoFurther<'a>(&'a Reading<'a>);

impl RowValues for NoFurther<'_> {
    fn scores(&self, row: &Placement, turn: Color, _: Metric) -> Result<Arc<Scores>> {
        self.0.read(row, turn, false).map(Arc::new)
    }
}
