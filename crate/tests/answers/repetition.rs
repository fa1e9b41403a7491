//! The rule for repetitions, with tables and with proofs as the source.

use endgame_tablebase::answer::{BestMoveOptions, Solution, look_up};
use endgame_tablebase::notation::write_fen;
use endgame_tablebase::prove::{Prover, SolveOptions};
use endgame_tablebase::{Metric, TableFiles, Wdl};
use shakmaty::{Chess, Position};

use crate::support::{Tables, position};

type Source<'a> = &'a mut dyn FnMut(&Chess, &BestMoveOptions) -> Solution;

fn ask(source: Source, game: &[Chess]) -> Solution {
    let (now, earlier) = game.split_last().unwrap();
    let history = earlier.iter().map(write_fen).collect();
    source(now, &BestMoveOptions { history, metrics: vec![Metric::Dtz], ..BestMoveOptions::default() })
}

fn occurrences(game: &[Chess], position: &Chess) -> usize {
    game.iter().filter(|other| *other == position).count()
}

/// White dithers, so that many positions on the way to the mate occur twice, and then both sides play their best.
fn wins_are_won_after_dithering(source: Source, start: &str, games: u64) {
    let mut steered = 0;
    for seed in 0..games {
        let (mut rng, mut game) = (fastrand::Rng::with_seed(seed), vec![position(start)]);
        for _ in 0..24 {
            let Solution { moves, .. } = ask(source, &game[game.len() - 1..]);
            let keeping = moves.iter().filter(|next| next.least == moves[0].least && !next.zeroing);
            let nexts: Vec<_> = keeping.map(|next| position(&next.fen)).filter(|next| !next.is_game_over()).collect();
            let [new, again] =
                [0, 1].map(|count| nexts.iter().filter(|next| occurrences(&game, next) == count).collect::<Vec<_>>());
            let Some(next) = rng.choice(again).or(rng.choice(new.into_iter().take(3).collect::<Vec<_>>())) else {
                break;
            };
            game.push(next.clone());
        }
        game.truncate(game.len() - 1 + game.len() % 2);
        let (first, alone) = (ask(source, &game), ask(source, &game[game.len() - 1..]));
        steered += first.moves.iter().filter(|next| next.least < alone.of_move(&next.uci).unwrap().least).count();
        while let Some(best) = ask(source, &game).moves.first().filter(|_| first.least == Wdl::Win) {
            game.push(position(&best.fen));
            let now = &game[game.len() - 1];
            assert!(occurrences(&game, now) < 3 && now.halfmoves() <= 100, "seed {seed}: {}", write_fen(now));
            assert!(!now.is_game_over() || now.is_checkmate(), "seed {seed}: {}", write_fen(now));
        }
    }
    assert!(steered > 0);
}

#[test]
fn a_win_from_tables_is_won_whatever_has_occurred_twice() {
    let mut tables = Tables::default();
    for start in ["8/8/8/8/8/1K6/7R/k7 w", "8/8/4k3/8/4K3/8/4P3/8 w"] {
        wins_are_won_after_dithering(&mut |now, options| look_up(&mut tables, now, options).unwrap().0, start, 20);
    }
}

#[test]
fn a_proved_win_is_won_whatever_has_occurred_twice() {
    let mut prover = Prover::new(TableFiles::default());
    let mut prove = |now: &Chess, options: &BestMoveOptions| {
        prover.start(now, &SolveOptions::default().knowing(now, None, options).unwrap()).unwrap();
        while prover.step(&|| false).unwrap() {}
        Solution::proved(&prover, None, options).unwrap()
    };
    wins_are_won_after_dithering(&mut prove, "8/8/4k3/8/4K3/8/4P3/8 w", 6);
}

#[test]
fn a_move_does_not_win_if_a_reply_leaves_only_wins_that_repeat() {
    // After 1. Kc2 Ke7 only 2. Kb3 wins, and the position after that has occurred twice.
    let (start, barred) = (position("5k2/8/8/8/8/2P5/8/3K4 w"), position("8/4k3/8/8/8/1KP5/8/8 b"));
    let mut tables = Tables::default();
    let mut source = |now: &Chess, options: &BestMoveOptions| look_up(&mut tables, now, options).unwrap().0;
    assert_eq!(ask(&mut source, &[barred.clone(), start.clone()]).least, Wdl::Win);
    let solution = ask(&mut source, &[barred.clone(), barred, start]);
    assert_eq!((solution.least, solution.most), (Wdl::Draw, Wdl::Draw));
}
