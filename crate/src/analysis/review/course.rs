//! The course of a game: the result of each position of its main line, and the moves that changed it.

use super::evidence::{Evidence, moves_of};
use crate::analysis::Purpose;
use crate::answer::{Category, History};
use crate::chess::{FIFTY_MOVES, after};
use crate::notation::{self, NamedMove, pgn::Line, write_fen};
use crate::probe::gather;
use crate::prove::Bounds;
use crate::{Metric, Result, Wdl};
use serde::Serialize;
use shakmaty::{Bitboard, ByColor, Color, Move, Position, Role};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ReviewedPosition {
    /// How many plies of the PGN lead here.
    pub ply: usize,
    pub fen: String,
    /// The move that led here, like `41... Kd7`.
    pub r#move: Option<String>,
    pub uci: Option<String>,
    /// The result for White, with the game's clock.
    pub result: Category,
    /// The distance for the side to move, if a table gives it. It is 0 in a draw and when mated.
    pub dtz: Option<i32>,
}

pub struct Course<'a> {
    pub line: &'a Line,
    /// What is proved of each position, for the side to move.
    bounds: Vec<Bounds>,
    /// The same as a result, which may be `Unknown`.
    pub results: Vec<Category>,
    /// The plies of the moves that are proved to be mistakes, or to be none.
    pub checked: Vec<usize>,
    /// The moves that gave up half a point or more, in the order of the game.
    pub turns: Vec<Turn>,
    /// Whether the game ended in a draw by threefold repetition.
    pub is_repeated: bool,
}

/// A move that changed the result.
pub struct Turn {
    /// The index of the move, and of the position in which it was made.
    pub ply: usize,
    /// What is proved for the player of the move.
    pub before: Bounds,
    pub after: Bounds,
    /// If the move only failed by allowing a repetition, a move that wins and avoids it.
    pub avoids_repetition: Option<Move>,
}

/// All that is a draw on the score sheet.
const DRAWN: Bounds = Bounds { least: Wdl::BlessedLoss, most: Wdl::CursedWin };

/// The result, if the bounds agree on what it is worth.
pub fn result_of(bounds: Bounds) -> Category {
    Category::of(if bounds.is_exact() { bounds } else { bounds.scored() })
}

