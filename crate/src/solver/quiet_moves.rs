//! The two rules of retrograde analysis, each applied once to a whole slice.
//!
//! Both ask which positions have a quiet move into a set. The king's steps are found within each row, and the moves of
//! each other free man by a [`sweep`](super::sweep) of its groups. Only the words near a change are looked at.
//!
//! The groups of one man are worked on side by side. They read the rows of the other side to move, which no one is
//! writing. They write only their members, and each row is a member of just one group. So there are no locks, the result
//! does not depend on the number of threads, and the `unsafe` blocks below are sound: a row is only ever touched by the
//! task of its own group, and by that for the length of one call.

use shakmaty::Color;

use super::group::Groups;
use super::position_set::{Part, PositionSet, SetRow, SharedSet};
use super::slice::Slice;
use super::sweep::{Search, touch};
use crate::parallel::Shared;
use crate::rows::{EMPTY, Row, WordsOfRow, keep_words, ranks, squares, with_step_into, words_a_step_from, zero_words};

/// One task takes so many groups, or as many rows as those have.
const GROUPS_A_TASK: usize = 4;

/// Is told of the positions that a step has decided: what is kept for their row, and some words of the row, of which
/// none is empty.
pub type OnWon<'a, T> = &'a (dyn Fn(&mut T, &Row, u64) + Sync);

/// The same for losses, with the row's number and with its lost positions, which it may add to.
pub type OnTrapped<'a, T> = &'a (dyn Fn(&mut T, usize, &mut SetRow, &Row, u64) + Sync);

impl Slice {
    /// Takes out of `unwon` the positions in which `turn` has a quiet move to one that has just been `lost`.
    pub(super) fn find_wins<T: Send>(
        &self,
        turn: Color,
        (unwon, lost): (&mut PositionSet, &PositionSet),
        notes: &mut [T],
        on_won: OnWon<T>,
    ) {
        let notes = Shared::new(notes);
        // SAFETY: see the top of the file.
        let on_won = |number, won: &Row, words| on_won(unsafe { notes.item(number) }, won, words);
        self.seek_wins(turn, &unwon.shared(), lost.changed(), &on_won);
    }

    /// Takes out of `open` the positions in which `turn` has no quiet move to one that is `unwon`. It looks near the
    /// words that have changed in either, so a position that is added to `open` counts as a change.
    pub(super) fn find_losses<T: Send>(
        &self,
        turn: Color,
        (open, lost, unwon): (&mut PositionSet, &mut PositionSet, &PositionSet),
        notes: &mut [T],
        on_trapped: OnTrapped<T>,
    ) {
        let notes = Shared::new(notes);
        let on_trapped = |number, lost: &mut SetRow, trapped: &Row, words| {
            // SAFETY: see the top of the file.
            on_trapped(unsafe { notes.item(number) }, number, lost, trapped, words);
        };
        self.seek_losses(turn, (&open.shared(), &lost.shared(), unwon), &on_trapped);
    }

    fn seek_wins(&self, turn: Color, unwon: &SharedSet, just_lost: Part, on_won: &(dyn Fn(usize, &Row, u64) + Sync)) {
        for man in 0..self.groups(turn).len().max(1) {
            let search = || ForWins { king: (man == 0).then_some(turn), unwon, just_lost, on_won, won: EMPTY };
            self.search(self.groups(turn).get(man), just_lost, just_lost.words, &search);
        }
    }

    fn seek_losses(
        &self,
        turn: Color,
        (open, lost, unwon): (&SharedSet, &SharedSet, &PositionSet),
        on_trapped: &(dyn Fn(usize, &mut SetRow, &Row, u64) + Sync),
    ) {
        let (men, changed) = (self.groups(turn), unwon.changed().words);
        // The first man's search begins with all the words that any man may have lost an escape in.
        for later in men.iter().skip(1) {
            self.threads.each(later.groups.chunks(GROUPS_A_TASK), |groups| {
                for (group, near) in groups.iter().filter_map(|group| Some((group, group.words_near(changed)?))) {
                    for square in squares(group.members) {
                        // SAFETY: see the top of the file.
                        *unsafe { open.row(group.images[square].number()) }.changed |= near[square];
                    }
                }
            });
        }
        for man in 0..men.len().max(1) {
            let (king, is_last) = ((man == 0).then_some(turn), man + 1 >= men.len());
            let search = || ForLosses { king, is_last, open, lost, unwon, on_trapped, trapped: EMPTY };
            self.search(men.get(man), unwon.all(), if man == 0 { changed } else { &[] }, &search);
        }
    }

    /// Takes every row through a search, with the moves of one man. A side that has no free man has only its king's.
    fn search<S: Search>(&self, man: Option<&Groups>, target: Part, changed: &[u64], search: &(impl Fn() -> S + Sync)) {
        let Some(Groups { groups, .. }) = man else {
            let (rows, rows_a_task) = (self.rows().len(), 64 * GROUPS_A_TASK);
            return self.threads.each((0..rows).step_by(rows_a_task), |first| {
                let (mut search, mut rest) = (search(), EMPTY);
                for number in first..rows.min(first + rows_a_task) {
                    let words = search.words(number, 0);
                    if words != 0 {
                        let words = search.begin(number, words, &mut rest);
                        search.end(number, words, &rest);
                    }
                }
            });
        };
        self.threads.each(groups.chunks(GROUPS_A_TASK), |groups| {
            let mut search = search();
            for group in groups {
                let near = if changed.is_empty() { None } else { group.words_near(changed) };
                group.search(target, near.as_ref().unwrap_or(&EMPTY), &mut search);
            }
        });
    }
}

