//! Zugzwangs, search and sampling.

use crate::{after, ending, fen, files_for, files_with_moves, legal, only, position, setup};
use endgame_tablebase::analysis::{DistanceRange, Filter, Found, Outcome, Search, Zugzwang, ZugzwangKind, Zugzwangs};
use endgame_tablebase::{ErrorCode, Metric, Prober, answer::Side};
use shakmaty::{Chess, Color, Piece, Position, Setup, Square};
use std::collections::BTreeSet;

fn zugzwangs(name: &str) -> Vec<Zugzwang> {
    let mut mine = Zugzwangs::new(ending(name));
    let stored = only(&mine.needs());
    std::iter::from_fn(|| mine.next_batch(&stored).unwrap()).flatten().collect()
}

fn search(name: &str, filter: &Filter) -> Vec<Found> {
    let mut search = Search::new(ending(name), filter).unwrap();
    let stored = only(&search.needs());
    std::iter::from_fn(|| search.next_batch(&stored).unwrap()).flatten().collect()
}

fn plies(min: u32, max: u32) -> Option<DistanceRange> {
    Some(DistanceRange { min: Some(min), max: Some(max) })
}

fn sign(prober: &mut Prober, position: &Chess) -> i32 {
    (prober.wdl(position).unwrap() as i32).signum()
}

/// The moves that keep the win or the draw.
fn keeping(prober: &mut Prober, position: &Chess) -> usize {
    let result = sign(prober, position);
    position.legal_moves().iter().filter(|&&m| result >= 0 && sign(prober, &after(position, m)) == -result).count()
}

#[test]
fn zugzwangs_match_the_published_counts() {
    assert_eq!(["KQvK", "KPvK", "KRvKB", "KRvKN"].map(|name| zugzwangs(name).len()), [0, 80, 5, 18]);
}

#[test]
fn zugzwangs_have_their_kind_and_no_twin() {
    let stored = files_for(&[ending("KPvKP").table(Metric::Wdl)]);
    let mut prober = Prober::over(&stored);
    let (mut seen, mut kinds) = (BTreeSet::new(), Vec::new());
    for zugzwang in zugzwangs("KPvKP") {
        let white = position(&zugzwang.fen);
        let black = legal(setup(&white).into_swapped_turn()).unwrap();
        let expected = match (sign(&mut prober, &white), sign(&mut prober, &black)) {
            (0, -1) => ZugzwangKind::DrawLoss,
            (-1, 0) => ZugzwangKind::LossDraw,
            (-1, -1) => ZugzwangKind::LossLoss,
            other => panic!("{} is {other:?}", zugzwang.fen),
        };
        assert_eq!(zugzwang.kind, expected);
        assert!(zugzwang.epd.starts_with(&zugzwang.fen.replace("0 1", "c0 \"mutual zugzwang: ")));
        kinds.push(expected);
        let images = [white.board().clone(), white.board().clone().into_mirrored()].map(|mut board| {
            let name = board.to_string();
            board.flip_horizontal();
            name.min(board.to_string())
        });
        assert!(seen.insert(images.into_iter().min()), "{} twice", zugzwang.fen);
    }
    assert!(kinds.contains(&ZugzwangKind::LossLoss));
}

#[test]
fn search_counts_each_symmetry_class_once() {
    let wins = Filter { outcome: Some(Outcome::Win), turn: Some(Side::White), ..Filter::default() };
    assert_eq!(search("KQvK", &wins).len(), 18_081);
    assert_eq!(search("KPvK", &wins).len(), 62_480);
    assert_eq!(search("KPvK", &Filter { limit: Some(2500), ..wins }).len(), 2500);
}

#[test]
fn search_finds_the_longest_mates_as_epd() {
    let longest =
        search("KRvK", &Filter { outcome: Some(Outcome::Win), distance: plies(31, 999), ..Filter::default() });
    let stored = files_for(&[ending("KRvK").table(Metric::Dtm)]);
    let stats = Prober::over(&stored).stats(ending("KRvK").table(Metric::Dtm)).unwrap();
    assert_eq!(longest.len() as u64, stats.sides.white.win[&31]);
    for found in longest {
        assert_eq!(found.epd, found.fen.replace("0 1", "dm 16; c0 \"win, dtm 31\";"));
    }
}

