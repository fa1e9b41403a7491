//! Reading and writing PGN. The games here never reach the tables.

use endgame_tablebase::analysis::{Review, ReviewOptions};
use endgame_tablebase::notation::Pgn;
use endgame_tablebase::notation::WarningCode;
use endgame_tablebase::{ErrorCode, Prober};
use proptest::prelude::*;

const CLEAN: &str = "[White \"Réti, R\"]\n[Black \"Šulc\"]\n\n1. e4 d5 2. exd5 c6 3. dxc6 Nf6 4. cxb7 e6 \
                     5. bxa8=Q Bb4 6. Nf3 O-O 1-0\n\n";

fn read(text: impl AsRef<str>) -> Vec<Review> {
    let pgn = Pgn::new(text.as_ref()).unwrap();
    let options = ReviewOptions { men: Some(0), ..ReviewOptions::default() };
    (0..pgn.len()).map(|index| pgn.annotate(index, &mut Prober::default(), &options).unwrap()).collect()
}

fn export(text: impl AsRef<str>) -> String {
    read(text).into_iter().map(|game| game.pgn).collect()
}

fn refusal(text: impl AsRef<str>) -> String {
    let error = Pgn::new(text.as_ref()).err().unwrap();
    assert_eq!(error.code, ErrorCode::InvalidPgn);
    error.message
}

#[test]
fn line_ends_and_marks_give_the_same_game() {
    let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    for text in [CLEAN, &CLEAN.replace('\n', "\r"), &marked] {
        assert_eq!(export(text), CLEAN);
    }
    assert_eq!(export([&marked, CLEAN, &marked, "\x1a"].concat()), CLEAN.repeat(3));
}

#[test]
fn every_spelling_gives_the_same_game() {
    for (standard, other) in [
        ("O-O", "0-0"),
        ("O-O", "0–0"),
        ("O-O", "o-o"),
        ("bxa8=Q", "bxa8Q"),
        ("bxa8=Q", "ba8q"),
        ("bxa8=Q", "b7xa8=Q"),
        ("Nf3", "Ng1-f3"),
        ("Nf3", "g1f3"),
        ("Nf3", "♘f3"),
        ("Nf3", "Sf3"),
        ("1. e4 d5 2. exd5", "1.e4 1...d5 2.e:d5"),
        ("1. e4 d5 2. exd5", "1 e4 1. … d5\n\n2\u{a0}exd5"),
        ("1. e4 d5 2. exd5", "1) e4 d5\n2) exd5"),
        ("1-0", "1–0"),
        ("]\n[", "]["),
        ("\"]\n", "\" ]\n\n"),
        ("1-0", "1 - 0"),
        ("1-0", "1:0."),
        ("bxa8=Q", "bxa8(Q)"),
        ("bxa8=Q", "bxa8=(Q)"),
        ("bxa8=Q", "bxa8 (Q)"),
        ("bxa8=Q", "bxa8 = Q"),
        ("bxa8=Q", "bxa8 Q"),
        ("bxa8=Q", "bxa8/Q"),
        ("bxa8=Q", "bxa8=♕"),
        ("Nf3", "nf3,"),
        ("6. Nf3 O-O", "6.Nf3 6...0-0"),
        ("Réti, R", "Réti,\nR"),
        ("[Black \"Šulc\"]", "[Black\n„Šulc“\n]"),
    ] {
        assert_eq!(export(CLEAN.replace(standard, other)), CLEAN, "{other}");
    }
    assert_eq!(export("1. e4 a6 2. e5 d5 3. exd6 e.p. *"), "1. e4 a6 2. e5 d5 3. exd6 *\n\n");
}

#[test]
fn text_outside_the_games_stays_where_it_stood() {
    let open = "[White \"A\"]\n\n1. e4 e5";
    for text in [
        "My games {2024; all of them\n1. Introduction\n[draft]",
        "{ From a forum } [pgn]",
        "--------",
        "* * *",
        "=====\nRound 2 (away): she won 1-0 in the end!\n=====",
        "* bring boards\n* and clocks",
        "Nf3 was what I had prepared.",
        "2 more to come",
        "Note a4",
        "[see \"My System\" on this]",
        "1. e4 is the move that we study today",
        "8/8/4k3/8/4K3/8/4P3/8 w - - 0 1",
    ] {
        let expected = format!("{text}\n\n{CLEAN}{text}\n\n{CLEAN}{text}\n\n");
        assert_eq!(export(&expected), expected);
        assert_eq!(read(&expected).len(), 2, "{text}");
        // A comment or a bracket that follows a game without a result is part of that game.
        if !text.starts_with(['{', '[']) {
            let written = format!("{open} *\n\n{text}\n\n{CLEAN}");
            assert_eq!(export(format!("{open}\n\n{text}\n\n{CLEAN}")), written);
        }
    }
    assert_eq!(export("1. e4 e5\n-----\n1. d4"), "1. e4 e5 *\n\n-----\n\n1. d4 *\n\n");
}

