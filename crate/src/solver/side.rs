//! What is known so far about a slice with one side to move, and the steps that add to it.

use shakmaty::Color;

use super::open::Open;
use super::plies::Plies;
use super::position_set::{BATCH_ROWS, Outlook, PositionSet};
use super::schedule::Schedule;
use super::slice::Slice;
use super::start::{Start, Starts};
use super::values::Values;
use crate::rows::{FULL, both, either, except, in_check, legal, live_words, squares};
use crate::{Result, parallel};

pub struct Side<'a> {
    slice: &'a Slice,
    turn: Color,
    /// Legal and not yet known to be won. The opponent escapes a loss by a move into one of these.
    unwon: PositionSet,
    /// The opponent wins by a move into one of these.
    lost: PositionSet,
    rows: Vec<RowState>,
}

/// What no other row needs to know about a row.
struct RowState {
    open: Open,
    /// Won by an exit, unless a quicker win turns up first.
    winning_exits: Schedule,
    /// Known to be lost, and waiting for the ply of their loss.
    pending_losses: Schedule,
    /// The distance of each decided position. Until then, that of its best exit.
    plies: Plies,
    /// No exit is longer than this.
    longest_exit: u16,
}

impl<'a> Side<'a> {
    pub fn new(slice: &'a Slice, turn: Color, start: Starts) -> Result<Side<'a>> {
        let (unwon, rows) = PositionSet::filled(slice.rows().len(), |number, unwon| {
            let start = start(number, turn)?;
            *unwon = start.legal;
            Ok(RowState::new(start))
        })?;
        Ok(Side { slice, turn, unwon, lost: PositionSet::default(), rows })
    }

    /// Finds the positions that have no quiet move at all. They are lost, at once if it is mate and otherwise when
    /// their best exit says. A stalemate is only taken out of the open positions, and so stays drawn.
    pub fn find_mates_and_forced_exits(&mut self, opponent: &Side) -> Outlook {
        self.lost = PositionSet::empty(self.rows.len());
        self.lost.step(&mut self.rows, |lost, row, stuck| {
            let moves = self.slice.quiet_moves(lost.number, self.turn);
            let words = row.open.take_trapped(&moves, opponent.unwon.all(), !0, stuck);
            if words != 0 {
                let checks = in_check(self.slice.row(lost.number), self.turn);
                for word in squares(words) {
                    let has_exit = row.plies.at_least(word, 1);
                    row.lose(word, stuck[word] & (has_exit | checks[word]), 0);
                }
            }
            row.pending_losses.next_due
        })
    }

    /// Finds the wins in `ply`. `opponent` is given if it has losses in `ply` − 1.
    pub fn find_wins(&mut self, ply: u16, opponent: Option<&Side>) -> Outlook {
        self.unwon.step(&mut self.rows, |mut unwon, row, won| {
            if let Some(opponent) = opponent.filter(|_| *unwon.live != 0) {
                let (moves, just_lost) = (self.slice.quiet_moves(unwon.number, self.turn), opponent.lost.changed());
                let words = *unwon.live & moves.words_near(just_lost);
                for word in squares(moves.with_move_into(just_lost, unwon.positions, words, won)) {
                    unwon.remove(word, won[word]);
                    row.plies.record(word, won[word], ply);
                }
            }
            for word in squares(row.winning_exits.take(ply, unwon.positions, &row.plies, won)) {
                unwon.remove(word, won[word]);
            }
            row.winning_exits.shrink();
            row.winning_exits.next_due
        })
    }

    /// Records the losses in `ply`, and finds the positions whose last escape was among the wins in `ply`.
    /// `opponent` is given if it has such wins.
    pub fn find_losses(&mut self, ply: u16, opponent: Option<&Side>) -> Outlook {
        self.lost.step(&mut self.rows, |mut lost, row, found| {
            for word in squares(row.pending_losses.take(ply, &FULL, &row.plies, found)) {
                lost.insert(word, found[word]);
            }
            if let Some(opponent) = opponent.filter(|_| !row.open.is_empty()) {
                let moves = self.slice.quiet_moves(lost.number, self.turn);
                let words = moves.words_near(opponent.unwon.changed());
                for word in squares(row.open.take_trapped(&moves, opponent.unwon.all(), words, found)) {
                    row.lose(word, found[word], ply + 1);
                }
            }
            row.pending_losses.next_due
        })
    }

    /// What has been won can no longer be lost.
    pub fn finish_wins(&mut self) {
        self.rows.iter_mut().enumerate().for_each(|(number, row)| row.open.retain(self.unwon.row(number)));
    }

    pub fn finish_losses(&mut self) {
        self.rows.iter_mut().for_each(|row| (row.open, row.pending_losses) = (Open::default(), Schedule::NONE));
    }

    pub fn into_values(mut self) -> Values {
        parallel::map(self.slice.batches().zip(self.rows.chunks_mut(BATCH_ROWS)), |(numbers, rows)| {
            for (number, row) in numbers.zip(rows).filter(|(_, row)| !row.plies.is_empty()) {
                let won = except(&legal(self.slice.row(number), self.turn), self.unwon.row(number));
                row.plies.trim(&either(&won, self.lost.row(number)));
            }
        });
        let plies = self.rows.into_iter().map(|row| row.plies).collect();
        Values { turn: self.turn, unwon: self.unwon, lost: self.lost, plies }
    }
}

impl RowState {
    fn new(Start { legal, mut exits }: Start) -> RowState {
        exits.retain(&legal);
        let mut row = RowState {
            open: Open::default(),
            winning_exits: Schedule::NONE,
            pending_losses: Schedule::NONE,
            plies: Plies::new(exits.plies_planes()),
            longest_exit: ((1u32 << exits.plies_planes().len()) - 1) as u16,
        };
        row.open.add(&except(&legal, exits.safe()));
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
