//! What a study check finds.

use crate::{answer::Side, notation::NamedMove};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Aim {
    Win,
    Draw,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct StudyReport {
    pub title: String,
    pub fen: String,
    /// A mate in so many moves is a `win`.
    pub aim: Aim,
    /// The side that solves the study.
    pub side: Side,
    /// Whether the aim holds with no cook and no real dual. It is null if no fault was found, but a move is
    /// undecided or unchecked.
    pub sound: Option<bool>,
    /// Whether the aim can be reached, and no move of the main line gives it away. It is null if that is not proved.
    pub holds: Option<bool>,
    /// How many plies of the main line come before the rest, whose moves are all proved to work or to fail.
    pub unchecked_plies: usize,
    /// The verdict and its first reason, in a sentence or two.
    pub summary: String,
    pub refutation: Option<Refutation>,
    /// Each move of `side` in the main line, up to the first that fails.
    pub moves: Vec<StudyMove>,
}

/// The first point of the main line at which the aim is out of reach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Refutation {
    /// How many plies of the main line lead to `fen`, where the defender is to move.
    pub ply: usize,
    pub fen: String,
    /// A move that refutes the study. There is none if the game is already over, or if none was proved in time.
    pub defence: Option<NamedMove>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StudyMove {
    /// How many plies of the main line lead to `fen`, in which the move is played.
    pub ply: usize,
    pub fen: String,
    /// The move with its number, like `3. Kd6`.
    pub r#move: String,
    pub san: String,
    pub uci: String,
    /// Whether it keeps the aim. It is null if that is not proved.
    pub works: Option<bool>,
    /// Every other move that is not proved to give the aim away. So the move is unique only if there is none.
    pub alternatives: Vec<Alternative>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Alternative {
    pub san: String,
    pub uci: String,
    pub kind: AlternativeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum AlternativeKind {
    /// Another solution, from the first move.
    Cook,
    /// Another solution, from a later move.
    Dual,
    /// The defender can force the play into a later position of the main line.
    Rejoins,
    /// The defender can force the play back to this position or an earlier one of the main line.
    WastesTime,
    /// The move works, but it is not proved to be another solution, nor to lead into the main line.
    Undecided,
    /// It is not proved whether the move works.
    Unchecked,
}

impl StudyReport {
    /// A report in which nothing has been found yet.
    pub(super) fn new(title: String, fen: String, aim: Aim, side: Side) -> StudyReport {
        let (summary, moves) = (String::new(), Vec::new());
        StudyReport {
            title,
            fen,
            aim,
            side,
            sound: None,
            holds: Some(true),
            unchecked_plies: 0,
            summary,
            refutation: None,
            moves,
        }
    }

    /// Sets `sound` and `summary` from what was found.
    pub(super) fn conclude(&mut self, mate_in: Option<u32>) {
        let (aim, does_it) = match (mate_in, self.aim) {
            (Some(moves), _) => (format!("mate in {moves}"), "mates in time"),
            (None, Aim::Win) => ("win".into(), "wins"),
            (None, Aim::Draw) => ("draw".into(), "draws"),
        };
        let side = if self.side == Side::White { "White" } else { "Black" };
        let fault =
            if self.holds == Some(false) { Some(self.failure(side, &aim)) } else { self.second_solution(does_it) };
        let minor = self.moves.iter().map(|step| step.alternatives.len()).sum::<usize>();
        (self.sound, self.summary) = match (fault, self.doubt(side, &aim, does_it), minor) {
            (Some(fault), ..) => (Some(false), format!("Unsound: {fault}")),
            (_, Some(doubt), _) => (None, format!("Not decided: {doubt}")),
            (_, _, 0) => (Some(true), format!("Sound: {side} can {aim}, and no other move works at any point.")),
            _ => (
                Some(true),
                format!(
                    "Sound: {side} can {aim}. Other moves that work ({minor}) only waste time or rejoin the main line."
                ),
            ),
        };
    }

    /// The first thing that is not proved.
    fn doubt(&self, side: &str, aim: &str, does_it: &str) -> Option<String> {
        if self.holds.is_none() {
            let step = self.moves.iter().find(|step| step.works.is_none());
            return Some(format!(
                "it is not proved that {}.",
                step.map_or(format!("{side} can {aim}"), |step| format!("{} {does_it}", step.r#move))
            ));
        }
        let (step, other) = self.first_of(&[AlternativeKind::Undecided, AlternativeKind::Unchecked])?;
        let finding = match other.kind {
            AlternativeKind::Unchecked => "is not proved to fail".into(),
            _ => format!("also {does_it}, and may or may not be another solution"),
        };
        Some(format!("{side} can {aim}. In place of {}, {} {finding}.", step.r#move, other.san))
    }

    fn second_solution(&self, does_it: &str) -> Option<String> {
        let (step, other) = self.first_of(&[AlternativeKind::Cook, AlternativeKind::Dual])?;
        let name = if other.kind == AlternativeKind::Cook { "a cook" } else { "a dual" };
        Some(format!("{name}. In place of {}, {} also {does_it}.", step.r#move, other.san))
    }

    /// The first alternative of one of these kinds, with the move that it replaces.
    fn first_of(&self, kinds: &[AlternativeKind]) -> Option<(&StudyMove, &Alternative)> {
        let of_step = |step: &StudyMove| step.alternatives.iter().position(|other| kinds.contains(&other.kind));
        self.moves.iter().find_map(|step| Some((step, &step.alternatives[of_step(step)?])))
    }

    fn failure(&self, side: &str, aim: &str) -> String {
        let defence = self.refutation.as_ref().and_then(|refutation| refutation.defence.as_ref());
        let because = defence.map_or(String::new(), |defence| format!(", because of {}", defence.san));
        let Some(step) = self.moves.last() else { return format!("{side} cannot {aim}{because}.") };
        let instead = match step.alternatives.first() {
            Some(other) if other.kind == AlternativeKind::Unchecked => "No other move is proved to".into(),
            Some(other) => format!("{} does", other.san),
            None => "Nor does any other move".into(),
        };
        format!("{} does not {aim}{because}. {instead}.", step.r#move)
    }
}
