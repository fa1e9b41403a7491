//! The work on one slice of a game.

use std::ops::RangeInclusive;

use shakmaty::Color;

use super::game::Timed;
use super::hope::{FAILED, PROVED};
use super::horizon::TWO_PIECES;
use super::solved::Solved;
use super::sources::{Routes, Sources};
use super::wanted::{Wanted, Wishes};
use crate::Result;
use crate::chess::FIFTY_MOVES;
use crate::parallel::{self, Threads};
use crate::rows::{BEST, EMPTY, Grade, Layers, WordsOfRow, both, except, legal};
use crate::slices::{Shape, SliceId};
use crate::solver::{BATCH_ROWS, Slice, Spot, Task, Wins};

/// The memory that solving takes for each row of a slice, at most.
const BYTES_A_ROW: usize = 13 * 1024;
/// What it takes with neither guesses nor distances: three sets of positions, and the groups.
pub const BYTES_A_PLAIN_ROW: usize = 1700;

/// A slice with this many rows has two free pieces. Solving one takes longer than choosing among many could save.
const LARGE_ROWS: usize = 1000;

/// The play through a slice tries all of the opponent's moves in about one word of positions for each row, and in this
/// many more. What that leaves out is found by later rounds, if it still matters then.
const LEAST_EFFORT: usize = 8;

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
        match () {
            () if is_timed => self.rows() * BYTES_A_ROW,
            () if self.is_plain() => self.rows() * BYTES_A_PLAIN_ROW,
            () if self.shape.is_symmetric() => self.rows() * 3 * BYTES_A_PLAIN_ROW,
            () => self.rows() * BYTES_A_ROW,
        }
    }

    /// Finds the slices that the `wanted` positions are waiting for. To find them it may solve this one, with what is
    /// known so far. If it does not, the solve is due once they have been visited.
    pub fn look_further(&self, wanted: &Wanted, followed: &RangeInclusive<Grade>, check: Check) -> Result<(Option<Solved>, Vec<Wanted>)> {
        let (goal, mut wishes) = (self.sources.game.goal, Wishes::new(followed.clone()));
        if self.is_put_off(wanted) {
            return check().and_then(|()| Ok((None, self.needed_slices()?)));
        }
        let mut routes = Routes::new(self.sources, self.rows());
        let slice = Slice::new(self.shape.clone(), Threads::All);
        let [first, last] = [followed.start(), followed.end()].map(|&grade| goal.provers_grade(goal.attacker(), grade));
        let mut wins = self.wins(&slice, false, followed, check)?;
        let from = numbered(&slice, &wanted.spots);
        wins.decide(&from, first.min(last)..=first.max(last), &mut on_ply(&slice, check))?;
        for row in &wins.play_from(from.iter().copied(), goal.prover, slice.rows().len() * super::tune(0, 8) / 8 + super::tune(1, LEAST_EFFORT)) {
            if !row.leaving.is_blank() {
                routes.follow_exits((&slice.rows()[row.number], row.turn, &row.leaving), &mut wishes)?;
            }
        }
        let solved = wishes.wanted.is_empty().then(|| self.pack(&slice, wins, &[], FAILED, followed, check)).transpose()?;
        Ok((solved, wishes.wanted))
    }

    pub fn solve(&self, spots: &[Spot], was_put_off: bool, followed: &RangeInclusive<Grade>, check: Check) -> Result<Solved> {
        let (slice, goal) = (Slice::new(self.shape.clone(), Threads::All), self.sources.game.goal);
        let is_rough = was_put_off && !self.is_plain() && !self.shape.is_symmetric() && self.rows() >= LARGE_ROWS && super::tune(11, 3) >> goal.prover_attacks() as u8 & 1 == 1;
        let unproved = if is_rough { super::guess::by_material(goal, self.id.men()).lowered(super::tune(8, 3) as u8).grade() } else { FAILED };
        let mut solved = self.pack(&slice, self.wins(&slice, is_rough || self.is_plain(), followed, check)?, &if self.shape.is_symmetric() { Vec::new() } else { numbered(&slice, spots) }, unproved, followed, check)?;
        if was_put_off && !self.is_plain() && self.id.men().pawns()[goal.prover].any() {
            solved.freedom = self.sources.game.freedom;
        }
        Ok(solved)
    }

    /// The slices that it cannot do without.
    fn needed_slices(&self) -> Result<Vec<Wanted>> {
        let found = parallel::map(self.shape.rows().chunks(16 * BATCH_ROWS), |rows| -> Result<_> {
            let mut wishes = Wishes::new(FAILED..=PROVED);
            for turn in Color::ALL {
                let mut routes = Routes::new(self.sources, rows.len());
                rows.iter().try_for_each(|row| routes.want_exits(row, turn, &mut wishes))?;
            }
            Ok(wishes.wanted)
        });
        Ok(found.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// Whether to solve the slices after this one first, so that it is solved once and not twice.
    pub fn is_put_off(&self, wanted: &Wanted) -> bool {
        let game = self.sources.game;
        let pawns = self.id.men().men().iter().filter(|man| man.kind().is_pawn()).count();
        let most_pawns = match (game.goal.prover_attacks(), game.first_size >= LARGE_ROWS) {
            (_, true) if game.freedom > 0 => super::tune(39, 3),
            (false, true) => 4,
            (false, false) => 2,
            (true, true) => super::tune(43, 3),
            (true, false) => super::tune(44, 2),
        };
        let is_large = self.rows() >= LARGE_ROWS && !self.id.men().any(|man| man.kind().is_held()) && pawns <= most_pawns;
        let is_whole = wanted.is_whole || is_large;
        self.is_plain() || self.shape.is_symmetric() || (is_whole && game.solved(&self.id).is_none_or(|solved| solved.freedom < game.freedom))
    }

    /// Whether guesses are left out of it. With three free pieces there is no room for them.
    fn is_plain(&self) -> bool {
        !self.sources.game.is_guided || (self.rows() > 2 * TWO_PIECES && !self.shape.is_symmetric())
    }

    fn wins<'s>(&self, slice: &'s Slice, is_plain: bool, followed: &RangeInclusive<Grade>, check: Check) -> Result<Wins<'s>> {
        let (game, goal) = (self.sources.game, self.sources.game.goal);
        let exits = |numbers: std::ops::Range<usize>, turn, receive: &mut dyn FnMut(&_, &mut _)| {
            let (mut routes, mut best) = (Routes::new(self.sources, slice.rows().len()), Layers::default());
            if numbers.start % (8 * BATCH_ROWS) == BATCH_ROWS {
                check()?;
            }
            for row in &slice.rows()[numbers] {
                let legal = legal(row, turn);
                best.clear();
                routes.best_exits((row, turn, &legal), |_| true, &mut best)?;
                receive(&legal, &mut best);
            }
            Ok(())
        };
        // A guided game can afford to miss a win at the very limit, and so saves the solve for distances.
        let is_timed = game.is_guided && goal.is_timed();
        let counted = std::array::from_fn(|grade| {
            let counted = match goal.provers_grade(goal.attacker(), grade as Grade) {
                sure @ (FAILED | PROVED) => sure,
                _ if is_plain => FAILED,
                guess => guess.clamp(followed.start().saturating_sub(super::tune(37, 1) as u8), followed.end() + super::tune(38, 9) as u8),
            };
            goal.provers_grade(goal.attacker(), counted)
        });
        Wins::new(Task { winner: goal.attacker(), is_timed, counted }, slice, &exits)
    }

    /// Finishes the solve and packs the grades. It adds the distances where the clock can matter.
    fn pack(&self, slice: &Slice, mut wins: Wins, spots: &[Spot], unproved: Grade, followed: &RangeInclusive<Grade>, check: Check) -> Result<Solved> {
        let (game, goal) = (self.sources.game, self.sources.game.goal);
        let least = if goal.prover_attacks() { followed.start().saturating_sub(super::tune(14, 1) as u8).max(1) } else { 1 };
        let is_cut = goal.prover_attacks() && !self.is_plain() && self.rows() >= super::tune(18, 64) && wins.cut_short(spots, super::tune(19, 2) as u16, &mut on_ply(slice, check))?;
        wins.finish(if is_cut { BEST + 1 } else { least }, &mut on_ply(slice, check))?;
        let rest = if is_cut { followed.start().saturating_sub(1).max(1) } else { wins.next_grade() };
        let rival = self.sources.rival.and_then(|rival| rival.solved(&self.id));
        let unproved = if unproved != FAILED && rival.is_some() && goal.prover_attacks() { super::tune(47, 4) as u8 } else { unproved };
        let mut solved = Solved::new(slice, &|number, turn, legal, receive| {
            wins.grades(number, turn, legal, rest, &mut |grade, positions| {
                if goal.provers_grade(turn, grade) != FAILED || unproved == FAILED {
                    return receive(grade, positions);
                }
                let mut refuted = EMPTY;
                if let Some(rival) = rival {
                    rival.grades_of(number, turn, &mut legal.clone(), &mut |grade, layer| {
                        if goal.provers_grade(turn, grade) == FAILED {
                            refuted = both(layer, positions);
                        }
                    });
                    receive(grade, &refuted);
                }
                receive(goal.provers_grade(turn, unproved), &except(positions, &refuted));
            });
        });
        let may_be_too_slow = goal.is_timed() && (wins.most_plies() > FIFTY_MOVES || self.id.men().castling_rights().any());
        drop(wins);
        let is_timed = goal.needs_distances()
            && match &game.timed {
                Timed::Everywhere => true,
                Timed::In(timed) => timed.iter().filter(|(slice, ..)| *slice == self.id).any(|(_, row, turn, kings)| {
                    let place = game.horizon.place(row).expect("the row has this slice");
                    let at = (place.index(row).expect("the row is in its slice"), place.symmetry);
                    solved.grade(at, row, *turn, *kings) == if *turn == goal.attacker() { BEST } else { 0 }
                }),
            };
        if is_timed || may_be_too_slow {
            let distances = self.sources.solve_distances(slice, check)?;
            if may_be_too_slow {
                solved = self.sources.without_slow_wins(slice, &solved, &distances);
            }
            solved.distances = is_timed.then(|| Box::new(distances));
        }
        Ok(solved)
    }
}

/// A small slice is over too soon to be worth interrupting.
fn on_ply(slice: &Slice, check: Check) -> impl FnMut() -> Result<()> {
    let is_large = slice.rows().len() > BATCH_ROWS;
    move || if is_large { check() } else { Ok(()) }
}

/// The same positions, with their rows given by their number in the slice.
fn numbered(slice: &Slice, spots: &[Spot]) -> Vec<Spot> {
    spots.iter().map(|spot| Spot { number: slice.images()[spot.number as usize].number() as u32, ..*spot }).collect()
}
