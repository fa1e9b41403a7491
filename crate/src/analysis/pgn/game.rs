//! One game: its tags, and its main line played out.

use super::{
    Pgn, notation,
    token::{Token, Tokens},
};
use crate::answer::read_fen;
use serde::Serialize;
use shakmaty::{Chess, Move, Position};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PgnTag {
    pub name: String,
    pub value: String,
}

/// Why a game could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct GameError {
    /// A whole sentence, with the number of the game and the move.
    pub message: String,
    /// The move at fault, or the last before the fault, like `41... Kd7`. None if the fault is in the tags.
    pub r#move: Option<String>,
}

pub struct Game<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
    pub tags: Vec<PgnTag>,
}

/// The main line of a game. There is one more position than there are moves.
pub struct Line {
    pub positions: Vec<Chess>,
    pub moves: Vec<Move>,
}

impl<'a> Game<'a> {
    pub fn new(number: usize, text: &'a str) -> Game<'a> {
        let header = Tokens::new(text, 0).take_while(|token| !matches!(token, Token::Word(_)));
        let tags = header.filter_map(|token| match token {
            Token::Tag { name, value } => Some(PgnTag { name: name.into(), value: unescape(value) }),
            _ => None,
        });
        Game { number, text, tags: if text.len() > Pgn::MAX_GAME_BYTES { Vec::new() } else { tags.collect() } }
    }

    pub fn tokens(&self) -> Tokens<'a> {
        Tokens::new(self.text, 0)
    }

    /// The value of a tag, unless it is missing or only says that it is unknown.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let tag = self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))?;
        Some(tag.value.trim()).filter(|value| !matches!(*value, "" | "?" | "-"))
    }

    /// The standard spelling of the result: the tag's if it gives one, or else the one after the moves.
    pub fn result(&self) -> &'static str {
        let written = || self.tokens().filter_map(|token| if let Token::Result(r) = token { Some(r) } else { None });
        self.tag("Result").and_then(notation::result).filter(|&r| r != "*").or_else(|| written().last()).unwrap_or("*")
    }

    pub fn title(&self) -> String {
        match (self.tag("ChapterName"), self.tag("White"), self.tag("Black")) {
            (None, Some(white), Some(black)) => format!("{white} – {black}"),
            (chapter, white, black) => match chapter.or(white).or(black).or(self.tag("Event")) {
                Some(name) => name.into(),
                None => format!("Game {}", self.number),
            },
        }
    }

    pub fn error(&self, r#move: Option<String>, reason: &str) -> GameError {
        GameError { message: format!("Game {}: {reason}", self.number), r#move }
    }

    pub fn start(&self) -> Result<Chess, GameError> {
        if self.text.len() > Pgn::MAX_GAME_BYTES {
            return Err(self.error(None, &format!("it is longer than {} MiB.", Pgn::MAX_GAME_BYTES >> 20)));
        }
        if let Some(variant) = self.tag("Variant").filter(|variant| !is_standard(variant)) {
            return Err(self.error(None, &format!("it is a game of {}, not of standard chess.", shorten(variant))));
        }
        match self.tag("FEN") {
            Some(fen) => read_fen(fen).map_err(|error| self.error(None, &format!("its FEN tag is wrong. {error}"))),
            None => Ok(Chess::new()),
        }
    }

    /// Plays the main line. Variations are only checked for their brackets.
    pub fn line(&self) -> Result<Line, GameError> {
        let mut position = self.start()?;
        let mut line = Line { positions: vec![position.clone()], moves: Vec::new() };
        let (mut depth, mut last_word) = (0, None);
        let after = |last_word: Option<(u64, &str)>, reason: &str| {
            let last = last_word.map(|(ply, word)| notation::numbered(ply, word));
            let place = last.as_ref().map_or("before the first move".into(), |last| format!("after {last}"));
            self.error(last, &format!("{place}, {reason}."))
        };
        for token in self.tokens() {
            match token {
                Token::Word(word) if depth == 0 && !notation::is_en_passant_remark(word) => {
                    let ply = notation::ply(&position);
                    let played = notation::legal_move(word, &position).map_err(|reason| {
                        let written = notation::numbered(ply, &shorten(word));
                        self.error(Some(written.clone()), &format!("{written} {reason}."))
                    })?;
                    position.play_unchecked(played);
                    line.positions.push(position.clone());
                    line.moves.push(played);
                    last_word = Some((ply, word));
                }
                Token::Open if depth == Pgn::MAX_NESTING => {
                    return Err(after(last_word, &format!("variations are nested more than {depth} deep")));
                }
                Token::Open => depth += 1,
                Token::Close if depth == 0 => return Err(after(last_word, "a \")\" closes no variation")),
                Token::Close => depth -= 1,
                Token::UnclosedComment => return Err(after(last_word, "a comment is never closed")),
                // Other damaged tags do no harm, but without these the game would be played from the wrong start.
                Token::Bracket(text) if text.starts_with("[FEN") || text.starts_with("[Variant") => {
                    return Err(self.error(None, &format!("the tag {} lacks a quote or a bracket.", shorten(text))));
                }
                _ => {}
            }
        }
        if depth > 0 { Err(after(last_word, "a variation is never closed")) } else { Ok(line) }
    }
}

fn is_standard(variant: &str) -> bool {
    let names = ["standard", "chess", "normal", "classical", "from position", "fromposition"];
    names.iter().any(|name| variant.eq_ignore_ascii_case(name))
}

fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut chars = value.chars().peekable();
    while let Some(c) = chars.next() {
        text.push(chars.next_if(|&next| c == '\\' && matches!(next, '\\' | '"')).unwrap_or(c));
    }
    text
}

/// Enough of a user's text to recognise it by in a message.
fn shorten(text: &str) -> String {
    match text.char_indices().nth(30) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
