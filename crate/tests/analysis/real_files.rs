//! Games as clubs, servers and electronic boards write them.

use endgame_tablebase::analysis::{Dossier, Review, ReviewOptions};
use endgame_tablebase::notation::Pgn;
use endgame_tablebase::{Ending, Metric, Prober};

use crate::files_for;

const PAWN: &str = "[FEN \"8/8/4k3/8/4K3/8/4P3/8 w - - 0 1\"]\n\n";

fn review(text: &str) -> Review {
    let metrics = [Metric::Wdl, Metric::Dtz, Metric::Dtm];
    let tables = Ending::all(3).into_iter().flat_map(|ending| metrics.map(|metric| ending.table(metric)));
    let (tables, pgn) = (files_for(&tables.collect::<Vec<_>>()), Pgn::new(text).unwrap());
    let options = ReviewOptions { men: Some(3), rule50: None };
    pgn.game(0).unwrap().review(&mut Prober::over(&tables), &options, Some(&Dossier::default())).unwrap().0
}

fn mistakes(text: &str) -> Vec<String> {
    let found = review(text);
    assert_eq!(found.error, None, "{text}");
    found.mistakes.into_iter().map(|mistake| mistake.r#move.unwrap_or(mistake.text)).collect()
}

/// The moves of all lines in SAN, or the error.
fn moves(text: &str) -> String {
    let tree = Pgn::new(text).unwrap().trees(None).unwrap().remove(0);
    tree.error
        .map_or(tree.moves.iter().map(|played| &played.san[..]).collect::<Vec<_>>().join(" "), |error| error.message)
}

#[test]
fn reads_the_letters_of_each_language() {
    let english = "1. Nf3 e5 2. e4 Bc5 (2... Qe7) 3. Ke2 Qf6 4. Rg1 Bxf2 *";
    for letters in [
        "K D T L S",
        "R D T F C",
        "R D T A C",
        "R D T B C",
        "R D T N C",
        "K D T L P",
        "K H W G S",
        "K D V S J",
        "K V B F H",
        "Кр Ф Л С К",
    ] {
        let letters: Vec<_> = letters.split(' ').collect();
        let spell = |c: char| "KQRBN".find(c).map_or(c.into(), |piece| letters[piece].to_owned());
        assert_eq!(moves(&english.chars().map(spell).collect::<String>()), moves(english), "{letters:?}");
    }
    assert_eq!(moves("[FEN \"8/P6k/8/8/8/8/8/K7 w\"] 1. a8=D Kg6 2. Dg8+"), "a8=Q Kg6 Qg8+");
    assert_eq!(moves("1. е4 е5 2. Кf3 Кс6"), "e4 e5 Nf3 Nc6");
    assert_eq!(mistakes("[FEN \"8/8/8/8/8/2k5/8/R3K3 w\"] 1. Td1 Kc2 2. Td2+ Kc3 3. Td3+ Kxd3 1/2-1/2"), ["3. Rd3+"]);
    for king in ["R", "Кр"] {
        assert_eq!(mistakes(&format!("{PAWN}1. {king}d4 {king}d6 2. e4 {king}e6 1/2-1/2")), ["2. e4"]);
    }
}

#[test]
fn a_fault_or_a_doubt_about_the_language_is_named() {
    assert_eq!(moves("1. Sf3 Sf6 2. g3 g6 3. Lg2 Lb4"), "Game 1: 3... Lb4 is not a legal move.");
    // The queen's letter rules English out, and S is the German knight and the Czech bishop.
    assert_eq!(
        moves("[FEN \"4k3/8/8/8/8/8/7Q/1NB1K3 w\"] 1. Dh3 Kf7 2. Sd2 *"),
        "Game 1: its moves make one game with the German letters for the pieces, and another with the Czech."
    );
    let warnings =
        |text: &str| Pgn::new(text).unwrap().warnings().into_iter().map(|warning| warning.message).collect::<Vec<_>>();
    assert!(warnings("[FEN \"7k/8/8/8/8/8/R7/4K3 w\"] 1. Rd2 *")[0].contains("also legal with the French ones"));
    assert!(warnings("1. e4 Cc6 *")[0].contains("read with the French letters"));
    assert_eq!([moves("1. e4 Cc6"), moves("1. D4 e5 2. Dxe5 Nc6")], ["e4 Nc6", "d4 e5 dxe5 Nc6"]);
    assert!(warnings("1. Pf3 *")[0].contains("also legal with the Dutch ones"));
    assert!(warnings("[FEN \"7k/8/8/8/8/8/R7/4K3 w\"] 1. Rb2 *").is_empty());
}

#[test]
fn reads_a_short_capture_where_only_one_fits() {
    for capture in ["ed", "e:d", "exd"] {
        assert_eq!(moves(&format!("[FEN \"8/8/8/3p4/4P3/8/k7/7K w\"] 1. {capture} Kb3 2. Kg2")), "exd5 Kb3 Kg2");
    }
    assert_eq!(moves("[FEN \"8/8/3p4/3pP3/4P3/8/k7/7K w\"] 1. ed Kb3"), "Game 1: 1. ed could be more than one move.");
    for (game, played) in [
        ("1. e4 d5 Coupe de France\n2. ed", "e4 d5 exd5"),
        ("1. d4 e5 de la théorie 2. de Cc6", "d4 e5 dxe5 Nc6"),
        ("1. e4 e5 ab hier Theorie 2. Sf3", "e4 e5 Nf3"),
    ] {
        assert_eq!(moves(&format!("[Event \"Club\"]\n\n{game}")), played);
    }
}

#[test]
fn reads_tags_without_quotes_but_takes_no_note_for_one() {
    let text =
        "[Event Club]\n[Result 1/2-1/2]\n[FEN 8/8/4k3/8/4K3/8/4P3/8 w - - 0 1]\n\n1. Kd4 Kd6 2. e4 Ke6 1/2-1/2\n";
    assert_eq!((mistakes(text), review(text).title), (vec!["2. e4".into()], "Club".into()));
    assert_eq!(Pgn::new(&text.repeat(2)).unwrap().len(), 2);
    assert_eq!(Pgn::new("1. e4 e5\n[White resigns]\n2. Nf3 *").unwrap().len(), 1);
}

#[test]
fn says_how_a_game_really_ended() {
    let named =
        review(&format!("[Black \"NoResigning\"]\n[Termination \"NoResigning won on time\"]\n{PAWN}1. e3 Kd6 0-1"));
    assert_eq!(
        (named.contradiction.unwrap(), named.mistakes),
        ("White lost on time in a won position.".into(), vec![])
    );
    assert_eq!(
        mistakes(&format!("{PAWN}1. e3 Kd6 1/2-1/2")),
        ["White agreed a draw, or ran out of time, in a won position."]
    );

    let signalled = |result| format!("[FEN \"8/8/8/P7/8/2k1K3/8/8 b - - 0 60\"] 60... Kb4 61. Ke4 {result}");
    assert!(mistakes(&signalled("1-0")).is_empty());
    assert!(review(&signalled("1-0")).contradiction.unwrap().starts_with("61. Ke4 is doubted"));
    assert_eq!(mistakes(&signalled("1/2-1/2")), ["61. Ke4"]);
}
