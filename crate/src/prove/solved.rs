//! A solved slice, packed to be kept by the hundred thousand.
//!
//! A row is kept as one layer for each of its grades. The rules say which positions are legal, so a layer is only asked
//! about those that are legal and in no layer before it, and the last layer need not be kept at all. On the positions
//! that it is asked about, a word is mostly like the one before. So a layer is a mask of the words at which a new run
//! begins, and one word for each run.

use shakmaty::{ByColor, Color, Square};

use super::packed::Packed;
use crate::chess::{Placement, Symmetry};
use crate::rows::{ByGrade, EMPTY, Grade, Row, contains, except, legal, squares, turned};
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
}

/// It begins with a word for each row and side to move, which has a bit for each grade, and above those the place at
/// which the layers begin.
#[derive(Default, PartialEq, Eq)]
struct Batch(Box<[u64]>);

const PLACE_SHIFT: u32 = 32;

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
                    words[2 * row + turn as usize] = pack_row(&mut words, &legal, &|to| grades(number, turn, &legal, to));
                }
            }
            Batch(words.as_slice().into())
        });
        let first = if batches.is_empty() { Batch::default() } else { batches.remove(0) };
        let images = if slice.images().len() > 1 { slice.images().into() } else { Box::default() };
        Solved { first, others: batches.into(), images, distances: None }
    }

    /// Gives out the legal positions of a row, by their grade for the side to move. `index` is that of the row once it
    /// has been turned by `symmetry`.
    pub fn grades(&self, (index, symmetry): (usize, Symmetry), row: &Placement, turn: Color, receive: ByGrade) {
        let (number, symmetry) = self.find(index, symmetry);
        if symmetry == Symmetry::IDENTITY {
            self.grades_of(number, turn, &legal(row, turn), receive);
        } else {
            let turning_back = &mut |grade, positions: &Row| receive(grade, &turned(positions, symmetry.inverse()));
            self.grades_of(number, turn, &legal(&row.turned(symmetry), turn), turning_back);
        }
    }

    /// The same for one position, which must be legal.
    pub fn grade(&self, at: (usize, Symmetry), row: &Placement, turn: Color, kings: ByColor<Square>) -> Grade {
        let mut found = 0;
        self.grades(at, row, turn, &mut |grade, positions| found = if contains(positions, kings) { grade } else { found });
        found
    }

    /// The same for the row with this number, as the slice holds it.
    pub fn grades_of(&self, number: usize, turn: Color, legal: &Row, receive: ByGrade) {
        let Batch(words) = if number < BATCH_ROWS { &self.first } else { &self.others[number / BATCH_ROWS - 1] };
        let head = words[2 * (number % BATCH_ROWS) + turn as usize];
        let (mut words, mut rest) = (&words[(head >> PLACE_SHIFT) as usize..], *legal);
        let mut grades = squares(head & !(!0 << PLACE_SHIFT)).map(|grade| grade as Grade);
        let Some(last) = grades.next_back() else { return };
        for grade in grades {
            let layer = unpack(&mut words, &rest);
            receive(grade, &layer);
            rest = except(&rest, &layer);
        }
        receive(last, &rest);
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
    let mut layers = crate::rows::Layers::default();
    grades(&mut |grade, positions| layers.offer(grade, positions));
    let (mut head, mut rest) = ((words.len() as u64) << PLACE_SHIFT, *legal);
    let mut layers = layers.worst_first().peekable();
    while let Some((grade, layer)) = layers.next() {
        head |= 1 << grade;
        if layers.peek().is_some() {
            pack(words, layer, &rest);
            rest = except(&rest, layer);
        }
    }
    head
}

/// `asked` has all the positions of the `layer`, and the others that it has to be right about.
fn pack(words: &mut Vec<u64>, layer: &Row, asked: &Row) {
    let (mut runs, mut starts, mut last) = ([0; 64], 0, 0);
    // What the present run has, and the bits of it that are settled.
    let (mut run, mut settled) = (0, 0);
    for word in 0..64 {
        let is_new = (run ^ layer[word]) & settled & asked[word] != 0;
        let kept = u64::from(is_new).wrapping_sub(1);
        (run, settled) = (run & kept | layer[word], settled & kept | asked[word]);
        starts |= u64::from(is_new) << word;
        last += usize::from(is_new);
        runs[last & 63] = run;
    }
    words.push(starts);
    words.extend_from_slice(&runs[..=last]);
}

fn unpack(words: &mut &[u64], asked: &Row) -> Row {
    let (mut starts, mut layer, mut run) = (words[0], EMPTY, 0);
    let (runs, later) = words[1..].split_at(starts.count_ones() as usize + 1);
    for (layer, asked) in layer.iter_mut().zip(asked) {
        run += (starts & 1) as usize;
        starts >>= 1;
        *layer = runs[run] & asked;
    }
    *words = later;
    layer
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rows::both;

    fn plane() -> impl Strategy<Value = Row> {
        let word = prop_oneof![Just(0), Just(!0), Just(0xff00), any::<u64>()];
        prop::collection::vec(word, 64).prop_map(|words| words.try_into().unwrap())
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_layer_comes_back_as_it_was(asked in plane(), layer in plane()) {
            let (layer, mut words) = (both(&layer, &asked), Vec::new());
            pack(&mut words, &layer, &asked);
            let mut rest = &words[..];
            prop_assert_eq!((unpack(&mut rest, &asked), rest.len()), (layer, 0));
        }
    }
}
