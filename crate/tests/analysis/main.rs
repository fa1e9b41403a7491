//! Games, studies and whole tables, each checked against single probes or a plain search.

mod bitbase;
mod flat;
mod mining;
mod pgn;
mod plain_search;
mod review;
mod special_tables;
mod study;

use endgame_tablebase::answer::{legal_position, read_fen, write_fen as fen};
use endgame_tablebase::{Ending, Metric, Placement, Shelf, TableId};
use shakmaty::{ByColor, Chess, Color, EnPassantMode, Move, Position, Setup, Square};

/// Builds these tables, or takes them from the folder in `TABLEBASE_TABLES` if they are there.
fn shelf(tables: &[TableId]) -> Shelf {
    let mut shelf = Shelf::default();
    if let Some(folder) = std::env::var_os("TABLEBASE_TABLES") {
        tables.iter().for_each(|&table| load(&mut shelf, folder.as_ref(), table));
    }
    shelf.ensure(tables).unwrap();
    shelf
}

fn load(shelf: &mut Shelf, folder: &std::path::Path, table: TableId) {
    for needed in table.needs() {
        if shelf.contains(needed) {
            continue;
        }
        match std::fs::read(folder.join(needed.to_string())) {
            Ok(file) => assert_eq!(shelf.insert(file).unwrap(), needed),
            Err(_) => {
                needed.inputs().into_iter().for_each(|input| load(shelf, folder, input));
                shelf.ensure(&[needed]).unwrap();
            }
        }
    }
}

/// The ending in these metrics, with every table that one of its moves leads into.
fn shelf_with_moves(ending: Ending, metrics: &[Metric]) -> Shelf {
    let tables = metrics.iter().map(|&metric| ending.table(metric));
    shelf(&tables.flat_map(|table| [table.inputs(), vec![table]].concat()).collect::<Vec<_>>())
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

/// A shelf with these tables and no others, to show that a list of needs is complete.
fn only(tables: &[TableId]) -> Shelf {
    let mut shelf = shelf(tables);
    let mut built = tables.to_vec();
    while let Some(table) = built.pop() {
        for other in [table.inputs(), table.needs()].concat() {
            if !tables.contains(&other) && shelf.contains(other) {
                shelf.remove(other);
                built.push(other);
            }
        }
    }
    shelf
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
