//! Reads arbitrary text as the name of a table, and as a FEN followed by a line with a typed move.
#![no_main]

use endgame_tablebase::answer::describe;
use endgame_tablebase::notation::{read_fen, read_move, write_fen};
use endgame_tablebase::{Ending, TableId};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(table) = text.parse::<TableId>() {
        assert_eq!(table.to_string().parse(), Ok(table));
    }

    let (fen, typed) = text.split_once('\n').unwrap_or((text, ""));
    let Ok(position) = read_fen(fen) else { return };
    let clean = write_fen(&position);
    assert_eq!(read_fen(&clean).as_ref().map(write_fen), Ok(clean));
    if let Ok(ending) = Ending::of(&position) {
        assert_eq!(ending.to_string().parse(), Ok(ending));
    }

    _ = read_move(&position, typed);
    for legal in describe(&position).moves {
        assert!(read_fen(&legal.fen).is_ok(), "{}", legal.fen);
        let by_san = read_move(&position, &legal.san).ok();
        assert!(by_san.is_some() && by_san == read_move(&position, &legal.uci).ok(), "{}", legal.san);
    }
});
