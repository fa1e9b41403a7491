//! Looks up results and best moves for games and studies, reading no distance that is not needed.

use crate::answer::{Category, ProbeOptions, Values, move_category, probe, verdict};
use crate::notation::{NamedMove, read_move};
use crate::{Metric, Result};
use shakmaty::{Chess, Move};

pub struct Judge<'a> {
    pub values: &'a mut dyn Values,
    pub rule50: bool,
}

impl Judge<'_> {
    /// The result for the side to move. It is `Unknown` if no table covers the position.
    pub fn position(&mut self, position: &Chess) -> Result<Category> {
        let options = self.options(&[]);
        Ok(verdict(self.values, position, &options)?.category)
    }

    /// The result of a move for the side that plays it.
    pub fn played(&mut self, position: &Chess, played: Move) -> Result<Category> {
        move_category(self.values, position, played, self.rule50)
    }

    /// Every legal move with its result for the side that plays it, best first by these distances.
    pub fn moves(&mut self, position: &Chess, metrics: &[Metric]) -> Result<Vec<(Move, Category)>> {
        let options = self.options(metrics);
        let moves = probe(self.values, position, &options)?.moves.into_iter();
        Ok(moves.filter_map(|answer| Some((read_move(position, &answer.uci).ok()?, answer.outcome))).collect())
    }

    pub fn best_move(&mut self, position: &Chess, metrics: &[Metric]) -> Result<Option<NamedMove>> {
        Ok(self.moves(position, metrics)?.first().map(|&(best, _)| NamedMove::new(position, best)))
    }

    fn options(&self, metrics: &[Metric]) -> ProbeOptions {
        ProbeOptions { metrics: metrics.to_vec(), rule50: self.rule50, partial: true }
    }
}
