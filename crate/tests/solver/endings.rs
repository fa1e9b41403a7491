use endgame_tablebase::{Ending, ErrorCode, Metric, Prober, RowReader, TableFiles, TableId, build};
use shakmaty::Color;

use crate::{files_with, table};

#[test]
fn there_are_145_endings_each_after_its_inputs() {
    assert_eq!([3, 4, 5].map(|men| Ending::all(men).len()), [5, 30, 110]);
    let all: Vec<_> = (3..=5).flat_map(Ending::all).collect();
    for (index, ending) in all.iter().enumerate() {
        assert_eq!(ending.to_string().parse(), Ok(*ending));
        assert!(
            ending.table(Metric::Dtm).inputs().iter().all(|input| all[..index].contains(&input.ending)),
            "{ending}"
        );
    }
}

#[test]
fn an_ending_has_one_name() {
    for (typed, name) in [
        ("krpkr", "KRPvKR"),
        ("KRvKRP", "KRPvKR"),
        (" KPR vs. KR ", "KRPvKR"),
        ("KRP-KR", "KRPvKR"),
        ("KQvKPP", "KPPvKQ"),
        ("KRvKRP-Q", "KRPvKR-q"),
        ("KRvKR-k", "KRvKR-K"),
        ("KBPvKRP-h6h7", "KRPvKBP-a2a3"),
    ] {
        assert_eq!(typed.parse::<Ending>().unwrap().to_string(), name);
    }
}

#[test]
fn bad_names_say_why() {
    for (typed, code, why) in [
        ("", ErrorCode::InvalidMaterial, "king"),
        ("QvKR", ErrorCode::InvalidMaterial, "king"),
        ("KRvKvK", ErrorCode::InvalidMaterial, "king"),
        ("KXvK", ErrorCode::InvalidMaterial, "the men are"),
        ("KQvK-K", ErrorCode::InvalidMaterial, "rook of its own"),
        ("KRPvKRP-a2a2", ErrorCode::InvalidMaterial, "square of its own"),
        ("KRPvKRP-a2b7", ErrorCode::TooManyMen, "face each other"),
        ("KRRvKRR", ErrorCode::TooManyMen, "6 men"),
        (&"K".repeat(1000), ErrorCode::InvalidMaterial, "too long"),
    ] {
        let error = typed.parse::<Ending>().unwrap_err();
        assert!(error.code == code && error.message.contains(why), "{typed}: {error}");
    }
}

fn only(tables: &[TableId], from: &TableFiles) -> TableFiles {
    let mut stored = TableFiles::default();
    tables.iter().for_each(|&table| _ = stored.insert(from.file(table).unwrap().to_vec()).unwrap());
    stored
}

#[test]
fn inputs_are_enough_to_build_and_needs_enough_to_read() {
    let tables = ["KPPvK.dtm", "KPPvK.dtz", "KPPvK.dtc", "KRPvK-K.dtm", "KRvKR-Qk.dtz"].map(table);
    let all = files_with(&tables);
    for table in tables {
        build(&only(&table.inputs(), &all), table.ending, &[table.metric], &|_, _| {}).unwrap();
        let needs = only(&table.needs(), &all);
        let (reader, mut prober) = (RowReader::new(&needs), Prober::over(&needs));
        let mut rng = fastrand::Rng::with_seed(1);
        for placement in table.ending.placements().iter().step_by(7) {
            Color::ALL.into_iter().for_each(|turn| _ = reader.scores(placement, turn, table.metric).unwrap());
            prober.distance(&table.ending.random_position(&mut rng), table.metric).unwrap();
        }
    }
}

#[test]
fn a_missing_input_is_named() {
    let error = build(&TableFiles::default(), table("KRRvK.wdl").ending, &[Metric::Wdl], &|_, _| {}).unwrap_err();
    assert_eq!((error.code, error.table), (ErrorCode::MissingTable, Some(table("KRvK.wdl"))));
}
