//! Tables for tests that are about something other than solving them.
//!
//! `TABLEBASE_TABLES` may list folders that `tablebase build --dir` has filled, as `PATH` lists them. A table is read
//! from the last that has it, and is built if none has.

use std::{collections::HashMap, env, fs, path::PathBuf, sync::LazyLock};

use endgame_tablebase::{Metric, TableFiles, TableId};

#[derive(serde::Deserialize)]
struct Manifest {
    tables: Vec<Entry>,
}

#[derive(serde::Deserialize)]
struct Entry {
    table: String,
    parts: Vec<Part>,
}

#[derive(serde::Deserialize)]
struct Part {
    hash: String,
}

/// The files that make up each table of those folders, by the table's name.
static PARTS: LazyLock<HashMap<String, Vec<PathBuf>>> = LazyLock::new(|| {
    let mut found = HashMap::new();
    for folder in env::var_os("TABLEBASE_TABLES").iter().flat_map(env::split_paths) {
        let manifest: Manifest = serde_json::from_slice(&fs::read(folder.join("manifest.json")).unwrap()).unwrap();
        let path = |part: Part| folder.join(format!("parts/{}.bin", part.hash));
        for Entry { table, parts } in manifest.tables {
            found.insert(table, parts.into_iter().map(path).collect());
        }
    }
    found
});

/// The tables of those folders, in order.
#[allow(dead_code, reason = "only some of the test programs that share this file call it")]
pub fn stored() -> Vec<TableId> {
    let mut tables: Vec<_> = PARTS.keys().map(|name| name.parse().unwrap()).collect();
    tables.sort();
    tables
}

/// Adds whatever is missing to read these tables.
pub fn ensure(files: &mut TableFiles, tables: &[TableId]) {
    let needed: Vec<_> = tables.iter().flat_map(|table| table.needs()).collect();
    for &table in &needed {
        if files.contains(table) {
            continue;
        }
        if let Some(parts) = PARTS.get(&table.to_string()) {
            let file = parts.iter().map(|part| fs::read(part).unwrap()).collect::<Vec<_>>().concat();
            assert_eq!(files.insert(file).unwrap(), table);
        } else {
            ensure(files, &table.inputs());
            // WDL and DTZ come from one solve if they are asked for together.
            let dtz = table.ending.table(Metric::Dtz);
            let with_dtz = table.metric == Metric::Wdl && needed.contains(&dtz);
            files.ensure(&[if with_dtz { dtz } else { table }]).unwrap();
        }
    }
}
