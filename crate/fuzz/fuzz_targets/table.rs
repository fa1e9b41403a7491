//! Feeds the table reader arbitrary bytes. Checksums are off in fuzzing builds, so the decoders are reached.
#![no_main]

use endgame_tablebase::{Metric, Prober, check_file};
use endgame_tablebase_fuzz::THREE_MEN;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    _ = check_file(file);
    let mut stored = THREE_MEN.clone();
    let Ok(table) = stored.insert(file.to_vec()) else { return };
    let (mut prober, mut rng) = (Prober::over(&stored), fastrand::Rng::with_seed(0));
    _ = prober.stats(table);
    for _ in 0..8 {
        let position = table.ending.random_position(&mut rng);
        _ = prober.wdl(&position);
        if table.metric != Metric::Wdl {
            _ = prober.distance(&position, table.metric);
        }
    }
});
