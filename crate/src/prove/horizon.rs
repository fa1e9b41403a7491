//! Which slice a row is solved in, if it can be solved at all.
//!
//! Each free piece multiplies the rows of a slice by 64, and memory ends at about three of them. So where there are too
//! many, the prover *holds* its weaker pieces still. That only takes moves away from the prover, so what it proves
//! stays true. What is too large even then lies past the horizon, and counts as a failure for the prover.

use shakmaty::{Bitboard, Color, Role};

use super::assumptions::Handicaps;
use crate::chess::{Man, Placement, Symmetry};
use crate::slices::{Shape, SliceId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Horizon {
    /// The side that may hold its pieces, if one may.
    pub holder: Option<Color>,
    /// Whether it holds them even where the slice would fit. That makes little difference if it only has to draw.
    pub holds_gladly: bool,
    /// The size of the largest slice.
    pub most_rows: usize,
    pub handicaps: Handicaps,
}

/// Where a row is solved.
pub struct Place {
    pub slice: SliceId,
    /// The row as it lies in that slice.
    pub row: Placement,
    /// Takes the row that was asked for to that one.
    pub symmetry: Symmetry,
    /// About how many rows the slice has.
    pub size: usize,
}

/// With fixed men a slice has no symmetry to save on, and there are many such slices to solve. This is two free pieces.
const MOST_ROWS_WITH_FIXED_MEN: usize = 64 * 64;

impl Horizon {
    /// `None` if the row lies past the horizon.
    pub fn place(&self, row: &Placement) -> Option<Place> {
        if !row.any(|man| !man.kind().is_pawn()) && !row.men().is_empty() {
            return Some(Place { slice: SliceId::of(row), row: *row, symmetry: Symmetry::IDENTITY, size: 1 });
        }
        let (row, size) = self.hold_pieces(row)?;
        let symmetry = match self.can_turn(&row) {
            true if row.any(|man| man.kind().is_held()) => {
                let held = row.fixed_men();
                Symmetry::of_the_square().min_by_key(|&symmetry| held.turned(symmetry)).unwrap_or_default()
            }
            true => row.fold(),
            false => Symmetry::IDENTITY,
        };
        let row = if symmetry == Symmetry::IDENTITY { row } else { row.turned(symmetry) };
        let is_symmetric = self.is_symmetric(&row);
        Some(Place { slice: SliceId::within(&row, |man| self.range(man, &row, is_symmetric)), row, symmetry, size })
    }

    pub fn shape(&self, slice: &SliceId) -> Shape {
        self.shape_of(slice.men())
    }

    /// Holds as many pieces as it takes for the slice to fit, the weakest first, and gives the size of that slice.
    ///
    /// That depends on the material alone, and all pieces of a role are held together. So the same ones are held after
    /// every move, and a line of play stays within the proof that it began in.
    fn hold_pieces(&self, row: &Placement) -> Option<(Placement, usize)> {
        let mut row = row.map(|man| man.kind().released().on(man.square()));
        let is_free = |man: &Man| Some(man.color()) == self.holder && !man.kind().is_fixed();
        loop {
            let shape = self.shape_of(&row);
            let roles = || row.men().iter().copied().filter(is_free).map(|man| man.kind().role());
            // One piece at least must stay free.
            let weakest = roles().min().filter(|&weakest| Some(weakest) != roles().max());
            let may_be_large = shape.is_symmetric() || self.handicaps.apply_to(&row);
            let most_rows = match may_be_large && !(self.holds_gladly && weakest.is_some()) {
                true => self.most_rows,
                false => self.most_rows.min(MOST_ROWS_WITH_FIXED_MEN),
            };
            if shape.rough_rows() <= most_rows {
                return Some((row, shape.rough_rows()));
            }
            let role = weakest?;
            row = row.map(|man| {
                if is_free(&man) && man.kind().role() == role { man.kind().held().on(man.square()) } else { man }
            });
        }
    }

    fn shape_of(&self, row: &Placement) -> Shape {
        let is_symmetric = self.is_symmetric(row);
        Shape::new(row, |man| self.range(man, row, is_symmetric), is_symmetric)
    }

    /// Whether the row has the same values when the board is turned.
    fn can_turn(&self, row: &Placement) -> bool {
        !row.any(|man| man.kind().is_pawn() || man.kind().may_castle()) && !self.handicaps.apply_to(row)
    }

    fn is_symmetric(&self, row: &Placement) -> bool {
        self.can_turn(row) && !row.any(|man| man.kind().is_held())
    }

    /// The squares that a free man ranges over. A lone bishop keeps to its colour, unless the board may be turned.
    fn range(&self, man: Man, row: &Placement, is_symmetric: bool) -> Bitboard {
        let is_lone = || row.men().iter().filter(|other| other.kind() == man.kind()).count() == 1;
        let colour = match man.kind().role() == Role::Bishop && !is_symmetric && is_lone() {
            true if man.square().is_light() => Bitboard::LIGHT_SQUARES,
            true => Bitboard::DARK_SQUARES,
            false => Bitboard::FULL,
        };
        colour & self.handicaps.range(man)
    }
}
