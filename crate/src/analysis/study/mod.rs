//! Checks an endgame study: that its aim holds, and that its main line is the only way.

mod detours;
mod duals;
mod report;
mod stipulation;

pub use report::{Aim, Alternative, AlternativeKind, Refutation, StudyMove, StudyReport};
pub use stipulation::Stipulation;

use self::detours::StudyTables;
use self::duals::Duals;
use super::judge::Judge;
use super::{distinct, tables_for_moves};
use crate::answer::{Category, Side};
use crate::chess::after;
use crate::error::quoted;
use crate::notation::{self, Game, GameError, NamedMove, pgn::Line, write_fen};
use crate::{Ending, Error, ErrorCode, Metric, Prober, Result, TableFiles, TableId};
use serde::Deserialize;
use shakmaty::{Chess, Color, Move, Position};

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct StudyOptions {
    /// Unless it is given, it is read from the Stipulation tag or the result, or else from the position.
    pub aim: Option<Aim>,
    /// The 50-move rule does not apply to studies unless this is `true`.
    pub rule50: bool,
}

pub struct Study {
    title: String,
    line: Line,
    /// The first ply from which the tables cover the rest of the line.
    first: usize,
    /// The solver and the aim, as far as they were stated. The rest is worked out from the position.
    side: Option<Color>,
    aim: Option<Aim>,
    mate_in: Option<u32>,
    rule50: bool,
}

/// One run over a study.
struct Check<'a> {
    study: &'a Study,
    judge: Judge<'a>,
    side: Color,
    aim: Aim,
    duals: Duals<'a>,
}

impl Study {
    /// Each move with alternatives costs a solve, so the length of the main line is bounded.
    pub const MAX_PLIES: usize = 600;

    /// Reads a game as a study, with what the caller knows of its stipulation.
    pub fn new(game: &Game, options: &StudyOptions, given: &Stipulation) -> Result<Study> {
        let invalid = |error: GameError| Error::new(ErrorCode::InvalidPgn, error.message);
        let refuse = |reason: &str| Err(invalid(game.error(None, reason)));
        let line = game.line().map_err(invalid)?;
        if line.moves.is_empty() {
            return refuse("a study needs its solution as the main line, and this has no moves.");
        } else if line.moves.len() > Study::MAX_PLIES {
            return refuse(&format!("a study may have at most {} plies.", Study::MAX_PLIES));
        } else if !Game::is_standard(&line.positions[0]) {
            return refuse("the tables do not cover the castling of Chess960.");
        }
        Ending::of(&line.positions[line.moves.len()])?;
        let first = line.positions.iter().rposition(|position| Ending::of(position).is_err()).map_or(0, |ply| ply + 1);

        let given_aim = given.mate_in.map(|_| Aim::Win).or(options.aim);
        let (tagged_aim, tagged) = game.tag("Stipulation").and_then(stipulation::read).unzip();
        if let (Some(tag), None, None) = (game.tag("Stipulation"), tagged_aim, given_aim) {
            let known = "A study is to win (+), to draw (=), or to mate in so many moves (#2).";
            return refuse(&format!("the stipulation {} is not understood. {known}", quoted(tag)));
        }
        let (result_aim, winner) = match game.result() {
            "*" => (None, None),
            "1/2-1/2" => (Some(Aim::Draw), None),
            result => (Some(Aim::Win), Some(Color::from_white(result == "1-0"))),
        };
        let tagged = tagged.unwrap_or_default();
        let side = given.side.or(tagged.side).map(|side| Color::from_white(side == Side::White)).or(winner);
        let mate_in = given.mate_in.or(tagged.mate_in.filter(|_| options.aim.is_none()));
        let aim = given_aim.or(tagged_aim).or(result_aim);
        Ok(Study { title: game.title(), line, first, side, aim, mate_in, rule50: options.rule50 })
    }

    /// The tables that [`check`](Self::check) reads.
    pub fn needs(&self) -> Vec<TableId> {
        let tables = self.endings().flat_map(|ending| {
            [Some(Metric::Dtz), self.mate_in.map(|_| Metric::Dtm)]
                .into_iter()
                .flatten()
                .map(move |metric| ending.table(metric))
        });
        distinct(distinct(tables.collect()).into_iter().flat_map(tables_for_moves).collect())
    }

    fn endings(&self) -> impl Iterator<Item = Ending> {
        self.line.positions.iter().filter_map(|position| Ending::of(position).ok()).filter(|ending| ending.men() > 2)
    }

    /// The plies of the main line at which this side moves, as far as the tables cover them.
    fn plies_of(&self, side: Color) -> impl Iterator<Item = usize> {
        (self.first..self.line.moves.len()).filter(move |&ply| self.line.positions[ply].turn() == side)
    }

