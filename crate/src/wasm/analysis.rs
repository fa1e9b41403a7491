//! What a build worker does besides building. Each of these is done in one call.

use wasm_bindgen::prelude::*;

use super::build_worker::BuildWorker;
use super::{from_js, host, names, to_js};
use crate::analysis::{Bitbase, Study};
use crate::answer::{self, VerifyOptions};
use crate::notation::GameText;
use crate::{Ending, Result};

fn analysing(fraction: f32) {
    host::progress(false, fraction);
}

#[wasm_bindgen]
impl BuildWorker {
    #[wasm_bindgen(unchecked_return_type = "Verification")]
    pub fn verify(&self, ending: &str, options: JsValue) -> Result<JsValue> {
        let (ending, options): (Ending, VerifyOptions) = (ending.parse()?, from_js(options)?);
        Ok(to_js(&answer::verify(&self.files, ending, &options, &analysing)?))
    }

    #[wasm_bindgen(js_name = checkStudy, unchecked_return_type = "StudyReport")]
    pub fn check_study(&self, game: JsValue, options: JsValue) -> Result<JsValue> {
        let study = study(game, options)?;
        Ok(to_js(&study.check(&self.files, &analysing)?))
    }

    pub fn unpack(&self, ending: &str) -> Result<Vec<u8>> {
        let ending = ending.parse()?;
        Bitbase::unpack(&self.files, ending)
    }
}

#[wasm_bindgen(js_name = tablesToVerify)]
pub fn tables_to_verify(ending: &str, options: JsValue) -> Result<Vec<String>> {
    Ok(names(answer::tables_to_verify(ending.parse()?, &from_js(options)?)))
}

#[wasm_bindgen(js_name = studyNeeds)]
pub fn study_needs(game: JsValue, options: JsValue) -> Result<Vec<String>> {
    Ok(names(study(game, options)?.needs()))
}

fn study(game: JsValue, options: JsValue) -> Result<Study> {
    Study::new(&from_js::<GameText>(game)?.game(), &from_js(options.clone())?, &from_js(options)?)
}
