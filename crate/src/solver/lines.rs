//! The lines of the board along which each piece moves.

use std::sync::LazyLock;

use shakmaty::{Bitboard, Color, Role, Square, attacks};

/// A rank, a file or a diagonal.
pub struct Line {
    pub squares: u64,
    pub first: usize,
    pub last: usize,
    /// What to add to a square to get the next.
    pub step: usize,
}

/// The ranks and the files, and then the diagonals.
static LINES: LazyLock<Vec<Line>> =
    LazyLock::new(|| [Role::Rook, Role::Bishop].into_iter().flat_map(list_lines).collect());

/// A knight has none.
pub fn lines(role: Role) -> &'static [Line] {
    match role {
        Role::Queen => &LINES,
        Role::Rook => &LINES[..16],
        Role::Bishop => &LINES[16..],
        _ => &[],
    }
}

fn list_lines(role: Role) -> Vec<Line> {
    let mut lines = Vec::new();
    for first in Square::ALL {
        for second in attacks::attacks(first, role.of(Color::White), Bitboard::FULL) {
            let squares = attacks::ray(first, second);
            if squares.first() == Some(first) {
                let (first, last) = (usize::from(first), squares.0.ilog2() as usize);
                lines.push(Line { squares: squares.0, first, last, step: usize::from(second) - first });
            }
        }
    }
    lines.sort_by_key(|line| line.step);
    lines
}

/// The squares that a knight can jump to.
#[inline(always)]
pub fn jumps(square: usize) -> u64 {
    attacks::knight_attacks(Square::new(square as u32 & 63)).0
}

/// The squares that a piece attacks.
#[inline]
pub fn reach(role: Role, square: usize, blocked: u64) -> u64 {
    attacks::attacks(Square::new(square as u32 & 63), role.of(Color::White), Bitboard(blocked)).0
}
