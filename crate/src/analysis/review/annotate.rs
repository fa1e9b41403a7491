//! The short review, from tables alone: each move that changed the result, and one move that would have kept it.

use super::course::{Course, ReviewedPosition, Turn};
use super::evidence::{Evidence, ReviewOptions};
use super::wording;
use crate::analysis::distinct;
use crate::answer::{Category, Side, Values};
use crate::chess::after;
use crate::notation::pgn::write::{self, Remark};
use crate::notation::{GameError, NamedMove, Pgn, PgnTag, write_fen};
use crate::probe::gather;
use crate::{Ending, Metric, Result, TableId};
use serde::Serialize;
use shakmaty::{Chess, Position};
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GameReview {
    /// The game's place in the file, counted from 1, broken games included.
    pub number: usize,
    pub title: String,
    pub tags: Vec<PgnTag>,
    /// Why the game could not be read to its end. The moves before the fault are still reviewed.
    pub error: Option<GameError>,
    /// Every position of the main line that the tables cover.
    pub positions: Vec<ReviewedPosition>,
    pub mistakes: Vec<Mistake>,
    /// The game with its mistakes marked, and the text around it. Those of all the games, joined, make the file.
    pub pgn: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Mistake {
    /// The `ply` of the position in which it was made.
    pub ply: usize,
    pub fen: String,
    pub side: Side,
    /// The move with its number, like `41... Kd7`.
    pub r#move: String,
    pub san: String,
    pub uci: String,
    /// The result for the side that moved, before the move and after it.
    pub before: Category,
    pub after: Category,
    /// A move that would have kept the result.
    pub best: NamedMove,
}

impl Pgn {
    /// The tables that annotating every game may read, in the order in which the games reach them.
    pub fn needs(&self, options: &ReviewOptions) -> Vec<TableId> {
        let (mut seen, mut tables) = (BTreeSet::new(), Vec::new());
        for movetext in self.games().filter_map(|game| game.movetext().ok()) {
            for position in movetext.line.positions.iter().filter(|position| options.admits(position)) {
                let unseen = tables_to_judge(position).into_iter().filter(|&table| seen.insert(table));
                tables.extend(unseen.flat_map(TableId::needs));
            }
        }
        distinct(tables)
    }

    /// Reviews one game, counted from 0. A broken game gives a review with an `error`, so this fails only for want of
    /// tables. On `Lacking` the prober has noted the pages of the whole game, so a few rounds are enough.
    pub fn annotate(&self, index: usize, values: &mut dyn Values, options: &ReviewOptions) -> Result<GameReview> {
        let game = self.game(index)?;
        let (mut positions, mut mistakes) = (Vec::new(), Vec::new());
        let (error, pgn) = match game.movetext() {
            Err(error) => (Some(error), write::unchanged(&game)),
            Ok(movetext) => {
                let evidence = &mut Evidence::new(values, options, None);
                let course = Course::of(&movetext.line, game.result_of(&movetext), evidence)?;
                positions = gather(course.known().map(|ply| course.position(ply, evidence)))?;
                let found = gather(course.turns.iter().map(|turn| mistake(&course, turn, evidence)))?;
                let remarks: Vec<Remark>;
                (mistakes, remarks) = found.into_iter().flatten().unzip();
                (movetext.error.clone(), write::with_remarks(&game, &movetext, &remarks))
            }
        };
        Ok(GameReview { number: game.number, title: game.title(), tags: game.tags, error, positions, mistakes, pgn })
    }
}

fn mistake(course: &Course, turn: &Turn, evidence: &mut Evidence) -> Result<Option<(Mistake, Remark)>> {
    let &Turn { ply, before, after, .. } = turn;
    let position = &course.line.positions[ply];
    let best = match turn.avoids_repetition {
        Some(play) => Some(NamedMove::new(position, play)),
        None => evidence.judge.best_move(position, &[])?,
    };
    Ok(best.map(|best| {
        let comment = wording::comment(turn, Some(&best.san));
        let remark =
            Remark { ply: ply + 1, glyph: Some(write::MISTAKE), comment, variations: vec![vec![best.san.clone()]] };
        let (r#move, NamedMove { san, uci }) = course.named(ply);
        let (fen, side) = (write_fen(position), position.turn().into());
        (Mistake { ply, fen, side, r#move, san, uci, before, after, best }, remark)
    }))
}

/// The tables of a position and its moves. After a capture or a pawn move the clock is zero, so WDL is enough.
fn tables_to_judge(position: &Chess) -> Vec<TableId> {
    let table = |position: &Chess, metric| {
        let ending = Ending::of(position).ok().filter(|_| !position.is_insufficient_material());
        ending.map(|ending| ending.table(metric))
    };
    let Some(own) = table(position, Metric::Dtz) else { return Vec::new() };
    let exits = position.legal_moves().into_iter().filter(|exit| exit.is_zeroing() || position.castles().any());
    let metric = |exit: shakmaty::Move| if exit.is_zeroing() { Metric::Wdl } else { Metric::Dtz };
    [own].into_iter().chain(exits.filter_map(|exit| table(&after(position, exit), metric(exit)))).collect()
}
