//! Playing the first move again and again really wins a proved win, and holds a proved draw.

use endgame_tablebase::notation::write_fen;
use endgame_tablebase::prove::{Bounds, Prover, SolveOptions};
use endgame_tablebase::{Ending, TableFiles, Wdl};
use shakmaty::{Chess, Color, Move, Position};

use crate::checker::{Checker, Claim, Unproved};
use crate::positions::{beyond_tables, of_ending, position, random_clock, with_clock};
use crate::truth::{Known, Truth, stores};
use crate::watch::Case;
use crate::{cases, seeded};

/// White gives check for ever, two rooks down.
const PERPETUAL: &str = "6k1/6p1/8/7Q/8/8/rr3PPP/q4BK1 w";

/// What these bounds claim for each side.
fn claims(position: &Chess, bounds: Bounds, rule50: bool) -> Vec<(Color, Claim)> {
    let claim = |(side, least)| match least {
        Wdl::Win if rule50 => Some((side, Claim::MatesInTime)),
        Wdl::Win | Wdl::CursedWin => Some((side, Claim::Mates)),
        Wdl::Draw => Some((side, Claim::IsNeverMated)),
        Wdl::BlessedLoss | Wdl::Loss => None,
    };
    [(position.turn(), bounds.least), (!position.turn(), -bounds.most)].into_iter().filter_map(claim).collect()
}

/// The prover's first move, as soon as it shows that the claim still holds.
fn first_move(prover: &mut Prover, position: &Chess, claim: Claim, rule50: bool) -> Move {
    let mut options = SolveOptions::default();
    (options.all_moves, options.rule50) = (false, rule50);
    let least = match claim {
        Claim::MatesInTime => Wdl::Win,
        Claim::Mates => Wdl::CursedWin,
        Claim::IsNeverMated => Wdl::Draw,
    };
    prover.start(position, &options).unwrap();
    while prover.bounds().least < least && prover.step(&|| false).unwrap() {}
    assert!(prover.bounds().least >= least, "{}: {claim:?} has become {:?}", write_fen(position), prover.bounds());
    prover.moves()[0].played
}

/// Solves a position, and gives `check` a checker for each claim. Returns the claims that it confirmed in full.
fn check_claims(
    (store, start, rule50): (&TableFiles, &Chess, bool),
    most_rows: usize,
    mut check: impl FnMut(&mut Checker) -> Result<(), Unproved>,
) -> Vec<Claim> {
    let (mut prover, mut case) = (Prover::new(store.clone()), Case::new(most_rows));
    (case.options.all_moves, case.options.rule50) = (false, rule50);
    case.watch(&mut prover, start, &Known::NOTHING);
    let mut confirmed = Vec::new();
    for (side, claim) in claims(start, prover.bounds(), rule50) {
        let strategy = &mut |position: &Chess| first_move(&mut prover, position, claim, rule50);
        match check(&mut Checker { side, claim, strategy }) {
            Ok(()) => confirmed.push(claim),
            Err(Unproved::TooLarge) => {}
            Err(Unproved::Refuted(why)) => panic!("{}, rule50 {rule50}: {side} {claim:?}, but {why}", write_fen(start)),
        }
    }
    confirmed
}

fn assert_confirmed(confirmed: &[Claim], claim: Claim, least: usize) {
    let count = confirmed.iter().filter(|&&other| other == claim).count();
    println!("{}: {claim:?} {count}", std::thread::current().name().unwrap_or_default());
    assert!(count >= least, "only {count} claims of {claim:?} were confirmed");
}

#[test]
fn small_cases_hold_against_every_defence() {
    use Claim::*;
    for (fen, expected) in [
        // A mate with no ply to spare, and the same one ply later.
        ("2k5/7Q/8/3K4/8/8/8/8 w - - 97 1", &[MatesInTime][..]),
        ("2k5/7Q/8/3K4/8/8/8/8 w - - 98 1", &[Mates]),
        ("8/8/8/8/8/8/P1k5/K7 w", &[MatesInTime]),
        ("8/8/8/4k3/8/8/4P3/4K3 w", &[IsNeverMated, IsNeverMated]),
        // Ten men, in a wall that neither king can pass.
        ("8/8/k7/p1p1p1p1/P1P1P1P1/8/8/K7 w", &[IsNeverMated, IsNeverMated]),
        // Seven men, and a king that is shut in.
        ("k7/2K5/8/1P5p/5p1P/5P2/8/8 w", &[MatesInTime]),
    ] {
        let start = position(fen);
        let exhaust = |checker: &mut Checker| checker.exhaust(&start, 20_000).map(drop);
        assert_eq!(check_claims((&TableFiles::default(), &start, true), usize::MAX, exhaust), expected, "{fen}");
    }
}

