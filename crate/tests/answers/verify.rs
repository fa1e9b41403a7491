use endgame_tablebase::{
    ErrorCode, Metric, Prober, Shelf,
    answer::{Verification, VerifyOptions, tables_to_verify, verify, write_fen},
    check_file, tamper,
};
use shakmaty::Position;

use crate::support::{ending, files, position};

const ALL: [Metric; 3] = [Metric::Dtz, Metric::Dtm, Metric::Dtc];

fn run(shelf: &mut Shelf, name: &str, metrics: &[Metric], sample: Option<u32>) -> Verification {
    let options = VerifyOptions { metrics: metrics.to_vec(), sample, seed: 7 };
    shelf.ensure(&tables_to_verify(ending(name), &options)).unwrap();
    verify(shelf, ending(name), &options, &|_| {}).unwrap()
}

#[test]
fn whole_tables_of_three_men_pass_in_every_metric() {
    let mut shelf = Shelf::default();
    for (name, at_least) in [("KQvK", 46_137), ("KRvK", 50_015), ("KNvK", 53_806), ("KPvK", 165_676), ("KRvK-K", 90)] {
        let report = run(&mut shelf, name, &ALL, None);
        assert!(report.errors == 0 && report.positions >= at_least, "{name}: {report:?}");
    }
}

#[test]
fn samples_of_four_men_pass_with_castling_and_en_passant() {
    let mut shelf = Shelf::default();
    for name in ["KQvKR", "KBBvK", "KRvKP", "KRRvK-KQ", "KRvKR-Kq", "KRvKN-Q"] {
        let report = run(&mut shelf, name, &ALL, Some(3000));
        assert!(report.errors == 0 && report.positions >= 3000, "{name}: {report:?}");
    }
    // The positions beyond the sample are those with an en passant right.
    let report = run(&mut shelf, "KPvKP", &ALL, Some(40_000));
    assert!(report.errors == 0 && report.positions > 40_000, "{report:?}");
}

#[test]
fn one_changed_value_is_caught_though_the_checksums_hold() {
    let won = position("8/8/8/4k3/8/8/8/KR6 w");
    for metric in [Metric::Wdl, Metric::Dtz, Metric::Dtm, Metric::Dtc] {
        let (whole, built) = files("KRvK", &[metric]);
        let (_, file) = built.iter().find(|(table, _)| table.metric == metric).unwrap();
        let mut changes = 0;
        for position in [won.clone(), won.clone().swap_turn().unwrap()] {
            let wrong_values = match metric {
                Metric::Wdl => vec![0, Prober::over(&whole).wdl(&position).unwrap() as i32 / 2],
                _ => vec![Prober::over(&whole).distance(&position, metric).unwrap().abs() - 2],
            };
            for changed in wrong_values.into_iter().filter_map(|value| tamper(file, &position, value).unwrap()) {
                check_file(&changed).unwrap();
                let mut shelf = whole.clone();
                shelf.insert(changed).unwrap();
                let report = run(&mut shelf, "KRvK", &[metric], None);
                assert!(report.errors > 0 && !report.mismatches.is_empty(), "{metric} of {}", write_fen(&position));
                changes += 1;
            }
        }
        assert!(changes > 0);
    }
}

#[test]
fn a_table_that_is_missing_is_an_error_and_not_a_pass() {
    let error = verify(&Shelf::default(), ending("KRvK"), &VerifyOptions::default(), &|_| {}).unwrap_err();
    assert_eq!(error.code, ErrorCode::MissingTable);
}
