//! Proving one position after another, in a worker that keeps its slices in between.

use js_sys::Date;
use serde::Deserialize;
use shakmaty::{ByColor, Square};
use wasm_bindgen::prelude::*;

use super::build_worker::BuildWorker;
use super::{from_js, host, names, to_js};
use crate::answer::Solution;
use crate::notation::read_fen;
use crate::prove::{self, Assumptions, Prover, SolveOptions};
use crate::{Ending, Metric, Result, TableFiles, TableId};

/// How long one call of [`SolveWorker::work`] goes on starting further steps.
const MILLISECONDS_A_CALL: f64 = 50.0;

/// [`SolveOptions`] as JavaScript sends them. Squares are numbered from a1 = 0 and b1 = 1 to h8 = 63.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    all_moves: bool,
    rule50: bool,
    memory_bytes: usize,
    confine: Vec<(u32, Vec<u32>)>,
    still: Vec<u32>,
    keep: Vec<u32>,
    /// For White and for Black.
    prevent_promotion: (bool, bool),
}

impl From<Settings> for SolveOptions {
    fn from(settings: Settings) -> SolveOptions {
        let Settings { all_moves, rule50, memory_bytes, confine, still, keep, prevent_promotion: (white, black) } =
            settings;
        let squares = |numbers: Vec<u32>| numbers.into_iter().map(Square::new);
        let assume = Assumptions {
            confine: confine.into_iter().map(|(man, range)| (Square::new(man), squares(range).collect())).collect(),
            still: squares(still).collect(),
            keep: squares(keep).collect(),
            prevent_promotion: ByColor { white, black },
        };
        SolveOptions { all_moves, rule50, memory_bytes, assume }
    }
}

#[wasm_bindgen]
pub struct SolveWorker(Prover);

#[wasm_bindgen]
impl SolveWorker {
    pub fn create() -> SolveWorker {
        SolveWorker(Prover::new(TableFiles::default()))
    }

    /// From now on it reads the files that `holder` has now. They are shared, and not copied.
    #[wasm_bindgen(js_name = useTables)]
    pub fn use_tables(&mut self, holder: &BuildWorker) {
        self.0.set_tables(holder.files.clone());
    }

    pub fn start(&mut self, fen: &str, settings: JsValue) -> Result<()> {
        let (position, options) = (read_fen(fen)?, from_js::<Settings>(settings)?.into());
        self.0.start(&position, &options)
    }

    /// Works for a moment, and says whether there is more to do. The `deadline` is a value of `Date.now()`, which is
    /// the one clock that all threads share.
    pub fn work(&mut self, deadline: f64) -> Result<bool> {
        let pause = Date::now() + MILLISECONDS_A_CALL;
        let is_time_up = || Date::now() >= deadline || host::is_stopped();
        let before = self.0.moves();
        while self.0.step(&is_time_up)? {
            if Date::now() >= pause || self.0.moves() != before {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[wasm_bindgen(unchecked_return_type = "Solution")]
    pub fn solution(&self) -> JsValue {
        to_js(&Solution::of(&self.0))
    }

    #[wasm_bindgen(js_name = workDone, unchecked_return_type = "Work[]")]
    pub fn work_done(&self) -> JsValue {
        to_js(&self.0.work())
    }
}

/// Those of these tables that can save work on the position, the most useful first.
#[wasm_bindgen(js_name = usefulTables)]
pub fn useful_tables(fen: &str, stored: Vec<String>) -> Result<Vec<String>> {
    // A store that a later version shares may hold tables that this one does not know.
    let stored: Vec<TableId> = stored.iter().filter_map(|name| name.parse().ok()).collect();
    Ok(names(prove::useful_tables(&read_fen(fen)?, &stored)))
}

/// The WDL tables of up to four men that can save work on the position.
#[wasm_bindgen(js_name = usefulSmallTables)]
pub fn useful_small_tables(fen: &str) -> Result<Vec<String>> {
    let small: Vec<_> = (3..=4).flat_map(Ending::all).map(|ending| ending.table(Metric::Wdl)).collect();
    Ok(names(prove::useful_tables(&read_fen(fen)?, &small)))
}
