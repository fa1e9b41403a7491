use endgame_tablebase::{
    Metric,
    answer::{Mainline, MainlineOptions, MainlineWalk, Winner, mainline},
};

use crate::support::{Tables, files, in_rounds, position};

fn line(tables: &mut Tables, fen: &str, metric: Metric, rule50: bool) -> Mainline {
    mainline(tables, &position(fen), &MainlineOptions { metric, rule50 }).unwrap()
}

#[test]
fn the_line_follows_its_metric_to_mate() {
    let mut tables = Tables::default();
    let fen = "1k6/8/1K6/8/8/8/2Q5/3r4 w";
    let by_mate = line(&mut tables, fen, Metric::Dtm, true);
    assert_eq!((by_mate.winner, by_mate.dtz, by_mate.precise_dtz), (Some(Winner::White), Some(1), Some(1)));
    let steps: Vec<_> = by_mate.mainline.iter().map(|play| (play.dtz, play.dtm)).collect();
    assert_eq!(steps, [(Some(-2), Some(-2)), (Some(1), Some(1)), (Some(-1), None)]);

    for metric in [Metric::Dtz, Metric::Dtc] {
        let moves = line(&mut tables, fen, metric, true).mainline;
        assert!(moves[0].san == "Qxd1" && moves[0].dtm.is_none() && moves.last().unwrap().san.ends_with('#'));
    }
}

#[test]
fn a_game_that_is_drawn_or_over_has_no_line() {
    let mut tables = Tables::default();
    let drawn = line(&mut tables, "7k/8/8/8/8/8/7P/7K w", Metric::Dtm, true);
    assert_eq!(drawn, Mainline { mainline: Vec::new(), winner: None, dtz: Some(0), precise_dtz: Some(0) });
    let mated = line(&mut tables, "8/8/8/8/8/6k1/8/1r4K1 w - - 120 90", Metric::Dtm, true);
    assert_eq!((mated.mainline.len(), mated.winner, mated.dtz), (0, Some(Winner::Black), Some(-1)));
}

#[test]
fn the_fifty_move_rule_cuts_a_cursed_win_short() {
    let mut tables = Tables::default();
    let fen = "8/8/8/4k3/8/8/8/KR6 w - - 90 70";
    let cut = line(&mut tables, fen, Metric::Dtm, true);
    assert_eq!((cut.mainline.len(), cut.winner), (10, None));
    let whole = line(&mut tables, fen, Metric::Dtm, false);
    assert_eq!(
        (Some(whole.mainline.len() as i32), whole.winner),
        (tables.answer(fen).verdict.dtm, Some(Winner::White))
    );
}

#[test]
fn a_walk_goes_on_after_each_round_of_pages() {
    let all: Vec<_> = ["KPvK", "KQvK", "KRvK", "KBvK", "KNvK"]
        .iter()
        .flat_map(|name| files(name, &[Metric::Wdl, Metric::Dtz]).1)
        .collect();
    let fen = "k7/8/8/8/8/8/7P/7K w";
    let mut walk = MainlineWalk::new(&position(fen), &MainlineOptions { metric: Metric::Dtz, rule50: true });
    let (walked, rounds) = in_rounds(&all, |prober| walk.run(prober));
    assert!(rounds > 2);
    assert_eq!(walked, line(&mut Tables::default(), fen, Metric::Dtz, true));
}
