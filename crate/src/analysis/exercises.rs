//! Turns the games of a file into positions to practise.

use crate::notation::{GameError, Pgn, PgnGame, write_fen};
use serde::Serialize;
use shakmaty::{Chess, Position};

/// A game as an exercise. It has either a position or an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StartPosition {
    /// The number of the game, counted from 1.
    pub number: usize,
    pub title: String,
    pub fen: Option<String>,
    pub error: Option<GameError>,
}

impl Pgn {
    /// Gives the position that each game starts from. For a whole game, which starts from the initial position, it is
    /// the first one of five men or fewer.
    pub fn start_positions(&self) -> Vec<StartPosition> {
        let exercises = self.games().map(|game| {
            let start = exercise(&game);
            let fen = start.as_ref().ok().map(write_fen);
            StartPosition { number: game.number, title: game.title(), fen, error: start.err() }
        });
        exercises.collect()
    }
}

fn exercise(game: &PgnGame) -> Result<Chess, GameError> {
    let movetext = game.movetext()?;
    let is_set_up = movetext.line.positions[0].board().occupied().count() < 32;
    let is_exercise =
        |position: &Chess| PgnGame::is_standard(position) && (is_set_up || position.board().occupied().count() <= 5);
    let found = movetext.line.positions.into_iter().find(is_exercise);
    found.ok_or_else(|| movetext.error.unwrap_or_else(|| game.error(None, "it never comes down to five men.")))
}
