//! The shortcuts of `docs/solving.md`, each with enough work and memory for it to be taken.

use endgame_tablebase::notation::read_move;
use endgame_tablebase::prove::{Bounds, Prover, SolveOptions, Stopped};
use endgame_tablebase::{Ending, TableFiles, Wdl};
use fastrand::Rng;
use shakmaty::{Chess, Color, Position, Rank, Role};

use crate::positions::{after, of_ending, position, rearranged};
use crate::truth::{Known, Truth, stores};
use crate::watch::{Case, Tally};
use crate::{cases, seeded};

/// It asks for the result alone, and has the default memory.
fn for_the_result(most_rows: usize) -> Case {
    let mut case = Case::new(most_rows);
    case.options.all_moves = false;
    case
}

fn has_solved(prover: &Prover, is_it: impl Fn(&str) -> bool) -> bool {
    prover.work().iter().any(|work| is_it(&work.pieces))
}

fn quiet_position(ending: Ending, rng: &mut Rng, is_wanted: impl Fn(&Chess) -> bool) -> Chess {
    let is_quiet = |position: &Chess| position.capture_moves().is_empty() && !position.is_check();
    std::iter::repeat_with(|| of_ending(ending, rng))
        .find(|position| is_quiet(position) && is_wanted(position))
        .unwrap()
}

/// Asks about a position, and checks what the kept slices say of it with no further work.
fn check_at_once(prover: &mut Prover, position: &Chess, truth: &mut Truth) -> Bounds {
    let mut case = for_the_result(0);
    case.most_looks_at_the_clock = 0;
    case.watch(prover, position, &truth.of(position, true));
    prover.bounds()
}

/// A proof is right about its own position more easily than about the rest of its slices, so those are asked about too.
#[test]
#[ignore = "needs tables of five men"]
fn slices_from_the_bottom_up_with_held_pieces_and_the_rivals_guesses() {
    let (mut rng, mut truth, mut tally) = (seeded(40), Truth::default(), Tally::default());
    let (mut with_held_piece, mut with_both_rivals, mut others_proved) = (0, 0, 0);
    for ending in ["KRPvKR", "KRPvKB", "KRPvKN"].map(|name| name.parse().unwrap()) {
        let [_, smaller, ..] = stores(ending, true);
        // The search mostly names the right claim at once. Both are tried in wins that it cannot see.
        let slow_wins =
            ["8/8/6k1/8/3P4/3K4/r7/5R2 w", "8/8/8/6k1/2P5/2K5/r7/4R3 w", "r7/8/7k/8/3P4/3K4/8/6R1 w"].map(position);
        let random: Vec<_> = (0..cases(3)).map(|_| quiet_position(ending, &mut rng, |_| true)).collect();
        for start in random.into_iter().chain(slow_wins.into_iter().filter(|win| Ending::of(win) == Ok(ending))) {
            let mut prover = Prover::new(smaller.clone());
            for_the_result(150_000).watch(&mut prover, &start, &truth.of(&start, true));
            tally.add(&prover);
            with_held_piece += usize::from(has_solved(&prover, |pieces| pieces.contains('(')));
            let has_game = |name: &str| prover.work().iter().any(|work| work.game == name && work.rows > 1000);
            let rivals = [["White wins", "Black draws"], ["Black wins", "White draws"]];
            with_both_rivals += usize::from(rivals.iter().any(|names| names.iter().all(|name| has_game(name))));
            for _ in 0..30 {
                let other = rearranged(&start, &mut rng);
                others_proved += usize::from(check_at_once(&mut prover, &other, &mut truth) != Bounds::WIDEST);
            }
        }
    }
    tally.assert_exact_percent(80);
    assert!(
        with_held_piece >= 2 && with_both_rivals >= 2 && others_proved >= 100,
        "{with_held_piece}, {with_both_rivals}, {others_proved}"
    );
}

