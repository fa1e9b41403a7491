//! Answers against the values of other people's generators.

use endgame_tablebase::answer::{ProbeOptions, probe};
use endgame_tablebase::notation::read_fen;
use shakmaty::Position;

use crate::support::{Tables, reference};

/// Checks every row of up to four men, and says how many there were.
fn check_rows(tables: &mut Tables, file: &str) -> usize {
    let text = std::fs::read_to_string(reference().join(file)).unwrap();
    let mut rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    let mut checked = 0;
    for row in rows {
        let cell =
            |name: &str| Some(row[header.iter().position(|column| *column == name)?]).filter(|cell| !cell.is_empty());
        let fen = cell("fen").unwrap();
        let position = read_fen(fen);
        assert_eq!(position.as_ref().err().map(|error| error.code.as_str()), cell("error"), "{fen}");
        let Some(position) = position.ok().filter(|position| position.board().occupied().count() <= 4) else {
            continue;
        };

        let answer = serde_json::to_value(probe(tables, &position, &ProbeOptions::default()).unwrap()).unwrap();
        for (column, field) in [("category", "/category"), ("dtz", "/dtz"), ("dtm", "/dtm"), ("best", "/moves/0/uci")] {
            let Some(expected) = cell(column) else { continue };
            let got = answer.pointer(field).unwrap().to_string();
            assert!(
                expected.split(" or ").any(|one| one == got.trim_matches('"')),
                "{fen}: {column} {got}, not {expected}"
            );
        }
        checked += 1;
    }
    checked
}

#[test]
#[ignore = "needs the reference data"]
fn edge_cases_and_random_positions_match() {
    let mut tables = Tables::default();
    assert!(check_rows(&mut tables, "edge-cases.csv") >= 10);
    assert!(check_rows(&mut tables, "positions.csv") >= 100);
}
