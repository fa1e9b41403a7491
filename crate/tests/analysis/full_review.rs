//! The full review of a game, from tables and from proofs.

use crate::{after, files_for, position};
use endgame_tablebase::analysis::{
    Dossier, EndingKind, FindingKind, Goal, Inquiry, Proof, Purpose, ReasonKind, Review, ReviewOptions, ReviewStatus,
    Variation,
};
use endgame_tablebase::answer::{BestMoveOptions, Category, NoTables, ProbeOptions, Side, look_up, verdict};
use endgame_tablebase::notation::Pgn;
use endgame_tablebase::notation::read_move;
use endgame_tablebase::prove::Stopped;
use endgame_tablebase::{Ending, Metric, Prober, TableFiles, Wdl};
use std::sync::LazyLock;

static TABLES: LazyLock<TableFiles> = LazyLock::new(|| {
    let metrics = [Metric::Wdl, Metric::Dtz, Metric::Dtm];
    files_for(
        &Ending::all(3).into_iter().flat_map(|ending| metrics.map(|metric| ending.table(metric))).collect::<Vec<_>>(),
    )
});

/// White finds the only moves Ke4 and e3, and throws the win away with e4. Black then hands it back.
const GAME: &str = "[FEN \"8/8/4k3/8/3K4/8/4P3/8 w - - 0 1\"]\n1. Ke4 Kd6 2. Kd4 Ke6 3. e4 Kf6 4. Kd5 Ke7 5. Ke5 Kd7 *";

fn options() -> ProbeOptions {
    ProbeOptions { metrics: vec![Metric::Dtz], ..ProbeOptions::default() }
}

/// What a solver that never runs out of time would answer.
fn solved(inquiry: Inquiry) -> Proof {
    let options = BestMoveOptions { metrics: vec![Metric::Dtz], ..BestMoveOptions::default() };
    let (solution, _) = look_up(&mut Prober::over(&TABLES), &position(&inquiry.fen), &options).unwrap();
    Proof { inquiry, solution }
}

fn unsolved(inquiry: Inquiry) -> Proof {
    let (mut solution, _) = look_up(&mut NoTables, &position(&inquiry.fen), &BestMoveOptions::default()).unwrap();
    (solution.least, solution.most, solution.stopped) = (Wdl::Loss, Wdl::Win, Some(Stopped::Time));
    solution.moves.clear();
    Proof { inquiry, solution }
}

/// Reviews a game with the tables of up to this many men, and gives the inquiries that `solve` was asked.
fn review(text: &str, men: u32, mut solve: impl FnMut(Inquiry) -> Proof) -> (Review, Vec<Inquiry>) {
    let (pgn, options) = (Pgn::new(text).unwrap(), ReviewOptions { men: Some(men), rule50: None });
    let game = pgn.game(0).unwrap();
    let (mut prober, mut dossier) = (Prober::over(&TABLES), Dossier { forecast: game.forecast(), proofs: Vec::new() });
    loop {
        match game.review(&mut prober, &options, Some(&dossier)).unwrap() {
            (_, Some(inquiry)) => dossier.proofs.push(solve(inquiry)),
            (review, None) => return (review, dossier.proofs.into_iter().map(|proof| proof.inquiry).collect()),
        }
    }
}

fn from_tables(text: &str) -> Review {
    review(text, 3, unsolved).0
}

/// The result for White after each move of a line.
fn results_along(fen: &str, line: &Variation) -> Vec<Category> {
    let mut now = position(fen);
    let results = line.moves.iter().map(|name| {
        now = after(&now, read_move(&now, &name.uci).unwrap());
        let result = verdict(&mut Prober::over(&TABLES), &now, &options()).unwrap().category;
        if shakmaty::Position::turn(&now).is_white() { result } else { -result }
    });
    results.collect()
}

