//! Games, studies and whole tables, each checked against single probes or a plain search.

mod bitbase;
#[cfg(feature = "full")]
mod dtm50;
mod explain;
mod flat;
mod full_review;
mod mining;
mod pgn;
mod plain_search;
mod real_files;
mod review;
mod special_tables;
mod study;
mod study_detours;
#[path = "../common/tables.rs"]
mod tables;

use endgame_tablebase::notation::{legal_position, read_fen, write_fen as fen};
use endgame_tablebase::{Ending, Metric, Placement, TableFiles, TableId};
use shakmaty::{ByColor, Chess, Color, EnPassantMode, Move, Position, Setup, Square};

/// All that it takes to read these tables.
fn files_for(wanted: &[TableId]) -> TableFiles {
    let mut stored = TableFiles::default();
    tables::ensure(&mut stored, wanted);
    stored
}

/// The ending in these metrics, with every table that one of its moves leads into.
fn files_with_moves(ending: Ending, metrics: &[Metric]) -> TableFiles {
    let tables = metrics.iter().map(|&metric| ending.table(metric));
    files_for(&tables.flat_map(|table| [table.inputs(), vec![table]].concat()).collect::<Vec<_>>())
}

fn ending(name: &str) -> Ending {
    name.parse().unwrap()
}

fn position(fen: &str) -> Chess {
    read_fen(fen).unwrap()
}

fn legal(setup: Setup) -> Option<Chess> {
    legal_position(setup).ok()
}

fn setup(position: &Chess) -> Setup {
    position.to_setup(EnPassantMode::Legal)
}

fn after(position: &Chess, played: Move) -> Chess {
    position.clone().play(played).unwrap()
}

/// These tables and no others, to show that a list of needs is complete.
fn only(tables: &[TableId]) -> TableFiles {
    let mut stored = files_for(tables);
    let mut built = tables.to_vec();
    while let Some(table) = built.pop() {
        for other in [table.inputs(), table.needs()].concat() {
            if !tables.contains(&other) && stored.contains(other) {
                stored.remove(other);
                built.push(other);
            }
        }
    }
    stored
}

/// Seeded positions, in runs that differ only in the kings and the turn, since the prober decodes those together.
fn sample(ending: Ending, placements: usize, each: usize) -> Vec<Chess> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut positions = Vec::new();
    for _ in 0..placements {
        let placement = Placement::of(&ending.random_position(&mut rng));
        let cells =
            (0..8192).map(|i| (ByColor { white: Square::new(i / 128), black: Square::new(i / 2 % 64) }, i % 2 == 0));
        let mut cells: Vec<_> = cells.collect();
        rng.shuffle(&mut cells);
        let legal = cells.into_iter().filter_map(|(kings, white)| placement.position(kings, Color::from_white(white)));
        positions.extend(legal.take(each));
    }
    positions
}
