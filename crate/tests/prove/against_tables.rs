//! The bounds of positions and of all their moves, against whole tables.

use endgame_tablebase::prove::Prover;
use endgame_tablebase::{Ending, Metric, TableId};
use fastrand::Rng;
use shakmaty::Position;

use crate::positions::{after, of_ending, position, random_clock, with_clock};
use crate::truth::{Truth, stores};
use crate::watch::{Case, Tally};
use crate::{cases, seeded, tables};

/// Each prover gets a few positions in turn, so that it answers from kept slices too. Without DTZ the tables cannot
/// say what the clock does, so then the 50-move rule is left aside.
fn check_ending(ending: Ending, has_dtz: bool, count: usize, most_rows: usize, rng: &mut Rng, tally: &mut Tally) {
    let (mut truth, stores) = (Truth::default(), stores(ending, has_dtz));
    let mut left = count;
    while left > 0 {
        let store = &stores[rng.choice([0, 0, 1, 1, 1, 2, 3]).unwrap()];
        let (mut prover, mut case) = (Prover::new(store.clone()), Case::random(rng, store, most_rows));
        let mut position = of_ending(ending, rng);
        for _ in 0..rng.usize(1..=4).min(left) {
            if has_dtz && Ending::of(&position).unwrap() == ending {
                position = with_clock(&position, random_clock(truth.dtz(&position), rng));
            } else if ending.men() > 4 {
                case.options.rule50 = false;
            }
            case.watch(&mut prover, &position, &truth.of(&position, case.options.rule50));
            tally.add(&prover);
            left -= 1;
            position = match rng.choice(position.legal_moves()) {
                Some(played) if rng.u8(..4) > 0 => after(&position, played),
                _ => of_ending(ending, rng),
            };
            match rng.u8(..8) {
                0 => case = Case::random(rng, store, most_rows),
                1 => prover.set_tables(stores[rng.usize(..4)].clone()),
                _ => {}
            }
        }
    }
}

fn check_endings(names: &[&str], count: usize, most_rows: usize, seed: u64) -> Tally {
    let (mut rng, mut tally) = (seeded(seed), Tally::default());
    for name in names {
        check_ending(name.parse().unwrap(), true, cases(count), most_rows, &mut rng, &mut tally);
    }
    tally
}

/// Spreads the cases over the endings with so many men that `TABLEBASE_TABLES` has.
fn check_stored(men: usize, count: usize, most_rows: usize, seed: u64) -> Tally {
    let (mut rng, mut tally) = (seeded(seed), Tally::default());
    let stored: Vec<TableId> = tables::stored();
    let endings = stored.iter().filter(|table| table.metric == Metric::Wdl && table.ending.men() == men);
    // The prover's horizon matters most with pawns, and the clock can only be checked with DTZ.
    let has_dtz = |ending: Ending| stored.contains(&ending.table(Metric::Dtz));
    let weight = |ending: Ending| [1, 4][usize::from(ending.has_pawns())] * [1, 4][usize::from(has_dtz(ending))];
    let total: usize = endings.clone().map(|table| weight(table.ending)).sum();
    for ending in endings.map(|table| table.ending) {
        let share = cases(count) * weight(ending);
        let count = share / total + usize::from(rng.usize(..total) < share % total);
        if count > 0 {
            check_ending(ending, has_dtz(ending), count, most_rows, &mut rng, &mut tally);
        }
    }
    tally
}

#[test]
fn three_men() {
    let tally = check_endings(&["KPvK", "KRvK", "KQvK"], 200, 2000, 1);
    tally.assert_exact_percent(50);
    assert!(tally.late_moves > 100);
}

#[test]
fn two_pawns_with_en_passant() {
    check_endings(&["KPvKP", "KPvKP", "KPPvK"], 200, 500, 2).assert_exact_percent(30);
}

#[test]
fn four_men_with_pieces() {
    let endings = ["KRvKP", "KQvKP", "KBvKP", "KNvKP", "KBPvK", "KNPvK", "KRvKN", "KQvKR", "KBNvK", "KBBvK"];
    let tally = check_endings(&endings, 30, 1500, 3);
    tally.assert_exact_percent(30);
    assert!(tally.narrowed > 10);
}

#[test]
fn castling_rights() {
    let endings = ["KRvK-K", "KRvK-Q", "KRRvK-KQ", "KRvKP-K", "KRvKR-Qk", "KRvKN-K"];
    check_endings(&endings, 30, 1000, 4).assert_exact_percent(25);
}

#[test]
#[ignore = "needs tables of five men"]
fn five_men_of_the_stored_endings() {
    check_stored(5, 150, 3000, 5).assert_exact_percent(15);
}

#[test]
#[ignore = "needs tables of five men"]
fn six_men_with_facing_pawns() {
    check_stored(6, 30, 3000, 6).assert_exact_percent(10);
}

#[test]
#[ignore = "needs the tables of the full check"]
fn five_men_of_every_ending() {
    check_stored(5, 5000, 30_000, 7).assert_exact_percent(15);
}

/// Black loses the first of these on the very last ply that the 50-move rule allows, and is saved in the second.
#[test]
#[ignore = "needs the tables of the full check"]
fn wins_at_the_very_limit_of_the_50_move_rule() {
    let [_, smaller, ..] = stores("KBBvKN".parse().unwrap(), true);
    let (mut prover, mut truth, mut tally) = (Prover::new(smaller), Truth::default(), Tally::default());
    for fen in ["B7/8/8/8/8/8/8/nKBk4 b", "8/8/8/1B6/8/8/8/1KBk2n1 b"] {
        for start in [0, 1].map(|clock| with_clock(&position(fen), clock)) {
            Case::new(usize::MAX).watch(&mut prover, &start, &truth.of(&start, true));
            tally.add(&prover);
        }
    }
    tally.assert_exact_percent(100);
}
