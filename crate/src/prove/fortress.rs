//! Proves a draw behind a wall of locked pawns, where no forced line would ever end.
//!
//! A fortress is a set of positions with the attacker to move, in which he is not giving mate, and from which the holder
//! can answer every move by going back into the set. It is grown from the first position, and the holder goes back to a
//! position that it has already wherever he can. A position that falls is taken out, and he looks for other answers.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use shakmaty::{Bitboard, Chess, Color, Move, Position};

use super::goal::Goal;
use super::lines::{Lines, Step, by_rules};
use crate::chess::after;
use crate::search::{Key, PAWN, Score, Search, Surroundings, evaluate};

/// The most positions that it looks at, and the memory that they take.
const MOST_POSITIONS: usize = 200_000;
pub const FORTRESS_BYTES: usize = 100 << 20;
/// What the search may spend on one answer.
const NODES: usize = 300;
/// The holder gives a position up if he seems to stand this much worse than at the start.
const BREACH: Score = 3 * PAWN;

/// Whether there are pawns across the board, and none of them can move.
pub fn has_a_wall(position: &Chess) -> bool {
    let [white, black] = Color::ALL.map(|color| position.board().by_piece(color.pawn()));
    white.count() >= 4 && white.shift(8) == black
}

struct Held {
    position: Chess,
    /// The holder's answer, if it is his move.
    answer: Option<Move>,
    /// The positions that lead here.
    users: Vec<usize>,
    has_fallen: bool,
}

struct Fortress<'a> {
    /// The holder's claim to a draw.
    goal: Goal,
    floor: Score,
    search: &'a mut Search,
    held: Vec<Held>,
    places: FxHashMap<Key, usize>,
    waiting: VecDeque<usize>,
    /// Where the holder's men have stood.
    setups: FxHashSet<Bitboard>,
}

/// Adds a fortress around this position to the `lines` of a draw, if it finds one.
pub fn find_fortress(position: &Chess, lines: &mut Lines, search: &mut Search, world: Surroundings) {
    let goal = lines.goal;
    let floor = (evaluate(position) * if position.turn() == goal.prover { 1 } else { -1 }).min(0) - BREACH;
    let (held, places, waiting, setups) = Default::default();
    let mut fortress = Fortress { goal, floor, search, held, places, waiting, setups };
    fortress.add(position.clone(), None);
    while let Some(place) = fortress.waiting.pop_front() {
        fortress.visit(place);
        let is_late = place % 64 == 0 && (world.is_time_up)();
        if fortress.held[0].has_fallen || fortress.held.len() > MOST_POSITIONS || is_late {
            return;
        }
    }
    for held in fortress.held.iter().filter(|held| !held.has_fallen) {
        lines.add(Key::of(&held.position), Step { played: held.answer, plies: 0, mate: None });
    }
}

impl Fortress<'_> {
    /// Notes that the position at the place of `user` leads to this one, and says whether this one still stands.
    fn add(&mut self, position: Chess, user: Option<usize>) -> bool {
        let place = *self.places.entry(Key::of(&position)).or_insert_with(|| {
            self.setups.insert(position.board().by_color(self.goal.prover));
            self.waiting.push_back(self.held.len());
            self.held.push(Held { position, answer: None, users: Vec::new(), has_fallen: false });
            self.held.len() - 1
        });
        self.held[place].users.extend(user);
        !self.held[place].has_fallen
    }

    /// Looks at a position that is new, or that led to one which has fallen.
    fn visit(&mut self, place: usize) {
        let position = self.held[place].position.clone();
        let moves = position.legal_moves();
        let stands = if self.held[place].has_fallen {
            return;
        } else if let Some(step) = by_rules(self.goal, &position, moves.is_empty()) {
            step.is_some()
        } else if position.turn() == self.goal.prover {
            self.held[place].answer = self.answer(&position, &moves);
            self.held[place].answer.is_some_and(|answer| self.add(after(&position, answer), Some(place)))
        } else {
            moves.iter().all(|&played| self.add(after(&position, played), Some(place)))
        };
        if !stands {
            self.held[place].has_fallen = true;
            std::mem::take(&mut self.held[place].users).into_iter().for_each(|user| self.waiting.push_front(user));
        }
    }

    fn answer(&mut self, position: &Chess, moves: &[Move]) -> Option<Move> {
        let mut answers = Vec::new();
        for &played in moves {
            let next = after(position, played);
            match self.places.get(&Key::of(&next)) {
                Some(&known) if self.held[known].has_fallen => {}
                Some(_) => return Some(played),
                None => answers.push((played, next)),
            }
        }
        // While the wall stands he waits, on squares that he has used before. Once it is broken the search leads.
        let first = (!has_a_wall(position))
            .then(|| self.search.look(position, -Score::from(i16::MAX) / 2, NODES, Surroundings::NONE).1)
            .flatten();
        answers.sort_by_key(|(played, next)| {
            let is_new = !self.setups.contains(&next.board().by_color(self.goal.prover));
            (Some(*played) != first, played.is_zeroing(), is_new)
        });
        let holds = |(_, next): &&(Move, Chess)| {
            self.search.gets(next, (self.goal.prover, self.floor), NODES / 4, Surroundings::NONE)
        };
        answers.iter().find(holds).map(|(played, _)| *played)
    }
}
