//! The solver against published facts and against itself. The verifier's tests prove whole tables.

mod endings;
mod symmetry;

use endgame_tablebase::{Ending, Metric, Phase, Prober, TableFiles, TableId, build};
use shakmaty::{Color, Position};

fn table(name: &str) -> TableId {
    name.parse().unwrap()
}

fn files_with(tables: &[TableId]) -> TableFiles {
    let mut stored = TableFiles::default();
    stored.ensure(tables).unwrap();
    stored
}

#[test]
fn longest_mates_are_the_published_ones() {
    for (name, moves) in [("KQvK.dtm", 10), ("KRvK.dtm", 16), ("KPvK.dtm", 28), ("KBNvK.dtm", 33), ("KQvKR.dtm", 35)] {
        let mut prober = Prober::over(&files_with(&[table(name)]));
        let stats = prober.stats(table(name)).unwrap();
        assert_eq!(stats.sides.white.win.last_key_value().unwrap().0, &(2 * moves - 1), "{name}");
        assert!(
            stats
                .longest
                .iter()
                .any(|(position, plies)| position.turn() == Color::White && *plies == i32::from(2 * moves - 1))
        );
        for (position, plies) in stats.longest {
            assert_eq!(prober.distance(&position, Metric::Dtm).unwrap(), plies, "{name}");
        }
    }
}

#[test]
fn positions_are_counted_as_published_statistics_count_them() {
    let mut prober = Prober::over(&files_with(&[table("KQvK.dtz"), table("KPvK.dtz")]));
    let queen = prober.stats(table("KQvK.dtz")).unwrap().sides.white;
    assert_eq!((queen.win.values().sum::<u64>(), queen.draw), (18_081, 0));
    let pawn = prober.stats(table("KPvK.dtz")).unwrap().sides.white;
    assert_eq!((pawn.win.values().sum::<u64>(), pawn.draw), (62_480, 81_664 - 62_480));
}

#[test]
fn bytes_do_not_depend_on_threads() {
    for name in ["KRvKN.dtz", "KRvKP.dtm"] {
        let (table, stored) = (table(name), files_with(&table(name).inputs()));
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| build(&stored, table.ending, &[table.metric], &|_, _| {}).unwrap())
        };
        assert!(on(1) == on(5), "{name}");
    }
}

#[test]
fn wdl_is_the_same_with_and_without_dtz() {
    let ending: Ending = "KPvK".parse().unwrap();
    let stored = files_with(&ending.table(Metric::Wdl).inputs());
    let files = |metrics| build(&stored, ending, metrics, &|_, _| {}).unwrap();
    assert_eq!(files(&[Metric::Wdl, Metric::Dtz]), [files(&[Metric::Wdl]), files(&[Metric::Dtz])].concat());
}

#[test]
fn progress_passes_through_both_phases_to_the_end() {
    let (stored, reports) = (files_with(&table("KRvKN.dtz").inputs()), std::sync::Mutex::new(Vec::new()));
    let report = |phase, fraction| reports.lock().unwrap().push((phase, fraction));
    build(&stored, table("KRvKN.dtz").ending, &[Metric::Wdl, Metric::Dtz], &report).unwrap();
    let reports = reports.into_inner().unwrap();
    assert_eq!(reports[0].0, Phase::Solving);
    assert!(reports.iter().any(|&(phase, fraction)| phase == Phase::Compressing && fraction > 0.99));
}
