//! What a search asks for, and the positions of a row that have it.

use super::{long_rows::LongRows, only_move};
use crate::rows::{EMPTY, both, except};
use crate::{Ending, Error, ErrorCode, Metric, Placement, Result, Row, RowReader, answer::Side};
use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Board, Color, Piece, Role, Square};
use std::ops::RangeInclusive;

/// Every field narrows the search. White is the side that the ending names first.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Filter {
    /// The result for the side to move, with the clock at zero.
    pub outcome: Option<Outcome>,
    pub turn: Option<Side>,
    /// In plies, whether won or lost.
    pub distance: Option<DistanceRange>,
    /// What `distance` counts. DTM unless given.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "'dtz' | 'dtm' | 'dtc'"))]
    pub metric: Option<Metric>,
    /// Men that must stand on given squares, like `Ke1` for White and `pa7` for Black.
    pub squares: Vec<String>,
    /// Exactly one move keeps the win or the draw.
    pub only_move: bool,
    /// With `false`, cursed wins and blessed losses count as wins and losses.
    pub rule50: Option<bool>,
    /// The most positions to give.
    pub limit: Option<u32>,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct DistanceRange {
    pub min: Option<u32>,
    pub max: Option<u32>,
}

/// A result with the clock at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Loss,
    BlessedLoss,
    Draw,
    CursedWin,
    Win,
}

impl Outcome {
    pub(super) fn new(sign: i32, is_cursed: bool) -> Outcome {
        match (sign, is_cursed) {
            (0, _) => Outcome::Draw,
            (1.., false) => Outcome::Win,
            (1.., true) => Outcome::CursedWin,
            (_, true) => Outcome::BlessedLoss,
            (_, false) => Outcome::Loss,
        }
    }

    pub(super) fn words(self) -> &'static str {
        ["loss", "blessed loss", "draw", "cursed win", "win"][self as usize]
    }
}

impl Filter {
    /// Refuses what no position could match, so that a slip is not taken for an empty result.
    pub(super) fn check(&self) -> Result<()> {
        let reason = match self.outcome {
            _ if self.metric == Some(Metric::Wdl) => "WDL has no distances. The metric is dtz, dtm or dtc.",
            _ if self.plies().is_some_and(|plies| plies.is_empty()) => "The least distance is above the greatest.",
            Some(Outcome::Draw) if self.distance.is_some() => "A draw has no distance.",
            Some(Outcome::Loss | Outcome::BlessedLoss) if self.only_move => "A lost position has no only move.",
            Some(Outcome::CursedWin | Outcome::BlessedLoss) if !self.rule50() => {
                "Nothing is cursed or blessed without the 50-move rule."
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorCode::Unsupported, reason))
    }

    pub(super) fn rule50(&self) -> bool {
        self.rule50.unwrap_or(true)
    }

    /// The metric whose table the search reads, if any.
    pub(super) fn distance_metric(&self) -> Option<Metric> {
        self.metric.or(self.distance.map(|_| Metric::Dtm)).filter(|_| self.outcome != Some(Outcome::Draw))
    }

    pub(super) fn plies(&self) -> Option<RangeInclusive<u32>> {
        self.distance.map(|range| range.min.unwrap_or(0)..=range.max.unwrap_or(u32::MAX))
    }

    /// The least DTZ that it asks for, if it asks only for results that the 50-move rule allows.
    fn least_clean_dtz(&self) -> Option<u32> {
        let is_clean = self.rule50() && matches!(self.outcome, Some(Outcome::Win | Outcome::Loss));
        self.distance?.min.filter(|_| is_clean && self.metric == Some(Metric::Dtz))
    }

    pub(super) fn fixed_men(&self, ending: Ending) -> Result<Board> {
        let mut spare = [ending.pieces(), Color::ALL.map(Color::king).to_vec()].concat();
        let mut board = Board::empty();
        for text in &self.squares {
            let (square, piece) = read_man(text).ok_or_else(|| {
                let start: String = text.chars().take(20).collect();
                let message = format!("\"{start}\" is not a man on a square, like Ke1 for White or pa7 for Black.");
                Error::new(ErrorCode::InvalidMaterial, message)
            })?;
            let Some(index) = spare.iter().position(|&other| other == piece) else {
                let message = format!("{ending} has no man for {text}. Capitals are White, the side named first.");
                return Err(Error::new(ErrorCode::InvalidMaterial, message));
            };
            if board.occupied().contains(square) {
                return Err(Error::new(ErrorCode::IllegalPosition, format!("Two men cannot stand on {square}.")));
            } else if piece.role == Role::Pawn && Bitboard::BACKRANKS.contains(square) {
                return Err(Error::new(ErrorCode::IllegalPosition, format!("A pawn cannot stand on {square}.")));
            }
            spare.swap_remove(index);
            board.set_piece_at(square, piece);
        }
        Ok(board)
    }

    /// The positions of a row that match.
    pub(super) fn select(
        &self,
        reader: &RowReader,
        long: &LongRows,
        placement: &Placement,
        turn: Color,
    ) -> Result<Row> {
        if self.turn.is_some_and(|side| side != turn.into())
            || !long.may_reach(reader, placement, turn, self.least_clean_dtz().unwrap_or(0))?
        {
            return Ok(EMPTY);
        }
        let scores = reader.scores(placement, turn, Metric::Wdl)?;
        let cursed = if self.rule50() { scores.at_least(1) } else { EMPTY };
        let mut picked = match self.outcome {
            None => scores.legal(),
            Some(Outcome::Win) => except(&scores.won(), &cursed),
            Some(Outcome::CursedWin) => both(&scores.won(), &cursed),
            Some(Outcome::Draw) => except(&scores.legal(), &scores.at_least(0)),
            Some(Outcome::BlessedLoss) => both(&scores.lost(), &cursed),
            Some(Outcome::Loss) => except(&scores.lost(), &cursed),
        };
        if let (Some(plies), Some(metric), false) = (self.plies(), self.distance_metric(), picked == EMPTY) {
            let distances = reader.scores(placement, turn, metric)?;
            let at_least = |plies: u32| u16::try_from(plies).map_or(EMPTY, |plies| distances.at_least(plies));
            let in_range = except(&at_least(*plies.start()), &at_least(plies.end().saturating_add(1)));
            picked = both(&picked, &in_range);
        }
        if self.only_move && picked != EMPTY {
            picked = only_move::with_only_move(reader, placement, turn, &picked)?;
        }
        Ok(picked)
    }
}

fn read_man(text: &str) -> Option<(Square, Piece)> {
    let (&letter, square) = text.trim().as_bytes().split_first()?;
    Some((Square::from_ascii(square).ok()?, Piece::from_char(char::from(letter))?))
}