impl<'a> Course<'a> {
    /// `result` is that of the game, as PGN spells it. On `Lacking`, the pages of the whole game have been asked for.
    pub fn of(line: &'a Line, result: &str, evidence: &mut Evidence) -> Result<Course<'a>> {
        let looked_up = gather(line.positions.iter().map(|position| evidence.result_in_tables(position)))?;
        let known = line.positions.iter().zip(&looked_up);
        let mut bounds: Vec<_> =
            known.map(|(position, result)| result.bounds().within(evidence.proved(position))).collect();
        // A draw that could be claimed before a move is not undone by it.
        let is_too_late = |ply: usize| evidence.rule50 && line.positions[ply].halfmoves() >= u32::from(FIFTY_MOVES);
        // A position is worth at least what the move that was played gets, and that move no more than the position.
        let in_time: Vec<_> = (0..line.moves.len()).filter(|&ply| !evidence.is_short() && !is_too_late(ply)).collect();
        in_time.iter().rev().for_each(|&ply| bounds[ply].least = bounds[ply].least.max(-bounds[ply + 1].most));
        in_time.iter().for_each(|&ply| bounds[ply + 1].least = bounds[ply + 1].least.max(-bounds[ply].most));
        let result_at = |(looked_up, bounds): (Category, &Bounds)| match looked_up {
            Category::Unknown => result_of(*bounds),
            _ => looked_up,
        };
        let results = looked_up.into_iter().zip(&bounds).map(result_at).collect();
        let outcomes: Vec<_> = (0..line.moves.len())
            .map(|ply| bounds[ply + 1].opposite().within(if is_too_late(ply) { DRAWN } else { Bounds::WIDEST }))
            .collect();

        let mut course = Course { line, bounds, results, checked: Vec::new(), turns: Vec::new(), is_repeated: false };
        course.is_repeated = course.ends_in_repetition(result);
        let repetition = if course.is_repeated { course.repetition(evidence)? } else { None };
        let end = repetition.as_ref().map_or(line.moves.len(), |turn| turn.ply);
        for (ply, after) in outcomes.into_iter().enumerate().take(end) {
            let before = course.bounds[ply];
            let is_mistake = after.scored().most < before.scored().least;
            course.turns.extend(is_mistake.then_some(Turn { ply, before, after, avoids_repetition: None }));
            course.checked.extend((is_mistake || after.scored().least >= before.scored().most).then_some(ply));
        }
        if let Some(turn) = repetition {
            course.results[turn.ply + 1..].fill(Category::Draw);
            course.checked.push(turn.ply);
            course.turns.push(turn);
        }
        Ok(course)
    }

    /// The ply of the last move, if that was probably never played. An electronic board records the king that is set in
    /// the centre to signal the result. Such a move turns the result of the game, which each side has `scored`, into another.
    pub fn result_signal(&self, scored: ByColor<Option<Wdl>>) -> Option<usize> {
        let turn = self.turns.last().filter(|turn| turn.ply + 1 == self.line.moves.len())?;
        let (played, player) = (self.line.moves[turn.ply], self.line.positions[turn.ply].turn());
        let result = scored[player].or(scored[!player].map(|scored| -scored))?;
        let is_to_the_centre =
            played.role() == Role::King && !played.is_capture() && Bitboard::CENTER.contains(played.to());
        (is_to_the_centre && turn.before.scored().least == result).then_some(turn.ply)
    }

    pub fn bounds_for(&self, ply: usize, side: Color) -> Bounds {
        if self.line.positions[ply].turn() == side { self.bounds[ply] } else { self.bounds[ply].opposite() }
    }

    pub fn is_known(&self, ply: usize) -> bool {
        self.results[ply] != Category::Unknown
    }

    /// The game up to this ply, as far as its positions can recur.
    fn history(&self, ply: usize) -> History {
        let position = &self.line.positions[ply];
        History::new(&self.line.positions[ply.saturating_sub(position.halfmoves() as usize)..ply], position)
    }

    /// Whether the last position has occurred three times or, in a drawn game, the player to move could claim that.
    fn ends_in_repetition(&self, result: &str) -> bool {
        let ply = self.line.moves.len();
        let (last, history) = (&self.line.positions[ply], self.history(ply));
        let can_claim = || {
            self.results[ply] == Category::Loss
                && last.legal_moves().into_iter().any(|play| history.is_barred(&after(last, play)))
        };
        match result {
            "1/2-1/2" => history.occurrences(last) >= 3 || can_claim(),
            "*" => history.occurrences(last) >= 3,
            _ => false,
        }
    }

    fn allows_repetition(&self, ply: usize, play: Move) -> bool {
        self.history(ply).leaves(&after(&self.line.positions[ply], play)) != Bounds::WIDEST
    }

    /// Finds the move with which the winning side let the game end in a repetition.
    ///
    /// That is the first move of the closing run of moves that allow one. If no winning move avoided it there, the
    /// player had run into it a move earlier.
    fn repetition(&self, evidence: &mut Evidence) -> Result<Option<Turn>> {
        let winner_plies = (0..self.line.moves.len()).rev().take(2).find(|&ply| self.results[ply] == Category::Win);
        let Some(last) = winner_plies else { return Ok(None) };
        let mut plies = (0..=last).rev().step_by(2).take_while(|&ply| self.results[ply] == Category::Win);
        let run = plies.clone().take_while(|&ply| self.allows_repetition(ply, self.line.moves[ply])).count();
        for ply in plies.by_ref().skip(run.saturating_sub(1)).take(2) {
            let position = &self.line.positions[ply];
            let avoids = |play: Move| play != self.line.moves[ply] && !self.allows_repetition(ply, play);
            let solution = evidence.solution(position, Purpose::AllMoves, &[])?;
            let moves = solution.map_or(Vec::new(), |solution| moves_of(&solution, position));
            if let Some((play, _)) = moves.into_iter().find(|(play, worth)| worth.least == Wdl::Win && avoids(*play)) {
                return Ok(Some(Turn {
                    ply,
                    before: Bounds::exact(Wdl::Win),
                    after: Bounds::exact(Wdl::Draw),
                    avoids_repetition: Some(play),
                }));
            }
        }
        Ok(None)
    }

    /// The move at this ply with its number, and in both notations.
    pub fn named(&self, ply: usize) -> (String, NamedMove) {
        let name = NamedMove::new(&self.line.positions[ply], self.line.moves[ply]);
        (notation::numbered(notation::ply(&self.line.positions[ply]), &name.san), name)
    }

    pub fn result_for_white(&self, ply: usize) -> Category {
        if self.line.positions[ply].turn() == Color::White { self.results[ply] } else { -self.results[ply] }
    }

    /// The plies of the positions whose result is known.
    pub fn known(&self) -> impl Iterator<Item = usize> {
        (0..self.results.len()).filter(|&ply| self.is_known(ply))
    }

    pub fn position(&self, ply: usize, evidence: &mut Evidence) -> Result<ReviewedPosition> {
        let position = &self.line.positions[ply];
        let (r#move, uci) = ply.checked_sub(1).map(|ply| self.named(ply)).map(|(text, name)| (text, name.uci)).unzip();
        let dtz = match self.results[ply] {
            result if result == Category::Draw || position.is_checkmate() => Some(0),
            _ if evidence.result_in_tables(position)? != Category::Unknown => {
                evidence.values.distance(position, Metric::Dtz)?.map(|dtz| dtz.plies)
            }
            _ => None,
        };
        Ok(ReviewedPosition { ply, fen: write_fen(position), r#move, uci, result: self.result_for_white(ply), dtz })
    }
}
