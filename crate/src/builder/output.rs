//! One file in the making.

use shakmaty::{ByColor, Color};

use super::chain::Chain;
use super::progress::{Meter, Phase};
use crate::board::Placement;
use crate::format::{Section, Trial, assemble};
use crate::rows::Lookup;
use crate::stats::Census;
use crate::{Metric, Result, TableId, parallel};

pub struct Output {
    table: TableId,
    census: ByColor<Census>,
    sections: Vec<Section>,
}

impl Output {
    pub fn new(table: TableId) -> Output {
        Output { table, census: ByColor::default(), sections: Vec::new() }
    }

    /// Counts and compresses solved rows. That is `share` slices' worth of compressing.
    pub fn add(&mut self, chain: &Chain, rows: &[Placement], share: f32, meter: &Meter) -> Result<()> {
        let metric = self.table.metric;
        let targets = ByColor::new_with(|turn| move |placement: &Placement| chain.target(placement, turn, metric));
        let trials = parallel::map(Color::ALL, |turn| Trial::new(rows, turn, metric, &targets[turn]));
        let trials = trials.into_iter().collect::<Result<Vec<_>>>()?;

        let cheaper = Color::from_white(trials[0].bits <= trials[1].bits);
        let stored = ByColor::new_with(|turn| {
            rows.iter().copied().filter(|row| self.stores(row, turn, cheaper)).collect::<Vec<_>>()
        });
        let share_a_row = share / (stored.white.len() + stored.black.len()) as f32;
        let on_rows = |rows: usize| meter.advance(Phase::Compressing, share_a_row * rows as f32);
        let jobs = Color::ALL.into_iter().zip(trials).filter(|(turn, _)| !stored[*turn].is_empty());
        for section in
            parallel::map(jobs, |(turn, trial)| trial.compress(stored[turn].iter().copied(), &targets[turn], &on_rows))
        {
            self.sections.push(section?);
        }
        if metric == Metric::Wdl { Ok(()) } else { self.count(chain, rows, meter) }
    }

    /// Distances are stored for the cheaper side to move only, and readers search one ply for the other.
    /// That search must stay within the table, so a side that can promote is stored whatever it costs, and
    /// the small tables for castling and six men have both sides.
    fn stores(&self, row: &Placement, turn: Color, cheaper: Color) -> bool {
        let can_promote = |color| row.any(|man| man.is_about_to_promote() && man.color() == color);
        self.table.metric == Metric::Wdl
            || !self.table.ending.is_plain()
            || can_promote(turn)
            || (turn == cheaper && !can_promote(!turn))
    }

    fn count(&mut self, chain: &Chain, rows: &[Placement], meter: &Meter) -> Result<()> {
        for turn in Color::ALL {
            let counted = parallel::map(rows.chunks(128), |rows| -> Result<Census> {
                meter.remind(Phase::Compressing);
                let mut census = Census::default();
                for row in rows {
                    census.add_row(*row, &*chain.scores(row, turn, self.table.metric)?);
                }
                Ok(census)
            });
            counted.into_iter().try_for_each(|census| census.map(|census| self.census[turn].add(&census)))?;
        }
        Ok(())
    }

    pub fn append(&mut self, later: Output) {
        self.census.iter_mut().zip(later.census.iter()).for_each(|(census, more)| census.add(more));
        self.sections.extend(later.sections);
    }

    pub fn into_pieces(mut self) -> (TableId, Vec<Vec<u8>>) {
        self.census.iter_mut().for_each(|census| census.keep_longest(self.table.metric));
        (self.table, assemble(self.table, &self.census, self.sections))
    }
}
