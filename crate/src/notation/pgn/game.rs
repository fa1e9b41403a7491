//! One game of a file: its tags, its result and the position that it starts from.

use super::{
    Pgn, PgnWarning, WarningCode,
    language::{ENGLISH, Language, OTHERS},
    signs,
    token::{Token, Tokens},
};
use crate::notation::read_fen;
use serde::{Deserialize, Serialize};
use shakmaty::{CastlingMode, Chess, Position, fen::Fen};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PgnTag {
    pub name: String,
    pub value: String,
}

/// Why a game could not be read to its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GameError {
    /// A whole sentence, with the number of the game and the move.
    pub message: String,
    /// The move at fault, or the last one before the fault, like `41... Kd7`. There is none if a tag is at fault.
    pub r#move: Option<String>,
}

/// The text of one game, with its tags read.
pub struct PgnGame<'a> {
    /// Its place in the file, counted from 1.
    pub(crate) number: usize,
    /// The text between the previous game and this one.
    pub(crate) before: &'a str,
    pub(crate) text: &'a str,
    /// The text that ends the file, if this is its last game.
    pub(crate) after: &'a str,
    pub(crate) tags: Vec<PgnTag>,
    /// Where each tag stands in `text`.
    pub(super) tag_places: Vec<Range<usize>>,
}

/// A game that has been cut out of its file, so that it can be worked on elsewhere without reading the file again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GameText {
    number: usize,
    /// The names of White and Black, as far as the tags give them.
    players: Vec<String>,
    before: String,
    text: String,
    after: String,
}

impl GameText {
    pub fn game(&self) -> PgnGame<'_> {
        PgnGame::new(self.number, &self.before, &self.text, &self.after)
    }
}

/// Names of ordinary chess, in lower case and without spaces, signs or the word "chess". Servers also put the time
/// control or the way of setting up into the Variant tag.
const STANDARD_NAMES: [&str; 30] = [
    "",
    "standard",
    "std",
    "normal",
    "regular",
    "orthodox",
    "ordinary",
    "classic",
    "classical",
    "traditional",
    "fide",
    "western",
    "international",
    "default",
    "none",
    "fromposition",
    "position",
    "setup",
    "custom",
    "thematic",
    "odds",
    "rapid",
    "blitz",
    "bullet",
    "lightning",
    "correspondence",
    "untimed",
    "ultrabullet",
    "daily",
    "blindfold",
];
/// Names of the variants that differ only in where the pieces start and how they castle.
const CHESS960_NAMES: [&str; 11] = [
    "960",
    "fischerandom",
    "fischerrandom",
    "frc",
    "dfrc",
    "doublefischerrandom",
    "freestyle",
    "shuffle",
    "wildfr",
    "nocastle",
    "nocastling",
];

impl<'a> PgnGame<'a> {
    pub(crate) fn new(number: usize, before: &'a str, text: &'a str, after: &'a str) -> PgnGame<'a> {
        let mut game = PgnGame { number, before, text, after, tags: Vec::new(), tag_places: Vec::new() };
        let mut tokens = Tokens::new(if text.len() > Pgn::MAX_GAME_BYTES { "" } else { text }, 0);
        while let Some(token) = tokens.next() {
            match token {
                Token::Tag { name, value } => {
                    game.tags.push(PgnTag { name: name.into(), value: unescape(value) });
                    game.tag_places.push(tokens.start..tokens.at);
                }
                // A move may also stand in a line of prose among the tags, so the search goes on while brackets follow.
                Token::Move(_) if !text[tokens.at..].contains('[') => break,
                _ => {}
            }
        }
        game
    }

    pub fn to_text(&self) -> GameText {
        let players = ["White", "Black"].into_iter().filter_map(|name| self.tag(name)).map(String::from).collect();
        let [before, text, after] = [self.before, self.text, self.after].map(String::from);
        GameText { number: self.number, players, before, text, after }
    }

    /// The tokens that follow the last tag.
    pub(super) fn movetext_tokens(&self) -> Tokens<'a> {
        Tokens::new(self.text, self.tag_places.last().map_or(0, |last| last.end))
    }

