//! Mate under the 50-move rule, from the files of a build worker. A method that fails with `missing-table` is called
//! again once that table is loaded.

use shakmaty::{Chess, Position};
use wasm_bindgen::prelude::*;

use super::build_worker::BuildWorker;
use super::{host, to_js};
use crate::answer::LegalMove;
use crate::notation::read_fen;
use crate::{Ending, Result, analysis};

#[wasm_bindgen]
#[derive(Default)]
pub struct Dtm50(analysis::Dtm50);

fn analysing(fraction: f32) {
    host::progress(false, fraction);
}

#[wasm_bindgen]
impl Dtm50 {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Dtm50 {
        Dtm50::default()
    }

    /// A position that no table of ours can hold gets `null`.
    #[wasm_bindgen(unchecked_return_type = "(number | null)[]")]
    pub fn plies(&mut self, worker: &BuildWorker, fens: Vec<String>) -> Result<JsValue> {
        let positions = fens.iter().map(|fen| read_fen(fen)).collect::<Result<Vec<Chess>>>()?;
        let is_covered = |position: &Chess| Ending::of(position).is_ok();
        let covered: Vec<Chess> = positions.iter().filter(|position| is_covered(position)).cloned().collect();
        let mut plies = self.0.plies(&worker.files, &covered, &analysing)?.into_iter();
        let each = positions.iter().map(|position| if is_covered(position) { plies.next() } else { None });
        Ok(to_js(&each.collect::<Vec<_>>()))
    }

    #[wasm_bindgen(unchecked_return_type = "LegalMove[]")]
    pub fn line(&mut self, worker: &BuildWorker, fen: &str) -> Result<JsValue> {
        let start = read_fen(fen)?;
        let (mut position, mut moves) = (start.clone(), Vec::new());
        for played in self.0.line(&worker.files, &start, &analysing)? {
            moves.push(LegalMove::new(&position, played));
            position.play_unchecked(played);
        }
        Ok(to_js(&moves))
    }
}
