//! The lines of the board along which each piece moves.

use std::sync::LazyLock;

use shakmaty::{Bitboard, Role, Square, attacks};

/// A rank, a file or a diagonal. For a knight, the two ends of a jump are a line.
pub struct Line {
    pub squares: u64,
    pub first: usize,
    pub last: usize,
    /// What to add to a square to get the next.
    pub step: usize,
}

/// Each has the lines of one role, from the knight to the queen.
static LINES: LazyLock<[Vec<Line>; 4]> =
    LazyLock::new(|| [Role::Knight, Role::Bishop, Role::Rook, Role::Queen].map(list_lines));

pub fn lines(role: Role) -> &'static [Line] {
    &LINES[role as usize - Role::Knight as usize]
}

fn list_lines(role: Role) -> Vec<Line> {
    let mut lines = Vec::new();
    for first in Square::ALL {
        for second in attacks::attacks(first, role.of(shakmaty::Color::White), Bitboard::FULL) {
            let squares = attacks::ray(first, second) | first | second;
            if squares.first() == Some(first) {
                let (first, last) = (usize::from(first), squares.0.ilog2() as usize);
                lines.push(Line { squares: squares.0, first, last, step: usize::from(second) - first });
            }
        }
    }
    lines
}
