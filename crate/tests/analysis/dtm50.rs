//! DTM50 against a plain search that has the clock in its state.

use std::collections::HashMap;

use endgame_tablebase::analysis::Dtm50;
use endgame_tablebase::{ErrorCode, Metric, Prober, Result, TableFiles};
use shakmaty::{Chess, Position};

use crate::{after, ending, fen, files_for, legal, position, setup, tables};

/// Adds each table that the work turns out to lack.
fn with_tables<T>(files: &mut TableFiles, mut work: impl FnMut(&TableFiles) -> Result<T>) -> T {
    loop {
        match work(files) {
            Err(error) if error.code == ErrorCode::MissingTable => tables::ensure(files, &[error.table.unwrap()]),
            result => return result.unwrap(),
        }
    }
}

fn with_clock(position: &Chess, halfmoves: u32) -> Chess {
    legal(shakmaty::Setup { halfmoves, ..setup(position) }).unwrap()
}

/// Plain minimax over every move until the clock is reset or runs out. After a reset it takes DTM, which is right
/// because no mate with four men takes more than 100 plies.
#[derive(Default)]
struct PlainSearch {
    files: TableFiles,
    prober: Prober,
    known: HashMap<(Chess, u32), Option<i32>>,
}

impl PlainSearch {
    /// `None` in a draw, and 0 when mated.
    fn plies(&mut self, position: &Chess) -> Option<i32> {
        let clock = position.halfmoves();
        if position.is_checkmate() {
            return Some(0);
        } else if clock >= 100 {
            return None;
        } else if clock == 0 {
            return Some(self.dtm(position)).filter(|&dtm| dtm != 0);
        } else if let Some(&known) = self.known.get(&(position.clone(), clock)) {
            return known;
        }
        let by_move = position.legal_moves().into_iter().map(|played| {
            self.plies(&after(position, played)).map(|plies| if plies <= 0 { 1 - plies } else { -1 - plies })
        });
        let best = by_move.max_by_key(|plies| plies.map_or(0, |plies| 1000 * plies.signum() - plies)).flatten();
        self.known.insert((position.clone(), clock), best);
        best
    }

    fn dtm(&mut self, position: &Chess) -> i32 {
        loop {
            match self.prober.distance(position, Metric::Dtm) {
                Ok(dtm) if dtm.abs() <= 100 => return dtm,
                Ok(dtm) => panic!("a mate in {dtm} plies"),
                Err(error) => tables::ensure(&mut self.files, error.table.as_slice()),
            }
            self.prober = Prober::over(&self.files);
        }
    }
}

/// Checks that the line is as long as the value, is never stopped by the rule, and ends in mate.
fn check_line(files: &mut TableFiles, dtm50: &mut Dtm50, start: &Chess, plies: i32) -> Vec<Chess> {
    let mut positions = vec![start.clone()];
    for played in with_tables(files, |files| dtm50.line(files, start, &|_| {})) {
        let last = positions.last().unwrap();
        assert!(last.halfmoves() < 100, "{}", fen(start));
        positions.push(after(last, played));
    }
    assert_eq!(positions.len() - 1, plies.unsigned_abs() as usize, "{}", fen(start));
    assert!(plies == 0 || positions.last().unwrap().is_checkmate(), "{}", fen(start));
    positions
}

/// Compares the solver alone, the search alone, and the two together. Returns how many values are not DTM.
fn compare(positions: &[Chess]) -> usize {
    let (mut plain, mut files) = (PlainSearch::default(), TableFiles::default());
    let expected: Vec<i32> = positions.iter().map(|position| plain.plies(position).unwrap_or(0)).collect();
    let slower: Vec<usize> = (0..positions.len())
        .filter(|&index| expected[index] != 0 && expected[index] != plain.dtm(&positions[index]))
        .collect();
    for lookups in [0, 200, usize::MAX] {
        let mut dtm50 = Dtm50::with_lookups(lookups);
        let found = with_tables(&mut files, |files| dtm50.plies(files, positions, &|_| {}));
        for ((position, found), expected) in positions.iter().zip(found).zip(&expected) {
            assert_eq!(found, *expected, "{} with {lookups} lookups", fen(position));
        }
        for &index in slower.iter().take(2) {
            let line = check_line(&mut files, &mut dtm50, &positions[index], expected[index]);
            // Just after the clock has been reset, the plain search would have to visit the whole ending at every clock.
            let last = line.iter().position(|position| position.halfmoves() == 0).unwrap_or(line.len() - 1);
            for (played, position) in line[..=last].iter().enumerate() {
                let left = (line.len() - 1 - played) as i32;
                assert_eq!(plain.plies(position).map(i32::abs), Some(left), "{}", fen(position));
            }
        }
    }
    slower.len()
}

