//! The study check. Each three-man study is also solved by a plain search, which must agree on every move.

use crate::{
    after, only,
    plain_search::{Count, Graph},
    position,
};
use endgame_tablebase::analysis::AlternativeKind::{self, Cook, Dual, Rejoins, Unchecked, WastesTime};
use endgame_tablebase::analysis::{Aim, Stipulation, Study, StudyOptions, StudyReport};
use endgame_tablebase::answer::{NoTables, Side};
use endgame_tablebase::notation::Pgn;
use endgame_tablebase::{ErrorCode, TableFiles};
use shakmaty::{Chess, Color, Position, san::SanPlus};

/// White must head for b4, the key square furthest from the black king.
const KEY_SQUARE: &str = "5k2/8/8/8/8/2P5/8/3K4 w";

fn study(fen: &str, moves: &str, options: &StudyOptions) -> endgame_tablebase::Result<Study> {
    let pgn = Pgn::new(&format!("[FEN \"{fen}\"]\n{moves}")).unwrap();
    Study::new(&pgn.game(0).unwrap(), options, &Stipulation::default())
}

fn check(fen: &str, moves: &str, options: &StudyOptions) -> StudyReport {
    let study = study(fen, moves, options).unwrap();
    study.check(&only(&study.needs()), &|_| {}).unwrap()
}

