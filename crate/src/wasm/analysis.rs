//! What a build worker does besides building. Each of these is done in one call.

use wasm_bindgen::prelude::*;

use super::build_worker::BuildWorker;
use super::{from_js, host, names, to_js};
use crate::analysis::Bitbase;
use crate::answer::{self, VerifyOptions};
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

    pub fn unpack(&self, ending: &str) -> Result<Vec<u8>> {
        let ending = ending.parse()?;
        Bitbase::unpack(&self.files, ending)
    }
}

#[wasm_bindgen(js_name = tablesToVerify)]
pub fn tables_to_verify(ending: &str, options: JsValue) -> Result<Vec<String>> {
    Ok(names(answer::tables_to_verify(ending.parse()?, &from_js(options)?)))
}