#[test]
fn tables_and_proofs_give_the_same_verdicts_with_sound_lines() {
    let (tables, (proofs, inquiries)) = (from_tables(GAME), review(GAME, 2, solved));
    for review in [&tables, &proofs] {
        assert_eq!(review.summary, "From the start it is a known win for White (KPvK).");
        let found: Vec<_> =
            review.mistakes.iter().map(|found| (found.r#move.as_deref().unwrap(), found.kind, found.ending)).collect();
        assert_eq!(
            found,
            [
                ("3. e4", FindingKind::WinToDraw, EndingKind::Pawn),
                ("3... Kf6", FindingKind::DrawToLoss, EndingKind::Pawn)
            ]
        );
        for (found, (kept, lost)) in
            review.mistakes.iter().zip([(Category::Win, Category::Draw), (Category::Draw, Category::Win)])
        {
            assert_eq!(results_along(&found.fen, &found.right), [kept; 8]);
            assert_eq!(results_along(&found.fen, &found.refutation), [lost; 8]);
            assert!(review.pgn.replace('\n', " ").contains(&format!("({})", found.right.text)), "{}", review.pgn);
        }
        assert_eq!(review.only_moves[0].r#move, "1. Ke4");
        assert!(review.pgn.contains("1. Ke4 $1 { The only move that wins. }"), "{}", review.pgn);
    }
    assert_eq!(tables.only_moves, proofs.only_moves);

    // The solver starts at the end, and is not asked about a position from which a proved win was kept.
    let asked: Vec<_> = inquiries.iter().filter(|inquiry| inquiry.purpose == Purpose::Suspect).collect();
    let ply = |inquiry: &&Inquiry| proofs.positions.iter().position(|reviewed| reviewed.fen == inquiry.fen).unwrap();
    let plies: Vec<_> = asked.iter().map(ply).collect();
    assert!(plies[0] == 10 && plies.is_sorted_by(|a, b| a > b) && !plies.contains(&8), "{plies:?}");
    assert_eq!(from_tables(&tables.pgn).pgn, tables.pgn);
}

#[test]
fn nothing_is_said_that_was_not_proved() {
    let (silent, inquiries) = review(GAME, 2, unsolved);
    let purposes: Vec<_> = inquiries.iter().map(|inquiry| inquiry.purpose).collect();
    assert_eq!((silent.status, silent.mistakes.len()), (ReviewStatus::Time, 0));
    assert_eq!(purposes, [Purpose::Suspect, Purpose::Suspect]);
    assert!(!silent.pgn.contains(['{', '$']));

    // Before 3. e4 only a draw is proved, so that move may have been as good as any.
    let (partial, _) = review(GAME, 2, |inquiry| match inquiry.fen.contains("4P3/8 ") {
        true => {
            let mut proof = unsolved(inquiry);
            proof.solution.least = Wdl::Draw;
            proof
        }
        false => solved(inquiry),
    });
    assert_eq!(partial.summary, "After 3. e4 it is a known draw (KPvK).");
    assert_eq!(partial.mistakes.iter().map(|found| found.side).collect::<Vec<_>>(), [Side::Black]);

    let (opening, inquiries) = review("1. e4 e5 1-0", 3, solved);
    assert_eq!((opening.status, inquiries.len()), (ReviewStatus::TooManyMen, 0));
    assert_eq!(from_tables("1. e5 *").status, ReviewStatus::Unreadable);
}

#[test]
fn says_when_a_game_ended_for_less_than_it_was_worth() {
    let ending = |tags: &str, moves: &str| {
        let review = from_tables(&format!("{tags}[FEN \"8/8/4k3/8/4K3/8/4P3/8 w\"] {moves}"));
        review.mistakes.into_iter().find(|found| found.r#move.is_none())
    };
    let text = |tags, moves| ending(tags, moves).map(|found| found.text);
    assert_eq!(text("", "1. e3 1/2-1/2").unwrap(), "White agreed a draw, or ran out of time, in a won position.");
    assert_eq!(text("", "1. Kd3 Kd5 2. e4+ 1-0").unwrap(), "Black resigned, or lost on time, in a drawn position.");
    assert_eq!(text("[Termination \"Normal\"]", "1. e3 0-1").unwrap(), "White resigned in a won position.");
    assert_eq!(text("[Termination \"Time forfeit\"]", "1. e3 1/2-1/2"), None);
    for moves in ["1. e3 1-0", "1. e3 *", "1. e3 -- 1/2-1/2", "1. e3 Ka1 1/2-1/2"] {
        assert_eq!(text("", moves), None, "{moves}");
    }

    // The exercise starts with the move of the player who gave up.
    let exercise = ending("", "1. e3 1/2-1/2").unwrap().exercise.unwrap();
    let [start] = &Pgn::new(&exercise.pgn).unwrap().start_positions()[..] else { panic!() };
    assert!(exercise.fen.contains(" w ") && start.fen == Some(exercise.fen));
}

#[test]
fn spends_nothing_on_a_rout_and_checks_only_what_is_proved() {
    let (rout, inquiries) = review("[FEN \"7k/8/8/8/8/8/PP6/KQR5 w\"] 1. Qe4 Kg7 2. Rg1+ Kf6 1-0", 3, unsolved);
    assert_eq!((rout.status, inquiries, rout.checked), (ReviewStatus::OneSided, vec![], vec![]));
    assert_eq!(from_tables(GAME).checked, Vec::from_iter(0..10));
}

#[test]
fn a_win_and_its_lack_prove_a_mistake_without_the_whole_result() {
    // The rook is given away, and the solver shows no more than that White has no win left.
    let (found, inquiries) = review("[FEN \"8/8/8/8/8/4k3/R7/K7 w\"] 1. Re2+ *", 2, |inquiry| {
        let (is_before, mut proof) = (inquiry.fen.contains(" w "), unsolved(inquiry));
        proof.solution.least = if is_before { Wdl::Win } else { Wdl::Draw };
        proof
    });
    assert_eq!((inquiries[0].purpose, inquiries[0].within.least), (Purpose::Suspect, Wdl::Draw));
    let [mistake] = &found.mistakes[..] else { panic!("{found:?}") };
    assert_eq!(
        (mistake.kind, mistake.before, mistake.after),
        (FindingKind::WinToLess, Category::Win, Category::Unknown)
    );
}

#[test]
fn says_why_the_result_contradicts_the_last_position() {
    let contradiction = |termination: &str, moves: &str| {
        let found = from_tables(&format!("[Termination \"{termination}\"][FEN \"8/8/4k3/8/4K3/8/4P3/8 w\"] {moves}"));
        assert_eq!(found.mistakes.is_empty(), termination != "Normal" || found.contradiction.is_none());
        found.contradiction
    };
    assert_eq!(contradiction("Time forfeit", "1. e3 0-1").unwrap(), "White lost on time in a won position.");
    assert_eq!(
        contradiction("Time forfeit", "1. e3 1/2-1/2").unwrap(),
        "White got only a draw, as the game ended on time, in a won position."
    );
    assert_eq!(contradiction("Abandoned", "1. e3 0-1").unwrap(), "White left the game in a won position.");
    assert_eq!(contradiction("Normal", "1. e3 0-1").unwrap(), "White resigned in a won position.");
    assert_eq!(contradiction("Time forfeit", "1. e3 1-0"), None);
}

#[test]
fn an_exercise_has_its_task_the_move_of_the_game_and_the_reason() {
    let found = from_tables("[FEN \"8/8/4k3/8/8/3KP3/8/8 w\"] 1. Kd4 Kf6 *");
    let [first, second] = &found.mistakes[..] else { panic!("{found:?}") };
    assert_eq!(first.reason.as_ref().map(|reason| reason.kind), Some(ReasonKind::Opposition));
    let (win, draw) = (first.exercise.as_ref().unwrap(), second.exercise.as_ref().unwrap());
    assert_eq!((win.goal, &win.task[..], win.played.as_deref()), (Goal::Win, "promote", Some("1. Kd4")));
    assert_eq!((draw.goal, &draw.task[..]), (Goal::Draw, "hold 3"));
    let pgn = win.pgn.replace('\n', " ");
    assert!(pgn.contains("[Goal \"win\"] [Task \"promote\"]") && !pgn.contains("History"), "{pgn}");
    assert!(
        pgn.contains("{ The game went 1. Kd4, which gives the win away. It gives up the opposition: after Kd6"),
        "{pgn}"
    );
    assert!(pgn.contains("(1. Kd4 $2 { It gives up"), "{pgn}");

    let hung = &from_tables("[FEN \"8/8/8/8/8/4k3/R7/K7 w\"] 1. Re2+ *").mistakes[0];
    assert_eq!((hung.reason.as_ref().unwrap().kind, hung.teaches), (ReasonKind::HangsPiece, 0));
    assert!(first.teaches > 80);
}

#[test]
fn merges_the_repeats_of_one_mistake() {
    // Twice White misses Ke4, and twice Black fails to punish that.
    let found = from_tables("[FEN \"8/8/4k3/8/8/3KP3/8/8 w\"] 1. Kd2 Ke7 2. Kd3 Ke6 3. Kd2 *");
    let whites: Vec<_> = found.mistakes.iter().filter(|mistake| mistake.side == Side::White).collect();
    assert_eq!(
        (whites.len(), whites[0].r#move.as_deref(), &whites[0].repeats[..]),
        (1, Some("1. Kd2"), &["3. Kd2".into()][..])
    );
    assert!(found.pgn.contains("3. Kd2 $2"));
}
