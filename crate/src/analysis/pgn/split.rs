//! Where each game of a file begins and ends. Nothing is played here, so a broken game cannot spoil the next.

use super::{
    notation,
    token::{Token, Tokens, tag_name},
};
use std::ops::Range;

/// How far to look for the first move of a game without tags. The bound keeps the search linear.
const LOOKAHEAD: usize = 64;

/// The first game at or after `from`. Text that is not PGN is passed over line by line.
pub fn next_game(text: &str, mut from: usize) -> Option<Range<usize>> {
    loop {
        from = text.len() - text[from..].trim_start().len();
        let body = past_comments(text, from);
        let rest = &text[body..];
        if rest.is_empty() {
            return None;
        } else if tag_name(rest).is_some() {
            return Some(body..game_end(text, body));
        } else if starts_with_moves(rest) {
            return Some(from..game_end(text, from));
        }
        let mut stops = rest.match_indices(['\n', '[']);
        let stop = stops.find(|&(i, stop)| stop == "\n" || tag_name(&rest[i..]).is_some());
        from = body + stop?.0;
    }
}

fn past_comments(text: &str, from: usize) -> usize {
    let mut tokens = Tokens::new(text, from);
    while text[tokens.at..].trim_start().starts_with('{') {
        tokens.next();
    }
    text.len() - text[tokens.at..].trim_start().len()
}

/// A numbered move, or two moves in a row.
fn starts_with_moves(text: &str) -> bool {
    let end = text.char_indices().nth(LOOKAHEAD).map_or(text.len(), |(end, _)| end);
    let mut tokens = Tokens::new(&text[..end], 0);
    let is_move = |token| matches!(token, Some(Token::Word(word)) if notation::san(word).is_some());
    match tokens.next() {
        Some(Token::Number(_)) => is_move(tokens.find(|token| !matches!(token, Token::Number("..." | "…")))),
        first => is_move(first) && is_move(tokens.next()),
    }
}

/// A game ends at its result or, having none, where the next game begins.
fn game_end(text: &str, start: usize) -> usize {
    let mut tokens = Tokens::new(text, start);
    let (mut first_tag, mut has_moves, mut depth) = (None, false, 0usize);
    loop {
        let end = tokens.at;
        let Some(token) = tokens.next() else { return end };
        match token {
            Token::Tag { name, .. } if has_moves || first_tag == Some(name) => return end,
            Token::Tag { name, .. } => first_tag = first_tag.or(Some(name)),
            Token::Number("1.") if has_moves && depth == 0 && has_blank_line(&text[end..tokens.at]) => return end,
            Token::Result(_) if depth == 0 => return with_closing_comment(text, tokens),
            Token::UnclosedComment => return tokens.at,
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            Token::Word(_) => has_moves = true,
            _ => {}
        }
    }
}

/// A comment on the line of the result belongs to that game.
fn with_closing_comment(text: &str, mut tokens: Tokens) -> usize {
    let end = tokens.at;
    let follows = text[end..].trim_start_matches(' ').starts_with(['{', ';']);
    if follows && matches!(tokens.next(), Some(Token::Comment(_))) { tokens.at } else { end }
}

fn has_blank_line(gap: &str) -> bool {
    gap.bytes().filter(|&byte| byte == b'\n').count() > 1
}
