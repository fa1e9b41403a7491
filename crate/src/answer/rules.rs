//! What a board needs to know about a position without any table.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, EnPassantMode, Move, Position, fen::Epd, san::SanPlus, uci::UciMove};

use super::category::FIFTY_MOVES;
use crate::Ending;
use crate::chess::after;
use crate::notation::write_fen;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    White,
    Black,
}

impl From<Color> for Side {
    fn from(color: Color) -> Side {
        color.fold_wb(Side::White, Side::Black)
    }
}

/// Why a game ends in a position. Repetition needs the game's history: count equal `Description.key`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum GameOver {
    Checkmate,
    Stalemate,
    InsufficientMaterial,
    /// A draw can be claimed. The legal moves are still listed.
    FiftyMoves,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LegalMove {
    /// Castling is the king's move of two squares.
    pub uci: String,
    pub san: String,
    /// The position after the move.
    pub fen: String,
}

pub(crate) fn uci(played: Move) -> String {
    UciMove::from_standard(played).to_string()
}

impl LegalMove {
    pub fn new(position: &Chess, play: Move) -> LegalMove {
        LegalMove {
            uci: uci(play),
            san: SanPlus::from_move(position.clone(), play).to_string(),
            fen: write_fen(&after(position, play)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Description {
    /// All six fields, without rights that cannot apply.
    pub fen: String,
    /// Equal for two positions exactly when one repeats the other.
    pub key: String,
    pub turn: Side,
    /// Plies since the last capture or pawn move.
    pub halfmoves: u32,
    pub fullmoves: u32,
    pub men: usize,
    pub check: bool,
    pub over: Option<GameOver>,
    /// The name of the ending whose tables hold the position.
    pub ending: Option<String>,
    /// Why there is no such ending.
    pub uncovered: Option<String>,
    pub moves: Vec<LegalMove>,
}

pub fn describe(position: &Chess) -> Description {
    let ending = Ending::of(position);
    Description {
        fen: write_fen(position),
        key: Epd::from_position(position, EnPassantMode::Legal).to_string(),
        turn: position.turn().into(),
        halfmoves: position.halfmoves(),
        fullmoves: position.fullmoves().get(),
        men: position.board().occupied().count(),
        check: position.is_check(),
        over: game_over(position),
        ending: ending.as_ref().ok().map(Ending::to_string),
        uncovered: ending.err().map(|error| error.message),
        moves: position.legal_moves().iter().map(|&play| LegalMove::new(position, play)).collect(),
    }
}

fn game_over(position: &Chess) -> Option<GameOver> {
    if position.legal_moves().is_empty() {
        Some(if position.is_check() { GameOver::Checkmate } else { GameOver::Stalemate })
    } else if position.is_insufficient_material() {
        Some(GameOver::InsufficientMaterial)
    } else {
        (position.halfmoves() >= FIFTY_MOVES).then_some(GameOver::FiftyMoves)
    }
}
