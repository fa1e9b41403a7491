//! The work on one slice of a game.

use std::ops::Range;

use shakmaty::{ByColor, Color};

use super::game::{Solved, Timed};
use super::packed::Packed;
use super::values::GameValues;
use super::wanted::Wanted;
use crate::chess::FIFTY_MOVES;
use crate::rows::{Scores, WordsOfRow, both, except};
use crate::slices::{Shape, SliceId};
use crate::solver::{BATCH_ROWS, Slice, Task, Wins, solve_for};
use crate::{Result, parallel};

/// The memory that solving takes for each row of a slice, at most.
const BYTES_A_ROW: usize = 13 * 1024;
/// What it takes with neither guesses nor distances.
const BYTES_A_PLAIN_ROW: usize = 5 * 1024;

/// A slice with this many rows has two free pieces. Solving one takes longer than choosing among many could save.
const LARGE_ROWS: usize = 1000;

/// The play through a slice branches for about a word of positions a row, and at least this many. What that leaves out
/// is found by later rounds, if it still matters then.
const LEAST_EFFORT: usize = 60;

/// Fails to interrupt the work. It is called often, from any thread.
pub type Check<'a> = &'a (dyn Fn() -> Result<()> + Sync);

pub struct Visit<'a> {
    values: GameValues<'a>,
    id: SliceId,
    shape: Shape,
}

