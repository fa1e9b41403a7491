use endgame_tablebase::answer::{BestMoveOptions, Category, MoveAnswer, Style, best_move};
use endgame_tablebase::notation::write_fen;
use endgame_tablebase::{ErrorCode, Metric};

use crate::support::{Tables, ending, position, with_clock, with_metrics};

fn choose(tables: &mut Tables, fen: &str, style: Style, history: &[&str], seed: u64) -> MoveAnswer {
    let history = history.iter().map(ToString::to_string).collect();
    let options = BestMoveOptions { style, history, seed, metrics: vec![Metric::Dtz], ..BestMoveOptions::default() };
    best_move(tables, &position(fen), &options).unwrap().unwrap()
}

#[test]
fn no_style_gives_up_any_of_the_result() {
    let (mut tables, mut rng) = (Tables::default(), fastrand::Rng::with_seed(4));
    for name in ["KPvK", "KRvKN", "KRvKB"].repeat(25) {
        let fen = write_fen(&with_clock(&ending(name).random_position(&mut rng), rng.u32(..100)));
        let answer = tables.probe(&fen, &with_metrics(&[Metric::Dtz]));
        let Some(first) = answer.moves.first() else { continue };
        for style in [Style::Perfect, Style::Testing] {
            let chosen = choose(&mut tables, &fen, style, &[], rng.u64(..));
            assert!(chosen.outcome == first.outcome && answer.moves.contains(&chosen), "{fen}");
        }
        // Where DTZ is named as the distance to play for, judgement has no say.
        let mut by_dtz = |style| {
            let (metrics, order) = (vec![Metric::Dtz], Some(Metric::Dtz));
            let options = BestMoveOptions { style, metrics, order, ..BestMoveOptions::default() };
            best_move(&mut tables, &position(&fen), &options).unwrap().unwrap()
        };
        assert_eq!(&by_dtz(Style::Perfect), first);
        assert!(!first.outcome.is_winning() || by_dtz(Style::Testing).score == first.score, "{fen}");
    }
}

#[test]
fn with_dtz_alone_the_winner_gives_no_piece_away() {
    let (mut tables, mut rng, mut gifts_by_dtz) = (Tables::default(), fastrand::Rng::with_seed(5), 0);
    let gives_away = |fen: &str| !shakmaty::Position::capture_moves(&position(fen)).is_empty();
    for _ in 0..100 {
        let fen = write_fen(&ending("KQRvK").random_position(&mut rng));
        let answer = tables.probe(&fen, &with_metrics(&[Metric::Dtz]));
        if answer.verdict.category == Category::Win {
            gifts_by_dtz += usize::from(gives_away(&answer.moves[0].fen));
            assert!(!gives_away(&choose(&mut tables, &fen, Style::Perfect, &[], 0).fen), "{fen}");
        }
    }
    assert!(gifts_by_dtz > 0);
}

#[test]
fn testing_keeps_the_men_on_and_varies_by_seed() {
    let mut tables = Tables::default();
    let mut chosen =
        |fen| (0..12).map(|seed| choose(&mut tables, fen, Style::Testing, &[], seed).san).collect::<Vec<_>>();
    assert!(!chosen("3k4/3r4/8/8/8/8/3R4/3K4 w").contains(&"Rxd7+".into()));

    let fen = "8/8/3bk3/8/8/8/8/R3K3 w";
    let moves = chosen(fen);
    assert!(moves.iter().any(|san| *san != moves[0]), "{moves:?}");
    assert_eq!(chosen(fen), moves);
}

#[test]
fn testing_keeps_its_pawn_and_leaves_a_way_to_go_wrong() {
    let mut tables = Tables::default();
    for seed in 0..5 {
        let chosen = choose(&mut tables, "8/2k5/8/2KP4/8/8/8/8 w", Style::Testing, &[], seed);
        let replies = tables.answer(&chosen.fen).moves;
        assert!(replies[0].outcome == Category::Draw && replies.iter().any(|reply| reply.rank == Some(0)));
        assert!(replies.iter().all(|reply| !reply.conversion), "{}", chosen.san);
    }
}

#[test]
fn the_side_that_presses_or_wins_avoids_repetition() {
    let mut tables = Tables::default();
    for (fen, style) in [
        ("8/8/3bk3/8/8/8/8/R3K3 w", Style::Testing),
        ("8/8/8/4k3/8/8/8/KR6 w", Style::Testing),
        ("8/8/8/4k3/8/8/8/KR6 w", Style::Perfect),
    ] {
        let first = choose(&mut tables, fen, style, &[], 1);
        let second = choose(&mut tables, fen, style, &[&first.fen, &first.fen], 1);
        assert!(second.uci != first.uci && second.outcome == first.outcome, "{fen}");
    }
}

#[test]
fn a_lost_game_is_saved_by_repetition_when_it_can_be() {
    let mut tables = Tables::default();
    let fen = "8/8/8/4k3/8/8/8/KR6 b";
    let worst = tables.answer(fen).moves.pop().unwrap();
    assert_eq!(choose(&mut tables, fen, Style::Testing, &[&worst.fen, &worst.fen], 0).uci, worst.uci);
}

#[test]
fn there_is_no_move_after_mate_and_a_bad_history_is_refused() {
    let mated = position("1R4k1/8/6K1/8/8/8/8/8 b");
    assert_eq!(best_move(&mut Tables::default(), &mated, &BestMoveOptions::default()), Ok(None));
    let options = BestMoveOptions { history: vec!["e2e4".into()], ..BestMoveOptions::default() };
    assert_eq!(best_move(&mut Tables::default(), &mated, &options).unwrap_err().code, ErrorCode::InvalidFen);
}
