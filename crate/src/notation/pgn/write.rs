//! Writes standard PGN: a new game from its moves, or a game that was read, with remarks added.
//!
//! Moves, their numbers, glyphs and results get their standard spelling. All other text of the user's is kept, in its
//! order. Tag values are escaped and comments keep their own delimiters, so that neither can turn into moves.

use super::{
    Movetext, PgnGame,
    movetext::Item,
    signs::MOVE_GLYPHS,
    token::{Token, Tokens},
};
use crate::notation::{moves, write_fen};
use shakmaty::{Chess, san::SanPlus};

const LINE_WIDTH: usize = 79;

/// The glyph `!`.
pub const GOOD_MOVE: u8 = 1;
/// The glyph `?`.
pub const MISTAKE: u8 = 2;
const BLUNDER: u8 = 4;

/// What to add to the main line at one point.
#[derive(Default)]
pub struct Remark {
    /// How many moves come before it. It is about the last of them, or about the start position if there is none.
    pub ply: usize,
    /// [`MISTAKE`] replaces the author's own judgement of the move, and [`GOOD_MOVE`] gives way to it.
    pub glyph: Option<u8>,
    /// Text without braces.
    pub comment: String,
    /// Lines in SAN that start in place of the move.
    pub variations: Vec<Vec<String>>,
}

/// What is said of a game that is written from its moves. Comments have no braces, and an empty one is left out.
#[derive(Clone, Copy)]
pub struct NewGame<'a> {
    pub event: &'a str,
    pub result: &'a str,
    /// They follow the tags that the standard asks for.
    pub tags: &'a [(&'a str, &'a str)],
    pub introduction: &'a str,
    /// A mistake that stands as a variation of the first move, with its comment.
    pub wrong_start: Option<(&'a str, &'a str)>,
    pub conclusion: &'a str,
}

impl Default for NewGame<'_> {
    fn default() -> Self {
        NewGame { event: "?", result: "*", tags: &[], introduction: "", wrong_start: None, conclusion: "" }
    }
}

impl NewGame<'_> {
    pub fn write(self, start: &Chess, sans: &[String]) -> String {
        let mut writer = Writer { ply: moves::ply(start), ..Writer::default() };
        let fen = write_fen(start);
        let names = ["Event", "Site", "Date", "Round", "White", "Black", "Result", "SetUp", "FEN"];
        let standard = names.into_iter().zip([self.event, "?", "????.??.??", "?", "?", "?", self.result, "1", &fen]);
        standard.chain(self.tags.iter().copied()).for_each(|(name, value)| writer.tag(name, value));
        writer.text.push('\n');
        let comment = |writer: &mut Writer, text: &str| {
            if !text.is_empty() {
                writer.note(text);
            }
        };
        comment(&mut writer, self.introduction);
        for (index, san) in sans.iter().enumerate() {
            writer.half_move(san);
            if let Some((wrong, why)) = self.wrong_start.filter(|_| index == 0) {
                writer.item(&Item::Open);
                writer.half_move(wrong);
                writer.item(&Item::Nag(MISTAKE));
                comment(&mut writer, why);
                writer.item(&Item::Close);
            }
        }
        comment(&mut writer, self.conclusion);
        writer.word(self.result);
        writer.text + "\n"
    }
}

/// Writes a game as it came in, closed so that it cannot swallow the next one.
pub fn unchanged(game: &PgnGame) -> String {
    in_its_place(game, closed(game, game.text))
}

/// Writes a game with these remarks. What could not be read of it is copied.
pub fn with_remarks(game: &PgnGame, movetext: &Movetext, remarks: &[Remark]) -> String {
    if movetext.error.is_some() && remarks.is_empty() {
        return unchanged(game);
    }
    let result = movetext.result.filter(|&result| result != "*").or(game.tagged_result()).unwrap_or("*");
    let mut writer = Writer { ply: moves::ply(&movetext.line.positions[0]), ..Writer::default() };
    writer.header(game, result);
    for (ply, items) in by_move(&movetext.items).enumerate() {
        if let Some(index) = ply.checked_sub(1) {
            let san = SanPlus::from_move(movetext.line.positions[index].clone(), movetext.line.moves[index]);
            writer.half_move(&san.to_string());
        }
        writer.annotations(items, &remarks.iter().filter(|remark| remark.ply == ply).collect::<Vec<_>>());
    }
    match movetext.error {
        Some(_) => writer.text += &format!("\n{}", closed(game, movetext.unread)),
        None => writer.word(result),
    }
    in_its_place(game, writer.text)
}

