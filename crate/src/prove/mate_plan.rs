//! Which slices to solve for the distance to mate.

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, Position, Role};

use super::bottom_up::LARGE_ROWS;
use super::game::Game;
use super::horizon::TWO_PIECES;
use super::mate_slices::MateReader;
use super::round::work_of;
use super::visit::{Check, SAMPLING_STRIDE};
use crate::Result;
use crate::chess::{Man, Placement, after, kings};
use crate::rows::Move;
use crate::slices::SliceId;

/// The slices of four men and no pawn have this many rows.
const SMALL_ROWS: usize = 512;

/// How far the play is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// To the slices in which the win has been proved, and to those of up to four men. It gives a first upper bound.
    Proof,
    /// To wherever the attacker gets by pushing and queening, unless the defender makes a large slice by promoting.
    /// This upper bound is mostly the true distance.
    Natural,
    /// To wherever the attacker can go. It gives a lower bound, which is exact if the defender has no pawn.
    Whole,
}

/// A slice that is to be solved.
pub struct Planned {
    pub slice: SliceId,
    pub rows: usize,
    /// See [`MateSlice`](super::mate_slices::MateSlice). It is `None` if the whole slice is kept.
    pub entrances: Option<Vec<Man>>,
}

pub struct Planner<'a> {
    pub reader: MateReader<'a>,
    pub reach: Reach,
    /// The games in which the attacker's wins have been proved, within the reader's horizon.
    pub proofs: Vec<&'a Game>,
}

#[derive(Default)]
struct Plan {
    slices: Vec<Planned>,
    places: FxHashMap<SliceId, usize>,
    work: usize,
    /// Whether the attacker has a move that leads past the horizon.
    is_cut_short: bool,
}

impl Planner<'_> {
    /// The slices that these positions need and that are not solved, the first to solve last. `None` if they take more
    /// work than is allowed, or could give no bound of any use.
    pub fn plan(&self, positions: &[Chess], allowance: usize, check: Check) -> Result<Option<Vec<Planned>>> {
        let (mut plan, mut next) = (Plan::default(), 0);
        positions.iter().for_each(|position| self.add_position(position, &mut plan));
        while let Some(Planned { slice, rows, .. }) = plan.slices.get(next).filter(|_| plan.work <= allowance) {
            check()?;
            let stride = if *rows >= LARGE_ROWS { SAMPLING_STRIDE } else { 1 };
            for row in self.reader.rules.horizon.shape(slice).rows().iter().step_by(stride) {
                for turn in Color::ALL {
                    self.reader.exits(row, turn).iter().for_each(|played| self.add_move(played, turn, true, &mut plan));
                }
            }
            next += 1;
        }
        plan.slices.sort_by_key(|planned| std::cmp::Reverse((planned.slice.height(), planned.slice)));
        let is_of_use = plan.work <= allowance && !(self.reach == Reach::Whole && plan.is_cut_short);
        Ok(is_of_use.then_some(plan.slices))
    }

    fn add_position(&self, position: &Chess, plan: &mut Plan) {
        if !Placement::can_hold(position) {
            plan.is_cut_short = true;
            return;
        }
        let (row, turn) = (Placement::of(position), position.turn());
        let is_proved = |slice: &SliceId| self.proofs.iter().any(|game| game.has_a_success_in(slice));
        for row in [row].into_iter().chain(self.reader.rules.stand_in_rows(&row, (turn, kings(position)), is_proved)) {
            if !self.add_row(&row, turn, None, plan) {
                self.reader.captures(&row, turn).iter().for_each(|played| self.add_move(played, turn, false, plan));
            }
        }
        position.en_passant_moves().into_iter().for_each(|played| self.add_position(&after(position, played), plan));
    }

    fn add_move(&self, played: &Move, turn: Color, looks_ahead: bool, plan: &mut Plan) {
        if !self.add_row(&played.to, !turn, played.promoted, plan) && looks_ahead {
            self.reader.captures(&played.to, !turn).iter().for_each(|reply| self.add_move(reply, !turn, false, plan));
        }
        played.en_passant_replies().iter().for_each(|reply| self.add_move(reply, !turn, looks_ahead, plan));
    }

    /// Says whether the row will have a value. A piece may just have been `promoted`.
    fn add_row(&self, row: &Placement, turn: Color, promoted: Option<Man>, plan: &mut Plan) -> bool {
        let attacker = self.reader.attacker();
        if !row.any(|man| man.color() == attacker) {
            return true;
        }
        let Some(place) = self.reader.rules.horizon.place(row) else {
            plan.is_cut_short |= promoted.is_none_or(|piece| piece.color() == attacker);
            return false;
        };
        let entrance = promoted.filter(|_| place.size > TWO_PIECES);
        if let Some(&known) = plan.places.get(&place.slice) {
            match (&mut plan.slices[known].entrances, entrance) {
                (Some(entrances), Some(piece)) if !entrances.contains(&piece) => entrances.push(piece),
                (entrances, None) => *entrances = None,
                _ => {}
            }
            return true;
        } else if self.reader.find(&place.slice, row, turn).is_some() {
            return true;
        } else if !self.follows(row, (&place.slice, place.size), promoted) {
            return false;
        }
        plan.places.insert(place.slice, plan.slices.len());
        plan.slices.push(Planned {
            slice: place.slice,
            rows: place.size,
            entrances: entrance.map(|piece| vec![piece]),
        });
        plan.work += work_of(place.size);
        true
    }

    fn follows(&self, row: &Placement, (slice, size): (&SliceId, usize), promoted: Option<Man>) -> bool {
        let attacker = self.reader.attacker();
        let own = row.filter(|man| man.color() == attacker);
        let is_hopeless = matches!(own.men(), [man] if matches!(man.kind().role(), Role::Knight | Role::Bishop));
        let is_under_promotion = promoted.is_some_and(|piece| {
            piece.color() == attacker && piece.kind().role() != Role::Queen && row.men().len() > 1
        });
        let is_defenders_large = promoted.is_some_and(|piece| piece.color() != attacker) && size > SMALL_ROWS;
        let is_in_a_proof = || self.proofs.iter().any(|game| game.has_a_success_in(slice));
        match self.reach {
            Reach::Proof => (row.men().len() <= 2 && !is_hopeless && !is_under_promotion) || is_in_a_proof(),
            Reach::Natural => !is_hopeless && !is_under_promotion && !is_defenders_large,
            Reach::Whole => !is_defenders_large,
        }
    }
}
