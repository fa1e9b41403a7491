//! What a study asks for, and of whom.

use super::Aim;
use crate::answer::Side;
use serde::Deserialize;

/// What the caller says of a study, beside its aim. It takes the place of what the PGN says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Stipulation {
    /// The side that solves the study.
    pub side: Option<Side>,
    /// The study is to mate in at most this many moves.
    pub mate_in: Option<u32>,
}

const NUMBERS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// Reads a Stipulation tag: `+`, `=`, `#2`, or the same in words, like "Black to play and mate in two".
///
/// It gives nothing for any other kind, such as the helpmate `h#2` or the stalemate `=2`.
pub fn read(tag: &str) -> Option<(Aim, Stipulation)> {
    let text = tag.to_lowercase().replace('‡', "#");
    let text = text.trim_matches(['(', ')', '[', ']', ' ', '.']);
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let has = |stems: &[&str]| words.iter().any(|word| stems.iter().any(|stem| word.starts_with(stem)));
    let count =
        |word: &str| word.parse().ok().or_else(|| Some(NUMBERS.iter().position(|name| *name == word)? as u32 + 1));
    let moves = words.iter().find_map(|word| count(word.strip_prefix('m').unwrap_or(word))).filter(|&moves| moves > 0);

    // In "Black to move, White wins" the solver is the side that is named last, and "Black to move" alone names none.
    let verb =
        words.iter().position(|word| ["win", "draw", "mate", "checkmate"].iter().any(|stem| word.starts_with(stem)));
    let side = words[..verb.unwrap_or(0)].iter().rev().find_map(|word| match *word {
        "white" => Some(Side::White),
        "black" => Some(Side::Black),
        _ => None,
    });

    let is_mate_sign = text.starts_with('#') || text.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('#');
    let is_mate_letter = text.strip_prefix('m').is_some_and(|rest| rest.trim().parse::<u32>().is_ok());
    // Collections follow the sign with a code for the material, like +0100.11, which is not a number of moves.
    let is_bare = |sign| text.strip_prefix(sign).is_some_and(|rest: &str| rest.trim().len() > 2 || moves.is_none());
    let (aim, mate_in) = if has(&["help", "self", "reflex", "series", "stalemate"]) {
        return None;
    } else if is_mate_sign || is_mate_letter || has(&["mate", "checkmate"]) {
        (Aim::Win, moves)
    } else if matches!(text, "-+" | "0-1") {
        return Some((Aim::Win, Stipulation { side: Some(Side::Black), mate_in: None }));
    } else if is_bare('+') || text == "1-0" || has(&["win"]) {
        (Aim::Win, None)
    } else if is_bare('=') || matches!(text, "1/2-1/2" | "1/2" | "½-½" | "½") || has(&["draw"]) {
        (Aim::Draw, None)
    } else {
        return None;
    };
    Some((aim, Stipulation { side, mate_in }))
}

/// Reads a mate in so many moves out of a comment, such as "Morphy, 1856. White to play and mate in two."
pub fn announced_in(comment: &str) -> Option<Stipulation> {
    let text = comment.to_lowercase();
    text.split(['.', ',', ';', ':', '!', '(', ')', '{', '}']).find_map(|phrase| {
        let words: Vec<&str> = phrase.split_whitespace().collect();
        // A number elsewhere in the phrase, such as a year, is not the number of moves.
        let end = match words.iter().position(|word| word.starts_with('#')) {
            Some(0) if words.len() == 1 => 0,
            _ => words.windows(3).position(|three| three[0].contains("mate") && three[1] == "in")? + 2,
        };
        let is_denied =
            words[..end].iter().any(|word| ["no", "not", "cannot"].contains(word) || word.starts_with("threat"));
        let kept = words[..=end].iter().enumerate().filter(|&(index, word)| index + 2 >= end || is_side_or_kind(word));
        let (_, stipulation) =
            read(&kept.map(|(_, word)| *word).collect::<Vec<_>>().join(" ")).filter(|_| !is_denied)?;
        stipulation.mate_in.map(|_| stipulation)
    })
}

fn is_side_or_kind(word: &str) -> bool {
    ["white", "black", "help", "self", "reflex", "series"].iter().any(|stem| word.starts_with(stem))
}