/// Gives the items before the first move of the main line, and then those that follow each move.
fn by_move<'i, 'a>(items: &'i [Item<'a>]) -> impl Iterator<Item = &'i [Item<'a>]> {
    items.split(|item| matches!(item, Item::Played(_)))
}

/// Puts the written game among the text that stood around it, with a blank line after each part.
fn in_its_place(game: &PgnGame, written: String) -> String {
    let parts = [game.before, &written, game.after].map(|part| {
        let first_line = part[..part.len() - part.trim_start().len()].rfind('\n').map_or(0, |end| end + 1);
        part[first_line..].trim_end()
    });
    parts.iter().filter(|part| !part.is_empty()).flat_map(|part| [part, "\n\n"]).collect()
}

/// Closes the comment and the variations that the text leaves open, and ends it with a result.
fn closed(game: &PgnGame, text: &str) -> String {
    let (mut depth, mut last, mut has_result) = (0usize, None, false);
    for token in Tokens::new(text, 0) {
        match token {
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            Token::Result(_) if depth == 0 => has_result = true,
            _ => {}
        }
        last = Some(token);
    }
    let brace = if last == Some(Token::UnclosedComment) { "}" } else { "" };
    let ending = if has_result { String::new() } else { format!("\n{}{}", ")".repeat(depth), game.result()) };
    format!("{}{brace}{ending}", text.trim_end())
}

/// Whether one of the variations among these items starts with the first move of `line`, and is at least as long.
fn has_variation(items: &[Item], line: &[String]) -> bool {
    items.split(|item| *item == Item::Open).skip(1).any(|variation| {
        let variation = variation.iter().take_while(|item| **item != Item::Close);
        let sans: Vec<_> =
            variation.filter_map(|item| if let Item::Unplayed(san) = item { Some(san) } else { None }).collect();
        sans.len() >= line.len() && sans.first().copied() == line.first()
    })
}

#[derive(Default)]
struct Writer {
    text: String,
    column: usize,
    /// The ply of the next move, and that of each line from which an open variation branched.
    ply: u64,
    outer_plies: Vec<u64>,
    /// Whether the last thing written was a move, after which a move of Black's needs no number.
    follows_move: bool,
    /// How many brackets open before the next word. They go to a new line together with it.
    opening: usize,
}

impl Writer {
    fn tag(&mut self, name: &str, value: &str) {
        self.text.extend(["[", name, " \""]);
        for c in value.chars() {
            if matches!(c, '\\' | '"') {
                self.text.push('\\');
            }
            self.text.push(c);
        }
        self.text += "\"]\n";
    }

    /// Writes the tags in their order, with whatever stood between them.
    fn header(&mut self, game: &PgnGame, result: &str) {
        let mut needs_setup = game.tag("FEN").is_some() && game.tag("SetUp").is_none();
        let mut previous_end = 0;
        for (tag, place) in game.tags.iter().zip(&game.tag_places) {
            let between = game.text[previous_end..place.start].trim();
            if !between.is_empty() {
                self.text.extend([between, "\n"]);
            }
            previous_end = place.end;
            if tag.name.eq_ignore_ascii_case("FEN") && std::mem::take(&mut needs_setup) {
                self.tag("SetUp", "1");
            }
            let is_open_result = tag.name == "Result" && tag.value == "*";
            self.tag(&tag.name, if is_open_result { result } else { &tag.value });
        }
        if !game.tags.is_empty() {
            self.text.push('\n');
        }
    }

