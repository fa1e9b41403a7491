//! What a workshop does besides building, each in one call.

use wasm_bindgen::prelude::*;

use super::workshop::{Workshop, in_pool};
use super::{from_js, host, names, to_js};
use crate::analysis::{Bitbase, Pgn, Study};
use crate::answer::{self, VerifyOptions};
use crate::{Ending, Result};

fn analysing(fraction: f32) {
    host::progress(false, fraction);
}

#[wasm_bindgen]
impl Workshop {
    #[wasm_bindgen(unchecked_return_type = "Verification")]
    pub fn verify(&self, ending: &str, options: JsValue) -> Result<JsValue> {
        let (ending, options): (Ending, VerifyOptions) = (ending.parse()?, from_js(options)?);
        Ok(to_js(&in_pool(|| answer::verify(&self.shelf, ending, &options, &analysing))?))
    }

    #[wasm_bindgen(js_name = checkStudy, unchecked_return_type = "StudyReport")]
    pub fn check_study(&self, pgn: &[u8], index: usize, options: JsValue) -> Result<JsValue> {
        let study = study(pgn, index, options)?;
        Ok(to_js(&in_pool(|| study.check(&self.shelf, &analysing))?))
    }

    pub fn unpack(&self, ending: &str) -> Result<Vec<u8>> {
        let ending = ending.parse()?;
        in_pool(|| Bitbase::unpack(&self.shelf, ending))
    }
}

#[wasm_bindgen(js_name = tablesToVerify)]
pub fn tables_to_verify(ending: &str, options: JsValue) -> Result<Vec<String>> {
    Ok(names(answer::tables_to_verify(ending.parse()?, &from_js(options)?)))
}

#[wasm_bindgen(js_name = studyNeeds)]
pub fn study_needs(pgn: &[u8], index: usize, options: JsValue) -> Result<Vec<String>> {
    Ok(names(study(pgn, index, options)?.needs()))
}

fn study(pgn: &[u8], index: usize, options: JsValue) -> Result<Study> {
    Study::new(&Pgn::from_bytes(pgn)?, index, &from_js(options)?)
}
