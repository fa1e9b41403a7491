//! Retrograde analysis that finds only *whether* one side wins, which is several times quicker than finding when.
//!
//! The two rules are the same, on the same [quiet moves](super::quiet_moves), but no position waits for its ply: the
//! rules are applied in turn until nothing changes.
//!
//! In place of a distance, an exit has a [`Grade`]. At first only the exits of the best grade count as wins. When they
//! decide no more, those of the next grade are added, and so on. So the grade of a position is the best that the winner
//! can force, and it is 0 if he never wins. Within this file, all grades are the winner's.

use std::ops::{Range, RangeInclusive};

use shakmaty::{ByColor, Color};

use super::plies::Plies;
use super::position_set::{BATCH_ROWS, Batch, PositionSet};
use super::slice::Slice;
use super::start::OnPly;
use crate::Result;
use crate::chess::FIFTY_MOVES;
use crate::rows::{BEST, ByGrade, EMPTY, FULL, Grade, Layers, Row, WordsOfRow, both, live_words, squares};

/// Describes some rows with one side to move. It calls back for each in turn, with the positions to solve, and with the
/// grades that their exits have for the side to move. A position with no move is lost, so a stalemate needs an exit.
pub type Exits<'a> = &'a (dyn Fn(Range<usize>, Color, &mut dyn FnMut(&Row, &mut Layers)) -> Result<()> + Sync);

const NO_GRADES: RangeInclusive<Grade> = RangeInclusive::new(1, 0);

/// Some positions of one word of a row.
#[derive(Clone, Copy)]
pub struct Spot {
    pub number: u32,
    pub turn: Color,
    pub word: u8,
    pub positions: u64,
}

/// What to find in a slice.
#[derive(Clone, Copy)]
pub struct Attack {
    pub winner: Color,
    /// Whether to leave out of the best grade the wins that take more than 100 plies, and some that take just so long.
    pub is_timed: bool,
}

/// The positions of a slice that one side wins, with either side to move.
pub struct Wins<'a> {
    pub(super) slice: &'a Slice,
    attack: Attack,
    /// With the winner to move, the positions that are not yet won.
    unwon: PositionSet,
    /// With the loser to move, those that are not yet lost, and have no exit that still saves them.
    open: PositionSet,
    lost: PositionSet,
    notes: ByColor<Vec<Notes>>,
    batches: Vec<ByColor<Saved>>,
    /// A bit for each grade that any exit has.
    grades: u16,
    /// The grade that is being worked on, or was last.
    grade: Grade,
    is_grade_done: bool,
    /// The winner's grades in which the order of the positions is noted, and how many steps those have taken.
    noted: RangeInclusive<Grade>,
    steps: u16,
    most_plies: u16,
}

/// What is noted of a row, with one side to move.
struct Notes {
    /// Whether any position has been decided in the present grade.
    has_changed: bool,
    /// The step at which each position was decided, if that was asked for.
    steps: Option<Box<Plies>>,
}

/// What is set aside for a batch of rows, with one side to move.
#[derive(Default)]
struct Saved {
    /// The positions whose best exit has a lesser grade than the best, with that grade and their row.
    exits: Vec<(Grade, u8, Row)>,
    /// For each grade that is finished: a bit for each row that it changed, and those rows of `unwon` or `lost`.
    grades: Vec<(Grade, u64, Vec<Row>)>,
}

