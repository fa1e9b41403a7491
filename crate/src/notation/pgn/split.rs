//! Finds where each game of a file begins and ends. Nothing is played here, so a broken game cannot spoil the next.

use super::{
    signs,
    token::{Token, Tokens, first_line, head, tag_name, unquoted_tag},
};
use crate::notation::paste::{after_label, starts_with_board};
use std::ops::Range;

/// How many bytes of a line to look at, to tell moves from prose. The bound keeps the search linear.
const LOOKAHEAD: usize = 120;

/// Finds the first game at or after `from`. Text that is not PGN is passed over line by line.
pub fn next_game(text: &str, mut from: usize) -> Option<Range<usize>> {
    loop {
        from = text.len() - text[from..].trim_start().len();
        let body = past_comments(text, from);
        let rest = &text[body..];
        if rest.is_empty() {
            return None;
        } else if starts_with_tag(rest) {
            return Some(body..Scan::run(text, body).end);
        } else if starts_with_moves(rest) {
            return Some(from..Scan::run(text, from).end);
        } else if let Some(Token::Tag { .. }) = Tokens::new(text, body).next() {
            // A FEN on a line of its own starts a game only if moves follow it.
            let scan = Scan::run(text, body);
            if scan.has_moves {
                return Some(body..scan.end);
            }
        }
        let mut stops = rest.match_indices(['\n', '[']);
        // A game may start in the middle of a line, unless that line is a damaged tag.
        let is_damaged = tag_name(rest).is_some();
        let stop = stops.find(|&(i, stop)| stop == "\n" || (!is_damaged && tag_name(&rest[i..]).is_some()));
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

/// A damaged tag is only text, unless the game cannot be played without it.
fn starts_with_tag(text: &str) -> bool {
    let is_unquoted_fen = text.starts_with("[FEN") && starts_with_board(after_label(&text[1..], "fen"));
    is_unquoted_fen
        || unquoted_tag("", text).is_some()
        || tag_name(text).is_some_and(|(name, _)| {
            matches!(name, "FEN" | "Variant") || matches!(Tokens::new(text, 0).next(), Some(Token::Tag { .. }))
        })
}

fn is_dots(token: &Token) -> bool {
    matches!(token, Token::Number(dots) if dots.starts_with(['.', '…']))
}

/// Whether the text starts with a move that has its number.
fn starts_with_numbered_move(text: &str) -> bool {
    let mut tokens = Tokens::new(head(text, LOOKAHEAD), 0);
    matches!(tokens.next(), Some(Token::Number(_)))
        && matches!(tokens.find(|token| !is_dots(token)), Some(Token::Move(_)))
}

/// Whether the text starts a game that has no tags: with a numbered move, or with two moves in a row.
fn starts_with_moves(text: &str) -> bool {
    let mut tokens =
        Tokens::new(head(text, LOOKAHEAD), 0).filter(|token| !is_dots(token) && !matches!(token, Token::Nag(_)));
    let is_move = |token| matches!(token, Some(Token::Move(word)) if signs::is_move_in_any_language(word));
    let first = tokens.next();
    (matches!(first, Some(Token::Number(_))) || is_move(first)) && is_move(tokens.next()) && words_over_moves(text) <= 0
}

/// How many more ordinary words than moves the first line of the text has, outside its comments.
fn words_over_moves(text: &str) -> i32 {
    let balance = Tokens::new(first_line(head(text, LOOKAHEAD)), 0).map(|token| match token {
        Token::Word(word) if !signs::is_en_passant_remark(word) => 1,
        Token::Move(_) => -1,
        _ => 0,
    });
    balance.sum()
}

/// A walk over the tokens of one game, in search of its end.
#[derive(Default)]
struct Scan<'a> {
    end: usize,
    has_moves: bool,
    has_fen: bool,
    first_tag: Option<&'a str>,
    depth: usize,
    /// Where lines of prose began that no moves have followed yet. If none do, the game ended there.
    prose: Option<usize>,
}

impl<'a> Scan<'a> {
    /// A game ends at its result or, if it has none, where prose or the next game begins.
    fn run(text: &'a str, start: usize) -> Scan<'a> {
        let mut scan = Scan { end: start, ..Scan::default() };
        let mut tokens = Tokens::new(text, start);
        while let Some(token) = tokens.next() {
            let rest = &text[tokens.start..];
            let line_breaks = text[scan.end..tokens.start].matches('\n').count();
            // Tags that stand apart from a bare FEN do not belong to it.
            let leaves_fen = line_breaks > 1 && rest.starts_with('[') && !text[start..].starts_with('[');
            if scan.is_next_game(token, rest, line_breaks) || (leaves_fen && matches!(token, Token::Tag { .. })) {
                break;
            } else if line_breaks > 0 && scan.depth == 0 {
                scan.start_line(token, rest, line_breaks);
            }
            scan.end = tokens.at;
            match token {
                Token::Tag { name, .. } => {
                    scan.first_tag = scan.first_tag.or(Some(name));
                    scan.has_fen |= name == "FEN";
                    scan.prose = None;
                }
                Token::Result(_) if scan.depth == 0 => {
                    // "White resigns 0-1" is still part of the game, and "She won 1-0 in the end" is not.
                    let after = first_line(head(&text[scan.end..], LOOKAHEAD)).trim();
                    let has_own_paragraph = |prose: usize| {
                        line_breaks == 0 && text[prose..].split('\n').nth(1).is_some_and(|line| line.trim().is_empty())
                    };
                    scan.prose = scan.prose.filter(|&prose| !after.is_empty() || has_own_paragraph(prose));
                    if after.starts_with(['{', ';']) && matches!(tokens.next(), Some(Token::Comment(_))) {
                        scan.end = tokens.at;
                    }
                    break;
                }
                Token::UnclosedComment => break,
                // A brace in prose must not swallow the next game.
                Token::Comment(text) if scan.prose.is_some() && text.lines().any(|line| tag_name(line).is_some()) => {
                    break;
                }
                _ if scan.prose.is_some() => {}
                Token::Open => scan.depth += 1,
                Token::Close => scan.depth = scan.depth.saturating_sub(1),
                Token::Move(_) => scan.has_moves = true,
                _ => {}
            }
        }
        scan.end = scan.prose.unwrap_or(scan.end);
        scan
    }

    fn is_next_game(&self, token: Token, rest: &str, line_breaks: usize) -> bool {
        match token {
            Token::Tag { name, .. } => {
                self.has_moves || self.first_tag == Some(name) || (self.has_fen && !rest.starts_with('['))
            }
            Token::Number("1.") if self.has_moves && self.depth == 0 => {
                let is_blacks = Tokens::new(rest, 0).nth(1).is_some_and(|next| is_dots(&next));
                !is_blacks && (line_breaks > 1 || self.prose.is_some() && line_breaks > 0)
            }
            _ => false,
        }
    }

    /// Notes whether the line that starts with this token is prose, or takes the moves up again.
    fn start_line(&mut self, token: Token, rest: &str, line_breaks: usize) {
        // Moves are wrapped at any point, so a line that starts with one is prose only in a paragraph of its own.
        let is_wrapped = matches!(token, Token::Move(_)) && line_breaks == 1 && self.prose.is_none();
        if matches!(token, Token::Tag { .. } | Token::Comment(_) | Token::Aside(_)) || is_wrapped {
            return;
        }
        if starts_with_numbered_move(rest) {
            self.prose = None;
        } else if words_over_moves(rest) + i32::from(line_breaks > 1 && matches!(token, Token::Word(_))) > 0 {
            self.prose = self.prose.or(Some(self.end));
        } else if matches!(token, Token::Move(_)) {
            self.prose = None;
        }
    }
}
