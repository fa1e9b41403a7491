//! The boundary with JavaScript. No other module knows wasm-bindgen.
//!
//! A [`probe_worker`] answers questions about positions from pages of files, in a small worker that stays. A
//! [`build_worker`] builds and scans whole tables, in a worker that is thrown away. A bitbase lives on its caller's thread.
//! Without the feature `full` a module only builds and probes, which keeps an embedded board small.
//! Endings and tables cross as their names, and an [`Error`] as `{ code, message, table }`.

#[cfg(feature = "full")]
mod analysis;
#[cfg(feature = "full")]
mod bitbase;
mod build_worker;
mod catalogue;
#[cfg(feature = "full")]
mod dtm50;
#[cfg(feature = "full")]
mod games;
mod host;
mod probe_worker;
#[cfg(feature = "full")]
mod scans;
#[cfg(feature = "full")]
mod solve;
#[cfg(feature = "full")]
mod syzygy;
#[cfg(feature = "threads")]
mod threads;

use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsValue;

use crate::{Error, ErrorCode, Result, TableId};

impl From<Error> for JsValue {
    fn from(error: Error) -> JsValue {
        #[derive(Serialize)]
        struct Failure {
            code: &'static str,
            message: String,
            table: Option<String>,
        }
        let table = error.table.map(|table| table.to_string());
        to_js(&Failure { code: error.code.as_str(), message: error.message, table })
    }
}

/// Plain objects, with `null` for what is absent.
fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).expect("every result is plain data")
}

/// `js/src/api/check.ts` has checked the options already, so that its messages can name them.
fn from_js<T: DeserializeOwned>(options: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(options).map_err(|_| Error::new(ErrorCode::Unsupported, "An option is malformed."))
}

fn names(tables: Vec<TableId>) -> Vec<String> {
    tables.iter().map(TableId::to_string).collect()
}
