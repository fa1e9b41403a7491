//! The spellings of results, annotation glyphs and null moves, and what makes a word a move.

use super::language::OTHERS;
use crate::notation::moves::{readings, short_capture};

/// The glyphs that judge a move, in the order of their numbers: `!` is `$1`.
pub const MOVE_GLYPHS: [&str; 8] = ["!", "?", "!!", "??", "!?", "?!", "□", "□"];

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐'..='―' | '−')
}

/// Spells a short word with one kind of dash and no spaces. A longer one is none of the signs here.
fn plain(word: &str) -> Option<arrayvec::ArrayString<16>> {
    let mut plain = arrayvec::ArrayString::new();
    for c in word.chars().filter(|&c| c != ' ') {
        plain.try_push(if is_dash(c) { '-' } else { c }).ok()?;
    }
    Some(plain)
}

/// Gives the standard spelling of a game's result.
pub fn result(word: &str) -> Option<&'static str> {
    match plain(word)?.trim_end_matches('.') {
        "1-0" | "1:0" => Some("1-0"),
        "0-1" | "0:1" => Some("0-1"),
        "1/2-1/2" | "1/2:1/2" | "1/2" | "½-½" | "½:½" | "½" | "0.5-0.5" | "0,5-0,5" => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}

/// Gives the number of an annotation glyph, whether it is written `$2` or `?`.
pub fn nag(word: &str) -> Option<u8> {
    if word.len() > 1 && word.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    Some(match plain(word)?.as_str() {
        "‼" => 3,
        "⁇" => 4,
        "⁉" => 5,
        "⁈" => 6,
        "=" => 10,
        "∞" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" => 18,
        "-+" => 19,
        "N" => 146,
        _ => match MOVE_GLYPHS.iter().position(|&glyph| glyph == word) {
            Some(index) => index as u8 + 1,
            None => return word.strip_prefix('$')?.parse().ok(),
        },
    })
}

/// Whether the word only remarks that the move before it was a capture en passant.
pub fn is_en_passant_remark(word: &str) -> bool {
    matches!(word, "e.p." | "e.p" | "ep")
}

pub fn is_null_move(word: &str) -> bool {
    plain(word).is_some_and(|word| matches!(word.as_str(), "--" | "Z0" | "0000" | "@@@@" | "<>"))
}

/// Whether the word is a move in some position, and holds nothing else that would be lost by reading it as one.
pub fn is_move(word: &str) -> bool {
    let belongs =
        |c: char| c.is_ascii_alphanumeric() || is_dash(c) || matches!(c, '♔'..='♟') || "×:=/()+#., ".contains(c);
    word.chars().all(belongs) && (readings(word).next().is_some() || short_capture(word).is_some())
}

pub fn is_move_in_any_language(word: &str) -> bool {
    is_move(word) || OTHERS.iter().any(|language| language.translate(word).is_some_and(|english| is_move(&english)))
}

/// Whether the word is meant as a move, even if it cannot be read, as `Ke9` cannot.
pub fn looks_like_move(word: &str) -> bool {
    let has_square = || word.chars().zip(word.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_ascii_digit());
    (word.len() <= 12 && has_square()) || is_null_move(word) || is_move(word)
}

/// Cuts off the signs that are glued to a move, such as the `+/-` of `Kd4+/-`. A sign of check stays with the move.
pub fn without_glyphs(word: &str) -> &str {
    let bare = word.trim_end_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '♔'..='♟' | ')'));
    if let Some(before_novelty) =
        bare.strip_suffix('N').filter(|before| !before.contains(['1', '8']) && is_move(before))
    {
        return before_novelty;
    } else if bare.len() == word.len() || !is_move_in_any_language(bare) {
        return word;
    }
    let signs = &word[bare.len()..];
    let checks = signs.len() - signs.trim_start_matches(['+', '#', ':', ',', '.']).len();
    let kept = (0..checks).find(|&kept| nag(&signs[kept..]).is_some()).unwrap_or(checks);
    &word[..bare.len() + kept]
}

/// How many bytes of `rest` name the piece that a pawn move promotes to, where a bracket or a space has parted the
/// two: `b8(N)`, `b8=(N)`, `b8 = N` and `b8 N`.
pub fn promotion_length(word: &str, rest: &str) -> usize {
    if !word.starts_with(|c| matches!(c, 'a'..='h')) || !word.trim_end_matches('=').ends_with(['1', '8']) {
        return 0;
    }
    let inside = rest.trim_start_matches([' ', '=']);
    let piece = inside.strip_prefix('(').unwrap_or(inside);
    let Some(after) = piece.strip_prefix(|c| "QRBNSqrbn♕♖♗♘♛♜♝♞".contains(c)) else { return 0 };
    let after = if piece.len() < inside.len() { after.strip_prefix(')') } else { Some(after) };
    // Otherwise the letter begins the next move, as in "b8 Nxb8".
    let after = after.filter(|after| !after.starts_with(|c: char| c.is_alphanumeric() || c == ':' || c == '×'));
    after.map_or(0, |after| rest.len() - after.trim_start_matches(['+', '#']).len())
}
