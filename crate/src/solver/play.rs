//! Follows the lines of play that the wins of a slice rest on, to find the exits that matter.

use std::ops::Range;

use shakmaty::{ByColor, Color};

use super::wins::Wins;
use crate::rows::{EMPTY, Row, king_spread, live_words, squares};

impl Wins<'_> {
    /// Plays on from the positions `from`, which are given by side to move and row number, and returns the positions
    /// from which the play may leave the slice. The slice must not be symmetric.
    ///
    /// `chooser` plays one best move in each position, and leaves only where no quiet move is best. The other side
    /// plays every move, so it may leave from anywhere. Only positions that the winner wins in one of the `classes`
    /// are entered.
    ///
    /// After `effort` words of positions the other side also plays only one best move, which brings the play to an end.
    pub fn play_from(
        &self,
        from: impl Iterator<Item = (Color, usize, Row)>,
        chooser: Color,
        classes: &Range<u16>,
        mut effort: usize,
    ) -> ByColor<Vec<Row>> {
        let rows = || ByColor::new_with(|_| vec![EMPTY; self.slice.rows().len()]);
        let mut play = Play {
            wins: self,
            steps: self.steps_of(classes),
            seen: rows(),
            waiting: rows(),
            busy_rows: ByColor::default(),
        };
        for (turn, number, positions) in from {
            squares(live_words(&positions)).for_each(|word| play.enter(turn, number, word, positions[word]));
        }
        let (mut leaving, mut turn) = (rows(), chooser);
        while play.busy_rows.iter().any(|rows| !rows.is_empty()) {
            for (number, words) in std::mem::take(&mut play.busy_rows[turn]) {
                for word in squares(words) {
                    let positions = std::mem::take(&mut play.waiting[turn][number][word]);
                    if positions == 0 {
                        continue;
                    }
                    effort = effort.saturating_sub(1);
                    let left = if turn == chooser || effort == 0 {
                        play.best_moves(turn, number, word, positions)
                    } else {
                        play.all_moves(turn, number, word, positions)
                    };
                    leaving[turn][number][word] |= if turn == chooser { left } else { positions };
                }
            }
            turn = !turn;
        }
        leaving
    }
}

/// A search forwards through a slice, one word of positions at a time.
struct Play<'a> {
    wins: &'a Wins<'a>,
    /// The steps at which the positions that may be entered were decided.
    steps: Range<u16>,
    seen: ByColor<Vec<Row>>,
    /// The positions that have been entered, and whose moves are still to be played.
    waiting: ByColor<Vec<Row>>,
    /// The rows that have such positions, with a mask of their words.
    busy_rows: ByColor<Vec<(usize, u64)>>,
}

impl Play<'_> {
    #[inline]
    fn enter(&mut self, turn: Color, number: usize, word: usize, positions: u64) {
        let seen = &mut self.seen[turn][number][word];
        let new = positions & !*seen;
        if new == 0 {
            return;
        }
        *seen |= new;
        let steps = self.wins.steps(turn, number);
        let at_least = |step| steps.at_least(word, step);
        let new = new & at_least(self.steps.start) & !at_least(self.steps.end);
        let waiting = &mut self.waiting[turn][number][word];
        if new != 0 && *waiting == 0 {
            match self.busy_rows[turn].last_mut() {
                Some((last, words)) if *last == number => *words |= 1 << word,
                _ => self.busy_rows[turn].push((number, 1 << word)),
            }
        }
        *waiting |= new;
    }

    /// Plays every quiet move. Returns the positions, which may all have exits too.
    fn all_moves(&mut self, turn: Color, number: usize, word: usize, positions: u64) -> u64 {
        match turn {
            Color::White => squares(king_spread(1 << word)).for_each(|to| self.enter(!turn, number, to, positions)),
            Color::Black => self.enter(!turn, number, word, king_spread(positions)),
        }
        for link in self.wins.slice.quiet_moves(number, turn).links.iter().filter(|link| link.path() >> word & 1 == 0) {
            self.enter(!turn, link.number(), word, positions & !link.path());
        }
        positions
    }

    /// Plays one quiet move that is best, which is one to a position that was decided just before. Returns the
    /// positions that have none, because an exit is better.
    fn best_moves(&mut self, turn: Color, number: usize, word: usize, mut positions: u64) -> u64 {
        let (wins, mut without) = (self.wins, 0);
        let steps = wins.steps(turn, number);
        while positions != 0 {
            let step = steps.least(word, positions);
            let mut rest = positions & steps.exactly(word, step);
            positions &= !rest;
            let nearer = |number: usize, word: usize| {
                if step > 1 { wins.steps(!turn, number).exactly(word, step - 1) } else { 0 }
            };
            if turn.is_white() {
                for to in squares(king_spread(1 << word)) {
                    let played = rest & nearer(number, to);
                    self.enter(!turn, number, to, played);
                    rest &= !played;
                }
            } else {
                let targets = nearer(number, word);
                for king in squares(rest & king_spread(targets)) {
                    let steps = king_spread(1 << king) & targets;
                    self.enter(!turn, number, word, steps & steps.wrapping_neg());
                    rest &= !(1 << king);
                }
            }
            for link in wins.slice.quiet_moves(number, turn).links {
                if rest == 0 {
                    break;
                } else if link.path() >> word & 1 == 0 {
                    let played = rest & !link.path() & nearer(link.number(), word);
                    self.enter(!turn, link.number(), word, played);
                    rest &= !played;
                }
            }
            without |= rest;
        }
        without
    }
}
