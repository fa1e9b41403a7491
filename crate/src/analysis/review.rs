//! Finds the moves of a game that changed its result.

use super::judge::Judge;
use super::pgn::{Game, Line, notation, write};
use super::{GameError, NamedMove, Pgn, PgnTag, distinct};
use crate::answer::{Category, Side, Source, after, write_fen};
use crate::{Ending, ErrorCode, Metric, Result, TableId};
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Position};
use std::{collections::BTreeSet, ops::RangeInclusive};

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct ReviewOptions {
    /// On unless `false`.
    pub rule50: Option<bool>,
    /// Positions with more men are passed over. 5 unless given; more takes in the six-man endings
    /// with facing pawns, and what Syzygy files cover.
    pub men: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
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
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct ReviewedPosition {
    /// How many plies of the PGN lead here.
    pub ply: usize,
    pub fen: String,
    /// The move that led here, like `41... Kd7`.
    pub r#move: Option<String>,
    pub uci: Option<String>,
    /// For White, with the game's clock.
    pub result: Category,
    /// For the side to move; 0 in a draw and when mated.
    pub dtz: Option<i32>,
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
    pub before: Category,
    pub after: Category,
    /// A move that would have kept the result.
    pub best: NamedMove,
}

impl ReviewOptions {
    fn admits(&self, position: &Chess) -> bool {
        position.board().occupied().count() <= self.men.unwrap_or(5) as usize
    }
}

impl Pgn {
    /// The tables that annotating every game may read, in the order in which the games reach them.
    pub fn needs(&self, options: &ReviewOptions) -> Vec<TableId> {
        let (mut seen, mut tables) = (BTreeSet::new(), Vec::new());
        for line in self.games().filter_map(|game| game.line().ok()) {
            for position in line.positions.iter().filter(|position| options.admits(position)) {
                tables.extend(
                    tables_to_judge(position).into_iter().filter(|&table| seen.insert(table)).flat_map(TableId::needs),
                );
            }
        }
        distinct(tables)
    }

    /// Reviews one game, counted from 0. A broken game is a review with an `error`; this fails only for want of
    /// tables. On `Lacking` the prober has noted the pages of the whole game, so a few rounds are enough.
    pub fn annotate(&self, index: usize, source: &mut dyn Source, options: &ReviewOptions) -> Result<GameReview> {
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
            Ok(line) => {
                review.fill(&game, &line, &mut Judge { source, rule50: options.rule50 != Some(false) }, options)?
            }
            Err(error) => (review.error, review.pgn) = (Some(error), write::unchanged(&game)),
        }
        Ok(review)
    }
}

impl GameReview {
    fn fill(&mut self, game: &Game, line: &Line, judge: &mut Judge, options: &ReviewOptions) -> Result<()> {
        let mut lacking = Ok(());
        for ply in (0..line.positions.len()).filter(|&ply| options.admits(&line.positions[ply])) {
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
        if before == Category::Unknown {
            return Ok(());
        }
        let (r#move, uci) = ply.checked_sub(1).map(named).map(|(numbered, name)| (numbered, name.uci)).unzip();
        let result = if position.turn() == Color::White { before } else { -before };
        let dtz = match before {
            _ if before == Category::Draw || position.is_checkmate() => Some(0),
            _ => judge.source.distance(position, Metric::Dtz)?.map(|dtz| dtz.plies),
        };
        self.positions.push(ReviewedPosition { ply, fen: write_fen(position), r#move, uci, result, dtz });

        let Some(&played) = line.moves.get(ply) else { return Ok(()) };
        let after = judge.played(position, played)?;
        if half_points(after).end() < half_points(before).start()
            && let Some(best) = judge.best_move(position)?
        {
            let (r#move, NamedMove { san, uci }) = named(ply);
            let (fen, side) = (write_fen(position), position.turn().into());
            self.mistakes.push(Mistake { ply, fen, side, r#move, san, uci, before, after, best });
        }
        Ok(())
    }
}

impl Mistake {
    fn remark(&self) -> write::Remark {
        let change = match (self.before, self.after) {
            (Category::Win, Category::Loss) => "Turns a win into a loss.",
            (Category::Win, Category::CursedWin) => "Too slow: now it is drawn by the 50-move rule.",
            (Category::Win, _) => "Turns a win into a draw.",
            _ => "Turns a draw into a loss.",
        };
        let kept = match self.before {
            Category::Win => "wins",
            Category::SyzygyWin => "draws at least",
            Category::BlessedLoss => "draws by the 50-move rule",
            _ => "draws",
        };
        write::Remark {
            index: self.ply,
            comment: format!("{change} {} {kept}.", self.best.san),
            better: self.best.san.clone(),
        }
    }
}

/// What a result is worth on the score sheet, as far as is known. A cursed win is a draw.
fn half_points(result: Category) -> RangeInclusive<u8> {
    match result {
        Category::Loss => 0..=0,
        Category::SyzygyLoss => 0..=1,
        Category::BlessedLoss | Category::Draw | Category::CursedWin => 1..=1,
        Category::SyzygyWin => 1..=2,
        Category::Win => 2..=2,
        Category::Unknown => 0..=2,
    }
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
