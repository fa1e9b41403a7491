//! Plays the main line of a game, and sorts all else that follows its tags into comments, glyphs and variations.
//!
//! People also write among the moves without braces. Such a note is kept, and the move numbers after it show whether
//! it was really a damaged move.

use super::language::{ENGLISH, Language, OTHERS};
use super::{GameError, Pgn, PgnGame, game::shorten, signs, token::Token};
use crate::chess::after;
use crate::notation::moves::{self, MoveProblem, numbered, read_recorded_move};
use shakmaty::{Chess, Move, Position};
use std::ops::Range;

/// The main line of a game. There is one more position than there are moves.
pub struct Line {
    pub positions: Vec<Chess>,
    pub moves: Vec<Move>,
}

impl Line {
    /// Its first so many moves.
    pub fn up_to(&self, plies: usize) -> Line {
        Line { positions: self.positions[..=plies].to_vec(), moves: self.moves[..plies].to_vec() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item<'a> {
    /// The move of the main line with this index.
    Played(usize),
    /// A move in SAN that was not checked, because it stands in a variation or is not before a null move.
    Unplayed(String),
    /// A comment with its delimiters.
    Comment(&'a str),
    /// Text that stood among the moves without being a comment.
    Note(&'a str),
    Nag(u8),
    Open,
    Close,
}

/// All that follows the tags of a game, as far as it could be read.
pub struct Movetext<'a> {
    pub line: Line,
    pub items: Vec<Item<'a>>,
    /// The result after the moves.
    pub result: Option<&'static str>,
    /// Whether a null move ended the line before the game ended.
    pub has_null_move: bool,
    pub error: Option<GameError>,
    /// The text from the error on.
    pub unread: &'a str,
}

impl<'a> PgnGame<'a> {
    /// Plays the main line as far as it can be played. It fails only if the game has no start position.
    ///
    /// The standard's letters for the pieces are the English ones. If they fail, or if the game seems foreign, the
    /// language is taken in which it gets furthest.
    pub(crate) fn movetext(&self) -> Result<Movetext<'a>, GameError> {
        let english = self.movetext_in(ENGLISH)?;
        if english.error.is_none() && !self.seems_foreign() {
            return Ok(english);
        }
        let reach = |(language, read): &(Language, Movetext)| {
            (read.error.is_none(), read.error.is_none() && *language != ENGLISH, read.line.moves.len())
        };
        let mut best = (ENGLISH, english);
        for language in OTHERS {
            let other = (language, self.movetext_in(language)?);
            if reach(&other) > reach(&best) {
                best = other;
            } else if other.1.error.is_none() && other.1.line.moves != best.1.line.moves {
                let reason = format!(
                    "its moves make one game with the {} letters for the pieces, and another with the {}.",
                    best.0.name, language.name
                );
                return Ok(Movetext { error: Some(self.error(None, &reason)), ..self.movetext_in(ENGLISH)? });
            }
        }
        Ok(best.1)
    }

    pub(super) fn movetext_in(&self, language: Language) -> Result<Movetext<'a>, GameError> {
        let line = Line { positions: vec![self.start()?], moves: Vec::new() };
        let read = Movetext { line, items: Vec::new(), result: None, has_null_move: false, error: None, unread: "" };
        let mut source = self.movetext_tokens();
        let tokens = std::iter::from_fn(|| Some((source.next()?, source.start..source.at))).collect();
        let mut reader =
            Reader { game: self, language, tokens, at: 0, read, open: Vec::new(), last_note: None, renumbering: None };
        if let Err((place, error)) = reader.run() {
            reader.read.items.truncate(place.items);
            reader.read.line.moves.truncate(place.moves);
            reader.read.line.positions.truncate(place.moves + 1);
            reader.read.unread = &self.text[reader.tokens[place.token].1.start..];
            reader.read.error = Some(error);
        }
        Ok(reader.read)
    }

    /// The error for a move that cannot be played. `written` is the move with its number.
    pub(super) fn move_error(&self, written: String, problem: MoveProblem) -> GameError {
        let reason = match problem {
            MoveProblem::Unreadable => "cannot be read as a move",
            MoveProblem::Illegal => "is not a legal move",
            MoveProblem::Ambiguous => "could be more than one move",
            MoveProblem::NeedsPromotion => "does not say what the pawn promotes to",
        };
        let reason = format!("{written} {reason}.");
        self.error(Some(written), &reason)
    }

    /// The result of the game, or `*` if the line that was played stops short of the game's end.
    pub(crate) fn result_of(&self, movetext: &Movetext) -> &'static str {
        if movetext.error.is_some() || movetext.has_null_move { "*" } else { self.result() }
    }

    /// The main line, if all of it can be played.
    pub(crate) fn line(&self) -> Result<Line, GameError> {
        match self.movetext()? {
            Movetext { error: Some(error), .. } => Err(error),
            Movetext { has_null_move: true, .. } => Err(self.error(None, "its main line has a null move.")),
            Movetext { line, .. } => Ok(line),
        }
    }
}

/// A point of the reading to which it can go back.
#[derive(Clone, Copy)]
struct Place {
    token: usize,
    items: usize,
    moves: usize,
}

