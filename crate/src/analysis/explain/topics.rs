//! Writes each topic of an explanation from the results that are known.

use shakmaty::{ByColor, Chess, Color, Position};

use super::corresponding::{numbered, pairs};
use super::facts::Facts;
use super::key_squares::key_squares;
use super::kings::{Kings, passed};
use super::zones::zone;
use super::{Explanation, FailingMove, KeySquares, Results, Topic, Zones, names, reason};
use crate::Wdl;
use crate::answer::{Category, uci};
use crate::chess::after;
use crate::notation::{NamedMove, write_fen};

pub struct Topics {
    pub position: Chess,
    kings: Kings,
    /// The moves to look at for mistakes, if they are not all.
    moves: Option<Vec<String>>,
    pub explanation: Explanation,
}

impl Topics {
    pub fn new(position: &Chess, topics: &[Topic], moves: Option<Vec<String>>) -> Topics {
        let mut unfinished = [&[Topic::Result], topics].concat();
        unfinished.sort();
        unfinished.dedup();
        let explanation = Explanation {
            fen: write_fen(position),
            turn: position.turn().into(),
            category: Category::Unknown,
            if_passed: (!position.is_check()).then_some(Category::Unknown),
            zugzwang: false,
            mistakes: Vec::new(),
            zones: Zones::default(),
            key_squares: KeySquares::default(),
            corresponding: Vec::new(),
            numbered: Vec::new(),
            incomplete: true,
            unfinished,
            stopped: None,
        };
        Topics { position: position.clone(), kings: Kings::of(position), moves, explanation }
    }

    /// Writes one topic, and gives the results that it lacks. If there are none, it is finished.
    pub fn write(&mut self, topic: Topic, facts: &mut Facts) -> Vec<(Chess, Color)> {
        let Topics { position, kings, explanation, .. } = self;
        match topic {
            Topic::Result => explanation.category = facts.category(position, position.turn()),
            Topic::Zugzwang => {
                if let Some(passed) = passed(position) {
                    explanation.if_passed = Some(facts.category(&passed, position.turn()));
                    explanation.zugzwang = facts.is_zugzwang(position, &passed);
                }
            }
            Topic::Mistakes => explanation.mistakes = mistakes(position, self.moves.as_deref(), facts),
            Topic::Zones => {
                let ByColor { white, black } = ByColor::new_with(|side| zone(position, kings, side, facts));
                explanation.zones = Zones { white, black };
            }
            Topic::KeySquares => {
                let ByColor { white, black } = ByColor::new_with(|side| names(key_squares(kings, side, facts)));
                explanation.key_squares = KeySquares { white, black };
            }
            Topic::Corresponding => {
                let pairs = pairs(kings, facts);
                explanation.numbered = numbered(&pairs);
                explanation.corresponding =
                    pairs.iter().map(|pair| (pair.kings.white.to_string(), pair.kings.black.to_string())).collect();
            }
        }
        if facts.wanted.is_empty() {
            explanation.unfinished.retain(|&other| other != topic);
            explanation.incomplete = !explanation.unfinished.is_empty();
        }
        std::mem::take(&mut facts.wanted)
    }
}

fn mistakes(position: &Chess, only: Option<&[String]>, facts: &mut Facts) -> Vec<FailingMove> {
    let side = position.turn();
    let Some(had) = facts.score(position, side).filter(|&had| had > Wdl::Loss) else { return Vec::new() };
    let moves =
        position.legal_moves().into_iter().filter(|&played| only.is_none_or(|only| only.contains(&uci(played))));
    let mistakes = moves.filter_map(|played| {
        let next = after(position, played);
        facts.falls_short(&next, side, had).then(|| {
            let (NamedMove { uci, san }, category) = (NamedMove::new(position, played), facts.category(&next, side));
            FailingMove { uci, san, category, reason: reason((position, played), had, &next.legal_moves(), facts) }
        })
    });
    mistakes.collect()
}