#[test]
fn text_among_the_tags_and_moves_is_kept() {
    let tags = "[White \"A\"]\nfrom the club's book\n[Board 3]\n[Site \"unclosed\n[Black \"B\"]\n\n*\n\n";
    assert_eq!(export(tags), tags);
    for (moves, written) in [
        ("1. e4 e5 (=) 2. Nf3", "1. e4 e5 { Draw offered (=) } 2. Nf3"),
        ("1. e4(=) e5 (0:12) (D)", "1. e4 { Draw offered (=) } 1... e5 { (0:12) } { (D) }"),
        ("1. e4+/- e5⩲ 2. Nf3N Nc6!?∞ 3. d4→", "1. e4 $16 e5 $14 2. Nf3 $146 Nc6 $5 $13 3. d4 { → }"),
        ("1. e4‼ e5 ⁈", "1. e4 $3 e5 $6"),
        ("1. e4 [1. d4\nd5] e5", "1. e4 { [1. d4\nd5] } 1... e5"),
        ("1. e4 f5 2. Qh5+= g6 3. Qf3+=", "1. e4 f5 2. Qh5+ $10 g6 3. Qf3 $14"),
        ("1. e4 Diagram e5 2. Nf3", "1. e4 { Diagram } 1... e5 2. Nf3"),
        ("1. e4 Diagram e5 Time 2. Nf3", "1. e4 { Diagram } 1... e5 { Time } 2. Nf3"),
        ("1. e4 e5\nWhy? White can try d4\n2. Nf3", "1. e4 e5 { Why? White can try d4 } 2. Nf3"),
        ("1. e4 e5 better is 5. d4 here 2. Nf3", "1. e4 e5 { better is 5. d4 here } 2. Nf3"),
        ("1. e4 0.25 e5 2. resigns", "1. e4 { 0.25 } 1... e5 { 2. resigns }"),
        ("1. e4 e5 (or else 1... c5)", "1. e4 e5 ({ or else } 1... c5)"),
        ("1. e4 {the set \\{d4\\} matters} e5", "1. e4 {the set \\{d4\\} matters} 1... e5"),
        ("1. e4 {a {b} c {d} e} e5 {f}", "1. e4 {a {b} c {d} e} 1... e5 {f}"),
        ("1. e4 {a :-} smile} e5 {C:\\} 2. d4 {{}", "1. e4 {a :-} smile} 1... e5 {C:\\} 2. d4 {{}"),
        ("1. e4\n%escaped\ne5", "1. e4\n%escaped\n1... e5"),
        ("1. e4 Z0 2. d4 0000", "1. e4 -- 2. d4 --"),
    ] {
        let [moves, written] = [moves, written].map(|moves| format!("[White \"A\"]\n\n{moves} *\n\n"));
        assert_eq!((export(&moves), export(&written)), (written.clone(), written));
        assert_eq!(read(&moves)[0].error, None);
    }
}

#[test]
fn the_result_and_its_tag_agree_or_there_is_a_warning() {
    let game = |tag: &str, end: &str| format!("[Result \"{tag}\"]\n\n1. e4 {end}\n\n");
    assert_eq!([export(game("0-1", "*")), export(game("*", "0-1"))], [game("0-1", "0-1"), game("0-1", "0-1")]);
    assert_eq!(export(game("1-0", "0-1")), game("1-0", "0-1"));

    let warnings =
        |text: &str| Pgn::new(text).unwrap().warnings().iter().map(|warning| warning.code).collect::<Vec<_>>();
    assert_eq!(warnings(CLEAN), []);
    assert_eq!(warnings(&game("1-0", "0-1")), [WarningCode::Result]);
    assert_eq!(warnings("1. e4 (1. d4 --) *\0\0"), []);
    assert_eq!(warnings("1\0.\0 \0e\x004\0 \0*\0"), [WarningCode::Encoding]);
    assert_eq!(warnings("1. e4 -- *"), [WarningCode::NullMove]);
}