/// What has been proved against a stand-in is said of a real queen, rook and bishop, wherever they stand.
#[test]
#[ignore = "needs tables of five men"]
fn a_stand_in_speaks_for_a_queen_a_rook_and_a_bishop() {
    let (mut rng, mut truth, mut proved) = (seeded(41), Truth::default(), 0);
    let ending = "KRPvKP".parse().unwrap();
    let [_, smaller, ..] = stores(ending, true);
    let is_race = |position: &Chess| {
        let (board, lone) = (position.board(), position.turn());
        let is_on = |color: Color, rank| board.by_piece(color.pawn()).intersects(color.relative_rank(rank));
        board.by_color(lone).count() == 2 && is_on(lone, Rank::Seventh) && is_on(!lone, Rank::Seventh)
    };
    for _ in 0..cases(6) {
        let (start, mut prover) = (quiet_position(ending, &mut rng, is_race), Prover::new(smaller.clone()));
        Case::new(40_000).watch(&mut prover, &start, &truth.of(&start, true));
        let is_by_sliding_piece = |role| matches!(role, Role::Queen | Role::Rook | Role::Bishop);
        for played in
            start.legal_moves().into_iter().filter(|played| played.promotion().is_some_and(is_by_sliding_piece))
        {
            for _ in 0..20 {
                let other = rearranged(&after(&start, played), &mut rng);
                proved += usize::from(check_at_once(&mut prover, &other, &mut truth) != Bounds::WIDEST);
            }
        }
    }
    assert!(proved >= 50, "{proved}");
}

#[test]
#[ignore = "needs tables of five men"]
fn a_queen_mops_up_pawns() {
    let (mut rng, mut truth, mut tally) = (seeded(42), Truth::default(), Tally::default());
    let mut with_held_piece = 0;
    for ending in ["KQRvKP", "KRPvKP", "KQvKP"].map(|name| name.parse().unwrap()) {
        for _ in 0..cases(20) {
            let (start, mut prover) = (quiet_position(ending, &mut rng, |_| true), Prover::new(TableFiles::default()));
            for_the_result(6000).watch(&mut prover, &start, &truth.of(&start, true));
            tally.add(&prover);
            with_held_piece += usize::from(has_solved(&prover, |pieces| pieces.contains("Q(R)")));
        }
    }
    tally.assert_exact_percent(60);
    assert!(with_held_piece >= 10);
}

/// The opponent's stand-in is on the board as a real piece now, and the proof must not be lost for that.
#[test]
fn a_proof_goes_on_after_the_opponent_has_promoted() {
    let (start, mut prover) = (position("8/1K5p/2P5/8/8/5k2/6p1/8 w"), Prover::new(TableFiles::default()));
    for_the_result(usize::MAX).watch(&mut prover, &start, &Known::NOTHING);
    let pushed = after(&start, read_move(&start, "c7").unwrap());
    assert_eq!((prover.bounds().least, after(&start, prover.moves()[0].played)), (Wdl::Draw, pushed.clone()));
    for promotion in ["g1=Q", "g1=R", "g1=B"] {
        prover.start(&after(&pushed, read_move(&pushed, promotion).unwrap()), &SolveOptions::default()).unwrap();
        assert!(prover.bounds().least >= Wdl::Draw, "{promotion}");
    }
}

#[test]
fn slices_are_dropped_when_memory_runs_short() {
    let start = position("8/3k4/pp2p3/8/PK1PP3/8/8/8 b");
    let solve = |memory_bytes| {
        let (mut prover, mut case) = (Prover::new(TableFiles::default()), for_the_result(usize::MAX));
        case.options.memory_bytes = memory_bytes;
        case.watch(&mut prover, &start, &Known::NOTHING);
        (prover.bounds(), prover.bytes())
    };
    // Below 16 MiB the horizon is the same, so only the room for solved slices differs.
    let (bounds, kept) = solve(15 << 20);
    let (bounds_with_less, kept_with_less) = solve(kept * 3 / 4);
    assert_eq!((bounds, bounds_with_less), (Bounds { least: Wdl::Draw, most: Wdl::Draw }, bounds));
    assert!(kept_with_less <= kept * 3 / 4);
}

#[test]
fn two_pieces_are_refused_only_where_the_pawns_are_free() {
    let solve = |fen| {
        let mut prover = Prover::new(TableFiles::default());
        for_the_result(usize::MAX).watch(&mut prover, &position(fen), &Known::NOTHING);
        (prover.bounds(), prover.stopped(), prover.rows_solved() > 0)
    };
    let draw = Bounds { least: Wdl::Draw, most: Wdl::Draw };
    assert_eq!(solve("3bk3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3 w"), (draw, None, true));
    assert_eq!(solve("r3k3/pp3ppp/8/8/8/8/PP3PPP/1R2K3 w"), (Bounds::WIDEST, Some(Stopped::TooComplex), false));
}
