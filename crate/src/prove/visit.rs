//! The work on one slice of a game.

use std::ops::{Range, RangeInclusive};
use std::sync::{Mutex, PoisonError};

use shakmaty::{ByColor, Color};

use super::bottom_up::LARGE_ROWS;
use super::game::Timed;
use super::guess::by_material;
use super::hope::{FAILED, Hope, PROVED};
use super::horizon::TWO_PIECES;
use super::solved::Solved;
use super::sources::{Routes, Sources};
use super::wanted::{Wanted, Wishes};
use crate::Result;
use crate::chess::FIFTY_MOVES;
use crate::parallel::Threads;
use crate::rows::{BEST, ByGrade, Counted, EMPTY, Grade, Layers, Row, WordsOfRow, both, except, legal};
use crate::slices::{Shape, SliceId};
use crate::solver::{Attack, BATCH_ROWS, Slice, Spot, Wins};

/// The memory that solving takes for each row of a slice, at most.
const BYTES_A_ROW: usize = 13 * 1024;
/// What it takes with neither guesses nor distances: three sets of positions, and the groups.
pub const BYTES_A_PLAIN_ROW: usize = 1700;

/// The play through a slice tries all of the opponent's moves in about one word of positions for each row, and in this
/// many more. What that leaves out is found by later rounds, if it still matters then.
const LEAST_EFFORT: usize = 8;

/// Nearly every exit can be taken from dozens of rows, so one row in this many finds it. It is a prime, so that it is out
/// of step with the number of squares that a piece has.
pub const SAMPLING_STRIDE: usize = 11;

/// The hope of an attacker who has failed while restricted, where the defender has failed too.
const HOPE_IF_BOTH_FAIL: Hope = Hope(3);

/// Fails to interrupt the work. It is called often, from any thread.
pub type Check<'a> = &'a (dyn Fn() -> Result<()> + Sync);

pub struct Visit<'a> {
    sources: Sources<'a>,
    id: SliceId,
    shape: Shape,
}

