//! Rayon's pool, on workers that JavaScript has started. The worker that owns the module is one of its threads, which
//! saves starting another.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{LazyLock, Mutex};

use rayon::{ThreadBuilder, ThreadPoolBuilder};
use wasm_bindgen::prelude::*;

/// Takes each of the pool's threads to a helper.
static THREADS: LazyLock<(Sender<ThreadBuilder>, Mutex<Receiver<ThreadBuilder>>)> = LazyLock::new(|| {
    let (sender, receiver) = channel();
    (sender, Mutex::new(receiver))
});

/// Returns once so many other workers have called [`help`].
#[wasm_bindgen(js_name = startThreads)]
pub fn start_threads(helpers: usize) {
    let hand_over = |thread| THREADS.0.send(thread).map_err(|_| std::io::ErrorKind::BrokenPipe.into());
    let pool = ThreadPoolBuilder::new().num_threads(helpers + 1).use_current_thread();
    pool.spawn_handler(hand_over).build_global().expect("the pool is started once");
}

/// Makes this worker a thread of the pool, for the rest of its life.
#[wasm_bindgen]
pub fn help() {
    let thread = THREADS.1.lock().expect("no helper has crashed").recv();
    thread.expect("the channel stays open").run();
}
