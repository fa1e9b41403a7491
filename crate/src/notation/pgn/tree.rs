//! Plays the variations of a game as well as its main line, and puts each comment with the move that it is about.

use super::{GameError, Pgn, PgnGame, PgnTag, movetext::Item};
use crate::chess::after;
use crate::error::{Error, ErrorCode, Result};
use crate::notation::moves::{NamedMove, numbered, ply, read_recorded_move};
use crate::notation::{read_fen, write_fen};
use serde::Serialize;
use shakmaty::{Chess, Move};
use std::mem::take;

/// A game with all its variations and comments.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GameTree {
    pub title: String,
    pub tags: Vec<PgnTag>,
    /// The position before the first move, unless the tags give none that can be played from.
    pub fen: Option<String>,
    /// The comments before the first move.
    pub comments: Vec<String>,
    /// Every move comes after its parent. Of the moves with one parent, the first is the main one.
    pub moves: Vec<TreeMove>,
    /// The first fault. What could not be played is kept as a comment.
    pub error: Option<GameError>,
}

/// One move of a [`GameTree`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TreeMove {
    pub uci: String,
    pub san: String,
    /// The position after the move.
    pub fen: String,
    /// The index of the move that it answers. A move from the first position has none.
    pub parent: Option<usize>,
    /// Numeric annotation glyphs, such as 1 for `!` and 2 for `?`.
    pub nags: Vec<u8>,
    /// The comments between a bracket and this move.
    pub before: Vec<String>,
    pub comments: Vec<String>,
}

impl Pgn {
    /// Trees hold a FEN for each move, so they have lower limits than a file has.
    pub const MAX_TREES: usize = 1000;
    pub const MAX_TREE_MOVES: usize = 50_000;

    /// Every game as a tree. A game with no FEN tag starts from `fen`, if that is given.
    pub fn trees(&self, fen: Option<&str>) -> Result<Vec<GameTree>> {
        let too_many = |limit: usize, things: &str| {
            Error::new(ErrorCode::InvalidPgn, format!("The PGN has more than {limit} {things}. Split it into parts."))
        };
        if self.len() > Pgn::MAX_TREES {
            return Err(too_many(Pgn::MAX_TREES, "games"));
        }
        let mut moves = 0;
        let trees = self.games().map(|mut game| {
            if let (None, Some(fen)) = (game.tag("FEN"), fen) {
                game.tags.insert(0, PgnTag { name: "FEN".into(), value: write_fen(&read_fen(fen)?) });
            }
            let tree = game.tree();
            moves += tree.moves.len();
            if moves > Pgn::MAX_TREE_MOVES { Err(too_many(Pgn::MAX_TREE_MOVES, "moves")) } else { Ok(tree) }
        });
        trees.collect()
    }
}

impl PgnGame<'_> {
    fn tree(&self) -> GameTree {
        let tree = GameTree { title: self.title(), tags: self.tags.clone(), ..GameTree::default() };
        let movetext = match self.movetext() {
            Ok(movetext) if PgnGame::is_standard(&movetext.line.positions[0]) => movetext,
            Ok(_) => return GameTree { error: Some(self.error(None, "it has Chess960 castling rights.")), ..tree },
            Err(error) => return GameTree { error: Some(error), ..tree },
        };
        let start = &movetext.line.positions[0];
        let tree = GameTree { fen: Some(write_fen(start)), ..tree };
        let (positions, outer, waiting) = (Vec::new(), Vec::new(), Vec::new());
        let mut builder = Builder { game: self, tree, start, positions, line: OpenLine::default(), outer, waiting };
        for item in &movetext.items {
            builder.add(item, &movetext.line.moves);
        }
        builder.comment(movetext.unread);
        builder.attach_waiting();
        GameTree { error: builder.tree.error.or(movetext.error), ..builder.tree }
    }
}

/// The main line, or a variation whose closing bracket has not come yet.
#[derive(Clone, Copy, Default)]
struct OpenLine {
    /// The index of the move that the next one will answer.
    last: Option<usize>,
    has_move: bool,
    /// Whether a bracket has come since the last move, so that a comment is about the next one.
    follows_bracket: bool,
    /// After a null move or an illegal one, the rest of a line is only text.
    is_text: bool,
}

struct Builder<'a> {
    game: &'a PgnGame<'a>,
    tree: GameTree,
    start: &'a Chess,
    /// The position after each move of the tree.
    positions: Vec<Chess>,
    line: OpenLine,
    /// The lines that `line` is nested in.
    outer: Vec<OpenLine>,
    /// Comments that wait for the next move.
    waiting: Vec<String>,
}

