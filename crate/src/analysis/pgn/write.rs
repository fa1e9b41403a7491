//! Writes a game out again as standard PGN, with remarks added.
//!
//! Tag values are escaped and comments are copied with their own delimiters, so neither can turn into PGN.

use super::{
    game::{Game, Line},
    notation,
    token::Token,
};
use shakmaty::san::SanPlus;

const LINE_WIDTH: usize = 79;
const MISTAKE: u8 = 2;
const BLUNDER: u8 = 4;

/// What to add to a move of the main line: a question mark, a comment, and a better move as a variation.
pub struct Remark {
    /// Which move, counted from 0.
    pub index: usize,
    /// Has no braces.
    pub comment: String,
    pub better: String,
}

/// A game that could not be read goes out as it came in, closed so that it cannot swallow the next.
pub fn unchanged(game: &Game) -> String {
    let (mut depth, mut last, mut ended) = (0usize, None, false);
    for token in game.tokens() {
        match token {
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            Token::Result(_) if depth == 0 => ended = true,
            _ => {}
        }
        last = Some(token);
    }
    let brace = if last == Some(Token::UnclosedComment) { "}" } else { "" };
    let ending = if ended { String::new() } else { format!("\n{}*", ")".repeat(depth)) };
    format!("{}{brace}{ending}\n\n", game.text.trim_end())
}

/// `line` is the game's main line, and the remarks are in its order.
pub fn with_remarks(game: &Game, line: &Line, remarks: &[Remark]) -> String {
    let mut writer = Writer { text: header(game), column: 0, interrupted: true, opening: 0 };
    let mut remarks = remarks.iter().peekable();
    // A remark waits for the signs and comments that its move already has.
    let (mut waiting, mut unmarked) = (None::<&Remark>, false);
    let (mut played, mut ply, mut outer_plies) = (0, notation::ply(&line.positions[0]), Vec::new());
    // The first result ends the game, so the one added here counts only if the moves have none.
    let mut result = None;
    for token in game.tokens().chain([Token::Result(game.result())]) {
        match token {
            Token::Number(_) => continue,
            Token::Word(word) if notation::is_en_passant_remark(word) => continue,
            Token::Nag(nag) => unmarked &= nag != MISTAKE && nag != BLUNDER,
            _ if std::mem::take(&mut unmarked) => writer.word(&format!("${MISTAKE}")),
            _ => {}
        }
        if !matches!(token, Token::Nag(_) | Token::Comment(_))
            && let Some(remark) = waiting.take()
        {
            writer.comment(&format!("{{ {} }}", remark.comment));
            writer.word(&format!("({})", notation::numbered(ply - 1, &remark.better)));
        }
        match token {
            Token::Word(_) if outer_plies.is_empty() => {
                let san = SanPlus::from_move(line.positions[played].clone(), line.moves[played]);
                writer.half_move(&mut ply, &san.to_string());
                waiting = remarks.next_if(|remark| remark.index == played);
                unmarked = waiting.is_some();
                played += 1;
            }
            Token::Word(word) => match notation::san(word) {
                Some(san) => writer.half_move(&mut ply, &san.to_string()),
                None => writer.stray(word),
            },
            Token::Comment(comment) => {
                // Annotating a second time adds nothing.
                waiting = waiting.filter(|remark| comment.trim_matches(['{', ' ', '}']) != remark.comment);
                writer.comment(comment);
            }
            Token::Nag(nag) => writer.word(&format!("${nag}")),
            Token::Open => {
                outer_plies.push(ply);
                ply = ply.saturating_sub(1);
                writer.opening += 1;
                writer.interrupted = true;
            }
            Token::Close => {
                ply = outer_plies.pop().unwrap_or(ply);
                writer.close();
            }
            Token::Result(written) if outer_plies.is_empty() => result = result.or(Some(written)),
            Token::Result(text) | Token::Bracket(text) => writer.stray(text),
            Token::Tag { .. } | Token::Number(_) | Token::UnclosedComment => {}
        }
    }
    writer.word(result.unwrap_or("*"));
    writer.text + "\n\n"
}

fn header(game: &Game) -> String {
    let mut text = String::new();
    let mut needs_setup = game.tag("FEN").is_some() && game.tag("SetUp").is_none();
    for tag in &game.tags {
        if tag.name.eq_ignore_ascii_case("FEN") && std::mem::take(&mut needs_setup) {
            text += "[SetUp \"1\"]\n";
        }
        text += &format!("[{} \"{}\"]\n", tag.name, tag.value.replace('\\', "\\\\").replace('"', "\\\""));
    }
    if text.is_empty() { text } else { text + "\n" }
}

struct Writer {
    text: String,
    column: usize,
    /// Whether a move of Black's would need its number.
    interrupted: bool,
    /// Brackets that open before the next word, and go to a new line with it.
    opening: usize,
}

impl Writer {
    fn word(&mut self, word: &str) {
        let word = "(".repeat(std::mem::take(&mut self.opening)) + word;
        if self.column > 0 {
            let fits = self.column + word.len() < LINE_WIDTH;
            self.text.push(if fits { ' ' } else { '\n' });
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.text += &word;
        self.column += word.len();
    }

    /// An empty variation is left out.
    fn close(&mut self) {
        if self.opening > 0 {
            self.opening -= 1;
        } else {
            self.text.push(')');
            self.column += 1;
        }
        self.interrupted = true;
    }

    fn half_move(&mut self, ply: &mut u64, san: &str) {
        if std::mem::take(&mut self.interrupted) || ply.is_multiple_of(2) {
            self.word(&notation::numbered(*ply, san));
        } else {
            self.word(san);
        }
        *ply += 1;
    }

    fn comment(&mut self, comment: &str) {
        if comment.starts_with('{') {
            self.word(comment);
        } else {
            self.word(&format!(";{}\n", &comment[1..]));
            self.column = 0;
        }
        self.interrupted = true;
    }

    /// Keeps, as a comment, text that other programs would stumble over.
    fn stray(&mut self, text: &str) {
        self.comment(&if text.contains('}') { format!("; {text}") } else { format!("{{ {text} }}") });
    }
}
