//! Castling, DTC, and six men with facing pawns.
//!
//! The ignored tests would spend minutes on building five-man tables. `npm test` gives most of them tables that it
//! keeps. Those that need fifty endings or more are run by `npm run check:all`.

use crate::{ending, fen, files_for, files_with_moves, legal, position, sample, setup, tables};
use endgame_tablebase::answer::{
    self, Answer, Category, ProbeOptions, VerifyOptions, tables_to_verify, tables_touched,
};
use endgame_tablebase::{Ending, Metric, Prober, TableFiles};
use shakmaty::{Bitboard, Chess, Color, Position, Setup};

const DISTANCES: [Metric; 3] = [Metric::Dtz, Metric::Dtm, Metric::Dtc];

/// Solves the ending here, even if a folder has it, and verifies it.
fn verify(ending: Ending, metrics: &[Metric], sample: Option<u32>) {
    let options = VerifyOptions { metrics: metrics.into(), sample, seed: 1 };
    let own: Vec<_> = metrics.iter().map(|&metric| ending.table(metric)).collect();
    let mut files = files_for(&own.iter().flat_map(|table| table.inputs()).collect::<Vec<_>>());
    files.ensure(&own).unwrap();
    tables::ensure(&mut files, &tables_to_verify(ending, &options));
    let report = answer::verify(&files, ending, &options, &|_| {}).unwrap();
    assert!(report.positions > 0, "{ending}");
    assert_eq!(report.mismatches, [], "{ending}");
}

fn probe(fen: &str, metric: Metric) -> Answer {
    let options = ProbeOptions { metrics: vec![metric], rule50: false, partial: false };
    let stored = files_for(&tables_touched(&position(fen), &options).unwrap());
    answer::probe(&mut Prober::over(&stored), &position(fen), &options).unwrap()
}

fn ending_of(fen: &str) -> Ending {
    Ending::of(&position(fen)).unwrap()
}

fn without_rights(position: &Chess, of: Color) -> Chess {
    let castling_rights = position.castles().castling_rights() & !Bitboard::from(of.backrank());
    legal(Setup { castling_rights, ..setup(position) }).unwrap()
}

/// How good the position is for `side`: the class first, then a quicker win or a slower loss.
fn worth(prober: &mut Prober, position: &Chess, side: Color, metric: Metric) -> (i32, i32) {
    let class = prober.wdl(position).unwrap() as i32;
    let class = if metric == Metric::Dtz { class } else { class.signum() };
    let sign = if position.turn() == side { 1 } else { -1 };
    (sign * class, -sign * prober.distance(position, metric).unwrap())
}

/// Checks on a sample that `holder` is never better off without its rights. Returns how often they help.
fn rights_never_hurt(stored: &TableFiles, example: &str, holder: Color, metrics: &[Metric]) -> usize {
    let (mut prober, mut helps) = (Prober::over(stored), 0);
    let positions = sample(ending_of(example), 40, 128);
    let swapped = positions[0].board().material() != position(example).board().material()
        || !positions[0].castles().has_color(holder);
    for drawn in positions.iter().map(setup) {
        let with = legal(if swapped { drawn.into_mirrored() } else { drawn }).unwrap();
        assert!(with.castles().has_color(holder));
        for &metric in metrics {
            let [kept, lost] = [&with, &without_rights(&with, holder)].map(|p| worth(&mut prober, p, holder, metric));
            assert!(kept >= lost, "{metric} of {}", fen(&with));
            helps += usize::from(kept > lost);
        }
    }
    helps
}

/// The value with the rights of the side to move, and without them.
fn with_and_without(fen: &str, metric: Metric) -> [Answer; 2] {
    let without = without_rights(&position(fen), position(fen).turn());
    [probe(fen, metric), probe(&crate::fen(&without), metric)]
}

/// The longest win, in moves.
fn longest(name: &str, metric: Metric) -> u16 {
    let table = ending(name).table(metric);
    let sides = Prober::over(&files_for(&[table])).stats(table).unwrap().sides;
    sides.iter().flat_map(|side| side.win.keys()).max().unwrap().div_ceil(2)
}

