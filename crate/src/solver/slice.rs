//! The rows of one slice, and the quiet moves that link them.

use std::ops::Range;

use shakmaty::{ByColor, Color, attacks};

use super::position_set::BATCH_ROWS;
use super::quiet_moves::{Link, QuietMoves};
use crate::chess::{Placement, Symmetry};
use crate::parallel;
use crate::slices::Shape;

/// Every placement of the free men around the same fixed men. With no fixed men the board has eight
/// symmetries, and the slice holds one image of each placement.
pub struct Slice {
    shape: Shape,
    rows: Vec<Placement>,
    /// By [`Shape::index`]: the row that stands for them, and the symmetry that leads to it.
    images: Vec<(u16, Symmetry)>,
    links: Vec<ByColor<Links>>,
}

/// The links of a batch of rows, one row after another.
struct Links {
    links: Vec<Link>,
    starts: [u16; BATCH_ROWS + 1],
}

impl Slice {
    pub const MOST_ROWS: usize = 1 << 16;

    /// # Panics
    /// If there are more rows than a [`Link`] can number.
    pub fn new(shape: Shape) -> Slice {
        let rows = shape.rows();
        assert!(rows.len() <= Slice::MOST_ROWS, "a slice of {} rows is too large", rows.len());
        let mut images = vec![(0, Symmetry::IDENTITY); shape.indices()];
        let symmetries = if shape.is_symmetric() { 8 } else { 1 };
        // The identity comes last, so that it wins where a row is its own mirror image.
        for symmetry in (0..symmetries).rev().map(Symmetry::from_bits) {
            for (number, row) in rows.iter().enumerate() {
                let index = shape.index(&row.turned(symmetry)).expect("a row and its images are in range");
                images[index] = (number as u16, symmetry.inverse());
            }
        }
        let mut slice = Slice { shape, rows, images, links: Vec::new() };
        slice.links = parallel::map(slice.batches(), |rows| ByColor::new_with(|turn| slice.link(rows.clone(), turn)));
        slice
    }

    pub fn rows(&self) -> &[Placement] {
        &self.rows
    }

    /// The number of one of the slice's rows.
    pub fn number(&self, row: &Placement) -> usize {
        self.shape.index(row).map(|index| self.images[index].0.into()).expect("the row is in the slice")
    }

    /// The number of the row for each index of the shape.
    pub fn numbers(&self) -> impl Iterator<Item = u16> {
        self.images.iter().map(|image| image.0)
    }

    pub fn into_rows(self) -> Vec<Placement> {
        self.rows
    }

    pub(super) fn row(&self, number: usize) -> &Placement {
        &self.rows[number]
    }

    pub fn batches(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let count = self.rows.len();
        (0..count).step_by(BATCH_ROWS).map(move |first| first..count.min(first + BATCH_ROWS))
    }

    #[inline]
    pub(super) fn quiet_moves(&self, number: usize, turn: Color) -> QuietMoves<'_> {
        let (batch, row) = (&self.links[number / BATCH_ROWS][turn], number % BATCH_ROWS);
        QuietMoves { number, turn, links: &batch.links[batch.starts[row].into()..batch.starts[row + 1].into()] }
    }

    fn link(&self, rows: Range<usize>, turn: Color) -> Links {
        let (mut links, mut starts) = (Vec::new(), [0; BATCH_ROWS + 1]);
        for (index, row) in self.rows[rows].iter().enumerate() {
            let (first, occupied) = (links.len(), row.occupied());
            for &man in row.men().iter().filter(|man| man.color() == turn && !man.kind().is_fixed()) {
                let others = row.without(man);
                for to in attacks::attacks(man.square(), man.kind().piece(), occupied) & !occupied {
                    // A move out of the man's range is an exit.
                    let Some(index) = self.shape.index(&others.with(man.on(to))) else { continue };
                    let (number, symmetry) = self.images[index];
                    links.push(Link::new(number, symmetry, man.square(), to));
                }
            }
            links[first..].sort_unstable();
            starts[index + 1] = links.len() as u16;
        }
        links.shrink_to_fit();
        Links { links, starts }
    }
}