    /// The last ply at which a mate is in time. That is ply 2n - 1, or one later if the defender moves first.
    fn ply_of_mate(&self, solver: Color) -> Option<u32> {
        Some(self.mate_in?.saturating_mul(2).saturating_sub(u32::from(self.line.positions[0].turn() == solver)))
    }

    /// The result of the first position that the tables cover, for one side.
    fn outcome(&self, judge: &mut Judge, side: Color) -> Result<Category> {
        let start = &self.line.positions[self.first];
        judge.position(start).map(|outcome| if start.turn() == side { outcome } else { -outcome })
    }

    /// Works out whose study it is. By custom it is White's, even if Black moves first. It is Black's if Black moves
    /// first and wins, or if it is a draw in which only Black ever has a move that loses.
    fn solver(&self, judge: &mut Judge) -> Result<Color> {
        if self.line.positions[0].turn() == Color::White {
            return Ok(Color::White);
        }
        let outcome = self.outcome(judge, Color::Black)?;
        let mut can_lose = |side| -> Result<bool> {
            for ply in self.plies_of(side) {
                if judge.moves(&self.line.positions[ply], &[])?.iter().any(|(_, outcome)| *outcome == Category::Loss) {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        Ok(Color::from_black(match (outcome, self.aim) {
            (Category::Win, aim) => aim != Some(Aim::Draw),
            (Category::Loss, _) | (_, Some(Aim::Win)) => false,
            _ => can_lose(Color::Black)? && !can_lose(Color::White)?,
        }))
    }

    /// Checks the study. `progress` is told the fraction of the main line that is done.
    pub fn check(&self, tables: &TableFiles, progress: &dyn Fn(f32)) -> Result<StudyReport> {
        let mut prober = Prober::over(tables);
        let mut judge = Judge { values: &mut prober, rule50: self.rule50 };
        let side = self.side.map_or_else(|| self.solver(&mut judge), Ok)?;
        let outcome = self.outcome(&mut judge, side)?;
        let aim = self.aim.unwrap_or(if outcome == Category::Win { Aim::Win } else { Aim::Draw });
        let tables = StudyTables::new(tables, &self.needs());
        let mut check = Check { study: self, judge, side, aim, duals: Duals::new(self, side, aim, &tables) };
        let start = &self.line.positions[self.first];
        let mut report = StudyReport {
            title: self.title.clone(),
            fen: write_fen(&self.line.positions[0]),
            aim,
            side: side.into(),
            sound: None,
            holds: check.meets_aim(outcome) && check.mates_in_time(start, self.first)?,
            unchecked_plies: self.first,
            summary: String::new(),
            refutation: None,
            moves: Vec::new(),
        };
        if !report.holds && start.turn() != side {
            report.refutation = Some(check.refutation(self.first)?);
        }
        for ply in self.plies_of(side) {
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
        report.conclude(self.mate_in);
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

    /// Whether a won position at this ply is mate within the stipulated number of moves, if there is such a number.
    fn mates_in_time(&mut self, position: &Chess, ply: usize) -> Result<bool> {
        let Some(last_ply) = self.study.ply_of_mate(self.side) else { return Ok(true) };
        let dtm = if position.is_checkmate() {
            Some(0)
        } else {
            self.judge.values.distance(position, Metric::Dtm)?.map(|dtm| dtm.plies)
        };
        Ok(dtm.is_some_and(|dtm| ply as u32 + dtm.unsigned_abs() <= last_ply))
    }

    /// Whether a move, in place of the main line's at this ply, meets the whole stipulation.
    fn works(&mut self, ply: usize, candidate: Move) -> Result<bool> {
        let position = &self.study.line.positions[ply];
        Ok(self.keeps_aim(position, candidate)? && self.mates_in_time(&after(position, candidate), ply + 1)?)
    }

    fn step(&mut self, ply: usize) -> Result<StudyMove> {
        let (position, played) = (&self.study.line.positions[ply], self.study.line.moves[ply]);
        let mut others = Vec::new();
        for candidate in position.legal_moves() {
            if candidate != played && self.works(ply, candidate)? {
                others.push(candidate);
            }
        }
        let alternatives = self.duals.classify(ply, &others)?.into_iter().zip(others).map(|(kind, other)| {
            let NamedMove { san, uci } = NamedMove::new(position, other);
            Alternative { san, uci, kind }
        });
        let NamedMove { san, uci } = NamedMove::new(position, played);
        let (r#move, works) = (notation::numbered(notation::ply(position), &san), self.works(ply, played)?);
        Ok(StudyMove { ply, fen: write_fen(position), r#move, san, uci, works, alternatives: alternatives.collect() })
    }

    fn refutation(&mut self, ply: usize) -> Result<Refutation> {
        let position = &self.study.line.positions[ply];
        let metrics: &[Metric] = if self.study.mate_in.is_some() { &[Metric::Dtm] } else { &[] };
        Ok(Refutation { ply, fen: write_fen(position), defence: self.judge.best_move(position, metrics)? })
    }
}
