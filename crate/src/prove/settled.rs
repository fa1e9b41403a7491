//! What the search has made of single positions, in a slice that is too costly to solve for their sake.
//!
//! When both sides queen in a pawn ending, a proof mostly wants only a few positions of the queen ending. If the search
//! doubts some of them, the prover does better to look for another way. If not, a skewer, a trade or a perpetual check
//! may prove them all. Only when neither happens is the slice solved.

use rustc_hash::FxHashMap;
use shakmaty::Color;

use super::hope::{Hope, PROVED};
use crate::chess::Symmetry;
use crate::rows::{EMPTY, Grade, Row, turned};
use crate::slices::SliceId;
use crate::solver::Spot;

/// The search gets about as long for a slice as solving it would take.
const MOST_NODES: usize = 200_000;

#[derive(Default)]
pub struct Settled {
    /// The proved positions and the doubted ones, by the index of the row in the slice's shape and the side to move.
    rows: FxHashMap<(u32, Color), Box<[Row; 2]>>,
    /// The positions that the search has spent on them.
    nodes: usize,
    has_failed: bool,
}

impl Settled {
    /// The positions of a row that are proved, and if `with_doubts` those that are doubted, with the prover's grades.
    /// `index` is that of the row once it has been turned by `symmetry`.
    pub fn grades(&self, (index, symmetry): (usize, Symmetry), turn: Color, with_doubts: bool) -> Vec<(Grade, Row)> {
        let layers = self.rows.get(&(index as u32, turn)).into_iter().flat_map(|layers| layers.iter());
        let graded = [PROVED, Hope::LOWEST.grade()].into_iter().zip(layers).take(1 + usize::from(with_doubts));
        graded.map(|(grade, positions)| (grade, turned(positions, symmetry.inverse()))).collect()
    }

    /// Notes positions as proved or as doubted, and the nodes that this took. With none, the search has failed.
    pub fn note(&mut self, spots: &[Spot], are_proved: bool, nodes: usize) {
        // Each try costs a round, however quick the search is.
        (self.nodes, self.has_failed) = (self.nodes + nodes.max(MOST_NODES / 20), spots.is_empty());
        for spot in spots {
            let [proved, doubted] =
                &mut **self.rows.entry((spot.number, spot.turn)).or_insert_with(|| Box::new([EMPTY; 2]));
            let word = usize::from(spot.word);
            proved[word] |= if are_proved { spot.positions } else { 0 };
            doubted[word] = (doubted[word] | spot.positions) & !proved[word];
        }
    }

    pub fn is_worth_more(&self) -> bool {
        !self.has_failed && self.nodes < MOST_NODES
    }

    pub fn has_a_proof(&self) -> bool {
        self.rows.values().any(|layers| layers[0] != EMPTY)
    }

    pub fn bytes(&self) -> usize {
        (self.rows.capacity() + 1) * (2 * size_of::<Row>() + size_of::<(SliceId, Settled)>())
    }
}
