//! Past six men there is no table, but bounds that are all true cannot contradict each other.

use endgame_tablebase::TableFiles;
use endgame_tablebase::prove::Prover;
use shakmaty::{Chess, Move, Position, Square};

use crate::positions::{after, beyond_tables, mirrored, with_clock, with_colours_swapped};
use crate::truth::Known;
use crate::watch::{Case, Tally};
use crate::{cases, seeded};

const MOST_ROWS: usize = 1000;

/// What a prover has shown, for the copy of its position in which `turned` has moved every square.
fn carried_over(prover: &Prover, copy: &Chess, turned: fn(Square) -> Square) -> Known {
    let twin = |played: Move| {
        let squares = (played.from().map(turned), turned(played.to()), played.promotion());
        copy.legal_moves().into_iter().find(|other| (other.from(), other.to(), other.promotion()) == squares).unwrap()
    };
    let moves = prover.moves().iter().map(|shown| (twin(shown.played), shown.bounds)).collect();
    Known { position: prover.bounds(), moves }
}

#[test]
fn a_position_agrees_with_its_copies_and_with_the_positions_after_its_moves() {
    let (mut rng, mut tally, none) = (seeded(20), Tally::default(), TableFiles::default());
    for _ in 0..cases(30) {
        let position = with_clock(&beyond_tables(&mut rng), if rng.bool() { 0 } else { rng.u32(80..99) });
        let (mut first, mut case) = (Prover::new(none.clone()), Case::new(MOST_ROWS));
        case.options.rule50 = rng.u8(..4) > 0;
        case.watch(&mut first, &position, &Known::NOTHING);
        tally.add(&first);

        let mut others = Vec::new();
        for (copy, turned) in [
            (mirrored(&position), Square::flip_horizontal as fn(Square) -> Square),
            (with_colours_swapped(&position), Square::flip_vertical),
        ] {
            others.push((carried_over(&first, &copy, turned), copy));
        }
        for shown in first.moves().first().into_iter().chain(rng.choice(&first.moves())) {
            let known = Known { position: shown.bounds.opposite(), moves: Vec::new() };
            others.push((known, after(&position, shown.played)));
        }
        // Each has a new prover and another horizon, so that it does not just repeat the first one's work.
        for (known, other) in others {
            let mut other_case = Case::random(&mut rng, &none, MOST_ROWS);
            other_case.options.rule50 = case.options.rule50;
            other_case.watch(&mut Prover::new(none.clone()), &other, &known);
        }
    }
    tally.assert_exact_percent(10);
}