/// No slice holds any of these, so each is proved by forced lines or by a fortress.
#[test]
fn the_proofs_of_the_search_hold_against_every_defence() {
    use Claim::*;
    for (fen, claim) in [
        ("3R4/r4kpp/3P1p2/2P5/1P2R3/8/1r4PP/6K1 b - - 2 30", MatesInTime),
        // The same mate in two, with no ply to spare.
        ("3R4/r4kpp/3P1p2/2P5/1P2R3/8/1r4PP/6K1 b - - 97 80", MatesInTime),
        // A smothered mate, among more men than a row holds.
        ("r4r1k/pp4pp/2p4N/3Q4/8/8/PPP2PPP/6K1 w", MatesInTime),
        (PERPETUAL, IsNeverMated),
    ] {
        let (start, mut prover) = (position(fen), Prover::new(TableFiles::default()));
        let strategy = &mut |position: &Chess| first_move(&mut prover, position, claim, true);
        let positions = Checker { side: start.turn(), claim, strategy }.exhaust(&start, 20_000);
        assert!(positions.as_ref().is_ok_and(|&positions| positions >= 3), "{fen}: {positions:?}");
    }
}

#[test]
fn a_repetition_wins_nothing_and_a_mate_must_come_in_time() {
    let least = |fen: &str| {
        let (mut prover, mut options) = (Prover::new(TableFiles::default()), SolveOptions::default());
        // There is no room for any large slice, so the work comes to an end.
        (options.all_moves, options.memory_bytes) = (false, 8 << 20);
        prover.start(&position(fen), &options).unwrap();
        while prover.step(&|| false).unwrap() {}
        prover.bounds().least
    };
    assert_eq!(least(PERPETUAL), Wdl::Draw);
    // Nf7+ Kg8 Nh6+ Kh8 Qg8+ Rxg8 takes six plies, and Black wins if he is given a move.
    let smothered = |clock| least(&format!("r6k/pp4pp/2p5/6N1/2Q5/8/1q1r1PPP/6K1 w - - {clock} 80"));
    assert_eq!([94, 95].map(|clock| smothered(clock) == Wdl::Win), [true, false]);
}

/// Forced lines that end in tables and slices, with pieces enough to keep the slices from proving it alone.
#[test]
fn tactics_hold_against_random_defence() {
    let (mut rng, mut confirmed) = (seeded(32), Vec::new());
    for fen in ["4k3/5r2/2PK3R/r2P4/8/8/8/8 w", "5K2/3k2P1/4RB2/3q4/8/8/8/8 w", "6k1/8/5KP1/pp1p3P/8/1P6/8/8 b"] {
        confirmed.extend(check_claims((&TableFiles::default(), &position(fen), true), usize::MAX, |checker| {
            let defence = &mut |position: &Chess| rng.choice(position.legal_moves()).unwrap();
            (0..3).try_for_each(|_| checker.play(&position(fen), defence, 0))
        }));
    }
    assert_eq!(confirmed, [Claim::MatesInTime; 3]);
}

#[test]
fn a_fortress_holds_against_every_try() {
    let start = position("3kb3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/2BQK3 w");
    let mut prover = Prover::new(TableFiles::default());
    first_move(&mut prover, &start, Claim::IsNeverMated, true);
    while prover.step(&|| false).unwrap() {}
    assert_eq!(prover.bounds(), Bounds::exact(Wdl::Draw));
    let strategy = &mut |position: &Chess| first_move(&mut prover, position, Claim::IsNeverMated, true);
    let positions = Checker { side: Color::Black, claim: Claim::IsNeverMated, strategy }.exhaust(&start, 400_000);
    assert!(positions.is_ok_and(|positions| positions > 1000));
}

