//! The entry for engines, on the folder that the release wrote.

use std::{fs, path::Path, path::PathBuf};

use endgame_tablebase::analysis::Bitbase;
use endgame_tablebase::answer::Category;
use endgame_tablebase::engine::{Tablebase, shakmaty::Position};
use endgame_tablebase::notation::read_fen;
use endgame_tablebase::{Ending, ErrorCode, Metric, Prober, TableFiles, Wdl};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/release/fixtures/folder");

#[test]
fn threads_share_one_tablebase_and_get_the_values_of_a_fresh_build() {
    let (tablebase, ending) = (Tablebase::with_cache(FOLDER, 16).unwrap(), "KPvK".parse::<Ending>().unwrap());
    let mut built = TableFiles::default();
    built.ensure(&[ending.table(Metric::Wdl)]).unwrap();
    std::thread::scope(|scope| {
        for seed in 0..8 {
            let (tablebase, mut prober) = (&tablebase, Prober::over(&built));
            scope.spawn(move || {
                let mut rng = fastrand::Rng::with_seed(seed);
                for position in (0..500).map(|_| ending.random_position(&mut rng)) {
                    assert_eq!(tablebase.wdl(&position).unwrap(), prober.wdl(&position).unwrap());
                }
            });
        }
    });
    let bitbase = Bitbase::build(&mut tablebase.load(&[ending.table(Metric::Wdl)]).unwrap(), &[ending]).unwrap();
    assert_eq!(bitbase.probe_fen("8/k1P5/2K5/8/8/8/8/8 w"), Ok(Wdl::Win));
}

#[test]
fn the_first_root_move_wins_on_the_last_clock_that_allows_it() {
    let tablebase = Tablebase::open(FOLDER).unwrap();
    let at = |clock: i32| read_fen(&format!("8/8/8/4k3/8/8/8/KR6 w - - {clock} 90")).unwrap();
    let plies = 1 - tablebase.rank_moves(&at(0)).unwrap()[0].dtz;
    assert_eq!(tablebase.rank_moves(&at(101 - plies)).unwrap()[0].outcome, Category::CursedWin);

    let mut position = at(100 - plies);
    while let Some(best) = tablebase.rank_moves(&position).unwrap().first() {
        assert_eq!(best.outcome, if position.turn().is_white() { Category::Win } else { Category::Loss });
        position.play_unchecked(best.played);
    }
    assert!(position.is_checkmate() && position.halfmoves() == 100);
}

/// A folder with this list of tables, and these parts of the release's, each changed.
fn folder_with(name: &str, manifest: &str, change: impl Fn(Vec<u8>) -> Option<Vec<u8>>) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(folder.join("parts")).unwrap();
    fs::write(folder.join("manifest.json"), manifest).unwrap();
    for part in fs::read_dir(Path::new(FOLDER).join("parts")).unwrap().map(Result::unwrap) {
        if let Some(bytes) = change(fs::read(part.path()).unwrap()) {
            fs::write(folder.join("parts").join(part.file_name()), bytes).unwrap();
        }
    }
    folder
}

#[test]
fn what_is_absent_or_damaged_is_an_error_that_says_which() {
    let manifest = fs::read_to_string(Path::new(FOLDER).join("manifest.json")).unwrap();
    let code = |folder: &Path, fen: &str| {
        Tablebase::open(folder).and_then(|tablebase| tablebase.wdl(&read_fen(fen)?)).unwrap_err().code
    };
    assert_eq!(code(FOLDER.as_ref(), "k7/8/8/8/8/8/8/KQRB4 b"), ErrorCode::MissingTable);
    assert_eq!(code(FOLDER.as_ref(), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"), ErrorCode::TooManyMen);

    let flipped = |bytes: Vec<u8>| Some(bytes.into_iter().map(|byte| byte ^ 1).collect());
    for (folder, expected) in [
        (Path::new(FOLDER).join("absent"), ErrorCode::MissingTable),
        (folder_with("no-parts", &manifest, |_| None), ErrorCode::MissingTable),
        (folder_with("cut-short", &manifest, |bytes| Some(bytes[..9].to_vec())), ErrorCode::CorruptTable),
        (folder_with("flipped", &manifest, flipped), ErrorCode::CorruptTable),
        (folder_with("foreign", "{\"name\":\"an app\"}", |_| None), ErrorCode::CorruptTable),
        (folder_with("path", &manifest.replace("\"hash\":\"b0d", "\"hash\":\"../"), Some), ErrorCode::CorruptTable),
        (folder_with("newer", &manifest.replace("\"version\":1", "\"version\":2"), Some), ErrorCode::Unsupported),
    ] {
        assert_eq!(code(&folder, "8/k1P5/2K5/8/8/8/8/8 w"), expected, "{}", folder.display());
    }
}
