//! What a game says about any row: from the rules, a table, a solved slice, or a guess.

use std::sync::Arc;

use shakmaty::{Color, Role};

use super::game::{Game, Solved};
use super::guess::{doubt, guess};
use super::hope::{Hope, with_hopes};
use super::horizon::Place;
use super::tables::Tables;
use crate::chess::{Ending, FIFTY_MOVES, MoveKind, Placement};
use crate::rows::{Move, RowValues, Scores, best_of, both, either, except, legal, moves};
use crate::{Metric, Result};

/// A game together with the tables. Its rows hold only the attacker's wins.
///
/// As [`RowValues`] it gives classes when it is asked for WDL. When it is asked for a distance, it gives those of the
/// wins that do not rest on a guess, and counts every guess as a failure for the prover.
#[derive(Clone, Copy)]
pub struct GameValues<'a> {
    pub game: &'a Game,
    tables: &'a Tables,
    /// Whether the clock is running in the row, so that a slice is of no use without its distances.
    is_timed: bool,
    /// Whether a guess looks at the captures that can be made at once.
    looks_ahead: bool,
    /// By how many levels to lower the guesses.
    doubt: u16,
}

/// Where the value of a row comes from.
pub enum Source<'a> {
    /// The rules decide it.
    Settled { prover_succeeds: bool },
    /// It is in a table, as this placement.
    Table(Placement),
    /// It is in this slice of the game.
    Solved(Place, &'a Solved),
    /// It will be, once that slice is solved.
    Unsolved(Place),
    /// Its slice is too large to solve.
    PastHorizon,
}

