//! The rows of one slice, and the groups that their quiet moves keep to.

use std::ops::Range;

use shakmaty::{ByColor, Color};

use super::group::{Groups, Image};
use super::position_set::BATCH_ROWS;
use crate::chess::{Placement, Symmetry};
use crate::parallel::Threads;
use crate::slices::Shape;

/// Every placement of the free men around the same fixed men. With no fixed men the board has eight
/// symmetries, and the slice holds one image of each placement.
pub struct Slice {
    rows: Vec<Placement>,
    /// By [`Shape::index`].
    images: Vec<Image>,
    /// For each free man of a side.
    groups: ByColor<Vec<Groups>>,
    /// The threads that work on it.
    pub threads: Threads,
}

impl Slice {
    pub fn new(shape: &Shape, threads: Threads) -> Slice {
        let rows = shape.rows();
        let mut images = vec![Image::NONE; shape.indices()];
        let symmetries = if shape.is_symmetric() { 8 } else { 1 };
        // The identity comes last, so that it wins where a row is its own mirror image.
        for symmetry in (0..symmetries).rev().map(Symmetry::from_bits) {
            for (number, row) in rows.iter().enumerate() {
                let index = shape.index(&row.turned(symmetry)).expect("a row and its images are in range");
                images[index] = Image::new(number, symmetry.inverse());
            }
        }
        let threads = if rows.len() > BATCH_ROWS { threads } else { Threads::One };
        let men = rows.first().map_or(&[][..], Placement::men);
        let free = (0..men.len()).filter(|&place| !men[place].kind().is_fixed());
        let mut groups = ByColor::<Vec<Groups>>::default();
        for (place, found) in threads.map(free, |place| (place, Groups::new(place, shape, &rows, &images))) {
            groups[men[place].color()].push(found);
        }
        Slice { rows, images, groups, threads }
    }

    pub fn rows(&self) -> &[Placement] {
        &self.rows
    }

    /// Where each placement is held, by its index in the shape.
    pub fn images(&self) -> &[Image] {
        &self.images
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

    pub(super) fn groups(&self, turn: Color) -> &[Groups] {
        &self.groups[turn]
    }
}
