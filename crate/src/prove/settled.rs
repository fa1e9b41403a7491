//! What the search has made of single positions, in a slice that is too costly to solve for their sake.
//!
//! When both sides queen in a pawn ending, a proof mostly wants only a few positions of the queen ending. If the search
//! doubts some of them, the prover does better to look for another way. If not, a skewer, a trade or a perpetual check
//! may prove them all. Only when neither happens is the slice solved.

use rustc_hash::FxHashMap;
use shakmaty::{ByColor, Chess, Color, Role, Square};

use super::assumptions::Handicaps;
use super::bottom_up::LARGE_ROWS;
use super::game::Game;
use super::hope::{Hope, PROVED};
use super::wanted::Wanted;
use crate::chess::{Placement, Symmetry};
use crate::rows::{EMPTY, Grade, Row, squares, turned};
use crate::slices::{Shape, SliceId};
use crate::solver::Spot;

/// The search gets about as long for a slice as solving it would take, and none for more wanted positions than this.
const MOST_NODES: usize = 200_000;
const MOST_POSITIONS: u32 = 1000;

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

    pub fn has_a_proof(&self) -> bool {
        self.rows.values().any(|layers| layers[0] != EMPTY)
    }

    pub fn bytes(&self) -> usize {
        (self.rows.capacity() + 1) * (2 * size_of::<Row>() + size_of::<(SliceId, Settled)>())
    }
}

impl Game {
    /// Whether the search should see the wanted positions before their slice is solved.
    pub fn is_worth_settling(&self, wanted: &Wanted) -> bool {
        let positions = || wanted.spots.iter().map(|spot| spot.positions.count_ones()).sum::<u32>();
        self.first_size < LARGE_ROWS
            && wanted.slice.free_men() >= 2
            && self.is_guided
            && !wanted.is_whole
            && self.horizon.handicaps == Handicaps::none()
            && self.solved(&wanted.slice).is_none()
            && self.settled.get(&wanted.slice).is_none_or(|settled| !settled.has_failed && settled.nodes < MOST_NODES)
            && positions() <= MOST_POSITIONS
    }
}

/// Each wanted position by itself, with the real positions that it stands for. With a stand-in there is one for each of
/// the three pieces, the queen's first.
pub fn each_position(shape: &Shape, wanted: &Wanted) -> Vec<(Spot, Vec<Chess>)> {
    let mut positions = Vec::new();
    for spot in &wanted.spots {
        let row = shape.row(spot.number as usize).released();
        let mut rows = vec![row];
        for &man in row.men().iter().filter(|man| man.kind().is_stand_in()) {
            let real = move |row: &Placement, role| row.without(man).with(man.kind().as_a(role).on(man.square()));
            let roles = [Role::Queen, Role::Rook, Role::Bishop];
            rows = roles.into_iter().flat_map(|role| rows.iter().map(move |row| real(row, role))).collect();
        }
        for black in squares(spot.positions) {
            let kings = ByColor { white: Square::new(spot.word.into()), black: Square::new(black as u32) };
            let real = rows.iter().map(|row| row.position(kings, spot.turn).expect("a wanted position is legal"));
            positions.push((Spot { positions: 1 << black, ..*spot }, real.collect()));
        }
    }
    positions
}
