//! Where the tables keep a row. They hold one image of each position, with White as the stronger side.

use shakmaty::{ByColor, Color, Square};

use crate::chess::{Ending, Placement, Symmetry};

/// The ending that holds a row, and the row as it lies there.
#[derive(Clone, Copy)]
pub struct Location {
    pub ending: Ending,
    pub placement: Placement,
    /// Takes the row asked for to the row kept.
    pub symmetry: Symmetry,
}

impl Location {
    pub fn of(placement: Placement) -> Location {
        let seen_as = |sides: Symmetry| {
            let symmetry = sides.then(placement.turned(sides).fold());
            let placement = placement.turned(symmetry);
            Location { ending: Ending::holding(placement), placement, symmetry }
        };
        let strength = ByColor::new_with(|color| strength(&placement, color));
        match strength.white.cmp(&strength.black) {
            std::cmp::Ordering::Greater => seen_as(Symmetry::IDENTITY),
            std::cmp::Ordering::Less => seen_as(Symmetry::SWAP_SIDES),
            std::cmp::Ordering::Equal => {
                let (as_is, swapped) = (seen_as(Symmetry::IDENTITY), seen_as(Symmetry::SWAP_SIDES));
                if swapped.ending < as_is.ending { swapped } else { as_is }
            }
        }
    }

    /// The squares of the kings in the row kept.
    pub fn kings(&self, kings: ByColor<Square>) -> ByColor<Square> {
        ByColor::new_with(|color| self.symmetry.square(kings[self.symmetry.color(color)]))
    }
}

/// More men outweigh stronger ones.
fn strength(placement: &Placement, color: Color) -> u32 {
    let men = placement.men().iter().filter(|man| man.color() == color);
    men.map(|man| (1 << 20) + (1 << (3 * (man.kind().role() as u32)))).sum()
}
