//! Syzygy files, which the host reads in place.

use std::io;

use wasm_bindgen::prelude::*;

use super::desk::Desk;
use crate::Result;
use crate::answer::ReadAt;

#[wasm_bindgen(js_namespace = tablebaseHost)]
extern "C" {
    /// How many bytes it got, or -1 if the file cannot be read.
    fn read(file: u32, offset: f64, buffer: &mut [u8]) -> i32;
}

/// A file that the host knows by this number.
struct HostFile(u32);

impl ReadAt for HostFile {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        usize::try_from(read(self.0, offset as f64, buffer))
            .map_err(|_| io::Error::other("it was moved or changed after it was added"))
    }
}

#[wasm_bindgen]
impl Desk {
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

    /// Whether the name is that of a Syzygy table.
    #[wasm_bindgen(js_name = addSyzygy)]
    pub fn add_syzygy(&mut self, name: &str, size: f64, file: u32) -> Result<bool> {
        self.syzygy.get_or_insert_default().add(name, size as u64, Box::new(HostFile(file)))
    }
}
