//! What is known so far about a few rows with one side to move, and the steps that add to it.

use std::ops::Range;

use shakmaty::Color;

use super::plies::Plies;
use super::position_set::PositionSet;
use super::schedule::Schedule;
use super::slice::Slice;
use crate::rows::{Row, Scores, in_check, squares, zip_rows};
use crate::{Result, rows::EMPTY};

/// What the solver is told about one row.
pub struct Start {
    pub legal: Row,
    /// The value of the best exit, where there is one.
    pub exits: Scores,
    /// Positions that count as drawn whatever their moves. Only the check of studies has any.
    pub drawn: Option<Row>,
}

/// What a step leaves for later plies.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// Whether it decided any position.
    pub has_news: bool,
    /// The next ply at which a position waits to be decided.
    pub next_due: u16,
}

impl Outlook {
    pub const NEVER: u16 = u16::MAX;
    pub const QUIET: Outlook = Outlook { has_news: false, next_due: Outlook::NEVER };

    pub fn and(self, other: Outlook) -> Outlook {
        Outlook { has_news: self.has_news | other.has_news, next_due: self.next_due.min(other.next_due) }
    }
}

pub struct Batch {
    /// The numbers of these rows in the slice. Everything below counts rows from the first of them.
    rows: Range<usize>,
    turn: Color,
    /// Legal and not yet known to be won.
    unwon: PositionSet,
    /// May yet be lost: no exit saves them, and they are not yet known to be won or lost.
    open: PositionSet,
    lost: PositionSet,
    /// Won by an exit, unless a quicker win turns up first.
    winning_exits: Schedule,
    /// Known to be lost, and waiting for the ply of their loss.
    doomed: Schedule,
    /// The distance of each decided position. Until then, that of its best exit.
    plies: Plies,
    drawn: Vec<(usize, Row)>,
}

impl Batch {
    pub fn new(rows: Range<usize>, turn: Color, start: &dyn Fn(usize, Color) -> Result<Start>) -> Result<Batch> {
        let count = rows.len();
        let mut batch = Batch {
            rows: rows.clone(),
            turn,
            unwon: PositionSet::new(count),
            open: PositionSet::new(count),
            lost: PositionSet::new(0),
            winning_exits: Schedule::new(count),
            doomed: Schedule::new(count),
            plies: Plies::new(count),
            drawn: Vec::new(),
        };
        for (row, number) in rows.enumerate() {
            let Start { legal, mut exits, drawn } = start(number, turn)?;
            let undecided = zip_rows(&legal, drawn.as_ref().unwrap_or(&EMPTY), |legal, drawn| legal & !drawn);
            exits.retain(&undecided);
            batch.drawn.extend(drawn.map(|drawn| (row, drawn)));
            batch.unwon.set_row(row, legal);
            batch.open.set_row(row, zip_rows(&undecided, exits.safe(), |undecided, saved| undecided & !saved));
            batch.plies.set_row(row, exits.plies_planes());
            batch.winning_exits.set_row(row, exits.won(), &batch.plies);
        }
        Ok(batch)
    }

    /// Dooms the positions that have no quiet move at all. Stalemates are just closed, and so stay drawn.
    pub fn find_mates_and_forced_exits(&mut self, slice: &Slice, opponent: &[Batch]) -> Outlook {
        self.lost = PositionSet::new(self.rows.len());
        for (row, number) in self.rows.clone().enumerate() {
            let mut stuck = *self.open.row(row);
            let moves = slice.quiet_moves(number, self.turn);
            let words = moves.strike_out(&mut stuck, self.open.live(row), opponent, |batch| batch.unwon.all());
            let checks = if words == 0 { EMPTY } else { in_check(slice.row(number), self.turn) };
            for word in squares(words) {
                self.open.remove(row, word, stuck[word]);
                let has_exit = self.plies.not_zero(row, word);
                self.doom(row, word, stuck[word] & (has_exit | checks[word]), 0);
            }
        }
        Outlook::QUIET
    }