impl<'a> Wins<'a> {
    /// Uses the exits of the best grade, and sets the others aside.
    pub fn new(attack: Attack, slice: &'a Slice, exits: Exits) -> Result<Wins<'a>> {
        let (rows, winner) = (slice.rows().len(), attack.winner);
        let [mut unwon, mut open, lost] = [(); 3].map(|()| PositionSet::empty(rows, slice.threads));
        let batches = slice.batches().zip(unwon.batches().zip(open.batches()));
        let batches = slice.threads.map(batches, |(numbers, (mut unwon, mut open))| -> Result<ByColor<Saved>> {
            let (mut saved, mut row) = (ByColor::new_with(|_| Saved::default()), 0);
            exits(numbers.clone(), winner, &mut |solved, exits| {
                let mut unwon = unwon.row(row.into());
                unwon.fill(solved);
                exits.best(solved, &mut |grade, positions| match grade {
                    BEST => (0..8).for_each(|rank| unwon.keep(rank, !positions.rank(rank))),
                    0 => {}
                    _ => saved[winner].exits.push((grade, row, *positions)),
                });
                row += 1;
            })?;
            row = 0;
            exits(numbers, !winner, &mut |solved, exits| {
                let mut open = open.row(row.into());
                open.fill(solved);
                exits.best(solved, &mut |for_loser, positions| {
                    let grade = BEST - for_loser;
                    if grade < BEST {
                        (0..8).for_each(|rank| open.keep(rank, !positions.rank(rank)));
                    }
                    if (1..BEST).contains(&grade) {
                        saved[!winner].exits.push((grade, row, *positions));
                    }
                });
                *open.changed = *open.live;
                row += 1;
            })?;
            Ok(saved)
        });
        let batches = batches.into_iter().collect::<Result<Vec<_>>>()?;
        let grades = batches.iter().flatten().flat_map(|saved| &saved.exits).fold(0, |all, exit| all | 1 << exit.0);
        // The winner's exits of the best grade have changed his rows already.
        let notes = |turn| (0..rows).map(|_| Notes { has_changed: turn == winner, steps: None }).collect();
        let notes = ByColor::new_with(notes);
        let (grade, is_grade_done, noted, steps, most_plies) = (BEST, false, NO_GRADES, 0, 0);
        Ok(Wins {
            slice,
            attack,
            unwon,
            open,
            lost,
            notes,
            batches,
            grades,
            grade,
            is_grade_done,
            noted,
            steps,
            most_plies,
        })
    }

    /// Finds all the wins that are left.
    pub fn finish(&mut self, on_ply: OnPly) -> Result<()> {
        self.noted = NO_GRADES;
        while self.advance(1) {
            on_ply()?;
        }
        self.open = PositionSet::default();
        Ok(())
    }

    /// Goes only so far as to decide whether these positions have one of the `grades`, and notes in which order the
    /// positions with those are decided. [`play_from`](Wins::play_from) can then follow the play from them.
    pub fn decide(&mut self, spots: &[Spot], grades: RangeInclusive<Grade>, on_ply: OnPly) -> Result<()> {
        let (least, mut open) = (*grades.start(), spots);
        self.noted = grades;
        while self.advance(least) {
            on_ply()?;
            let is_decided = |spot: &&Spot| {
                let word = self.decided_in(spot.turn).row(spot.number as usize)[usize::from(spot.word)];
                spot.positions & if spot.turn == self.attack.winner { word } else { !word } == 0
            };
            open = &open[open.iter().take_while(is_decided).count()..];
            if open.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Takes one step for each side, and says whether there was any left to take in the grades down to `least`.
    fn advance(&mut self, least: Grade) -> bool {
        if self.is_grade_done {
            let Some(grade) = (least..self.grade).rfind(|grade| self.grades >> grade & 1 == 1) else { return false };
            self.begin_grade(grade);
        } else if self.most_plies > 0 {
            let step = self.next_step();
            self.find_wins(step);
        }
        self.most_plies += if self.grade == BEST { 2 } else { 0 };
        let is_cut = self.attack.is_timed && self.grade == BEST && self.most_plies >= FIFTY_MOVES;
        let step = self.next_step();
        self.is_grade_done = !self.find_losses(step) || is_cut;
        true
    }

    /// It is 0 if the step is not noted.
    fn next_step(&mut self) -> u16 {
        let is_noted = self.noted.contains(&self.grade);
        self.steps += u16::from(is_noted);
        if is_noted { self.steps } else { 0 }
    }

    /// No win of the best grade takes more plies than this to reach an exit or mate, the exit included.
    pub fn most_plies(&self) -> u16 {
        self.most_plies
    }

    /// Gives out the positions that were solved in a row, by their grade for the side to move.
    pub fn grades(&self, number: usize, turn: Color, solved: &Row, receive: ByGrade) {
        let (is_winner, mut rest, mut decided) = (turn == self.attack.winner, *solved, EMPTY);
        let mut give = |grade: Grade, row: &Row| {
            let (flip, mut any) = (if is_winner { !0 } else { 0 }, 0);
            for ((decided, rest), row) in decided.iter_mut().zip(&mut rest).zip(row) {
                *decided = *rest & (row ^ flip);
                *rest ^= *decided;
                any |= *decided;
            }
            if any != 0 {
                receive(if is_winner { grade } else { BEST - grade }, &decided);
            }
        };
        let (saved, row) = (&self.batches[number / BATCH_ROWS][turn], number % BATCH_ROWS);
        for (grade, changed, rows) in saved.grades.iter().filter(|(_, changed, _)| changed >> row & 1 == 1) {
            give(*grade, &rows[(changed & !(!0 << row)).count_ones() as usize]);
        }
        give(self.grade, self.decided_in(turn).row(number));
        give(0, if is_winner { &EMPTY } else { &FULL });
    }

    /// The step at which each position of a row was decided, from 1. It is 0 unless its grade was noted.
    #[inline(always)]
    pub(super) fn steps(&self, turn: Color, number: usize) -> Option<&Plies> {
        self.notes[turn][number].steps.as_deref()
    }

    /// The positions of a row in which the loser is to move, and has an exit of the grade that is noted. It is empty if
    /// several grades are.
    pub(super) fn losers_exits(&self, turn: Color, number: usize) -> &Row {
        if turn == self.attack.winner || self.noted.len() != 1 {
            return &EMPTY;
        }
        let mut exits = self.batches[number / BATCH_ROWS][turn].exits_of(*self.noted.start());
        exits.find(|&(row, _)| row == number % BATCH_ROWS).map_or(&EMPTY, |(_, positions)| positions)
    }

    /// The set that changes when a position with this side to move is decided.
    fn decided_in(&self, turn: Color) -> &PositionSet {
        if turn == self.attack.winner { &self.unwon } else { &self.lost }
    }

    /// Saves what the last grade has found. Then it wins the positions that have an exit of this grade, and opens those
    /// in which the loser's best exit has it.
    fn begin_grade(&mut self, grade: Grade) {
        let (winner, last_grade) = (self.attack.winner, std::mem::replace(&mut self.grade, grade));
        let step = self.next_step();
        let sets = self.unwon.batches().zip(self.open.batches().zip(self.lost.batches()));
        let notes = self.notes.white.chunks_mut(BATCH_ROWS).zip(self.notes.black.chunks_mut(BATCH_ROWS));
        self.slice.threads.each(sets.zip(notes).zip(&mut self.batches), |((sets, (white, black)), saved)| {
            let ((mut unwon, (mut open, mut lost)), mut notes) = (sets, ByColor { white, black });
            saved[winner].save(last_grade, &mut unwon, notes[winner]);
            saved[!winner].save(last_grade, &mut lost, notes[!winner]);
            for (row, exits) in saved[winner].exits_of(grade) {
                let won = both(exits, unwon.row(row).positions);
                let words = live_words(&won);
                if words != 0 {
                    unwon.row(row).remove(&won, words);
                    notes[winner][row].note(&won, words, step);
                }
            }
            saved[!winner].exits_of(grade).for_each(|(row, exits)| open.row(row).insert(exits, live_words(exits)));
        });
        if self.lost.has_changed() {
            self.find_wins(step);
        }
    }

    /// Wins the positions that have a move to one that has just been lost.
    fn find_wins(&mut self, step: u16) {
        let (sets, notes) = ((&mut self.unwon, &self.lost), &mut self.notes[self.attack.winner]);
        self.slice.find_wins(self.attack.winner, sets, notes, &|notes, won, words| notes.note(won, words, step));
    }

    /// Loses the open positions that have no escape, and says whether there were any.
    fn find_losses(&mut self, step: u16) -> bool {
        self.lost.forget_changes();
        if self.unwon.has_changed() || self.open.has_changed() {
            let (sets, notes) = ((&mut self.open, &mut self.lost, &self.unwon), &mut self.notes[!self.attack.winner]);
            self.slice.find_losses(!self.attack.winner, sets, notes, &|notes, _, lost, trapped, words| {
                lost.insert(trapped, words);
                notes.note(trapped, words, step);
            });
            self.unwon.forget_changes();
        }
        self.lost.has_changed()
    }
}

impl Notes {
    /// Notes that these `words` of `positions` have been decided, at this step unless it is 0.
    #[inline(always)]
    fn note(&mut self, positions: &Row, words: u64, step: u16) {
        self.has_changed = true;
        if step != 0 {
            let steps = self.steps.get_or_insert_default();
            squares(words).for_each(|word| steps.record(word, positions[word], step));
        }
    }
}

impl Saved {
    fn exits_of(&self, grade: Grade) -> impl Iterator<Item = (usize, &Row)> {
        self.exits.iter().filter(move |exit| exit.0 == grade).map(|exit| (exit.1.into(), &exit.2))
    }

    fn save(&mut self, grade: Grade, set: &mut Batch, notes: &mut [Notes]) {
        let has_changed = |(row, notes): (usize, &mut Notes)| u64::from(std::mem::take(&mut notes.has_changed)) << row;
        let changed: u64 = notes.iter_mut().enumerate().map(has_changed).sum();
        if changed != 0 {
            self.grades.push((grade, changed, squares(changed).map(|row| *set.row(row).positions).collect()));
        }
    }
}
