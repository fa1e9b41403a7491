//! Proving one position after another, in a worker that keeps its slices in between.

use js_sys::Date;
use serde::Deserialize;
use shakmaty::{ByColor, Chess, Square};
use wasm_bindgen::prelude::*;

use super::build_worker::BuildWorker;
use super::{from_js, host, names, to_js};
use crate::analysis::{ExplainOptions, Explainer, Inquiry};
use crate::answer::{BestMoveOptions, Solution};
use crate::notation::read_fen;
use crate::prove::{self, Assumptions, MoveBounds, Prover, SolveOptions};
use crate::{Ending, Metric, Result, TableFiles, TableId};

/// How long one call of [`SolveWorker::work`] goes on starting further steps.
const MILLISECONDS_A_CALL: f64 = 50.0;

/// What the prover is asked, beside the choice of a move. Squares are numbered from a1 = 0 and b1 = 1 to h8 = 63.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProofSettings {
    inquiry: Inquiry,
    memory_bytes: usize,
    confine: Vec<(u32, Vec<u32>)>,
    still: Vec<u32>,
    keep: Vec<u32>,
    /// For White and for Black.
    prevent_promotion: (bool, bool),
}

impl ProofSettings {
    fn to_solve(&self, rule50: bool) -> Result<(Chess, SolveOptions)> {
        let squares = |numbers: &[u32]| -> Vec<Square> { numbers.iter().copied().map(Square::new).collect() };
        let confine = self.confine.iter().map(|(man, range)| (Square::new(*man), squares(range).into_iter().collect()));
        let (white, black) = self.prevent_promotion;
        let assume = Assumptions {
            confine: confine.collect(),
            still: squares(&self.still),
            keep: squares(&self.keep),
            prevent_promotion: ByColor { white, black },
        };
        let (position, options) = self.inquiry.to_solve(rule50)?;
        Ok((position, SolveOptions { memory_bytes: self.memory_bytes, assume, ..options }))
    }
}

#[wasm_bindgen]
pub struct SolveWorker {
    prover: Prover,
    choice: BestMoveOptions,
    /// What other sources have said of the position.
    known: Option<Solution>,
    /// While there is one, it is what puts questions to the prover.
    explainer: Option<Explainer>,
}

#[wasm_bindgen]
impl SolveWorker {
    pub fn create() -> SolveWorker {
        let prover = Prover::new(TableFiles::default());
        SolveWorker { prover, choice: BestMoveOptions::default(), known: None, explainer: None }
    }

    /// From now on it reads the files that `holder` has now. They are shared, and not copied.
    #[wasm_bindgen(js_name = useTables)]
    pub fn use_tables(&mut self, holder: &BuildWorker) {
        self.prover.set_tables(holder.files.clone());
    }

    pub fn start(&mut self, settings: JsValue, choice: JsValue, known: JsValue) -> Result<()> {
        (self.choice, self.known, self.explainer) = (from_js(choice)?, from_js(known)?, None);
        let (position, options) = from_js::<ProofSettings>(settings)?.to_solve(self.choice.rule50)?;
        self.prover.start(&position, &options.knowing(&position, self.known.as_ref(), &self.choice)?)
    }

    /// Asks for the results of the positions of a heat map.
    #[wasm_bindgen(js_name = startEach)]
    pub fn start_each(&mut self, fens: Vec<String>, rule50: bool, memory_bytes: usize) -> Result<()> {
        let positions = fens.iter().map(|fen| read_fen(fen)).collect::<Result<Vec<_>>>()?;
        self.explainer = None;
        self.prover.start_each(&positions, &SolveOptions { rule50, memory_bytes, ..SolveOptions::default() })
    }

    #[wasm_bindgen(js_name = startExplaining)]
    pub fn start_explaining(&mut self, fen: &str, options: JsValue) -> Result<()> {
        self.explainer = Some(Explainer::new(&read_fen(fen)?, &from_js::<ExplainOptions>(options)?));
        Ok(())
    }

    /// Works for a moment, and says whether there is more to do and whether anything has changed. The `deadline` is a
    /// value of `Date.now()`, which is the one clock that all threads share. If it `is_watched`, it returns as soon as
    /// there is news.
    #[wasm_bindgen(unchecked_return_type = "[hasMore: boolean, hasNews: boolean]")]
    pub fn work(&mut self, deadline: f64, is_watched: bool) -> Result<JsValue> {
        let pause = Date::now() + MILLISECONDS_A_CALL;
        let is_time_up = || Date::now() >= deadline || host::is_stopped();
        if let Some(explainer) = &mut self.explainer {
            let before = explainer.explanation().clone();
            while explainer.step(&mut self.prover, &is_time_up)? {
                if Date::now() >= pause {
                    return Ok(to_js(&(true, *explainer.explanation() != before)));
                }
            }
            return Ok(to_js(&(false, true)));
        }
        let state = |prover: &Prover| {
            let news = |shown: MoveBounds| (shown.played, shown.bounds, shown.plies, shown.mate);
            (prover.moves().into_iter().map(news).collect::<Vec<_>>(), prover.each_bounds())
        };
        let before = state(&self.prover);
        while self.prover.step(&is_time_up)? {
            let has_news = || state(&self.prover) != before;
            if Date::now() >= pause || (is_watched && has_news()) {
                return Ok(to_js(&(true, has_news())));
            }
        }
        Ok(to_js(&(false, true)))
    }

    #[wasm_bindgen(unchecked_return_type = "Solution")]
    pub fn solution(&mut self) -> Result<JsValue> {
        let solution = Solution::proved(&self.prover, self.known.as_ref(), &self.choice)?;
        // The search round repetitions has a limit, so a later one may miss what this one has found.
        if !self.choice.history.is_empty() && !solution.assumed && self.known.is_some() {
            self.known = Some(solution.clone());
        }
        Ok(to_js(&solution))
    }

    #[wasm_bindgen(js_name = eachBounds, unchecked_return_type = "[Bounds[], Stopped | null]")]
    pub fn each_bounds(&self) -> JsValue {
        to_js(&(self.prover.each_bounds(), self.prover.stopped()))
    }

    #[wasm_bindgen(unchecked_return_type = "Explanation")]
    pub fn explanation(&self) -> JsValue {
        to_js(&self.explainer.as_ref().map(Explainer::explanation))
    }

    #[wasm_bindgen(js_name = workDone, unchecked_return_type = "Work[]")]
    pub fn work_done(&self) -> JsValue {
        to_js(&self.prover.work())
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
