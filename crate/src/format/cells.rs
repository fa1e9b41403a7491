//! One row as a file holds it.
//!
//! A cell is not always its position's value. Illegal positions hold anything. So do draws in a table of
//! distances. And where a move that every reader searches is best, the cell holds anything no better.

use shakmaty::{ByColor, Color, Square};

use super::classes::Classes;
use super::coder::Coder;
use super::distances::Distances;
use crate::board::Placement;
use crate::rows::{Row, Scores, in_check, legal};
use crate::{Metric, Wdl};

pub enum Cells {
    Classes(Box<Classes>),
    Distances(Distances),
}

/// What a row's cells must say.
pub struct Target {
    pub scores: Scores,
    /// The positions whose value a searched move reaches.
    pub searched: Row,
}

/// What writer and reader both know of a row from the rules alone.
pub struct Rules {
    pub legal: Row,
    pub in_check: Row,
}

impl Cells {
    /// Writes `target`, or with `None` reads. Either way it returns the cells as a reader will see them.
    pub(super) fn code<C: Coder>(
        coder: &mut C,
        (placement, turn, metric): (Placement, Color, Metric),
        reference: Option<&Cells>,
        target: Option<&Target>,
    ) -> Cells {
        let rules = Rules { legal: legal(&placement, turn), in_check: in_check(&placement, turn) };
        match metric {
            Metric::Wdl => Cells::Classes(Classes::code(coder, &rules, reference.map(Cells::classes), target)),
            _ => Cells::Distances(Distances::code(coder, &rules, reference.map(Cells::distances), target)),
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
