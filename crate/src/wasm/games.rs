//! The games of a PGN file, and the questions about positions that an embedded board never asks.

use shakmaty::Square;
use wasm_bindgen::prelude::*;

use super::{from_js, names, probe_worker::ProbeWorker, to_js};
use crate::analysis::{Dossier, Explainer, Proof, Study};
use crate::notation::{GameText, Pgn, pgn::write, read_fen};
use crate::{Error, ErrorCode, Result, answer};

/// A PGN file, split into games.
#[wasm_bindgen]
pub struct Games(Pgn);

#[wasm_bindgen]
impl Games {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Games> {
        Pgn::new(text).map(Games)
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

#[wasm_bindgen(unchecked_return_type = "Forecast")]
pub fn forecast(game: JsValue) -> Result<JsValue> {
    Ok(to_js(&from_js::<GameText>(game)?.game().forecast()))
}

/// A line of moves as a PGN game.
#[wasm_bindgen(js_name = writeLine)]
pub fn write_line(fen: &str, sans: Vec<String>, comment: &str, result: &str) -> Result<String> {
    Ok(write::NewGame { result, conclusion: comment, ..write::NewGame::default() }.write(&read_fen(fen)?, &sans))
}

#[wasm_bindgen]
impl ProbeWorker {
    /// With no dossier, the review is the short one.
    #[wasm_bindgen(unchecked_return_type = "[Review, Inquiry | null]")]
    pub fn review(&mut self, game: JsValue, options: JsValue, dossier: JsValue) -> Result<JsValue> {
        let (text, options, dossier): (GameText, _, Option<Dossier>) =
            (from_js(game)?, from_js(options)?, from_js(dossier)?);
        Ok(to_js(&self.ask(true, |values| text.game().review(values, &options, dossier.as_ref()))?))
    }

    #[wasm_bindgen(unchecked_return_type = "Explanation")]
    pub fn explain(&mut self, fen: &str, options: JsValue, with_tables: bool) -> Result<JsValue> {
        let mut explainer = Explainer::new(&read_fen(fen)?, &from_js(options)?);
        self.ask(with_tables, |values| explainer.look_up(values))?;
        Ok(to_js(explainer.explanation()))
    }

    #[wasm_bindgen(unchecked_return_type = "[StudyReport, Inquiry[]]")]
    pub fn study(&mut self, game: JsValue, options: JsValue, proofs: JsValue, with_tables: bool) -> Result<JsValue> {
        let study = Study::new(&from_js::<GameText>(game)?.game(), &from_js(options.clone())?, &from_js(options)?)?;
        let proofs: Vec<Proof> = from_js(proofs)?;
        Ok(to_js(&self.ask(with_tables, |values| study.report(values, &proofs))?))
    }

    #[wasm_bindgen(unchecked_return_type = "Heatmap")]
    pub fn heatmap(&mut self, fen: &str, square: &str, options: JsValue, with_tables: bool) -> Result<JsValue> {
        let (position, options) = (read_fen(fen)?, from_js(options)?);
        let square = Square::from_ascii(square.as_bytes())
            .map_err(|_| Error::new(ErrorCode::Unsupported, "A square is named like e4."))?;
        Ok(to_js(&self.ask(with_tables, |values| answer::heatmap(values, &position, square, &options))?))
    }
}
