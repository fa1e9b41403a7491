//! Explanations, beside the diagrams of the textbooks and beside single probes.

use endgame_tablebase::analysis::{ExplainOptions, Explainer, Explanation, ReasonKind, Topic};
use endgame_tablebase::answer::{Category, ProbeOptions, verdict};
use endgame_tablebase::prove::{Prover, Stopped};
use endgame_tablebase::{Metric, Prober, TableFiles};
use shakmaty::{Chess, Color, Position, Setup, Square};

use crate::{ending, files_with_moves, legal, position, sample, setup};

const FINE_70: &str = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";

fn proved_with(position: &Chess, options: &ExplainOptions) -> Explanation {
    let (mut explainer, mut prover) = (Explainer::new(position, options), Prover::new(TableFiles::default()));
    while explainer.step(&mut prover, &|| false).unwrap() {}
    explainer.explanation().clone()
}

fn proved(fen: &str) -> Explanation {
    proved_with(&position(fen), &ExplainOptions::default())
}

#[test]
fn key_squares_are_those_of_the_textbooks() {
    for (fen, squares) in [
        ("4k3/8/8/8/8/8/4P3/4K3 w", "d4 e4 f4"),
        ("4k3/8/8/8/4P3/8/8/4K3 w", "d6 e6 f6"),
        ("4k3/8/8/4P3/8/8/8/4K3 w", "d6 e6 f6 d7 e7 f7"),
        ("4k3/8/4P3/8/8/8/8/4K3 w", "d7 e7 f7 d8 e8 f8"),
        ("4k3/8/8/P7/8/8/8/4K3 w", "b7 b8"),
        ("4k3/8/3p4/3P4/8/8/8/4K3 w", "a6 b6 c6 e6 f6 g6"),
        // Here the king wins the pawn, but not the game.
        ("4k3/8/8/3p4/3P4/8/8/4K3 w", ""),
        // The black king is about to take the pawn.
        ("8/8/8/8/3kP3/8/8/K7 w", ""),
        (FINE_70, "b5 g5 h5"),
    ] {
        assert_eq!(proved(fen).key_squares.white.join(" "), squares, "{fen}");
    }
    assert_eq!(proved("4k3/8/8/4p3/8/8/8/4K3 b").key_squares.black, ["d3", "e3", "f3"]);
}

#[test]
fn numbers_the_corresponding_squares_of_fine_70() {
    let why = proved(FINE_70);
    let numbered: Vec<_> =
        why.numbered.iter().map(|pair| format!("{} {}", pair.white.join("/"), pair.black.join("/"))).collect();
    assert_eq!(numbered, ["c4 b6", "d1/d3 c7", "c1/c3 b7", "d2 c8", "c2 b8", "b1/b3 a7/c7", "b2 a8/c8"]);
    assert_eq!((why.category, why.if_passed, why.corresponding.len()), (Category::Win, Some(Category::Draw), 13));
    // The races with a king behind the pawns are left out, and it says so.
    assert!(why.incomplete && why.unfinished.contains(&Topic::Corresponding) && why.stopped.is_some());
}

#[test]
fn tells_zugzwang_and_the_result_of_passing() {
    let tempo = |fen| {
        let why = proved(fen);
        (why.category, why.if_passed, why.zugzwang)
    };
    assert_eq!(tempo("8/8/8/3pK3/2kP4/8/8/8 w"), (Category::Loss, Some(Category::Win), true));
    assert_eq!(tempo("8/4k3/8/4K3/4P3/8/8/8 w"), (Category::Draw, Some(Category::Win), true));
    assert_eq!(tempo("4k3/8/4K3/4P3/8/8/8/8 b"), (Category::Loss, Some(Category::Loss), false));
    assert_eq!(tempo("4k3/3P4/4K3/8/8/8/8/8 b"), (Category::Draw, None, false));
    assert_eq!(tempo("k7/8/1Q6/8/8/8/8/K7 b"), (Category::Draw, Some(Category::Loss), false));
    assert_eq!(tempo("k6R/8/1K6/8/8/8/8/8 b"), (Category::Loss, None, false));
}

#[test]
fn a_zone_is_the_square_of_the_pawn() {
    let zone = proved("8/8/8/P7/8/8/8/K6k w").zones.black;
    // With White to move, the king must be inside the square a5-d8 already, or be able to take the pawn.
    for (square, is_inside) in [("d5", true), ("d8", true), ("b5", true), ("e5", false), ("e8", false), ("b4", false)] {
        assert_eq!(zone.draw.contains(&square.into()), is_inside, "{square}");
        assert_eq!(zone.loss.contains(&square.into()), !is_inside, "{square}");
    }
}

