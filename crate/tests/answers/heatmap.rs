use endgame_tablebase::{
    ErrorCode, Metric,
    answer::{Category, Heatmap, ProbeOptions, heatmap, verdict},
};
use shakmaty::Square;

use crate::support::{Tables, files, in_rounds, position, with_metrics};

fn diagram(map: &Heatmap) -> Vec<String> {
    let sign =
        |square: &Option<endgame_tablebase::answer::HeatmapSquare>| match square.as_ref().map(|s| s.verdict.category) {
            None => '.',
            Some(Category::Draw) => '=',
            Some(category) if category.is_winning() => '+',
            Some(_) => '-',
        };
    map.squares.chunks(8).rev().map(|rank| rank.iter().map(sign).collect()).collect()
}

#[test]
fn the_map_of_the_defending_king_shows_the_square_of_the_pawn() {
    let mut tables = Tables::default();
    let map = heatmap(&mut tables, &position("7k/8/8/P7/8/8/8/7K w"), Square::H8, &ProbeOptions::default()).unwrap();
    #[rustfmt::skip]
    assert_eq!(diagram(&map), [
        "====++++",
        "====++++",
        "=.==++++",
        ".===++++",
        "++++++++",
        "++++++++",
        "++++++..",
        "++++++..",
    ]);
    for square in map.squares.into_iter().flatten() {
        assert_eq!(verdict(&mut tables, &position(&square.fen), &ProbeOptions::default()), Ok(square.verdict));
    }
}

#[test]
fn a_pawn_is_not_tried_on_the_back_ranks_and_a_moved_rook_cannot_castle() {
    let mut tables = Tables::default();
    let options = with_metrics(&[]);
    let map = heatmap(&mut tables, &position("7k/8/8/P7/8/8/8/7K w"), Square::A5, &options).unwrap();
    assert_eq!((map.piece, map.squares.iter().flatten().count()), ('P', 47));

    let map = heatmap(&mut tables, &position("4k3/8/8/8/8/8/8/4K2R w K"), Square::H1, &options).unwrap();
    let with_right: Vec<_> = map.squares.iter().flatten().filter(|square| square.fen.contains(" K ")).collect();
    assert!(with_right.len() == 1 && with_right[0].square == "h1");
}

#[test]
fn an_empty_square_and_too_many_men_are_refused() {
    let refusal =
        |fen, square| heatmap(&mut Tables::default(), &position(fen), square, &with_metrics(&[])).unwrap_err();
    assert_eq!(refusal("7k/8/8/P7/8/8/8/7K w", Square::E4).message, "There is no man on e4.");
    assert_eq!(refusal("6k1/5ppp/8/8/8/8/8/RR2K3 w", Square::B1).code, ErrorCode::TooManyMen);
}

#[test]
fn all_squares_ask_for_their_pages_together() {
    let all: Vec<_> =
        ["KRvK", "KRvKN", "KNvK"].iter().flat_map(|name| files(name, &[Metric::Wdl, Metric::Dtz]).1).collect();
    let (position, options) = (position("8/8/8/3R4/8/3K4/8/n2k4 w"), with_metrics(&[Metric::Dtz]));
    let (map, rounds) = in_rounds(&all, |prober| heatmap(prober, &position, Square::D5, &options));
    assert_eq!(Ok(map), heatmap(&mut Tables::default(), &position, Square::D5, &options));
    assert!((1..=8).contains(&rounds), "{rounds} rounds");
}
