//! Checks an endgame study: that its aim holds, and that its main line is the only way.

mod duals;
mod report;

pub use report::{Aim, Alternative, AlternativeKind, Refutation, StudyMove, StudyReport};

use super::judge::Judge;
use super::pgn::{Game, Line, notation};
use super::{NamedMove, Pgn, distinct, tables_for_moves};
use crate::answer::{Category, write_fen};
use crate::{Ending, Error, ErrorCode, Metric, Prober, Result, Shelf, TableId};
use serde::Deserialize;
use shakmaty::{Chess, Color, Move, Position};

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct StudyOptions {
    /// Unless given, it is read from the Stipulation tag or the result, or else from the position.
    pub aim: Option<Aim>,
    /// Off unless `true`.
    pub rule50: bool,
}

pub struct Study {
    title: String,
    line: Line,
    /// The first ply from which the tables cover the rest of the line.
    first: usize,
    side: Color,
    aim: Option<Aim>,
    rule50: bool,
}

/// One run over a study.
struct Check<'a> {
    study: &'a Study,
    shelf: &'a Shelf,
    judge: Judge<'a>,
    aim: Aim,
    /// The endings of the main line. The shelf has the tables for their moves, and for no others.
    endings: Vec<Ending>,
}

impl Study {
    /// Each move with alternatives costs a solve, so the length of the main line is bounded.
    pub const MAX_PLIES: usize = 600;

    /// Reads one game of a file, counted from 0, as a study.
    pub fn new(pgn: &Pgn, index: usize, options: &StudyOptions) -> Result<Study> {
        let game = pgn.game(index)?;
        let invalid = |error: super::GameError| Error::new(ErrorCode::InvalidPgn, error.message);
        let line = game.line().map_err(invalid)?;
        if line.moves.is_empty() {
            return Err(invalid(
                game.error(None, "a study needs its solution as the main line, and this has no moves."),
            ));
        } else if line.moves.len() > Study::MAX_PLIES {
            return Err(invalid(game.error(None, &format!("a study may have at most {} plies.", Study::MAX_PLIES))));
        }
        Ending::of(&line.positions[line.moves.len()])?;
        let first = line.positions.iter().rposition(|position| Ending::of(position).is_err()).map_or(0, |ply| ply + 1);
        let side = Color::from_white(game.result() != "0-1");
        let aim = options.aim.or_else(|| stated_aim(&game));
        Ok(Study { title: game.title(), line, first, side, aim, rule50: options.rule50 })
    }

    /// The tables that the shelf must hold.
    pub fn needs(&self) -> Vec<TableId> {
        let tables = distinct(self.endings().map(|ending| ending.table(Metric::Dtz)).collect());
        distinct(tables.into_iter().flat_map(tables_for_moves).collect())
    }

    fn endings(&self) -> impl Iterator<Item = Ending> {
        self.line.positions.iter().filter_map(|position| Ending::of(position).ok()).filter(|ending| ending.men() > 2)
    }

    /// `progress` is told the fraction of the main line that is done.
    pub fn check(&self, shelf: &Shelf, progress: &dyn Fn(f32)) -> Result<StudyReport> {
        let mut prober = Prober::over(shelf);
        let mut judge = Judge { source: &mut prober, rule50: self.rule50 };
        let start = &self.line.positions[self.first];
        let outcome = judge.position(start)?;
        let outcome = if start.turn() == self.side { outcome } else { -outcome };
        let aim = self.aim.unwrap_or(if outcome == Category::Win { Aim::Win } else { Aim::Draw });
        let mut check = Check { study: self, shelf, judge, aim, endings: self.endings().collect() };
        let mut report = StudyReport {
            title: self.title.clone(),
            fen: write_fen(&self.line.positions[0]),
            aim,
            side: self.side.into(),
            sound: None,
            holds: check.meets_aim(outcome),
            unchecked_plies: self.first,
            summary: String::new(),
            refutation: None,
            moves: Vec::new(),
        };
        if !report.holds && start.turn() != self.side {
            report.refutation = Some(check.refutation(self.first)?);
        }
        for ply in (self.first..self.line.moves.len()).filter(|&ply| self.line.positions[ply].turn() == self.side) {
            if report.refutation.is_some() {
                break;
            }
            progress(ply as f32 / self.line.moves.len() as f32);
            let step = check.step(ply)?;
            if !step.works {
                (report.holds, report.refutation) = (false, Some(check.refutation(ply + 1)?));
            }
            report.moves.push(step);
        }
        report.conclude();
        Ok(report)
    }
}

impl Check<'_> {
    fn meets_aim(&self, outcome: Category) -> bool {
        if self.aim == Aim::Win { outcome == Category::Win } else { outcome != Category::Loss }
    }

    fn keeps_aim(&mut self, position: &Chess, candidate: Move) -> Result<bool> {
        let outcome = self.judge.played(position, candidate)?;
        Ok(self.meets_aim(outcome))
    }

    fn step(&mut self, ply: usize) -> Result<StudyMove> {
        let (position, played) = (&self.study.line.positions[ply], self.study.line.moves[ply]);
        let mut others = Vec::new();
        for candidate in position.legal_moves() {
            if candidate != played && self.keeps_aim(position, candidate)? {
                others.push(candidate);
            }
        }
        let alternatives = self.classify(ply, &others)?.into_iter().zip(others).map(|(kind, other)| {
            let NamedMove { san, uci } = NamedMove::new(position, other);
            Alternative { san, uci, kind }
        });
        let NamedMove { san, uci } = NamedMove::new(position, played);
        let (r#move, works) = (notation::numbered(notation::ply(position), &san), self.keeps_aim(position, played)?);
        Ok(StudyMove { ply, fen: write_fen(position), r#move, san, uci, works, alternatives: alternatives.collect() })
    }

    fn refutation(&mut self, ply: usize) -> Result<Refutation> {
        let position = &self.study.line.positions[ply];
        Ok(Refutation { ply, fen: write_fen(position), defence: self.judge.best_move(position)? })
    }
}

fn stated_aim(game: &Game) -> Option<Aim> {
    let stipulation = game.tag("Stipulation").unwrap_or("").to_ascii_lowercase();
    match game.result() {
        _ if stipulation.starts_with('+') || stipulation.contains("win") => Some(Aim::Win),
        _ if stipulation.starts_with('=') || stipulation.contains("draw") => Some(Aim::Draw),
        "1-0" | "0-1" => Some(Aim::Win),
        "1/2-1/2" => Some(Aim::Draw),
        _ => None,
    }
}