/// Two men are fixed where no symmetry keeps them, so every placement of the other two is a result of its own.
#[test]
fn fixed_squares_and_only_moves_agree_with_a_plain_loop() {
    for (name, fixed, free) in [
        ("KRvKN", ["Kf6", "ng8"], ['R', 'k']),
        ("KPvKP", ["Pg2", "ph4"], ['K', 'k']),
        ("KQvKR", ["kh7", "Qc5"], ['K', 'r']),
        ("KNNvK", ["Nd7", "ka8"], ['K', 'N']),
    ] {
        let stored = files_with_moves(ending(name), &[Metric::Wdl]);
        let mut prober = Prober::over(&stored);
        let mut expected = BTreeSet::new();
        for (index, turn) in (0..4096).flat_map(|index| Color::ALL.map(|turn| (index, turn))) {
            let fixed = fixed.map(|man| (man[1..].parse().unwrap(), man.chars().next().unwrap()));
            let men = fixed.into_iter().chain([index / 64, index % 64].map(Square::new).into_iter().zip(free));
            let board = men.map(|(square, letter)| (square, Piece::from_char(letter).unwrap())).collect();
            let position = legal(Setup { board, turn, ..Setup::empty() }).filter(|p| p.board().occupied().count() == 4);
            expected.extend(position.filter(|position| keeping(&mut prober, position) == 1).as_ref().map(fen));
        }
        let found =
            search(name, &Filter { squares: fixed.map(String::from).into(), only_move: true, ..Filter::default() });
        assert!(!expected.is_empty() && found.len() == expected.len(), "{name}: {} of {}", found.len(), expected.len());
        assert_eq!(found.iter().map(|found| found.fen.clone()).collect::<BTreeSet<_>>(), expected);
        assert!(
            found.iter().all(|found| found.epd.contains(&format!(" bm {};", found.only_move.as_ref().unwrap().san)))
        );
    }
}

#[test]
fn samples_match_the_filter_and_follow_the_seed() {
    let filter = Filter { outcome: Some(Outcome::Win), distance: plies(20, 40), only_move: true, ..Filter::default() };
    let search = Search::new(ending("KRvKN"), &filter).unwrap();
    let stored = only(&search.needs());
    let mut prober = Prober::over(&stored);
    let mut fens = BTreeSet::new();
    for seed in 0..20 {
        let found = search.sample(&stored, seed).unwrap().unwrap();
        let sampled = position(&found.fen);
        let dtm = prober.distance(&sampled, Metric::Dtm).unwrap();
        assert!((20..=40).contains(&dtm) && found.distance == Some(dtm) && keeping(&mut prober, &sampled) == 1);
        assert_eq!(search.sample(&stored, seed).unwrap().as_ref(), Some(&found));
        fens.insert(found.fen);
    }
    assert!(fens.len() >= 18);
}

#[test]
fn a_sample_is_found_however_rare_and_is_none_when_there_is_none() {
    let sample = |filter: Filter| {
        let search = Search::new(ending("KBNvK"), &filter).unwrap();
        search.sample(&files_for(&search.needs()), 7).unwrap()
    };
    assert_eq!(sample(Filter { distance: plies(66, 66), ..Filter::default() }).unwrap().distance, Some(-66));
    assert_eq!(sample(Filter { distance: plies(67, 99), ..Filter::default() }), None);
    assert_eq!(sample(Filter { outcome: Some(Outcome::Win), turn: Some(Side::Black), ..Filter::default() }), None);
}

#[test]
fn a_filter_that_cannot_match_says_why() {
    let squares = |men: &[&str]| Filter { squares: men.iter().map(|&man| man.into()).collect(), ..Filter::default() };
    for (filter, code, reason) in [
        (squares(&["Kz9"]), ErrorCode::InvalidMaterial, "not a man on a square"),
        (squares(&["pa7"]), ErrorCode::InvalidMaterial, "no man for pa7"),
        (squares(&["Ka1", "ka1"]), ErrorCode::IllegalPosition, "a1"),
        (squares(&["Pa8"]), ErrorCode::IllegalPosition, "a8"),
        (Filter { distance: plies(9, 3), ..Filter::default() }, ErrorCode::Unsupported, "least distance"),
        (
            Filter { outcome: Some(Outcome::Draw), distance: plies(1, 3), ..Filter::default() },
            ErrorCode::Unsupported,
            "draw",
        ),
    ] {
        let error = Search::new(ending("KPvK"), &filter).err().unwrap();
        assert!(error.code == code && error.message.contains(reason), "{error}");
    }
}