#[test]
fn tags_and_results_may_be_missing() {
    assert_eq!(export("e4 e5 Nf3"), "1. e4 e5 2. Nf3 *\n\n");
    assert_eq!(export("{Start} 1. e4\n\n1. d4 1/2-1/2 1. c4"), "{Start} 1. e4 *\n\n1. d4 1/2-1/2\n\n1. c4 *\n\n");
    assert_eq!(
        export("[Result \"0-1\"]\n1. e4\n[Result \"?\"]"),
        "[Result \"0-1\"]\n\n1. e4 0-1\n\n[Result \"?\"]\n\n*\n\n"
    );
}

#[test]
fn a_fen_tag_needs_no_setup_tag() {
    let tags = "[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/4P3/4K3 b - - 0 1\"]\n\n";
    let game = format!("{tags}1... Kd7 2. e4 *\n\n");
    assert_eq!(export(&game), game);
    assert_eq!(export(game.replace("[SetUp \"1\"]\n", "")), game);
    for line in ["", "FEN: "].map(|label| format!("{label}4k3/8/8/8/8/8/4P3/4K3 b - - 0 1\n")) {
        assert_eq!(export(format!("{line}1... Kd7 2. e4\n{line}\n1. ... Kd7 2. e4")), game.repeat(2));
    }
}

#[test]
fn a_fen_outside_a_proper_tag_is_never_passed_over() {
    let fen = "8/8/4k3/8/4K3/8/4P3/8 w - - 0 1";
    assert_eq!(export(format!("{fen} 1.Kd4 Kd6 *")), export(format!("{fen}\n1. Kd4 Kd6 *")));
    assert_eq!(read(format!("{fen} 1.Kd4 Kd6 *"))[0].error, None);
    let file = |open: &str, close: &str| format!("[White {open}A{close}]\n[FEN {open}{fen}{close}]\n\n1. e3 *\n\n");
    for quote in ["", "'"] {
        assert_eq!(export(file(quote, quote)), export(file("\"", "\"")));
    }
    let [game] = &read(file("", "\""))[..] else { panic!("one game") };
    assert!(game.error.as_ref().unwrap().message.contains("lacks a quote"));
}

#[test]
fn comments_signs_and_variations_are_kept() {
    let game = "1.e4!? {[%clk 0:03:00]} e5 $14 (1...c5 2.Nf3 (2.c3 -- +-) {open\n\ngame}) 2.Nf3 ; a } b\nNc6 * {end}";
    let written = "1. e4 $5 {[%clk 0:03:00]} 1... e5 $14 (1... c5 2. Nf3 (2. c3 -- $18)\n{open\n\ngame}) 2. Nf3 ; a } b\n\
                   2... Nc6 {end} *\n\n";
    assert_eq!(export(game), written);
    assert_eq!(export("1. e4 () e5 *"), "1. e4 1... e5 *\n\n");
}

