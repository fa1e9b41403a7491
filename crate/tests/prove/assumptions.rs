//! Assumptions change what is proved, and whatever rests on them says so.

use endgame_tablebase::prove::{Assumptions, Bounds, Prover};
use endgame_tablebase::{Ending, ErrorCode, TableFiles, Wdl};
use fastrand::Rng;
use shakmaty::{Bitboard, Chess, Color, Position, Square};

use crate::positions::{beyond_tables, of_ending, position, random_clock, with_clock};
use crate::truth::{Known, Truth, stores};
use crate::watch::{Case, Tally};
use crate::{cases, seeded};

/// Adds a handicap of some kind for this side.
fn hinder(assume: &mut Assumptions, position: &Chess, side: Color, rng: &mut Rng) {
    let man = rng.choice(position.board().by_color(side)).unwrap();
    match rng.u8(..5) {
        0 => assume.confine.push((man, Square::ALL.into_iter().filter(|square| square.distance(man) <= 2).collect())),
        1 => assume.confine.push((man, Bitboard(rng.u64(..) | rng.u64(..)))),
        2 => assume.still.push(man),
        3 => assume.keep.push(man),
        _ => assume.prevent_promotion[side] = true,
    }
}

#[test]
fn what_is_not_marked_as_assumed_is_true() {
    let (mut rng, mut truth, mut unassumed, mut assumed) = (seeded(40), Truth::default(), Tally::default(), 0);
    for name in ["KPvK", "KPvKP", "KPPvK", "KRvKP", "KBPvK", "KNvKP", "KRvK-K"] {
        let ending: Ending = name.parse().unwrap();
        let stores = stores(ending, true);
        for _ in 0..cases(15) {
            let start = of_ending(ending, &mut rng);
            let start = with_clock(&start, random_clock(truth.dtz(&start), &mut rng));
            let store = &stores[rng.usize(..4)];
            // One prover gets them all, so slices that rest on one assumption must not be used under another.
            let (mut prover, mut case) = (Prover::new(store.clone()), Case::random(&mut rng, store, 500));
            let known = truth.of(&start, case.options.rule50);
            for sides in [&[Color::White][..], &[Color::Black], &Color::ALL, &[]] {
                case.options.assume = Assumptions::default();
                sides.iter().for_each(|&side| hinder(&mut case.options.assume, &start, side, &mut rng));
                case.watch(&mut prover, &start, &known);
                // A side reaches in real chess what it reaches against an opponent with no handicap.
                let Bounds { least, most } = prover.bounds();
                assert!(sides.contains(&!start.turn()) || least <= known.position.least, "{start:?} {case:?}");
                assert!(sides.contains(&start.turn()) || most >= known.position.most, "{start:?} {case:?}");
                if prover.is_assumed() { assumed += 1 } else { unassumed.add(&prover) }
            }
        }
    }
    unassumed.assert_exact_percent(25);
    assert!(assumed > 20);
}

#[test]
fn many_assumptions_on_many_men_leave_the_bounds_in_order() {
    let mut rng = seeded(41);
    for _ in 0..cases(20) {
        let (start, mut case) = (beyond_tables(&mut rng), Case::new(300));
        for _ in 0..rng.u8(1..20) {
            hinder(&mut case.options.assume, &start, Color::from_white(rng.bool()), &mut rng);
        }
        case.watch(&mut Prover::new(TableFiles::default()), &start, &Known::NOTHING);
    }
}

/// The result and whether it is assumed, after checking that the `real` one is what the tables say.
fn solved(fen: &str, real: Wdl, state: impl FnOnce(&mut Assumptions)) -> (Wdl, bool) {
    let (start, mut prover, mut case) = (position(fen), Prover::new(TableFiles::default()), Case::new(usize::MAX));
    let known = Truth::default().of(&start, true);
    assert_eq!(known.position.least, real, "{fen}");
    case.options.all_moves = false;
    state(&mut case.options.assume);
    case.watch(&mut prover, &start, &known);
    assert!(prover.bounds().is_exact(), "{fen}: {:?}", prover.bounds());
    (prover.bounds().least, prover.is_assumed())
}

#[test]
fn a_confined_king_cannot_stop_a_pawn() {
    let fen = "4k3/8/8/8/8/8/7P/K7 w";
    let to_the_queenside =
        |assume: &mut Assumptions| assume.confine.push((Square::E8, Bitboard(0x0f0f_0f0f_0f0f_0f0f)));
    assert_eq!(solved(fen, Wdl::Draw, to_the_queenside), (Wdl::Win, true));
}

#[test]
fn a_rook_that_is_confined_to_the_queenside_still_mates() {
    let files = Bitboard(0x0f0f_0f0f_0f0f_0f0f);
    assert_eq!(
        solved("8/8/8/4k3/8/8/8/KR6 w", Wdl::Win, |assume| assume.confine.push((Square::B1, files))),
        (Wdl::Win, false)
    );
}

#[test]
fn a_pawn_that_stays_still_does_not_win_but_its_neighbour_does() {
    let fen = "k7/8/8/8/8/8/6PP/7K w";
    assert_eq!(solved(fen, Wdl::Win, |assume| assume.still = vec![Square::G2, Square::H2]), (Wdl::Draw, true));
    assert_eq!(solved(fen, Wdl::Win, |assume| assume.still = vec![Square::G2]), (Wdl::Win, false));
}

#[test]
fn losing_a_man_that_must_be_kept_loses() {
    assert_eq!(solved("8/8/8/8/p7/8/8/K6k w", Wdl::Draw, |assume| assume.keep = vec![Square::A4]), (Wdl::Win, true));
    assert_eq!(solved("8/8/8/8/8/8/p7/K6k w", Wdl::Draw, |assume| assume.keep = vec![Square::A2]), (Wdl::Win, true));
    assert_eq!(solved("8/8/8/4k3/8/8/8/KR6 w", Wdl::Win, |assume| assume.keep = vec![Square::B1]), (Wdl::Win, false));
}

#[test]
fn allowing_a_promotion_loses_even_if_the_new_queen_is_taken() {
    let fen = "r7/7P/8/8/8/8/8/k1K5 w";
    assert_eq!(solved(fen, Wdl::Loss, |assume| assume.prevent_promotion.black = true), (Wdl::Win, true));
}

#[test]
fn an_assumption_about_an_empty_square_is_refused() {
    let mut options = Case::new(0).options;
    options.assume.keep.push(Square::D4);
    let error = Prover::new(TableFiles::default()).start(&position("k7/8/8/8/8/8/7P/7K w"), &options).unwrap_err();
    assert_eq!((error.code, error.message.contains("d4")), (ErrorCode::Unsupported, true));
}