/// An error, and the point from which on the text counts as unread.
type Failure = (Place, GameError);

struct Reader<'g, 'a> {
    game: &'g PgnGame<'a>,
    language: Language,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    /// The index of the token in hand.
    at: usize,
    read: Movetext<'a>,
    /// Where each variation began that is still open.
    open: Vec<Place>,
    /// Where the last note of the main line began that has a letter in it, and so could be a damaged move.
    last_note: Option<Place>,
    /// By how many plies the written move numbers are ahead of the position's, since a FEN often starts again at 1.
    renumbering: Option<i64>,
}

impl<'a> Reader<'_, 'a> {
    fn run(&mut self) -> Result<(), Failure> {
        while let Some(token) = self.token(self.at) {
            match token {
                Token::Move(word) if self.is_playing() && !signs::is_null_move(word) => self.play(word)?,
                Token::Move(word) => {
                    self.read.has_null_move |= self.open.is_empty();
                    self.read.items.push(
                        self.language
                            .translate(word)
                            .and_then(|english| unplayed(&english))
                            .map_or(Item::Note(word), Item::Unplayed),
                    );
                }
                Token::Number(number) => self.number(number)?,
                Token::Word(word) if signs::is_en_passant_remark(word) => {}
                Token::Word(_) => self.note(),
                Token::Nag(nag) => self.read.items.push(Item::Nag(self.without_check(nag))),
                Token::Comment(comment) => self.read.items.push(Item::Comment(comment)),
                Token::Result(result) if self.open.is_empty() => self.read.result = self.read.result.or(Some(result)),
                Token::Result(_) | Token::Aside(_) | Token::Tag { .. } => self.push_note(self.at),
                Token::Open if self.open.len() == Pgn::MAX_NESTING => {
                    return Err(self.broken(&format!("variations are nested more than {} deep", Pgn::MAX_NESTING)));
                }
                Token::Open => {
                    self.open.push(self.place());
                    self.read.items.push(Item::Open);
                }
                Token::Close if self.open.pop().is_some() => self.read.items.push(Item::Close),
                Token::Close => return Err(self.broken("a \")\" closes no variation")),
                Token::UnclosedComment => return Err(self.broken("a comment is never closed")),
            }
            self.at += 1;
        }
        if self.open.is_empty() { Ok(()) } else { Err(self.broken("a variation is never closed")) }
    }

    fn token(&self, index: usize) -> Option<Token<'a>> {
        self.tokens.get(index).map(|(token, _)| *token)
    }

    fn text(&self, index: usize) -> &'a str {
        &self.game.text[self.tokens[index].1.clone()]
    }

    /// The white space before a token.
    fn gap(&self, index: usize) -> &'a str {
        &self.game.text
            [index.checked_sub(1).map_or(0, |previous| self.tokens[previous].1.end)..self.tokens[index].1.start]
    }

    fn place(&self) -> Place {
        Place { token: self.at, items: self.read.items.len(), moves: self.read.line.moves.len() }
    }

    fn position(&self) -> &Chess {
        &self.read.line.positions[self.read.line.moves.len()]
    }

    fn is_playing(&self) -> bool {
        self.open.is_empty() && !self.read.has_null_move
    }

    fn play(&mut self, word: &str) -> Result<(), Failure> {
        let word = &self.language.translate(word).unwrap_or_default();
        let played = read_recorded_move(self.position(), word)
            .and_then(|played| if signs::is_move(word) { Ok(played) } else { Err(MoveProblem::Unreadable) });
        let played = played.map_err(|problem| self.bad_move(self.place(), problem))?;
        let next = after(self.position(), played);
        self.read.items.push(Item::Played(self.read.line.moves.len()));
        self.read.line.moves.push(played);
        self.read.line.positions.push(next);
        Ok(())
    }

    /// `Qa2+=` is a check and the sign for equality, and not the glyph `+=`, if the move does give check.
    fn without_check(&self, nag: u8) -> u8 {
        let is_glued = self.at > 0 && self.gap(self.at).is_empty() && !self.text(self.at - 1).ends_with('+');
        let is_check = is_glued && self.is_playing() && self.position().is_check();
        self.text(self.at).strip_prefix('+').filter(|_| is_check).and_then(signs::nag).unwrap_or(nag)
    }

    /// If the token at this index is the number of a move, gives the ply that it stands for.
    fn written_ply(&self, index: usize) -> Option<i64> {
        let Token::Number(number) = self.token(index)? else { return None };
        let digits = number.trim_end_matches(['.', '…']);
        let has_more_dots = matches!(self.token(index + 1)?, Token::Number(dots) if dots.starts_with(['.', '…']));
        let is_blacks = has_more_dots || number.len() > digits.len() + 1;
        let ply = 2 * (i64::from(digits.parse::<u32>().ok()?) - 1) + i64::from(is_blacks);
        matches!(self.token(index + 1 + usize::from(has_more_dots))?, Token::Move(_)).then_some(ply)
    }

    /// How many plies a written number is ahead of the moves played. For the first, only the side can be compared.
    fn plies_ahead(&self, written: i64) -> i64 {
        let ahead = written - moves::ply(self.position()) as i64;
        self.renumbering.map_or(ahead.rem_euclid(2), |renumbering| ahead - renumbering)
    }

    /// Move numbers are written anew, so they only serve as a check. Any other number is a note.
    fn number(&mut self, number: &str) -> Result<(), Failure> {
        let is_dotted = number.ends_with(['.', '…']);
        match (self.written_ply(self.at), self.token(self.at + 1), self.token(self.at + 2)) {
            // Outside a variation, the bracket of "1) e4" has nothing to close.
            (_, Some(Token::Close), Some(Token::Move(_))) if self.open.is_empty() && !is_dotted => self.at += 1,
            (Some(_), ..) if !self.is_playing() => {}
            (Some(written), ..) => match self.last_note {
                Some(note) if self.plies_ahead(written) != 0 => {
                    return Err(self.bad_move(note, MoveProblem::Unreadable));
                }
                // Some people write one dot for Black too, so an odd difference is no renumbering.
                _ => self.renumbering = Some((written - moves::ply(self.position()) as i64 + 1) & !1),
            },
            (_, Some(Token::Word(word)), Some(Token::Move(_)))
                if is_dotted && self.is_playing() && has_letter(word) =>
            {
                let (_, error) = self.bad_move(Place { token: self.at + 1, ..self.place() }, MoveProblem::Unreadable);
                return Err((self.place(), error));
            }
            (_, Some(Token::Word(_)), _) => self.note(),
            _ if is_dotted => {}
            _ => self.note(),
        }
        Ok(())
    }

    /// A note runs to the last ordinary word of its line, but not past a number at which the moves go on.
    fn note(&mut self) {
        let (first, mut last) = (self.at, self.at);
        // Signs and figures alone, such as an engine's evaluation, do not talk about moves.
        let mut is_worded = has_letter(self.text(first));
        for index in first + 1..self.tokens.len() {
            let ahead =
                self.written_ply(index).map(|written| if self.is_playing() { self.plies_ahead(written) } else { 1 });
            match (self.tokens[index].0, ahead) {
                // No move is missing, so the moves that the note ends with were only mentioned: "better was e3".
                (_, Some(0)) if is_worded => last = index - 1,
                // One move is missing, so the note ends before it: "Diagram Kd6 Diagram".
                (_, Some(1)) if self.is_playing() => {
                    let played = (first + 1..index).rfind(|&index| matches!(self.token(index), Some(Token::Move(_))));
                    last = played.map_or(last, |played| last.min(played - 1));
                }
                (_, Some(0 | 1)) => {}
                _ if self.gap(index).contains('\n') => {}
                (Token::Move(_), _) if !is_worded => {}
                (token @ (Token::Word(_) | Token::Nag(_) | Token::Move(_) | Token::Number(_) | Token::Aside(_)), _) => {
                    if matches!(token, Token::Word(_))
                        || (last + 1 == index && self.gap(index).is_empty() && ahead.is_none())
                    {
                        last = index;
                        is_worded |= has_letter(self.text(index));
                    }
                    continue;
                }
                _ => {}
            }
            break;
        }
        if self.is_playing() && is_worded {
            self.last_note = Some(self.place());
        }
        self.push_note(last);
    }

    /// Keeps the text from the token in hand to the token `last` as a note.
    fn push_note(&mut self, last: usize) {
        self.read.items.push(Item::Note(&self.game.text[self.tokens[self.at].1.start..self.tokens[last].1.end]));
        self.at = last;
    }

    fn bad_move(&self, mut place: Place, problem: MoveProblem) -> Failure {
        let written = numbered(moves::ply(&self.read.line.positions[place.moves]), &shorten(self.text(place.token)));
        // The move's number belongs to the text that is left unread.
        while place.token > 0
            && matches!(self.token(place.token - 1), Some(Token::Number(number)) if number.ends_with(['.', '…']))
        {
            place.token -= 1;
        }
        (place, self.game.move_error(written, problem))
    }

    /// A fault in the brackets or braces, which is placed by the last move of the main line.
    fn broken(&self, reason: &str) -> Failure {
        let Line { positions, moves: played } = &self.read.line;
        let last = played.len().checked_sub(1).map(|index| {
            numbered(moves::ply(&positions[index]), &moves::NamedMove::new(&positions[index], played[index]).san)
        });
        let when = last.as_ref().map_or("before the first move".into(), |last| format!("after {last}"));
        (self.open.first().copied().unwrap_or(self.place()), self.game.error(last, &format!("{when}, {reason}.")))
    }
}

fn has_letter(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

/// Spells a move in SAN as far as that is possible without its position.
fn unplayed(word: &str) -> Option<String> {
    let check = if word.contains('#') {
        "#"
    } else if word.contains('+') {
        "+"
    } else {
        ""
    };
    match moves::readings(word).next() {
        _ if signs::is_null_move(word) => Some("--".into()),
        Some(san) if signs::is_move(word) => Some(format!("{san}{check}")),
        _ => moves::short_capture(word).map(|_| word.into()),
    }
}
