//! Best play by both sides, to the end of the game.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};

use super::{Category, LegalMove, ProbeOptions, Values, category::FIFTY_MOVES, order::Choice, verdict};
use crate::{Error, ErrorCode, Metric, Result};

/// No true line is this long: the longest with seven men is about 1,100 plies.
const MAX_PLIES: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct MainlineOptions {
    /// The distance that both sides play for, once the result is safe.
    pub metric: Metric,
    /// With the 50-move rule, the line of a cursed win stops where the draw can be claimed.
    pub rule50: bool,
}

impl Default for MainlineOptions {
    fn default() -> MainlineOptions {
        MainlineOptions { metric: Metric::Dtm, rule50: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Winner {
    #[serde(rename = "w")]
    White,
    #[serde(rename = "b")]
    Black,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Mainline {
    /// Empty in a draw.
    pub mainline: Vec<MainlineMove>,
    /// The side that mates at the end of the line.
    pub winner: Option<Winner>,
    pub dtz: Option<i32>,
    pub precise_dtz: Option<i32>,
}

/// A move, with the FEN and the distances of the position after it. DTM and DTC come only with that metric.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MainlineMove {
    pub uci: String,
    pub san: String,
    pub fen: String,
    pub dtz: Option<i32>,
    pub precise_dtz: Option<i32>,
    pub dtm: Option<i32>,
    pub dtc: Option<i32>,
}

impl Mainline {
    /// Writes the line as a PGN game that starts from this position.
    pub fn to_pgn(&self, start: &Chess) -> String {
        let result = match self.winner {
            Some(Winner::White) => "1-0",
            Some(Winner::Black) => "0-1",
            None => "1/2-1/2",
        };
        let sans: Vec<&str> = self.mainline.iter().map(|step| step.san.as_str()).collect();
        crate::notation::pgn::write::new_game("?", start, &sans, result)
    }
}

/// The line in one go. Where pages may be lacking, a [`MainlineWalk`] saves starting again for each.
pub fn mainline(values: &mut dyn Values, position: &Chess, options: &MainlineOptions) -> Result<Mainline> {
    MainlineWalk::new(position, options).run(values)
}

/// A line that is being worked out. After `Lacking`, [`run`](Self::run) goes on from where it stopped.
#[derive(Clone, Debug)]
pub struct MainlineWalk {
    start: Chess,
    position: Chess,
    moves: Vec<MainlineMove>,
    options: MainlineOptions,
}

impl MainlineWalk {
    pub fn new(position: &Chess, options: &MainlineOptions) -> MainlineWalk {
        MainlineWalk { start: position.clone(), position: position.clone(), moves: Vec::new(), options: *options }
    }

    /// The position that the line starts from.
    pub fn start(&self) -> &Chess {
        &self.start
    }

    pub fn run(&mut self, values: &mut dyn Values) -> Result<Mainline> {
        let MainlineOptions { metric, rule50 } = self.options;
        // Keeping the result alone would never end the game, so DTZ is used in place of WDL.
        let metric = if metric == Metric::Wdl { Metric::Dtz } else { metric };
        let choosing = ProbeOptions { metrics: vec![metric], rule50, partial: false };
        let showing = ProbeOptions { metrics: vec![Metric::Dtz, metric], rule50, partial: false };

        let start = verdict(values, &self.start, &ProbeOptions { metrics: vec![Metric::Dtz], ..choosing })?;
        while start.category != Category::Draw && !(rule50 && self.position.halfmoves() >= FIFTY_MOVES) {
            let choice = Choice::of(values, &self.position, &choosing)?;
            let Some(best) = choice.candidates.first() else { break };
            let shown = verdict(values, &best.after, &showing)?;
            if shown.dtz.is_none() || choice.rank(best).is_none() {
                let message = "The Syzygy files lack a table, or its DTZ file, that the best line passes through.";
                return Err(Error::new(ErrorCode::MissingTable, message));
            }
            if self.moves.len() == MAX_PLIES {
                return Err(Error::new(ErrorCode::CorruptTable, "The best line never ends, so a table is damaged."));
            }
            let LegalMove { uci, san, fen } = LegalMove::new(&self.position, best.play);
            let super::Verdict { dtz, precise_dtz, dtm, dtc, .. } = shown;
            self.moves.push(MainlineMove { uci, san, fen, dtz, precise_dtz, dtm, dtc });
            self.position = best.after.clone();
        }

        Ok(Mainline {
            mainline: self.moves.clone(),
            winner: self.position.is_checkmate().then(|| self.position.turn().fold_wb(Winner::Black, Winner::White)),
            dtz: start.dtz,
            precise_dtz: start.precise_dtz,
        })
    }
}
