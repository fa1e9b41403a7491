//! Results and best moves in a real game, reading no distance that the clock does not need.

use super::NamedMove;
use crate::Result;
use crate::answer::{Category, ProbeOptions, Source, move_category, probe, verdict};
use shakmaty::{Chess, Move};

pub struct Judge<'a> {
    pub source: &'a mut dyn Source,
    pub rule50: bool,
}

impl Judge<'_> {
    /// For the side to move; `Unknown` if no table covers the position.
    pub fn position(&mut self, position: &Chess) -> Result<Category> {
        let options = self.options();
        Ok(verdict(self.source, position, &options)?.category)
    }

    /// For the side that plays it.
    pub fn played(&mut self, position: &Chess, played: Move) -> Result<Category> {
        move_category(self.source, position, played, self.rule50)
    }

    pub fn best_move(&mut self, position: &Chess) -> Result<Option<NamedMove>> {
        let options = self.options();
        let best = probe(self.source, position, &options)?.moves.into_iter().next();
        Ok(best.map(|best| NamedMove { san: best.san, uci: best.uci }))
    }

    fn options(&self) -> ProbeOptions {
        ProbeOptions { metrics: Vec::new(), rule50: self.rule50, partial: true }
    }
}