/// Where a cursed result can be reached, DTZ carries an extra 100 and may be the longest of the three.
fn check_inequalities(name: &str, reaches_cursed: bool) {
    let stored = files_for(&DISTANCES.map(|metric| ending(name).table(metric)));
    let (mut prober, mut decisive) = (Prober::over(&stored), 0);
    for position in sample(ending(name), 20, 300).into_iter().filter(|position| !position.is_checkmate()) {
        let [dtz, dtm, dtc] = DISTANCES.map(|metric| prober.distance(&position, metric).unwrap());
        let context = format!("DTZ {dtz}, DTM {dtm}, DTC {dtc} in {}", fen(&position));
        assert!(dtz.signum() == dtc.signum() && dtc.signum() == dtm.signum(), "{context}");
        assert!(dtc.abs() <= dtm.abs(), "{context}");
        assert!(ending(name).has_pawns() || dtc == dtz, "{context}");
        assert!(reaches_cursed || dtz.abs() <= dtc.abs(), "{context}");
        decisive += usize::from(dtm != 0);
    }
    assert!(decisive > 100, "{name}");
}

#[test]
fn the_verifier_passes_castling_tables() {
    for example in [
        "4k3/8/8/8/8/8/8/R3K3 w Q",
        "4k3/8/8/8/8/8/8/R3K2R w KQ",
        "4k3/8/8/8/8/8/r7/4K2R w K",
        "r3k3/8/8/8/8/8/P7/4K3 w q",
        "4k2r/8/8/8/8/8/8/R3K3 w Qk",
    ] {
        verify(ending_of(example), &DISTANCES, None);
    }
}

#[test]
fn rights_never_hurt_their_holder() {
    let helps = |example, holder| {
        rights_never_hurt(&files_with_moves(ending_of(example), &DISTANCES), example, holder, &DISTANCES)
    };
    assert!(helps("4k3/8/8/8/8/8/r7/R3K3 w Q", Color::White) > 0);
    assert!(helps("r3k3/8/8/8/8/8/7R/4K3 w q", Color::Black) > 0);
    helps("4k3/8/8/8/8/8/8/R3K2R w KQ", Color::White);
}

#[test]
fn castling_wins_a_rook_for_either_side() {
    for fen in ["3k4/8/8/8/8/8/1r6/R3K3 w Q", "r3k3/1R6/8/8/8/8/8/3K4 b q"] {
        let [with, without] = with_and_without(fen, Metric::Dtm);
        assert_eq!((with.verdict.category, without.verdict.category), (Category::Win, Category::Draw));
        assert_eq!(with.moves[0].san, "O-O-O+");
    }
}

/// With four men castling never gains in KRRvK, and rights on both sides leave no man free. So this takes a fifth.
#[test]
fn rights_with_both_rooks_and_on_both_sides() {
    let (both_rooks, both_sides) = ("3k4/8/8/8/8/8/1r6/R3K2R w KQ", "r3k3/8/8/8/8/8/1R6/4K2R w Kq");
    let options = VerifyOptions::default();
    let stored = files_for(&[both_rooks, both_sides].map(|fen| tables_to_verify(ending_of(fen), &options)).concat());
    for (example, holders) in [(both_rooks, &[Color::White][..]), (both_sides, &Color::ALL)] {
        let report = answer::verify(&stored, ending_of(example), &options, &|_| {}).unwrap();
        assert!(report.positions > 50 && report.errors == 0, "{report:?}");
        let helps = holders.iter().map(|&holder| rights_never_hurt(&stored, example, holder, &[Metric::Dtz]));
        assert!(helps.sum::<usize>() > 0, "{example}");
    }
    let with = position(both_rooks);
    let dtz = |position: &Chess| Prober::over(&stored).distance(position, Metric::Dtz).unwrap();
    assert_eq!(dtz(&with), 3);
    assert!(dtz(&without_rights(&with, Color::White)) > 3);
}

#[test]
fn the_verifier_passes_dtc_tables() {
    verify(ending("KPvK"), &[Metric::Dtc], None);
    for name in ["KQvKR", "KRvKP", "KPvKP"] {
        verify(ending(name), &[Metric::Dtc], Some(5000));
    }
}

#[test]
fn the_longest_conversion_in_kqvkr_is_31_moves() {
    assert_eq!(longest("KQvKR", Metric::Dtc), 31);
}

