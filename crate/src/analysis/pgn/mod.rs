//! Reads PGN as people have it: any encoding, any dialect, and with broken games among the good ones.

mod encoding;
mod game;
pub(super) mod notation;
mod split;
mod token;
pub(super) mod write;

pub(super) use game::{Game, Line};
pub use game::{GameError, PgnTag};

use crate::answer::write_fen;
use crate::{Ending, Error, ErrorCode, Result};
use serde::Serialize;
use shakmaty::{Chess, Position};
use std::ops::Range;

/// The games of a file. Only their text is held; each is played out when it is asked for.
pub struct Pgn {
    text: String,
    games: Vec<Range<usize>>,
}

/// A game as an exercise. It has either a position or an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct StartPosition {
    /// The number of the game, counted from 1.
    pub number: usize,
    pub title: String,
    pub fen: Option<String>,
    pub error: Option<GameError>,
}

impl Pgn {
    pub const MAX_BYTES: usize = 64 << 20;
    pub const MAX_GAMES: usize = 200_000;
    pub const MAX_GAME_BYTES: usize = 1 << 20;
    /// How deep variations may be nested.
    pub const MAX_NESTING: usize = 100;

    /// Takes UTF-8, UTF-16 or Latin-1. Fails only if the file is past a limit or holds no game at all.
    pub fn from_bytes(bytes: &[u8]) -> Result<Pgn> {
        let invalid = |message: String| Err(Error::new(ErrorCode::InvalidPgn, message));
        if bytes.len() > Pgn::MAX_BYTES {
            return invalid(format!("The PGN is larger than {} MiB. Split it into parts.", Pgn::MAX_BYTES >> 20));
        }
        let text = encoding::decode(bytes);
        let mut games: Vec<Range<usize>> = Vec::new();
        while let Some(game) = split::next_game(&text, games.last().map_or(0, |last| last.end)) {
            if games.len() == Pgn::MAX_GAMES {
                return invalid(format!("The PGN has more than {} games. Split it into parts.", Pgn::MAX_GAMES));
            }
            games.push(game);
        }
        if games.is_empty() {
            return invalid("No game was found. PGN has tags like [White \"Name\"], or moves like 1. e4 e5.".into());
        }
        Ok(Pgn { text, games })
    }

    /// How many games there are, broken ones included. Never 0.
    #[expect(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub(super) fn game(&self, index: usize) -> Result<Game<'_>> {
        let missing = || Error::new(ErrorCode::InvalidPgn, format!("The PGN has only {} games.", self.len()));
        let range = self.games.get(index).ok_or_else(missing)?;
        Ok(Game::new(index + 1, &self.text[range.clone()]))
    }

    pub(super) fn games(&self) -> impl Iterator<Item = Game<'_>> {
        (0..self.len()).filter_map(|index| self.game(index).ok())
    }

    /// Where each game starts or, if the tables do not cover that, its first position of five men or fewer.
    pub fn start_positions(&self) -> Vec<StartPosition> {
        let exercises = self.games().map(|game| {
            let start = exercise(&game);
            StartPosition {
                number: game.number,
                title: game.title(),
                fen: start.as_ref().ok().map(write_fen),
                error: start.err(),
            }
        });
        exercises.collect()
    }
}

fn exercise(game: &Game) -> std::result::Result<Chess, GameError> {
    let start = game.start()?;
    if Ending::of(&start).is_ok() {
        return Ok(start);
    }
    let endgame = game.line()?.positions.into_iter().find(|position| position.board().occupied().count() <= 5);
    endgame.ok_or_else(|| game.error(None, "it never comes down to five men."))
}
