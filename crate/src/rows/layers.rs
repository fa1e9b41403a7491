//! A grade for each position of a row, where there are few different ones.

use arrayvec::ArrayVec;
use shakmaty::{ByColor, Color};

use super::moves::Move;
use super::row::{EMPTY, Row, Words, WordsOfRow, keep_words, ranks, squares};

/// How good a position is for one side, from 0 to [`BEST`]. For the other side it is `BEST - grade`.
pub type Grade = u8;

pub const BEST: Grade = 8;
const GRADES: usize = BEST as usize + 1;

/// Receives the positions of a row one grade at a time. No position comes twice.
pub type ByGrade<'a> = &'a mut dyn FnMut(Grade, &Row);

/// For each grade that is offered, the grade that it counts as, if it counts at all.
pub type Counted = [Option<Grade>; GRADES];

/// Collects the best grade that is offered for each position. The positions that are offered one grade are its *layer*.
///
/// An offer is one `or` into a layer, and most rows have two or three layers. So this is several times quicker than
/// [`Scores`](super::Scores), which has room for any distance.
pub struct Layers {
    counted: Counted,
    rows: ArrayVec<Row, GRADES>,
    /// Where in `rows` the layer of each grade is.
    places: [u8; GRADES],
    /// A bit for each grade that has a layer.
    grades: u64,
}

impl Default for Layers {
    /// Every grade counts as itself.
    #[inline(always)]
    fn default() -> Layers {
        Layers::new(std::array::from_fn(|grade| Some(grade as Grade)))
    }
}

impl Layers {
    /// The fewer grades are told apart, the quicker it is.
    #[inline(always)]
    pub fn new(counted: Counted) -> Layers {
        Layers { counted, rows: ArrayVec::new(), places: [0; GRADES], grades: 0 }
    }

    pub fn counts(&self, grade: Grade) -> bool {
        self.counted[usize::from(grade)].is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.grades == 0
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.grades = 0;
    }

    pub fn offer(&mut self, grade: Grade, positions: &Row) {
        let Some(layer) = self.layer(grade) else { return };
        layer.iter_mut().zip(positions).for_each(|(layer, positions)| *layer |= positions);
    }

    /// Offers the grade wherever `turn` can play this move into one of the positions `after`.
    pub fn offer_before(&mut self, grade: Grade, played: &Move, turn: Color, after: &Row) {
        let Some(layer) = self.layer(grade) else { return };
        played.add_positions_before(after, turn, layer);
    }

    /// Offers the grade wherever the kings stand on these squares.
    pub fn offer_with_kings(&mut self, grade: Grade, kings: ByColor<u64>) {
        let Some(layer) = self.layer(grade) else { return };
        for rank in ranks(kings.white) {
            layer.set_rank(rank, layer.rank(rank) | keep_words(kings.white, rank) & Words::splat(kings.black));
        }
    }

    /// Gives out the positions `among` with the best grade that each was offered, from the best to the worst. It
    /// returns those that had no offer.
    pub fn best(&mut self, among: &Row, receive: ByGrade) -> Row {
        let mut rest = *among;
        for grade in squares(self.grades).rev() {
            let (layer, mut any) = (&mut self.rows[usize::from(self.places[grade])], 0);
            for (layer, rest) in layer.iter_mut().zip(&mut rest) {
                *layer &= *rest;
                *rest ^= *layer;
                any |= *layer;
            }
            if any != 0 {
                receive(grade as Grade, layer);
            }
        }
        rest
    }

    #[inline]
    fn layer(&mut self, grade: Grade) -> Option<&mut Row> {
        let grade = self.counted[usize::from(grade)]?;
        if self.grades >> grade & 1 == 0 {
            self.grades |= 1 << grade;
            self.places[usize::from(grade)] = self.rows.len() as u8;
            self.rows.push(EMPTY);
        }
        Some(&mut self.rows[usize::from(self.places[usize::from(grade)])])
    }
}
