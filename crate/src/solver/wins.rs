//! Retrograde analysis that finds only *whether* one side wins, which is several times quicker than finding when.
//!
//! The two rules are the same, on the same [quiet moves](super::quiet_moves), but no position waits for its ply: the
//! rules are applied in turn until nothing changes.
//!
//! In place of a distance, an exit has a *class*. The exits of class 0 are used first. When they decide no more, those
//! of class 1 are added, and so on. So the class of a position is the highest that the winner cannot do without.

use std::ops::Range;

use shakmaty::Color;

use super::open::Open;
use super::plies::Plies;
use super::position_set::PositionSet;
use super::schedule::NEVER;
use super::slice::Slice;
use super::start::{OnPly, Start, Starts};
use crate::Result;
use crate::rows::{EMPTY, Row, Scores, WordsOfRow, both, either, except, in_check, legal, live_words, squares};

const CLASS_BITS: usize = 3;
pub const CLASSES: u16 = 1 << CLASS_BITS;

/// What to find in a slice.
#[derive(Clone, Copy)]
pub struct Task {
    pub winner: Color,
    /// Whether to note the order in which positions are decided, which [`Wins::play_from`] needs.
    pub keep_steps: bool,
    /// An even number. If all exits are of class 0, wins that take longer are left out, and some that take just so
    /// long.
    pub most_plies: u16,
}

/// The positions of a slice that one side wins, with either side to move.
pub struct Wins<'a> {
    pub(super) slice: &'a Slice,
    task: Task,
    /// With the winner to move, the positions that are not yet won.
    unwon: PositionSet,
    /// With the loser to move, the positions that are lost.
    lost: PositionSet,
    winners: Vec<RowState>,
    losers: Vec<RowState>,
    /// For each class, the first step that used it. A last entry ends the last class.
    first_steps: [u16; CLASSES as usize + 1],
}

/// What no other row needs to know about a row, with one side to move.
#[derive(Default)]
struct RowState {
    /// Only the loser has any.
    open: Open,
    /// The words that have just been opened, and so must be looked at although nothing near them has changed.
    fresh: u64,
    /// The best exits, until their classes have been used.
    exits: Option<Scores>,
    /// A bit for each class that is among those exits.
    exit_classes: u8,
    /// The class of each position, in planes. There are none while all are of class 0.
    classes: Option<Box<[Row; CLASS_BITS]>>,
    /// The step at which each position was decided, if that was asked for.
    steps: Plies,
}

