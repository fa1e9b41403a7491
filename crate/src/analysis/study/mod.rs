//! Checks an endgame study: that its aim holds, and that its main line is the only way.

mod check;
mod mates;
mod report;
mod stipulation;

pub use report::{Aim, Alternative, AlternativeKind, Refutation, StudyMove, StudyReport};
pub use stipulation::Stipulation;

use super::{Inquiry, Proof, Purpose, distinct, tables_for_moves};
use crate::answer::{Side, Values, solve};
use crate::error::quoted;
use crate::notation::pgn::{Item, Line};
use crate::notation::{GameError, PgnGame};
use crate::prove::Prover;
use crate::{Ending, Error, ErrorCode, Metric, Prober, Result, TableFiles, TableId};
use serde::Deserialize;
use shakmaty::Color;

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
    /// The solver and the aim, as far as they were stated. The rest is worked out from the position.
    side: Option<Color>,
    aim: Option<Aim>,
    mate_in: Option<u32>,
    rule50: bool,
}

impl Study {
    /// Each move with alternatives costs a solve, so the length of the main line is bounded.
    pub const MAX_PLIES: usize = 600;

    /// Reads a game as a study, with what the caller knows of its stipulation.
    pub fn new(game: &PgnGame, options: &StudyOptions, given: &Stipulation) -> Result<Study> {
        let invalid = |error: GameError| Error::new(ErrorCode::InvalidPgn, error.message);
        let refuse = |reason: &str| Err(invalid(game.error(None, reason)));
        let line = game.line().map_err(invalid)?;
        if line.moves.is_empty() {
            return refuse("a study needs its solution as the main line, and this has no moves.");
        } else if line.moves.len() > Study::MAX_PLIES {
            return refuse(&format!("a study may have at most {} plies.", Study::MAX_PLIES));
        } else if !PgnGame::is_standard(&line.positions[0]) {
            return refuse("the tables do not cover the castling of Chess960.");
        }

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
        let tagged = tagged.or_else(|| announced_mate(game).filter(|_| result_aim != Some(Aim::Draw)));
        let tagged = tagged.unwrap_or_default();
        let side = given.side.or(tagged.side).map(|side| Color::from_white(side == Side::White)).or(winner);
        let mate_in = given.mate_in.or(tagged.mate_in.filter(|_| options.aim.is_none()));
        let aim = given_aim.or(tagged_aim).or(mate_in.map(|_| Aim::Win)).or(result_aim);
        Ok(Study { title: game.title(), line, side, aim, mate_in, rule50: options.rule50 })
    }

    /// The tables that save [`check`](Self::check) the most work.
    pub fn needs(&self) -> Vec<TableId> {
        let endings = self.line.positions.iter().filter_map(|position| Ending::of(position).ok());
        let metric = if self.mate_in.is_some() { Metric::Dtm } else { Metric::Dtz };
        let tables = endings.filter(|ending| ending.men() > 2).map(|ending| ending.table(metric));
        distinct(distinct(tables.collect()).into_iter().flat_map(tables_for_moves).collect())
    }

    /// What these proofs show of the study, and the inquiries that would show more. The report is sound whether or not
    /// those are answered. `values` only shorten the search for a mate, and may be [`NoTables`](crate::answer::NoTables).
    pub fn report(&self, values: &mut dyn Values, proofs: &[Proof]) -> Result<(StudyReport, Vec<Inquiry>)> {
        check::report(self, values, proofs)
    }

    /// Checks the study with no limit of time. `progress` is told the share of the open inquiries that is answered.
    pub fn check(&self, tables: &TableFiles, progress: &dyn Fn(f32)) -> Result<StudyReport> {
        let (mut prober, mut prover, mut proofs) = (Prober::over(tables), Prover::new(tables.clone()), Vec::new());
        loop {
            let (report, mut inquiries) = self.report(&mut prober, &proofs)?;
            inquiries.retain(|inquiry| inquiry.purpose != Purpose::Distances);
            if inquiries.is_empty() {
                return Ok(report);
            }
            let count = proofs.len() + inquiries.len();
            for inquiry in inquiries {
                progress(proofs.len() as f32 / count as f32);
                let (position, options) = inquiry.to_solve(self.rule50)?;
                proofs.push(Proof { solution: solve(&mut prover, &position, &options, &|| false)?, inquiry });
            }
        }
    }
}

/// The mate in so many moves that a comment before the first move announces.
fn announced_mate(game: &PgnGame) -> Option<Stipulation> {
    let movetext = game.movetext().ok()?;
    let mut first_items = movetext.items.iter().take_while(|item| !matches!(item, Item::Played(_)));
    first_items.find_map(|item| match item {
        Item::Comment(text) | Item::Note(text) => stipulation::announced_in(text),
        _ => None,
    })
}
