//! Seeded properties of answers, over endings with and without pawns.

use endgame_tablebase::Metric;
use endgame_tablebase::answer::{Answer, Category, ProbeOptions, probe, tables_touched};
use endgame_tablebase::notation::{legal_position, write_fen};
use shakmaty::{Chess, EnPassantMode, Position};

use crate::support::{Tables, ending, position, with_clock, with_metrics};

const ALL: [Metric; 3] = [Metric::Dtz, Metric::Dtm, Metric::Dtc];

/// Positions of each ending, half of them with a running clock.
fn sample(endings: &[&str], each: usize) -> Vec<Chess> {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut draw = |name: &str| {
        let clock = if rng.bool() { 0 } else { rng.u32(..=101) };
        with_clock(&ending(name).random_position(&mut rng), clock)
    };
    endings.iter().flat_map(|name| vec![*name; each]).map(&mut draw).collect()
}

#[test]
fn swapping_the_colours_or_mirroring_changes_no_value() {
    let mut tables = Tables::default();
    let mut values = |position: &Chess| {
        let Answer { verdict, moves, .. } = probe(&mut tables, position, &with_metrics(&ALL)).unwrap();
        (verdict, moves.into_iter().map(|play| (play.outcome, play.score, play.rank)).collect::<Vec<_>>())
    };
    for position in sample(&["KPvK", "KRvKN"], 200) {
        let setup = position.to_setup(EnPassantMode::Legal);
        let mut mirrored = setup.clone();
        mirrored.board.flip_horizontal();
        for image in [setup.into_mirrored(), mirrored] {
            assert_eq!(values(&legal_position(image).unwrap()), values(&position), "{}", write_fen(&position));
        }
    }
}

#[test]
fn the_first_move_has_the_result_of_the_position_and_scores_never_rise() {
    let mut tables = Tables::default();
    for position in sample(&["KPvK", "KBNvK", "KQvKR"], 150) {
        for (metrics, rule50) in [(&ALL[..], true), (&ALL, false), (&[], true), (&[Metric::Dtm], true)] {
            let options = ProbeOptions { rule50, ..with_metrics(metrics) };
            let Answer { fen, verdict, moves } = probe(&mut tables, &position, &options).unwrap();
            let Some(first) = moves.first() else { continue };
            assert_eq!((first.outcome, first.rank), (verdict.category, Some(2)), "{fen}");
            assert!(
                moves.is_sorted_by(|a, b| a.outcome >= b.outcome && a.score >= b.score && a.rank >= b.rank),
                "{fen}"
            );
            assert!(moves.iter().all(|play| (play.rank == Some(0)) == (play.outcome < first.outcome)), "{fen}");
        }
    }
}

#[test]
fn playing_the_first_move_wins_a_clean_win_in_time() {
    let mut tables = Tables::default();
    let mut played = 0;
    for start in sample(&["KPvK", "KBNvK", "KRvKN"], 12) {
        // The tightest clock that is still a win.
        let dtz = probe(&mut tables, &start, &with_metrics(&ALL)).unwrap().verdict.dtz.unwrap();
        if dtz <= 0 {
            continue;
        }
        for metrics in [&ALL[..], &ALL[..1], &ALL[1..2], &ALL[2..], &[]] {
            let mut current = with_clock(&start, 100 - dtz as u32);
            while !current.is_checkmate() {
                let answer = probe(&mut tables, &current, &with_metrics(metrics)).unwrap();
                let expected = if current.turn() == start.turn() { Category::Win } else { Category::Loss };
                assert!(answer.verdict.category == expected && current.halfmoves() < 100, "{}", answer.fen);
                current = position(&answer.moves[0].fen);
            }
            assert_ne!(current.turn(), start.turn());
            played += 1;
        }
    }
    assert!(played >= 40);
}

#[test]
fn the_tables_that_are_foreseen_are_all_that_a_probe_reads() {
    let mut tables = Tables::default();
    let mut positions = sample(&["KPvK", "KRvKN"], 40);
    positions.extend(["8/P7/8/8/8/8/8/K6k w", "4k3/8/8/8/8/8/8/4K2R w K"].map(position));
    for position in positions {
        for options in [ProbeOptions::default(), with_metrics(&[]), with_metrics(&[Metric::Dtc])] {
            let foreseen = tables_touched(&position, &options).unwrap();
            tables.read.clear();
            let answer = probe(&mut tables, &position, &options).unwrap();
            assert!(
                !tables.read.is_empty() && tables.read.iter().all(|table| foreseen.contains(table)),
                "{}",
                answer.fen
            );
        }
    }
}