/// Seeded wins and losses whose clocks have at most this many plies left. Each is a ply too late, just in time, or has
/// a ply or two to spare.
fn late(name: &str, count: usize, plies_left: u32) -> Vec<Chess> {
    let mut prober = Prober::over(&files_for(&[ending(name).table(Metric::Dtz)]));
    let mut rng = fastrand::Rng::with_seed(50);
    let positions = std::iter::repeat_with(|| {
        let position = ending(name).random_position(&mut rng);
        let dtz = prober.distance(&position, Metric::Dtz).unwrap().unsigned_abs();
        let left = (dtz + rng.u32(0..=3)).saturating_sub(1);
        (dtz > 0 && (1..=plies_left).contains(&left)).then(|| with_clock(&position, 100 - left))
    });
    positions.flatten().take(count).collect()
}

#[test]
fn three_men_agree_with_a_plain_search() {
    let slower = compare(&late("KPvK", 1000, 8));
    assert!(slower > 10, "{slower}");
    compare(&late("KQvK", 20, 4));
    // The pawn has to run before the king has cleared its way.
    let start = position("8/8/8/k7/8/8/K4P2/8 w");
    compare(&(80..=100).map(|clock| with_clock(&start, clock)).collect::<Vec<_>>());
}

#[test]
fn four_men_agree_with_a_plain_search() {
    for name in ["KQvKR", "KRvKP", "KPvKP"] {
        assert!(compare(&late(name, 60, 3)) > 0, "{name}");
    }
}

#[test]
fn castling_keeps_the_clock_running_and_en_passant_counts() {
    let at_clocks = |fen: &str| (95..=100).map(|clock| with_clock(&position(fen), clock)).collect::<Vec<_>>();
    let castling = ["3k4/8/8/8/8/8/1r6/R3K3 w Q", "8/8/8/8/8/8/8/R3K1k1 w Q", "8/8/8/8/8/8/1k5P/4K2R b K"];
    compare(&castling.map(at_clocks).concat());
    compare(
        &["8/8/8/8/1p6/8/P7/K6k w", "8/8/8/8/Pp6/8/8/K2k4 b - a3", "7k/8/8/K7/1p6/8/P7/8 b"].map(at_clocks).concat(),
    );
}

/// Checks longest mates from the statistics of chesstb (github.com/noobpwnftw/chesstb), an independent generator.
fn agrees_with_chesstb(longest: &[(&str, i32)]) {
    let mut files = TableFiles::default();
    for &(fen, plies) in longest {
        let (start, mut dtm50) = ([position(fen)], Dtm50::default());
        assert_eq!(with_tables(&mut files, |files| dtm50.plies(files, &start, &|_| {})), [plies], "{fen}");
        check_line(&mut files, &mut dtm50, &start[0], plies);
    }
}

#[test]
#[ignore = "needs tables of five men"]
fn two_bishops_against_a_knight_take_as_long_as_published() {
    agrees_with_chesstb(&[("1n3B2/8/8/8/8/8/6B1/K1k5 w", 131)]);
}

#[test]
#[ignore = "needs the tables of the full check"]
fn mates_through_several_long_phases_take_as_long_as_published() {
    agrees_with_chesstb(&[("2K3N1/8/2k3N1/8/8/p7/8/8 b", 131), ("8/7p/k7/8/N7/K7/5N2/8 w", 223)]);
}
