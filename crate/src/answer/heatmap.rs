//! The value of a position with one man tried on every square.

use serde::Serialize;
use shakmaty::{Chess, EnPassantMode, Position, Square};

use super::looked_up::by_material;
use super::{ProbeOptions, Side, Values, Verdict, legal_position, verdict::Value};
use crate::notation::write_fen;
use crate::probe::gather;
use crate::prove::Bounds;
use crate::{Error, ErrorCode, Result, Wdl};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Heatmap {
    /// Where the man stands.
    pub square: String,
    /// Its letter in a FEN.
    pub piece: char,
    /// The side to move, whose results the squares give.
    pub turn: Side,
    /// a1, b1, ... h8. Nothing where another man stands or the position would be illegal.
    pub squares: Vec<Option<HeatmapSquare>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct HeatmapSquare {
    pub square: String,
    /// The position with the man here. It keeps the clock, and the rights that still apply.
    pub fen: String,
    /// The proved bounds. Where they do not meet, the category is `unknown` or one of Syzygy's.
    pub least: Wdl,
    pub most: Wdl,
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// Tries the man that stands on `square` on all 64. A square that leaves the tables' reach is `Unknown`.
pub fn heatmap(values: &mut dyn Values, position: &Chess, square: Square, options: &ProbeOptions) -> Result<Heatmap> {
    let mut lifted = position.to_setup(EnPassantMode::Legal);
    let Some(piece) = lifted.board.remove_piece_at(square) else {
        return Err(Error::new(ErrorCode::IllegalPosition, format!("There is no man on {square}.")));
    };
    // Its own square comes first, so that a position that is refused asks for no table.
    let others = Square::ALL.into_iter().filter(|&to| to != square);
    let mut squares = gather([square].into_iter().chain(others).map(|to| {
        let mut setup = lifted.clone();
        setup.board.set_piece_at(to, piece);
        let (false, Ok(moved)) = (lifted.board.occupied().contains(to), legal_position(setup)) else { return Ok(None) };
        let value =
            if to == square { Value::of_root(values, &moved, options) } else { Value::of(values, &moved, 0, options) };
        let verdict = value?.verdict(&moved, options);
        let Bounds { least, most } = verdict.category.bounds().within(by_material(&moved, moved.turn()));
        Ok(Some(HeatmapSquare { square: to.to_string(), fen: write_fen(&moved), least, most, verdict }))
    }))?;
    let own = squares.remove(0);
    squares.insert(usize::from(square), own);
    Ok(Heatmap { square: square.to_string(), piece: piece.char(), turn: position.turn().into(), squares })
}