    /// Finds the wins in `ply`. `opponent` is given if it has losses in `ply` − 1.
    pub fn find_wins(&mut self, ply: u16, slice: &Slice, opponent: Option<&[Batch]>) -> Outlook {
        self.unwon.forget_changes();
        let mut rest = EMPTY;
        for (row, number) in self.rows.clone().enumerate() {
            if let Some(opponent) = opponent.filter(|_| self.unwon.live(row) != 0) {
                let moves = slice.quiet_moves(number, self.turn);
                let words = self.unwon.live(row) & moves.words_near(opponent, |batch| batch.lost.changed());
                if words != 0 {
                    self.unwon.copy_words(row, words, &mut rest);
                    moves.strike_out(&mut rest, words, opponent, |batch| batch.lost.changed());
                    for word in squares(self.unwon.words_unlike(row, words, &rest)) {
                        self.win(row, word, !rest[word], ply);
                    }
                }
            }
            for word in squares(self.winning_exits.words_due(row, ply)) {
                let due = self.winning_exits.take(row, word, ply, self.unwon.row(row)[word], &self.plies);
                self.win(row, word, due, ply);
            }
        }
        Outlook { has_news: self.unwon.has_changes(), next_due: self.winning_exits.next_due() }
    }

    /// Records the losses in `ply`, and dooms the positions whose last escape was among the wins in `ply`.
    /// `opponent` is given if it has such wins.
    pub fn find_losses(&mut self, ply: u16, slice: &Slice, opponent: Option<&[Batch]>) -> Outlook {
        self.lost.forget_changes();
        let mut trapped = EMPTY;
        for (row, number) in self.rows.clone().enumerate() {
            for word in squares(self.doomed.words_due(row, ply)) {
                let due = self.doomed.take(row, word, ply, !0, &self.plies);
                self.lost.insert(row, word, due);
            }
            let Some(opponent) = opponent.filter(|_| self.open.live(row) != 0) else { continue };
            let moves = slice.quiet_moves(number, self.turn);
            let words = self.open.live(row) & moves.words_near(opponent, |batch| batch.unwon.changed());
            if words != 0 {
                self.open.copy_words(row, words, &mut trapped);
                for word in squares(moves.strike_out(&mut trapped, words, opponent, |batch| batch.unwon.all())) {
                    self.open.remove(row, word, trapped[word]);
                    self.doom(row, word, trapped[word], ply + 1);
                }
            }
        }
        Outlook { has_news: self.lost.has_changes(), next_due: self.doomed.next_due() }
    }

    #[inline(always)]
    fn win(&mut self, row: usize, word: usize, positions: u64, ply: u16) {
        let drawn = self.drawn.iter().find(|drawn| drawn.0 == row).map_or(0, |drawn| drawn.1[word]);
        let new = positions & self.unwon.row(row)[word] & !drawn;
        if new != 0 {
            self.unwon.remove(row, word, new);
            self.plies.record(row, word, new, ply);
        }
    }

    /// The loss comes at `ply`, or later where an exit holds out longer.
    #[inline(always)]
    fn doom(&mut self, row: usize, word: usize, positions: u64, ply: u16) {
        if positions != 0 {
            let first = self.plies.raise(row, word, positions, ply);
            self.doomed.add(row, word, positions, first);
        }
    }

    pub fn finish_wins(&mut self) {
        self.winning_exits = Schedule::new(0);
        self.open.intersect(&self.unwon);
    }

    pub fn finish_losses(&mut self) {
        (self.doomed, self.open) = (Schedule::new(0), PositionSet::new(0));
    }

    pub fn into_scores(self, slice: &Slice) -> Vec<Scores> {
        let scores = |(row, number)| {
            let legal = crate::rows::legal(slice.row(number), self.turn);
            let won = self.unwon.row(row).map(|unwon| !unwon);
            Scores::new(&legal, &won, self.lost.row(row)).with_plies(self.plies.planes(row))
        };
        self.rows.clone().enumerate().map(scores).collect()
    }
}
