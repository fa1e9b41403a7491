//! A solved slice, packed to be kept by the hundred thousand.
//!
//! A row is kept as one layer for each of its grades. The rules say which positions are legal, so a layer is only asked
//! about those that are legal and in no layer before it, and the last layer need not be kept at all. On the positions
//! that it is asked about, a word is mostly like the one before. So a layer is a mask of the words at which a new run
//! begins, and one word for each run.

use shakmaty::{ByColor, Color, Square};

use super::freedom::Freedom;
use super::packed::Packed;
use crate::chess::{Placement, Symmetry};
use crate::rows::{ByGrade, EMPTY, Grade, Row, contains, legal, squares, turned};
use crate::solver::{BATCH_ROWS, Image, Slice};

#[derive(PartialEq, Eq)]
pub struct Solved {
    /// The first batch of rows is apart from the others, since most slices have no other.
    first: Batch,
    others: Box<[Batch]>,
    /// By the index in the slice's shape. It is empty if there is only one row.
    images: Box<[Image]>,
    /// The distances of the attacker's wins, by side to move and batch, if they were needed.
    pub distances: Option<Box<ByColor<Vec<Packed>>>>,
    /// What the prover had when it was solved.
    pub freedom: Freedom,
}

/// It begins with a word for each row and side to move. That has the place at which the layers begin, and above it
/// four bits for each layer: its grade plus one.
#[derive(Default, PartialEq, Eq)]
struct Batch(Box<[u64]>);

const PLACE_BITS: u32 = 20;

/// Gives out the `legal` positions of the row with this number, each grade once, by their grade for the side to move.
pub type GradesOfRow<'a> = &'a (dyn Fn(usize, Color, &Row, ByGrade) + Sync);

impl Solved {
    pub fn new(slice: &Slice, grades: GradesOfRow) -> Solved {
        let mut batches = slice.threads.map(slice.batches(), |numbers| {
            let mut words = Vec::with_capacity(96 * numbers.len());
            words.resize(2 * numbers.len(), 0);
            for (row, number) in numbers.enumerate() {
                for turn in Color::ALL {
                    let legal = legal(&slice.rows()[number], turn);
                    words[2 * row + turn as usize] =
                        pack_row(&mut words, &legal, &|to| grades(number, turn, &legal, to));
                }
            }
            Batch(words.as_slice().into())
        });
        let first = if batches.is_empty() { Batch::default() } else { batches.remove(0) };
        let images = if slice.images().len() > 1 { slice.images().into() } else { Box::default() };
        Solved { first, others: batches.into(), images, distances: None, freedom: Freedom::Full }
    }

    /// Gives out the legal positions of a row, by their grade for the side to move. `index` is that of the row once it
    /// has been turned by `symmetry`.
    pub fn grades(&self, (index, symmetry): (usize, Symmetry), row: &Placement, turn: Color, receive: ByGrade) {
        let (number, symmetry) = self.find(index, symmetry);
        if symmetry == Symmetry::IDENTITY {
            self.grades_of(number, turn, &mut legal(row, turn), receive);
        } else {
            let turning_back = &mut |grade, positions: &Row| receive(grade, &turned(positions, symmetry.inverse()));
            self.grades_of(number, turn, &mut legal(&row.turned(symmetry), turn), turning_back);
        }
    }

    /// The same for one position, which must be legal.
    pub fn grade(&self, at: (usize, Symmetry), row: &Placement, turn: Color, kings: ByColor<Square>) -> Grade {
        let mut found = 0;
        self.grades(at, row, turn, &mut |grade, positions| {
            found = if contains(positions, kings) { grade } else { found }
        });
        found
    }

    /// The same for the row with this number, as the slice holds it. `rest` has its legal positions, and is used up.
    pub fn grades_of(&self, number: usize, turn: Color, rest: &mut Row, receive: ByGrade) {
        let (mut words, mut grades) = self.row(number, turn);
        if grades >= 16 {
            let mut layer = EMPTY;
            while grades >= 16 {
                unpack(&mut words, rest, &mut layer);
                receive((grades & 15) as Grade - 1, &layer);
                grades >>= 4;
            }
        }
        if grades != 0 {
            receive(grades as Grade - 1, rest);
        }
    }

    /// The same for the positions in which the side that has just moved has its king on `king`. They are given as the
    /// squares of the other king, and `rest` has the legal ones.
    #[inline]
    pub fn grades_with_king_on(
        &self,
        number: usize,
        turn: Color,
        (king, mut rest): (usize, u64),
        mut receive: impl FnMut(Grade, u64),
    ) {
        let (mut words, mut grades) = self.row(number, turn);
        while rest != 0 && grades != 0 {
            let mut layer = rest;
            if grades >= 16 {
                let (starts, runs) = next_layer(&mut words);
                layer &= match turn {
                    Color::Black => runs[(starts & !(!1 << king)).count_ones() as usize],
                    // Each run overwrites the words from its start on.
                    Color::White => squares(starts)
                        .zip(&runs[1..])
                        .fold((runs[0] >> king & 1).wrapping_neg(), |words, (start, run)| {
                            words & !(!0 << start) | (run >> king & 1).wrapping_neg() << start
                        }),
                };
            }
            if layer != 0 {
                receive((grades & 15) as Grade - 1, layer);
            }
            (rest, grades) = (rest & !layer, grades >> 4);
        }
    }

