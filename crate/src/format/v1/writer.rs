//! One file in the making.

use shakmaty::{ByColor, Color};

use super::header::assemble;
use super::omissions::is_stored;
use super::section::{Section, Trial};
use super::target::Target;
use crate::chess::{Placement, TableId};
use crate::table::Census;
use crate::{Result, parallel};

/// How many slices of a chain go into one section. Small slices share one, since each section pays for its own model.
pub fn slices_per_section(free_men: usize) -> usize {
    if free_men >= 2 { 1 } else { usize::MAX }
}

pub struct Writer {
    pub table: TableId,
    /// The statistics of the rows so far, which the header keeps. The caller counts them.
    pub census: ByColor<Census>,
    sections: Vec<Section>,
}

impl Writer {
    pub fn new(table: TableId) -> Writer {
        Writer { table, census: ByColor::default(), sections: Vec::new() }
    }

    /// Compresses these rows into a section for each side to move that is stored. `on_progress` is told what further
    /// fraction of them is done.
    pub fn add(
        &mut self,
        rows: &[Placement],
        target: &(dyn Fn(&Placement, Color) -> Result<Target> + Sync),
        on_progress: &(dyn Fn(f32) + Sync),
    ) -> Result<()> {
        let targets = ByColor::new_with(|turn| move |row: &Placement| target(row, turn));
        let trials = parallel::map(Color::ALL, |turn| Trial::new(rows, turn, self.table.metric, &targets[turn]));
        let trials = trials.into_iter().collect::<Result<Vec<_>>>()?;

        let cheaper = Color::from_white(trials[0].bits <= trials[1].bits);
        let stored = ByColor::new_with(|turn| {
            rows.iter().copied().filter(|row| is_stored(self.table, row, turn, cheaper)).collect::<Vec<_>>()
        });
        let on_rows = |rows: usize| on_progress(rows as f32 / (stored.white.len() + stored.black.len()) as f32);
        let jobs = Color::ALL.into_iter().zip(trials).filter(|(turn, _)| !stored[*turn].is_empty());
        for section in
            parallel::map(jobs, |(turn, trial)| trial.compress(stored[turn].iter().copied(), &targets[turn], &on_rows))
        {
            self.sections.push(section?);
        }
        Ok(())
    }

    /// Takes over the rows that another writer of the same table was given.
    pub fn append(&mut self, later: Writer) {
        self.census.iter_mut().zip(later.census.iter()).for_each(|(census, more)| census.add(more));
        self.sections.extend(later.sections);
    }

    /// The finished file, in pieces.
    pub fn into_pieces(mut self) -> (TableId, Vec<Vec<u8>>) {
        self.census.iter_mut().for_each(|census| census.keep_longest(self.table.metric));
        (self.table, assemble(self.table, &self.census, self.sections))
    }
}
