//! Reads PGN as people have it, with notes and broken games among the good ones, and writes it out again.
//!
//! A file goes through these steps, one module for each:
//!
//! 1. `encoding` turns its bytes into text.
//! 2. `token` cuts the text into tags, comments, moves and other words, with the help of `signs`.
//! 3. `split` finds where each game begins and ends. What lies between the games is kept as it is.
//! 4. `game` reads the tags of one game, and `movetext` plays its main line. `tree` also plays the variations.
//! 5. `write` gives the game back in standard form, with remarks added.

mod encoding;
mod game;
mod movetext;
mod signs;
mod split;
mod token;
mod tree;
pub(crate) mod write;

pub use game::{Game, GameError, GameText, PgnTag};
pub(crate) use movetext::{Line, Movetext};
pub use tree::{GameTree, TreeMove};

use crate::error::{Error, ErrorCode, Result};
use serde::Serialize;
use std::ops::Range;

/// The games of a file. Only their text is held, and each is played out when it is asked for.
pub struct Pgn {
    text: String,
    games: Vec<Range<usize>>,
    is_encoding_a_guess: bool,
}

/// Something about a file that its owner should know, although the file could be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct PgnWarning {
    pub code: WarningCode,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WarningCode {
    /// Bytes that are not Unicode were read as Windows-1252.
    Encoding,
    /// A game's Result tag contradicts the result after its moves.
    Result,
    /// A game's main line has a null move, and is only played up to it.
    NullMove,
}

impl Pgn {
    pub const MAX_BYTES: usize = 64 << 20;
    pub const MAX_GAMES: usize = 200_000;
    pub const MAX_GAME_BYTES: usize = 1 << 20;
    /// How deep variations may be nested.
    pub const MAX_NESTING: usize = 100;

    /// Takes UTF-8, UTF-16 or Windows-1252. It fails only if the file is past a limit or holds no game at all.
    pub fn from_bytes(bytes: &[u8]) -> Result<Pgn> {
        let invalid = |message: String| Err(Error::new(ErrorCode::InvalidPgn, message));
        if bytes.len() > Pgn::MAX_BYTES {
            return invalid(format!("The PGN is larger than {} MiB. Split it into parts.", Pgn::MAX_BYTES >> 20));
        }
        let (text, is_encoding_a_guess) = encoding::decode(bytes);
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
        Ok(Pgn { text, games, is_encoding_a_guess })
    }

    /// How many games there are, broken ones included. It is never 0.
    #[expect(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// One game, counted from 0.
    pub fn game(&self, index: usize) -> Result<Game<'_>> {
        let missing = || Error::new(ErrorCode::InvalidPgn, format!("The PGN has only {} games.", self.len()));
        let range = self.games.get(index).ok_or_else(missing)?;
        let previous_end = index.checked_sub(1).map_or(0, |previous| self.games[previous].end);
        let after = if index + 1 == self.len() { &self.text[range.end..] } else { "" };
        Ok(Game::new(index + 1, &self.text[previous_end..range.start], &self.text[range.clone()], after))
    }

    pub fn games(&self) -> impl Iterator<Item = Game<'_>> {
        (0..self.len()).filter_map(|index| self.game(index).ok())
    }

    pub fn warnings(&self) -> Vec<PgnWarning> {
        let guess = self.is_encoding_a_guess.then(|| PgnWarning {
            code: WarningCode::Encoding,
            message: "The file is not Unicode, so it was read as Windows-1252. If names or comments look wrong, \
                      give its encoding with the encoding option."
                .into(),
        });
        guess.into_iter().chain(self.games().flat_map(|game| game.warnings())).collect()
    }
}