/// Checks a study to win, and confirms by plain search which other moves win and of what kind each is.
fn confirmed(fen: &str, moves: &str) -> StudyReport {
    let report = check(fen, &format!("{moves} 1-0"), &StudyOptions::default());
    let mut line = vec![position(fen)];
    for word in moves.split(' ').filter(|word| !word.ends_with('.')) {
        let last = line.last().unwrap();
        line.push(after(last, word.parse::<SanPlus>().unwrap().san.to_move(last).unwrap()));
    }
    let graph = Graph::from(&line[0]);
    let wins_without = |avoided| {
        let plies = graph.plies(Color::White, Count::ToMate, avoided, None);
        move |position: &Chess| plies(position).is_some()
    };
    let (wins, wins_off_the_line) = (wins_without(&[]), wins_without(&line));
    assert_eq!(report.holds, Some(line.iter().all(&wins)));
    for step in &report.moves {
        let (here, wins_going_forward) = (&line[step.ply], wins_without(&line[..=step.ply]));
        assert_eq!(step.works, Some(wins(&line[step.ply + 1])));
        let mut expected = Vec::new();
        for other in here.legal_moves() {
            let (san, next) = (SanPlus::from_move(here.clone(), other).to_string(), after(here, other));
            let kind = match (wins_going_forward(&next), wins_off_the_line(&next)) {
                _ if san == step.san || !wins(&next) => continue,
                (false, _) => WastesTime,
                (true, false) => Rejoins,
                (true, true) if step.ply == 0 => Cook,
                (true, true) => Dual,
            };
            expected.push((san, kind));
        }
        let found: Vec<_> = step.alternatives.iter().map(|other| (other.san.clone(), other.kind)).collect();
        assert_eq!(found, expected, "at {}", step.r#move);
    }
    report
}

fn alternatives(report: &StudyReport) -> Vec<(&str, &str, AlternativeKind)> {
    let steps = report.moves.iter();
    steps.flat_map(|step| step.alternatives.iter().map(|other| (&*step.r#move, &*other.san, other.kind))).collect()
}

#[test]
fn a_sound_study() {
    let report = confirmed(KEY_SQUARE, "1. Kc2 Ke7 2. Kb3 Kd6 3. Kb4 Kc6 4. Kc4");
    assert_eq!((report.sound, report.moves.len(), alternatives(&report)), (Some(true), 4, vec![]));
    assert_eq!(report.summary, "Sound: White can win, and no other move works at any point.");
}

#[test]
fn a_cook() {
    let report = confirmed("8/k1P5/2K5/8/8/8/8/8 w", "1. c8=R Ka6 2. Ra8#");
    assert!(alternatives(&report).contains(&("1. c8=R", "Kd7", Cook)));
    assert_eq!((report.sound, report.holds), (Some(false), Some(true)));
    assert!(report.summary.starts_with("Unsound: a cook. In place of 1. c8=R, "));
}

#[test]
fn a_real_dual() {
    let report = confirmed(KEY_SQUARE, "1. Kc2 Ke7 2. Kb3 Kd6 3. Kb4 Kc6 4. Kc4 Kb6 5. Kd5 Kb7 6. Kc5");
    assert!(alternatives(&report).contains(&("6. Kc5", "Kd6", Dual)));
    assert_eq!((report.sound, report.holds), (Some(false), Some(true)));
    assert!(report.summary.starts_with("Unsound: a dual. In place of 6. Kc5, "));
}

#[test]
fn a_dual_that_only_wastes_time() {
    let report = confirmed(KEY_SQUARE, "1. Kc2 Ke7 2. Kb3 Kd6 3. Kb4 Kc6 4. Kc4 Kb6 5. Kd5");
    assert_eq!(alternatives(&report), [("5. Kd5", "Kb4", WastesTime), ("5. Kd5", "Kd4", WastesTime)]);
    assert_eq!(report.sound, Some(true));
}

#[test]
fn mirror_images_count_as_the_same_position() {
    let report = confirmed("k7/8/2K5/8/8/8/8/7R w", "1. Kb6 Kb8 2. Rh8#");
    assert!(alternatives(&report).contains(&("1. Kb6", "Kc7", Rejoins)));
    assert!(alternatives(&report).contains(&("2. Rh8#", "Kc6", WastesTime)));
}

#[test]
fn a_defence_refutes_the_main_line() {
    let report = confirmed(KEY_SQUARE, "1. Kd2 Kf7 2. Kd3 Kf6 3. Kd4");
    assert_eq!((report.sound, report.holds), (Some(false), Some(false)));
    assert_eq!(report.summary, "Unsound: 1. Kd2 does not win, because of Ke7. Kc2 does.");
}

#[test]
fn saavedra_is_sound_with_a_dual_that_rejoins() {
    let moves = "1. c7 Rd6+ 2. Kb5 Rd5+ 3. Kb4 Rd4+ 4. Kb3 Rd3+ 5. Kc2 Rd4 6. c8=R Ra4 7. Kb3 1-0";
    let report = check("8/8/1KP5/3r4/8/8/8/k7 w", moves, &StudyOptions::default());
    let forward: Vec<_> = alternatives(&report).into_iter().filter(|(_, _, kind)| *kind != WastesTime).collect();
    assert_eq!((report.sound, forward), (Some(true), vec![("4. Kb3", "Kc3", Rejoins)]));
}

#[test]
fn reti_is_a_sound_study_to_draw_and_no_win() {
    let (fen, moves) = ("7K/8/k1P5/7p/8/8/8/8 w", "1. Kg7 h4 2. Kf6 Kb6 3. Ke5 h3 4. Kd6");
    for moves in [format!("{moves} 1/2-1/2"), format!("[Stipulation \"=\"] {moves} 1-0"), moves.into()] {
        let report = check(fen, &moves, &StudyOptions::default());
        assert_eq!((report.aim, report.sound), (Aim::Draw, Some(true)), "{}", report.summary);
    }
    let report = check(fen, moves, &StudyOptions { aim: Some(Aim::Win), rule50: false });
    assert!(report.holds == Some(false) && report.summary.ends_with("Nor does any other move."));
}

#[test]
fn a_long_detour_rejoins_across_a_capture() {
    let report = confirmed("4k3/1K6/8/1p6/1P6/8/8/8 w", "1. Kc6 Kd8 2. Kxb5 Kc7 3. Ka6 Kb8");
    assert!(alternatives(&report).contains(&("1. Kc6", "Kc8", Rejoins)));
    assert_eq!(report.sound, Some(true), "{}", report.summary);
}

#[test]
fn a_long_detour_rejoins_in_a_study_to_draw() {
    let moves = "1. Ke1 Kd5 2. Kd2 Kc4 3. Kc2 Kxb5 4. Kb3 1/2-1/2";
    let report = check("8/8/1p2k3/1P6/8/8/4K3/8 w", moves, &StudyOptions::default());
    assert!(alternatives(&report).contains(&("1. Ke1", "Kd1", Rejoins)));
    assert_eq!(report.sound, Some(true), "{}", report.summary);
}

#[test]
fn going_back_in_a_study_to_draw_is_a_dual() {
    // After 2... Kh8 3. Kg6 the first position is back, and Black draws by repeating it.
    let report =
        check("7k/8/6KP/8/8/8/8/8 b", "[Stipulation \"Black draws\"] 1... Kg8 2. Kg5 Kh7", &StudyOptions::default());
    assert!(alternatives(&report).contains(&("2... Kh7", "Kh8", Dual)));
}

#[test]
fn a_mate_in_so_many_moves_counts_the_clock() {
    let check = |clock: u32, moves: &str| {
        let (fen, options) =
            (format!("8/k1P5/2K5/8/8/8/8/8 w - - {clock} 1"), StudyOptions { aim: None, rule50: true });
        check(&fen, &format!("[Stipulation \"#9\"] {moves} 1-0"), &options)
    };
    // After Kd7 the pawn promotes on the next move, which is in time with 97 plies on the clock, and not with 98.
    assert!(alternatives(&check(97, "1. c8=R")).contains(&("1. c8=R", "Kd7", Cook)));
    assert!(alternatives(&check(98, "1. c8=R")).iter().all(|&(_, san, _)| san != "Kd7"));
}

#[test]
fn a_move_that_was_not_checked_is_never_unique() {
    let study = study("7k/8/6K1/8/n2n4/8/8/R2R4 w", "1. Rxa4 1-0", &StudyOptions::default()).unwrap();
    let (report, inquiries) = study.report(&mut NoTables, &[]).unwrap();
    assert_eq!((report.sound, report.holds, report.moves[0].works), (None, None, None));
    assert!(alternatives(&report).contains(&("1. Rxa4", "Rxd4", Unchecked)) && !inquiries.is_empty());
    assert!(report.summary.starts_with("Not decided"), "{}", report.summary);
}

#[test]
fn studies_past_the_tables_are_proved() {
    let check =
        |fen, moves| study(fen, moves, &StudyOptions::default()).unwrap().check(&TableFiles::default(), &|_| {});
    let morphy = check("kbK5/pp6/1P6/8/8/8/8/R7 w", "[Stipulation \"#2\"] 1. Ra6 bxa6 2. b7# 1-0").unwrap();
    assert_eq!((morphy.sound, alternatives(&morphy)), (Some(true), vec![]));
    let announced = check("8/k1P5/2K5/8/8/8/8/8 w", "{White to play and mate in 2} 1. c8=R Ka6 2. Ra8# 1-0").unwrap();
    assert_eq!(announced.summary, "Sound: White can mate in 2, and no other move works at any point.");
    let blocked = check("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w", "1. Kb2 1-0").unwrap();
    assert!(blocked.summary.starts_with("Unsound: 1. Kb2 does not win") && blocked.summary.ends_with("Kb1 does."));
}

#[test]
fn the_fifty_move_rule_is_off_unless_asked_for() {
    let check = |rule50| check("5k2/8/8/8/8/2P5/8/3K4 w - - 98 1", "1. Kc2 1-0", &StudyOptions { aim: None, rule50 });
    assert_eq!([check(false).sound, check(true).sound], [Some(true), Some(false)]);
}

#[test]
fn what_cannot_be_checked_says_why() {
    for (fen, moves, code, reason) in [
        (KEY_SQUARE, "1-0", ErrorCode::InvalidPgn, "no moves"),
        (KEY_SQUARE, "1. Kc2 Ke6", ErrorCode::InvalidPgn, "1... Ke6 is not a legal move"),
        (KEY_SQUARE, "1. Kc2 -- 2. Kb3", ErrorCode::InvalidPgn, "null move"),
        (KEY_SQUARE, "[Stipulation \"h#2\"] 1. Kc2", ErrorCode::InvalidPgn, "\"h#2\" is not understood"),
        (KEY_SQUARE, "[Stipulation \"=2\"] 1. Kc2", ErrorCode::InvalidPgn, "\"=2\" is not understood"),
        (KEY_SQUARE, "[Stipulation \"Selfmate in 3\"] 1. Kc2", ErrorCode::InvalidPgn, "not understood"),
    ] {
        let error = study(fen, moves, &StudyOptions::default()).err().unwrap();
        assert!(error.code == code && error.message.contains(reason), "{error}");
    }
}

#[test]
fn a_mate_in_so_many_moves_is_checked_as_that() {
    let check = |tag: &str, moves: &str| {
        check("2k5/7Q/8/3K4/8/8/8/8 w", &format!("[Stipulation \"{tag}\"] {moves} 1-0"), &StudyOptions::default())
    };
    for tag in ["#2", "2#", "M2", "Mate in 2", "White to play and mate in two."] {
        let summary = check(tag, "1. Kc6 Kd8 2. Qd7#").summary;
        assert_eq!(summary, "Sound: White can mate in 2, and no other move works at any point.", "{tag}");
    }
    assert!(check("#1", "1. Kc6").summary.starts_with("Unsound: 1. Kc6 does not mate in 1"));
    assert!(check("#2", "1. Kd6").summary.ends_with("Kc6 does."));
    assert!(alternatives(&check("#3", "1. Kc6 Kd8 2. Qd7#")).contains(&("1. Kc6", "Kd6", Cook)));
    assert!(check("+0000.00", "1. Kc6").summary.ends_with("also wins."));
}

#[test]
fn the_solver_is_worked_out_from_the_position_unless_it_is_given() {
    let solved = |fen, moves| {
        let report = check(fen, moves, &StudyOptions::default());
        (report.side, report.aim, report.holds.unwrap())
    };
    let black_wins = "k7/p1K5/8/8/8/8/8/8 b";
    assert_eq!(solved(black_wins, "1... a5 *"), (Side::Black, Aim::Win, true));
    assert_eq!(solved(black_wins, "1... a5 1-0"), (Side::White, Aim::Win, false));
    assert_eq!(solved(black_wins, "[Stipulation \"White draws\"] 1... a5 *"), (Side::White, Aim::Draw, false));
    assert_eq!(solved("8/4k3/4P3/3K4/8/8/8/8 b", "1... Ke8 2. Kd6 Kd8 *"), (Side::Black, Aim::Draw, true));
    assert_eq!(solved("8/8/8/8/3k4/4p3/8/4K3 b", "1... Kd3 2. Kd1 *"), (Side::White, Aim::Draw, true));
    assert_eq!(solved("5k2/8/8/8/8/2P5/2K5/8 b", "1... Ke7 2. Kb3 *"), (Side::White, Aim::Win, true));

    let mut given = Stipulation::default();
    given.side = Some(Side::White);
    let pgn = Pgn::new(&format!("{black_wins}\n1... a5 *")).unwrap();
    let study = Study::new(&pgn.game(0).unwrap(), &StudyOptions::default(), &given).unwrap();
    assert_eq!(study.check(&only(&study.needs()), &|_| {}).unwrap().side, Side::White);
}
