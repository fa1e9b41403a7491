//! Finds the FEN in what a person pasted: a link, a quotation, a PGN tag, or text from a word processor.

use percent_encoding::percent_decode_str;

use crate::error::{Error, ErrorCode, Result};

/// Returns the FEN with plain spaces or underscores between its fields, and any operations or moves that follow it.
pub(super) fn unwrap(pasted: &str) -> Result<String> {
    let text = decoded(pasted);
    let text = text.trim_start_matches(is_wrapping).trim_end_matches(|c| is_wrapping(c) || c == '.');
    let text = after_label(after_label(text, "position"), "fen");
    // A link that a mail program has wrapped in one of its own is encoded twice.
    if is_link(text) { from_link(&decoded(text)) } else { Ok(text.to_owned()) }
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().chars().filter_map(plain).collect()
}

/// Gives the ASCII that a typographic character stands for, and nothing for an invisible one.
fn plain(c: char) -> Option<char> {
    match c {
        '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => None,
        '\u{2018}'..='\u{201b}' | '‹' | '›' | '`' => Some('\''),
        '\u{201c}'..='\u{201f}' | '«' | '»' => Some('"'),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        // These are the full-width forms that East Asian keyboards type.
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0),
        // `+` is a space in a URL's query, and means nothing in a FEN.
        _ if c == '+' || c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}

fn is_wrapping(c: char) -> bool {
    matches!(c, ' ' | '"' | '\'' | '[' | ']' | '<' | '>' | '(' | ')' | '{' | '}' | ',')
}

/// Skips a label such as `FEN:`, the name of a PGN tag, or a word of the UCI command `position fen`.
pub(super) fn after_label<'a>(text: &'a str, label: &str) -> &'a str {
    match text.split_at_checked(label.len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case(label) => {
            rest.trim_start_matches(|c| is_wrapping(c) || c == ':' || c == '=')
        }
        _ => text,
    }
}

/// A link starts with a scheme or a host, or has a query before anything that could be a second field.
fn is_link(text: &str) -> bool {
    let first_word = text.split(' ').next().unwrap_or(text);
    let start = first_word.split('/').next().unwrap_or(text);
    let is_host = start.rsplit_once('.').is_some_and(|(_, last)| last.len() > 1 && !last.contains('.'));
    first_word.contains("://") || first_word.contains("fen=") || (is_host && !start.contains(".."))
}

/// Takes the FEN from the path, the query or the fragment of a link, whatever the site.
fn from_link(link: &str) -> Result<String> {
    const VARIANTS: [&str; 7] =
        ["antichess", "atomic", "crazyhouse", "horde", "kingofthehill", "racingkings", "threecheck"];

    let is_variant = |word: &&str| VARIANTS.iter().any(|variant| word.eq_ignore_ascii_case(variant));
    if let Some(variant) = link.split(['/', '?', '&', '=']).find(is_variant) {
        let message = format!("This link is to a position of {variant}. The tables hold standard chess only.");
        return Err(Error::new(ErrorCode::InvalidFen, message));
    }

    // A parameter that is called "fen" is taken even if it is damaged, so that the message can say how.
    let mut parts = link.split(['?', '&', '#']);
    match parts.clone().find_map(|part| part.strip_prefix("fen=")).or_else(|| parts.find_map(from_first_board)) {
        Some(fen) => Ok(fen.trim_end_matches('/').to_owned()),
        None => Err(Error::new(ErrorCode::InvalidFen, "This link holds no FEN. Copy the position's FEN instead.")),
    }
}

/// Returns the text from the first board on that begins it, or follows a `/` or a `=`.
fn from_first_board(mut text: &str) -> Option<&str> {
    while !starts_with_board(text) {
        text = text.split_once(['/', '='])?.1;
    }
    Some(text)
}

/// Whether the text starts with eight ranks of pieces and empty squares, whether or not their lengths are right.
pub(super) fn starts_with_board(text: &str) -> bool {
    let board = text.bytes().take(80).take_while(|byte| b"KQRBNPkqrbnp12345678/".contains(byte));
    let board = &text[..board.count()];
    !board.starts_with('/') && board.trim_end_matches('/').split('/').count() == 8
}
