//! Turns the games of a file into positions to practise.

use crate::Ending;
use crate::notation::{Game, GameError, Pgn, write_fen};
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
    /// Gives the position that each game starts from or, if the tables do not cover that, its first position of five
    /// men or fewer.
    pub fn start_positions(&self) -> Vec<StartPosition> {
        let exercises = self.games().map(|game| {
            let start = exercise(&game);
            let fen = start.as_ref().ok().map(write_fen);
            StartPosition { number: game.number, title: game.title(), fen, error: start.err() }
        });
        exercises.collect()
    }
}

fn exercise(game: &Game) -> Result<Chess, GameError> {
    let movetext = game.movetext()?;
    let is_exercise = |(ply, position): &(usize, Chess)| {
        Game::is_standard(position)
            && (position.board().occupied().count() <= 5 || (*ply == 0 && Ending::of(position).is_ok()))
    };
    let found = movetext.line.positions.into_iter().enumerate().find(is_exercise).map(|(_, position)| position);
    found.ok_or_else(|| movetext.error.unwrap_or_else(|| game.error(None, "it never comes down to five men.")))
}
