//! Work on whole tables, whose files are loaded before a job starts.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::{from_js, host};
use crate::{Ending, Metric, Phase, Result, TableFiles, TableId, allocator};

/// Makes the memory at least this large, in one step. V8 collects its garbage each time that a memory grows, and
/// Safari traps if one grows while other threads run.
#[wasm_bindgen]
pub fn reserve(bytes: f64) {
    const PAGE: f64 = 65536.0;
    const LEAST_STEP: usize = 4 << 20;
    let shortfall = || bytes - core::arch::wasm32::memory_size::<0>() as f64 * PAGE;
    // Free space is used up before the memory grows, so it is held until then.
    let mut taken: Vec<Vec<u8>> = Vec::new();
    while shortfall() > 0.0 {
        let mut step = Vec::new();
        // An estimate may be too high, so only the work itself may fail.
        if step.try_reserve_exact(LEAST_STEP.max(shortfall() as usize)).is_err() {
            allocator::forget_failure();
            break;
        }
        taken.push(std::hint::black_box(step));
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct BuildWorker {
    pub(super) files: TableFiles,
}

#[wasm_bindgen]
impl BuildWorker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> BuildWorker {
        BuildWorker::default()
    }

    /// An error names `table`, since the header of a damaged file cannot be trusted to say which table it is.
    pub fn load(&mut self, table: &str, file: Vec<u8>) -> Result<()> {
        let table: TableId = table.parse()?;
        self.files.insert(file).map(drop).map_err(|error| error.in_table(table))
    }

    pub fn unload(&mut self, table: &str) -> Result<()> {
        self.files.remove(table.parse()?);
        Ok(())
    }

    /// The files of these metrics, in their order.
    pub fn build(&self, ending: &str, metrics: JsValue) -> Result<Vec<Uint8Array>> {
        let (ending, metrics): (Ending, Vec<Metric>) = (ending.parse()?, from_js(metrics)?);
        let progress = |phase, fraction| host::progress(phase == Phase::Compressing, fraction);
        let files = crate::build::build_in_pieces(&self.files, ending, &metrics, &progress)?;
        let file_of = |metric: &Metric| files.iter().find(|(table, _)| table.metric == *metric);
        Ok(metrics.iter().filter_map(file_of).map(|(_, pieces)| joined(pieces)).collect())
    }
}

fn joined(pieces: &[Vec<u8>]) -> Uint8Array {
    let file = Uint8Array::new_with_length(pieces.iter().map(|piece| piece.len() as u32).sum());
    let mut start = 0;
    for piece in pieces {
        let end = start + piece.len() as u32;
        file.subarray(start, end).copy_from(piece);
        start = end;
    }
    file
}