#[test]
fn says_why_a_move_fails() {
    use ReasonKind::*;
    let mut options = ExplainOptions::default();
    options.topics = vec![Topic::Mistakes];
    for (fen, san, kind, reply) in [
        ("k7/8/1K6/8/8/8/8/2Q5 w", "Qc7", Stalemate, None),
        ("8/8/8/8/8/4k3/R7/K7 w", "Re2+", HangsPiece, Some("Kxe2")),
        ("8/8/4k3/8/8/3KP3/8/8 w", "Kd4", Opposition, Some("Kd6")),
        ("8/4k3/8/8/4K3/4P3/8/8 b", "Kd7", KeySquare, Some("Kd5")),
        ("8/8/8/8/3k4/8/4PK2/8 w", "e4", LosesPawn, Some("Kxe4")),
        ("8/8/8/P3k3/8/8/8/K7 b", "Ke4", Promotion, Some("a6")),
        ("k7/8/1K6/8/8/8/8/2R5 w - - 99 80", "Rc2", TooSlow, None),
        ("7k/8/6K1/8/8/8/1r6/R7 b", "Rh2", Mate, Some("Ra8#")),
        ("8/8/8/3k4/8/8/r7/4K2R b", "Ra5", Tactic, Some("Rh5+")),
        (FINE_70, "Kb2", Zugzwang, Some("Ka8")),
    ] {
        let why = proved_with(&position(fen), &options);
        let reason = why.mistakes.iter().find(|mistake| mistake.san == san).and_then(|mistake| mistake.reason.as_ref());
        let found = reason.map(|reason| (reason.kind, reason.reply.as_ref().map(|reply| &reply.san[..])));
        assert_eq!(found, Some((kind, reply)), "{fen}: {why:?}");
    }
}

#[test]
fn says_nothing_that_it_had_no_time_to_prove() {
    let (mut explainer, mut prover) =
        (Explainer::new(&position(FINE_70), &ExplainOptions::default()), Prover::new(TableFiles::default()));
    while explainer.step(&mut prover, &|| true).unwrap() {}
    let why = explainer.explanation();
    assert_eq!((why.category, why.incomplete, why.stopped), (Category::Unknown, true, Some(Stopped::Time)));
    assert!(why.corresponding.is_empty() && why.key_squares.white.is_empty() && why.zones.white.win.is_empty());
}

#[test]
fn proofs_and_tables_agree_with_single_probes() {
    let mut options = ExplainOptions::default();
    options.thorough = true;
    for name in ["KPvK", "KPvKP", "KRvKP"] {
        let tables = files_with_moves(ending(name), &[Metric::Wdl, Metric::Dtz]);
        let mut prober = Prober::over(&tables);
        for start in sample(ending(name), 3, 1) {
            let mut explainer = Explainer::new(&start, &options);
            explainer.look_up(&mut prober).unwrap();
            let why = explainer.explanation();
            assert!(!why.incomplete);
            assert_eq!(&proved_with(&start, &options), why);

            let mut for_white = |white: Square, black: Square, turn: Color| {
                let mut placed = Setup { turn, ep_square: None, ..setup(&start) };
                start.board().kings().into_iter().for_each(|king| placed.board.discard_piece_at(king));
                if placed.board.occupied().contains(white) || placed.board.occupied().contains(black) {
                    return None;
                }
                placed.board.set_piece_at(white, Color::White.king());
                placed.board.set_piece_at(black, Color::Black.king());
                let probing = ProbeOptions { metrics: Vec::new(), ..ProbeOptions::default() };
                let result = verdict(&mut prober, &legal(placed)?, &probing).unwrap().category;
                Some(turn.fold_wb(result, -result))
            };
            let mut zugzwangs = Vec::new();
            for (white, black) in Square::ALL.into_iter().flat_map(|white| Square::ALL.map(|black| (white, black))) {
                if let [Some(moving), Some(waiting)] =
                    [Color::White, Color::Black].map(|turn| for_white(white, black, turn))
                {
                    zugzwangs.extend((moving < waiting).then(|| (white.to_string(), black.to_string())));
                }
            }
            assert_eq!(why.corresponding, zugzwangs, "{}", why.fen);
            let black = start.board().king_of(Color::Black).unwrap();
            let wins =
                Square::ALL.into_iter().filter(|&white| for_white(white, black, start.turn()) == Some(Category::Win));
            assert_eq!(why.zones.white.win, wins.map(|square| square.to_string()).collect::<Vec<_>>(), "{}", why.fen);
            for square in why.key_squares.white.iter().map(|name| name.parse().unwrap()) {
                assert!(
                    Color::ALL
                        .into_iter()
                        .all(|turn| for_white(square, black, turn).is_none_or(|result| result == Category::Win))
                );
            }
        }
    }
}