impl Builder<'_> {
    fn add(&mut self, item: &Item, main_line: &[Move]) {
        match item {
            Item::Played(index) => self.play(main_line[*index]),
            Item::Unplayed(san) => self.try_to_play(san),
            Item::Comment(text) => self.comment(text[1..].strip_suffix('}').unwrap_or(&text[1..])),
            Item::Note(text) => self.comment(text),
            Item::Nag(nag) => match self.line {
                OpenLine { last: Some(last), has_move: true, is_text: false, .. } => {
                    self.tree.moves[last].nags.push(*nag);
                }
                _ => self.comment(&format!("${nag}")),
            },
            Item::Open => self.open(),
            Item::Close => self.close(),
        }
    }

    fn position(&self) -> &Chess {
        self.line.last.map_or(self.start, |last| &self.positions[last])
    }

    fn play(&mut self, played: Move) {
        let NamedMove { uci, san } = NamedMove::new(self.position(), played);
        let next = after(self.position(), played);
        let (fen, parent, before) = (write_fen(&next), self.line.last, take(&mut self.waiting));
        self.line = OpenLine { last: Some(self.positions.len()), has_move: true, ..OpenLine::default() };
        self.tree.moves.push(TreeMove { uci, san, fen, parent, nags: Vec::new(), before, comments: Vec::new() });
        self.positions.push(next);
    }

    fn try_to_play(&mut self, san: &str) {
        if !self.line.is_text && san != "--" {
            match read_recorded_move(self.position(), san) {
                Ok(played) => return self.play(played),
                Err(problem) => {
                    let error = self.game.move_error(numbered(ply(self.position()), san), problem);
                    self.tree.error.get_or_insert(error);
                }
            }
        }
        self.line.is_text = true;
        self.comment(san);
    }

    /// A variation replaces the move before it. One that follows no move is only text.
    fn open(&mut self) {
        self.outer.push(self.line);
        match self.line {
            OpenLine { last: Some(last), has_move: true, is_text: false, .. } => {
                self.line =
                    OpenLine { last: self.tree.moves[last].parent, follows_bracket: true, ..Default::default() };
            }
            _ => {
                self.line.is_text = true;
                self.comment("(");
            }
        }
    }

    fn close(&mut self) {
        let outer = self.outer.pop().unwrap_or_default();
        if outer.is_text || !outer.has_move {
            self.comment(")");
            self.line = outer;
        } else {
            // The text of a variation with no move belongs to the move that it stands after.
            self.line = if self.line.has_move { self.line } else { outer };
            self.attach_waiting();
            self.line = OpenLine { follows_bracket: true, ..outer };
        }
    }

    fn comment(&mut self, text: &str) {
        let text = text.trim();
        self.waiting.extend((!text.is_empty()).then(|| text.to_owned()));
        if !self.line.follows_bracket {
            self.attach_waiting();
        }
    }

    fn attach_waiting(&mut self) {
        let comments = match self.line.last {
            Some(last) => &mut self.tree.moves[last].comments,
            None => &mut self.tree.comments,
        };
        comments.append(&mut self.waiting);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RACE: &str = "8/8/8/8/8/8/P1k5/K7 w";

    fn tree(movetext: &str) -> GameTree {
        Pgn::new(movetext).unwrap().trees(Some(RACE)).unwrap().remove(0)
    }

    /// Each move as `parent>[before]san nags[comments]`.
    fn outline(tree: &GameTree) -> Vec<String> {
        let list = |texts: &[String]| if texts.is_empty() { String::new() } else { format!("[{}]", texts.join("|")) };
        let describe = |played: &TreeMove| {
            let parent = played.parent.map_or("", |parent| &tree.moves[parent].san);
            let nags: String = played.nags.iter().map(|nag| format!("${nag}")).collect();
            format!("{parent}>{}{}{nags}{}", list(&played.before), played.san, list(&played.comments))
        };
        tree.moves.iter().map(describe).collect()
    }

    #[test]
    fn variations_branch_from_the_move_that_they_replace() {
        let read =
            tree("{Go} 1. a4! {Run} ({Or} 1. a3? Kb3 (1... c2c3 {x})) {Then} 1... Kb3 (1... Kc3) (1... Kd3) ;End");
        let moves = [">a4$1[Run]", ">[Or]a3$2", "a3>Kb3", "a3>Kc3[x]", "a4>[Then]Kb3[End]", "a4>Kc3", "a4>Kd3"];
        assert_eq!(outline(&read), moves);
        assert_eq!((read.comments, read.error), (vec!["Go".to_owned()], None));
        assert_eq!(read.moves[3].fen, "8/8/8/8/8/P1k5/8/K7 w - - 1 2");
    }

    #[test]
    fn what_cannot_be_played_is_kept_as_text() {
        let threat = tree("1. a4 (1. -- Kb3 (1... Kc3)) 1... Kb3 2. -- Kxa4");
        assert_eq!(outline(&threat), [">a4[--|Kb3|(|Kc3|)]", "a4>Kb3[--|Kxa4]"]);
        assert_eq!(threat.error, None);

        let illegal = tree("1. a4 (1. a3 Kb3 2. a5 Kb4) 1... Kb3 2. a6 Kb4");
        assert_eq!(outline(&illegal), [">a4", ">a3", "a3>Kb3[a5|Kb4]", "a4>Kb3[2. a6 Kb4]"]);
        assert_eq!(illegal.error.unwrap().message, "Game 1: 2. a5 is not a legal move.");
    }

    #[test]
    fn a_fen_tag_goes_ahead_of_the_default_and_limits_are_kept() {
        assert_eq!(tree("[FEN \"k7/8/8/8/8/8/8/K6R w\"] *").fen.unwrap(), "k7/8/8/8/8/8/8/K6R w - - 0 1");
        let refusal = |text: String| Pgn::new(&text).unwrap().trees(None).unwrap_err().to_string();
        assert!(refusal("1. e4 e5 *\n\n".repeat(1001)).contains("more than 1000 games"));
        assert!(refusal(format!("1. {}", "Nf3 Nf6 Ng1 Ng8 ".repeat(12_501))).contains("more than 50000 moves"));
    }
}
