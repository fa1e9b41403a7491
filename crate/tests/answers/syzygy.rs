use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use endgame_tablebase::answer::{
    BestMoveOptions, Category, Distance, ProbeOptions, ReadAt, Syzygy, Values, WithSyzygy, best_move, probe, verdict,
};
use endgame_tablebase::notation::write_fen;
use endgame_tablebase::{ErrorCode, Metric, Result, Wdl};
use shakmaty::{Chess, Position};

use crate::support::{Tables, ending, position, reference, with_clock};

/// A file in memory that counts the bytes read from it.
struct Counted(Vec<u8>, Arc<AtomicUsize>);

impl ReadAt for Counted {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let length = io::Read::read(&mut self.0.get(offset as usize..).unwrap_or_default(), buffer)?;
        self.1.fetch_add(length, Ordering::Relaxed);
        Ok(length)
    }
}

fn add(syzygy: &mut Syzygy, name: &str, bytes: Vec<u8>, read: &Arc<AtomicUsize>) -> Result<bool> {
    syzygy.add(name, bytes.len() as u64, Box::new(Counted(bytes, read.clone())))
}

/// The reference files whose names pass the filter, and the count of bytes read from them.
fn open(filter: impl Fn(&str) -> bool) -> (Syzygy, Arc<AtomicUsize>) {
    let (mut syzygy, read) = (Syzygy::default(), Arc::default());
    for entry in std::fs::read_dir(reference().join("syzygy")).unwrap() {
        let path = entry.unwrap().path();
        if filter(path.to_str().unwrap()) {
            assert_eq!(add(&mut syzygy, path.to_str().unwrap(), std::fs::read(&path).unwrap(), &read), Ok(true));
        }
    }
    (syzygy, read)
}

#[test]
#[ignore = "needs the reference data"]
fn syzygy_agrees_with_our_tables_up_to_its_rounding() {
    let (mut syzygy, _) = open(|_| true);
    let (mut tables, mut rng, mut rounded) = (Tables::default(), fastrand::Rng::with_seed(5), 0);
    for ending in ["KPvK", "KRvK", "KBNvK", "KQvKR", "KQPvK", "KQvKP"].map(ending) {
        for _ in 0..5000 {
            let position = ending.random_position(&mut rng);
            let fen = write_fen(&position);
            assert_eq!(syzygy.wdl(&position), tables.wdl(&position), "{fen}");
            let theirs = syzygy.distance(&position, Metric::Dtz).unwrap().unwrap();
            let ours = tables.distance(&position, Metric::Dtz).unwrap().unwrap().plies;
            assert!(
                ours == theirs.plies || (theirs.rounded && ours == theirs.plies + ours.signum()),
                "{fen}: {ours}, {theirs:?}"
            );
            rounded += usize::from(theirs.rounded);
        }
    }
    assert!(rounded > 1000);
}

#[test]
#[ignore = "needs the reference data"]
fn a_defence_that_may_be_rounded_is_not_called_precise() {
    let (mut syzygy, _) = open(|_| true);
    // The true DTZ is -3: Kf6 lets the pawn promote at once, but Kf8 blocks it.
    let dtz = syzygy.distance(&position("8/5Pk1/8/7Q/8/2K5/8/8 b"), Metric::Dtz);
    assert_eq!(dtz, Ok(Some(Distance { plies: -2, rounded: true })));
}

#[test]
#[ignore = "needs the reference data"]
fn rounding_is_shown_where_it_decides_the_fifty_move_rule() {
    let (mut syzygy, _) = open(|_| true);
    for (fen, sign) in [("8/8/8/4k3/8/8/8/KR6 w", 1), ("8/8/8/4k3/8/8/8/KR6 b", -1)] {
        let mut at =
            |clock| verdict(&mut syzygy, &with_clock(&position(fen), clock), &ProbeOptions::default()).unwrap();
        let fresh = at(0);
        assert_eq!((fresh.precise_dtz, fresh.dtm), (None, None));
        let edge = 100 - fresh.dtz.unwrap().unsigned_abs();
        let expected = [Category::Win, Category::SyzygyWin, Category::CursedWin];
        assert_eq!(
            [edge - 1, edge, edge + 1].map(|clock| at(clock).category),
            expected.map(|win| if sign > 0 { win } else { -win })
        );
    }
    let mut now = position("k7/8/8/8/8/8/7P/7K w");
    while let Some(best) = best_move(&mut syzygy, &now, &BestMoveOptions::default()).unwrap() {
        now = position(&best.fen);
        assert!(now.halfmoves() < 100);
    }
    assert!(now.is_checkmate());
}

#[test]
#[ignore = "needs the reference data"]
fn files_are_read_in_place_and_nothing_is_built_for_what_they_cover() {
    let (mut syzygy, read) = open(|_| true);
    let (mut own, options) = (Tables::default(), ProbeOptions::default());
    let mut source = WithSyzygy { own: &mut own, is_stored: &|_| false, syzygy: &mut syzygy };
    let answer = probe(&mut source, &position("3k4/4r3/3K4/3B4/8/8/8/5R2 w"), &options).unwrap();
    assert_eq!((answer.verdict.category, answer.moves[0].san.as_str()), (Category::Win, "Rf8+"));
    assert!(own.read.is_empty() && read.load(Ordering::Relaxed) < 200_000, "{read:?} bytes");

    // Stored tables are exact and know DTM, and only ours know castling.
    let mut source =
        WithSyzygy { own: &mut own, is_stored: &|table| table.ending == ending("KRvK"), syzygy: &mut syzygy };
    for fen in ["8/8/8/4k3/8/8/8/KR6 w", "4k3/8/8/8/8/8/8/4K2R w K"] {
        assert_eq!(probe(&mut source, &position(fen), &options), Ok(Tables::default().answer(fen)));
    }
}

