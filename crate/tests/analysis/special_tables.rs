//! Castling, DTC, and six men with facing pawns.
//!
//! The ignored tests need many five-man tables. They take what they can from the folder in `TABLEBASE_TABLES`,
//! whose files are named like `KRPvKR.wdl`, and build the rest.

use crate::{ending, fen, legal, position, setup, shelf, shelf_with_moves};
use endgame_tablebase::answer::{self, Answer, Category, ProbeOptions, VerifyOptions, tables_to_verify, tables_touched};
use endgame_tablebase::{Ending, Metric, Prober, Wdl};
use shakmaty::{Bitboard, Chess, Color, Position, Setup};

const DISTANCES: [Metric; 3] = [Metric::Dtz, Metric::Dtm, Metric::Dtc];

fn verify(ending: Ending, metrics: &[Metric], sample: Option<u32>) {
    let options = VerifyOptions { metrics: metrics.into(), sample, seed: 1 };
    let report = answer::verify(&shelf(&tables_to_verify(ending, &options)), ending, &options, &|_| {}).unwrap();
    assert!(report.positions > 1000, "{ending}: only {} positions", report.positions);
    assert_eq!(report.mismatches, [], "{ending}");
}

fn probe(fen: &str, metric: Metric) -> Answer {
    let options = ProbeOptions { metrics: vec![metric], rule50: false, partial: false };
    let shelf = shelf(&tables_touched(&position(fen), &options).unwrap());
    answer::probe(&mut Prober::over(&shelf), &position(fen), &options).unwrap()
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
fn rights_never_hurt(example: &str, holder: Color, metrics: &[Metric]) -> usize {
    let (ending, mut rng) = (ending_of(example), fastrand::Rng::with_seed(5));
    let shelf = shelf_with_moves(ending, metrics);
    let (mut prober, mut helps) = (Prober::over(&shelf), 0);
    let swapped = ending.random_position(&mut rng).board().material() != position(example).board().material();
    for _ in 0..3000 {
        let drawn = setup(&ending.random_position(&mut rng));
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

#[test]
fn the_verifier_passes_castling_tables() {
    verify(ending_of("4k3/8/8/8/8/8/8/R3K3 w Q"), &DISTANCES, None);
    verify(ending_of("4k3/8/8/8/8/8/8/R3K2R w KQ"), &DISTANCES, None);
    verify(ending_of("4k2r/8/8/8/8/8/8/R3K3 w Qk"), &DISTANCES, None);
}
