//! The words of PGN.
//!
//! Nothing is skipped in silence: a word that cannot be read is handed on, since passing over one move would
//! have the rest of the game judged in the wrong position.

use super::notation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// The value still has its escapes.
    Tag {
        name: &'a str,
        value: &'a str,
    },
    /// Something in square brackets that is not a tag.
    Bracket(&'a str),
    /// With its braces, or with its `;` or `%` if it runs to the end of the line.
    Comment(&'a str),
    UnclosedComment,
    Open,
    Close,
    /// A move number or dots.
    Number(&'a str),
    /// A numeric annotation glyph, whether written `$2` or `?`.
    Nag(u8),
    Result(&'static str),
    /// A move, or else something that does not belong.
    Word(&'a str),
}

#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    /// The end of the last token.
    pub at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, at: usize) -> Tokens<'a> {
        Tokens { text, at }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        self.at += bytes;
        &self.text[self.at - bytes..self.at]
    }

    /// Comments may hold anything, even tags. A tag ends one only if no `}` comes before the next `{`.
    fn comment(&mut self, rest: &'a str) -> Token<'a> {
        let mut next_game = None;
        for (i, byte) in rest.bytes().enumerate() {
            match byte {
                b'}' => return Token::Comment(self.take(i + 1)),
                b'{' if next_game.is_some() => break,
                b'[' if next_game.is_none() && rest[..i].ends_with('\n') && tag_name(&rest[i..]).is_some() => {
                    next_game = Some(i);
                }
                _ => {}
            }
        }
        self.take(next_game.unwrap_or(rest.len()));
        Token::UnclosedComment
    }

    fn bracket(&mut self, rest: &'a str) -> Token<'a> {
        let Some((name, quoted)) = tag_name(rest) else {
            let end = rest.find([']', '\n']).map_or(rest.len(), |end| end + 1);
            return Token::Bracket(self.take(end).trim_end());
        };
        match tag_value(quoted) {
            Some((value, after)) => {
                self.take(rest.len() - after.len());
                Token::Tag { name, value }
            }
            None => Token::Bracket(self.take(line(rest).len())),
        }
    }

    fn word(&mut self, rest: &'a str) -> Token<'a> {
        let is_dot = |c| c == '.' || c == '…';
        let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        if after_digits.starts_with(is_dot) {
            return Token::Number(self.take(rest.len() - after_digits.trim_start_matches(is_dot).len()));
        }
        let marks = rest.bytes().take(2).take_while(|byte| b"!?".contains(byte)).count();
        let ends_word = |&(i, c): &(usize, char)| i > 0 && (c.is_whitespace() || "{}()[;$!?*".contains(c));
        let length = if marks > 0 { marks } else { rest.char_indices().find(ends_word).map_or(rest.len(), |(i, _)| i) };
        let word = self.take(length);
        if let Some(result) = notation::result(word) {
            Token::Result(result)
        } else if let Some(nag) = notation::nag(word) {
            Token::Nag(nag)
        } else if word.bytes().all(|byte| byte.is_ascii_digit()) {
            Token::Number(word)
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
        Some(match first {
            b'{' => self.comment(rest),
            b';' => Token::Comment(self.take(line(rest).len())),
            b'%' if self.text[..self.at].ends_with('\n') => Token::Comment(self.take(line(rest).len())),
            b'[' => self.bracket(rest),
            b'(' | b')' => match self.take(1) {
                "(" => Token::Open,
                _ => Token::Close,
            },
            _ => self.word(rest),
        })
    }
}

/// Up to the first line break.
fn line(text: &str) -> &str {
    &text[..text.find('\n').unwrap_or(text.len())]
}

/// The name of the tag that `text` starts with, and all that follows its opening quote.
pub fn tag_name(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('[')?.trim_start_matches(is_blank);
    let after = inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-+#=:".contains(c));
    let name = &inside[..inside.len() - after.len()];
    let quoted = after.trim_start_matches(is_blank).strip_prefix(['"', '“'])?;
    (!name.is_empty()).then_some((name, quoted))
}

/// A value ends at the first quote that is followed by `]`, since few programs escape the quotes inside a name.
/// An escaped quote ends it only if nothing else on the line does, as in `"C:\"]`.
fn tag_value(quoted: &str) -> Option<(&str, &str)> {
    let (mut escaped, mut fallback) = (false, None);
    for (i, c) in quoted.char_indices().take_while(|&(_, c)| c != '\n') {
        if matches!(c, '"' | '”')
            && let Some(after) = quoted[i + c.len_utf8()..].trim_start_matches(is_blank).strip_prefix(']')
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

fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}
