//! Turns the bytes of a file into text with Firefox's libraries, which recognise the encoding by themselves.
//!
//! It is a module of its own, so that only a page that reads a file has to load their tables. The detectors on npm weigh
//! all of a text, and so take a PGN whose only Russian is a name or a comment for a Western one.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Decoder {
    decoder: encoding_rs::Decoder,
    /// Whether some bytes had no meaning in the encoding, and became replacement characters.
    #[wasm_bindgen(js_name = hasErrors, readonly)]
    pub has_errors: bool,
}

#[wasm_bindgen]
impl Decoder {
    /// The decoder for a file that starts with these bytes. A byte order mark overrules it, as it does a named one.
    pub fn recognising(start: &[u8], is_whole: bool) -> Decoder {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(start, is_whole);
        Decoder::of(detector.guess(None, Utf8Detection::Allow))
    }

    pub fn named(label: &str) -> Option<Decoder> {
        Encoding::for_label_no_replacement(label.as_bytes()).map(Decoder::of)
    }

    pub fn decode(&mut self, bytes: &[u8], is_last: bool) -> String {
        let mut text = String::with_capacity(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_throw());
        self.has_errors |= self.decoder.decode_to_string(bytes, &mut text, is_last).2;
        text
    }

    #[wasm_bindgen(getter)]
    pub fn encoding(&self) -> String {
        self.decoder.encoding().name().into()
    }

    fn of(encoding: &'static Encoding) -> Decoder {
        Decoder { decoder: encoding.new_decoder(), has_errors: false }
    }
}
