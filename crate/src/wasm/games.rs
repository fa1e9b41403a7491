//! The games of a PGN file.

use wasm_bindgen::prelude::*;

use super::{from_js, names, probe_worker::ProbeWorker, to_js};
use crate::Result;
use crate::analysis::Proof;
use crate::notation::{GameText, Pgn};

/// A PGN file, split into games.
#[wasm_bindgen]
pub struct Games(Pgn);

#[wasm_bindgen]
impl Games {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Games> {
        Pgn::new(text).map(Games)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    #[wasm_bindgen(unchecked_return_type = "PgnWarning[]")]
    pub fn warnings(&self) -> JsValue {
        to_js(&self.0.warnings())
    }

    /// Cuts out every game, or only the one with this index.
    #[wasm_bindgen(unchecked_return_type = "GameText[]")]
    pub fn texts(&self, only: Option<usize>) -> Result<JsValue> {
        let indexes = only.map_or(0..self.0.len(), |index| index..index + 1);
        Ok(to_js(&indexes.map(|index| Ok(self.0.game(index)?.to_text())).collect::<Result<Vec<_>>>()?))
    }

    #[wasm_bindgen(unchecked_return_type = "GameTree[]")]
    pub fn trees(&self, fen: Option<String>) -> Result<JsValue> {
        Ok(to_js(&self.0.trees(fen.as_deref())?))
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
impl ProbeWorker {
    #[wasm_bindgen(unchecked_return_type = "GameReview")]
    pub fn annotate(&mut self, games: &Games, index: usize, options: JsValue) -> Result<JsValue> {
        let options = from_js(options)?;
        Ok(to_js(&self.ask(|values| games.0.annotate(index, values, &options))?))
    }

    #[wasm_bindgen(unchecked_return_type = "[Review, Question | null]")]
    pub fn review(&mut self, game: JsValue, options: JsValue, proofs: JsValue) -> Result<JsValue> {
        let (text, options, proofs): (GameText, _, Vec<Proof>) = (from_js(game)?, from_js(options)?, from_js(proofs)?);
        Ok(to_js(&self.ask(|values| text.game().review(values, &options, &proofs))?))
    }
}
