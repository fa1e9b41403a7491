//! Counts how many drawn positions the `testing` opponent wins against a player without tables.
//!
//! `cargo run --release --example opponent -- [--games N] [--depth PLIES] [--seed N] [ENDING...]`
//!
//! Each position is played twice: by `testing`, and by a baseline that keeps the result too but trades as soon as
//! it can. The tables' side is the one named first, and moves first. `--games` is the number for each ending.

mod player;

use std::{error::Error, process::ExitCode};

use endgame_tablebase::answer::{BestMoveOptions, Style, best_move};
use endgame_tablebase::notation::{read_move, write_fen};
use endgame_tablebase::{Ending, Metric, Prober, Result, TableFiles, Wdl, parallel};
use player::after;
use shakmaty::{Chess, Color, Move, Position};

/// Pawn, rook and queen endings of up to four men whose draws have play left in them.
const ENDINGS: [&str; 8] = ["KPvK", "KPvKP", "KRvKP", "KQvKP", "KRvKN", "KRvKB", "KRvKR", "KQvKQ"];

#[derive(Clone, Copy)]
enum Strategy {
    Testing,
    Trading,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    won: usize,
    lost: usize,
}

fn main() -> std::result::Result<ExitCode, Box<dyn Error>> {
    let (mut games, mut depth, mut seed, mut endings) = (40, 3, 1, Vec::<Ending>::new());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or(format!("{argument} needs a number"));
        match argument.as_str() {
            "--games" => games = value()?.parse()?,
            "--depth" => depth = value()?.parse()?,
            "--seed" => seed = value()?.parse()?,
            ending => endings.push(ending.parse()?),
        }
    }
    if endings.is_empty() {
        endings = ENDINGS.iter().map(|name| name.parse()).collect::<Result<_>>()?;
    }

    println!("{:<8} {:>6} {:>14} {:>14}", "", "games", "testing +/-", "trading +/-");
    let mut totals = [Tally::default(); 2];
    let mut stored = TableFiles::default();
    for &ending in &endings {
        stored.ensure(&with_inputs(ending))?;
        let starts = live_draws(&stored, ending, games, seed)?;
        let mut tallies = [Tally::default(); 2];
        for (index, strategy) in [Strategy::Testing, Strategy::Trading].into_iter().enumerate() {
            let play = |(start, seed)| play_game(&mut Prober::over(&stored), start, strategy, depth, seed);
            for winner in parallel::map(starts.iter().zip(seed * 1000..), play) {
                let winner = winner?;
                for tally in [&mut tallies[index], &mut totals[index]] {
                    tally.won += usize::from(winner == Some(Color::White));
                    tally.lost += usize::from(winner == Some(Color::Black));
                }
            }
        }
        print_row(&ending.to_string(), games, tallies);
    }
    let (played, [testing, trading]) = (games * endings.len(), totals);
    print_row("all", played, totals);

    let is_met = 4 * testing.won >= played && testing.won >= 2 * trading.won && testing.lost == 0;
    println!("A quarter won, twice as many as by trading, none lost: {}", if is_met { "met" } else { "MISSED" });
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn print_row(name: &str, games: usize, [testing, trading]: [Tally; 2]) {
    println!("{name:<8} {games:>6} {:>10} /{:>2} {:>10} /{:>2}", testing.won, testing.lost, trading.won, trading.lost);
}

/// WDL and DTZ of every ending that a game can pass through.
fn with_inputs(ending: Ending) -> Vec<endgame_tablebase::TableId> {
    let mut endings = vec![ending];
    let mut next = 0;
    while let Some(&ending) = endings.get(next) {
        for input in ending.table(Metric::Wdl).inputs() {
            if !endings.contains(&input.ending) {
                endings.push(input.ending);
            }
        }
        next += 1;
    }
    endings.iter().rev().flat_map(|ending| [ending.table(Metric::Dtz), ending.table(Metric::Wdl)]).collect()
}

/// Random draws that are not dead: White has a quiet drawing move after which Black can take nothing and can lose.
fn live_draws(
    stored: &TableFiles,
    ending: Ending,
    count: usize,
    seed: u64,
) -> std::result::Result<Vec<Chess>, Box<dyn Error>> {
    let (mut prober, mut rng, mut draws) = (Prober::over(stored), fastrand::Rng::with_seed(seed), Vec::new());
    for _ in 0..count * 10_000 {
        let position = ending.random_position(&mut rng);
        if position.turn() == Color::White && is_live_draw(&mut prober, &position)? {
            draws.push(position);
        }
        if draws.len() == count {
            return Ok(draws);
        }
    }
    Err(format!("{ending} has too few draws that are not dead").into())
}

fn is_live_draw(prober: &mut Prober, position: &Chess) -> Result<bool> {
    if prober.wdl(position)? != Wdl::Draw {
        return Ok(false);
    }
    for play in drawing_moves(prober, position)? {
        let next = after(position, play);
        if !play.is_capture() && next.capture_moves().is_empty() {
            for reply in next.legal_moves() {
                if prober.wdl(&after(&next, reply))? == Wdl::Win {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

fn drawing_moves(prober: &mut Prober, position: &Chess) -> Result<Vec<Move>> {
    let mut moves = Vec::new();
    for play in position.legal_moves() {
        if prober.wdl(&after(position, play))? == Wdl::Draw {
            moves.push(play);
        }
    }
    Ok(moves)
}

/// Plays to mate, stalemate, bare material, threefold repetition or the 50-move rule, and gives the winner.
fn play_game(prober: &mut Prober, start: &Chess, strategy: Strategy, depth: i32, seed: u64) -> Result<Option<Color>> {
    let (mut position, mut history) = (start.clone(), Vec::new());
    let mut rng = fastrand::Rng::with_seed(seed);
    loop {
        let repetitions = history.iter().filter(|earlier| **earlier == position).count();
        if position.is_game_over() || position.halfmoves() >= 100 || repetitions >= 2 {
            return Ok(position.outcome().winner());
        }
        let play = match (position.turn(), strategy) {
            (Color::Black, _) => player::choose(&position, depth, &mut rng),
            (_, Strategy::Trading) if prober.wdl(&position)? == Wdl::Draw => {
                soonest_trade(prober, &position, &mut rng)?
            }
            (_, Strategy::Trading) => table_move(prober, &position, Style::Perfect, &history, seed)?,
            (_, Strategy::Testing) => table_move(prober, &position, Style::Testing, &history, seed)?,
        };
        let next = after(&position, play.expect("the game is not over"));
        history.push(std::mem::replace(&mut position, next));
    }
}

fn table_move(
    prober: &mut Prober,
    position: &Chess,
    style: Style,
    history: &[Chess],
    seed: u64,
) -> Result<Option<Move>> {
    let history = history.iter().map(write_fen).collect();
    let options = BestMoveOptions { style, history, seed, metrics: vec![Metric::Dtz], ..BestMoveOptions::default() };
    Ok(best_move(prober, position, &options)?.and_then(|best| read_move(position, &best.uci).ok()))
}

/// A drawing move that captures, or else one that offers a capture, or else any.
fn soonest_trade(prober: &mut Prober, position: &Chess, rng: &mut fastrand::Rng) -> Result<Option<Move>> {
    let mut moves = drawing_moves(prober, position)?;
    rng.shuffle(&mut moves);
    Ok(moves.into_iter().min_by_key(|&play| (!play.is_capture(), after(position, play).capture_moves().is_empty())))
}
