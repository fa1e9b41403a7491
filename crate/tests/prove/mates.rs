//! Bounds on the distance to mate, against tables of it.

use endgame_tablebase::answer::{Solution, Values, solve};
use endgame_tablebase::notation::{read_fen, write_fen};
use endgame_tablebase::prove::{Finish, Prover, SolveOptions};
use endgame_tablebase::{Ending, Metric, TableFiles};
use shakmaty::{Chess, Position};

use crate::positions::{of_ending, position, random_clock, with_clock};
use crate::truth::{Truth, exactly, stores};
use crate::{cases, seeded};

fn solved(prover: &mut Prover, position: &Chess, finish: Finish, all_moves: bool) -> Solution {
    let mut options = SolveOptions::default();
    (options.finish, options.all_moves) = (finish, all_moves);
    solve(prover, position, &options, &|| false).unwrap()
}

/// Gives how many of the distances were exact, and how many were only bounded.
fn check_against_tables(endings: &[&str], count: usize, seed: u64) -> (usize, usize) {
    let (mut rng, mut truth, mut exact, mut bounded) = (seeded(seed), Truth::default(), 0, 0);
    for name in endings {
        let ending: Ending = name.parse().unwrap();
        // One prover takes them all, so that slices of earlier positions are read too.
        let mut prover = Prover::new(stores(ending, true)[rng.usize(..4)].clone());
        for _ in 0..cases(count) {
            let start = of_ending(ending, &mut rng);
            let start = with_clock(&start, if rng.bool() { 0 } else { random_clock(truth.dtz(&start), &mut rng) });
            let finish = rng.choice([Finish::Quick, Finish::Bound, Finish::Play, Finish::Exact]).unwrap();
            let solution = solved(&mut prover, &start, finish, rng.bool());
            let known = truth.of(&start, true);
            assert_eq!(exactly(solution.category), known.position, "{}", write_fen(&start));
            for shown in prover.moves() {
                let result = known.moves.iter().find(|(played, _)| *played == shown.played).unwrap().1.least;
                assert!((shown.bounds.least..=shown.bounds.most).contains(&result), "{}: {shown:?}", solution.fen);
            }
            let moves = solution.moves.iter().map(|played| (&played.fen, played.distances));
            for (fen, distances) in moves.chain([(&solution.fen, solution.distances)]) {
                let position = read_fen(fen).unwrap();
                let dtm = if position.is_game_over() {
                    0
                } else {
                    truth.distance(&position, Metric::Dtm).unwrap().unwrap().plies
                };
                assert!(
                    distances.dtm.is_none_or(|claimed| claimed == dtm),
                    "{fen} after {}: {distances:?}, not {dtm}",
                    solution.fen
                );
                assert!(
                    distances.mate_within.is_none_or(|most| most >= dtm.unsigned_abs()),
                    "{fen}: {distances:?}, not {dtm}"
                );
                exact += usize::from(dtm != 0 && distances.dtm.is_some());
                bounded += usize::from(dtm != 0 && distances.dtm.is_none() && distances.mate_within.is_some());
            }
        }
    }
    (exact, bounded)
}

#[test]
fn no_bound_excludes_the_distance_of_four_men() {
    let (exact, bounded) =
        check_against_tables(&["KPvK", "KPvKP", "KPPvK", "KRvKP", "KQvKP", "KQvKR", "KRvKR-K"], 8, 40);
    assert!(exact > 100 && bounded > 0, "{exact} and {bounded}");
}

#[test]
#[ignore = "needs tables of five men"]
fn the_bounds_close_in_on_the_distance_of_five_men() {
    // Lucena's position, with its pawn one step from queening.
    let (start, mut truth) = (position("1K1k4/1P6/8/8/8/8/r7/2R5 w"), Truth::default());
    let dtm = truth.distance(&start, Metric::Dtm).unwrap().unwrap().plies;
    let mut prover = Prover::new(TableFiles::default());
    let within =
        [Finish::Bound, Finish::Play].map(|finish| solved(&mut prover, &start, finish, false).distances.mate_within);
    assert!(within[0] >= within[1] && within[1] == Some(dtm as u32), "{within:?}, not {dtm}");
    assert_eq!(solved(&mut prover, &start, Finish::Exact, false).distances.dtm, Some(dtm));
}

/// The mate takes longer than the 50-move rule allows, but the pawn's moves reset the clock in time.
#[test]
fn a_bound_is_given_if_its_mate_comes_in_time() {
    let within = |clock: u32| {
        let start = position(&format!("8/8/8/8/8/8/P1k5/K7 w - - {clock} 80"));
        let distances = solved(&mut Prover::new(TableFiles::default()), &start, Finish::Exact, false).distances;
        (distances.dtm, distances.mate_within)
    };
    assert_eq!([0, 99, 100].map(within), [(Some(27), Some(27)), (Some(27), Some(27)), (Some(27), None)]);

    // Only the capture resets the clock, and it does not lead to the quickest mate.
    let start = position("2k5/7Q/8/3K4/7p/8/8/8 w - - 99 80");
    let solution = solved(&mut Prover::new(TableFiles::default()), &start, Finish::Exact, true);
    assert_eq!((&*solution.moves[0].san, solution.distances.dtm), ("Qxh4", Some(3)));
    assert!(solution.distances.mate_within.is_some_and(|plies| plies > 3));
}

#[test]
fn nothing_is_done_after_the_verdict_unless_that_is_asked_for() {
    let start = position("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w");
    let within = |finish| solved(&mut Prover::new(TableFiles::default()), &start, finish, false).distances.mate_within;
    assert_eq!(within(Finish::Verdict), None);
    // The position is known to be a mate in 32 moves.
    assert!(within(Finish::Bound).is_some_and(|plies| (63..=90).contains(&plies)));
}
