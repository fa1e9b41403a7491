//! Scans of a whole table, which give their results a batch at a time. `next` gives `null` at the end.

use shakmaty::Color;
use wasm_bindgen::prelude::*;

use super::build_worker::BuildWorker;
use super::{from_js, names, to_js};
use crate::Result;
use crate::analysis::{FlatExport, Search, Zugzwangs};

#[wasm_bindgen]
pub struct ZugzwangScan(Zugzwangs);

#[wasm_bindgen]
impl ZugzwangScan {
    #[wasm_bindgen(constructor)]
    pub fn new(ending: &str) -> Result<ZugzwangScan> {
        Ok(ZugzwangScan(Zugzwangs::new(ending.parse()?)))
    }

    pub fn needs(&self) -> Vec<String> {
        names(self.0.needs())
    }

    pub fn fraction(&self) -> f32 {
        self.0.fraction()
    }

    #[wasm_bindgen(unchecked_return_type = "Zugzwang[] | null")]
    pub fn next(&mut self, worker: &BuildWorker) -> Result<JsValue> {
        Ok(to_js(&self.0.next_batch(&worker.files)?))
    }
}

#[wasm_bindgen]
pub struct SearchScan(Search);

#[wasm_bindgen]
impl SearchScan {
    #[wasm_bindgen(constructor)]
    pub fn new(ending: &str, filter: JsValue) -> Result<SearchScan> {
        Search::new(ending.parse()?, &from_js(filter)?).map(SearchScan)
    }

    pub fn needs(&self) -> Vec<String> {
        names(self.0.needs())
    }

    pub fn fraction(&self) -> f32 {
        self.0.fraction()
    }

    #[wasm_bindgen(unchecked_return_type = "Found[] | null")]
    pub fn next(&mut self, worker: &BuildWorker) -> Result<JsValue> {
        Ok(to_js(&self.0.next_batch(&worker.files)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Found | null")]
    pub fn sample(&self, worker: &BuildWorker, seed: f64) -> Result<JsValue> {
        Ok(to_js(&self.0.sample(&worker.files, seed as u64)?))
    }
}

#[wasm_bindgen]
pub struct FlatScan {
    export: FlatExport,
    written: usize,
}

#[wasm_bindgen]
impl FlatScan {
    #[wasm_bindgen(constructor)]
    pub fn new(table: &str, is_white: bool) -> Result<FlatScan> {
        Ok(FlatScan { export: FlatExport::new(table.parse()?, Color::from_white(is_white))?, written: 0 })
    }

    pub fn needs(&self) -> Vec<String> {
        names(self.export.needs())
    }

    #[wasm_bindgen(js_name = fileName)]
    pub fn file_name(&self) -> String {
        self.export.file_name()
    }

    pub fn fraction(&self) -> f32 {
        self.written as f32 / self.export.total_bytes() as f32
    }

    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer> | null")]
    pub fn next(&mut self, worker: &BuildWorker) -> Result<JsValue> {
        let Some(chunk) = self.export.next_chunk(&worker.files)? else { return Ok(JsValue::NULL) };
        self.written += chunk.len();
        Ok(js_sys::Uint8Array::from(chunk.as_slice()).into())
    }
}
