//! Mutual zugzwangs: positions in which each side would do better if the other had to move.

use super::{epd, row, scan::Scan};
use crate::notation::write_fen;
use crate::rows::{EMPTY, both, either, except};
use crate::{Ending, Metric, Placement, Result, Row, RowReader, TableFiles, TableId};
use serde::Serialize;
use shakmaty::{Board, ByColor, Chess, Color};

/// What White gets when it is White's move, then what Black gets when it is Black's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ZugzwangKind {
    DrawLoss,
    LossDraw,
    LossLoss,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Zugzwang {
    /// With White to move.
    pub fen: String,
    pub kind: ZugzwangKind,
    pub epd: String,
}

/// Every mutual zugzwang of an ending, once for each symmetry class, leaving the 50-move rule aside.
pub struct Zugzwangs {
    ending: Ending,
    scan: Scan,
}

impl Zugzwangs {
    pub fn new(ending: Ending) -> Zugzwangs {
        Zugzwangs { ending, scan: Scan::new(ending, Board::empty()).without_color_twins() }
    }

    /// The tables that it reads.
    pub fn needs(&self) -> Vec<TableId> {
        self.ending.table(Metric::Wdl).needs()
    }

    /// How much of the ending has been searched.
    pub fn fraction(&self) -> f32 {
        self.scan.fraction()
    }

    /// A batch may be empty; `None` is the end.
    pub fn next_batch(&mut self, tables: &TableFiles) -> Result<Option<Vec<Zugzwang>>> {
        let reader = RowReader::new(tables);
        let select = |placement: &Placement| Ok(ByColor { white: zugzwangs(&reader, placement)?, black: EMPTY });
        let positions = self.scan.next_positions(&select)?;
        positions.map(|positions| positions.iter().map(|position| describe(&reader, position)).collect()).transpose()
    }
}

/// Neither side wins with the move, and at least one loses with it.
fn zugzwangs(reader: &RowReader, placement: &Placement) -> Result<Row> {
    let white = reader.scores(placement, Color::White, Metric::Wdl)?;
    let black = reader.scores(placement, Color::Black, Metric::Wdl)?;
    let lost = both(&both(&white.legal(), &black.legal()), &either(&white.lost(), &black.lost()));
    Ok(except(&lost, &either(&white.won(), &black.won())))
}

fn describe(reader: &RowReader, position: &Chess) -> Result<Zugzwang> {
    let placement = Placement::of(position);
    let loses = |turn| Ok(row::value(&*reader.scores(&placement, turn, Metric::Wdl)?, position).0 < 0);
    let (kind, words) = match (loses(Color::White)?, loses(Color::Black)?) {
        (true, true) => (ZugzwangKind::LossLoss, "whoever moves loses"),
        (true, false) => (ZugzwangKind::LossDraw, "White to move loses, Black to move draws"),
        (false, _) => (ZugzwangKind::DrawLoss, "White to move draws, Black to move loses"),
    };
    Ok(Zugzwang { fen: write_fen(position), kind, epd: format!("{} c0 \"mutual zugzwang: {words}\";", epd(position)) })
}
