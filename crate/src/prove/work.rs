//! Where the work on a question has gone. A position that stays open shows here what it was spent on.

use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::Color;

use super::game::Game;
use crate::Wdl;
use crate::chess::{Man, Placement};
use crate::slices::SliceId;

/// What one game has solved with one set of pieces.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Work {
    /// The claim that the game tries, such as `White wins`.
    pub game: String,
    /// The men other than pawns, such as `KQ(R)vKR`. Those in brackets are held still.
    pub pieces: String,
    /// A slice that is solved twice counts twice.
    pub slices: usize,
    pub rows: usize,
}

/// The slices that a game has solved and their rows, by their pieces.
#[derive(Default)]
pub struct Counts(BTreeMap<Placement, (usize, usize)>);

impl Counts {
    pub fn add(&mut self, slice: &SliceId, rows: usize) {
        let count = self.0.entry(slice.men().pieces()).or_default();
        *count = (count.0 + 1, count.1 + rows);
    }

    pub fn rows(&self) -> usize {
        self.0.values().map(|&(_, rows)| rows).sum()
    }

    pub fn of(&self, game: &Game) -> impl Iterator<Item = Work> {
        let claim = match game.goal.least {
            Wdl::Win => "wins",
            Wdl::CursedWin => "mates in the end",
            Wdl::Draw => "draws",
            Wdl::BlessedLoss | Wdl::Loss => "lasts 50 moves",
        };
        let game = format!("{} {claim}", game.goal.prover.fold_wb("White", "Black"));
        self.0.iter().map(move |(pieces, &(slices, rows))| Work {
            game: game.clone(),
            pieces: name(pieces),
            slices,
            rows,
        })
    }
}

fn name(pieces: &Placement) -> String {
    let letter = |man: &Man| match man.kind().role().upper_char() {
        letter if man.kind().is_held() => format!("({letter})"),
        letter => letter.into(),
    };
    let side = |color| pieces.men().iter().filter(|man| man.color() == color).map(letter).collect::<String>();
    format!("K{}vK{}", side(Color::White), side(Color::Black))
}
