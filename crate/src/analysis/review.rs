//! Finds the moves of a game that changed its result.

use super::judge::{Judge, tables_to_judge};
use super::pgn::{Game, Line, notation, write};
use super::{GameError, NamedMove, Outcome, Pgn, PgnTag, Side, distinct, fen};
use crate::{Ending, ErrorCode, Metric, Prober, Result, TableId};
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Position};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct ReviewOptions {
    /// On unless `false`.
    pub rule50: Option<bool>,
    /// Positions with more men are passed over. 5 unless given; 6 takes in the endings with facing pawns.
    pub men: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GameReview {
    /// Counted from 1, broken games included.
    pub number: usize,
    pub title: String,
    pub tags: Vec<PgnTag>,
    /// Why the game could not be reviewed. It then has no positions and no mistakes.
    pub error: Option<GameError>,
    /// Every position of the main line that the tables cover.
    pub positions: Vec<ReviewedPosition>,
    pub mistakes: Vec<Mistake>,
    /// The game with its mistakes marked. Those of all the games, joined as they are, make a file.
    pub pgn: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ReviewedPosition {
    /// How many plies of the PGN lead here.
    pub ply: usize,
    pub fen: String,
    /// The move that led here, like `41... Kd7`.
    pub r#move: Option<String>,
    pub uci: Option<String>,
    /// For White, with the game's clock.
    pub result: Outcome,
    /// For the side to move; 0 in a draw and when mated.
    pub dtz: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Mistake {
    /// The `ply` of the position in which it was made.
    pub ply: usize,
    pub fen: String,
    pub side: Side,
    /// Like `41... Kd7`.
    pub r#move: String,
    pub san: String,
    pub uci: String,
    /// For the side that moved.
    pub before: Outcome,
    pub after: Outcome,
    /// A move that would have kept the result.
    pub best: NamedMove,
}

impl ReviewOptions {
    fn covers(&self, position: &Chess) -> bool {
        position.board().occupied().count() <= self.men.unwrap_or(5) as usize && Ending::of(position).is_ok()
    }
}

impl Pgn {
    /// The tables that annotating every game may read, in the order in which the games reach them.
    pub fn needs(&self, options: &ReviewOptions) -> Vec<TableId> {
        let (mut seen, mut tables) = (BTreeSet::new(), Vec::new());
        for line in self.games().filter_map(|game| game.line().ok()) {
            for position in line.positions.iter().filter(|position| options.covers(position)) {
                tables.extend(tables_to_judge(position).filter(|&table| seen.insert(table)).flat_map(TableId::needs));
            }
        }
        distinct(tables)
    }

    /// Reviews one game, counted from 0. A broken game is a review with an `error`; this fails only for want of
    /// tables. On `Lacking` the prober has noted the pages of the whole game, so a few rounds are enough.
    pub fn annotate(&self, index: usize, prober: &mut Prober, options: &ReviewOptions) -> Result<GameReview> {
        let game = self.game(index)?;
        let mut review = GameReview {
            number: game.number,
            title: game.title(),
            tags: game.tags.clone(),
            error: None,
            positions: Vec::new(),
            mistakes: Vec::new(),
            pgn: String::new(),
        };
        match game.line() {
            Ok(line) => review.fill(&game, &line, &mut Judge { prober, rule50: options.rule50 != Some(false) }, options)?,
            Err(error) => (review.error, review.pgn) = (Some(error), write::unchanged(&game)),
        }
        Ok(review)
    }
}

impl GameReview {
    fn fill(&mut self, game: &Game, line: &Line, judge: &mut Judge, options: &ReviewOptions) -> Result<()> {
        let mut lacking = Ok(());
        for ply in (0..line.positions.len()).filter(|&ply| options.covers(&line.positions[ply])) {
            match self.add_ply(line, ply, judge) {
                Err(error) if error.code == ErrorCode::Lacking => lacking = Err(error),
                other => other?,
            }
        }
        lacking?;
        let remarks: Vec<_> = self.mistakes.iter().map(Mistake::remark).collect();
        self.pgn = write::with_remarks(game, line, &remarks);
        Ok(())
    }

    fn add_ply(&mut self, line: &Line, ply: usize, judge: &mut Judge) -> Result<()> {
        let position = &line.positions[ply];
        let named = |ply: usize| {
            let name = NamedMove::new(&line.positions[ply], line.moves[ply]);
            (notation::numbered(notation::ply(&line.positions[ply]), &name.san), name)
        };
        let before = judge.position(position)?;
        let (r#move, uci) = ply.checked_sub(1).map(named).map(|(numbered, name)| (numbered, name.uci)).unzip();
        let result = if position.turn() == Color::White { before } else { before.reversed() };
        let dtz = judge.prober.distance(position, Metric::Dtz)?;
        self.positions.push(ReviewedPosition { ply, fen: fen(position), r#move, uci, result, dtz });

        let Some(&played) = line.moves.get(ply) else { return Ok(()) };
        let after = judge.played(position, played)?;
        if after.scored() < before.scored()
            && let Some(best) = judge.best_move(position)?
        {
            let (r#move, NamedMove { san, uci }) = named(ply);
            let (fen, side, best) = (fen(position), position.turn().into(), NamedMove::new(position, best));
            self.mistakes.push(Mistake { ply, fen, side, r#move, san, uci, before, after, best });
        }
        Ok(())
    }
}

impl Mistake {
    fn remark(&self) -> write::Remark {
        let change = match (self.before, self.after) {
            (Outcome::Win, Outcome::Loss) => "Turns a win into a loss.",
            (Outcome::Win, Outcome::CursedWin) => "Too slow: now it is drawn by the 50-move rule.",
            (Outcome::Win, _) => "Turns a win into a draw.",
            _ => "Turns a draw into a loss.",
        };
        let kept = match self.before {
            Outcome::Win => "wins",
            Outcome::BlessedLoss => "draws by the 50-move rule",
            _ => "draws",
        };
        write::Remark { index: self.ply, comment: format!("{change} {} {kept}.", self.best.san), better: self.best.san.clone() }
    }
}