impl<'a> Wins<'a> {
    pub fn find(task: Task, slice: &'a Slice, start: Starts, on_ply: OnPly) -> Result<Wins<'a>> {
        let mut wins = Wins::new(task, slice, start)?;
        let exit_classes = wins.winners.iter().chain(&wins.losers).fold(1, |classes, row| classes | row.exit_classes);
        let last_step = if exit_classes == 1 { task.most_plies } else { u16::MAX };
        let mut step = 1;
        for class in 0..CLASSES {
            if exit_classes >> class & 1 == 1 {
                wins.use_exits(class, step);
                while wins.find_losses(step + 1) && step + 2 <= last_step {
                    step += 2;
                    wins.find_wins(step);
                    on_ply()?;
                }
                step += 2;
            }
            wins.first_steps[usize::from(class) + 1] = step;
        }
        Ok(wins)
    }

    /// No win of class 0 takes more plies than this to reach an exit or mate, the exit included.
    pub fn most_plies(&self) -> u16 {
        self.first_steps[1] - 1
    }

    /// The values of one row, with classes in place of distances.
    pub fn scores(&self, number: usize, turn: Color) -> Scores {
        let (is_winner, legal) = (turn == self.task.winner, legal(self.slice.row(number), turn));
        let decided = if is_winner { except(&legal, self.unwon.row(number)) } else { *self.lost.row(number) };
        let classes = self.state(turn, number).classes.as_deref().map_or(&[][..], |classes| classes);
        Scores::one_sided(is_winner, &legal, &decided, classes.iter().map(|plane| both(plane, &decided)))
    }

    /// The steps at which the positions of these classes were decided.
    pub(super) fn steps_of(&self, classes: &Range<u16>) -> Range<u16> {
        self.first_steps[usize::from(classes.start)]..self.first_steps[usize::from(classes.end)]
    }

    /// The step of each position in a row, which is 0 if it is not decided.
    #[inline(always)]
    pub(super) fn steps(&self, turn: Color, number: usize) -> &Plies {
        &self.state(turn, number).steps
    }

    #[inline(always)]
    fn state(&self, turn: Color, number: usize) -> &RowState {
        &(if turn == self.task.winner { &self.winners } else { &self.losers })[number]
    }

    fn new(task: Task, slice: &'a Slice, start: Starts) -> Result<Wins<'a>> {
        let (rows, loser) = (slice.rows().len(), !task.winner);
        let (unwon, winners) = PositionSet::filled(rows, |number, unwon| {
            let Start { legal, exits, .. } = start(number, task.winner)?;
            *unwon = legal;
            Ok(RowState::new(&both(&legal, &exits.won()), exits))
        })?;
        let (lost, losers) = PositionSet::filled(rows, |number, _| {
            let Start { legal, exits, .. } = start(number, loser)?;
            // Without an exit a position is open from the start, unless it is stalemate.
            let (mut open, mut stuck) = (except(&legal, &exits.legal()), EMPTY);
            let moves = slice.quiet_moves(number, loser);
            let words = moves.without_move_into(unwon.all(), &open, live_words(&open), &mut stuck);
            if words != 0 {
                let checks = in_check(slice.row(number), loser);
                squares(words).for_each(|word| open[word] &= !stuck[word] | checks[word]);
            }
            let mut row = RowState { fresh: words, ..RowState::new(&both(&legal, &exits.lost()), exits) };
            row.open.add(&open);
            Ok(row)
        })?;
        Ok(Wins { slice, task, unwon, lost, winners, losers, first_steps: [1; _] })
    }

    /// Wins the positions that have a winning exit of this class, and opens those whose best exit loses in it.
    fn use_exits(&mut self, class: u16, step: u16) {
        self.unwon.step(&mut self.winners, |mut unwon, row, _| {
            row.begin_class(class, unwon.positions);
            if let Some(exits) = row.take_exits(class) {
                let won = both(&exits, unwon.positions);
                for word in squares(live_words(&won)) {
                    unwon.remove(word, won[word]);
                    row.note_step(self.task, word, won[word], step);
                }
            }
            NEVER
        });
        self.lost.step(&mut self.losers, |lost, row, _| {
            row.begin_class(class, &lost.positions.map(|lost| !lost));
            if let Some(opened) = row.take_exits(class) {
                row.fresh |= live_words(&opened);
                row.open.add(&opened);
            }
            NEVER
        });
    }

    /// Wins the positions that have a move to one that has just been lost.
    fn find_wins(&mut self, step: u16) {
        self.unwon.step(&mut self.winners, |mut unwon, row, won| {
            if *unwon.live != 0 {
                let (moves, just_lost) = (self.slice.quiet_moves(unwon.number, self.task.winner), self.lost.changed());
                let words = *unwon.live & moves.words_near(just_lost);
                for word in squares(moves.with_move_into(just_lost, unwon.positions, words, won)) {
                    unwon.remove(word, won[word]);
                    row.note_step(self.task, word, won[word], step);
                }
            }
            NEVER
        });
    }

    /// Loses the open positions whose last escape has just been won, and says whether there were any.
    fn find_losses(&mut self, step: u16) -> bool {
        let outlook = self.lost.step(&mut self.losers, |mut lost, row, trapped| {
            let fresh = std::mem::take(&mut row.fresh);
            if !row.open.is_empty() {
                let moves = self.slice.quiet_moves(lost.number, !self.task.winner);
                let words = fresh | moves.words_near(self.unwon.changed());
                for word in squares(row.open.take_trapped(&moves, self.unwon.all(), words, trapped)) {
                    lost.insert(word, trapped[word]);
                    row.note_step(self.task, word, trapped[word], step);
                }
            }
            NEVER
        });
        outlook.has_news
    }
}

impl RowState {
    /// Keeps the exits of the positions in which they are good for the winner.
    fn new(good: &Row, mut exits: Scores) -> RowState {
        exits.retain(good);
        let is_there = |class: &u16| !exits.exactly(*class).is_blank();
        let classes = 0..1 << exits.plies_planes().len();
        let exit_classes = classes.filter(is_there).fold(0, |classes, class| classes | 1 << class);
        RowState { exits: (exit_classes != 0).then_some(exits), exit_classes, ..RowState::default() }
    }

    /// Gives this class to all that is not yet decided. What is never decided has its class masked away in the end.
    fn begin_class(&mut self, class: u16, undecided: &Row) {
        if class > 0 {
            for (bit, plane) in self.classes.get_or_insert_with(|| Box::new([EMPTY; _])).iter_mut().enumerate() {
                *plane = if class >> bit & 1 == 1 { either(plane, undecided) } else { except(plane, undecided) };
            }
        }
    }

    /// The positions whose best exit is of this class. The exits are freed with the last of their classes.
    fn take_exits(&mut self, class: u16) -> Option<Row> {
        let positions = self.exits.as_ref().filter(|_| self.exit_classes >> class & 1 == 1)?.exactly(class);
        self.exits.take_if(|_| self.exit_classes >> class == 1);
        Some(positions)
    }

    #[inline(always)]
    fn note_step(&mut self, task: Task, word: usize, positions: u64, step: u16) {
        if task.keep_steps {
            self.steps.record(word, positions, step);
        }
    }
}
