use endgame_tablebase::answer::{Category, ProbeOptions, probe, tables_touched, verdict, wdl};
use endgame_tablebase::{ErrorCode, Metric};
use serde_json::json;

use crate::support::{Tables, by_san, ending, files, in_rounds, position, with_clock, with_metrics};

const MATE_IN_ONE: &str = "6k1/8/6K1/8/8/8/8/1R6 w";
/// White takes the rook, or mates in two with Qc7+.
const CAPTURE_OR_MATE: &str = "1k6/8/1K6/8/8/8/2Q5/3r4 w";

#[test]
fn the_answer_has_the_shape_of_the_lichess_api() {
    let mut answer = serde_json::to_value(Tables::default().answer(MATE_IN_ONE)).unwrap();
    let first = answer["moves"].take()[0].take();
    let expected = json!({
        "fen": "6k1/8/6K1/8/8/8/8/1R6 w - - 0 1", "moves": null,
        "category": "win", "dtz": 1, "precise_dtz": 1, "dtm": 1, "dtc": null, "dtw": null,
        "checkmate": false, "stalemate": false, "insufficient_material": false,
        "variant_win": false, "variant_loss": false,
    });
    assert_eq!(answer, expected);
    let expected = json!({
        "uci": "b1b8", "san": "Rb8#", "fen": "1R4k1/8/6K1/8/8/8/8/8 b - - 1 1", "zeroing": false, "conversion": false,
        "category": "loss", "dtz": -1, "precise_dtz": -1, "dtm": null, "dtc": null, "dtw": null,
        "checkmate": true, "stalemate": false, "insufficient_material": false,
        "variant_win": false, "variant_loss": false,
        "outcome": "win", "rank": 2, "note": "!", "score": 40_000,
    });
    assert_eq!(first, expected);
}

#[test]
fn the_clock_decides_at_exactly_one_hundred() {
    let mut tables = Tables::default();
    let mut category = |fen: &str, clock, options: &ProbeOptions| {
        verdict(&mut tables, &with_clock(&position(fen), clock), options).unwrap().category
    };
    for metrics in [&[][..], &[Metric::Dtz], &[Metric::Dtm], &[Metric::Dtc]] {
        let options = with_metrics(metrics);
        for (fen, last_clean_clock, clean, late) in [
            (MATE_IN_ONE, 99, Category::Win, Category::CursedWin),
            ("7k/8/6K1/8/8/8/8/1R6 b", 98, Category::Loss, Category::BlessedLoss),
            ("1R4k1/8/6K1/8/8/8/8/8 b", 100, Category::Loss, Category::Loss),
            ("k7/8/8/8/8/8/7P/7K w", 99, Category::Win, Category::CursedWin),
        ] {
            assert_eq!(category(fen, last_clean_clock, &options), clean, "{fen}");
            assert_eq!(category(fen, last_clean_clock + 1, &options), late, "{fen}");
            assert_eq!(category(fen, u32::MAX, &options), late, "{fen}");
            assert_eq!(category(fen, 150, &ProbeOptions { rule50: false, ..options.clone() }), clean, "{fen}");
        }
    }
    assert_eq!(wdl(&mut tables, &with_clock(&position(MATE_IN_ONE), 120)), Ok(Category::Win));
}

#[test]
fn a_capture_comes_too_late_once_a_draw_can_be_claimed() {
    let mut tables = Tables::default();
    for (clock, outcome) in [(99, Category::Win), (100, Category::CursedWin)] {
        let fen = format!("{CAPTURE_OR_MATE} - - {clock} 90");
        let answer = tables.answer(&fen);
        let capture = by_san(&answer, "Qxd1");
        assert_eq!((capture.outcome, capture.verdict.category), (outcome, -outcome));
        assert_eq!((answer.moves[0].san.as_str(), by_san(&answer, "Qc7+").outcome), ("Qxd1", Category::CursedWin));
    }
}

#[test]
fn the_metric_that_is_asked_for_orders_the_moves() {
    use Metric::*;
    let mut tables = Tables::default();
    for (metrics, best) in [(&[Dtz, Dtm][..], "Qc7+"), (&[Dtm], "Qc7+"), (&[Dtz], "Qxd1"), (&[Dtc], "Qxd1")] {
        let answer = tables.probe(CAPTURE_OR_MATE, &with_metrics(metrics));
        assert_eq!(answer.moves[0].san, best, "{metrics:?}");
        let asked = |metric, plies| metrics.contains(&metric).then_some(plies);
        let verdict = answer.verdict;
        assert_eq!((verdict.dtz, verdict.dtm, verdict.dtc), (asked(Dtz, 1), asked(Dtm, 3), asked(Dtc, 1)));
    }
    let answer = tables.answer(CAPTURE_OR_MATE);
    assert_eq!(["Qc7+", "Qxd1", "Qc8+"].map(|san| by_san(&answer, san).note), [Some('!'), Some('*'), Some('?')]);
}