/// Any move to a loss wins, so each man's wins are taken out at once.
struct ForWins<'a> {
    /// The side to move, if the steps of its king are to be tried too.
    king: Option<Color>,
    unwon: &'a SharedSet<'a>,
    just_lost: Part<'a>,
    on_won: &'a (dyn Fn(usize, &Row, u64) + Sync),
    won: Row,
}

impl Search for ForWins<'_> {
    #[inline(always)]
    fn words(&mut self, number: usize, near: u64) -> u64 {
        let by_king = self.king.map_or(0, |turn| words_a_step_from(self.just_lost.words[number], turn));
        // SAFETY: see the top of the file.
        (near | by_king) & *unsafe { self.unwon.row(number) }.live
    }

    #[inline(always)]
    fn touch(&self, number: usize, words: u64) -> u64 {
        // SAFETY: see the top of the file.
        touch(unsafe { self.unwon.row(number) }.positions, words)
    }

    #[inline(always)]
    fn begin(&mut self, number: usize, words: u64, rest: &mut Row) -> u64 {
        let by_king = self.king.map_or(0, |turn| words_a_step_from(self.just_lost.words[number], turn));
        // SAFETY: see the top of the file.
        let (unwon, lost) = (unsafe { self.unwon.row(number) }, &self.just_lost.rows[number]);
        for rank in ranks(words) {
            match self.king.filter(|_| (by_king >> (8 * rank)) as u8 != 0) {
                Some(turn) => rest.set_rank(rank, unwon.positions.rank(rank) & !with_step_into(lost, turn, rank)),
                None => rest.set_rank(rank, unwon.positions.rank(rank)),
            }
        }
        words
    }

    #[inline(always)]
    fn end(&mut self, number: usize, words: u64, rest: &Row) {
        // SAFETY: see the top of the file.
        let (mut unwon, mut found) = (unsafe { self.unwon.row(number) }, 0);
        for rank in ranks(words) {
            let won = unwon.positions.rank(rank) & !rest.rank(rank) & keep_words(words, rank);
            self.won.set_rank(rank, won);
            found |= zero_words(won, rank) ^ 0xff << (8 * rank);
        }
        if found != 0 {
            ranks(found).for_each(|rank| unwon.keep(rank, !self.won.rank(rank)));
            *unwon.changed |= found;
            (self.on_won)(number, &self.won, found);
        }
    }
}

/// A position is lost only if none of the men has an escape. From one man to the next, those for which none has been
/// found are marked by being both open and lost, and their words are the changed ones of `open`.
struct ForLosses<'a> {
    /// The side to move, if this is its first man. The steps of its king are then tried too.
    king: Option<Color>,
    is_last: bool,
    open: &'a SharedSet<'a>,
    lost: &'a SharedSet<'a>,
    unwon: &'a PositionSet,
    on_trapped: &'a (dyn Fn(usize, &mut SetRow, &Row, u64) + Sync),
    trapped: Row,
}

impl Search for ForLosses<'_> {
    #[inline(always)]
    fn words(&mut self, number: usize, near: u64) -> u64 {
        // SAFETY: see the top of the file.
        let open = unsafe { self.open.row(number) };
        let by_king = self.king.map_or(0, |turn| words_a_step_from(self.unwon.changed().words[number], turn));
        (std::mem::take(open.changed) | near | by_king) & *open.live
    }

    #[inline(always)]
    fn touch(&self, number: usize, words: u64) -> u64 {
        // SAFETY: see the top of the file.
        touch(unsafe { self.open.row(number) }.positions, words) ^ touch(self.unwon.row(number), words)
    }

    #[inline(always)]
    fn begin(&mut self, number: usize, mut words: u64, rest: &mut Row) -> u64 {
        // SAFETY: see the top of the file.
        let open = unsafe { self.open.row(number) };
        if let Some(turn) = self.king {
            for rank in ranks(words) {
                let stuck = open.positions.rank(rank) & !with_step_into(self.unwon.row(number), turn, rank);
                rest.set_rank(rank, stuck);
                words &= !zero_words(stuck, rank);
            }
        } else {
            // SAFETY: the same.
            let lost = unsafe { self.lost.row(number) }.positions;
            for rank in ranks(words) {
                rest.set_rank(rank, open.positions.rank(rank) & lost.rank(rank));
                lost.set_rank(rank, lost.rank(rank) & !open.positions.rank(rank));
            }
        }
        words
    }

    #[inline(always)]
    fn end(&mut self, number: usize, words: u64, rest: &Row) {
        let mut found = 0;
        for rank in ranks(words) {
            let trapped = rest.rank(rank) & keep_words(words, rank);
            self.trapped.set_rank(rank, trapped);
            found |= zero_words(trapped, rank) ^ 0xff << (8 * rank);
        }
        if found == 0 {
            return;
        }
        // SAFETY: see the top of the file.
        let (mut open, mut lost) = unsafe { (self.open.row(number), self.lost.row(number)) };
        if self.is_last {
            ranks(found).for_each(|rank| open.keep(rank, !self.trapped.rank(rank)));
            (self.on_trapped)(number, &mut lost, &self.trapped, found);
        } else {
            ranks(found)
                .for_each(|rank| lost.positions.set_rank(rank, lost.positions.rank(rank) | self.trapped.rank(rank)));
            *open.changed = found;
        }
    }
}
