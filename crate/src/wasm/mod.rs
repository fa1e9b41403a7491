//! The boundary with JavaScript. No other module knows wasm-bindgen.