#[test]
#[ignore = "needs the reference data"]
fn without_dtz_files_the_clock_leaves_a_win_open() {
    let (mut syzygy, _) = open(|name| name.ends_with(".rtbw"));
    let start = position("8/8/8/4k3/8/8/8/KR6 w");
    let answer = probe(&mut syzygy, &start, &ProbeOptions::default()).unwrap();
    assert_eq!((answer.verdict.category, answer.verdict.dtz), (Category::Win, None));
    assert_eq!(answer.moves[0].outcome, Category::SyzygyWin);
}

#[test]
#[ignore = "needs the reference data"]
fn our_tables_fill_the_gaps_of_a_set() {
    let (mut syzygy, _) = open(|name| name.contains("KQvKR.") || name.contains("KQvKP."));
    let (mut own, mut truth, mut rng) = (Tables::default(), Tables::default(), fastrand::Rng::with_seed(7));
    let mut source = WithSyzygy { own: &mut own, is_stored: &|_| false, syzygy: &mut syzygy };
    for _ in 0..2000 {
        let position = ending("KQvKR").random_position(&mut rng);
        assert_eq!(source.wdl(&position), truth.wdl(&position), "{}", write_fen(&position));
        let [theirs, ours] = [source.distance(&position, Metric::Dtz), truth.distance(&position, Metric::Dtz)];
        assert!((theirs.unwrap().unwrap().plies - ours.unwrap().unwrap().plies).abs() <= 1, "{}", write_fen(&position));
    }
    assert!(!own.read.is_empty() && own.read.iter().all(|table| table.ending.men() == 3), "{:?}", own.read);
}

#[test]
#[ignore = "needs the reference data"]
fn a_damaged_file_is_named_and_skipped_or_gives_a_value_and_never_a_panic() {
    let whole = std::fs::read(reference().join("syzygy/KPvK.rtbw")).unwrap();
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(6), 0);
    for _ in 0..300 {
        let (mut syzygy, mut bytes) = (Syzygy::default(), whole.clone());
        bytes[rng.usize(4..120)] = rng.u8(..);
        add(&mut syzygy, "KPvK.rtbw", bytes, &Arc::default()).unwrap();
        if let Err(error) = syzygy.wdl(&ending("KPvK").random_position(&mut rng)) {
            assert!(error.code == ErrorCode::TooManyMen && syzygy.faults[0].contains("KPvK.rtbw"), "{error:?}");
            refused += 1;
        }
    }
    assert!(refused > 0);
}

#[test]
fn files_that_are_not_tables_are_skipped_or_refused() {
    let mut syzygy = Syzygy::default();
    let mut add = |name, bytes: &[u8]| add(&mut syzygy, name, bytes.to_vec(), &Arc::default());
    for name in ["checksum.md5", "KQvK.txt", "._KQvK.rtbw", "KQQQQQQvK.rtbw", "QvK.rtbw", ""] {
        assert_eq!(add(name, &[0; 80]), Ok(false), "{name}");
    }
    assert!(add("KQvK.rtbw", &[0; 79]).unwrap_err().message.contains("incomplete"));
    assert!(add("c:\\tb\\kqvk.RTBZ", &[0; 80]).unwrap_err().message.contains("\"KQvK.rtbz\" does not start"));
}

/// A Syzygy WDL file of a pawnless ending in which White always wins: the format stores that in its header alone.
fn always_won(men: &[u8]) -> Vec<u8> {
    let mut bytes = vec![0x71, 0xe8, 0x23, 0x5d, 1, 0];
    bytes.extend(men.iter().map(|man| man * 0x11));
    bytes.resize(bytes.len().next_multiple_of(2), 0);
    bytes.extend([0x80, 4, 0x80, 0]);
    bytes.resize(80, 0);
    bytes
}

#[test]
fn files_of_six_and_seven_men_answer_what_our_tables_cannot() {
    for (name, men, fen) in [
        ("KQRRRvK.rtbw", &[6, 14, 5, 4, 4, 4][..], "7k/8/8/8/8/8/8/KRRRQ3 w"),
        ("KQRRRRvK.rtbw", &[6, 14, 5, 4, 4, 4, 4], "7k/8/8/8/8/8/8/KRRRRQ2 w"),
    ] {
        let (mut own, mut syzygy) = (Tables::default(), Syzygy::default());
        assert_eq!(add(&mut syzygy, name, always_won(men), &Arc::default()), Ok(true));
        let mut source = WithSyzygy { own: &mut own, is_stored: &|_| false, syzygy: &mut syzygy };
        assert_eq!(source.wdl(&position(fen)), Ok(Wdl::Win));
        assert_eq!(source.wdl(&position(fen).swap_turn().unwrap()), Ok(Wdl::Loss));
        assert_eq!(source.distance(&position(fen), Metric::Dtm), Ok(None::<Distance>));
        assert_eq!(source.wdl(&Chess::default()).unwrap_err().code, ErrorCode::TooManyMen);
    }
}
