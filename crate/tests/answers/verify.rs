use endgame_tablebase::{
    ErrorCode, Metric, Prober, TableFiles,
    answer::{Verification, VerifyOptions, tables_to_verify, verify},
    check_file, tamper,
};
use shakmaty::Position;

use crate::support::{ending, files, position};

const ALL: [Metric; 3] = [Metric::Dtz, Metric::Dtm, Metric::Dtc];

fn run(stored: &mut TableFiles, name: &str, metrics: &[Metric], sample: Option<u32>) -> Verification {
    let options = VerifyOptions { metrics: metrics.to_vec(), sample, seed: 7 };
    crate::tables::ensure(stored, &tables_to_verify(ending(name), &options));
    verify(stored, ending(name), &options, &|_| {}).unwrap()
}

#[test]
fn whole_tables_of_three_men_pass_in_every_metric() {
    let mut stored = TableFiles::default();
    // The number of positions that differ by more than a symmetry.
    for (name, at_least) in [("KPvK", 165_676), ("KRvK-K", 90)] {
        let report = run(&mut stored, name, &ALL, None);
        assert!(report.errors == 0 && report.positions >= at_least, "{name}: {report:?}");
    }
}

#[test]
fn samples_of_four_men_pass_with_castling_rights() {
    let mut stored = TableFiles::default();
    for name in ["KQvKR", "KBBvK", "KRRvK-KQ", "KRvKR-Kq", "KRvKN-Q"] {
        let report = run(&mut stored, name, &ALL, Some(500));
        assert_eq!(report, Verification { positions: 500, ..Verification::default() }, "{name}");
    }
}

#[test]
fn positions_with_an_en_passant_right_are_checked_too() {
    // They come on top of the sample.
    let report = run(&mut TableFiles::default(), "KPvKP", &[Metric::Dtz], Some(5000));
    assert!(report.errors == 0 && report.positions > 5000, "{report:?}");
}

type Change = fn(i32) -> i32;

/// Stores another value for one position, or for its twin if that side to move is left out, and verifies the table.
fn verify_changed(name: &str, metric: Metric, fen: &str, change: Change) -> Verification {
    let (mut stored, built) = files(name, &[metric]);
    let (_, file) = built.iter().find(|(table, _)| table.metric == metric).unwrap();
    let changed = [position(fen), position(fen).swap_turn().unwrap()].iter().find_map(|position| {
        let mut prober = Prober::over(&stored);
        let value = match metric {
            Metric::Wdl => prober.wdl(position).unwrap() as i32,
            _ => prober.distance(position, metric).unwrap().abs(),
        };
        tamper(file, position, change(value)).unwrap()
    });
    let changed = changed.unwrap();
    check_file(&changed).unwrap();
    stored.insert(changed).unwrap();
    run(&mut stored, name, &[metric], None)
}

#[test]
fn one_changed_value_is_caught_though_the_checksums_hold() {
    let report = verify_changed("KRvK", Metric::Dtz, "8/8/8/4k3/8/8/8/KR6 w", |plies| plies + 2);
    assert!(report.errors > 0 && report.mismatches.iter().all(|mismatch| mismatch.metric == Metric::Dtz));

    // A table with a castling right is small enough to check whole for every kind of change.
    let changes: [(Metric, Change); 5] = [
        (Metric::Wdl, |_| 0),
        (Metric::Wdl, |clean| clean / 2),
        (Metric::Dtz, |plies| plies - 1),
        (Metric::Dtm, |plies| plies + 2),
        (Metric::Dtc, |plies| plies - 2),
    ];
    for (metric, change) in changes {
        let fen = "8/8/8/4k3/8/8/8/4K2R w K - 0 1";
        let report = verify_changed("KRvK-K", metric, fen, change);
        assert!(
            report.mismatches.iter().any(|mismatch| mismatch.fen == fen && mismatch.metric == metric),
            "{report:?}"
        );
    }
}

#[test]
fn a_table_that_is_missing_is_an_error_and_not_a_pass() {
    let error = verify(&TableFiles::default(), ending("KRvK"), &VerifyOptions::default(), &|_| {}).unwrap_err();
    assert_eq!(error.code, ErrorCode::MissingTable);
}