#[test]
fn names_and_comments_stay_text() {
    let game = r#"[White "<b>Bob "Rook" O'Neil</b>"] [Black "a\"] [FEN \"x"] [Site "C:\"]
1. e4 {see
[Event "other"]
1. d4 1-0 ( } e5 *"#;
    for reviews in [read(game), read(export(game))] {
        let [review] = &reviews[..] else { panic!("{reviews:?}") };
        let values: Vec<&str> = review.tags.iter().map(|tag| tag.value.as_str()).collect();
        assert_eq!(values, [r#"<b>Bob "Rook" O'Neil</b>"#, r#"a"] [FEN "x"#, r"C:\"]);
        assert_eq!(review.error, None);
        assert!(review.pgn.ends_with("{see\n[Event \"other\"]\n1. d4 1-0 ( } 1... e5 *\n\n"), "{}", review.pgn);
    }
}

#[test]
fn a_broken_game_is_reported_and_the_others_go_on() {
    let nested = format!("1. e4 {}{} *", "(1. d4 ".repeat(Pgn::MAX_NESTING + 1), ")".repeat(Pgn::MAX_NESTING + 1));
    let long = format!("1. e4 {{{}}} *", "a".repeat(Pgn::MAX_GAME_BYTES));
    for (broken, at, reason) in [
        ("1. e4 e5 2. Ke3 Nf6 *", Some("2. Ke3"), "not a legal move"),
        ("1. e4 e5 2. Nxf3 *", Some("2. Nxf3"), "not a legal move"),
        ("1. e4 Zz9 2. d4 *", Some("1... Zz9"), "cannot be read"),
        ("1. d4 d5 2. Nf3 e6 3. Nd2 *", Some("3. Nd2"), "more than one move"),
        ("1. e4 e5 2. P-Q4 d5 *", Some("2. P-Q4"), "cannot be read"),
        ("1. e4 P-K4 2. d4 *", Some("1... P-K4"), "cannot be read"),
        ("1. e4 d5 2. d5 *", Some("2. d5"), "not a legal move"),
        ("[FEN \"8/1P6/4k3/8/4K3/8/8/8 w\"]\n1. b8 *", Some("1. b8"), "what the pawn promotes to"),
        ("1. e4 {never closed 1-0", Some("1. e4"), "comment is never closed"),
        ("1. e4 e5 (1... c5 1-0", Some("1... e5"), "variation is never closed"),
        ("1. e4 ) e5 *", Some("1. e4"), "closes no variation"),
        (&nested, Some("1. e4"), "nested more than 100 deep"),
        (&long, None, "longer than 1 MiB"),
        ("[Variant \"Atomic\"]\n1. e4 *", None, "Atomic"),
        ("[FEN \"8/8/8 w\"]\n1. e4 *", None, "FEN tag"),
        ("[FEN \"4k3/8/8/8/8/8/4P3/4K3 w\n1. e4 *", None, "lacks a quote"),
    ] {
        let good = "[Event \"good\"]\n\n1. d4 {fine} *\n\n";
        let file = format!("{good}[Event \"bad\"]\n{broken}\n\n{good}");
        let games = read(&file);
        let [first, second, third] = &games[..] else { panic!("{} games with {reason}", games.len()) };
        let error = second.error.as_ref().unwrap();
        assert!(error.message.starts_with("Game 2: ") && error.message.contains(reason), "{}", error.message);
        assert_eq!(error.r#move.as_deref(), at);
        assert_eq!([&first.pgn, &third.pgn], [good, good]);
        assert_eq!(read(export(&file)).last().map(|game| (game.number, game.pgn.as_str())), Some((3, good)));
    }
}

#[test]
fn a_file_past_a_limit_or_with_no_game_is_refused() {
    assert!(refusal("").contains("No game"));
    assert!(refusal("<html><body>404, not found</body></html>").contains("No game"));
    assert!(refusal(" ".repeat(Pgn::MAX_CHARACTERS + 1)).contains("64 MiB"));
    assert!(refusal("1. e4 *\n".repeat(Pgn::MAX_GAMES + 1)).contains("200000 games"));
}

#[test]
fn start_positions_make_a_list_of_exercises() {
    let file = "[White \"Lucena\"][Black \"?\"][FEN \"1K1k4/1P6/8/8/8/8/r7/2R5 w\"] 1. Zz9 *
                [FEN \"4k3/pp6/8/8/8/8/7r/R3K2R w - - 3 9\"] 9. Rxh2 b6 10. Rxa7 *
                [Event \"Opening\"] 1. e4 *";
    let list = Pgn::new(file).unwrap().start_positions();
    let found: Vec<_> = list.iter().map(|start| (start.title.as_str(), start.fen.as_deref())).collect();
    let fens = ["1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1", "4k3/pp6/8/8/8/8/7r/R3K2R w - - 3 9"];
    assert_eq!(found, [("Lucena", Some(fens[0])), ("Game 2", Some(fens[1])), ("Opening", None)]);
    assert_eq!(list[2].error.as_ref().unwrap().message, "Game 3: it never comes down to five men.");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Whatever is spliced into a game, reading does not panic, and a game that was read is written so that it reads the same.
    #[test]
    fn damage_never_panics(at in 0..CLEAN.len(), damage in r#"[\[\]{}()"\\;%$!?*\n .01ePZO=…½♙é-]{0,8}"#) {
        let file = [&CLEAN.as_bytes()[..at], damage.as_bytes(), &CLEAN.as_bytes()[at..]].concat();
        let file = String::from_utf8_lossy(&file);
        if Pgn::new(&file).is_ok() {
            for game in read(&file).into_iter().filter(|game| game.error.is_none() && !game.tags.is_empty()) {
                let again = read(&game.pgn);
                prop_assert_eq!((again.len(), &again[0].tags, &again[0].error), (1, &game.tags, &None));
            }
        }
    }
}
