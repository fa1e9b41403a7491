//! Proofs of only some moves, and of many positions at once.

use endgame_tablebase::answer::{NoTables, ProbeOptions, heatmap, read_fen, solve};
use endgame_tablebase::notation::read_move;
use endgame_tablebase::prove::{Prover, SolveOptions};
use endgame_tablebase::{TableFiles, Wdl};
use shakmaty::Square;

const FINE_70: &str = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";

#[test]
fn named_moves_are_proved() {
    let position = read_fen(FINE_70).unwrap();
    for (uci, result) in [("a1b1", Wdl::Win), ("a1b2", Wdl::Draw)] {
        let mut options = SolveOptions::default();
        options.only_moves = Some(vec![read_move(&position, uci).unwrap()]);
        let solution = solve(&mut Prover::new(TableFiles::default()), &position, &options, &|| false).unwrap();
        let solved = solution.of_move(uci).unwrap();
        assert_eq!((solved.least, solved.most), (result, result));
        assert_eq!(solution.most, Wdl::Win);
    }
}

#[test]
fn the_squares_of_a_map_are_proved_as_each_is_alone() {
    for (fen, square) in [(FINE_70, Square::A1), ("8/8/4k3/8/4K3/8/4P3/8 w - - 90 1", Square::E2)] {
        let map = heatmap(
            &mut NoTables,
            &read_fen(fen).unwrap(),
            square,
            &ProbeOptions { partial: true, ..ProbeOptions::default() },
        )
        .unwrap();
        let mut squares: Vec<_> = map.squares.into_iter().flatten().collect();
        // A king among the pawns makes another ending, which takes longer than a test may.
        squares.retain(|tried| fen != FINE_70 || tried.square[1..] < *"4");
        let positions: Vec<_> = squares.iter().map(|tried| read_fen(&tried.fen).unwrap()).collect();
        let [mut together, mut alone] = [(); 2].map(|()| Prover::new(TableFiles::default()));
        together.start_each(&positions, &SolveOptions::default()).unwrap();
        while together.step(&|| false).unwrap() {}
        let mut options = SolveOptions::default();
        options.all_moves = false;
        let each = positions.iter().map(|position| solve(&mut alone, position, &options, &|| false).unwrap().bounds());
        let (each, found) = (each.collect::<Vec<_>>(), together.each_bounds());
        assert!(found.iter().all(|bounds| bounds.is_exact()) && found.iter().any(|bounds| *bounds != found[0]));
        assert_eq!(found, each, "{fen}");
    }
}
