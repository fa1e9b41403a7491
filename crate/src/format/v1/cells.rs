//! One row as a file holds it.
//!
//! A cell is not always its position's value. Illegal positions hold anything. So do draws in a table of
//! distances. And where a move that every reader searches is best, the cell holds anything no better.

use shakmaty::{ByColor, Color, Square};

use super::classes::Classes;
use super::coder::{Coder, Decoder};
use super::distances::Distances;
use super::target::{Rules, Target};
use crate::chess::Placement;
use crate::rows::{in_check, legal};
use crate::{Metric, Wdl};

/// A row, its side to move and its table.
type RowName = (Placement, Color, Metric);

pub enum Cells {
    Classes(Box<Classes>),
    Distances(Distances),
}

impl Cells {
    /// Writes a row, and returns its cells as a reader will see them.
    pub(super) fn write(coder: &mut impl Coder, row: RowName, reference: Option<&Cells>, target: &Target) -> Cells {
        Cells::code(coder, row, reference, Some(target), 64)
    }

    /// Reads at least the first so many `words` of a row.
    pub(super) fn read(decoder: &mut Decoder, row: RowName, reference: Option<&Cells>, words: usize) -> Cells {
        Cells::code(decoder, row, reference, None, words)
    }

    fn code(
        coder: &mut impl Coder,
        (placement, turn, metric): RowName,
        reference: Option<&Cells>,
        target: Option<&Target>,
        words: usize,
    ) -> Cells {
        let legal = target.map_or_else(|| legal(&placement, turn), |target| target.scores.legal());
        let rules = Rules { legal, in_check: in_check(&placement, turn) };
        match metric {
            Metric::Wdl => Cells::Classes(Classes::code(coder, &rules, reference.map(Cells::classes), target)),
            _ => Cells::Distances(Distances::code(coder, &rules, reference.map(Cells::distances), target, words)),
        }
    }

    /// How many of the row's words it has.
    pub fn words(&self) -> usize {
        match self {
            Cells::Classes(_) => 64,
            Cells::Distances(distances) => distances.words(),
        }
    }

    pub fn classes(&self) -> &Classes {
        let Cells::Classes(classes) = self else { unreachable!("only WDL tables are asked for classes") };
        classes
    }

    pub fn distances(&self) -> &Distances {
        let Cells::Distances(distances) = self else { unreachable!("WDL tables are never asked for distances") };
        distances
    }

    pub fn wdl(&self, kings: ByColor<Square>) -> Wdl {
        self.classes().wdl(kings)
    }
}
