//! Reads arbitrary text as PGN and annotates them. What is written must read back as the same games.
#![no_main]

use endgame_tablebase::Prober;
use endgame_tablebase::analysis::{Review, ReviewOptions, Stipulation, Study, StudyOptions};
use endgame_tablebase::notation::Pgn;
use endgame_tablebase_fuzz::THREE_MEN;

/// `None` if a game reaches a table with castling rights, which is not at hand.
fn annotate(pgn: &Pgn) -> Option<Vec<Review>> {
    let options = ReviewOptions { men: Some(3), ..ReviewOptions::default() };
    let mut prober = Prober::over(&THREE_MEN);
    (0..pgn.len()).map(|index| pgn.annotate(index, &mut prober, &options).ok()).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(pgn) = Pgn::new(text) else { return };
    assert_eq!(pgn.start_positions().len(), pgn.len());
    _ = pgn.game(0).and_then(|game| Study::new(&game, &StudyOptions::default(), &Stipulation::default()));

    let Some(games) = annotate(&pgn) else { return };
    let written: String = games.iter().map(|game| game.pgn.as_str()).collect();
    let again = Pgn::new(&written).ok().and_then(|pgn| annotate(&pgn)).unwrap_or_default();
    let play = |games: &[Review]| -> Vec<_> {
        games.iter().filter(|game| !game.positions.is_empty()).map(|game| game.positions.clone()).collect()
    };
    assert!(play(&games) == play(&again), "{written}");
});
