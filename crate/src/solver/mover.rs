//! What is known so far about a slice with one side to move, and the steps that add to it.

use shakmaty::Color;

use super::plies::Plies;
use super::position_set::{BATCH_ROWS, PositionSet, SetRow};
use super::schedule::{NEVER, Schedule};
use super::slice::Slice;
use super::start::{Start, Starts};
use super::values::SliceValues;
use crate::Result;
use crate::rows::{EMPTY, FULL, Row, both, either, except, in_check, legal, live_words, squares};

pub struct Mover<'a> {
    slice: &'a Slice,
    turn: Color,
    /// Legal and not yet known to be won. The opponent escapes a loss by a move into one of these.
    unwon: PositionSet,
    /// Not yet decided, and with no exit that saves them.
    open: PositionSet,
    /// The opponent wins by a move into one of these.
    lost: PositionSet,
    rows: Vec<RowState>,
}

/// What no other row needs to know about a row.
struct RowState {
    /// Won by an exit, unless a quicker win turns up first.
    winning_exits: Schedule,
    /// Known to be lost, and waiting for the ply of their loss.
    pending_losses: Schedule,
    /// The distance of each decided position. Until then, that of its best exit.
    plies: Plies,
    /// No exit is longer than this.
    longest_exit: u16,
}

impl<'a> Mover<'a> {
    pub fn new(slice: &'a Slice, turn: Color, start: Starts) -> Result<Mover<'a>> {
        let [mut unwon, mut open] = [(); 2].map(|()| PositionSet::empty(slice.rows().len(), slice.threads));
        let batches = slice.batches().zip(unwon.batches().zip(open.batches()));
        let batches = slice.threads.map(batches, |(numbers, (mut unwon, mut open))| -> Result<Vec<RowState>> {
            let mut rows = Vec::with_capacity(numbers.len());
            for (row, number) in numbers.enumerate() {
                let start = start(number, turn)?;
                let unsaved = except(&start.legal, start.exits.safe());
                unwon.row(row).fill(&start.legal);
                open.row(row).insert(&unsaved, live_words(&unsaved));
                rows.push(RowState::new(start));
            }
            Ok(rows)
        });
        let mut rows = Vec::with_capacity(slice.rows().len());
        batches.into_iter().try_for_each(|batch| batch.map(|batch| rows.extend(batch)))?;
        Ok(Mover { slice, turn, unwon, open, lost: PositionSet::default(), rows })
    }

    /// Finds the positions that have no quiet move at all. They are lost, at once if it is mate and otherwise when
    /// their best exit says. A stalemate is only taken out of the open positions, and so stays drawn.
    pub fn find_mates_and_forced_exits(&mut self, opponent: &Mover) {
        let (slice, turn) = (self.slice, self.turn);
        self.lost = PositionSet::empty(self.rows.len(), slice.threads);
        let sets = (&mut self.open, &mut self.lost, &opponent.unwon);
        slice.find_losses(turn, sets, &mut self.rows, &|row, number, _, stuck, words| {
            let checks = in_check(slice.row(number), turn);
            for word in squares(words) {
                let has_exit = row.plies.at_least(word, 1);
                row.lose(word, stuck[word] & (has_exit | checks[word]), 0);
            }
        });
    }

    /// Finds the wins in `ply`, from the opponent's losses in `ply` − 1 and from exits. It returns the next ply at
    /// which an exit wins.
    pub fn find_wins(&mut self, ply: u16, opponent: &Mover) -> u16 {
        self.unwon.forget_changes();
        if opponent.has_new_losses() {
            let sets = (&mut self.unwon, &opponent.lost);
            self.slice.find_wins(self.turn, sets, &mut self.rows, &|row, won, words| {
                squares(words).for_each(|word| row.plies.record(word, won[word], ply));
            });
        }
        next_due(self.slice, &mut self.unwon, &mut self.rows, |mut unwon, row, won| {
            let words = row.winning_exits.take(ply, unwon.positions, &row.plies, won);
            unwon.remove(won, words);
            row.winning_exits.shrink();
            row.winning_exits.next_due
        })
    }

    /// Finds the positions whose last escape was among the opponent's wins in `ply`, and records the losses in `ply`.
    /// It returns the next ply at which a position is known to be lost.
    pub fn find_losses(&mut self, ply: u16, opponent: &Mover) -> u16 {
        self.lost.forget_changes();
        if opponent.unwon.has_changed() {
            let sets = (&mut self.open, &mut self.lost, &opponent.unwon);
            self.slice.find_losses(self.turn, sets, &mut self.rows, &|row, _, _, trapped, words| {
                squares(words).for_each(|word| row.lose(word, trapped[word], ply + 1));
            });
        }
        next_due(self.slice, &mut self.lost, &mut self.rows, |mut lost, row, found| {
            let words = row.pending_losses.take(ply, &FULL, &row.plies, found);
            lost.insert(found, words);
            row.pending_losses.next_due
        })
    }

    pub fn has_new_losses(&self) -> bool {
        self.lost.has_changed()
    }

    /// What has been won can no longer be lost.
    pub fn finish_wins(&mut self) {
        let unwon = &self.unwon;
        self.slice.threads.each(self.slice.batches().zip(self.open.batches()), |(numbers, mut open)| {
            for (row, number) in numbers.enumerate() {
                let still_open = both(open.row(row).positions, unwon.row(number));
                open.row(row).fill(&still_open);
            }
        });
        self.unwon.forget_changes();
    }

    pub fn finish_losses(&mut self) {
        self.open = PositionSet::default();
        self.lost.forget_changes();
        self.rows.iter_mut().for_each(|row| row.pending_losses = Schedule::NONE);
    }

    pub fn into_values(mut self) -> SliceValues {
        self.slice.threads.each(self.slice.batches().zip(self.rows.chunks_mut(BATCH_ROWS)), |(numbers, rows)| {
            for (number, row) in numbers.zip(rows).filter(|(_, row)| !row.plies.is_empty()) {
                let won = except(&legal(self.slice.row(number), self.turn), self.unwon.row(number));
                row.plies.trim(&either(&won, self.lost.row(number)));
            }
        });
        let plies = self.rows.into_iter().map(|row| row.plies).collect();
        SliceValues { turn: self.turn, unwon: self.unwon, lost: self.lost, plies }
    }
}

/// Calls `work` for every row of a set, with that row's state and a spare row to work in. Each call says when the next
/// thing is due in its row, and this returns the earliest of those plies.
fn next_due(
    slice: &Slice,
    set: &mut PositionSet,
    rows: &mut [RowState],
    work: impl Fn(SetRow, &mut RowState, &mut Row) -> u16 + Sync,
) -> u16 {
    let due = slice.threads.map(set.batches().zip(rows.chunks_mut(BATCH_ROWS)), |(mut set, rows)| {
        let mut spare = EMPTY;
        rows.iter_mut().enumerate().fold(NEVER, |due, (number, row)| due.min(work(set.row(number), row, &mut spare)))
    });
    due.into_iter().fold(NEVER, u16::min)
}

impl RowState {
    fn new(Start { legal, mut exits }: Start) -> RowState {
        exits.retain(&legal);
        let mut row = RowState {
            winning_exits: Schedule::NONE,
            pending_losses: Schedule::NONE,
            plies: Plies::new(exits.plies_planes()),
            longest_exit: ((1u32 << exits.plies_planes().len()) - 1) as u16,
        };
        let won = both(exits.safe(), exits.decisive());
        // Unless it is cursed, an exit of DTZ or DTC takes one ply.
        let is_one_ply = matches!(exits.plies_planes(), [plane] if live_words(&except(&won, plane)) == 0);
        for word in squares(live_words(&won)) {
            match is_one_ply {
                true => row.winning_exits.add_at(word, won[word], 1),
                false => row.winning_exits.add(word, won[word], &row.plies),
            }
        }
        row
    }

    /// The loss comes at `ply`, or later where an exit holds out longer.
    #[inline(always)]
    fn lose(&mut self, word: usize, positions: u64, ply: u16) {
        let later = if ply < self.longest_exit { positions & self.plies.at_least(word, ply + 1) } else { 0 };
        if later != 0 {
            self.pending_losses.add(word, later, &self.plies);
        }
        if later != positions {
            self.plies.record(word, positions & !later, ply);
            self.pending_losses.add_at(word, positions & !later, ply);
        }
    }
}
