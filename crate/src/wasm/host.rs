//! What a worker does for its module. Each thread has a `tablebaseHost` of its own.

use std::io;

use wasm_bindgen::prelude::*;

use crate::answer::ReadAt;

#[wasm_bindgen(js_namespace = tablebaseHost)]
extern "C" {
    /// Once the work is cancelled this throws, and the module is never used again.
    pub fn progress(is_compressing: bool, fraction: f32);

    fn panicked(message: &str);

    /// How many bytes it got, or -1 if the file cannot be read.
    fn read(file: u32, offset: f64, buffer: &mut [u8]) -> i32;
}

/// Without this a panic is a bare trap, like running out of memory.
#[wasm_bindgen(js_name = reportPanics)]
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// A file that the host knows by this number.
pub struct HostFile(pub u32);

impl ReadAt for HostFile {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        usize::try_from(read(self.0, offset as f64, buffer))
            .map_err(|_| io::Error::other("it was moved or changed after it was added"))
    }
}
