//! Bounds against values that were not read from this crate's tables.

use std::path::PathBuf;

use endgame_tablebase::notation::read_move;
use endgame_tablebase::prove::{Bounds, Prover};
use endgame_tablebase::{Ending, Metric, TableFiles, Wdl};

use crate::positions::position;
use crate::truth::{Known, Truth};
use crate::watch::{Case, Tally};
use crate::{cases, seeded, tables};

/// The cells of each line of a CSV file, without its titles.
fn rows(file: &str) -> Vec<Vec<String>> {
    let folder: PathBuf = std::env::var_os("TABLEBASE_REFERENCE").expect("the folder of reference data").into();
    let text = std::fs::read_to_string(folder.join(file)).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(String::from).collect()).collect()
}

fn exactly(category: &str) -> Bounds {
    let classes = ["loss", "blessed-loss", "draw", "cursed-win", "win"];
    let wdl = [Wdl::Loss, Wdl::BlessedLoss, Wdl::Draw, Wdl::CursedWin, Wdl::Win]
        [classes.iter().position(|&class| class == category).unwrap()];
    Bounds { least: wdl, most: wdl }
}

fn four_men() -> TableFiles {
    let mut files = TableFiles::default();
    let wanted: Vec<_> = (3..=4).flat_map(Ending::all).map(|ending| ending.table(Metric::Wdl)).collect();
    tables::ensure(&mut files, &wanted);
    files
}

#[test]
#[ignore = "needs the reference data"]
fn five_men_of_real_games() {
    let (mut rng, mut tally, mut truth) = (seeded(10), Tally::default(), Truth::default());
    let (store, stored) = (four_men(), tables::stored());
    let mut rows = rows("real-positions.csv");
    rows.retain(|row| row[0] == "5");
    rng.shuffle(&mut rows);
    for row in rows.iter().cycle().take(cases(60)) {
        let (position, mut case) = (position(&row[2]), Case::random(&mut rng, &store, 4000));
        case.options.rule50 = true;
        let has_table = stored.contains(&Ending::of(&position).unwrap().table(Metric::Dtz));
        let moves = if has_table { truth.of(&position, true).moves } else { Vec::new() };
        let mut prover = Prover::new(store.clone());
        case.watch(&mut prover, &position, &Known { position: exactly(&row[3]), moves });
        tally.add(&prover);
    }
    tally.assert_exact_percent(10);
}

/// These lie on the longest mates of their endings, so a horizon that is taken for a draw shows here first.
#[test]
#[ignore = "needs the reference data"]
fn six_men_of_an_independent_generator() {
    let (mut rng, mut tally, store) = (seeded(11), Tally::default(), four_men());
    let mut rows = rows("prophet-mates.csv");
    rng.shuffle(&mut rows);
    // Most of the long mates are beyond these small budgets, so every second case is a short one.
    let short = rows.iter().filter(|row| row[2].parse::<i32>().unwrap().abs() <= 20);
    for row in rows.iter().cycle().zip(short.cycle()).flat_map(<[_; 2]>::from).take(cases(40)) {
        let (case, dtm) = (Case::random(&mut rng, &store, 2000), row[2].parse::<i32>().unwrap());
        // A longer mate may or may not come within the 50-move rule.
        let least = if case.options.rule50 && dtm.abs() > 100 { Wdl::CursedWin } else { Wdl::Win };
        let win = Bounds { least, most: Wdl::Win };
        let known = Known { position: if dtm > 0 { win } else { win.opposite() }, moves: Vec::new() };
        let mut prover = Prover::new(store.clone());
        case.watch(&mut prover, &position(&row[1]), &known);
        tally.add(&prover);
    }
    tally.assert_exact_percent(10);
}

/// Mates, and positions from tables of six to nine men. The other kinds rest on an engine or a book, which may be wrong.
fn check_sure_results(count: usize, most_rows: usize, seed: u64) -> Tally {
    let (mut rng, mut tally, store) = (seeded(seed), Tally::default(), four_men());
    let mut rows = rows("known-results.csv");
    rows.retain(|row| ["short-mate", "long-mate", "tablebase"].contains(&&*row[0]));
    rng.shuffle(&mut rows);
    for row in rows.iter().take(count) {
        let (position, result, mut case) = (position(&row[1]), exactly(&row[2]), Case::new(most_rows));
        (case.options.rule50, case.options.all_moves) = (row[3] == "yes", false);
        let best = (!row[4].is_empty()).then(|| (read_move(&position, &row[4]).unwrap(), result));
        let mut prover = Prover::new(store.clone());
        case.watch(&mut prover, &position, &Known { position: result, moves: best.into_iter().collect() });
        tally.add(&prover);
    }
    tally
}

#[test]
#[ignore = "needs the reference data"]
fn some_sure_results_of_up_to_sixteen_men() {
    check_sure_results(cases(60), 4000, 12).assert_exact_percent(2);
}

#[test]
#[ignore = "needs the tables of the full check"]
fn every_sure_result() {
    check_sure_results(usize::MAX, 60_000, 13).assert_exact_percent(5);
}
