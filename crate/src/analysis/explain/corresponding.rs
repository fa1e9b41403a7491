//! The squares of the two kings on which neither side wants to move, and their numbers.

use std::cmp::Reverse;

use shakmaty::{Bitboard, ByColor, Color, Square};

use super::kings::Kings;
use super::{NumberedSquares, Results, names};
use crate::search::centrality;

/// The kings of a mutual zugzwang, and which sides win if the other has to move.
#[derive(Clone, Copy)]
pub struct Pair {
    pub kings: ByColor<Square>,
    wins: ByColor<bool>,
}

pub fn pairs(kings: &Kings, results: &mut dyn Results) -> Vec<Pair> {
    let (mut pairs, free) = (Vec::new(), !kings.men());
    for squares in free.into_iter().flat_map(|white| free.into_iter().map(move |black| ByColor { white, black })) {
        let placed = Color::ALL.map(|turn| kings.placed(Color::White, (squares.white, squares.black), turn));
        let [Some(first), Some(second)] = &placed else { continue };
        let wins = ByColor::new_with(|winner| results.wins_by_zugzwang([first, second], winner));
        pairs.extend((wins.white || wins.black).then_some(Pair { kings: squares, wins }));
    }
    pairs
}

/// Numbers the pairs as a book does. The attacker's squares share a number if the same squares answer them, and the
/// numbers go from the front to the rear. A defender that has let the attacker's king pass is left out, unless the
/// side that has to move loses either way.
pub fn numbered(pairs: &[Pair]) -> Vec<NumberedSquares> {
    let mut numbers = Vec::new();
    for attacker in Color::ALL {
        let rank = |square: Square| attacker.relative_rank(square.rank());
        let is_shown = |pair: &&Pair| match (pair.wins[attacker], pair.wins[!attacker]) {
            (true, true) => attacker == Color::White,
            (wins, _) => wins && rank(pair.kings[!attacker]) >= rank(pair.kings[attacker]),
        };
        let mut answers = [Bitboard::EMPTY; 64];
        pairs
            .iter()
            .filter(is_shown)
            .for_each(|pair| answers[pair.kings[attacker] as usize].add(pair.kings[!attacker]));
        let answers = |square: Square| answers[square as usize];
        let mut squares: Vec<_> = Square::ALL.into_iter().filter(|&square| answers(square).any()).collect();
        squares
            .sort_by_key(|&square| (answers(square).count() > 1, Reverse(rank(square)), Reverse(centrality(square))));
        while let Some(&first) = squares.first() {
            let own: Bitboard = squares.extract_if(.., |square| answers(*square) == answers(first)).collect();
            let (white, black) = attacker.fold_wb((own, answers(first)), (answers(first), own));
            numbers.push(NumberedSquares { white: names(white), black: names(black) });
        }
    }
    numbers
}
