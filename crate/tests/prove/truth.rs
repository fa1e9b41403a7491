//! True values, from whole tables.

use std::sync::{LazyLock, Mutex};

use endgame_tablebase::answer::{self, Category, Distance, ProbeOptions, Values};
use endgame_tablebase::prove::Bounds;
use endgame_tablebase::{Ending, Metric, Prober, Result, TableFiles, TableId, Wdl};
use shakmaty::{Chess, Move, Position};

use crate::tables;

/// Every table that any test has needed so far.
static FILES: LazyLock<Mutex<TableFiles>> = LazyLock::new(Mutex::default);

fn files_with(wanted: &[TableId]) -> TableFiles {
    let mut files = FILES.lock().unwrap();
    tables::ensure(&mut files, wanted);
    files.clone()
}

/// What is known to be true of a position, and of some of its moves.
pub struct Known {
    pub position: Bounds,
    pub moves: Vec<(Move, Bounds)>,
}

impl Known {
    pub const NOTHING: Known = Known { position: Bounds::WIDEST, moves: Vec::new() };
}

pub fn exactly(category: Category) -> Bounds {
    let classes = [Wdl::Loss, Wdl::BlessedLoss, Wdl::Draw, Wdl::CursedWin, Wdl::Win];
    let wdl = classes.into_iter().find(|&wdl| Category::from(wdl) == category).expect("the value is known");
    Bounds { least: wdl, most: wdl }
}

#[derive(Default)]
pub struct Truth {
    prober: Prober,
    read: Vec<TableId>,
}

impl Truth {
    pub fn of(&mut self, position: &Chess, rule50: bool) -> Known {
        let options = ProbeOptions { metrics: Vec::new(), rule50, partial: false };
        let answer = answer::probe(self, position, &options).unwrap();
        let of_move = |played: shakmaty::Move| {
            let uci = played.to_uci(shakmaty::CastlingMode::Standard).to_string();
            (played, exactly(answer.moves.iter().find(|other| other.uci == uci).unwrap().outcome))
        };
        Known {
            position: exactly(answer.verdict.category),
            moves: position.legal_moves().into_iter().map(of_move).collect(),
        }
    }

    /// The plies to the next capture, pawn move or mate.
    pub fn dtz(&mut self, position: &Chess) -> u32 {
        let options = ProbeOptions { metrics: vec![Metric::Dtz], ..ProbeOptions::default() };
        answer::verdict(self, position, &options).unwrap().dtz.unwrap().unsigned_abs()
    }

    /// The move that is best by DTZ.
    pub fn best_move(&mut self, position: &Chess) -> Move {
        let options = ProbeOptions { metrics: vec![Metric::Dtz], ..ProbeOptions::default() };
        endgame_tablebase::notation::read_move(position, &answer::probe(self, position, &options).unwrap().moves[0].uci)
            .unwrap()
    }

    fn prober(&mut self, position: &Chess, metric: Metric) -> Result<&mut Prober> {
        let table = Ending::of(position)?.table(metric);
        if table.ending.men() > 2 && !self.read.contains(&table) {
            self.prober = Prober::over(&files_with(&[table]));
            self.read.push(table);
        }
        Ok(&mut self.prober)
    }
}

impl Values for Truth {
    fn wdl(&mut self, position: &Chess) -> Result<Wdl> {
        self.prober(position, Metric::Wdl)?.wdl(position)
    }

    fn distance(&mut self, position: &Chess, metric: Metric) -> Result<Option<Distance>> {
        Values::distance(self.prober(position, metric)?, position, metric)
    }
}

/// The stores that a prover may meet for an ending: none at all, WDL of the endings with fewer men, WDL of all that it
/// leads to, and that with its own DTZ if `has_dtz`.
pub fn stores(ending: Ending, has_dtz: bool) -> [TableFiles; 4] {
    let mut reached = vec![ending.table(Metric::Wdl)];
    let mut next = 0;
    while let Some(table) = reached.get(next) {
        let new: Vec<_> = table.inputs().into_iter().filter(|input| !reached.contains(input)).collect();
        reached.extend(new);
        next += 1;
    }
    let smaller = reached.iter().copied().filter(|table| table.ending.men() < ending.men().min(5)).collect();
    let with_dtz = reached.iter().copied().chain(has_dtz.then(|| ending.table(Metric::Dtz))).collect();
    [Vec::new(), smaller, reached, with_dtz].map(|wanted: Vec<TableId>| {
        let (all, mut store) = (files_with(&wanted), TableFiles::default());
        for table in wanted.iter().flat_map(|table| table.needs()) {
            if !store.contains(table) {
                store.insert(all.file(table).unwrap().to_vec()).unwrap();
            }
        }
        store
    })
}
