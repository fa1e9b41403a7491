//! A walk over an ending, row by row, that meets each class of symmetric positions once.

use super::row;
use crate::chess::Symmetry;
use crate::rows::{EMPTY, both};
use crate::{Ending, Placement, Result, Row, parallel};
use shakmaty::{Bitboard, Board, ByColor, Chess, Color, Role, Square};
use std::collections::{BTreeSet, VecDeque};

const ROWS_PER_BATCH: usize = 1024;
/// A batch of positions ends with the row that brings it to this size.
const POSITIONS_PER_BATCH: usize = 1024;
/// How many rows a shuffled scan picks at random, before it reads on in the order of the file.
pub const RANDOM_ROWS: usize = 64;

/// Picks the wanted positions of a row, for each side to move.
pub type Select<'a> = &'a (dyn Fn(&Placement) -> Result<ByColor<Row>> + Sync);

/// The positions of one row that were picked.
pub struct Hits {
    placement: Placement,
    rows: ByColor<Row>,
    /// The symmetries that leave the men where they are, and so map the row onto itself.
    stabiliser: Vec<Symmetry>,
}

impl Hits {
    pub fn positions(&self) -> impl Iterator<Item = Chess> {
        // Of the kings' squares that mirror each other, the lowest stand for the rest.
        let is_lowest = |kings: &ByColor<Square>| {
            self.stabiliser.iter().all(|same| {
                let [white, black] = Color::ALL.map(|color| same.square(kings[same.color(color)]));
                (kings.white, kings.black) <= (white, black)
            })
        };
        Color::ALL.into_iter().flat_map(move |turn| {
            row::kings(self.rows[turn]).filter(is_lowest).filter_map(move |kings| self.placement.position(kings, turn))
        })
    }
}

pub struct Scan {
    placements: Vec<Placement>,
    next: usize,
    /// Men that every position must have, on just these squares.
    fixed: Board,
    symmetries: Vec<Symmetry>,
    /// The symmetries under which two results count as the same: those that keep the fixed men in place.
    equivalences: Vec<Symmetry>,
    seen: BTreeSet<Placement>,
    pending: VecDeque<Hits>,
}

impl Scan {
    pub fn new(ending: Ending, fixed: Board) -> Scan {
        let placements = ending.placements();
        let symmetries = placements.first().map_or(Vec::new(), Placement::symmetries);
        let keeps_fixed =
            |same: &Symmetry| fixed.iter().all(|(at, piece)| fixed.piece_at(same.square(at)) == Some(piece));
        let equivalences = symmetries.iter().copied().filter(keeps_fixed).collect();
        Scan { placements, next: 0, fixed, symmetries, equivalences, seen: BTreeSet::new(), pending: VecDeque::new() }
    }

    /// Also counts a position as the same as its twin with the colours swapped, if the ending holds both.
    pub fn without_color_twins(mut self) -> Scan {
        let alike = |placement: &Placement| {
            let (material, rights) = (placement.board().material(), placement.castling_rights());
            material.white == material.black && rights == rights.flip_vertical()
        };
        if self.placements.first().is_some_and(alike) {
            self.equivalences.extend(self.symmetries.iter().map(|symmetry| Symmetry::SWAP_SIDES.then(*symmetry)));
        }
        self
    }

    /// The same walk from a random start and in a random orientation.
    pub fn shuffled(&self, rng: &mut fastrand::Rng) -> Scan {
        let (mut placements, mut symmetries) = (self.placements.clone(), self.symmetries.clone());
        let (count, start) = (placements.len(), below(rng, placements.len()));
        placements.rotate_left(start);
        for i in 0..RANDOM_ROWS.min(count) {
            placements.swap(i, i + below(rng, count - i));
        }
        symmetries.rotate_left(below(rng, self.symmetries.len()));
        let (fixed, equivalences) = (self.fixed.clone(), self.equivalences.clone());
        Scan { placements, next: 0, fixed, symmetries, equivalences, seen: BTreeSet::new(), pending: VecDeque::new() }
    }

    pub fn fraction(&self) -> f32 {
        self.next as f32 / self.placements.len().max(1) as f32
    }

    /// The next picked positions. A batch may be empty; `None` is the end.
    pub fn next_positions(&mut self, select: Select) -> Result<Option<Vec<Chess>>> {
        if self.pending.is_empty() {
            let Some(hits) = self.next_hits(ROWS_PER_BATCH, select)? else { return Ok(None) };
            self.pending = hits.into();
        }
        let mut positions = Vec::new();
        while positions.len() < POSITIONS_PER_BATCH
            && let Some(hits) = self.pending.pop_front()
        {
            positions.extend(hits.positions());
        }
        Ok(Some(positions))
    }

    /// Looks at the next `count` placements on all threads.
    pub fn next_hits(&mut self, count: usize, select: Select) -> Result<Option<Vec<Hits>>> {
        let batch = self.next..self.placements.len().min(self.next + count);
        if batch.is_empty() {
            return Ok(None);
        }
        self.next = batch.end;
        let jobs: Vec<Placement> = batch.flat_map(|index| self.new_images(self.placements[index])).collect();
        let hits = parallel::map(jobs, |placement| self.pick(placement, select));
        hits.into_iter().filter_map(Result::transpose).collect::<Result<_>>().map(Some)
    }

    /// The mirror images of a placement that have the fixed men, but for those equivalent to one met before.
    fn new_images(&mut self, placement: Placement) -> Vec<Placement> {
        let mut images = Vec::new();
        // With no fixed men all the images are equivalent.
        for &symmetry in self.symmetries.iter().take(if self.fixed.is_empty() { 1 } else { 8 }) {
            let image = placement.turned(symmetry);
            let fits = |(square, piece)| image.any(|man| man.square() == square && man.kind().piece() == piece);
            if self.fixed.iter().filter(|(_, piece)| piece.role != Role::King).all(fits)
                && let Some(class) = self.equivalences.iter().map(|&same| image.turned(same)).min()
                && self.seen.insert(class)
            {
                images.push(image);
            }
        }
        images
    }

    fn pick(&self, placement: Placement, select: Select) -> Result<Option<Hits>> {
        let allowed = |color| self.fixed.king_of(color).map_or(Bitboard::FULL, Bitboard::from);
        let (white, black) = (allowed(Color::White), allowed(Color::Black));
        let kings = Square::ALL.map(|square| if white.contains(square) { black.0 } else { 0 });
        let rows = select(&placement)?.map(|picked| both(&picked, &kings));
        if rows.iter().all(|picked| *picked == EMPTY) {
            return Ok(None);
        }
        let stabiliser =
            self.equivalences.iter().copied().filter(|&same| placement.turned(same) == placement).collect();
        Ok(Some(Hits { placement, rows, stabiliser }))
    }
}

/// A random index. Unlike `Rng::usize`, it is the same for a seed on 32 and on 64 bits.
pub fn below(rng: &mut fastrand::Rng, count: usize) -> usize {
    rng.u32(..count.max(1) as u32) as usize
}
