//! Where a king must stand to draw or to win, such as the square of a pawn.

use shakmaty::{Chess, Color, Position, Square};

use super::kings::Kings;
use super::{Results, Zone};
use crate::Wdl;

pub fn zone(position: &Chess, kings: &Kings, side: Color, results: &mut dyn Results) -> Zone {
    let mut zone = Zone::default();
    for square in Square::ALL {
        let moved = kings.placed(side, (square, kings.squares[!side]), position.turn());
        let moved = if square == kings.squares[side] { Some(position.clone()) } else { moved };
        match moved.and_then(|moved| results.score(&moved, side)) {
            Some(Wdl::Win) => zone.win.push(square.to_string()),
            Some(Wdl::Loss) => zone.loss.push(square.to_string()),
            Some(_) => zone.draw.push(square.to_string()),
            None => {}
        }
    }
    zone
}
