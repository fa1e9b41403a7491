//! What a worker does for its module. Each thread has a `tablebaseHost` of its own.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = tablebaseHost)]
extern "C" {
    /// Once the work is cancelled this throws, and the module is never used again.
    pub fn progress(is_compressing: bool, fraction: f32);

    fn panicked(message: &str);
}

/// Without this a panic is a bare trap, like running out of memory.
#[wasm_bindgen(js_name = reportPanics)]
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}
