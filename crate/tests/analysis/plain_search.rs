//! Solves every position that can follow from one, a move at a time and with no tables. For three men.

use crate::after;
use shakmaty::{Chess, Color, Position};
use std::collections::HashMap;

/// The same for all the mirror images of a position.
fn class(position: &Chess) -> (Color, [u64; 6]) {
    let (mut board, has_pawns) = (position.board().clone(), position.board().pawns().any());
    // Two mirrors, taken in turn, go through all eight images.
    let images = (0..8).map(|i| {
        if has_pawns || i % 2 == 0 {
            board.flip_horizontal()
        } else {
            board.flip_diagonal()
        }
        [board.white(), board.kings(), board.queens(), board.rooks(), board.pawns(), board.occupied()].map(u64::from)
    });
    (position.turn(), images.min().unwrap())
}

pub struct Graph {
    ids: HashMap<(Color, [u64; 6]), usize>,
    positions: Vec<Chess>,
    /// For each position, those from which a move leads to it, once for each such move.
    parents: Vec<Vec<usize>>,
}

impl Graph {
    pub fn from(start: &Chess) -> Graph {
        let mut graph =
            Graph { ids: [(class(start), 0)].into(), positions: vec![start.clone()], parents: vec![vec![]] };
        let mut id = 0;
        while let Some(position) = graph.positions.get(id).cloned() {
            for legal in position.legal_moves().into_iter().filter(|_| !position.is_insufficient_material()) {
                let next = after(&position, legal);
                let child = *graph.ids.entry(class(&next)).or_insert(graph.positions.len());
                if child == graph.positions.len() {
                    graph.positions.push(next);
                    graph.parents.push(Vec::new());
                }
                graph.parents[child].push(id);
            }
            id += 1;
        }
        graph
    }

    /// Tells whether `winner` can force mate from a position without ever passing through one of `drawn`.
    pub fn wins(&self, winner: Color, drawn: &[Chess]) -> impl Fn(&Chess) -> bool + use<'_> {
        let needed = |position: &Chess| if position.turn() == winner { 1 } else { position.legal_moves().len() };
        // How many more moves must be known to win: one of the winner's, or all of the loser's.
        let mut open: Vec<usize> = self.positions.iter().map(needed).collect();
        drawn.iter().for_each(|position| open[self.ids[&class(position)]] = usize::MAX);
        let mut won = vec![false; open.len()];
        let mut queue: Vec<usize> =
            (0..open.len()).filter(|&id| open[id] == 0 && self.positions[id].is_check()).collect();
        while let Some(id) = queue.pop() {
            won[id] = true;
            for &parent in &self.parents[id] {
                if open[parent] == 1 {
                    queue.push(parent);
                }
                open[parent] = open[parent].saturating_sub(1);
            }
        }
        move |position| won[self.ids[&class(position)]]
    }
}
