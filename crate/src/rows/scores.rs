//! The values of a row's positions, laid out so that all are compared at once.

use shakmaty::{ByColor, Color, Square};

use super::moves::{King, Move};
use super::row::{EMPTY, FULL, Row, Words, WordsOfRow, both, either, except, keep_words, turned, zip_rows};
use crate::chess::Metric;
use crate::chess::Symmetry;

const DECISIVE: usize = 0;
const SAFE: usize = 1;
const PLIES: usize = 2;
const MOST_PLANES: usize = PLIES + u16::BITS as usize;

/// The values of one row for one side to move.
///
/// Each binary digit of the values is a [`Row`] of its own, called a *plane*, so that one operation on words handles
/// many positions. Two planes give the result. Read as a binary number, they rank it:
///
/// | `SAFE` | `DECISIVE` | The position |
/// |---|---|---|
/// | 0 | 0 | has no value: it is illegal, or has no such move |
/// | 0 | 1 | is lost |
/// | 1 | 0 | is drawn |
/// | 1 | 1 | is won |
///
/// The other planes hold the distance of a win or loss, lowest bit first. In WDL that distance is 1 if cursed or blessed, and otherwise 0.
#[derive(Clone, Debug)]
pub struct Scores {
    planes: Vec<Row>,
}

impl Scores {
    pub(crate) fn none() -> Scores {
        Scores { planes: vec![EMPTY; PLIES] }
    }

    /// Wins and losses in zero plies. Only those that are legal count.
    pub(crate) fn new(legal: &Row, won: &Row, lost: &Row) -> Scores {
        Scores::with_distances(legal, won, lost, std::iter::empty())
    }

    /// The same at these distances, in planes from the lowest bit.
    pub(crate) fn with_distances(legal: &Row, won: &Row, lost: &Row, plies: impl Iterator<Item = Row>) -> Scores {
        let decisive = both(&either(won, lost), legal);
        let mut planes = Vec::with_capacity(PLIES + plies.size_hint().0);
        planes.extend([decisive, except(legal, lost)]);
        planes.extend(plies.map(|plane| both(&plane, &decisive)));
        let mut scores = Scores { planes };
        scores.trim();
        scores
    }

    /// The side to move wins the `decided` positions if `wins`, and otherwise loses them. It draws the others. These
    /// positions must be legal, and the planes of their distances must have no others.
    pub(crate) fn one_sided(wins: bool, legal: &Row, decided: &Row, plies: impl Iterator<Item = Row>) -> Scores {
        let mut planes = Vec::with_capacity(PLIES + plies.size_hint().1.unwrap_or(0));
        planes.push(*decided);
        planes.push(if wins { *legal } else { zip_rows(legal, decided, |legal, lost| legal & !lost) });
        planes.extend(plies);
        Scores { planes }
    }

    pub(crate) fn draws(legal: &Row) -> Scores {
        Scores { planes: vec![EMPTY, *legal] }
    }

    pub fn legal(&self) -> Row {
        zip_rows(&self.planes[SAFE], &self.planes[DECISIVE], |safe, decisive| safe | decisive)
    }

    /// Cursed wins included.
    pub fn won(&self) -> Row {
        zip_rows(&self.planes[SAFE], &self.planes[DECISIVE], |safe, decisive| safe & decisive)
    }

    /// Blessed losses included.
    pub fn lost(&self) -> Row {
        zip_rows(&self.planes[SAFE], &self.planes[DECISIVE], |safe, decisive| !safe & decisive)
    }

    /// The wins and losses at this distance or more.
    pub fn at_least(&self, plies: u16) -> Row {
        if u32::from(plies) >> self.plies_planes().len() != 0 {
            return EMPTY;
        }
        let mut enough = self.planes[DECISIVE];
        for (bit, plane) in self.plies_planes().iter().enumerate() {
            enough = match plies >> bit & 1 {
                1 => zip_rows(&enough, plane, |enough, plane| enough & plane),
                _ => zip_rows(&enough, plane, |enough, plane| enough | plane),
            };
        }
        enough
    }

    pub fn plies(&self, kings: ByColor<Square>) -> u16 {
        let bit = |plane: &Row| (plane[usize::from(kings.white)] >> u32::from(kings.black) & 1) as u16;
        self.plies_planes().iter().rev().fold(0, |plies, plane| plies << 1 | bit(plane))
    }

    /// The wins and the draws.
    pub(crate) fn safe(&self) -> &Row {
        &self.planes[SAFE]
    }

    /// The wins and the losses.
    pub(crate) fn decisive(&self) -> &Row {
        &self.planes[DECISIVE]
    }

    pub(crate) fn plies_planes(&self) -> &[Row] {
        &self.planes[PLIES..]
    }

