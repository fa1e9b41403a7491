//! Picks the positions of a game that are worth solving.
//!
//! A move is a mistake if its player had a win before it and has none after it, or if his opponent had none and now has
//! one. Where the forecast sees such a change, just those two claims are tried. In a small pawn ending every move is a
//! suspect. Then the rest of the ending is solved from the last move backwards, since each position leads to the slices
//! of those after it. A rout is left alone.

use shakmaty::{ByColor, Chess, Color, Position};

use super::Forecast;
use super::course::Course;
use super::evidence::Evidence;
use crate::analysis::Purpose;
use crate::analysis::explain::is_win;
use crate::chess::pieces;

/// A move is a suspect if the forecast of a win changes by this much.
const SUSPICION: f32 = 0.25;
/// A win that is less likely than this is not looked for, and nor is an escape from a win that is as sure.
const LEAST_CHANCE: f32 = 0.02;
/// A proof that is less likely than this to succeed is a long shot.
const FAIR_EASE: f32 = 0.1;

pub struct Picker<'a> {
    pub course: &'a Course<'a>,
    pub forecast: &'a Forecast,
    /// For each side, whether it chose to end the game for less than a win.
    pub has_given_up: ByColor<bool>,
}

impl Picker<'_> {
    /// Notes the most useful inquiry, if there is one.
    pub fn inquire(&self, evidence: &mut Evidence) {
        let positions = &self.course.line.positions;
        // Once a position has proved too hard, an earlier one is only worth a try if it has fewer pieces.
        let failures: Vec<_> = (0..positions.len()).filter(|&ply| evidence.has_failed(&positions[ply])).collect();
        let is_too_hard = |ply: usize| {
            failures.iter().any(|&hard| ply <= hard && pieces(&positions[ply]) >= pieces(&positions[hard]))
        };
        let purpose = |usual, ply: usize| if ease(&positions[ply]) < FAIR_EASE { Purpose::LongShot } else { usual };

        let mut open = (0..positions.len()).rev().filter(|&ply| !self.course.is_known(ply) && !is_too_hard(ply));
        for ply in open.clone().filter(|&ply| is_small_pawn_ending(&positions[ply]) && self.is_worth_solving(ply)) {
            evidence.proof(&positions[ply], Purpose::Suspect);
        }
        let mut suspects: Vec<_> = self.changes().filter(|change| change.suspicion >= SUSPICION).collect();
        let promise = |change: &Change| change.suspicion * ease(&positions[change.with.min(change.without)]);
        suspects.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
        for Change { side, with, without, .. } in suspects {
            // The second claim is of no use without the first, and a claim that has been tried is not asked again.
            let (open, purpose) = (
                [with, without].into_iter().find(|&ply| self.wins(ply, side).is_none()),
                purpose(Purpose::Suspect, with.min(without)),
            );
            if let Some(ply) = open.filter(|_| purpose == Purpose::Suspect || !is_too_hard(with.min(without))) {
                evidence.ask_if_won(&positions[ply], side, purpose);
            }
        }
        for turn in &self.course.turns {
            for ply in
                [turn.ply + 1, turn.ply].into_iter().filter(|&ply| !self.course.is_known(ply) && !is_too_hard(ply))
            {
                evidence.proof(&positions[ply], purpose(Purpose::Result, ply));
            }
        }
        if let Some(ply) = open.find(|&ply| self.is_worth_solving(ply)) {
            evidence.proof(&positions[ply], purpose(Purpose::Result, ply));
        }
    }

    /// Whether the forecast leaves any doubt of the result at this ply, or has a player give up a win.
    fn is_in_the_balance(&self, ply: usize) -> bool {
        let is_rout = |side| self.forecast.chance(ply, side).is_none_or(|chance| chance > 1.0 - LEAST_CHANCE);
        let is_upset = |side| ply == self.course.line.moves.len() && self.has_given_up[side];
        Color::ALL
            .into_iter()
            .all(|side| !is_rout(side) || (is_upset(side) && self.forecast.chance(ply, side).is_some()))
    }

    /// A pawn ending is cheap, and in it even a win that the search sees to its end may hang on one move.
    pub fn is_worth_solving(&self, ply: usize) -> bool {
        self.is_in_the_balance(ply) || (pieces(&self.course.line.positions[ply]) == 0 && !self.sees_a_rout())
    }

    /// Whether the game has an ending, and no position of it is in the balance.
    pub fn sees_a_rout(&self) -> bool {
        let last = self.course.line.moves.len();
        self.forecast.chance(last, Color::White).is_some() && !(0..=last).any(|ply| self.is_in_the_balance(ply))
    }

    /// Each way in which a move may be a mistake, unless what is proved rules it out.
    fn changes(&self) -> impl Iterator<Item = Change> {
        let ways = (0..self.course.line.moves.len()).flat_map(|ply| {
            let player = self.course.line.positions[ply].turn();
            [(player, ply, ply + 1), (!player, ply + 1, ply)]
        });
        ways.filter_map(|(side, with, without)| {
            let suspicion = self.forecast.chance(with, side)? - self.forecast.chance(without, side)?;
            let is_open = self.wins(with, side) != Some(false) && self.wins(without, side) != Some(true);
            is_open.then_some(Change { side, with, without, suspicion })
        })
    }

    fn wins(&self, ply: usize, side: Color) -> Option<bool> {
        is_win(self.course.bounds_for(ply, side))
    }
}

/// A move that may have given one side a win, or taken it away.
struct Change {
    side: Color,
    /// The plies of the position in which that side seems to win, and of the one in which it does not.
    with: usize,
    without: usize,
    suspicion: f32,
}

/// The search is often blind to a zugzwang. Here that matters most, and a proof takes only milliseconds.
fn is_small_pawn_ending(position: &Chess) -> bool {
    pieces(position) == 0 && position.board().occupied().count() <= 8
}

/// About how often a level position with these men is solved within seconds.
fn ease(position: &Chess) -> f32 {
    match (pieces(position), position.board().occupied().count()) {
        (0, ..=10) | (1, ..=8) | (_, ..=4) => 1.0,
        (0 | 1, _) | (_, 5) => 0.6,
        (2, 6) => 0.4,
        (_, 6) | (2, 7) => 0.15,
        _ => 0.03,
    }
}
