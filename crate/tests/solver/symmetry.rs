use endgame_tablebase::{Metric, Placement, Prober, RowReader};
use shakmaty::{Board, ByColor, CastlingMode, Chess, EnPassantMode, FromSetup, Position, PositionError};

use crate::{files_with, table};

fn transformed(position: &Chess, change: impl Fn(&mut shakmaty::Setup)) -> Chess {
    let mut setup = position.to_setup(EnPassantMode::Legal);
    change(&mut setup);
    Chess::from_setup(setup, CastlingMode::Standard).or_else(PositionError::ignore_impossible_check).unwrap()
}

/// Every image of a position has its value, whether it is probed alone or read with its row.
#[test]
fn mirrors_and_swapped_colours_keep_the_value() {
    let tables = ["KRvKN.dtz", "KBBvK.dtm", "KRvKR.dtc", "KRvKP.dtm", "KPPvK.dtz"].map(table);
    let stored = files_with(&tables);
    let (reader, mut prober, mut rng) = (RowReader::new(&stored), Prober::over(&stored), fastrand::Rng::with_seed(2));
    for table in tables {
        let flips: &[fn(&mut Board)] = match table.ending.has_pawns() {
            true => &[Board::flip_horizontal],
            false => &[Board::flip_horizontal, Board::flip_vertical, Board::flip_diagonal, Board::rotate_90],
        };
        let mut decisive = 0;
        for _ in 0..200 {
            let position = table.ending.random_position(&mut rng);
            let value = prober.distance(&position, table.metric).unwrap();
            decisive += usize::from(value != 0);
            let mirrored = flips.iter().map(|flip| transformed(&position, |setup| flip(&mut setup.board)));
            for image in mirrored.flat_map(|image| [transformed(&image, shakmaty::Setup::mirror), image]) {
                assert_eq!(prober.distance(&image, table.metric).unwrap(), value, "{table}");
                assert_eq!(read(&reader, &image, table.metric), value, "{table}");
            }
        }
        assert!(decisive > 20, "{table}");
    }
}

fn read(reader: &RowReader, position: &Chess, metric: Metric) -> i32 {
    let (placement, kings) =
        (Placement::of(position), ByColor::new_with(|color| position.board().king_of(color).unwrap()));
    assert_eq!(placement.position(kings, position.turn()).unwrap().board(), position.board());
    let scores = reader.scores(&placement, position.turn(), metric).unwrap();
    let is_lost = shakmaty::Bitboard(scores.lost()[usize::from(kings.white)]).contains(kings.black);
    i32::from(scores.plies(kings)) * if is_lost { -1 } else { 1 }
}