#[test]
fn in_a_draw_the_moves_that_keep_the_material_come_first() {
    let answer = Tables::default().answer("3k4/3r4/8/8/8/8/3R4/3K4 w");
    let draws: Vec<_> = answer.moves.iter().filter(|play| play.outcome == Category::Draw).collect();
    assert!(draws.len() > 2 && draws.iter().all(|play| play.rank == Some(2) && play.verdict.dtz == Some(0)));
    assert_eq!(draws.last().unwrap().san, "Rxd7+");
}

#[test]
fn castling_rights_count() {
    let mut tables = Tables::default();
    let fen = "3k4/8/8/8/8/8/1r6/R3K3 w";
    let with_right = tables.answer(&format!("{fen} Q"));
    assert_eq!((with_right.verdict.category, with_right.moves[0].uci.as_str()), (Category::Win, "e1c1"));
    assert_eq!(tables.answer(fen).verdict.category, Category::Draw);
}

#[test]
fn distance_tables_are_read_only_when_needed() {
    let read = |fen: &str, metrics: &[Metric]| {
        let mut tables = Tables::default();
        verdict(&mut tables, &position(fen), &with_metrics(metrics)).unwrap();
        tables.read.iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    assert_eq!(read("k7/8/8/8/8/8/7P/7K w - - 0 1", &[]), ["KPvK.wdl"]);
    assert_eq!(read("k7/8/8/8/8/8/7P/7K w - - 1 1", &[]), ["KPvK.wdl", "KPvK.dtz"]);
    assert_eq!(read("k7/8/8/8/8/8/7P/7K w - - 1 1", &[Metric::Dtm]), ["KPvK.wdl", "KPvK.dtm"]);
    assert_eq!(read("7k/8/8/8/8/8/7P/7K w - - 1 1", &[Metric::Dtz, Metric::Dtm]), ["KPvK.wdl"]);
    assert!(read("7k/8/8/8/8/8/7N/7K w", &[Metric::Dtz]).is_empty());
}

#[test]
fn too_many_men_are_refused_unless_a_partial_answer_will_do() {
    let fen = "6k1/5ppp/8/8/8/8/8/RR2K3 w";
    let mut tables = Tables::default();
    let error = probe(&mut tables, &position(fen), &ProbeOptions::default()).unwrap_err();
    assert_eq!((error.code, tables.read.len()), (ErrorCode::TooManyMen, 0));
    assert_eq!(tables_touched(&position(fen), &ProbeOptions::default()).unwrap_err().code, ErrorCode::TooManyMen);

    // The bishops all stand on dark squares, so taking the knight leaves a draw that needs no table.
    let partial = ProbeOptions { partial: true, ..ProbeOptions::default() };
    let answer = tables.probe("1b5k/8/8/8/3n4/4B3/8/2B1K1B1 w", &partial);
    assert_eq!((answer.verdict.category, answer.verdict.dtz), (Category::Unknown, None));
    let last = answer.moves.last().unwrap();
    assert_eq!((last.san.as_str(), last.outcome), ("Bxd4+", Category::Draw));
    assert!(answer.moves.iter().all(|play| play.rank.is_none()));

    let answer = tables.probe(fen, &partial);
    assert_eq!((answer.moves[0].outcome, answer.moves[0].note), (Category::Win, Some('!')));
    assert_eq!(by_san(&answer, "Kd1").outcome, Category::Unknown);
}

#[test]
fn a_position_without_a_table_has_the_result_that_its_moves_prove() {
    let (mut tables, partial) = (Tables::default(), ProbeOptions { partial: true, ..ProbeOptions::default() });
    for (fen, category, best) in [
        ("7k/7p/1R6/6P1/P7/5n2/4r3/7K b", Category::Win, "Rh2#"),
        ("8/4K2k/5Q1P/6P1/8/8/q7/8 w - - 99 148", Category::Win, "Qg7#"),
        ("8/4K2k/5Q1P/6P1/8/8/q7/8 w - - 100 148", Category::CursedWin, "Qg7#"),
        // The only move leaves bishops of one colour.
        ("8/8/8/8/5b1b/1k6/7B/Kr4B1 w", Category::Draw, "Kxb1"),
    ] {
        let answer = tables.probe(fen, &partial);
        assert_eq!((answer.verdict.category, answer.moves[0].san.as_str()), (category, best), "{fen}");
    }
}

#[test]
fn a_probe_asks_for_its_pages_in_a_few_rounds() {
    let all: Vec<_> =
        ["KRvK", "KRvKN", "KNvK"].iter().flat_map(|name| files(name, &[Metric::Wdl, Metric::Dtz]).1).collect();
    let (fen, options) = ("8/8/8/3R4/8/3K4/8/n2k4 w", with_metrics(&[Metric::Dtz]));
    let (answer, rounds) = in_rounds(&all, |prober| probe(prober, &position(fen), &options));
    assert_eq!(answer, Tables::default().probe(fen, &options));
    assert!((1..=8).contains(&rounds), "{rounds} rounds");
    assert_eq!(tables_touched(&position(fen), &options).unwrap()[0], ending("KRvKN").table(Metric::Wdl));
}
