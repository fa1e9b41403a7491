use std::path::PathBuf;

use endgame_tablebase::answer::{Answer, Distance, MoveAnswer, ProbeOptions, Values, probe};
use endgame_tablebase::notation::read_fen;
use endgame_tablebase::{Ending, ErrorCode, Metric, Prober, Result, TableFiles, TableId, Wdl};
use shakmaty::{Chess, Position};

use crate::tables;

/// A source that gets each table when it is first needed, and remembers which were.
#[derive(Default)]
pub struct Tables {
    stored: TableFiles,
    prober: Option<Prober>,
    pub read: Vec<TableId>,
}

impl Tables {
    fn prober(&mut self, position: &Chess, metric: Metric) -> Result<&mut Prober> {
        let table = Ending::of(position)?.table(metric);
        if table.ending.men() > 2 && !self.read.contains(&table) {
            tables::ensure(&mut self.stored, &[table]);
            self.read.push(table);
            self.prober = None;
        }
        Ok(self.prober.get_or_insert_with(|| Prober::over(&self.stored)))
    }

    pub fn probe(&mut self, fen: &str, options: &ProbeOptions) -> Answer {
        probe(self, &position(fen), options).unwrap()
    }

    pub fn answer(&mut self, fen: &str) -> Answer {
        self.probe(fen, &ProbeOptions::default())
    }
}

impl Values for Tables {
    fn wdl(&mut self, position: &Chess) -> Result<Wdl> {
        self.prober(position, Metric::Wdl)?.wdl(position)
    }

    fn distance(&mut self, position: &Chess, metric: Metric) -> Result<Option<Distance>> {
        Values::distance(self.prober(position, metric)?, position, metric)
    }
}

pub fn position(fen: &str) -> Chess {
    read_fen(fen).unwrap_or_else(|error| panic!("{fen}: {error}"))
}

pub fn ending(name: &str) -> Ending {
    name.parse().unwrap()
}

pub fn with_metrics(metrics: &[Metric]) -> ProbeOptions {
    ProbeOptions { metrics: metrics.to_vec(), ..ProbeOptions::default() }
}

pub fn with_clock(position: &Chess, clock: u32) -> Chess {
    let mut setup = position.to_setup(shakmaty::EnPassantMode::Legal);
    setup.halfmoves = clock;
    endgame_tablebase::answer::legal_position(setup).unwrap()
}

pub fn by_san<'a>(answer: &'a Answer, san: &str) -> &'a MoveAnswer {
    answer.moves.iter().find(|play| play.san == san).unwrap_or_else(|| panic!("{san} is no move in {}", answer.fen))
}

/// The files of one solve of an ending, and everything that they were built from.
pub fn files(name: &str, metrics: &[Metric]) -> (TableFiles, Vec<(TableId, Vec<u8>)>) {
    let mut stored = TableFiles::default();
    stored.ensure(&metrics.iter().map(|&metric| ending(name).table(metric)).collect::<Vec<_>>()).unwrap();
    let files = endgame_tablebase::build(&stored, ending(name), metrics, &|_, _| {}).unwrap();
    (stored, files)
}

/// Serves a request as the probe worker does, page by page from the files, and counts the rounds that it took.
pub fn in_rounds<T>(files: &[(TableId, Vec<u8>)], mut request: impl FnMut(&mut Prober) -> Result<T>) -> (T, usize) {
    let mut prober = Prober::default();
    for rounds in 0..1000 {
        match request(&mut prober) {
            Err(error) if error.code == ErrorCode::Lacking => {}
            result => return (result.unwrap(), rounds),
        }
        for want in prober.take_wants() {
            let (_, file) = files.iter().find(|(table, _)| *table == want.table).expect("a table that was foreseen");
            prober.supply(want, file.chunks(endgame_tablebase::PAGE_BYTES).nth(want.page as usize).unwrap().to_vec());
        }
    }
    panic!("the request never stopped asking for pages");
}

/// The folder of other generators' values. A test that calls this is marked `#[ignore = "needs the reference data"]`.
pub fn reference() -> PathBuf {
    std::env::var_os("TABLEBASE_REFERENCE").expect("TABLEBASE_REFERENCE names the folder of reference data").into()
}
