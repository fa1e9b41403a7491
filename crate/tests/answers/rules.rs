use endgame_tablebase::answer::{GameOver, LegalMove, Side, describe};
use endgame_tablebase::notation::{MoveProblem, read_move};
use shakmaty::{Chess, Position};

use crate::support::position;

#[test]
fn a_description_has_all_that_a_board_needs() {
    let described = describe(&position("4k3/8/8/8/8/8/8/4K2R w KQ - 3 9"));
    assert_eq!(described.key, "4k3/8/8/8/8/8/8/4K2R w K -");
    assert_eq!((described.turn, described.halfmoves, described.fullmoves, described.men), (Side::White, 3, 9, 3));
    assert_eq!((described.ending.as_deref(), described.uncovered, described.over), (Some("KRvK-K"), None, None));
    assert_eq!(described.moves.len(), 15);
    let castles = LegalMove { uci: "e1g1".into(), san: "O-O".into(), fen: "4k3/8/8/8/8/8/8/5RK1 b - - 4 9".into() };
    assert!(described.moves.contains(&castles));

    let opening = describe(&Chess::default());
    assert!(opening.ending.is_none() && opening.uncovered.is_some());
}

#[test]
fn the_end_of_a_game_is_named() {
    for (fen, over, has_moves) in [
        ("1R4k1/8/6K1/8/8/8/8/8 b - - 100 80", GameOver::Checkmate, false),
        ("k7/P7/K7/8/8/8/8/8 b", GameOver::Stalemate, false),
        ("k7/8/K7/8/8/8/8/6N1 b", GameOver::InsufficientMaterial, true),
        ("k7/8/K7/8/8/8/8/6R1 b - - 100 80", GameOver::FiftyMoves, true),
    ] {
        let described = describe(&position(fen));
        assert_eq!((described.over, !described.moves.is_empty()), (Some(over), has_moves), "{fen}");
    }
}

#[test]
fn moves_are_read_as_people_type_them() {
    use MoveProblem::*;
    let position = position("2n3k1/1P6/8/3pP3/2p5/1P1B4/R7/4K2R w K d6 0 1");
    for (typed, expected) in [
        ("Ra3", Ok("a2a3")),
        (" 12. ra3!? ", Ok("a2a3")),
        ("♖a3", Ok("a2a3")),
        ("A2-A3", Ok("a2a3")),
        ("Ra2a3", Ok("a2a3")),
        ("Rah2", Ok("a2h2")),
        ("R1h2", Ok("h1h2")),
        ("0-0", Ok("e1g1")),
        ("o-o+", Ok("e1g1")),
        ("e1h1", Ok("e1g1")),
        ("Kg1", Ok("e1g1")),
        ("exd6 e.p.", Ok("e5d6")),
        ("b8Q", Ok("b7b8q")),
        ("bxc8=n", Ok("b7c8n")),
        ("b7b8b", Ok("b7b8b")),
        ("bxc4", Ok("b3c4")),
        ("Bxc4", Ok("d3c4")),
        ("be4", Ok("d3e4")),
        ("B4", Ok("b3b4")),
        ("b8", Err(NeedsPromotion)),
        ("Rh2", Err(Ambiguous)),
        ("O-O-O", Err(Illegal)),
        ("a3", Err(Illegal)),
        ("Ra3=Q", Err(Illegal)),
        ("", Err(Unreadable)),
        ("resign", Err(Unreadable)),
        ("Лa3", Err(Unreadable)),
    ] {
        let read = read_move(&position, typed).map(|play| LegalMove::new(&position, play).uci);
        assert_eq!(read, expected.map(String::from), "{typed}");
    }
}

#[test]
fn every_legal_move_is_read_back_from_its_san_and_its_uci() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..20 {
        let mut position = Chess::default();
        for _ in 0..200 {
            let moves = position.legal_moves();
            for &play in &moves {
                let LegalMove { uci, san, .. } = LegalMove::new(&position, play);
                assert_eq!((read_move(&position, &uci), read_move(&position, &san)), (Ok(play), Ok(play)), "{san}");
            }
            let Some(&play) = rng.choice(&moves) else { break };
            position.play_unchecked(play);
        }
    }
}
