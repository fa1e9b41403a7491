//! Answers from pages of files. A method that fails with `lacking` is called again once its wants are supplied.

use serde::Serialize;
use shakmaty::{Chess, Position};
use wasm_bindgen::prelude::*;

use super::{from_js, names, to_js};
use crate::answer::{self, Distance, NoTables, ProbeOptions, Values};
use crate::chess::after;
use crate::notation::{read_fen, write_fen};
use crate::{Ending, Histogram, Metric, Prober, Result, TableId, Wdl};

/// A prober that notes which tables it is asked about, so that those in use are the last to be evicted.
#[derive(Default)]
struct NotingProber {
    prober: Prober,
    used: Vec<TableId>,
}

impl NotingProber {
    fn note(&mut self, position: &Chess, metric: Metric) -> Result<&mut Prober> {
        let table = Ending::of(position)?.table(metric);
        if !self.used.contains(&table) {
            self.used.push(table);
        }
        Ok(&mut self.prober)
    }
}

impl Values for NotingProber {
    fn wdl(&mut self, position: &Chess) -> Result<Wdl> {
        Values::wdl(self.note(position, Metric::Wdl)?, position)
    }

    fn distance(&mut self, position: &Chess, metric: Metric) -> Result<Option<Distance>> {
        Values::distance(self.note(position, metric)?, position, metric)
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct ProbeWorker {
    own: NotingProber,
    #[cfg(feature = "full")]
    pub(super) syzygy: Option<answer::Syzygy>,
    /// The tables that are stored, sorted. They are preferred to Syzygy files, which are preferred to getting a table.
    #[cfg(feature = "full")]
    pub(super) stored: Vec<TableId>,
}

impl ProbeWorker {
    /// Without tables, only the rules of chess answer.
    pub(super) fn ask<T>(
        &mut self,
        with_tables: bool,
        question: impl FnOnce(&mut dyn Values) -> Result<T>,
    ) -> Result<T> {
        if !with_tables {
            return question(&mut NoTables);
        }
        #[cfg(feature = "full")]
        if let Some(syzygy) = &mut self.syzygy {
            let is_stored = &|table| self.stored.binary_search(&table).is_ok();
            return question(&mut answer::WithSyzygy { own: &mut self.own, is_stored, syzygy });
        }
        question(&mut self.own)
    }
}

#[wasm_bindgen]
impl ProbeWorker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> ProbeWorker {
        ProbeWorker::default()
    }

    #[wasm_bindgen(js_name = takeWants, unchecked_return_type = "{ table: string; start: number; end: number }[]")]
    pub fn take_wants(&mut self) -> JsValue {
        #[derive(Serialize)]
        struct Want {
            table: String,
            start: usize,
            end: usize,
        }
        let wants = self.own.prober.take_wanted_ranges().into_iter();
        let wants = wants.map(|(table, range)| Want { table: table.to_string(), start: range.start, end: range.end });
        to_js(&wants.collect::<Vec<_>>())
    }

    /// Wants what a probe of this position is likely to read, so that a mirror can be asked for it all at once.
    /// Each promotion leads to four more endings, whose distances are left until they are known to be needed.
    #[wasm_bindgen(js_name = wantAhead)]
    pub fn want_ahead(&mut self, fen: &str, options: JsValue) -> Result<()> {
        let (position, options): (Chess, ProbeOptions) = (read_fen(fen)?, from_js(options)?);
        for &metric in [Metric::Wdl].iter().chain(&options.metrics) {
            self.own.prober.want_ahead(&position, metric);
            for played in position.legal_moves() {
                if metric == Metric::Wdl || !played.is_promotion() {
                    self.own.prober.want_ahead(&after(&position, played), metric);
                }
            }
        }
        Ok(())
    }

    #[wasm_bindgen(js_name = takeUsed)]
    pub fn take_used(&mut self) -> Vec<String> {
        names(std::mem::take(&mut self.own.used))
    }

    pub fn supply(&mut self, table: &str, start: usize, end: usize, bytes: &[u8]) -> Result<()> {
        // Left to itself the memory would grow by a page at a time, and each step costs a garbage collection.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
        self.own.prober.supply_range(table.parse()?, start..end, bytes);
        Ok(())
    }

    pub fn forget(&mut self, table: &str) -> Result<()> {
        self.own.prober.forget(table.parse()?);
        Ok(())
    }

    pub fn trim(&mut self, bytes: usize) {
        self.own.prober.trim(bytes);
    }

    #[wasm_bindgen(unchecked_return_type = "Category")]
    pub fn wdl(&mut self, fen: &str) -> Result<JsValue> {
        let position = read_fen(fen)?;
        Ok(to_js(&self.ask(true, |values| answer::wdl(values, &position))?))
    }

    #[wasm_bindgen(unchecked_return_type = "Verdict")]
    pub fn verdict(&mut self, fen: &str, options: JsValue) -> Result<JsValue> {
        let (position, options) = (read_fen(fen)?, from_js(options)?);
        Ok(to_js(&self.ask(true, |values| answer::verdict(values, &position, &options))?))
    }

    #[wasm_bindgen(unchecked_return_type = "Answer")]
    pub fn probe(&mut self, fen: &str, options: JsValue) -> Result<JsValue> {
        let (position, options) = (read_fen(fen)?, from_js(options)?);
        Ok(to_js(&self.ask(true, |values| answer::probe(values, &position, &options))?))
    }

    #[wasm_bindgen(js_name = lookUp, unchecked_return_type = "[Solution, Answer]")]
    pub fn look_up(&mut self, fen: &str, options: JsValue, with_tables: bool) -> Result<JsValue> {
        let (position, options) = (read_fen(fen)?, from_js(options)?);
        Ok(to_js(&self.ask(with_tables, |values| answer::look_up(values, &position, &options))?))
    }

    #[wasm_bindgen(unchecked_return_type = "{ white: Counts; black: Counts; longest: [string, number][] }")]
    pub fn stats(&mut self, table: &str) -> Result<JsValue> {
        #[derive(Serialize)]
        struct Stats {
            white: Counts,
            black: Counts,
            longest: Vec<(String, i32)>,
        }
        let stats = self.own.prober.stats(table.parse()?)?;
        let longest = stats.longest.iter().map(|(position, plies)| (write_fen(position), *plies)).collect();
        let sides = stats.sides.map(Counts::new);
        Ok(to_js(&Stats { white: sides.white, black: sides.black, longest }))
    }
}

/// A histogram as pairs of plies and count.
#[derive(Serialize, tsify::Tsify)]
struct Counts {
    win: Vec<(u16, u64)>,
    loss: Vec<(u16, u64)>,
    draw: u64,
}

impl Counts {
    fn new(Histogram { win, loss, draw }: Histogram) -> Counts {
        Counts { win: win.into_iter().collect(), loss: loss.into_iter().collect(), draw }
    }
}
