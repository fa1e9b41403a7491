//! Turns mistakes into homework: merges repeats, says how much each teaches, and writes it as an exercise.

use shakmaty::{Chess, Move, Position, Role};

use super::course::Course;
use super::{Exercise, Finding, FindingKind, Goal, Variation, wording};
use crate::analysis::ReasonKind;
use crate::analysis::explain::gain;
use crate::answer::History;
use crate::chess::{after, has_only_pawns};
use crate::notation::pgn::write;
use crate::notation::write_fen;
use crate::search::PAWN;

/// How much a mistake teaches about endings, from 0 to 100. A matter of tempo teaches most, and an oversight least.
pub fn teaching_value(finding: &Finding, position: &Chess, right: Option<Move>) -> u8 {
    let has_overlooked = right.is_some_and(|right| {
        after(position, right).is_checkmate() || (right.is_capture() && gain(position, right) > 2 * PAWN)
    });
    let value = match finding.reason.as_ref().map(|reason| reason.kind) {
        Some(ReasonKind::HangsPiece) => return 0,
        _ if has_overlooked => return 5,
        Some(ReasonKind::Mate) => 10,
        Some(ReasonKind::Tactic) => 25,
        Some(ReasonKind::TooSlow | ReasonKind::Repetition) => 35,
        Some(ReasonKind::LosesPawn | ReasonKind::Stalemate) => 45,
        Some(ReasonKind::Promotion | ReasonKind::Exchange) => 60,
        None if finding.r#move.is_none() => 50,
        None => 65,
        Some(ReasonKind::Opposition | ReasonKind::Zugzwang | ReasonKind::KeySquare) => 85,
    };
    // With fewer men, the same position is more likely to come up again.
    value + 12u8.saturating_sub(position.board().occupied().count() as u8)
}

/// Keeps the first of the mistakes that one player made with the same men and pawns, where he played the same wrong
/// move or missed the same right one. The later ones are named in its `repeats`.
pub fn merge_repeats(findings: Vec<Finding>, course: &Course) -> Vec<Finding> {
    let mut merged: Vec<Finding> = Vec::new();
    for finding in findings {
        let pawns = |finding: &Finding| course.line.positions[finding.ply].board().pawns();
        let is_same = |first: &&mut Finding| {
            (first.side, first.kind, &first.material, pawns(first))
                == (finding.side, finding.kind, &finding.material, pawns(&finding))
                && (first.uci == finding.uci || (first.best.is_some() && first.best == finding.best))
        };
        match (merged.iter_mut().find(is_same), &finding.r#move) {
            (Some(first), Some(played)) => first.repeats.push(played.clone()),
            _ => merged.push(finding),
        }
    }
    merged
}

/// The exercise of a mistake, in which the pupil finds the line that was `right`. `title` is that of the game.
pub fn exercise(title: &str, course: &Course, finding: &Finding, (goal, right): (Goal, &[Move])) -> Option<Exercise> {
    let position = &course.line.positions[finding.ply];
    // A player who gave up at the other's turn begins after the other's move.
    let (start, right) = match right {
        [reply, rest @ ..] if finding.side != position.turn().into() => (after(position, *reply), rest),
        _ => (position.clone(), right),
    };
    let sans = Variation::of(&start, right).sans();
    let task = match goal {
        _ if right.is_empty() => return None,
        Goal::Draw => "hold 3",
        Goal::Win if sans.last().is_some_and(|san| san.ends_with('#')) => "mate",
        Goal::Win if has_only_pawns(&start) && start.our(Role::Pawn).any() => "promote",
        Goal::Win => "move",
    };
    let mut exercise = Exercise {
        title: format!("{title}, move {}", start.fullmoves()),
        fen: write_fen(&start),
        goal,
        task: task.into(),
        history: history(course, finding),
        played: finding.r#move.clone(),
        reason: wording::lesson(finding),
        teaches: finding.teaches,
        pgn: String::new(),
    };
    let history = exercise.history.join(", ");
    let tags = [("Goal", if goal == Goal::Win { "win" } else { "draw" }), ("Task", task), ("History", &history)];
    let game = write::NewGame {
        event: &exercise.title,
        tags: &tags[..if history.is_empty() { 2 } else { 3 }],
        introduction: &exercise.reason,
        wrong_start: finding
            .san
            .as_deref()
            .map(|san| (san, finding.reason.as_ref().map_or("", |reason| &reason.text[..]))),
        ..write::NewGame::default()
    };
    exercise.pgn = game.write(&start, &sans) + "\n";
    Some(exercise)
}

/// The earlier positions that can spoil a win: those that come twice, by the time of the mistake or, if it was a
/// repetition, in the whole game. Each is listed as often as it has come by then.
fn history(course: &Course, finding: &Finding) -> Vec<String> {
    let (positions, position) = (&course.line.positions, &course.line.positions[finding.ply]);
    let end = if finding.kind == FindingKind::Repetition { positions.len() } else { finding.ply + 1 };
    let game = History::new(&positions[..end], &positions[end - 1]);
    let earlier = &positions[finding.ply.saturating_sub(position.halfmoves() as usize)..finding.ply];
    let mut listed: Vec<_> = earlier.iter().filter(|position| game.is_barred(position)).collect();
    // A history that ends with the present position is taken to have it once, so the one before it closes the list.
    listed.extend(earlier.last().filter(|_| listed.last() == Some(&position)));
    listed.into_iter().map(write_fen).collect()
}
