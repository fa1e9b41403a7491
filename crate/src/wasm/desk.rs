//! Answers from pages of files. A method that fails with `lacking` is called again once its wants are supplied.

use serde::Serialize;
use shakmaty::{Chess, Square};
use wasm_bindgen::prelude::*;

use super::{from_js, host::HostFile, names, to_js};
use crate::analysis::Pgn;
use crate::answer::{self, Distance, MainlineWalk, Source, Syzygy, WithFallback, read_fen, write_fen};
use crate::{Ending, Error, ErrorCode, Histogram, Metric, Prober, Result, TableId, Want, Wdl};

/// A prober that notes which tables it is asked about, so that those in use are the last to be evicted.
#[derive(Default)]
struct Noting {
    prober: Prober,
    used: Vec<TableId>,
}

impl Noting {
    fn note(&mut self, position: &Chess, metric: Metric) -> Result<&mut Prober> {
        let table = Ending::of(position)?.table(metric);
        if !self.used.contains(&table) {
            self.used.push(table);
        }
        Ok(&mut self.prober)
    }
}

impl Source for Noting {
    fn wdl(&mut self, position: &Chess) -> Result<Wdl> {
        Source::wdl(self.note(position, Metric::Wdl)?, position)
    }

    fn distance(&mut self, position: &Chess, metric: Metric) -> Result<Option<Distance>> {
        Source::distance(self.note(position, metric)?, position, metric)
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Desk {
    own: Noting,
    syzygy: Option<Syzygy>,
    /// Sorted. Our own tables come before Syzygy files only where they are stored.
    stored: Vec<TableId>,
}

impl Desk {
    fn ask<T>(&mut self, question: impl FnOnce(&mut dyn Source) -> Result<T>) -> Result<T> {
        let Desk { own, syzygy, stored } = self;
        let is_stored = &|table| stored.binary_search(&table).is_ok();
        let mut both;
        question(match syzygy {
            Some(fallback) => {
                both = WithFallback { own, is_stored, fallback };
                &mut both
            }
            None => own,
        })
    }
}

#[wasm_bindgen]
impl Desk {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Desk {
        Desk::default()
    }

    #[wasm_bindgen(js_name = takeWants, unchecked_return_type = "[table: string, page: number][]")]
    pub fn take_wants(&mut self) -> JsValue {
        let wants = self.own.prober.take_wants();
        to_js(&wants.iter().map(|want| (want.table.to_string(), want.page)).collect::<Vec<_>>())
    }

    #[wasm_bindgen(js_name = takeUsed)]
    pub fn take_used(&mut self) -> Vec<String> {
        names(std::mem::take(&mut self.own.used))
    }

    pub fn supply(&mut self, table: &str, page: u32, bytes: Vec<u8>) -> Result<()> {
        // Left to itself the memory would grow by a page at a time, and each step costs a garbage collection.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
        self.own.prober.supply(Want { table: table.parse()?, page }, bytes);
        Ok(())
    }

    pub fn forget(&mut self, table: &str) -> Result<()> {
        self.own.prober.forget(table.parse()?);
        Ok(())
    }

    pub fn trim(&mut self, bytes: usize) {
        self.own.prober.trim(bytes);
    }

    /// A name that is no table's, as in a folder that a newer version has written to, is passed over.
    #[wasm_bindgen(js_name = setStored)]
    pub fn set_stored(&mut self, table: &str, is_stored: bool) {
        let Ok(table) = table.parse() else { return };
        match (self.stored.binary_search(&table), is_stored) {
            (Err(place), true) => self.stored.insert(place, table),
            (Ok(place), false) => _ = self.stored.remove(place),
            _ => {}
        }
    }

    /// Whether the name is that of a Syzygy table.
    #[wasm_bindgen(js_name = addSyzygy)]
    pub fn add_syzygy(&mut self, name: &str, size: f64, file: u32) -> Result<bool> {
        self.syzygy.get_or_insert_default().add(name, size as u64, Box::new(HostFile(file)))
    }

    #[wasm_bindgen(unchecked_return_type = "Category")]
    pub fn wdl(&mut self, fen: &str) -> Result<JsValue> {
        let position = read_fen(fen)?;
        Ok(to_js(&self.ask(|source| answer::wdl(source, &position))?))
    }

    #[wasm_bindgen(unchecked_return_type = "Verdict")]
    pub fn verdict(&mut self, fen: &str, options: JsValue) -> Result<JsValue> {
        let (position, options) = (read_fen(fen)?, from_js(options)?);
        Ok(to_js(&self.ask(|source| answer::verdict(source, &position, &options))?))
    }

    #[wasm_bindgen(unchecked_return_type = "Answer")]
    pub fn probe(&mut self, fen: &str, options: JsValue) -> Result<JsValue> {
        let (position, options) = (read_fen(fen)?, from_js(options)?);
        Ok(to_js(&self.ask(|source| answer::probe(source, &position, &options))?))
    }

    #[wasm_bindgen(js_name = bestMove, unchecked_return_type = "MoveAnswer | null")]
    pub fn best_move(&mut self, fen: &str, options: JsValue) -> Result<JsValue> {
        let (position, options) = (read_fen(fen)?, from_js(options)?);
        Ok(to_js(&self.ask(|source| answer::best_move(source, &position, &options))?))
    }

    #[wasm_bindgen(unchecked_return_type = "Heatmap")]
    pub fn heatmap(&mut self, fen: &str, square: &str, options: JsValue) -> Result<JsValue> {
        let (position, options) = (read_fen(fen)?, from_js(options)?);
        let square = Square::from_ascii(square.as_bytes())
            .map_err(|_| Error::new(ErrorCode::Unsupported, "A square is named like e4."))?;
        Ok(to_js(&self.ask(|source| answer::heatmap(source, &position, square, &options))?))
    }

    #[wasm_bindgen(unchecked_return_type = "Mainline")]
    pub fn mainline(&mut self, line: &mut Line) -> Result<JsValue> {
        Ok(to_js(&self.ask(|source| line.0.run(source))?))
    }

    #[wasm_bindgen(unchecked_return_type = "GameReview")]
    pub fn annotate(&mut self, games: &Games, index: usize, options: JsValue) -> Result<JsValue> {
        let options = from_js(options)?;
        Ok(to_js(&self.ask(|source| games.0.annotate(index, source, &options))?))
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

/// A best line, as far as it has been worked out.
#[wasm_bindgen]
pub struct Line(MainlineWalk);

#[wasm_bindgen]
impl Line {
    #[wasm_bindgen(constructor)]
    pub fn new(fen: &str, options: JsValue) -> Result<Line> {
        Ok(Line(MainlineWalk::new(&read_fen(fen)?, &from_js(options)?)))
    }
}

/// A PGN file, split into games.
#[wasm_bindgen]
pub struct Games(Pgn);

#[wasm_bindgen]
impl Games {
    #[wasm_bindgen(constructor)]
    pub fn new(file: &[u8]) -> Result<Games> {
        Pgn::from_bytes(file).map(Games)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn needs(&self, options: JsValue) -> Result<Vec<String>> {
        Ok(names(self.0.needs(&from_js(options)?)))
    }

    #[wasm_bindgen(js_name = startPositions, unchecked_return_type = "StartPosition[]")]
    pub fn start_positions(&self) -> JsValue {
        to_js(&self.0.start_positions())
    }
}
