//! How an engine uses a bitbase: unpack the endings once, then ask at every leaf of the search.
//!
//! `cargo run --release --example engine`

use endgame_tablebase::analysis::Bitbase;
use endgame_tablebase::notation::read_fen;
use endgame_tablebase::{Result, TableFiles, Wdl};
use shakmaty::{Chess, Position, san::San};

fn main() -> Result<()> {
    // An engine would add its files with `TableFiles::insert`. What it lacks is built here.
    let endings = ["KPvK".parse()?, "KQvK".parse()?, "KRvK".parse()?, "KBvK".parse()?, "KNvK".parse()?];
    let bitbase = Bitbase::build(&mut TableFiles::default(), &endings)?;
    println!("{} endings in {} KiB", endings.len(), bitbase.bytes() / 1024);

    let root = read_fen("8/k1P5/2K5/8/8/8/8/8 w")?;
    for candidate in root.legal_moves() {
        let mut leaf = root.clone();
        leaf.play_unchecked(candidate);
        println!("{:5} {:?}", San::from_move(&root, candidate).to_string(), -evaluate(&bitbase, &leaf)?);
    }
    Ok(())
}

/// An engine with a board of its own lists its men like this. One built on shakmaty can call `probe_position`.
fn evaluate(bitbase: &Bitbase, position: &Chess) -> Result<Wdl> {
    let men: arrayvec::ArrayVec<_, 32> = position.board().iter().collect();
    bitbase.probe(&men, position.turn(), position.maybe_ep_square())
}
