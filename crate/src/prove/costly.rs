//! Which wanted positions the search sees before their slice is solved. What it makes of them is [`Settled`].

use shakmaty::{ByColor, Chess, Role, Square};

use super::assumptions::Handicaps;
use super::bottom_up::LARGE_ROWS;
use super::game::Game;
use super::settled::Settled;
use super::wanted::Wanted;
use crate::chess::Placement;
use crate::rows::squares;
use crate::slices::Shape;
use crate::solver::Spot;

/// For more positions than this, the slice is quicker.
const MOST_POSITIONS: u32 = 1000;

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
            && self.settled.get(&wanted.slice).is_none_or(Settled::is_worth_more)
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