impl<'a> Visit<'a> {
    pub fn new(sources: Sources<'a>, id: SliceId) -> Visit<'a> {
        Visit { sources, id, shape: sources.game.horizon.shape(&id) }
    }

    pub fn rows(&self) -> usize {
        self.shape.rough_rows()
    }

    /// About how much memory a solve takes.
    pub fn bytes(&self) -> usize {
        let is_timed = self.sources.game.goal.needs_distances()
            && match &self.sources.game.timed {
                Timed::In(positions) => positions.iter().any(|(slice, ..)| *slice == self.id),
                Timed::Everywhere => true,
            };
        let bytes_a_row = match (is_timed, self.has_no_guesses(), self.shape.is_symmetric()) {
            (false, true, _) => BYTES_A_PLAIN_ROW,
            (false, false, true) => 3 * BYTES_A_PLAIN_ROW,
            _ => BYTES_A_ROW,
        };
        self.rows() * bytes_a_row
    }

    /// Whether it waits for the slices after it, and is then solved once. Otherwise the play is followed through it.
    pub fn is_bottom_up(&self, wanted: &Wanted) -> bool {
        let game = self.sources.game;
        let is_due = || game.solved(&self.id).is_none_or(|solved| solved.freedom < game.freedom);
        self.has_no_guesses()
            || self.shape.is_symmetric()
            || ((wanted.is_whole || game.goes_bottom_up(&self.id, self.rows())) && is_due())
    }

    /// The slices that a solve from the bottom up waits for. A guided game can afford to miss one.
    pub fn slices_below(&self) -> Result<Vec<Wanted>> {
        let stride = if self.sources.game.is_guided && self.rows() >= LARGE_ROWS { SAMPLING_STRIDE } else { 1 };
        let (rows, mut wishes) = (self.shape.rows(), Wishes::new(FAILED..=PROVED));
        for turn in Color::ALL {
            let mut routes = Routes::new(self.sources, rows.len());
            rows.iter().step_by(stride).try_for_each(|row| routes.want_exits(row, turn, &mut wishes))?;
        }
        Ok(wishes.wanted)
    }

    /// Follows the play from these positions to the slices that they are waiting for. If there are none, it finishes
    /// the solve. Otherwise that is due once they have been visited.
    pub fn follow_play(
        &self,
        from: &[Spot],
        followed: &RangeInclusive<Grade>,
        check: Check,
    ) -> Result<(Option<Solved>, Vec<Wanted>)> {
        let (goal, slice) = (self.sources.game.goal, Slice::new(&self.shape, Threads::All));
        let [first, last] = [followed.start(), followed.end()].map(|&grade| goal.provers_grade(goal.attacker(), grade));
        let numbered = |spot: &Spot| Spot { number: slice.images()[spot.number as usize].number() as u32, ..*spot };
        let from: Vec<_> = from.iter().map(numbered).collect();
        let mut wins = self.begin(&slice, Some(*followed.start()), check)?;
        wins.decide(&from, first.min(last)..=first.max(last), &mut on_ply(&slice, check))?;

        let (mut routes, mut wishes) = (Routes::new(self.sources, self.rows()), Wishes::new(followed.clone()));
        for row in &wins.play_from(&from, goal.prover, slice.rows().len() + LEAST_EFFORT) {
            if !row.leaving.is_blank() {
                routes.follow_exits((&slice.rows()[row.number], row.turn, &row.leaving), &mut wishes)?;
            }
        }
        let solved = wishes.wanted.is_empty().then(|| self.finish(&slice, wins, false, check)).transpose()?;
        Ok((solved, wishes.wanted))
    }

    /// Solves it with what is known of its exits by now. Guesses below the `least` grade are not told apart.
    pub fn solve(&self, is_bottom_up: bool, least: Grade, check: Check) -> Result<Solved> {
        let (game, slice) = (self.sources.game, Slice::new(&self.shape, Threads::All));
        let could_guess = !self.has_no_guesses();
        let skips_guesses = could_guess
            && is_bottom_up
            && !self.shape.is_symmetric()
            && (self.rows() >= LARGE_ROWS || game.has_queen_against_pawns(self.id.men()));
        let wins = self.begin(&slice, (could_guess && !skips_guesses).then_some(least), check)?;
        let mut solved = self.finish(&slice, wins, skips_guesses, check)?;
        if could_guess && is_bottom_up && self.id.men().pawns()[game.goal.prover].any() {
            solved.freedom = game.freedom;
        }
        Ok(solved)
    }

    /// With three free pieces there is no room for guesses.
    fn has_no_guesses(&self) -> bool {
        !self.sources.game.is_guided || (self.rows() > 2 * TWO_PIECES && !self.shape.is_symmetric())
    }

    /// Reads the exits. The guesses below `least_guess` count as one grade, and without it all count as failures.
    fn begin<'s>(&self, slice: &'s Slice, least_guess: Option<Grade>, check: Check) -> Result<Wins<'s>> {
        let (game, goal) = (self.sources.game, self.sources.game.goal);
        // An exit of the mover's lowest grade is no better than none.
        let counted = ByColor::new_with(|turn| -> Counted {
            std::array::from_fn(|grade| {
                let counted = match goal.provers_grade(turn, grade as Grade) {
                    sure @ (FAILED | PROVED) => sure,
                    guess => least_guess.map_or(FAILED, |least| guess.max(least.saturating_sub(1))),
                };
                Some(goal.provers_grade(turn, counted)).filter(|&grade| grade > 0)
            })
        });
        // Each thread takes up routes that an earlier batch has found.
        let spare_routes = Mutex::new(Vec::new());
        let spare_routes = || spare_routes.lock().unwrap_or_else(PoisonError::into_inner);
        let exits = |numbers: Range<usize>, turn, receive: &mut dyn FnMut(&_, &mut _)| {
            let mut routes = spare_routes().pop().unwrap_or_else(|| Routes::new(self.sources, slice.rows().len()));
            let mut best = Layers::new(counted[turn]);
            if numbers.start % (8 * BATCH_ROWS) == BATCH_ROWS {
                check()?;
            }
            for row in &slice.rows()[numbers] {
                let legal = legal(row, turn);
                best.clear();
                routes.best_exits((row, turn, &legal), |_| true, &mut best)?;
                receive(&legal, &mut best);
            }
            if slice.rows().len() > BATCH_ROWS {
                spare_routes().push(routes);
            }
            Ok(())
        };
        // A guided game can afford to miss a win at the very limit, and so saves the solve for distances.
        let is_timed = game.is_guided && goal.is_timed();
        Wins::new(Attack { winner: goal.attacker(), is_timed }, slice, &exits)
    }

    /// Finishes the solve and packs the grades. It adds the distances where the clock can matter.
    fn finish(&self, slice: &Slice, mut wins: Wins, has_skipped_guesses: bool, check: Check) -> Result<Solved> {
        let goal = self.sources.game.goal;
        wins.finish(&mut on_ply(slice, check))?;
        let rival = self.sources.rival.and_then(|rival| rival.solved(&self.id));
        let mut solved = Solved::new(slice, &|number, turn, legal, receive| {
            wins.grades(number, turn, legal, &mut |grade, positions| {
                if has_skipped_guesses && goal.provers_grade(turn, grade) == FAILED {
                    self.guess_again(rival, (number, turn, legal), positions, receive);
                } else {
                    receive(grade, positions);
                }
            });
        });
        let may_be_too_slow =
            goal.is_timed() && (wins.most_plies() > FIFTY_MOVES || self.id.men().castling_rights().any());
        drop(wins);
        let is_timed = goal.needs_distances() && self.is_clock_running_in_a_win(&solved);
        if is_timed || may_be_too_slow {
            let distances = self.sources.solve_distances(slice, check)?;
            if may_be_too_slow {
                solved = self.sources.without_slow_wins(slice, &solved, &distances);
            }
            solved.distances = is_timed.then(|| Box::new(distances));
        }
        Ok(solved)
    }

    /// Where the prover has `failed` without guesses it may yet succeed, unless the rival's game has proved otherwise.
    fn guess_again(
        &self,
        rival: Option<&Solved>,
        (number, turn, legal): (usize, Color, &Row),
        failed: &Row,
        receive: ByGrade,
    ) {
        let (goal, mut refuted) = (self.sources.game.goal, EMPTY);
        if let Some(rival) = rival {
            rival.grades_of(number, turn, &mut legal.clone(), &mut |grade, positions| {
                if goal.provers_grade(turn, grade) == FAILED {
                    refuted = both(positions, failed);
                }
            });
            receive(goal.provers_grade(turn, FAILED), &refuted);
        }
        let doubt = if self.rows() >= LARGE_ROWS { 3 } else { 1 };
        let has_defender_failed = rival.is_some() && goal.prover_attacks();
        let hope =
            if has_defender_failed { HOPE_IF_BOTH_FAIL } else { by_material(goal, self.id.men()).lowered(doubt) };
        receive(goal.provers_grade(turn, hope.grade()), &except(failed, &refuted));
    }

    /// Whether the attacker wins a position of this slice that the question holds against the clock.
    fn is_clock_running_in_a_win(&self, solved: &Solved) -> bool {
        let game = self.sources.game;
        let Timed::In(timed) = &game.timed else { return true };
        timed.iter().filter(|(slice, ..)| *slice == self.id).any(|(_, row, turn, kings)| {
            let place = game.horizon.place(row).expect("the row has this slice");
            let at = (place.index(row).expect("the row is in its slice"), place.symmetry);
            solved.grade(at, row, *turn, *kings) == if *turn == game.goal.attacker() { BEST } else { 0 }
        })
    }
}

/// A small slice is over too soon to be worth interrupting.
fn on_ply(slice: &Slice, check: Check) -> impl FnMut() -> Result<()> {
    let is_large = slice.rows().len() > BATCH_ROWS;
    move || if is_large { check() } else { Ok(()) }
}
