//! The positions of an ending that match a filter: all of them, or one at random.

use super::{
    Filter, Outcome, epd,
    long_rows::LongRows,
    only_move::keeping_move,
    row,
    scan::{RANDOM_ROWS, Scan, below},
};
use crate::analysis::{distinct, tables_for_moves};
use crate::notation::NamedMove;
use crate::notation::write_fen;
use crate::storage::RecentRows;
use crate::{Ending, Metric, Placement, Prober, Result, Row, RowReader, TableFiles, TableId};
use serde::Serialize;
use shakmaty::{ByColor, Chess, Color, Position};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Found {
    pub fen: String,
    /// For the side to move.
    pub outcome: Outcome,
    /// In plies, positive if the side to move wins. Given if the filter names a distance or a metric.
    pub distance: Option<i32>,
    /// Given if the filter asks for only moves.
    pub only_move: Option<NamedMove>,
    pub epd: String,
}

/// Mirror images count once, unless fixed squares tell them apart.
pub struct Search {
    ending: Ending,
    filter: Filter,
    scan: Scan,
    long: LongRows,
    /// Kept from one batch to the next, since they read much the same rows.
    recent: Arc<RecentRows>,
    /// How many more positions the limit allows.
    allowed: usize,
}

impl Search {
    pub fn new(ending: Ending, filter: &Filter) -> Result<Search> {
        filter.check()?;
        let allowed = filter.limit.map_or(usize::MAX, |limit| limit as usize);
        let (scan, long, recent) = (Scan::new(ending, filter.fixed_men(ending)?), LongRows::new(), RecentRows::many());
        Ok(Search { ending, filter: filter.clone(), scan, long, recent, allowed })
    }

    /// The tables that it reads.
    pub fn needs(&self) -> Vec<TableId> {
        let mut tables = self.ending.table(self.filter.distance_metric().unwrap_or(Metric::Wdl)).needs();
        if self.filter.only_move {
            tables.extend(tables_for_moves(self.ending.table(Metric::Wdl)));
        }
        distinct(tables)
    }

    /// How much of the ending has been searched.
    pub fn fraction(&self) -> f32 {
        self.scan.fraction()
    }

    /// A batch may be empty; `None` is the end.
    pub fn next_batch(&mut self, tables: &TableFiles) -> Result<Option<Vec<Found>>> {
        if self.allowed == 0 {
            return Ok(None);
        }
        let (reader, filter, long) = (RowReader::remembering(tables, self.recent.clone()), &self.filter, &self.long);
        let Some(positions) = self.scan.next_positions(&|placement| select(filter, &reader, long, placement))? else {
            return Ok(None);
        };
        let mut prober = Prober::over(tables);
        let found = positions.iter().take(self.allowed).map(|position| self.describe(&reader, &mut prober, position));
        let found: Vec<Found> = found.collect::<Result<_>>()?;
        self.allowed -= found.len();
        Ok(Some(found))
    }

    /// A matching position in which there is a move to play, always the same for one seed.
    /// `None` only if the ending has no such position.
    pub fn sample(&self, tables: &TableFiles, seed: u64) -> Result<Option<Found>> {
        let (reader, mut prober) = (RowReader::new(tables), Prober::over(tables));
        if !self.distance_occurs(&mut prober)? {
            return Ok(None);
        }
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut scan = self.scan.shuffled(&mut rng);
        // Most filters are met in the first row or two. One that is not gets all the threads.
        for rows in std::iter::repeat_n(1, RANDOM_ROWS).chain(std::iter::repeat(256)) {
            let Some(batch) =
                scan.next_hits(rows, &|placement| select(&self.filter, &reader, &self.long, placement))?
            else {
                break;
            };
            for hits in batch {
                let open: Vec<Chess> = hits.positions().filter(|position| !position.legal_moves().is_empty()).collect();
                if let Some(position) = open.get(below(&mut rng, open.len())) {
                    return self.describe(&reader, &mut prober, position).map(Some);
                }
            }
        }
        Ok(None)
    }

    /// The histogram in the table's header tells at once if no position has the distance asked for.
    fn distance_occurs(&self, prober: &mut Prober) -> Result<bool> {
        let (Some(plies), Some(metric)) = (self.filter.plies(), self.filter.distance_metric()) else { return Ok(true) };
        let sides = prober.stats(self.ending.table(metric))?.sides;
        let mut distances = sides.iter().flat_map(|side| side.win.keys().chain(side.loss.keys()));
        Ok(distances.any(|&distance| plies.contains(&distance.into())))
    }

    fn describe(&self, reader: &RowReader, prober: &mut Prober, position: &Chess) -> Result<Found> {
        let value =
            |metric| Ok(row::value(&*reader.scores(&Placement::of(position), position.turn(), metric)?, position));
        let (sign, cursed) = value(Metric::Wdl)?;
        let outcome = Outcome::new(sign, cursed > 0 && self.filter.rule50());
        let only_move = if self.filter.only_move { keeping_move(prober, position)? } else { None };
        let only_move = only_move.map(|only| NamedMove::new(position, only));

        let (mut line, mut comment, mut distance) = (epd(position), outcome.words().to_string(), None);
        if let Some(only) = &only_move {
            line += &format!(" bm {};", only.san);
        }
        if let Some(metric) = self.filter.distance_metric() {
            let plies = *distance.insert(sign * i32::from(value(metric)?.1));
            if metric == Metric::Dtm && plies > 0 {
                line += &format!(" dm {};", (plies + 1) / 2);
            }
            comment += &format!(", {metric} {plies}");
        }
        let epd = format!("{line} c0 \"{comment}\";");
        Ok(Found { fen: write_fen(position), outcome, distance, only_move, epd })
    }
}

fn select(filter: &Filter, reader: &RowReader, long: &LongRows, placement: &Placement) -> Result<ByColor<Row>> {
    let white = filter.select(reader, long, placement, Color::White)?;
    Ok(ByColor { white, black: filter.select(reader, long, placement, Color::Black)? })
}
