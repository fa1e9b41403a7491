//! Reads PGN as people have it, with notes and broken games among the good ones, and writes it out again.
//!
//! A text goes through these steps, one module for each:
//!
//! 1. `tidy` gives it plain line ends, and takes out the marks that are no text.
//! 2. `token` cuts the text into tags, comments, moves and other words, with the help of `signs`.
//! 3. `split` finds where each game begins and ends. What lies between the games is kept as it is.
//! 4. `game` reads the tags of one game, and `movetext` plays its main line. `tree` also plays the variations.
//! 5. `write` gives the game back in standard form, with remarks added.

mod game;
mod language;
mod movetext;
mod signs;
mod split;
mod tidy;
mod token;
mod tree;
pub(crate) mod write;

pub use game::{GameError, GameText, PgnGame, PgnTag};
pub(crate) use movetext::{Item, Line, Movetext};
pub use tree::{GameTree, TreeMove};

use crate::error::{Error, ErrorCode, Result};
use serde::Serialize;
use std::ops::Range;

/// The games of a file. Only their text is held, and each is played out when it is asked for.
pub struct Pgn {
    text: String,
    games: Vec<Range<usize>>,
    has_zeros: bool,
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
    /// The file may have been read in the wrong encoding.
    Encoding,
    /// A game's Result tag contradicts the result after its moves.
    Result,
    /// A game's main line has a null move, and is only played up to it.
    NullMove,
    /// A game is legal with English letters for the pieces, and another game with those of another language.
    Language,
}

impl Pgn {
    /// No encoding has more characters than bytes, so this admits every file of up to 64 MiB.
    pub const MAX_CHARACTERS: usize = 64 << 20;
    pub const MAX_GAMES: usize = 200_000;
    pub const MAX_GAME_BYTES: usize = 1 << 20;
    /// How deep variations may be nested.
    pub const MAX_NESTING: usize = 100;

    /// It fails only if the text is past a limit or holds no game at all.
    pub fn new(text: &str) -> Result<Pgn> {
        let invalid = |message: String| Err(Error::new(ErrorCode::InvalidPgn, message));
        if text.chars().count() > Pgn::MAX_CHARACTERS {
            return invalid(format!("The PGN is larger than {} MiB. Split it into parts.", Pgn::MAX_CHARACTERS >> 20));
        }
        let (text, has_zeros) = (tidy::tidy(text), text.trim_end_matches('\0').contains('\0'));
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
        Ok(Pgn { text, games, has_zeros })
    }

    /// How many games there are, broken ones included. It is never 0.
    #[expect(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// One game, counted from 0.
    pub fn game(&self, index: usize) -> Result<PgnGame<'_>> {
        let missing = || {
            let games = if self.len() == 1 { "one game".into() } else { format!("{} games", self.len()) };
            Error::new(ErrorCode::InvalidPgn, format!("The PGN has only {games}."))
        };
        let range = self.games.get(index).ok_or_else(missing)?;
        let previous_end = index.checked_sub(1).map_or(0, |previous| self.games[previous].end);
        let after = if index + 1 == self.len() { &self.text[range.end..] } else { "" };
        Ok(PgnGame::new(index + 1, &self.text[previous_end..range.start], &self.text[range.clone()], after))
    }

    pub fn games(&self) -> impl Iterator<Item = PgnGame<'_>> {
        (0..self.len()).filter_map(|index| self.game(index).ok())
    }

    pub fn warnings(&self) -> Vec<PgnWarning> {
        let zeros = self.has_zeros.then(|| PgnWarning {
            code: WarningCode::Encoding,
            message: "The file has zero bytes, as UTF-16 without a byte order mark does. If names or comments look \
                      wrong, give its encoding with the encoding option."
                .into(),
        });
        zeros.into_iter().chain(self.games().flat_map(|game| game.warnings())).collect()
    }
}