#[test]
fn past_six_men_claims_hold_against_random_defence_and_the_first_of_all_defences() {
    let (mut rng, mut confirmed) = (seeded(30), Vec::new());
    for _ in 0..cases(30) {
        let start = with_clock(&beyond_tables(&mut rng), if rng.bool() { 0 } else { rng.u32(80..100) });
        confirmed.extend(check_claims((&TableFiles::default(), &start, rng.u8(..4) > 0), 1500, |checker| {
            // Half of the time the defence takes or pushes if it can, since that is what leads past a horizon.
            let defence = &mut |position: &Chess| {
                let moves = position.legal_moves();
                let zeroing: Vec<_> = moves.iter().copied().filter(|played| played.is_zeroing()).collect();
                rng.choice(zeroing).filter(|_| rng.bool()).or_else(|| rng.choice(moves)).unwrap()
            };
            (0..3).try_for_each(|_| checker.play(&start, defence, 40))?;
            checker
                .exhaust(&start, 100)
                .map(drop)
                .or_else(|why| if why == Unproved::TooLarge { Ok(()) } else { Err(why) })
        }));
    }
    assert_confirmed(&confirmed, Claim::MatesInTime, 3);
    assert_confirmed(&confirmed, Claim::IsNeverMated, 1);
}

/// The tables defend, so a win with no ply to spare leaves the prover no slack.
fn play_against_tables(endings: &[&str], count: usize, seed: u64) -> Vec<Claim> {
    let (mut rng, mut truth, mut confirmed) = (seeded(seed), Truth::default(), Vec::new());
    for name in endings {
        let ending: Ending = name.parse().unwrap();
        let stores = stores(ending, true);
        for _ in 0..cases(count) {
            let start = of_ending(ending, &mut rng);
            let start = with_clock(&start, random_clock(truth.dtz(&start), &mut rng));
            let question = (&stores[rng.usize(..4)], &start, rng.u8(..4) > 0);
            let defence = &mut |position: &Chess| truth.best_move(position);
            confirmed.extend(check_claims(question, 5000, |checker| checker.play(&start, defence, 20)));
        }
    }
    confirmed
}

#[test]
fn claims_hold_against_the_best_defence() {
    let confirmed = play_against_tables(&["KPvKP", "KPPvK", "KRvKP", "KQvKP", "KBNvK", "KQvKR", "KRvKP-K"], 6, 31);
    for claim in [Claim::MatesInTime, Claim::Mates, Claim::IsNeverMated] {
        assert_confirmed(&confirmed, claim, 3);
    }
}

#[test]
#[ignore = "needs tables of five men"]
fn the_longest_wins_are_won_without_the_50_move_rule() {
    let ending: Ending = "KBBvKN".parse().unwrap();
    let (mut truth, [.., with_dtz]) = (Truth::default(), stores(ending, true));
    let start = position("8/8/8/1B6/8/8/8/1KBk2n1 b");
    assert!(truth.dtz(&start) > 128);
    let defence = &mut |position: &Chess| truth.best_move(position);
    assert_eq!(
        check_claims((&with_dtz, &start, false), usize::MAX, |checker| checker.play(&start, defence, 0)),
        [Claim::Mates]
    );
}

#[test]
fn the_checker_refutes_what_is_false() {
    let verdict = |fen: &str, claim: Claim| {
        let start = position(fen);
        let strategy = &mut |position: &Chess| {
            let moves = position.legal_moves();
            let mate = moves.iter().find(|&&played| position.clone().play(played).unwrap().is_checkmate());
            *mate.unwrap_or(&moves[0])
        };
        Checker { side: Color::White, claim, strategy }.exhaust(&start, 100_000)
    };
    assert!(verdict("k7/7R/1K6/8/8/8/8/8 w - - 99 1", Claim::MatesInTime).is_ok());
    for (fen, claim) in [
        ("k7/7R/1K6/8/8/8/8/8 w - - 100 1", Claim::MatesInTime),
        ("8/8/8/4k3/8/8/4P3/4K3 w", Claim::Mates),
        ("K7/7r/1k6/8/8/8/8/8 b", Claim::IsNeverMated),
    ] {
        assert!(matches!(verdict(fen, claim), Err(Unproved::Refuted(_))), "{fen}");
    }
}