    /// The positions that have the same value in both.
    pub(crate) fn same_as(&self, other: &Scores) -> Row {
        (0..self.planes.len().max(other.planes.len())).fold(FULL, |same, index| {
            let [a, b] = [self, other].map(|scores| scores.planes.get(index).unwrap_or(&EMPTY));
            zip_rows(&same, &zip_rows(a, b, |a, b| a ^ b), |same, differing| same & !differing)
        })
    }

    pub(crate) fn turned(&self, symmetry: Symmetry) -> Scores {
        Scores { planes: self.planes.iter().map(|plane| turned(plane, symmetry)).collect() }
    }

    /// Leaves all other positions without a value.
    pub(crate) fn retain(&mut self, kept: &Row) {
        self.planes.iter_mut().for_each(|plane| *plane = zip_rows(plane, kept, |a, b| a & b));
    }

    /// Turns the WDL values of moves that end the count into what they cost in `metric`.
    pub(crate) fn wdl_to_cost(&mut self, metric: Metric) {
        let cursed = self.planes.drain(PLIES..).next().filter(|cursed| !cursed.is_blank());
        self.planes.push(self.planes[DECISIVE]);
        if let Some(cursed) = cursed {
            // Both costs are odd, so they share the lowest plane.
            let cost = metric.cursed_cost();
            self.planes.extend((1..=cost.ilog2()).map(|bit| if cost >> bit & 1 == 1 { cursed } else { EMPTY }));
        }
    }

    pub(crate) fn add_ply(&mut self) {
        let mut carry = self.planes[DECISIVE];
        for plane in &mut self.planes[PLIES..] {
            (*plane, carry) = (zip_rows(plane, &carry, |a, b| a ^ b), zip_rows(plane, &carry, |a, b| a & b));
        }
        if !carry.is_blank() {
            self.planes.push(carry);
        }
    }

    /// Takes the better of the two values in each position.
    pub(crate) fn raise_to(&mut self, other: &Scores) {
        self.deepen(other);
        for rank in 0..8 {
            self.raise_rank(rank, other, false, |plane| plane.rank(rank));
        }
    }

    /// Wherever `turn` can play the move, takes the better of the present value and the opposite of the value
    /// `after` it. The move's own ply is not counted.
    pub(crate) fn raise_by(&mut self, played: &Move, turn: Color, after: &Scores) {
        self.deepen(after);
        for rank in (0..8).filter(|rank| (played.kings.white.0 >> (8 * rank)) as u8 != 0) {
            let allowed = keep_words(played.kings.white.0, rank) & Words::splat(played.kings.black.0);
            match played.king {
                King::Stays => self.raise_rank(rank, after, true, |plane| plane.rank(rank) & allowed),
                _ => self.raise_rank(rank, after, true, |plane| played.words_after(plane, turn, rank) & allowed),
            }
        }
    }

    /// `read` picks from each plane of `other` the words that compete with this rank.
    #[inline(always)]
    fn raise_rank(&mut self, rank: usize, other: &Scores, opposite: bool, read: impl Fn(&Row) -> Words) {
        let decisive = read(&other.planes[DECISIVE]);
        let safe = read(&other.planes[SAFE]) ^ if opposite { decisive } else { Words::ZERO };
        let mut offered = arrayvec::ArrayVec::<Words, MOST_PLANES>::new();
        // From the lowest plane to the highest, each difference overrules those before it.
        // Among wins the smaller distance is the better one.
        let mut better = Words::ZERO;
        let mut compare = |own: Words, offer: Words, favoured: Words| better ^= (better ^ favoured) & (own ^ offer);
        for (index, own) in self.planes.iter().enumerate().skip(PLIES) {
            let offer = other.planes.get(index).map_or(Words::ZERO, &read);
            compare(own.rank(rank), offer, offer ^ safe);
            offered.push(offer);
        }
        compare(self.planes[DECISIVE].rank(rank), decisive, decisive);
        compare(self.planes[SAFE].rank(rank), safe, safe);

        let take = |own: &mut Row, offer: Words| own.set_rank(rank, own.rank(rank) ^ (own.rank(rank) ^ offer) & better);
        take(&mut self.planes[DECISIVE], decisive);
        take(&mut self.planes[SAFE], safe);
        self.planes[PLIES..].iter_mut().zip(&offered).for_each(|(own, &offer)| take(own, offer));
    }

    fn deepen(&mut self, other: &Scores) {
        if self.planes.len() < other.planes.len() {
            self.planes.reserve_exact(other.planes.len() - self.planes.len());
            self.planes.resize(other.planes.len(), EMPTY);
        }
    }

    /// Drops the high planes that no distance reaches.
    pub(crate) fn trim(&mut self) {
        while self.planes.len() > PLIES && self.planes.last().is_some_and(Row::is_blank) {
            self.planes.pop();
        }
        self.planes.shrink_to_fit();
    }
}