#[test]
fn dtc_takes_the_rook_where_dtm_mates() {
    let [dtc, dtm] = [Metric::Dtc, Metric::Dtm].map(|metric| probe("1k6/8/1K6/8/8/8/2Q5/3r4 w", metric));
    assert_eq!((dtc.moves[0].san.as_str(), dtc.verdict.dtc), ("Qxd1", Some(1)));
    assert_eq!((dtm.moves[0].san.as_str(), dtm.verdict.dtm), ("Qc7+", Some(3)));
}

#[test]
fn the_metrics_bound_each_other() {
    for name in ["KRvK", "KPvK", "KBNvK", "KQvKR", "KRvKN", "KRvKP", "KPPvK"] {
        check_inequalities(name, false);
    }
}

#[test]
fn the_verifier_loads_the_tables_of_en_passant_positions_with_six_men() {
    let probing = ProbeOptions { metrics: vec![Metric::Wdl], rule50: false, partial: false };
    for (start, later) in [
        ("4k3/8/8/p7/1p6/1P6/P7/4K3 w", "4k3/8/8/p7/Pp6/1P6/8/4K3 b - a3"),
        ("4k3/p7/8/1P6/1p6/8/P7/4K3 w", "4k3/8/8/pP6/Pp6/8/8/4K3 w - a6"),
        ("4k3/7p/8/6P1/8/7P/8/R3K3 b", "4k3/8/8/6Pp/8/7P/8/R3K3 w - h6"),
    ] {
        let loaded = tables_to_verify(ending_of(start), &VerifyOptions::default());
        assert!(loaded.contains(&ending_of(later).table(Metric::Dtz)), "{later}");
        let touched = tables_touched(&position(later), &probing).unwrap();
        assert!(touched.iter().all(|table| loaded.contains(table)), "{later}");
    }
}

#[test]
#[ignore = "needs tables of five men"]
fn the_longest_conversion_in_kbbvkn_is_66_moves() {
    assert_eq!(longest("KBBvKN", Metric::Dtc), 66);
    check_inequalities("KBBvKN", true);
}

#[test]
#[ignore = "needs tables of five men"]
fn castling_attacks_the_rook_as_it_checks() {
    let example = "8/3k4/8/8/8/8/1r5p/R3K3 w Q";
    let [with, without] = with_and_without(example, Metric::Dtz);
    assert!(with.verdict.category > without.verdict.category);
    assert_eq!(with.moves[0].san, "O-O-O+");
    verify(ending_of(example), &[Metric::Dtz], Some(20_000));
}

#[test]
#[ignore = "needs tables of five men"]
fn the_verifier_passes_castling_with_en_passant() {
    verify(ending_of("4k3/8/8/8/1p6/8/P7/4K2R w K"), &[Metric::Dtz], None);
}

#[test]
#[ignore = "needs tables of five men"]
fn the_verifier_passes_facing_pawns() {
    for example in ["4k2r/8/8/4p3/4P3/8/8/R3K3 w", "4k2r/8/4p3/8/8/8/4P3/R3K3 w"] {
        verify(ending_of(example), &[Metric::Dtz, Metric::Dtc], Some(20_000));
    }
}

/// 1. a4 allows bxa3, both in the first table, where it is a move, and in the second, where it has been played.
#[test]
#[ignore = "needs the tables of the full check"]
fn the_verifier_passes_facing_pawns_with_en_passant() {
    for example in ["4k3/8/8/p7/1p6/1P6/P7/4K3 w", "4k3/8/8/p7/Pp6/1P6/8/4K3 b - a3"] {
        verify(ending_of(example), &[Metric::Dtz, Metric::Dtc], None);
    }
}

#[test]
#[ignore = "needs the tables of the full check"]
fn the_published_rook_against_bishop_is_mate_in_72() {
    let example = "7K/R3bk2/8/8/8/p7/P7/8 w";
    verify(ending_of(example), &[Metric::Dtm], Some(20_000));
    let answer = probe(example, Metric::Dtm);
    let winning = answer.moves.iter().filter(|candidate| candidate.outcome != Category::Draw);
    let winning: Vec<_> = winning.map(|candidate| (candidate.san.as_str(), candidate.outcome)).collect();
    assert_eq!((answer.verdict.dtm, winning), (Some(143), vec![("Kh7", Category::Win)]));
}
