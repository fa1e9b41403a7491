//! The rows that differ only in where one free man stands. Each quiet move of that man leads from one of them to another.

use shakmaty::{Bitboard, Role, Square, attacks};

use crate::chess::{Placement, Symmetry};
use crate::slices::Shape;

/// Where a slice holds a placement: the number of a row, and the symmetry that takes the placement to that row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Image(u32);

impl Image {
    pub const NONE: Image = Image(!0);

    pub fn new(number: usize, symmetry: Symmetry) -> Image {
        Image((number as u32) << 3 | u32::from(symmetry.bits()))
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        (self.0 >> 3) as usize
    }

    #[inline(always)]
    pub fn symmetry(self) -> Symmetry {
        Symmetry::from_bits(self.0 as u8 & 7)
    }
}

pub struct Group {
    pub role: Role,
    /// The squares of the other men.
    pub blocked: u64,
    /// The squares that the man can stand on.
    pub squares: u64,
    /// The row for each of those squares.
    pub images: [Image; 64],
    /// The squares whose rows this group works on. It only reads the others: they are mirror images of these, or they
    /// have identical men in another order.
    pub members: u64,
    /// The squares whose rows the slice holds as mirror images.
    pub turned: u64,
}

/// The groups for the first free man of every row, or for the second, and so on. Every row is a member of just one.
pub struct Groups {
    pub groups: Vec<Group>,
    /// For each row, the number of its group and the square of its man there.
    homes: Vec<(u32, Square)>,
}

impl Groups {
    /// `place` counts the men of a row, fixed ones too. `images` are by the index in the shape.
    pub fn new(place: usize, shape: &Shape, rows: &[Placement], images: &[Image]) -> Groups {
        const HOMELESS: (u32, Square) = (!0, Square::A1);
        let (mut groups, mut homes) = (Vec::new(), vec![HOMELESS; rows.len()]);
        for (number, row) in rows.iter().enumerate() {
            if homes[number] != HOMELESS {
                continue;
            }
            let man = row.men()[place];
            let others = row.without(man);
            let (blocked, squares) = (others.occupied().0, shape.range(man.kind()) & !others.occupied());
            let role = man.kind().role();
            let mut group =
                Group { role, blocked, squares: squares.0, images: [Image::NONE; 64], members: 0, turned: 0 };
            for square in squares {
                let moved = man.on(square);
                let image = images[shape.index(&others.with(moved)).expect("the man is in its range")];
                group.images[usize::from(square)] = image;
                group.turned |= u64::from(image.symmetry() != Symmetry::IDENTITY) << u32::from(square);
                let is_that_man = rows[image.number()].men()[place] == image.symmetry().man(moved);
                if is_that_man && homes[image.number()] == HOMELESS {
                    homes[image.number()] = (groups.len() as u32, square);
                    group.members |= 1 << u32::from(square);
                }
            }
            groups.push(group);
        }
        Groups { groups, homes }
    }

    /// The quiet moves of this man in a row of a slice that is not symmetric: the row that each leads to, and the
    /// squares that both kings must be off.
    pub fn moves(&self, number: usize) -> impl Iterator<Item = (usize, u64)> {
        let (group, from) = self.homes[number];
        let group = &self.groups[group as usize];
        let attacked = attacks::attacks(from, group.role.of(shakmaty::Color::White), Bitboard(group.blocked));
        let to = move |to: Square| (group.images[usize::from(to)].number(), attacks::between(from, to).0);
        (attacked & group.squares).into_iter().map(to)
    }
}
