//! Follows the lines of play that the wins of a slice rest on, to find the exits that matter.

use shakmaty::{ByColor, Color};

use super::wins::{Spot, Wins};
use crate::rows::{EMPTY, Row, king_spread, squares};

impl Wins<'_> {
    /// Plays on from some positions, and returns the rows that the play has come to. The slice must not be symmetric.
    ///
    /// `chooser` plays one best move in each position, and leaves as soon as an exit is as good as any move. To hold out
    /// for longer would only give the other side more to try. That side plays every move, so it may leave from anywhere.
    /// Only positions whose order [`decide`](Wins::decide) has noted are entered.
    ///
    /// After `effort` words of positions the other side also plays only one best move, which brings the play to an end.
    pub fn play_from(&self, from: &[Spot], chooser: Color, mut effort: usize) -> Vec<Visited> {
        let places = ByColor::new_with(|_| vec![NOT_VISITED; self.slice.rows().len()]);
        let mut play = Play { wins: self, places, visited: Vec::with_capacity(2), busy: ByColor::default() };
        from.iter().for_each(|spot| play.enter(spot.turn, spot.number as usize, spot.word.into(), spot.positions));
        let (mut turn, mut busy) = (chooser, Vec::new());
        while play.busy.iter().any(|rows| !rows.is_empty()) {
            std::mem::swap(&mut busy, &mut play.busy[turn]);
            for place in busy.drain(..) {
                let number = play.visited[place].number;
                let exits = self.losers_exits(turn, number);
                for word in squares(std::mem::take(&mut play.visited[place].waiting_words)) {
                    let positions = std::mem::take(&mut play.visited[place].waiting[word]);
                    effort = effort.saturating_sub(1);
                    let mut leaving = positions;
                    if turn == chooser {
                        leaving &= exits[word] | play.best_moves(turn, number, word, positions & !exits[word]);
                    } else if effort == 0 {
                        play.best_moves(turn, number, word, positions);
                    } else {
                        play.all_moves(turn, number, word, positions);
                    }
                    play.visited[place].leaving[word] |= leaving;
                }
            }
            turn = !turn;
        }
        play.visited
    }
}

const NOT_VISITED: u32 = !0;

/// A row that the play has come to, with one side to move.
pub struct Visited {
    pub turn: Color,
    pub number: usize,
    /// The positions from which it may leave the slice.
    pub leaving: Row,
    seen: Row,
    /// The positions that have been entered, and whose moves are still to be played.
    waiting: Row,
    waiting_words: u64,
}

/// A search forwards through a slice, one word of positions at a time.
struct Play<'a> {
    wins: &'a Wins<'a>,
    /// Where each row is in `visited`.
    places: ByColor<Vec<u32>>,
    visited: Vec<Visited>,
    /// The places of the rows that have positions waiting.
    busy: ByColor<Vec<usize>>,
}

impl Play<'_> {
    #[inline]
    fn enter(&mut self, turn: Color, number: usize, word: usize, positions: u64) {
        let played = self.wins.steps(turn, number).map_or(0, |steps| positions & steps.at_least(word, 1));
        if played == 0 {
            return;
        }
        let place = &mut self.places[turn][number];
        if *place == NOT_VISITED {
            *place = self.visited.len() as u32;
            self.visited.push(Visited { turn, number, leaving: EMPTY, seen: EMPTY, waiting: EMPTY, waiting_words: 0 });
        }
        let row = &mut self.visited[*place as usize];
        let new = played & !row.seen[word];
        if new != 0 {
            if row.waiting_words == 0 {
                self.busy[turn].push(*place as usize);
            }
            row.seen[word] |= new;
            row.waiting[word] |= new;
            row.waiting_words |= 1 << word;
        }
    }

    /// Plays every quiet move.
    fn all_moves(&mut self, turn: Color, number: usize, word: usize, positions: u64) {
        match turn {
            Color::White => squares(king_spread(1 << word)).for_each(|to| self.enter(!turn, number, to, positions)),
            Color::Black => self.enter(!turn, number, word, king_spread(positions)),
        }
        let moves = self.wins.slice.groups(turn).iter().flat_map(|groups| groups.moves(number));
        for (to, path) in moves.filter(|(_, path)| path >> word & 1 == 0) {
            self.enter(!turn, to, word, positions & !path);
        }
    }

    /// Plays one quiet move that is best, which is one to a position that was decided just before. Returns the
    /// positions that have none, because an exit is better.
    fn best_moves(&mut self, turn: Color, number: usize, word: usize, mut positions: u64) -> u64 {
        let (wins, mut without) = (self.wins, 0);
        let steps = wins.steps(turn, number).expect("the positions were entered");
        while positions != 0 {
            let step = steps.least(word, positions);
            let mut rest = positions & steps.exactly(word, step);
            positions &= !rest;
            let nearer = |number: usize, word: usize| {
                wins.steps(!turn, number).filter(|_| step > 1).map_or(0, |steps| steps.exactly(word, step - 1))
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
            for (to, path) in wins.slice.groups(turn).iter().flat_map(|groups| groups.moves(number)) {
                if rest == 0 {
                    break;
                } else if path >> word & 1 == 0 {
                    let played = rest & !path & nearer(to, word);
                    self.enter(!turn, to, word, played);
                    rest &= !played;
                }
            }
            without |= rest;
        }
        without
    }
}
