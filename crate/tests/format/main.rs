//! Table files: those of format version 1 stay readable, and damaged ones never give a wrong value.

use endgame_tablebase::{ErrorCode, Metric, PAGE_BYTES, Prober, Result, RowReader, TableFiles, TableId, check_file};
use shakmaty::{Chess, Color};
use xxhash_rust::xxh32::xxh32;

/// Never regenerate these: they stand for what users have stored.
const VERSION_1: [(&str, &[u8]); 4] = [
    ("KRvK.wdl", include_bytes!("version-1/KRvK.wdl")),
    ("KRvK.dtm", include_bytes!("version-1/KRvK.dtm")),
    ("KPvK.wdl", include_bytes!("version-1/KPvK.wdl")),
    ("KPvK.dtz", include_bytes!("version-1/KPvK.dtz")),
];

fn pinned() -> [TableId; 4] {
    VERSION_1.map(|(name, _)| name.parse().unwrap())
}

fn built(tables: &[TableId]) -> TableFiles {
    let mut stored = TableFiles::default();
    stored.ensure(tables).unwrap();
    stored
}

fn value(prober: &mut Prober, position: &Chess, metric: Metric) -> Result<i32> {
    if metric == Metric::Wdl { prober.wdl(position).map(|wdl| wdl as i32) } else { prober.distance(position, metric) }
}

/// Probes as a worker does, supplying pages on demand. Returns how many pages that took too.
fn paged<'a>(files: impl Fn(TableId) -> &'a [u8], position: &Chess, metric: Metric) -> (Result<i32>, usize) {
    let (mut prober, mut pages) = (Prober::default(), 0);
    loop {
        match value(&mut prober, position, metric) {
            Err(error) if error.code == ErrorCode::Lacking => {
                let wants = prober.take_wants();
                assert!(!wants.is_empty() && pages < 1000);
                for want in wants {
                    prober.supply(
                        want,
                        files(want.table).chunks(PAGE_BYTES).nth(want.page as usize).unwrap_or(&[]).to_vec(),
                    );
                    pages += 1;
                }
            }
            result => return (result, pages),
        }
    }
}

#[test]
fn version_1_files_hold_the_values_that_a_fresh_build_finds() {
    let fresh = built(&pinned());
    let mut old = fresh.clone();
    for (table, (_, file)) in pinned().into_iter().zip(VERSION_1) {
        assert_eq!(check_file(file), Ok(table));
        old.insert(file.to_vec()).unwrap();
    }
    let readers = [RowReader::new(&fresh), RowReader::new(&old)];
    for table in pinned() {
        for (placement, turn) in
            table.ending.placements().into_iter().flat_map(|row| Color::ALL.map(|turn| (row, turn)))
        {
            let [fresh, old] = readers.each_ref().map(|reader| {
                let scores = reader.scores(&placement, turn, table.metric).unwrap();
                (scores.won(), scores.lost(), (0..40).map(|plies| scores.at_least(plies)).collect::<Vec<_>>())
            });
            assert!(fresh == old, "{table} {placement:?}");
        }
        let [fresh, old] = [&fresh, &old].map(|stored| Prober::over(stored).stats(table).unwrap().sides);
        assert_eq!(fresh, old);
    }
}

#[test]
fn a_newer_format_is_refused_with_advice_to_upgrade() {
    let mut file = VERSION_1[0].1.to_vec();
    file[4..8].copy_from_slice(&[2, 0, !2, !0]);
    let error = check_file(&file).unwrap_err();
    assert!(error.code == ErrorCode::Unsupported && error.message.contains("Upgrade"), "{error}");
    // A version that is merely damaged is not mistaken for a newer one.
    file[6] = !1;
    assert_eq!(check_file(&file).unwrap_err().code, ErrorCode::CorruptTable);
}

#[test]
fn a_probe_loads_only_the_pages_it_needs() {
    let table: TableId = "KBNvK.dtm".parse().unwrap();
    let (stored, mut rng) = (built(&[table]), fastrand::Rng::with_seed(3));
    let all_pages: usize =
        table.needs().iter().map(|&table| stored.file(table).unwrap().len().div_ceil(PAGE_BYTES)).sum();
    let mut loaded = 0;
    for _ in 0..20 {
        let position = table.ending.random_position(&mut rng);
        let (result, pages) = paged(|table| stored.file(table).unwrap(), &position, Metric::Dtm);
        assert_eq!(result, Prober::over(&stored).distance(&position, Metric::Dtm));
        loaded += pages;
    }
    assert!(loaded < 20 * all_pages * 2 / 3, "{loaded} of 20 × {all_pages}");
}

fn mutated(file: &[u8], rng: &mut fastrand::Rng) -> Vec<u8> {
    let mut changed = file.to_vec();
    while changed == file {
        let reach = if rng.bool() { changed.len() } else { changed.len().min(200) };
        let at = rng.usize(..reach);
        match rng.u8(..5) {
            0 => changed.truncate(at),
            1 => changed.insert(at, rng.u8(..)),
            2 => changed[at] = 0xff,
            _ => changed[at] ^= 1 << rng.u8(..8),
        }
    }
    changed
}

#[test]
fn a_damaged_file_gives_an_error_or_the_right_value() {
    let (stored, mut rng) = (built(&pinned()), fastrand::Rng::with_seed(4));
    let (mut right, mut refused) = (Prober::over(&stored), 0);
    for round in 0..1200 {
        let table = pinned()[round % 4];
        let damaged = mutated(stored.file(table).unwrap(), &mut rng);
        assert_eq!(check_file(&damaged).unwrap_err().code, ErrorCode::CorruptTable);
        let position = table.ending.random_position(&mut rng);
        let files = |wanted| if wanted == table { &damaged[..] } else { stored.file(wanted).unwrap() };
        match paged(files, &position, table.metric).0 {
            Ok(found) => assert_eq!(Ok(found), value(&mut right, &position, table.metric)),
            Err(error) => {
                assert_eq!((error.code, error.table), (ErrorCode::CorruptTable, Some(table)));
                refused += 1;
            }
        }
    }
    assert!(refused > 500);
}

/// Here the checksum is mended after the damage, so that the fields themselves are put to the test.
#[test]
fn a_header_with_nonsense_in_it_causes_no_panic() {
    let (stored, mut rng) = (built(&pinned()), fastrand::Rng::with_seed(5));
    let (mut accepted, mut refused) = (0, 0);
    for round in 0..3000 {
        let table = pinned()[round % 4];
        let mut file = stored.file(table).unwrap().to_vec();
        let end = 16 + u32::from_le_bytes(file[8..12].try_into().unwrap()) as usize;
        (0..rng.u8(1..3)).for_each(|_| file[rng.usize(16..end)] = rng.u8(..));
        let checksum = xxh32(&file[16..end], 0);
        file[12..16].copy_from_slice(&checksum.to_le_bytes());
        let mut stored = stored.clone();
        let outcome = stored.insert(file).and_then(|table| {
            let mut prober = Prober::over(&stored);
            prober.stats(table)?;
            value(&mut prober, &table.ending.random_position(&mut rng), table.metric)
        });
        *(if outcome.is_ok() { &mut accepted } else { &mut refused }) += 1;
    }
    assert!(accepted > 100 && refused > 100, "{accepted} {refused}");
}
