//! The distances of the attacker's wins, for the few slices in which the 50-move rule can matter.
//!
//! They rest on no guess: every guess counts as a failure for the prover.

use shakmaty::{ByColor, Color};

use super::hope::PROVED;
use super::packed::Packed;
use super::solved::Solved;
use super::sources::{Routes, Source, Sources, Way};
use super::visit::Check;
use crate::Result;
use crate::chess::{FIFTY_MOVES, MoveKind, Placement, Symmetry};
use crate::rows::{BEST, EMPTY, Grade, Layers, Row, Scores, both, either, except, legal};
use crate::solver::{BATCH_ROWS, Slice, Start, solve_for};

impl Sources<'_> {
    /// Solves a slice for its distances.
    pub fn solve_distances(self, slice: &Slice, check: Check) -> Result<ByColor<Vec<Packed>>> {
        let exits_of = |turn| {
            let batches = slice.threads.map(slice.batches(), |numbers| {
                let mut routes = Routes::new(self, slice.rows().len());
                check()?;
                slice.rows()[numbers].iter().map(|row| routes.exit_distances(row, turn)).collect::<Result<Vec<_>>>()
            });
            batches.into_iter().collect::<Result<Vec<_>>>()
        };
        let exits = ByColor { white: exits_of(Color::White)?, black: exits_of(Color::Black)? };
        let start = |number: usize, turn| {
            let exits = exits[turn][number / BATCH_ROWS][number % BATCH_ROWS].clone();
            let row = &slice.rows()[number];
            let avoided = self.game.horizon.handicaps.avoided_in(row, turn, None);
            Ok(Start { legal: except(&legal(row, turn), avoided.map_or(&EMPTY, |(positions, _)| positions)), exits })
        };
        solve_for(&[self.game.goal.attacker()], slice, &start, &mut || check(), |rows| Packed::new(rows.into_iter()))
    }

    /// The same grades, but for the wins that the 50-move rule comes before.
    pub fn without_slow_wins(self, slice: &Slice, solved: &Solved, distances: &ByColor<Vec<Packed>>) -> Solved {
        let goal = self.game.goal;
        Solved::new(slice, &|number, turn, legal, receive| {
            let is_attackers_turn = turn == goal.attacker();
            let distances = distances[turn][number / BATCH_ROWS].row(number % BATCH_ROWS, is_attackers_turn, legal);
            let in_time = except(distances.decisive(), &distances.at_least(FIFTY_MOVES + 1));
            solved.grades_of(number, turn, &mut legal.clone(), &mut |grade, positions| {
                if grade == if is_attackers_turn { BEST } else { 0 } {
                    receive(grade, &both(positions, &in_time));
                    receive(BEST - grade, &except(positions, &in_time));
                } else {
                    receive(grade, positions);
                }
            });
        })
    }
}

impl Routes<'_> {
    /// The attacker's wins in a row in which the clock is running, with their distances.
    pub fn distances(&mut self, row: &Placement, turn: Color) -> Result<Scores> {
        let (goal, way, legal) = (self.sources.game.goal, Way::first(true), legal(row, turn));
        let (found, is_attackers_turn) = (self.find(row, turn, way), turn == goal.attacker());
        let mut wins = EMPTY;
        self.grades(row, turn, way, &mut self.adding_wins(turn, &mut wins))?;
        let at_once = self.at_once(turn, &legal, &wins);
        let scores = match found.source {
            Source::Table => Scores::clone(&self.sources.read_table(row, turn, way)?.0),
            Source::Solved(solved @ Solved { distances: Some(rows), .. }, _) => {
                let (number, symmetry) = solved.find(found.at.0, found.at.1);
                let held_legal = crate::rows::legal(&row.turned(symmetry), turn);
                let held = rows[turn][number / BATCH_ROWS].row(number % BATCH_ROWS, is_attackers_turn, &held_legal);
                if symmetry == Symmetry::IDENTITY { held } else { held.turned(symmetry.inverse()) }
            }
            // What a capture proves takes one ply. A defence that is not proved may be mated already.
            Source::Unsolved(..) | Source::PastHorizon if goal.prover_attacks() => {
                let mut sure = at_once;
                sure.add_ply();
                return Ok(sure);
            }
            Source::Solved(..) if goal.prover_attacks() => {
                return Ok(self.at_once(turn, &legal, &self.by_handicap(row, turn, &wins)));
            }
            _ => return Ok(at_once),
        };
        // A broken handicap has ended the game at once.
        let timed = except(&wins, &self.by_handicap(row, turn, &wins));
        Ok(Scores::one_sided(
            is_attackers_turn,
            &legal,
            &wins,
            scores.plies_planes().iter().map(|plane| both(plane, &timed)),
        ))
    }

    /// The value of the best exit of each position in a row.
    fn exit_distances(&mut self, row: &Placement, turn: Color) -> Result<Scores> {
        let (legal, mut layers, mut wins) = (legal(row, turn), Layers::default(), EMPTY);
        self.best_exits((row, turn, &legal), MoveKind::resets_clock, &mut layers)?;
        let without_exit = layers.best(&legal, &mut self.adding_wins(turn, &mut wins));
        let mut best = self.at_once(turn, &except(&legal, &without_exit), &wins);
        // Any other move adds a ply to the distance after it, as all moves do in DTM.
        self.each_exit(row, turn, &mut |routes, played| {
            if !played.kind.resets_clock() {
                best.raise_by(played, turn, &routes.distances(&played.to, !turn)?);
            }
            Ok(())
        })?;
        best.add_ply();
        Ok(best)
    }

    /// Receives grades for the side to move, and adds to `wins` the positions that count as the attacker's.
    fn adding_wins<'w>(&self, turn: Color, wins: &'w mut Row) -> impl FnMut(Grade, &Row) + use<'w> {
        let goal = self.sources.game.goal;
        move |grade, positions| {
            if (goal.provers_grade(turn, grade) == PROVED) == goal.prover_attacks() {
                *wins = either(wins, positions);
            }
        }
    }

    /// Those of these positions that are avoided, or in which the king that has just moved is out of its range.
    fn by_handicap(&self, row: &Placement, turn: Color, positions: &Row) -> Row {
        let handicaps = &self.sources.game.horizon.handicaps;
        let avoided = || handicaps.avoided_in(row, turn, None).map(|(positions, _)| *positions);
        handicaps.king_out_of_range(!turn).or_else(avoided).map_or(EMPTY, |decided| both(positions, &decided))
    }

    fn at_once(&self, turn: Color, positions: &Row, wins: &Row) -> Scores {
        Scores::one_sided(turn == self.sources.game.goal.attacker(), positions, wins, std::iter::empty())
    }
}
