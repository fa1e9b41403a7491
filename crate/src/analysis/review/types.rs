//! What the review of a game gives.

use super::{EndingKind, ReviewedPosition};
use crate::analysis::Reason;
use crate::answer::{Category, Side};
use crate::notation::{self, GameError, NamedMove, PgnTag};
use serde::Serialize;
use shakmaty::{Chess, Color, Move, Position};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Review {
    /// The game's place in the file, counted from 1, broken games included.
    pub number: usize,
    pub title: String,
    pub tags: Vec<PgnTag>,
    pub white: Option<String>,
    pub black: Option<String>,
    /// `1-0`, `0-1`, `1/2-1/2`, or `*` if the game does not say.
    pub result: String,
    pub status: ReviewStatus,
    /// A sentence that says where the game became a known win or draw, or else why it did not.
    pub summary: String,
    /// If the game's result is not what its last position was worth, a sentence that says how that came about.
    pub contradiction: Option<String>,
    /// The `ply` of each position whose move is proved to be a mistake, or proved to be none.
    pub checked: Vec<usize>,
    /// Why the game could not be read to its end. The moves before the fault are still reviewed.
    pub error: Option<GameError>,
    /// The main line from its first position with a known result. A later result may again be `unknown`.
    pub positions: Vec<ReviewedPosition>,
    /// The endings that those positions pass through.
    pub stages: Vec<Stage>,
    pub mistakes: Vec<Finding>,
    pub only_moves: Vec<OnlyMove>,
    /// The game with all of this written in, and the text around it. Those of all the games, joined, make the file.
    pub pgn: String,
}

/// Whether a game has a verdict, or else why not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReviewStatus {
    /// The result of at least one position is known.
    Reviewed,
    /// The game could not be read as far as a position with a known result.
    #[default]
    Unreadable,
    /// The game ended with more men than the tables cover or the solver takes on.
    TooManyMen,
    /// One side seemed to be winning all through the ending, so no time was spent on it.
    OneSided,
    /// The solver ran out of time.
    Time,
    /// The solver ran out of memory.
    Memory,
}

/// A part of a game in which the material stays the same, from its first position with a known result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Stage {
    pub ply: usize,
    /// The men on the board, White's first, like `KRvKRPP`.
    pub material: String,
    pub ending: EndingKind,
    /// What that position is worth to White.
    pub result: Category,
}

/// A move or a decision that gave up half a point or more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Finding {
    pub kind: FindingKind,
    /// The player at fault.
    pub side: Side,
    /// The `ply` of the position in which it happened.
    pub ply: usize,
    pub fen: String,
    /// The men on the board, White's first.
    pub material: String,
    pub ending: EndingKind,
    /// The move with its number, like `41... Kd7`. There is none if the fault was to end the game.
    pub r#move: Option<String>,
    pub san: Option<String>,
    pub uci: Option<String>,
    /// The result for the player at fault, before the move and after it. If he ended the game, both are the result there.
    /// One is `unknown` if only enough of it is proved to show the mistake.
    pub before: Category,
    pub after: Category,
    /// The first move of `right`.
    pub best: Option<NamedMove>,
    /// What happened, in a sentence.
    pub text: String,
    /// Why the move fails, if a simple fact shows it.
    pub reason: Option<Reason>,
    /// How much it teaches about endings, from 0 for a hung piece to 100.
    pub teaches: u8,
    /// The later moves, with their numbers, by which the player made the same mistake again.
    pub repeats: Vec<String>,
    /// Best play from `fen`, which keeps the result.
    pub right: Variation,
    /// The move that was played and best play after it. It is empty if the fault was to end the game.
    pub refutation: Variation,
    /// There is none if the right line has no move by the player at fault.
    pub exercise: Option<Exercise>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FindingKind {
    WinToDraw,
    WinToLoss,
    DrawToLoss,
    /// The move gave up a win, and it is not known whether it also loses.
    WinToLess,
    /// The move loses, and it is not known whether there was more than a draw.
    ToLoss,
    /// The position is still won, but not within the 50-move rule.
    TooSlow,
    /// The move let a won game be drawn by threefold repetition.
    Repetition,
    /// The player lost a game that was not lost on the board.
    Resigned,
    /// The player agreed a draw in a won position.
    AgreedDraw,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Variation {
    pub moves: Vec<NamedMove>,
    /// The moves with their numbers, like `41... Ke7 42. Kd5`.
    pub text: String,
}

impl Variation {
    pub(super) fn of(start: &Chess, line: &[Move]) -> Variation {
        let (mut position, mut moves, mut words) = (start.clone(), Vec::new(), Vec::new());
        for &play in line {
            let name = NamedMove::new(&position, play);
            let has_number = moves.is_empty() || position.turn() == Color::White;
            words.push(if has_number {
                notation::numbered(notation::ply(&position), &name.san)
            } else {
                name.san.clone()
            });
            moves.push(name);
            position.play_unchecked(play);
        }
        Variation { moves, text: words.join(" ") }
    }

    pub(super) fn sans(&self) -> Vec<String> {
        self.moves.iter().map(|name| name.san.clone()).collect()
    }
}

/// A mistake as a position to practise, with the player at fault to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Exercise {
    pub title: String,
    pub fen: String,
    /// These three are the board's attributes of the same names.
    pub goal: Goal,
    pub task: String,
    pub history: Vec<String>,
    /// The move of the game, like `41... Kd7`. There is none if the fault was to end the game.
    pub played: Option<String>,
    /// What went wrong in the game. It does not give the solution away.
    pub reason: String,
    /// That of its mistake.
    pub teaches: u8,
    /// The same as a chapter of a lesson, whose moves are the right line.
    pub pgn: String,
}

/// The result that the pupil has to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Win,
    Draw,
}

/// A move that was played, and was the only one to keep the win or the draw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct OnlyMove {
    /// The `ply` of the position in which it was made.
    pub ply: usize,
    pub side: Side,
    /// The move with its number, like `41... Kd7`.
    pub r#move: String,
    /// What it achieved, in a sentence.
    pub text: String,
}