impl<'a> GameValues<'a> {
    pub fn new(game: &'a Game, tables: &'a Tables) -> GameValues<'a> {
        GameValues { game, tables, is_timed: false, looks_ahead: true, doubt: 0 }
    }

    pub fn timed(self, is_timed: bool) -> GameValues<'a> {
        GameValues { is_timed: is_timed && self.game.goal.needs_distances(), ..self }
    }

    /// The values after a capture that a guess looks at.
    pub fn looking_no_further(self) -> GameValues<'a> {
        GameValues { looks_ahead: false, is_timed: false, ..self }
    }

    /// The values after one of the moves of a row.
    pub fn after(self, row: &Placement, turn: Color, played: &Move) -> GameValues<'a> {
        GameValues { doubt: doubt(self.game.goal, row, turn, played), ..self.timed(!played.kind.resets_clock()) }
    }

    pub fn source(&self, row: &Placement, turn: Color) -> Source<'a> {
        let (goal, horizon) = (self.game.goal, &self.game.horizon);
        if let Some(loser) = horizon.handicaps.loser(row, turn) {
            return Source::Settled { prover_succeeds: loser != goal.prover };
        }
        // A bare king cannot mate, but it can win by taking or cornering a man that has a handicap.
        if !row.any(|man| man.color() == goal.attacker() || man.kind().label() != 0) {
            return Source::Settled { prover_succeeds: !goal.prover_attacks() };
        }
        if row.men().len() <= Ending::MOST_MEN && !horizon.handicaps.apply_to(row) {
            let released = row.map(|man| man.kind().released().on(man.square()));
            if self.tables.has(&released, if self.is_timed { Metric::Dtz } else { Metric::Wdl }) {
                return Source::Table(released);
            }
        }
        let Some(place) = horizon.place(row) else { return Source::PastHorizon };
        match self.game.solved(&place.slice) {
            Some(solved) => Source::Solved(place, solved),
            None => Source::Unsolved(place),
        }
    }

    /// Whether the slice of this row has to be solved again before its wins can be held against the clock.
    pub fn lacks_distances(&self, source: &Source) -> bool {
        self.is_timed && matches!(source, Source::Solved(_, solved) if solved.distances.is_none())
    }

    /// The captures that a guess looks at. They are what a count of material is most wrong about.
    pub fn captures_of_pieces(&self, row: &Placement, turn: Color) -> Vec<Move> {
        let pieces = |row: &Placement| {
            row.men().iter().filter(|man| man.color() != turn && man.kind().role() != Role::Pawn).count()
        };
        if !self.looks_ahead || pieces(row) == 0 {
            return Vec::new();
        }
        let mut captures = moves(row, turn, &|kind| kind == MoveKind::Capture);
        captures.retain(|capture| pieces(&capture.to) < pieces(row));
        captures
    }

    fn classes(&self, row: &Placement, turn: Color) -> Result<Scores> {
        let (goal, source) = (self.game.goal, self.source(row, turn));
        Ok(match &source {
            Source::Settled { prover_succeeds } => goal.settled(turn, &legal(row, turn), *prover_succeeds),
            Source::Table(row) => self.of_table(row, turn, Metric::Wdl)?,
            Source::Solved(place, solved) => {
                let classes = self.game.unpack(solved, &solved.classes, place, turn);
                if !self.lacks_distances(&source) || !self.game.is_guided {
                    return Ok(classes);
                }
                // Until its distance is known, a sure win is only the likeliest of guesses.
                with_hopes(goal, turn, &classes, &[(classes.exactly(0), Hope::HIGHEST)])
            }
            Source::Unsolved(place) => self.of_unsolved(row, turn, Some(place).filter(|_| self.game.is_guided))?,
            Source::PastHorizon => self.of_unsolved(row, turn, None)?,
        })
    }

    fn distances(&self, row: &Placement, turn: Color) -> Result<Scores> {
        let goal = self.game.goal;
        Ok(match self.source(row, turn) {
            Source::Settled { prover_succeeds } => goal.settled(turn, &legal(row, turn), prover_succeeds),
            Source::Table(row) => self.of_table(&row, turn, Metric::Dtz)?,
            Source::Solved(place, solved @ Solved { distances: Some(rows), .. }) => {
                self.game.unpack(solved, rows, &place, turn)
            }
            // What a capture proves takes one ply. A defence that is not proved may be mated already.
            Source::Unsolved(_) | Source::PastHorizon => {
                let mut sure = self.without_guesses(&self.of_unsolved(row, turn, None)?, turn);
                if goal.prover_attacks() {
                    sure.add_ply();
                }
                sure
            }
            Source::Solved(..) => goal.settled(turn, &legal(row, turn), false),
        })
    }

    /// The attacker's wins, all of class 0, if every guess turns out badly for the prover.
    pub fn without_guesses(&self, classes: &Scores, turn: Color) -> Scores {
        let goal = self.game.goal;
        let wins = if turn == goal.attacker() { classes.won() } else { classes.lost() };
        goal.attacker_wins(
            turn,
            &classes.legal(),
            &if goal.prover_attacks() { both(&wins, &classes.exactly(0)) } else { wins },
        )
    }

    fn of_table(&self, row: &Placement, turn: Color, metric: Metric) -> Result<Scores> {
        let (goal, stored) = (self.game.goal, self.tables.scores(row, turn, metric)?);
        let mut wins = if turn == goal.attacker() { stored.won() } else { stored.lost() };
        if goal.is_timed() {
            wins = except(&wins, &stored.at_least(if metric == Metric::Wdl { 1 } else { FIFTY_MOVES + 1 }));
        }
        let planes = if metric == Metric::Wdl { &[] } else { stored.plies_planes() };
        Ok(Scores::one_sided(
            turn == goal.attacker(),
            &stored.legal(),
            &wins,
            planes.iter().map(|plane| both(plane, &wins)),
        ))
    }

    /// The classes of a row that is not solved. They are a guess if it has a `place`, and otherwise a failure, unless
    /// the side to move has a capture that is better for it.
    fn of_unsolved(&self, row: &Placement, turn: Color, place: Option<&Place>) -> Result<Scores> {
        let (goal, legal) = (self.game.goal, legal(row, turn));
        let mut classes = match place {
            Some(place) => {
                // The prover should keep away from slices that are far larger than those it has to solve anyway.
                let is_costly = place.size > 64 * self.game.first_size;
                guess(goal, row, turn, &legal, self.doubt + if is_costly { 3 } else { 0 })
            }
            None => goal.settled(turn, &legal, false),
        };
        let captures =
            if place.is_some() || turn == goal.prover { self.captures_of_pieces(row, turn) } else { Vec::new() };
        if !captures.is_empty() {
            classes.raise_to(&best_of(&captures, turn, Metric::Wdl, &self.looking_no_further())?);
            classes.retain(&legal);
        }
        Ok(classes)
    }

    /// Overrules the values where the king of the side that has just moved has left its range.
    fn with_king_in_range(&self, scores: Scores, turn: Color) -> Scores {
        let Some(outside) = self.game.horizon.handicaps.king_out_of_range(!turn) else { return scores };
        let (is_attackers_turn, legal) = (turn == self.game.goal.attacker(), scores.legal());
        let inside = except(scores.decisive(), &outside);
        let wins = if is_attackers_turn { either(&inside, &both(&legal, &outside)) } else { inside };
        Scores::one_sided(
            is_attackers_turn,
            &legal,
            &wins,
            scores.plies_planes().iter().map(|plane| both(plane, &inside)),
        )
    }
}

impl RowValues for GameValues<'_> {
    fn scores(&self, row: &Placement, turn: Color, metric: Metric) -> Result<Arc<Scores>> {
        let scores = if metric == Metric::Wdl { self.classes(row, turn) } else { self.distances(row, turn) }?;
        Ok(Arc::new(self.with_king_in_range(scores, turn)))
    }
}