    /// The grades that any position of a row has.
    #[inline]
    pub fn grades_in(&self, number: usize, turn: Color) -> impl Iterator<Item = Grade> {
        let grades = std::iter::successors(Some(self.row(number, turn).1), |grades| Some(grades >> 4));
        grades.take_while(|&grades| grades != 0).map(|grades| (grades & 15) as Grade - 1)
    }

    /// Whether any position has this grade for the side to move.
    pub fn has(&self, turn: Color, grade: Grade) -> bool {
        let rows = self.images.iter().filter(|&&image| image != Image::NONE).map(|image| image.number());
        [0].into_iter().chain(rows).any(|number| self.grades_in(number, turn).any(|other| other == grade))
    }

    /// The words of a row's layers, and their grades.
    #[inline]
    fn row(&self, number: usize, turn: Color) -> (&[u64], u64) {
        let Batch(words) = if number < BATCH_ROWS { &self.first } else { &self.others[number / BATCH_ROWS - 1] };
        let head = words[2 * (number % BATCH_ROWS) + turn as usize];
        (&words[(head & !(!0 << PLACE_BITS)) as usize..], head >> PLACE_BITS)
    }

    /// The number of a row, and the symmetry that takes it to the row that is held. Only one of the two can turn it:
    /// a slice is either turned as a whole, or is symmetric.
    pub fn find(&self, index: usize, symmetry: Symmetry) -> (usize, Symmetry) {
        match self.images.get(index) {
            Some(image) if symmetry == Symmetry::IDENTITY => (image.number(), image.symmetry()),
            image => (image.map_or(0, |image| image.number()), symmetry),
        }
    }

    /// The memory that it points to.
    pub fn bytes(&self) -> usize {
        let batches = std::iter::once(&self.first).chain(&self.others).map(|batch| size_of_val(&*batch.0) + 32);
        let distances = self.distances.iter().flat_map(|rows| rows.iter().flatten()).map(Packed::bytes);
        batches.chain(distances).sum::<usize>() + size_of_val(&*self.images)
    }
}

/// Adds the layers of a row to `words`, and returns the word that tells of them.
fn pack_row(words: &mut Vec<u64>, legal: &Row, grades: &dyn Fn(ByGrade)) -> u64 {
    let (mut head, mut shift, mut rest) = (words.len() as u64, PLACE_BITS, *legal);
    grades(&mut |grade, layer| {
        let (any, others) =
            layer.iter().zip(&rest).fold((0, 0), |(any, others), (layer, rest)| (any | layer, others | layer ^ rest));
        if any != 0 {
            head |= u64::from(grade + 1) << shift;
            shift += 4;
            if others != 0 {
                pack(words, layer, &mut rest);
            }
        }
    });
    head
}

/// `rest` has the positions of the `layer`, which it loses, and the others that the layer has to be right about.
fn pack(words: &mut Vec<u64>, layer: &Row, rest: &mut Row) {
    let first = words.len();
    words.resize(first + 65, 0);
    let (runs, mut starts, mut last) = (&mut words[first + 1..first + 65], 0, 0);
    // What the present run has, and the bits of it that are settled.
    let (mut run, mut settled) = (0, 0);
    for word in 0..64 {
        let is_new = (run ^ layer[word]) & settled & rest[word] != 0;
        let kept = u64::from(is_new).wrapping_sub(1);
        (run, settled) = (run & kept | layer[word], settled & kept | rest[word]);
        starts |= u64::from(is_new) << word;
        last += usize::from(is_new);
        runs[last & 63] = run;
        rest[word] ^= layer[word];
    }
    words[first] = starts;
    words.truncate(first + 2 + last);
}

/// Takes the next layer out of `rest`.
fn unpack(words: &mut &[u64], rest: &mut Row, layer: &mut Row) {
    let ((mut starts, runs), mut run) = (next_layer(words), 0);
    for (layer, rest) in layer.iter_mut().zip(rest) {
        run += (starts & 1) as usize;
        starts >>= 1;
        *layer = runs[run] & *rest;
        *rest ^= *layer;
    }
}

/// The mask of the words at which a run begins, and the runs.
#[inline(always)]
fn next_layer<'a>(words: &mut &'a [u64]) -> (u64, &'a [u64]) {
    let (starts, runs);
    (starts, (runs, *words)) = (words[0], words[1..].split_at(words[0].count_ones() as usize + 1));
    (starts, runs)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::any_plane;
    use crate::rows::{both, except};

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_layer_comes_back_as_it_was(asked in any_plane(), layer in any_plane()) {
            let (layer, mut words) = (both(&layer, &asked), Vec::new());
            pack(&mut words, &layer, &mut asked.clone());
            let (mut unread, mut rest, mut read) = (&words[..], asked, EMPTY);
            unpack(&mut unread, &mut rest, &mut read);
            prop_assert_eq!((read, rest, unread.len()), (layer, except(&asked, &layer), 0));
        }
    }
}
