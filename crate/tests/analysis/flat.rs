//! The flat export, read back by the index that the documentation gives.

use crate::{ending, legal, only};
use endgame_tablebase::{ErrorCode, Metric, Prober, analysis::FlatExport};
use shakmaty::{Color, Piece, Setup, Square};

const TRIANGLE: [u32; 10] = [0, 1, 2, 3, 9, 10, 11, 18, 19, 27];

/// `men` are the axes. Every `stride`th cell is compared with a probe.
fn check(name: &str, metric: Metric, turn: Color, men: &str, shape: &str, stride: usize) {
    let mut export = FlatExport::new(ending(name).table(metric), turn).unwrap();
    let stored = only(&export.needs());
    let file: Vec<u8> = std::iter::from_fn(|| export.next_chunk(&stored).unwrap()).flatten().collect();
    assert_eq!(file.len(), export.total_bytes());
    assert_eq!(&file[..10], b"\x93NUMPY\x01\x00\x76\x00");
    let header = str::from_utf8(&file[10..128]).unwrap();
    assert_eq!(header.trim_end(), format!("{{'descr': '<i2', 'fortran_order': False, 'shape': {shape}, }}"));
    assert!(header.ends_with('\n'));

    let mut prober = Prober::over(&stored);
    for (cell, bytes) in file[128..].chunks(2).enumerate().step_by(stride) {
        let mut squares: Vec<u32> = (0..men.len()).rev().map(|axis| (cell >> (6 * axis)) as u32 % 64).collect();
        let first = squares[0];
        squares[0] = if name.contains('P') { 8 + first / 4 * 8 + first % 4 } else { TRIANGLE[first as usize] };
        let board = squares.iter().zip(men.chars()).map(|(&i, c)| (Square::new(i), Piece::from_char(c).unwrap()));
        let setup = Setup { board: board.collect(), turn, ..Setup::empty() };
        let position = Some(setup).filter(|setup| setup.board.occupied().count() == men.len()).and_then(legal);
        let expected = position.map_or(-32768, |position| {
            let wdl = prober.wdl(&position).unwrap() as i32;
            let mut plies = || prober.distance(&position, metric).unwrap().abs();
            match (metric, wdl.signum()) {
                (Metric::Wdl, _) | (_, 0) => wdl,
                (Metric::Dtm, 1) => (plies() + 1) / 2,
                (Metric::Dtm, _) => -1 - plies() / 2,
                (_, 1) => plies(),
                _ => -1 - plies(),
            }
        });
        assert_eq!(i32::from(i16::from_le_bytes([bytes[0], bytes[1]])), expected, "{name} at {squares:?}");
    }
}

#[test]
fn every_cell_holds_the_value_of_its_position() {
    for turn in Color::ALL {
        check("KRvK", Metric::Dtm, turn, "RKk", "(10, 64, 64)", 1);
        check("KPvK", Metric::Dtz, turn, "PKk", "(24, 64, 64)", 1);
    }
    check("KQvKR", Metric::Dtc, Color::Black, "QrKk", "(10, 64, 64, 64)", 101);
    check("KRvKP", Metric::Wdl, Color::White, "pRKk", "(24, 64, 64, 64)", 101);
    check("KPvKP", Metric::Wdl, Color::Black, "PpKk", "(24, 64, 64, 64)", 101);
}

#[test]
fn names_its_file_and_refuses_castling_tables() {
    let export = FlatExport::new(ending("KRvK").table(Metric::Dtm), Color::Black).unwrap();
    assert_eq!(export.file_name(), "KRvK.dtm.black.npy");
    let refused = FlatExport::new(ending("KRvK-Q").table(Metric::Dtm), Color::White);
    assert_eq!(refused.err().unwrap().code, ErrorCode::Unsupported);
}