    /// The tokens of the main line, without those of variations.
    fn outer_tokens(&self) -> impl Iterator<Item = Token<'a>> {
        let mut depth = 0usize;
        self.movetext_tokens().filter(move |token| {
            depth = depth.saturating_sub(usize::from(*token == Token::Close)) + usize::from(*token == Token::Open);
            depth == 0
        })
    }

    /// The value of a tag, unless the tag is missing or only says that its value is unknown.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let tag = self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))?;
        Some(tag.value.trim()).filter(|value| !matches!(*value, "" | "?" | "-"))
    }

    /// The result that the Result tag gives, unless it leaves the game open.
    pub(super) fn tagged_result(&self) -> Option<&'static str> {
        self.tag("Result").and_then(signs::result).filter(|&result| result != "*")
    }

    /// The result after the moves, unless it leaves the game open.
    fn written_result(&self) -> Option<&'static str> {
        let written =
            self.outer_tokens().find_map(|token| if let Token::Result(result) = token { Some(result) } else { None });
        written.filter(|&result| result != "*")
    }

    /// `1-0`, `0-1` or `1/2-1/2`. It is `*` if neither the tag nor the moves give a result, or if they disagree.
    pub fn result(&self) -> &'static str {
        match (self.tagged_result(), self.written_result()) {
            (Some(tagged), Some(written)) if tagged != written => "*",
            (tagged, written) => tagged.or(written).unwrap_or("*"),
        }
    }

    /// The name of the chapter, the players or the event, whichever the tags give.
    pub fn title(&self) -> String {
        match (self.tag("ChapterName"), self.tag("White"), self.tag("Black")) {
            (None, Some(white), Some(black)) => format!("{white} – {black}"),
            (chapter, white, black) => match chapter.or(white).or(black).or(self.tag("Event")) {
                Some(name) => name.into(),
                None => format!("Game {}", self.number),
            },
        }
    }

    pub(crate) fn error(&self, r#move: Option<String>, reason: &str) -> GameError {
        GameError { message: format!("Game {}: {reason}", self.number), r#move }
    }

    pub(super) fn warnings(&self) -> Vec<PgnWarning> {
        let mut warnings = Vec::new();
        let mut warn =
            |code, reason: &str| warnings.push(PgnWarning { code, message: self.error(None, reason).message });
        for token in self.outer_tokens() {
            match (token, self.tagged_result()) {
                (Token::Result(written), Some(tagged)) if written != "*" && written != tagged => {
                    warn(
                        WarningCode::Result,
                        &format!("its Result tag says {tagged}, but its moves end in {written}."),
                    );
                }
                (Token::Move(word), _) if signs::is_null_move(word) => {
                    warn(WarningCode::NullMove, "the moves from its null move on are kept, but not played.");
                    break;
                }
                _ => {}
            }
        }
        if let Some(rival) = self.rival_language() {
            let [taken, other] =
                if self.seems_foreign() { [rival, ENGLISH] } else { [ENGLISH, rival] }.map(|it| it.name);
            let reason = format!(
                "it is read with the {taken} letters for the pieces, but is also legal with the {other} ones. If those \
                 are meant, write its moves in standard notation."
            );
            warn(WarningCode::Language, &reason);
        }
        warnings
    }

    /// The moves of the main line that begin with a capital.
    fn moves_with_capitals(&self) -> impl Iterator<Item = &'a str> {
        self.outer_tokens().filter_map(|token| match token {
            Token::Move(word) if word.starts_with(|c: char| c.is_ascii_uppercase()) => Some(word),
            _ => None,
        })
    }

    /// Whether a move begins with a capital that in English could only be a pawn's file, as the French `Cc6` does.
    pub(super) fn seems_foreign(&self) -> bool {
        self.moves_with_capitals().any(|word| word.starts_with(['A', 'C', 'D', 'F', 'G', 'H']))
    }

    /// A language in which the moves make another legal game than they do in English, as a French king's `Rd2` can.
    fn rival_language(&self) -> Option<Language> {
        let words: Vec<_> = self.moves_with_capitals().collect();
        let moves_in =
            |language| self.movetext_in(language).ok().filter(|read| read.error.is_none()).map(|read| read.line.moves);
        OTHERS.into_iter().find(|&language| {
            let english: Option<Vec<_>> = words.iter().map(|word| language.translate(word)).collect();
            english.is_some_and(|english| english != words)
                && moves_in(language).is_some_and(|other| moves_in(ENGLISH).is_some_and(|moves| moves != other))
        })
    }

    /// The position before the first move.
    pub fn start(&self) -> Result<Chess, GameError> {
        if self.text.len() > Pgn::MAX_GAME_BYTES {
            return Err(self.error(None, &format!("it is longer than {} MiB.", Pgn::MAX_GAME_BYTES >> 20)));
        }
        // Other damaged tags do no harm, but without one of these the game would be played from the wrong start.
        for token in Tokens::new(self.text, 0).take_while(|token| !matches!(token, Token::Move(_))) {
            if let Token::Aside(text) = token
                && (text.starts_with("[FEN") || text.starts_with("[Variant"))
            {
                return Err(self.error(None, &format!("the tag {} lacks a quote or a bracket.", shorten(text))));
            }
        }
        let variant = self.tag("Variant").unwrap_or("");
        let name = variant.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "").replace("chess", "");
        let is_chess960 = CHESS960_NAMES.contains(&name.as_str());
        if !is_chess960 && !STANDARD_NAMES.contains(&name.as_str()) {
            return Err(self.error(None, &format!("it is a game of {}, not of standard chess.", shorten(variant))));
        }
        let Some(fen) = self.tag("FEN") else { return Ok(Chess::new()) };
        let standard = read_fen(fen);
        match is_chess960.then(|| Fen::from_ascii(fen.as_bytes()).ok()?.into_position(CastlingMode::Chess960).ok()) {
            Some(Some(shuffled)) if standard.as_ref() != Ok(&shuffled) => Ok(shuffled),
            _ => standard.map_err(|error| self.error(None, &format!("its FEN tag is wrong. {error}"))),
        }
    }

    /// Whether the rules of standard chess hold in a position of a game. In Chess960 they do once nobody may castle.
    pub(crate) fn is_standard(position: &Chess) -> bool {
        position.castles().mode() == CastlingMode::Standard || position.castles().is_empty()
    }
}

/// Undoes the escapes of a tag's value, and joins its lines.
fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut chars = value.chars().map(|c| if c == '\n' { ' ' } else { c }).peekable();
    while let Some(c) = chars.next() {
        text.push(chars.next_if(|&next| c == '\\' && matches!(next, '\\' | '"')).unwrap_or(c));
    }
    text
}

/// Keeps enough of a user's text to recognise it by in a message.
pub(super) fn shorten(text: &str) -> String {
    match text.char_indices().nth(30) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
