//! What a worker does for its module, and how it learns why the module crashed.
//!
//! Each thread has a `tablebaseHost` of its own, which `js/src/worker/module.ts` defines.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = tablebaseHost)]
extern "C" {
    /// Once the work is cancelled this throws, and the module is never used again.
    pub fn progress(is_compressing: bool, fraction: f32);

    /// Whether the caller has asked for the work to stop. This is for work that can stop and leave the module sound.
    #[cfg(feature = "full")]
    #[wasm_bindgen(js_name = isStopped)]
    pub fn is_stopped() -> bool;

    fn panicked(message: &str);
}

/// A panic reaches JavaScript as a trap with no message. This logs it to the console with its stack, and gives the
/// message to the host, for the error that the caller gets.
#[wasm_bindgen(js_name = reportPanics)]
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        panicked(&panic.to_string());
    }));
}

/// Whether a trap came from a failed allocation, which aborts without a panic.
#[wasm_bindgen(js_name = isOutOfMemory)]
pub fn is_out_of_memory() -> bool {
    crate::allocator::has_failed()
}
