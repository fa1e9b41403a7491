//! Solves every position that can follow from one, a move at a time and with no tables. For the smallest endings.

use crate::after;
use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, EnPassantMode, Position, Square};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

type Class = (Color, [u64; 9]);

/// The same for all the mirror images of a position.
fn class(position: &Chess) -> Class {
    let (mut board, rights) = (position.board().clone(), position.castles().castling_rights());
    let mut passed = position.ep_square(EnPassantMode::Legal);
    let has_pawns = board.pawns().any();
    let count = match (rights.any(), has_pawns) {
        (true, _) => 1,
        (_, true) => 2,
        _ => 8,
    };
    // Two mirrors, taken in turn, go through all eight images.
    let images = (0..count).map(|i| {
        let men = [board.white(), board.kings(), board.queens(), board.rooks(), board.bishops(), board.pawns()];
        let [a, b, c, d, e, f] = men.map(u64::from);
        let image = [a, b, c, d, e, f, board.occupied().into(), rights.into(), passed.map_or(0, u64::from)];
        if i % 2 == 0 {
            board.flip_horizontal();
            passed = passed.map(Square::flip_horizontal);
        } else {
            board.flip_diagonal();
        }
        image
    });
    (position.turn(), images.min().unwrap())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    ToMate,
    /// To a capture, a pawn move or mate, under the 50-move rule.
    ToReset,
}

pub struct Graph {
    ids: FxHashMap<Class, usize>,
    pub positions: Vec<Chess>,
    /// For each position, those that its moves lead to, and whether each move resets the clock.
    children: Vec<Vec<(usize, bool)>>,
    parents: Vec<Vec<(usize, bool)>>,
    turns: Vec<Color>,
    /// The winner of each position at which the game ends with one.
    winners: FxHashMap<usize, Color>,
}

impl Graph {
    pub fn from(start: &Chess) -> Graph {
        Graph::until(start, |_| None)
    }

    /// The game also ends wherever `result` gives a winner, or gives `Some(None)` for a draw.
    pub fn until(start: &Chess, mut result: impl FnMut(&Chess) -> Option<Option<Color>>) -> Graph {
        let (ids, positions) = (FxHashMap::from_iter([(class(start), 0)]), vec![start.clone()]);
        let mut graph = Graph {
            ids,
            positions,
            children: Vec::new(),
            parents: vec![vec![]],
            turns: Vec::new(),
            winners: FxHashMap::default(),
        };
        while let Some(position) = graph.positions.get(graph.children.len()).cloned() {
            let (id, mut children) = (graph.children.len(), Vec::new());
            let end = position.outcome().known().map(|outcome| outcome.winner()).or_else(|| result(&position));
            graph.winners.extend(end.flatten().map(|winner| (id, winner)));
            for legal in position.legal_moves().into_iter().filter(|_| end.is_none()) {
                let next = after(&position, legal);
                let child = *graph.ids.entry(class(&next)).or_insert(graph.positions.len());
                if child == graph.positions.len() {
                    graph.positions.push(next);
                    graph.parents.push(Vec::new());
                }
                graph.parents[child].push((id, legal.is_zeroing()));
                children.push((child, legal.is_zeroing()));
            }
            graph.children.push(children);
            graph.turns.push(position.turn());
        }
        graph
    }

    /// Whether the graph ends at this position, although the game goes on.
    pub fn is_cut_off(&self, position: &Chess) -> bool {
        self.children[self.ids[&class(position)]].is_empty() && !position.is_game_over()
    }

    /// Tells in how many plies `winner` wins a position, if it does. The game ends in each of `ends`, which are wins for
    /// `winner_there` or else draws.
    pub fn plies(
        &self,
        winner: Color,
        count: Count,
        ends: &[Chess],
        winner_there: Option<Color>,
    ) -> impl Fn(&Chess) -> Option<u32> + use<'_> {
        const NEVER: u32 = u32::MAX;
        let mut is_end: Vec<bool> = self.children.iter().map(Vec::is_empty).collect();
        let mut plies = vec![NEVER; is_end.len()];
        self.winners.iter().filter(|(_, side)| **side == winner).for_each(|(&id, _)| plies[id] = 0);
        for id in ends.iter().map(|position| self.ids[&class(position)]) {
            (is_end[id], plies[id]) = (true, if winner_there == Some(winner) { 0 } else { NEVER });
        }
        // A distance only ever shrinks, and each time that it does, the positions before it are looked at again.
        let mut shrunk: BinaryHeap<_> =
            (0..plies.len()).filter(|&id| plies[id] == 0).map(|id| Reverse((0, id))).collect();
        while let Some(Reverse((_, child))) = shrunk.pop() {
            for &(id, resets) in self.parents[child].iter().filter(|&&(id, _)| !is_end[id]) {
                let by_move = |&(child, resets): &(usize, bool)| match count {
                    Count::ToReset if plies[child] > 100 => NEVER,
                    Count::ToReset if resets => 1,
                    _ => plies[child].saturating_add(1),
                };
                let best = if self.turns[id] == winner {
                    by_move(&(child, resets))
                } else {
                    self.children[id].iter().map(by_move).max().unwrap()
                };
                if best < plies[id] {
                    plies[id] = best;
                    shrunk.push(Reverse((best, id)));
                }
            }
        }
        move |position| Some(plies[self.ids[&class(position)]]).filter(|&plies| plies != NEVER)
    }
}
