//! What an explanation is asked for, and what it gives.

use serde::{Deserialize, Serialize};

use crate::answer::{Category, Side};
use crate::notation::NamedMove;
use crate::prove::{SolveOptions, Stopped};

/// A part of an explanation, from the cheapest to the dearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    /// The position's own result, which is always wanted.
    Result,
    Zugzwang,
    Mistakes,
    Zones,
    KeySquares,
    Corresponding,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExplainOptions {
    pub topics: Vec<Topic>,
    /// If this is given, only these moves are looked at for mistakes. They are in UCI.
    pub moves: Option<Vec<String>>,
    /// Whether the diagrams of a pawn ending get all the work that they need, and not a share of that of its proof.
    pub thorough: bool,
    pub rule50: bool,
    pub memory_bytes: usize,
}

impl Default for ExplainOptions {
    fn default() -> ExplainOptions {
        let topics = vec![Topic::Zugzwang, Topic::Mistakes, Topic::Zones, Topic::KeySquares, Topic::Corresponding];
        let SolveOptions { rule50, memory_bytes, .. } = SolveOptions::default();
        ExplainOptions { topics, moves: None, thorough: false, rule50, memory_bytes }
    }
}

/// All of it is proved. A cursed win and a blessed loss count as draws wherever results are compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Explanation {
    pub fen: String,
    pub turn: Side,
    /// The result for the side to move.
    pub category: Category,
    /// His result if the other side had to move. There is none if he is in check.
    pub if_passed: Option<Category>,
    /// Whether he is proved to do better by passing.
    pub zugzwang: bool,
    /// The moves that give up half a point or more.
    pub mistakes: Vec<FailingMove>,
    pub zones: Zones,
    pub key_squares: KeySquares,
    /// The squares of the white and the black king in each mutual zugzwang, with the other men as they stand.
    pub corresponding: Vec<(String, String)>,
    /// Those of them that a book would print. The first entry has the number 1.
    pub numbered: Vec<NumberedSquares>,
    /// Whether something is left out because it is not proved.
    pub incomplete: bool,
    /// The topics from which something is left out.
    pub unfinished: Vec<Topic>,
    /// Why the work ended before they were finished.
    pub stopped: Option<Stopped>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct FailingMove {
    pub uci: String,
    pub san: String,
    /// The result after it, for its player. It is `unknown` if the move is only proved not to win.
    pub category: Category,
    /// There is none if no simple fact shows why.
    pub reason: Option<Reason>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Reason {
    pub kind: ReasonKind,
    /// The answer that shows it, which is proved to punish the move.
    pub reply: Option<NamedMove>,
    /// The same in a sentence.
    pub text: String,
}

/// Of several that hold, the first is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReasonKind {
    Stalemate,
    /// The position is still won, but not within the 50-move rule.
    TooSlow,
    /// The reply is mate.
    Mate,
    /// The reply takes a piece for less than its worth.
    HangsPiece,
    /// The reply takes a pawn for nothing.
    LosesPawn,
    /// The reply is a check that wins a man, as a fork or a skewer does.
    Tactic,
    /// The reply promotes, or pushes a pawn that the king cannot catch.
    Promotion,
    /// The reply takes the opposition, and with it puts the player in zugzwang.
    Opposition,
    /// The reply puts the king on a key square.
    KeySquare,
    /// The reply puts the player in some other zugzwang.
    Zugzwang,
    /// The reply trades men.
    Exchange,
    /// The move allows a draw by threefold repetition. Only a review gives this.
    Repetition,
}

/// Where each king may stand, with all the other men where they are and the same side to move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Zones {
    pub white: Zone,
    pub black: Zone,
}

/// The squares of one king, by the result for its side.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Zone {
    pub win: Vec<String>,
    pub draw: Vec<String>,
    pub loss: Vec<String>,
}

/// The squares that each king only has to reach to win, whoever is then to move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct KeySquares {
    pub white: Vec<String>,
    pub black: Vec<String>,
}

/// The squares that share a number. Each of White's corresponds to each of Black's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NumberedSquares {
    pub white: Vec<String>,
    pub black: Vec<String>,
}
