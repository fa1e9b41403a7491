//! A fixed, fallible player: a shallow alpha-beta search that has no tables.

use shakmaty::{Chess, Color, Move, Position, Role, Square};

const MATE: i32 = 100_000;

/// The move that scores best `depth` plies deep, captures and promotions played out. Ties are drawn by lot.
pub fn choose(position: &Chess, depth: i32, rng: &mut fastrand::Rng) -> Option<Move> {
    let mut moves = position.legal_moves();
    rng.shuffle(&mut moves);
    let (mut best, mut alpha) = (None, -2 * MATE);
    for play in moves {
        let score = -search(&after(position, play), depth - 1, -2 * MATE, -alpha);
        if score > alpha {
            (best, alpha) = (Some(play), score);
        }
    }
    best
}

pub fn after(position: &Chess, play: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(play);
    next
}

fn search(position: &Chess, depth: i32, mut alpha: i32, beta: i32) -> i32 {
    let mut moves = position.legal_moves();
    if moves.is_empty() {
        return if position.is_check() { -MATE - depth } else { 0 };
    }
    if position.is_insufficient_material() {
        return 0;
    }
    if depth <= 0 {
        alpha = alpha.max(worth(position, position.turn()) - worth(position, !position.turn()));
        moves.retain(|play| play.is_capture() || play.is_promotion());
    }
    for play in moves {
        if alpha >= beta {
            break;
        }
        alpha = alpha.max(-search(&after(position, play), depth - 1, -beta, -alpha));
    }
    alpha
}

/// One side's men in centipawns: pawns count for more as they advance, kings and knights near the centre.
fn worth(position: &Chess, color: Color) -> i32 {
    let from_edge = |line: i32| line.min(7 - line);
    let centre = |square: Square| from_edge(square.file() as i32) + from_edge(square.rank() as i32);
    let man = |square: Square| match position.board().role_at(square) {
        Some(Role::Pawn) => 100 + 15 * color.relative_rank(square.rank()) as i32,
        Some(Role::Knight) => 300 + 5 * centre(square),
        Some(Role::Bishop) => 320,
        Some(Role::Rook) => 500,
        Some(Role::Queen) => 900,
        Some(Role::King) | None => 10 * centre(square),
    };
    position.board().by_color(color).into_iter().map(man).sum()
}
