//! Where each game of a file begins and ends. Nothing is played here, so a broken game cannot spoil the next.

use super::{
    notation,
    token::{Token, Tokens, line, tag_name},
};
use std::ops::Range;

/// The first game at or after `from`. Text that is not PGN is passed over line by line.
pub fn next_game(text: &str, mut from: usize) -> Option<Range<usize>> {
    loop {
        let rest = text[from..].trim_start();
        from = text.len() - rest.len();
        if rest.is_empty() {
            return None;
        }
        if tag_name(rest).is_some() {
            return Some(from..game_end(text, from));
        }
        match moves_begin(rest) {
            Ok(()) => return Some(from..game_end(text, from)),
            Err(prose) => from += prose + line(&rest[prose..]).len(),
        }
    }
}

/// Whether a game without tags starts here: after any comments, a numbered move or two moves in a row.
/// If not, the error is the length of those comments, so that they are not searched again.
fn moves_begin(text: &str) -> Result<(), usize> {
    let mut tokens = Tokens::new(text, 0);
    let mut comments = 0;
    let is_move = |token| matches!(token, Some(Token::Word(word)) if notation::san(word).is_some());
    loop {
        let first = tokens.next();
        match first {
            Some(Token::Comment(comment)) if comment.starts_with('{') => comments = tokens.at - 1,
            Some(Token::UnclosedComment) => return Err(text[..tokens.at].rfind('\n').unwrap_or(0).max(comments)),
            Some(Token::Number(_)) if is_move(tokens.find(|token| !matches!(token, Token::Number("..." | "…")))) => {
                return Ok(());
            }
            _ if is_move(first) && is_move(tokens.next()) => return Ok(()),
            _ => return Err(comments),
        }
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
