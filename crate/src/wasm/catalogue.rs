//! Questions that need no table.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::{from_js, names, to_js};
use crate::answer::{self, LegalMove};
use crate::notation::{read_fen, read_move};
use crate::{Ending, Estimate, Metric, Result, TableId};

#[wasm_bindgen(js_name = canonicalEnding)]
pub fn canonical_ending(name: &str) -> Result<String> {
    Ok(name.parse::<Ending>()?.to_string())
}

#[wasm_bindgen(js_name = allEndings)]
pub fn all_endings(men: usize) -> Vec<String> {
    Ending::all(men).iter().map(Ending::to_string).collect()
}

#[wasm_bindgen(js_name = tableNeeds)]
pub fn table_needs(table: &str) -> Result<Vec<String>> {
    Ok(names(table.parse::<TableId>()?.needs()))
}

/// These endings, and every ending that play can lead to from them.
#[wasm_bindgen(js_name = endingsReached)]
pub fn endings_reached(endings: Vec<String>) -> Result<Vec<String>> {
    let mut reached: Vec<Ending> = endings.iter().map(|name| name.parse()).collect::<Result<_>>()?;
    let mut next = 0;
    while let Some(&ending) = reached.get(next) {
        for input in ending.table(Metric::Wdl).inputs() {
            if !reached.contains(&input.ending) {
                reached.push(input.ending);
            }
        }
        next += 1;
    }
    Ok(reached.iter().map(Ending::to_string).collect())
}

#[wasm_bindgen(
    js_name = tableFacts,
    unchecked_return_type = "{ inputs: string[]; bytes: number; memory: number; seconds: number }"
)]
pub fn table_facts(table: &str, threads: usize) -> Result<JsValue> {
    #[derive(Serialize)]
    struct Facts {
        inputs: Vec<String>,
        bytes: f64,
        memory: f64,
        seconds: f64,
    }
    let table: TableId = table.parse()?;
    let Estimate { bytes, memory, seconds } = table.estimate(threads);
    Ok(to_js(&Facts { inputs: names(table.inputs()), bytes: bytes as f64, memory: memory as f64, seconds }))
}

#[wasm_bindgen(js_name = tablesTouched)]
pub fn tables_touched(fen: &str, options: JsValue) -> Result<Vec<String>> {
    answer::tables_touched(&read_fen(fen)?, &from_js(options)?).map(names)
}

/// Checks a table file a part at a time, so that a large one is never held whole.
#[wasm_bindgen]
#[derive(Default)]
pub struct FileCheck(crate::format::FileCheck);

#[wasm_bindgen]
impl FileCheck {
    #[wasm_bindgen(constructor)]
    pub fn new() -> FileCheck {
        FileCheck::default()
    }

    pub fn add(&mut self, part: &[u8]) -> Result<()> {
        self.0.add(part)
    }

    /// Says which table the file is.
    pub fn finish(&self) -> Result<String> {
        Ok(self.0.finish()?.to_string())
    }
}

#[wasm_bindgen(unchecked_return_type = "Description")]
pub fn describe(fen: &str) -> Result<JsValue> {
    Ok(to_js(&answer::describe(&read_fen(fen)?)))
}

#[wasm_bindgen(js_name = parseMove, unchecked_return_type = "LegalMove | null")]
pub fn parse_move(fen: &str, typed: &str) -> Result<JsValue> {
    let position = read_fen(fen)?;
    Ok(to_js(&read_move(&position, typed).ok().map(|play| LegalMove::new(&position, play))))
}
