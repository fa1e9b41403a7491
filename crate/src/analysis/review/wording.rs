//! The sentences of a review.

use super::{Finding, FindingKind, ReviewStatus, course::Turn};
use crate::Wdl;
use crate::analysis::{Reason, ReasonKind};
use crate::answer::Category;
use crate::notation::PgnGame;
use shakmaty::{Chess, Color, Position};

fn name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

pub fn kind(turn: &Turn) -> FindingKind {
    let (before, after) = (turn.before.scored(), turn.after.scored());
    match (before.least, after.most) {
        _ if turn.avoids_repetition.is_some() => FindingKind::Repetition,
        (Wdl::Win, Wdl::Loss) => FindingKind::WinToLoss,
        (Wdl::Win, _) if turn.after.least == Wdl::CursedWin => FindingKind::TooSlow,
        (Wdl::Win, _) if after.is_exact() => FindingKind::WinToDraw,
        (Wdl::Win, _) => FindingKind::WinToLess,
        _ if before.is_exact() => FindingKind::DrawToLoss,
        _ => FindingKind::ToLoss,
    }
}

fn change(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::Repetition => "Allows a draw by threefold repetition.",
        FindingKind::WinToLoss => "Turns a win into a loss.",
        FindingKind::TooSlow => "Too slow: now it is drawn by the 50-move rule.",
        FindingKind::WinToDraw => "Turns a win into a draw.",
        FindingKind::WinToLess => "Gives the win away.",
        FindingKind::ToLoss => "Loses, where there was at least a draw.",
        _ => "Turns a draw into a loss.",
    }
}

/// Says what a move did and, as far as those are given, why it fails and what a better move does.
pub fn comment(turn: &Turn, reason: Option<&Reason>, better: Option<&str>) -> String {
    let (change, before) = (change(kind(turn)), turn.before);
    // Some kinds of mistake are their own reason.
    let reason = reason.filter(|reason| !matches!(reason.kind, ReasonKind::TooSlow | ReasonKind::Repetition));
    let change = reason.map_or(change.into(), |reason| format!("{change} {}", reason.text));
    let kept = match (before.least, before.most) {
        (Wdl::Win, _) => "wins",
        (_, Wdl::Win) => "draws at least",
        (_, Wdl::BlessedLoss) => "draws by the 50-move rule",
        _ => "draws",
    };
    better.map_or(change.clone(), |better| format!("{change} {better} {kept}."))
}

/// Tells a pupil what went wrong in the game, and not what was right.
pub fn lesson(finding: &Finding) -> String {
    let Some(played) = &finding.r#move else { return finding.text.clone() };
    let what = match finding.kind {
        FindingKind::WinToLoss | FindingKind::DrawToLoss | FindingKind::ToLoss => "which loses",
        _ => "which gives the win away",
    };
    let why = finding.reason.as_ref().map_or(String::new(), |reason| format!(" {}", reason.text));
    format!("The game went {played}, {what}.{why}")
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

/// How a player came to score less than a win, and whether that was his own choice. Only the Termination tag tells a
/// resignation from a loss on time.
pub fn deed(game: &PgnGame, last: &Chess, (player, scored): (Color, Wdl)) -> (&'static str, bool) {
    // The tag may begin with the winner's name, in which any word can hide.
    let termination = game.tag("Termination").map(|tag| {
        let name =
            ["White", "Black"].into_iter().filter_map(|side| game.tag(side)).filter(|name| tag.starts_with(name));
        let rest = &tag[name.map(str::len).max().unwrap_or(0)..];
        rest.rsplit(" won ").next().unwrap_or(rest).to_lowercase()
    });
    let says = |words: &[&str]| termination.as_ref().is_some_and(|text| words.iter().any(|word| text.contains(word)));
    match scored {
        // A flag that falls against a side that cannot mate makes a draw.
        Wdl::Draw if termination.is_none() && last.has_insufficient_material(!player) => {
            ("agreed a draw, or ran out of time,", true)
        }
        Wdl::Draw if termination.is_none() || says(&["normal", "agree"]) => ("agreed a draw", true),
        Wdl::Draw if says(&["time"]) => ("got only a draw, as the game ended on time,", false),
        Wdl::Draw if says(&["adjudic"]) => ("was given a draw by adjudication", false),
        Wdl::Draw => ("got only a draw, though not by agreement,", false),
        _ if termination.is_none() => ("resigned, or lost on time,", true),
        _ if says(&["normal", "resign"]) => ("resigned", true),
        _ if says(&["time"]) => ("lost on time", false),
        _ if says(&["abandon"]) => ("left the game", false),
        _ if says(&["adjudic"]) => ("was given a loss by adjudication", false),
        _ => ("lost, though not by resigning,", false),
    }
}

pub fn early_end(player: Color, deed: &str, worth: Wdl) -> String {
    format!("{} {deed} in a {} position.", name(player), if worth == Wdl::Win { "won" } else { "drawn" })
}

pub fn signal(last_move: &str) -> String {
    format!("{last_move} is doubted, and not counted: on an electronic board, a king in the centre signals the result.")
}

pub fn repeated(winner: Color) -> String {
    format!("{} stood to win, but the game was drawn by repetition.", name(winner))
}

/// Says why no position of a game has a known result. `men` are those of its last position.
pub fn no_verdict(status: ReviewStatus, men: usize) -> String {
    match status {
        ReviewStatus::OneSided => "The ending looks one-sided throughout, so no time was spent on it.".into(),
        ReviewStatus::Time => format!("The ending, with {men} men at the last, was not solved in the time given."),
        ReviewStatus::Memory => {
            format!("The ending, with {men} men at the last, needs more memory than the solver has.")
        }
        _ => format!("The game ends with {men} men on the board, which is too many."),
    }
}