    /// Writes what follows a move: its glyphs and comments, then the remarks on it, and then its variations.
    fn annotations(&mut self, items: &[Item], remarks: &[&Remark]) {
        let is_own = |item: &&Item| matches!(item, Item::Nag(_) | Item::Comment(_) | Item::Note(_));
        let (own, variations) = items.split_at(items.iter().take_while(is_own).count());
        let judgement = |item: &Item| match *item {
            Item::Nag(nag) => MOVE_GLYPHS.get(usize::from(nag).wrapping_sub(1)).copied(),
            _ => None,
        };
        let is_mistake = remarks.iter().any(|remark| remark.glyph == Some(MISTAKE));
        let is_overruled =
            |item: &&Item| is_mistake && judgement(item).is_some() && !matches!(item, Item::Nag(MISTAKE | BLUNDER));
        let (overruled, kept): (Vec<&Item>, Vec<&Item>) = own.iter().partition(is_overruled);

        let glyphs = kept.iter().take_while(|item| matches!(item, Item::Nag(_))).count();
        kept[..glyphs].iter().for_each(|item| self.item(item));
        if !kept.iter().any(|item| judgement(item).is_some())
            && let Some(glyph) = remarks.iter().find_map(|remark| remark.glyph)
        {
            self.item(&Item::Nag(glyph));
        }
        for glyph in overruled.into_iter().filter_map(judgement) {
            self.note(&format!("The author marked this move \"{glyph}\"."));
        }
        kept[glyphs..].iter().for_each(|item| self.item(item));

        // Annotating a second time adds nothing.
        let is_there = |remark: &Remark| {
            own.iter()
                .any(|item| matches!(item, Item::Comment(text) if text.trim_matches(['{', ' ', '}']) == remark.comment))
        };
        remarks.iter().filter(|remark| !is_there(remark)).for_each(|remark| self.note(&remark.comment));
        for remark in remarks {
            for line in remark.variations.iter().filter(|line| !is_there(remark) || !has_variation(variations, line)) {
                self.item(&Item::Open);
                line.iter().for_each(|san| self.half_move(san));
                self.item(&Item::Close);
            }
        }
        variations.iter().for_each(|item| self.item(item));
    }

    fn item(&mut self, item: &Item) {
        match *item {
            Item::Played(_) => unreachable!("the items are split at the moves of the main line"),
            Item::Unplayed(ref san) => self.half_move(san),
            Item::Nag(nag) => self.word(&format!("${nag}")),
            Item::Comment(comment) => self.comment(comment),
            Item::Note(text) if text.replace(' ', "") == "(=)" => self.note("Draw offered (=)"),
            Item::Note(text) => self.note(text),
            Item::Open => {
                self.outer_plies.push(self.ply);
                self.ply = self.ply.saturating_sub(1);
                self.opening += 1;
                self.follows_move = false;
            }
            Item::Close => {
                self.ply = self.outer_plies.pop().unwrap_or(self.ply);
                self.follows_move = false;
                // An empty variation is left out.
                if self.opening > 0 {
                    self.opening -= 1;
                } else {
                    self.text.push(')');
                    self.column += 1;
                }
            }
        }
    }

    fn word(&mut self, word: &str) {
        let length = self.opening + word.len();
        if self.column > 0 {
            let fits = self.column + length < LINE_WIDTH;
            self.text.push(if fits { ' ' } else { '\n' });
            self.column = if fits { self.column + 1 } else { 0 };
        }
        for _ in 0..std::mem::take(&mut self.opening) {
            self.text.push('(');
        }
        self.text += word;
        self.column += length;
    }

    fn half_move(&mut self, san: &str) {
        if !self.follows_move || self.ply.is_multiple_of(2) {
            self.word(&moves::numbered(self.ply, san));
        } else {
            self.word(san);
        }
        self.follows_move = true;
        self.ply += 1;
    }

    /// Writes a comment that has its delimiters.
    fn comment(&mut self, comment: &str) {
        if comment.starts_with('%') {
            // This kind is a comment only at the very start of a line.
            if self.opening > 0 {
                self.word("");
            }
            self.text.extend([if self.column > 0 { "\n" } else { "" }, comment]);
        } else {
            self.word(comment);
        }
        if !comment.starts_with('{') {
            self.text.push('\n');
            self.column = 0;
        }
        self.follows_move = false;
    }

    /// Writes any text as a comment. Braces cannot hold a brace, so such text runs to the end of its line instead.
    fn note(&mut self, text: &str) {
        self.comment(&if text.contains(['{', '}']) {
            format!("; {}", text.replace('\n', " "))
        } else {
            format!("{{ {text} }}")
        });
    }
}
