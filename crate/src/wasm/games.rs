//! The games of a PGN file.

use wasm_bindgen::prelude::*;

use super::{desk::Desk, from_js, names, to_js};
use crate::Result;
use crate::analysis::Pgn;

/// A PGN file, split into games.
#[wasm_bindgen]
pub struct Games(Pgn);

#[wasm_bindgen]
impl Games {
    #[wasm_bindgen(constructor)]
    pub fn new(file: &[u8]) -> Result<Games> {
        Pgn::from_bytes(file).map(Games)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn needs(&self, options: JsValue) -> Result<Vec<String>> {
        Ok(names(self.0.needs(&from_js(options)?)))
    }

    #[wasm_bindgen(js_name = startPositions, unchecked_return_type = "StartPosition[]")]
    pub fn start_positions(&self) -> JsValue {
        to_js(&self.0.start_positions())
    }
}

#[wasm_bindgen]
impl Desk {
    #[wasm_bindgen(unchecked_return_type = "GameReview")]
    pub fn annotate(&mut self, games: &Games, index: usize, options: JsValue) -> Result<JsValue> {
        let options = from_js(options)?;
        Ok(to_js(&self.ask(|source| games.0.annotate(index, source, &options))?))
    }
}
