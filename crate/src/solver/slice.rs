//! The rows of one slice, and the quiet moves that link them.

use std::ops::Range;

use shakmaty::{ByColor, Color, attacks};

use super::BATCH_ROWS;
use super::quiet_moves::{Link, QuietMoves};
use crate::board::{Kind, Placement, Symmetry};
use crate::parallel;

/// Every placement of the free men around the same fixed men. With no fixed men the board has eight
/// symmetries, and the slice holds one image of each placement.
pub struct Slice {
    rows: Vec<Placement>,
    /// By the squares of the free men: the row that stands for them, and the symmetry that leads to it.
    images: Vec<(u16, Symmetry)>,
    links: Vec<ByColor<Links>>,
}

/// The links of a batch of rows, one row after another.
struct Links {
    links: Vec<Link>,
    starts: [u16; BATCH_ROWS + 1],
}

impl Slice {
    pub fn new(fixed: Placement, free: &[Kind]) -> Slice {
        let rows = fixed.rows_with(free);
        let mut images = vec![(0, Symmetry::IDENTITY); 1 << (6 * free.len())];
        let symmetries = if fixed == Placement::EMPTY { 8 } else { 1 };
        // The identity comes last, so that it wins where a row is its own mirror image.
        for symmetry in (0..symmetries).rev().map(Symmetry::from_bits) {
            for (number, row) in rows.iter().enumerate() {
                images[free_squares(&row.turned(symmetry))] = (number as u16, symmetry.inverse());
            }
        }
        let mut slice = Slice { rows, images, links: Vec::new() };
        slice.links = parallel::map(slice.batches(), |rows| ByColor::new_with(|turn| slice.link(rows.clone(), turn)));
        slice
    }

    pub fn rows(&self) -> &[Placement] {
        &self.rows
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
                    let (number, symmetry) = self.images[free_squares(&others.with(man.on(to)))];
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

fn free_squares(row: &Placement) -> usize {
    let free = row.men().iter().filter(|man| !man.kind().is_fixed());
    free.fold(0, |index, man| index << 6 | usize::from(man.square()))
}
