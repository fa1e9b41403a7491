//! The sentences of a review.

use super::{FindingKind, ReviewStatus, course::Turn};
use crate::answer::Category;
use crate::notation::PgnGame;
use shakmaty::Color;

fn name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

pub fn kind(turn: &Turn) -> FindingKind {
    match (turn.before, turn.after) {
        _ if turn.avoids_repetition.is_some() => FindingKind::Repetition,
        (Category::Win, Category::Loss) => FindingKind::WinToLoss,
        (Category::Win, Category::CursedWin) => FindingKind::TooSlow,
        (Category::Win, _) => FindingKind::WinToDraw,
        _ => FindingKind::DrawToLoss,
    }
}

/// Says what a move did and, if one is known, what a better move does.
pub fn comment(turn: &Turn, better: Option<&str>) -> String {
    let change = match kind(turn) {
        FindingKind::Repetition => "Allows a draw by threefold repetition.",
        FindingKind::WinToLoss => "Turns a win into a loss.",
        FindingKind::TooSlow => "Too slow: now it is drawn by the 50-move rule.",
        FindingKind::WinToDraw => "Turns a win into a draw.",
        _ => "Turns a draw into a loss.",
    };
    let kept = match turn.before {
        Category::Win => "wins",
        Category::SyzygyWin => "draws at least",
        Category::BlessedLoss => "draws by the 50-move rule",
        _ => "draws",
    };
    better.map_or(change.into(), |better| format!("{change} {better} {kept}."))
}

/// Names a result that is given for White.
pub fn known(result: Category) -> String {
    let winner = name(Color::from_white(result.is_winning()));
    match result {
        Category::Win | Category::Loss => format!("a known win for {winner}"),
        Category::CursedWin | Category::BlessedLoss => "a known draw by the 50-move rule".into(),
        Category::SyzygyWin | Category::SyzygyLoss => format!("at least a draw for {winner}"),
        Category::Draw | Category::Unknown => "a known draw".into(),
    }
}

pub fn only_move(result: Category) -> String {
    format!("The only move that {}.", if result == Category::Win { "wins" } else { "draws" })
}

/// Says how a player came to score less than the last position was worth. Only the Termination tag tells a
/// resignation from a loss on time. There is nothing to say if the player had no choice, as in an adjudication.
pub fn early_end(game: &PgnGame, kind: FindingKind, player: Color, worth: Category) -> Option<String> {
    let termination = game.tag("Termination").map(str::to_lowercase);
    let says = |words: &[&str]| termination.as_ref().is_some_and(|text| words.iter().any(|word| text.contains(word)));
    let deed = match kind {
        FindingKind::AgreedDraw if termination.is_none() || says(&["normal", "agree"]) => "agreed a draw",
        FindingKind::Resigned if termination.is_none() => "resigned, or lost on time,",
        FindingKind::Resigned if says(&["normal", "resign"]) => "resigned",
        _ => return None,
    };
    Some(format!("{} {deed} in a {} position.", name(player), if worth == Category::Win { "won" } else { "drawn" }))
}

/// Says why no position of a game has a known result. `men` are those of its last position.
pub fn no_verdict(status: ReviewStatus, men: usize) -> String {
    match status {
        ReviewStatus::Time => format!("The last position, with {men} men, was not solved in the time given."),
        ReviewStatus::Memory => format!("The last position, with {men} men, needs more memory than the solver has."),
        _ => format!("The game ends with {men} men on the board, which is too many."),
    }
}
