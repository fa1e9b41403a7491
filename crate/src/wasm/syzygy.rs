//! Syzygy files, which are read in place: a `File` in a browser, and a path under Node.

use std::{cell::RefCell, collections::VecDeque, io};

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

use super::probe_worker::ProbeWorker;
use crate::Result;
use crate::answer::ReadAt;

type JsResult<T> = std::result::Result<T, JsValue>;

/// Their reader asks for a few bytes at a time, and every real read is slow, so whole blocks are read and kept.
const BLOCK_BYTES: u64 = 16 * 1024;
const BLOCKS_KEPT: usize = 1024;

#[wasm_bindgen(js_namespace = tablebaseHost)]
extern "C" {
    #[wasm_bindgen(catch, js_name = readPath)]
    fn read_path(path: &str, start: f64, end: f64) -> std::result::Result<Uint8Array, JsValue>;
}

/// The files that have been added, and their most recently used blocks, newest first.
#[derive(Default)]
struct OpenFiles {
    sources: Vec<JsValue>,
    blocks: VecDeque<((usize, u64), Vec<u8>)>,
}

thread_local! {
    /// JavaScript's objects belong to one thread, so a [`ReadAt`] can only hold their number.
    static FILES: RefCell<OpenFiles> = RefCell::default();
}

impl OpenFiles {
    fn block(&mut self, file: usize, start: u64) -> JsResult<&[u8]> {
        let kept = self.blocks.iter().position(|(key, _)| *key == (file, start));
        let block = match kept.and_then(|place| self.blocks.remove(place)) {
            Some(block) => block,
            None => ((file, start), read(&self.sources[file], start as f64, (start + BLOCK_BYTES) as f64)?.to_vec()),
        };
        self.blocks.truncate(BLOCKS_KEPT - 1);
        self.blocks.push_front(block);
        Ok(&self.blocks[0].1)
    }
}

fn read(source: &JsValue, start: f64, end: f64) -> JsResult<Uint8Array> {
    if let Some(path) = source.as_string() {
        return read_path(&path, start, end);
    }
    let slice = source.unchecked_ref::<Blob>().slice_with_f64_and_f64(start, end)?;
    Ok(Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into()))
}

struct FileNumber(usize);

impl ReadAt for FileNumber {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let skipped = offset % BLOCK_BYTES;
        FILES.with_borrow_mut(|files| {
            let block = files.block(self.0, offset - skipped);
            let block = block.map_err(|_| io::Error::other("it was moved or changed after it was added"))?;
            io::Read::read(&mut block.get(skipped as usize..).unwrap_or_default(), buffer)
        })
    }
}

#[wasm_bindgen]
impl ProbeWorker {
    /// A name that is no table's, as in a folder that a newer version has written to, is passed over.
    #[wasm_bindgen(js_name = setStored)]
    pub fn set_stored(&mut self, table: &str, is_stored: bool) {
        let Ok(table) = table.parse() else { return };
        match (self.stored.binary_search(&table), is_stored) {
            (Err(place), true) => self.stored.insert(place, table),
            (Ok(place), false) => _ = self.stored.remove(place),
            _ => {}
        }
    }

    /// A sentence for each file that has turned out to be damaged since the last call.
    #[wasm_bindgen(js_name = takeFaults)]
    pub fn take_faults(&mut self) -> Vec<String> {
        self.syzygy.as_mut().map_or(Vec::new(), |syzygy| std::mem::take(&mut syzygy.faults))
    }

    /// Whether the name is that of a Syzygy table.
    #[wasm_bindgen(js_name = addSyzygy)]
    pub fn add_syzygy(
        &mut self,
        name: &str,
        size: f64,
        #[wasm_bindgen(unchecked_param_type = "Blob | string")] source: JsValue,
    ) -> Result<bool> {
        let number = FILES.with_borrow_mut(|files| {
            files.sources.push(source);
            FileNumber(files.sources.len() - 1)
        });
        self.syzygy.get_or_insert_default().add(name, size as u64, Box::new(number))
    }
}
