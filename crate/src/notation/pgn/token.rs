//! Cuts PGN into tokens.
//!
//! Nothing but white space is skipped. A word that cannot be read is handed on as it is, because it may be the
//! user's own text, or a damaged move without which the rest of the game would be judged in the wrong position.

use super::signs;
use crate::notation::paste::{after_label, starts_with_board};

/// How many bytes to search for the real end of a comment or a tag that seems to go on. It keeps reading linear.
const LOOKAHEAD: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A tag, whose value still has its escapes. A FEN on a line of its own is read as a FEN tag.
    Tag { name: &'a str, value: &'a str },
    /// Square brackets that are not a tag, or round ones that are not a variation, like the draw offer `(=)`.
    Aside(&'a str),
    /// A comment with its braces, or with its `;` or `%` if it runs to the end of the line.
    Comment(&'a str),
    /// A `{` that is never closed, with all that follows it up to the next game.
    UnclosedComment,
    /// The start of a variation.
    Open,
    /// The end of a variation.
    Close,
    /// A move number, or only dots.
    Number(&'a str),
    /// A numeric annotation glyph.
    Nag(u8),
    /// A result in its standard spelling.
    Result(&'static str),
    /// A word that is meant as a move. It may be illegal, or even unreadable.
    Move(&'a str),
    /// Any other word.
    Word(&'a str),
}

#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    /// Where the last token starts.
    pub start: usize,
    /// Where the last token ends.
    pub at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, at: usize) -> Tokens<'a> {
        Tokens { text, start: at, at }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        self.at += bytes;
        &self.text[self.at - bytes..self.at]
    }

    /// A comment may hold anything, even tags. A tag ends it only if no `}` comes before the next `{`.
    fn comment(&mut self, rest: &'a str) -> Token<'a> {
        let mut next_game = None;
        for (i, byte) in rest.bytes().enumerate() {
            match byte {
                b'}' => return Token::Comment(self.take(comment_length(rest, i + 1))),
                b'{' if next_game.is_some() => break,
                b'[' if next_game.is_none() && is_tag_line(rest, i) => next_game = Some(i),
                _ => {}
            }
        }
        self.take(next_game.unwrap_or(rest.len()));
        Token::UnclosedComment
    }

    fn square_bracket(&mut self, rest: &'a str) -> Token<'a> {
        if let Some((name, value)) = unquoted_tag(&self.text[..self.at], rest) {
            self.take(first_line(rest).trim_end().len());
            return Token::Tag { name, value };
        }
        let Some((name, quoted)) = tag_name(rest) else {
            return Token::Aside(self.take(aside_length(rest)).trim_end());
        };
        match tag_value(quoted) {
            Some((value, after)) => {
                self.take(rest.len() - after.len());
                Token::Tag { name, value }
            }
            None => Token::Aside(self.take(first_line(rest).len())),
        }
    }

    /// A variation has a move. A few other words in brackets are an aside.
    fn round_bracket(&mut self, rest: &'a str) -> Token<'a> {
        let near = head(&rest[1..], 80);
        let inside =
            near.find(['(', ')', '{', ';', '\n']).filter(|&end| near[end..].starts_with(')')).map(|end| &near[..end]);
        let is_aside = |inside: &&str| {
            !inside.trim().is_empty() && !Tokens::new(inside, 0).any(|token| matches!(token, Token::Move(_)))
        };
        let length = inside.filter(is_aside).map_or(1, |inside| inside.len() + 2);
        match self.take(length) {
            "(" => Token::Open,
            aside => Token::Aside(aside),
        }
    }

    /// Reads the two things that take up a whole line: a FEN, and a rule such as `-----` or `* * *`.
    fn whole_line(&mut self, rest: &'a str) -> Option<Token<'a>> {
        let before = self.text[..self.at].trim_end_matches([' ', '\t']);
        if !before.is_empty() && !before.ends_with('\n') {
            return None;
        }
        let line = first_line(rest).trim_end();
        let rest_of_line = after_label(line, "fen");
        if starts_with_board(rest_of_line) {
            let fen = before_moves(rest_of_line);
            self.take(line.len() - rest_of_line.len() + fen.len());
            return Some(Token::Tag { name: "FEN", value: fen });
        }
        let is_rule = line.len() > 3 && line.chars().all(|c| "-–—=*_#~ ".contains(c)) && !signs::is_null_move(line);
        (is_rule || line == "***").then(|| Token::Word(self.take(line.len())))
    }

    fn word(&mut self, rest: &'a str) -> Token<'a> {
        if let Some((result, length)) = leading_result(rest) {
            self.take(length);
            return Token::Result(result);
        }
        let word = first_word(rest);
        let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let after_dots = after_digits.trim_start_matches(['.', '…']);
        let is_decimal = after_dots.starts_with(|c: char| c.is_ascii_digit())
            && !signs::looks_like_move(signs::without_glyphs(after_dots))
            && signs::result(after_dots).is_none();
        if after_dots.len() < after_digits.len() && !is_decimal {
            return Token::Number(self.take(word.len() - after_dots.len()));
        }
        let promotion = signs::promotion_length(word, &rest[word.len()..]);
        let word = self.take(if promotion > 0 { word.len() + promotion } else { signs::without_glyphs(word).len() });
        if let Some(nag) = signs::nag(word) {
            Token::Nag(nag)
        } else if after_digits.is_empty() && !signs::is_null_move(word) {
            Token::Number(word)
        } else if !is_decimal && signs::looks_like_move(word) && !starts_a_phrase(word, &rest[word.len()..]) {
            Token::Move(word)
        } else {
            Token::Word(word)
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let rest = self.text[self.at..].trim_start();
        let first = rest.bytes().next()?;
        self.at = self.text.len() - rest.len();
        self.start = self.at;
        Some(match first {
            b'{' => self.comment(rest),
            b';' => Token::Comment(self.take(first_line(rest).len())),
            b'%' if self.text[..self.at].ends_with('\n') => Token::Comment(self.take(first_line(rest).len())),
            b'[' => self.square_bracket(rest),
            b'(' => self.round_bracket(rest),
            b')' => {
                self.take(1);
                Token::Close
            }
            _ => self.whole_line(rest).unwrap_or_else(|| self.word(rest)),
        })
    }
}

pub fn first_line(text: &str) -> &str {
    &text[..text.find('\n').unwrap_or(text.len())]
}

/// At most this many bytes of the text.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..(0..=bytes.min(text.len())).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0)]
}

/// Text in square brackets ends with its line at the latest, unless it is a variation, as printed games have them.
fn aside_length(text: &str) -> usize {
    let near = head(text, LOOKAHEAD);
    let is_variation = near[1..].trim_start().starts_with(|c: char| c.is_ascii_digit());
    let closing = near[1..].find(['[', ']', '{']).map(|end| end + 1).filter(|&end| near[end..].starts_with(']'));
    match closing {
        Some(end) if is_variation && !near[..end].contains("\n\n") => end + 1,
        _ => text.find([']', '\n']).map_or(text.len(), |end| end + usize::from(text[end..].starts_with(']'))),
    }
}

/// Cuts off the moves that follow a FEN on its line. The operations of EPD, which may quote moves, stay with it.
fn before_moves(line: &str) -> &str {
    let is_numbered = |rest: &str| {
        let dotted = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let played = dotted.trim_start_matches(['.', '…', ' ']);
        dotted.starts_with(['.', '…']) && played.starts_with(|c: char| !c.is_ascii_digit())
    };
    let fields = &line[..line.find(['"', ';']).unwrap_or(line.len())];
    let mut spaces = fields.match_indices(' ').map(|(at, _)| at);
    let has_operations = fields.contains(" moves ") || (fields.len() < line.len() && !fields.contains('{'));
    spaces.find(|&at| !has_operations && is_numbered(&fields[at + 1..])).map_or(line, |at| line[..at].trim_end())
}

/// A word ends at white space or at a character that begins another token. Very long ones come in pieces.
fn first_word(text: &str) -> &str {
    let text = head(text, 256);
    let marks = text.bytes().take(2).take_while(|byte| b"!?".contains(byte)).count();
    let ends_word = |&(i, c): &(usize, char)| i > 0 && (c.is_whitespace() || "{}()[;$!?*".contains(c));
    &text[..if marks > 0 { marks } else { text.char_indices().find(ends_word).map_or(text.len(), |(i, _)| i) }]
}

/// `ab` and `de` are short captures, but also words of other languages. Before an ordinary word they are taken for words.
fn starts_a_phrase(word: &str, rest: &str) -> bool {
    let next = || signs::without_glyphs(first_word(rest.trim_start_matches(' ')));
    let is_ordinary = |next: &str| {
        next.starts_with(char::is_alphabetic) && !signs::looks_like_move(next) && !signs::is_en_passant_remark(next)
    };
    matches!(word, "ab" | "de") && is_ordinary(next())
}

/// Reads a result at the start of the text, also one with spaces such as `1 - 0`, and gives its length.
fn leading_result(text: &str) -> Option<(&'static str, usize)> {
    if !text.starts_with(['0', '1', '½', '*']) {
        return None;
    }
    let first = first_word(text).len();
    let next_end = |end: usize| Some(end + 1 + first_word(text[end..].strip_prefix(' ')?).len());
    let third = next_end(first).and_then(next_end).filter(|&end| text[..end].ends_with(['0', '1', '2', '½']));
    third.into_iter().chain([first]).find_map(|end| Some((signs::result(&text[..end])?, end)))
}

/// The standard ends a comment at its first `}`, which is `end` bytes in. People also write braces inside one, plain
/// or escaped, so where a comment seems unfinished it runs on to a later `}` that would otherwise close nothing.
fn comment_length(text: &str, mut end: usize) -> usize {
    loop {
        let (comment, rest) = text.split_at(end);
        let next_word = first_word(rest.trim_start());
        let has_opening = comment.matches('{').count() > comment.matches('}').count();
        let is_open = has_opening || comment.ends_with("\\}");
        let goes_on = next_word.starts_with(char::is_alphabetic) && !signs::looks_like_move(next_word);
        let Some(at) = (is_open || goes_on).then(|| stray_brace(head(rest, LOOKAHEAD))).flatten() else { return end };
        // The later brace may belong to a comment of the other kind, or to prose after the game.
        let is_elsewhere = rest[..at].contains(';') || rest[..at].contains("\n\n");
        let has_moves = || Tokens::new(&rest[..at].replace('{', " "), 0).any(is_dotted_number);
        if end > 16 * LOOKAHEAD || (is_elsewhere && !(has_opening && goes_on)) || (!is_open && has_moves()) {
            return end;
        }
        end += at + 1;
    }
}

fn is_dotted_number(token: Token) -> bool {
    matches!(token, Token::Number(number) if number.ends_with('.'))
}

/// Finds the first `}` that has no `{` of its own, before the next game.
fn stray_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (i, byte) in text.bytes().enumerate() {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some(i),
            b'}' => depth -= 1,
            b'[' if is_tag_line(text, i) => break,
            _ => {}
        }
    }
    None
}

fn is_tag_line(text: &str, at: usize) -> bool {
    text[..at].ends_with('\n') && tag_name(&text[at..]).is_some()
}

/// Gives the name of the tag that `text` starts with, and all that follows its opening quote.
pub fn tag_name(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('[')?.trim_start();
    let after = inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-+#=:".contains(c));
    let name = &inside[..inside.len() - after.len()];
    let quoted = after.trim_start().strip_prefix(['"', '“', '„'])?;
    (!name.is_empty()).then_some((name, quoted))
}

/// Reads a line such as `[Event Club]` or `[Event 'Club']`, which follows the text `before`. Notes like `[White resigns]` look the same, so
/// it must be a FEN, or have a usual name and stand next to another tag.
pub fn unquoted_tag<'a>(before: &str, text: &'a str) -> Option<(&'a str, &'a str)> {
    const NAMES: &str = "Event Site Date Round White Black Result SetUp FEN Variant Termination TimeControl ECO Opening \
        WhiteElo BlackElo Annotator ChapterName Orientation Goal Task";
    let line = first_line(head(text, LOOKAHEAD));
    let (name, value) = line.trim_end().strip_prefix('[')?.strip_suffix(']')?.split_once(' ')?;
    let before = before.trim_end_matches([' ', '\t']);
    let has_neighbour = before.ends_with("]\n") || text[line.len()..].starts_with("\n[");
    let is_tag = (before.is_empty() || before.ends_with('\n'))
        && !value.contains(['"', '“', '„', '”', ']'])
        && NAMES.split(' ').any(|usual| usual == name)
        && (has_neighbour || name == "FEN");
    let value = value.trim();
    is_tag.then_some((name, value.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(value)))
}

/// Gives the value of a tag, and all that follows its `]`.
///
/// A value ends at the first quote that is followed by `]`, since few programs escape the quotes inside a name. An
/// escaped quote ends it only if nothing else on the line does, as in `"C:\"]`. A value may run over several lines,
/// but not into the next tag or the moves.
fn tag_value(quoted: &str) -> Option<(&str, &str)> {
    let (mut escaped, mut fallback) = (false, None);
    for (i, c) in quoted.char_indices() {
        let rest = &quoted[i + c.len_utf8()..];
        if c == '\n' && (fallback.is_some() || i > LOOKAHEAD || ends_tag(rest.trim_start())) {
            break;
        }
        if matches!(c, '"' | '”' | '“')
            && let Some(after) = rest.trim_start().strip_prefix(']')
        {
            if !escaped {
                return Some((&quoted[..i], after));
            }
            fallback = Some((&quoted[..i], after));
        }
        escaped = c == '\\' && !escaped;
    }
    fallback
}

/// Whether a line is the next tag or the start of the moves.
fn ends_tag(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
    let first_move = after_number.map(|rest| first_word(rest.trim_start_matches(['.', ' '])));
    tag_name(line).is_some() || first_move.is_some_and(signs::is_move)
}
