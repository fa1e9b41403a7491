//! Verdicts without waiting. Each is a number, from -2 for a loss to 2 for a win.

use arrayvec::ArrayVec;
use shakmaty::{Color, Piece, Role, Square};
use wasm_bindgen::prelude::*;

use crate::{Ending, Result, analysis};

const BITS_A_MAN: u32 = 10;
const MEN_A_WORD: u32 = 3;
const FAILED: i32 = 3;

#[wasm_bindgen]
#[derive(Default)]
pub struct Bitbase(analysis::Bitbase);

#[wasm_bindgen]
impl Bitbase {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Bitbase {
        Bitbase::default()
    }

    /// This ending, and those that an en passant capture leads to.
    pub fn endings(ending: &str) -> Result<Vec<String>> {
        Ok(analysis::Bitbase::endings(&[ending.parse()?])?.iter().map(Ending::to_string).collect())
    }

    pub fn insert(&mut self, unpacked: Vec<u8>) -> Result<()> {
        self.0.insert(unpacked)
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    #[wasm_bindgen(js_name = probeFen)]
    pub fn probe_fen(&self, fen: &str) -> Result<i32> {
        self.0.probe_fen(fen).map(|wdl| wdl as i32)
    }

    /// The men come packed into two words, since an array would be allocated and copied for every call. Each is a
    /// square in six bits, a role in three, and a bit for Black. A square past 63 means no en passant.
    pub fn probe(&self, first: u32, second: u32, is_white: bool, en_passant: u32) -> Result<i32> {
        let mut men = ArrayVec::<(Square, Piece), 6>::new();
        for word in [first, second] {
            for man in (0..MEN_A_WORD).map(|place| word >> (place * BITS_A_MAN)) {
                if let Ok(role) = Role::try_from(man >> 6 & 7) {
                    men.push((Square::new(man & 63), role.of(Color::from_white(man >> 9 & 1 == 0))));
                }
            }
        }
        self.0.probe(&men, Color::from_white(is_white), Square::try_from(en_passant).ok()).map(|wdl| wdl as i32)
    }

    /// The same, with a number past the verdicts in place of an error. A call that can fail returns an array, which
    /// would take longer than the lookup.
    #[wasm_bindgen(js_name = tryProbe)]
    pub fn try_probe(&self, first: u32, second: u32, is_white: bool, en_passant: u32) -> i32 {
        self.probe(first, second, is_white, en_passant).unwrap_or(FAILED)
    }
}
