//! Which slice a row is solved in, if it can be solved at all.
//!
//! Each free piece multiplies the rows of a slice by 64, and memory ends at about three of them. So where there are too
//! many, the prover *holds* its weaker pieces still. That only takes moves away from the prover, so what it proves
//! stays true. What is too large even then lies past the horizon, and counts as a failure for the prover.

use shakmaty::{Bitboard, ByColor, Color, File, Role};

use super::assumptions::Handicaps;
use crate::chess::{Man, Placement, Symmetry};
use crate::slices::{Shape, SliceId};

/// The rows of a slice with two free pieces and no symmetry.
pub const TWO_PIECES: usize = 64 * 64;

/// With two free pieces, this many slices take most of an hour. Six pawns that pass each other can have more.
const MOST_WAYS_OF_THE_PAWNS: u64 = 30_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Horizon {
    /// The side that may hold its pieces, if one may.
    pub holder: Option<Color>,
    /// Whether the game takes the shortcuts that seldom change a result. The holder holds a piece even where the slice
    /// would fit, and a queen stands in for the promotions to a rook and a bishop.
    pub is_quick: bool,
    /// The size of the largest slice.
    pub most_rows: usize,
    /// The same with fixed men. Such a slice has no symmetry to save on, and there are many of them to solve.
    pub most_rows_with_fixed_men: usize,
    pub handicaps: Handicaps,
}

/// Where a row is solved.
pub struct Place {
    pub slice: SliceId,
    /// Takes the row that was asked for to the way that the slice lies.
    pub symmetry: Symmetry,
    /// About how many rows the slice has.
    pub size: usize,
    shape: Shape,
    /// The side that holds pieces there, and a bit for each role that it holds.
    held: (Color, u8),
}

impl Place {
    /// Whether this man of a row is free to move in the slice.
    pub fn is_free(&self, man: Man) -> bool {
        !self.marked(man).kind().is_fixed()
    }

    /// The index in the slice of a row with the same fixed men, or `None` if a free man is out of its range.
    #[inline]
    pub fn index(&self, row: &Placement) -> Option<usize> {
        if self.held.1 == 0 && !row.men().last().is_some_and(|man| man.kind().is_marked()) {
            return self.shape.index(row);
        }
        self.shape.index(&row.map(|man| self.symmetry.man(self.marked(man))))
    }

    fn marked(&self, man: Man) -> Man {
        marked(man, self.held)
    }
}

/// The man, held or released as these roles of this side are.
fn marked(man: Man, (holder, roles): (Color, u8)) -> Man {
    let kind = man.kind().released();
    let is_held = man.color() == holder && !kind.is_fixed() && roles >> kind.role() as u8 & 1 == 1;
    if is_held { kind.held() } else { kind }.on(man.square())
}

/// Whether pushes alone lead to more slices than could be solved with two free pieces. Locked pawns add none.
pub fn pawns_have_too_many_ways(pawns: ByColor<Bitboard>) -> bool {
    File::ALL.into_iter().map(|file| ways_on_file(pawns, file)).product::<u64>() > MOST_WAYS_OF_THE_PAWNS
}

/// In how many ways the pawns of a file can come to stand, none of them passing another.
fn ways_on_file(pawns: ByColor<Bitboard>, file: File) -> u64 {
    // By the rank of the last pawn that has been placed, from the first rank up.
    let mut ways = [1, 0, 0, 0, 0, 0, 0];
    for pawn in (pawns.white | pawns.black) & Bitboard::from_file(file) {
        let ranks = if pawns.white.contains(pawn) { pawn.rank() as usize..=6 } else { 1..=pawn.rank() as usize };
        ways = std::array::from_fn(|rank| if ranks.contains(&rank) { ways[..rank].iter().sum() } else { 0 });
    }
    ways.iter().sum()
}

impl Horizon {
    /// `None` if the row lies past the horizon.
    pub fn place(&self, row: &Placement) -> Option<Place> {
        let (held, marked_row, mut shape) = self.hold_pieces(row)?;
        if shape.rough_rows() > 64 && !self.handicaps.apply_to(row) && pawns_have_too_many_ways(row.pawns()) {
            return None;
        }
        let (mut row, mut symmetry) = (marked_row, Symmetry::IDENTITY);
        if held.1 != 0 && self.can_turn(&row) {
            let fixed = row.fixed_men();
            symmetry = Symmetry::of_the_square().min_by_key(|&symmetry| fixed.turned(symmetry)).unwrap_or_default();
            row = row.turned(symmetry);
            shape = self.shape_of(&row);
        }
        let slice = SliceId::within(&row, |man| shape.range(man.kind()));
        Some(Place { slice, symmetry, size: shape.rough_rows(), shape, held })
    }

    pub fn shape(&self, slice: &SliceId) -> Shape {
        self.shape_of(slice.men())
    }

    /// Holds as many pieces as it takes for the slice to fit, the weakest first.
    ///
    /// That depends on the material alone, and all pieces of a role are held together. So the same ones are held after
    /// every move, and a line of play stays within the proof that it began in.
    fn hold_pieces(&self, row: &Placement) -> Option<((Color, u8), Placement, Shape)> {
        let mut held = (self.holder.unwrap_or(Color::White), 0);
        let is_free = |man: &Man| Some(man.color()) == self.holder && !man.kind().is_fixed();
        loop {
            let row = row.map(|man| marked(man, held));
            let shape = self.shape_of(&row);
            let roles = || row.men().iter().copied().filter(is_free).map(|man| man.kind().role());
            // One piece at least must stay free.
            let weakest = roles().min().filter(|&weakest| Some(weakest) != roles().max());
            let most_rows = match shape.is_symmetric() || self.handicaps.apply_to(&row) {
                _ if self.is_quick && weakest.is_some() => {
                    // Against pawns alone, a queen needs no help.
                    let faces_a_piece = row.has_piece(!held.0);
                    self.most_rows.min(if roles().max() == Some(Role::Queen) && !faces_a_piece {
                        64
                    } else {
                        TWO_PIECES
                    })
                }
                true => self.most_rows,
                false => self.most_rows_with_fixed_men,
            };
            if shape.rough_rows() <= most_rows {
                return Some((held, row, shape));
            }
            held.1 |= 1 << weakest? as u8;
        }
    }

    fn shape_of(&self, row: &Placement) -> Shape {
        let is_symmetric = self.can_turn(row) && !row.any(|man| man.kind().is_held());
        Shape::new(row, |man| self.range(man, row, is_symmetric), is_symmetric)
    }

    /// Whether the row has the same values when the board is turned.
    fn can_turn(&self, row: &Placement) -> bool {
        !row.any(|man| man.kind().is_pawn() || man.kind().may_castle()) && !self.handicaps.apply_to(row)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pawns_on_a_file_do_not_pass_each_other() {
        let ways = |white: u64, black: u64| ways_on_file(ByColor { white, black }.map(Bitboard), File::A);
        let [a2, a3, a4, a5, a7] = [1, 2, 3, 4, 6].map(|rank| 1 << (8 * rank));
        assert_eq!(
            [ways(0, 0), ways(a2, 0), ways(0, a3), ways(a4, a5), ways(a2, a7), ways(a5, a4), ways(a4 | a5, 0)],
            [1, 6, 2, 1, 15, 9, 6]
        );
    }
}
