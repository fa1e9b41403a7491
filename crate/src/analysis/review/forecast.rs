//! What the forward search expects of each position of a game. It only says where to look, and enters no result.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Position};

use crate::chess::has_only_pawns;
use crate::notation::PgnGame;
use crate::search::{MATE, PAWN, Score, Search, Surroundings};

/// A position with more men than this is no endgame unless they are pawns, and the solver is not asked about it.
const MOST_MEN_TO_SOLVE: usize = 12;

/// Each position gets a glance of so many nodes, and a closer look unless that shows a rout.
const GLANCE: usize = 300;
const CLOSER_LOOK: usize = 4000;
const ROUT: Score = 8 * PAWN;
const REMEMBERED: usize = 1 << 15;

/// With this score a win is as likely as not, and each `SPREAD` more makes the odds e times as good.
const EVEN_CHANCE: Score = 170;
const SPREAD: Score = 70;

/// White's score in each position of the main line. There is none for a position that is not to be solved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Forecast(Vec<Option<i32>>);

impl PgnGame<'_> {
    /// Searches each position of the ending for a moment.
    pub fn forecast(&self) -> Forecast {
        let positions = self.movetext().map_or(Vec::new(), |movetext| movetext.line.positions);
        let is_ending = |position: &Chess| {
            (position.board().occupied().count() <= MOST_MEN_TO_SOLVE || has_only_pawns(position))
                && PgnGame::is_standard(position)
        };
        let mut scores = vec![None; positions.len()];
        let mut search = None;
        // Going backwards, the search remembers what the game has led to, and so sees further than it could alone.
        for (ply, position) in positions.iter().enumerate().rev().take_while(|(_, position)| is_ending(position)) {
            let search = search.get_or_insert_with(|| Search::new(REMEMBERED));
            let mut look = |nodes| search.look(position, 1 - MATE, nodes, Surroundings::NONE).0;
            let score = Some(look(GLANCE)).filter(|score| score.abs() >= ROUT).unwrap_or_else(|| look(CLOSER_LOOK));
            let sign = position.turn().fold_wb(1, -1);
            let by_the_game = scores.get(ply + 1).copied().flatten().map_or(-MATE, |later: Score| sign * later);
            scores[ply] = Some(sign * score.max(by_the_game));
        }
        Forecast(scores)
    }
}

impl Forecast {
    /// How likely this side is to have a win at a ply, from 0 to 1.
    pub(super) fn chance(&self, ply: usize, side: Color) -> Option<f32> {
        let score = (*self.0.get(ply)?)? * side.fold_wb(1, -1);
        Some(1.0 / (1.0 + ((EVEN_CHANCE - score) as f32 / SPREAD as f32).exp()))
    }
}
