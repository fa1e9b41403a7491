//! The rows of one slice.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Square};

use crate::chess::{Kind, Man, Placement, Symmetry};
use crate::parallel;

/// Names a slice. It is a placement in which the fixed men stand on their squares, and each free man on the first
/// square of its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SliceId(Placement);

impl SliceId {
    /// The slice that this row is in.
    pub fn of(row: &Placement) -> SliceId {
        SliceId::within(row, |_| Bitboard::FULL)
    }

    /// The slice that this row is in, if each free man keeps to the squares that `range` gives it.
    pub fn within(row: &Placement, range: impl Fn(Man) -> Bitboard) -> SliceId {
        if !row.any(|man| !man.kind().is_fixed()) {
            return SliceId(*row);
        }
        SliceId(
            row.map(|man| if man.kind().is_fixed() { man } else { man.on(range(man).first().unwrap_or(Square::A1)) }),
        )
    }

    /// A number that every exit lowers, so that slices with the same number do not depend on each other.
    pub fn height(&self) -> u32 {
        self.0.pushes_left() + (self.0.men().len() + self.0.castling_rights().count()) as u32
    }

    pub fn free_men(&self) -> usize {
        self.0.men().iter().filter(|man| !man.kind().is_fixed()).count()
    }

    pub fn men(&self) -> &Placement {
        &self.0
    }

    /// Its rows, with every free man allowed anywhere.
    pub fn shape(&self) -> Shape {
        Shape::new(&self.0, |_| Bitboard::FULL, self.0.fixed_men() == Placement::EMPTY)
    }
}

/// The fixed men of a slice, and the squares that each free man ranges over.
#[derive(Clone, Debug)]
pub struct Shape {
    fixed: Placement,
    free: ArrayVec<(Kind, Bitboard), { Placement::MOST_MEN }>,
    is_symmetric: bool,
}

impl Shape {
    /// `range` gives the squares of each free man. It must give identical men the same ones.
    pub fn new(men: &Placement, range: impl Fn(Man) -> Bitboard, is_symmetric: bool) -> Shape {
        let free = men.men().iter().filter(|man| !man.kind().is_fixed());
        Shape { fixed: men.fixed_men(), free: free.map(|&man| (man.kind(), range(man))).collect(), is_symmetric }
    }

    /// Whether all eight symmetries of the board hold. The slice then has one image of each placement.
    pub fn is_symmetric(&self) -> bool {
        self.is_symmetric
    }

    /// The squares that the free men of this kind range over.
    pub fn range(&self, kind: Kind) -> Bitboard {
        self.free.iter().find(|free| free.0 == kind).map_or(Bitboard::EMPTY, |free| free.1)
    }

    /// Every row, in order.
    pub fn rows(&self) -> Vec<Placement> {
        let (mut rows, is_symmetric) = (vec![self.fixed], self.is_symmetric());
        for &(kind, range) in &self.free {
            rows = if is_symmetric {
                // The first men of a folded row are themselves folded, so most images are dropped early.
                let is_folded = |row: &Placement| row.fold() == Symmetry::IDENTITY;
                parallel::map(rows, |men| men.adding(kind, range).filter(is_folded).collect::<Vec<_>>()).concat()
            } else {
                rows.into_iter().flat_map(|men| men.adding(kind, range)).collect()
            };
        }
        rows
    }

    /// About how many rows there are, without listing them.
    pub fn rough_rows(&self) -> usize {
        let alike = |man: usize| self.free[..=man].iter().filter(|other| other.0 == self.free[man].0).count();
        let orders: usize = (0..self.free.len()).map(alike).product();
        self.indices().div_ceil(orders * if self.is_symmetric { 8 } else { 1 })
    }

    /// How many values [`Shape::index`] can take.
    pub fn indices(&self) -> usize {
        self.free.iter().fold(1, |count, (_, range)| count.saturating_mul(range.count()))
    }

    /// The row that has this [index](Shape::index).
    pub fn row(&self, index: usize) -> Placement {
        let with_man = |(row, rest): (Placement, usize), &(kind, range): &(Kind, Bitboard)| {
            let square = range.into_iter().nth(rest % range.count()).expect("the range has so many squares");
            (row.with(kind.on(square)), rest / range.count())
        };
        self.free.iter().rfold((self.fixed, index), with_man).0
    }

    /// A number made of the squares of the free men, or `None` if one of them is out of its range.
    pub fn index(&self, row: &Placement) -> Option<usize> {
        let men = row.men().iter().filter(|man| !man.kind().is_fixed());
        men.zip(&self.free).try_fold(0, |index, (man, &(_, range))| {
            let below = range & Bitboard((1 << u32::from(man.square())) - 1);
            range.contains(man.square()).then(|| index * range.count() + below.count())
        })
    }
}
