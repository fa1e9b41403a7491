//! The bitbase against the prober.

use crate::{after, ending, fen, files_for, legal, only, sample, setup};
use endgame_tablebase::{ErrorCode, Metric, Prober, TableFiles, Wdl, analysis::Bitbase};
use shakmaty::{Color, EnPassantMode, Piece, Position, Square};
use std::collections::BTreeSet;

/// Compares random positions, in both colours, and those after their double pushes. Returns the classes met and
/// how often the right to capture en passant changed the result.
fn compare(name: &str, placements: usize) -> (BTreeSet<Wdl>, usize) {
    let mut stored = files_for(&[ending(name).table(Metric::Wdl)]);
    let bitbase = Bitbase::build(&mut stored, &[ending(name)]).unwrap();
    let (mut prober, mut rng) = (Prober::over(&stored), fastrand::Rng::with_seed(3));
    let (mut classes, mut changed) = (BTreeSet::new(), 0);
    for drawn in sample(ending(name), placements, 100).iter().map(setup) {
        let start = legal(if rng.bool() { drawn.into_mirrored() } else { drawn }).unwrap();
        let pushed =
            start.legal_moves().into_iter().map(|m| after(&start, m)).filter(|p| p.maybe_ep_square().is_some());
        for position in pushed.chain([start.clone()]) {
            let expected = prober.wdl(&position).unwrap();
            let mut men: Vec<_> = position.board().iter().collect();
            rng.shuffle(&mut men);
            let answer = bitbase.probe(&men, position.turn(), position.ep_square(EnPassantMode::Always));
            assert_eq!(answer, Ok(expected), "{}", fen(&position));
            assert_eq!(bitbase.probe_fen(&fen(&position)), Ok(expected));
            changed += usize::from(bitbase.probe(&men, position.turn(), None) != Ok(expected));
            classes.insert(expected);
        }
    }
    (classes, changed)
}

#[test]
fn agrees_with_the_prober() {
    for name in ["KPvK", "KRvKN", "KBBvK", "KRvKR", "KRvKP", "KPPvK"] {
        assert_eq!(compare(name, 100).0, [Wdl::Loss, Wdl::Draw, Wdl::Win].into(), "{name}");
    }
}

#[test]
fn honours_en_passant() {
    assert!(compare("KPvKP", 1000).1 > 0);
}

#[test]
fn gives_all_five_classes() {
    assert_eq!(compare("KBBvKN", 60).0.len(), 5);
}

#[test]
fn moves_as_bytes_and_says_what_it_holds() {
    let queen = ending("KQvK");
    let bytes = Bitbase::unpack(&only(&queen.table(Metric::Wdl).needs()), queen).unwrap();
    let mut bitbase = Bitbase::default();
    assert_eq!(bitbase.insert(bytes[..bytes.len() - 1].to_vec()).unwrap_err().code, ErrorCode::CorruptTable);
    assert_eq!(bitbase.insert(Vec::new()).unwrap_err().code, ErrorCode::CorruptTable);
    bitbase.insert(bytes.clone()).unwrap();
    bitbase.insert(bytes.clone()).unwrap();
    assert_eq!(bitbase.bytes(), bytes.len());
    // A bit for each position and side to move would be 2 x 10 x 64 x 64 bits.
    assert!(bytes.len() < 2 * 5120 / 4);
    assert_eq!(bitbase.probe_fen("8/8/8/8/8/2k5/7q/K7 b"), Ok(Wdl::Win));
    assert_eq!(bitbase.probe_fen("8/8/8/8/8/2k5/8/K7 w"), Ok(Wdl::Draw));
}

#[test]
fn bad_input_names_its_cause() {
    let bitbase = Bitbase::build(&mut TableFiles::default(), &[ending("KRvK")]).unwrap();
    for (men, code, reason) in [
        ("Ka1 Rb2", ErrorCode::IllegalPosition, "one king"),
        ("Ka1 Kc1 kh8", ErrorCode::IllegalPosition, "one king"),
        ("Ka1 Ra1 kh8", ErrorCode::IllegalPosition, "Two men stand on a1"),
        ("Ka1 Pb8 kh8", ErrorCode::IllegalPosition, "back rank"),
        ("Ka1 Rh1 kh8", ErrorCode::IllegalPosition, "black king is in check"),
        ("Ka1 Rh1 kb2", ErrorCode::IllegalPosition, "in check"),
        ("Ka1 qb3 kh8", ErrorCode::MissingTable, "KQvK"),
        ("Ka1 Pa2 Pb2 Pc2 Pd2 kh8", ErrorCode::TooManyMen, "has 6"),
    ] {
        let read =
            |man: &str| (man[1..].parse::<Square>().unwrap(), Piece::from_char(man.as_bytes()[0].into()).unwrap());
        let error = bitbase.probe(&men.split(' ').map(read).collect::<Vec<_>>(), Color::White, None).unwrap_err();
        assert!(error.code == code && error.message.contains(reason), "{men}: {error}");
    }
    assert_eq!(bitbase.probe_fen("chess").unwrap_err().code, ErrorCode::InvalidFen);
    assert_eq!(bitbase.probe_fen("4k3/8/8/8/8/8/8/R3K3 w Q").unwrap_err().code, ErrorCode::Unsupported);
    assert_eq!(Bitbase::endings(&[ending("KRvK-Q")]).unwrap_err().code, ErrorCode::Unsupported);
}
