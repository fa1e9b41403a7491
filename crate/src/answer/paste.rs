//! Finds the FEN in what a person pasted: a link, a quotation, a PGN tag, text from a word processor.

use crate::{Error, ErrorCode, Result};

/// The FEN with its fields apart by plain spaces or underscores, and any EPD operations after it.
pub(super) fn unwrap(pasted: &str) -> Result<String> {
    let text: String = percent_decode(pasted).chars().filter_map(plain).collect();
    let text = text.trim_start_matches(is_wrapping).trim_end_matches(|c| is_wrapping(c) || c == '.');
    let text = after_label(after_label(text, "position"), "fen");
    if is_link(text) { from_link(text) } else { Ok(text.to_owned()) }
}

/// The ASCII that a typographic character stands for, and nothing for an invisible one.
fn plain(c: char) -> Option<char> {
    match c {
        '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => None,
        '\u{2018}'..='\u{201f}' | '«' | '»' | '‹' | '›' | '\'' | '`' => Some('"'),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        // Full-width forms, as East Asian keyboards type them.
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0),
        // `+` is a space in a URL's query, and means nothing in a FEN.
        _ if c == '+' || c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}

fn is_wrapping(c: char) -> bool {
    matches!(c, ' ' | '"' | '[' | ']' | '<' | '>' | '(' | ')' | ',')
}

/// Skips a label such as `FEN:`, the name of a PGN tag, or a word of the UCI command `position fen`.
fn after_label<'a>(text: &'a str, label: &str) -> &'a str {
    match text.split_at_checked(label.len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case(label) => {
            rest.trim_start_matches(|c| is_wrapping(c) || c == ':' || c == '=')
        }
        _ => text,
    }
}

fn percent_decode(text: &str) -> String {
    let hex = |digit: &u8| char::from(*digit).to_digit(16);
    let mut decoded = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while let [first, after @ ..] = rest {
        if let [b'%', high, low, after @ ..] = rest
            && let (Some(high), Some(low)) = (hex(high), hex(low))
        {
            decoded.push((high * 16 + low) as u8);
            rest = after;
        } else {
            decoded.push(*first);
            rest = after;
        }
    }
    String::from_utf8_lossy(&decoded).into_owned()
}

/// A link starts with a scheme or a host, or has a query before anything that could be a second field.
fn is_link(text: &str) -> bool {
    let first_word = text.split(' ').next().unwrap_or(text);
    let start = first_word.split('/').next().unwrap_or(text);
    let is_host = start.rsplit_once('.').is_some_and(|(_, last)| last.len() > 1 && !last.contains('.'));
    first_word.contains("://") || first_word.contains("fen=") || (is_host && !start.contains(".."))
}

/// Takes the `fen` parameter of any link, or the end of the path of a Lichess analysis board or editor.
fn from_link(link: &str) -> Result<String> {
    const VARIANTS: [&str; 7] =
        ["antichess", "atomic", "crazyhouse", "horde", "kingofthehill", "racingkings", "threecheck"];

    let link = link.split('#').next().unwrap_or(link);
    let is_variant = |word: &&str| VARIANTS.iter().any(|variant| word.eq_ignore_ascii_case(variant));
    if let Some(variant) = link.split(['/', '?', '&', '=']).find(is_variant) {
        let message = format!("This link is to a position of {variant}. The tables hold standard chess only.");
        return Err(Error::new(ErrorCode::InvalidFen, message));
    }

    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    let in_query = query.split('&').find_map(|parameter| parameter.strip_prefix("fen="));
    let in_path = || {
        let (_, fen) = path.split_once("/analysis/").or_else(|| path.split_once("/editor/"))?;
        let kinds = ["standard/", "fromPosition/", "chess960/"];
        Some(kinds.iter().find_map(|kind| fen.strip_prefix(kind)).unwrap_or(fen)).filter(|fen| !fen.starts_with("pgn/"))
    };
    match in_query.or_else(in_path) {
        Some(fen) => Ok(fen.trim_end_matches('/').to_owned()),
        None => Err(Error::new(ErrorCode::InvalidFen, "This link holds no FEN. Copy the position's FEN instead.")),
    }
}
