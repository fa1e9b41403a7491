//! Marking the moves that changed a game's result.

use crate::files_for;
use endgame_tablebase::analysis::{Review, ReviewOptions};
use endgame_tablebase::answer::{Category, Side};
use endgame_tablebase::notation::Pgn;
use endgame_tablebase::{ErrorCode, PAGE_BYTES, Prober};

/// White gives up the win, and Black hands it back.
const GAME: &str = r#"[White "A"]
[Black "B"]
[SetUp "1"]
[FEN "4k3/8/4K3/4P3/8/8/8/8 w - - 0 60"]

60. Kd5 $6 {hurried} (60. Kf6) 60... Kd8 61. Kd6 Ke8 62. Ke6 Kd8 63. Kf7 1-0
"#;

/// It has only the tables that `needs` named, so this also shows that the list is enough.
fn review(text: &str, options: &ReviewOptions) -> Review {
    let pgn = Pgn::new(text).unwrap();
    pgn.annotate(0, &mut Prober::over(&crate::only(&pgn.needs(options))), options).unwrap()
}

fn changes(review: &Review) -> Vec<(&str, Category, Category)> {
    review.mistakes.iter().map(|mistake| (mistake.r#move.as_deref().unwrap(), mistake.before, mistake.after)).collect()
}

#[test]
fn marks_each_move_that_changed_the_result() {
    let review = review(GAME, &ReviewOptions::default());
    assert_eq!(
        changes(&review),
        [("60. Kd5", Category::Win, Category::Draw), ("60... Kd8", Category::Draw, Category::Loss)]
    );
    assert_eq!(review.mistakes.iter().map(|mistake| mistake.side).collect::<Vec<_>>(), [Side::White, Side::Black]);
    assert!(["Kd6", "Kf6"].contains(&review.mistakes[0].best.as_ref().unwrap().san.as_str()));
    assert!(["Kd7", "Ke7"].contains(&review.mistakes[1].best.as_ref().unwrap().san.as_str()));

    let mut graph = [Category::Win; 8];
    graph[1] = Category::Draw;
    assert_eq!(review.positions.iter().map(|position| position.result).collect::<Vec<_>>(), graph);
    assert_eq!(review.positions[2].r#move.as_deref(), Some("60... Kd8"));
}

#[test]
fn the_export_keeps_the_original_and_is_not_marked_twice() {
    let first = review(GAME, &ReviewOptions::default());
    let [white, black] = [0, 1].map(|i| &first.mistakes[i].best.as_ref().unwrap().san);
    let moves = format!(
        "60. Kd5 $2 {{ The author marked this move \"?!\". }} {{hurried}} \
         {{ Turns a win into a draw. {white} wins. }} (60. {white}) (60. Kf6) 60... Kd8 $2 \
         {{ Turns a draw into a loss. {black} draws. }} (60... {black}) 61. Kd6 Ke8 62. Ke6 Kd8 63. Kf7 1-0"
    );
    let (tags, written) = first.pgn.split_once("\n\n").unwrap();
    assert_eq!(tags, GAME.split_once("\n\n").unwrap().0);
    assert_eq!(written.trim_end().replace('\n', " "), moves);
    assert_eq!(review(&first.pgn, &ReviewOptions::default()), first);
}

#[test]
fn uses_the_real_clock() {
    let game = |clock: u32| format!("[FEN \"k7/8/1K6/8/8/8/8/7R w - - {clock} 90\"] 90. Rh2 Kb8 91. Rh8#");
    assert_eq!(changes(&review(&game(97), &ReviewOptions::default())), []);
    let late = review(&game(98), &ReviewOptions::default());
    assert_eq!(changes(&late), [("90. Rh2", Category::Win, Category::CursedWin)]);
    assert_eq!(late.mistakes[0].best.as_ref().unwrap().san, "Rh8#");
    assert_eq!(changes(&review(&game(98), &ReviewOptions { rule50: Some(false), men: None })), []);
}

#[test]
fn starts_at_the_first_covered_position_and_sees_underpromotion() {
    let game = "[FEN \"8/k1P5/8/1K6/n7/8/8/8 w\"] 1. Kxa4 Ka6 2. Kb4 Ka7 3. Kb5 Kb7 *
                [FEN \"8/k1P5/2K5/8/8/8/8/8 w\"] 1. c8=Q *";
    let options = ReviewOptions { men: Some(3), ..ReviewOptions::default() };
    assert_eq!(review(game, &options).positions[0].ply, 1);
    let stalemate = review(game.lines().last().unwrap(), &options);
    assert_eq!(changes(&stalemate), [("1. c8=Q", Category::Win, Category::Draw)]);
    assert_eq!(stalemate.mistakes[0].best.as_ref().unwrap().san, "c8=R");
}

#[test]
fn a_game_is_reviewed_in_a_few_rounds_of_pages() {
    let (pgn, options) = (Pgn::new(GAME).unwrap(), ReviewOptions::default());
    let stored = files_for(&pgn.needs(&options));
    let (mut prober, mut rounds) = (Prober::default(), 0);
    let paged = loop {
        match pgn.annotate(0, &mut prober, &options) {
            Ok(review) => break review,
            Err(error) => assert_eq!(error.code, ErrorCode::Lacking),
        }
        for want in prober.take_wants() {
            let file = stored.file(want.table).unwrap();
            prober.supply(want, file.chunks(PAGE_BYTES).nth(want.page as usize).unwrap().to_vec());
        }
        rounds += 1;
        assert!(rounds < 8);
    };
    assert_eq!(paged, review(GAME, &options));
}

const KEY_SQUARES: &str = "[FEN \"8/8/4k3/8/4K3/8/4P3/8 w - - 0 1\"]\n";

#[test]
fn an_odd_token_does_not_cost_the_moves_before_it() {
    for (rest, is_error) in
        [("3. -- Ke7", false), ("3. Ke9 Ke7", true), ("3. Ka1", true), ("(2... Kc6", true), ("{open", true)]
    {
        let first = review(&format!("{KEY_SQUARES}1. Kd4 Kd6 2. e4 Ke6 {rest}"), &ReviewOptions::default());
        assert_eq!(
            (changes(&first), first.error.is_some()),
            (vec![("2. e4", Category::Win, Category::Draw)], is_error)
        );
        assert!(first.pgn.contains("2. e4 $2") && first.pgn.replace('\n', " ").contains(rest), "{}", first.pgn);
        assert_eq!(changes(&review(&first.pgn, &ReviewOptions::default())), changes(&first));
    }
}

#[test]
fn every_variant_with_the_same_rules_is_reviewed() {
    for variant in [
        "Regular",
        "Standard Chess",
        "From Position",
        "orthodox",
        "Blindfold",
        "No Castling",
        "Chess960",
        "Fischer Random",
    ] {
        let game = format!("[Variant \"{variant}\"]\n{KEY_SQUARES}1. Kd4 Kd6 2. e4 *");
        assert_eq!(review(&game, &ReviewOptions::default()).mistakes.len(), 1, "{variant}");
    }
    let shuffled = "[Variant \"Chess960\"][FEN \"8/8/8/8/8/8/k7/5K1R w K - 0 1\"] 1. O-O Kb2 2. Rb1+ *";
    let shuffled = review(shuffled, &ReviewOptions::default());
    assert_eq!((shuffled.positions[0].ply, changes(&shuffled)), (1, vec![("2. Rb1+", Category::Win, Category::Draw)]));
}

#[test]
fn marks_the_move_that_lets_a_win_be_drawn_by_repetition() {
    let moves = "[FEN \"8/8/4k3/8/8/8/8/Q3K3 w\"] 1. Qa2+ Kf6 2. Qa1+ Ke6 3. Qa2+ Kf6 4. Qa1+";
    for end in ["Ke6 1/2-1/2", "1/2-1/2", "Ke6 *", "Ke6 5. Qa2+ Kf6 6. Qa1+ 1/2-1/2"] {
        let drawn = review(&format!("{moves} {end}"), &ReviewOptions::default());
        assert_eq!(changes(&drawn), [("4. Qa1+", Category::Win, Category::Draw)], "{end}");
        assert!(drawn.pgn.contains("threefold repetition") && drawn.mistakes[0].best.as_ref().unwrap().san != "Qa1+");
    }
    // Nobody claimed the draw.
    for end in ["Ke6 5. Qd4 1-0", "Ke6 1-0", "Kf5 1/2-1/2"] {
        assert_eq!(changes(&review(&format!("{moves} {end}"), &ReviewOptions::default())), [], "{end}");
    }
}
