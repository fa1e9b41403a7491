//! The results that are known, and those that have been asked for in vain.

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, Position};

use super::Results;
use crate::Wdl;
use crate::answer::{Category, by_material};
use crate::prove::Bounds;
use crate::search::Key;

#[derive(Default)]
pub struct Facts {
    /// For the side to move, by the position and its clock.
    known: FxHashMap<(Key, u32), Bounds>,
    /// Positions, each with the side of which it is asked whether it wins.
    pub wanted: Vec<(Chess, Color)>,
}

impl Facts {
    /// Takes in bounds for the side to move, and says whether they were news.
    pub fn learn(&mut self, position: &Chess, bounds: Bounds) -> bool {
        let known = self.known.entry((Key::of(position), position.halfmoves())).or_insert(Bounds::WIDEST);
        let tighter = bounds.within(*known);
        std::mem::replace(known, tighter) != tighter
    }

    /// The exact result for one side, which tells a cursed win from a draw.
    pub fn category(&mut self, position: &Chess, side: Color) -> Category {
        for winner in [side, !side] {
            let bounds = self.known(position, winner);
            if !bounds.is_exact() && bounds.most > Wdl::Draw {
                self.want(position, winner);
            }
        }
        Category::of(self.known(position, side))
    }
}

impl Results for Facts {
    fn known(&mut self, position: &Chess, side: Color) -> Bounds {
        let bounds = self.known.get(&(Key::of(position), position.halfmoves())).copied().unwrap_or(Bounds::WIDEST);
        let bounds = if side == position.turn() { bounds } else { bounds.opposite() };
        bounds.within(by_material(position, side))
    }

    fn want(&mut self, position: &Chess, winner: Color) {
        self.wanted.push((position.clone(), winner));
    }
}
