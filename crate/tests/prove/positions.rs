//! Random positions, with the rare features made common.

use endgame_tablebase::Ending;
use endgame_tablebase::notation::read_fen;
use fastrand::Rng;
use shakmaty::{
    CastlingMode, Chess, Color, EnPassantMode, File, Move, Position, PositionError, Rank, Role, Setup, Square,
};

pub fn position(fen: &str) -> Chess {
    read_fen(fen).unwrap_or_else(|error| panic!("{fen}: {error}"))
}

pub fn after(position: &Chess, played: Move) -> Chess {
    position.clone().play(played).unwrap()
}

fn legal(setup: Setup) -> Option<Chess> {
    setup.position(CastlingMode::Standard).or_else(PositionError::ignore_impossible_check).ok()
}

fn changed(position: &Chess, change: impl FnOnce(&mut Setup)) -> Chess {
    let mut setup = position.to_setup(EnPassantMode::Legal);
    change(&mut setup);
    legal(setup).unwrap()
}

pub fn with_clock(position: &Chess, clock: u32) -> Chess {
    changed(position, |setup| setup.halfmoves = if setup.ep_square.is_some() { 0 } else { clock })
}

pub fn with_colours_swapped(position: &Chess) -> Chess {
    changed(position, Setup::mirror)
}

/// Left for right. The position must have no castling rights.
pub fn mirrored(position: &Chess) -> Chess {
    changed(position, |setup| {
        setup.board.flip_horizontal();
        setup.ep_square = setup.ep_square.map(Square::flip_horizontal);
    })
}

/// The same pawns, with the kings and the pieces on random squares and either side to move.
pub fn rearranged(position: &Chess, rng: &mut Rng) -> Chess {
    loop {
        let mut setup = Setup { turn: Color::from_white(rng.bool()), ..Setup::empty() };
        for (square, piece) in position.board() {
            setup.board.set_piece_at(if piece.role == Role::Pawn { square } else { Square::new(rng.u32(..64)) }, piece);
        }
        if let Some(other) = legal(setup).filter(|other| other.board().material() == position.board().material()) {
            return other;
        }
    }
}

/// A step by two that can be taken en passant.
fn passing_move(position: &Chess) -> Option<Move> {
    let is_passing =
        |&played: &Move| played.role() == Role::Pawn && after(position, played).legal_ep_square().is_some();
    position.legal_moves().into_iter().find(is_passing)
}

/// Most random positions are decided by a man that hangs, so those in which nothing can be taken are preferred. Where
/// both sides have a pawn, every third position has en passant now or after a move.
pub fn of_ending(ending: Ending, rng: &mut Rng) -> Chess {
    let has_pawn = |color| ending.pieces().contains(&Role::Pawn.of(color));
    let wants_passing = Color::ALL.into_iter().all(has_pawn) && ending.men() < 6 && rng.u8(..3) == 0;
    let mut position = ending.random_position(rng);
    for _ in 0..if wants_passing { 2000 } else { rng.u32(..4) } {
        match passing_move(&position) {
            Some(played) if rng.bool() => position = after(&position, played),
            Some(_) => {}
            None if wants_passing || !position.capture_moves().is_empty() => {
                position = ending.random_position(rng);
                continue;
            }
            None => {}
        }
        break;
    }
    if rng.bool() { with_colours_swapped(&position) } else { position }
}

/// Often one at which a win in `dtz` plies is just in time or just too late, or one at the limit itself.
pub fn random_clock(dtz: u32, rng: &mut Rng) -> u32 {
    match rng.u8(..8) {
        0 | 1 => 0,
        2 => rng.u32(..100),
        3 => rng.choice([98, 99, 100, 101, 150]).unwrap(),
        _ => (98 + rng.u32(..5)).saturating_sub(dtz),
    }
}

/// Seven to ten men: pairs of pawns that block each other, a few free pawns, and perhaps a piece. Some are beyond the
/// prover, and many are not.
pub fn beyond_tables(rng: &mut Rng) -> Chess {
    loop {
        let mut setup = Setup { turn: Color::from_white(rng.bool()), ..Setup::empty() };
        let pawn_square =
            |rng: &mut Rng, last| Square::from_coords(File::new(rng.u32(..8)), Rank::new(rng.u32(1..last)));
        for _ in 0..rng.u8(2..=3) {
            let square = pawn_square(rng, 6);
            setup.board.set_piece_at(square, Color::White.pawn());
            setup.board.set_piece_at(square.offset(8).unwrap(), Color::Black.pawn());
        }
        for _ in 0..rng.u8(1..=2) {
            let roles = [Role::Pawn, Role::Pawn, Role::Pawn, Role::Pawn, Role::Knight, Role::Bishop, Role::Rook];
            setup.board.set_piece_at(pawn_square(rng, 7), rng.choice(roles).unwrap().of(Color::from_white(rng.bool())));
        }
        for color in Color::ALL {
            setup.board.set_piece_at(Square::new(rng.u32(..64)), color.king());
        }
        if let Some(position) = legal(setup).filter(|position| position.board().occupied().count() >= 7) {
            return passing_move(&position)
                .filter(|_| rng.bool())
                .map_or(position.clone(), |played| after(&position, played));
        }
    }
}