impl<'a> Visit<'a> {
    pub fn new(values: GameValues<'a>, id: SliceId) -> Visit<'a> {
        Visit { values, id, shape: values.game.horizon.shape(&id) }
    }

    /// How long a solve takes, counted in rows. The slice itself counts for a few.
    pub fn work(&self) -> usize {
        self.shape.rough_rows() + 2
    }

    /// About how much memory a solve takes.
    pub fn bytes(&self) -> usize {
        let is_timed = self.values.game.goal.needs_distances()
            && match &self.values.game.timed {
                Timed::In(positions) => positions.iter().any(|(place, ..)| place.slice == self.id),
                Timed::Everywhere => true,
            };
        self.work() * if self.shape.is_symmetric() && !is_timed { BYTES_A_PLAIN_ROW } else { BYTES_A_ROW }
    }

    /// Finds the slices that the `wanted` positions are waiting for. To find them it may solve this one, with what is
    /// known so far. If it does not, the solve is due once they have been visited.
    pub fn look_further(
        &self,
        wanted: &[Wanted],
        classes: &Range<u16>,
        check: Check,
    ) -> Result<(Option<Solved>, Vec<Wanted>)> {
        let (game, mut next) = (self.values.game, Vec::new());
        if self.is_put_off(wanted) {
            for row in &self.shape.rows() {
                Color::ALL.into_iter().for_each(|turn| self.values.want_exits(row, turn, &mut next));
            }
            return check().map(|()| (None, next));
        }
        let slice = Slice::new(self.shape.clone());
        let wins = self.find_wins(&slice, true, check)?;
        let from = wanted.iter().filter_map(|wanted| wanted.positions.as_deref());
        let from = from.map(|(row, turn, positions)| (*turn, slice.number(row), *positions));
        let effort = slice.rows().len() + LEAST_EFFORT;
        let leaving = wins.play_from(from, game.goal.prover, classes, effort);
        for turn in Color::ALL {
            let batches = slice.rows().chunks(BATCH_ROWS).zip(leaving[turn].chunks(BATCH_ROWS));
            let found = parallel::map(batches, |(rows, leaving)| {
                let mut next = Vec::new();
                for (row, positions) in rows.iter().zip(leaving).filter(|(_, positions)| !positions.is_blank()) {
                    self.values.follow_exits((row, turn, positions), classes, &mut next)?;
                }
                Ok(next)
            });
            found.into_iter().try_for_each(|found: Result<Vec<Wanted>>| found.map(|found| next.extend(found)))?;
        }
        Ok((Some(self.pack(&slice, wins, check)?), next))
    }

    pub fn solve(&self, check: Check) -> Result<Solved> {
        let slice = Slice::new(self.shape.clone());
        self.pack(&slice, self.find_wins(&slice, false, check)?, check)
    }

    /// Whether to solve the slices after this one first, so that it is solved once and not twice.
    fn is_put_off(&self, wanted: &[Wanted]) -> bool {
        let game = self.values.game;
        let is_large = self.shape.rough_rows().min(game.first_size) >= LARGE_ROWS
            && !self.id.men().any(|man| man.kind().is_held());
        // The very first slice is solved at once, since many positions need no other.
        let is_whole = wanted.iter().any(|wanted| wanted.positions.is_none()) || (is_large && !game.is_empty());
        !game.is_guided || self.shape.is_symmetric() || (is_whole && game.solved(&self.id).is_none())
    }

    fn find_wins<'s>(&self, slice: &'s Slice, keep_steps: bool, check: Check) -> Result<Wins<'s>> {
        let start = |number: usize, turn| {
            if number.is_multiple_of(4 * BATCH_ROWS) {
                check()?;
            }
            self.values.start_with_classes(&slice.rows()[number], turn)
        };
        let mut on_ply = || if slice.rows().len() > BATCH_ROWS { check() } else { Ok(()) };
        // A guided game can afford to miss a win at the very limit, and so saves the solve for distances.
        let game = self.values.game;
        let most_plies = if game.is_guided && game.goal.is_timed() { FIFTY_MOVES } else { u16::MAX - 1 };
        Wins::find(Task { winner: game.goal.attacker(), keep_steps, most_plies }, slice, &start, &mut on_ply)
    }

    /// Packs the classes, and adds the distances where the clock can matter.
    fn pack(&self, slice: &Slice, wins: Wins, check: Check) -> Result<Solved> {
        let (game, goal) = (self.values.game, self.values.game.goal);
        let classes = ByColor::new_with(|turn| {
            parallel::map(slice.batches(), |rows| Packed::new(rows.map(|number| wins.scores(number, turn))))
        });
        let may_be_too_slow =
            goal.is_timed() && (wins.most_plies() > FIFTY_MOVES || self.id.men().castling_rights().any());
        let is_timed = goal.needs_distances()
            && match &game.timed {
                Timed::Everywhere => true,
                Timed::In(timed) => {
                    timed.iter().filter(|(place, ..)| place.slice == self.id).any(|(place, turn, positions)| {
                        !both(positions, &wins.scores(slice.number(&place.row), *turn).exactly(0)).is_blank()
                    })
                }
            };
        drop(wins);
        let mut solved = Solved { classes, distances: None, numbers: slice.numbers().collect() };
        if is_timed || may_be_too_slow {
            let start = |number: usize, turn| self.values.start_with_distances(&slice.rows()[number], turn);
            let distances =
                solve_for(&[goal.attacker()], slice, &start, &mut || check(), |rows| Packed::new(rows.into_iter()))?;
            if may_be_too_slow {
                solved.classes = self.without_slow_wins(slice, &solved.classes, &distances);
            }
            solved.distances = is_timed.then(|| Box::new(distances));
        }
        Ok(solved)
    }

    /// Takes out of class 0 the wins that the 50-move rule comes before.
    fn without_slow_wins(
        &self,
        slice: &Slice,
        classes: &ByColor<Vec<Packed>>,
        distances: &ByColor<Vec<Packed>>,
    ) -> ByColor<Vec<Packed>> {
        ByColor::new_with(|turn| {
            let is_attackers_turn = turn == self.values.game.goal.attacker();
            let batches = slice.rows().chunks(BATCH_ROWS).zip(classes[turn].iter().zip(&distances[turn]));
            parallel::map(batches, |(rows, (classes, distances))| {
                Packed::new(rows.iter().enumerate().map(|(number, row)| {
                    let legal = crate::rows::legal(row, turn);
                    let [classes, distances] =
                        [classes, distances].map(|packed| packed.row(number, is_attackers_turn, &legal));
                    let in_time = except(distances.decisive(), &distances.at_least(FIFTY_MOVES + 1));
                    let wins = except(classes.decisive(), &except(&classes.exactly(0), &in_time));
                    Scores::one_sided(is_attackers_turn, &legal, &wins, classes.plies_planes().iter().copied())
                }))
            })
        })
    }
}
