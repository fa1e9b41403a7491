//! The one form of an answer, whatever its source: proved bounds for a position and for each of its moves.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};

use super::category::Category;
use super::rated::Rated;
use super::rules::LegalMove;
use super::verdict::result_by_rules;
use crate::Wdl;
use crate::notation::write_fen;
use crate::prove::{Bounds, Stopped};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Solution {
    /// The position as it was understood.
    pub fen: String,
    /// The side to move gets at least this, with the position's clock applied.
    pub least: Wdl,
    /// It gets no more than this.
    pub most: Wdl,
    /// Whether the two bounds meet.
    pub exact: bool,
    /// The result if they do, and otherwise `unknown`.
    pub category: Category,
    #[serde(flatten)]
    pub distances: KnownDistances,
    /// Every legal move, best first. The first wins a proved win and holds a proved draw.
    pub moves: Vec<SolvedMove>,
    /// Whether the bounds rest on the caller's assumptions, and so need not hold in real chess.
    pub assumed: bool,
    /// Why the work ended without an exact result.
    pub stopped: Option<Stopped>,
}

/// A move. Its bounds and its outcome are for the side that plays it, and its distances are those of the position
/// after it, as in a probe.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct SolvedMove {
    pub uci: String,
    pub san: String,
    /// The position after the move.
    pub fen: String,
    /// A capture or a pawn move.
    pub zeroing: bool,
    pub least: Wdl,
    pub most: Wdl,
    /// The result if the bounds meet, and otherwise `unknown`.
    pub outcome: Category,
    /// If one side is proved to force mate, the plies that the proof takes to its next capture, pawn move or mate.
    /// It orders the moves, and need not be a true distance: there may be a quicker way.
    pub plies: Option<u16>,
    #[serde(flatten)]
    pub distances: KnownDistances,
}

/// The distances of a position, in plies, as far as any source knows them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KnownDistances {
    /// Exact, and signed as a probe gives it.
    pub dtz: Option<i32>,
    pub dtm: Option<i32>,
    /// For a proved win or loss: the mate comes within so many plies.
    pub mate_within: Option<u32>,
}

impl KnownDistances {
    /// What two sources know together.
    pub(super) fn and(self, other: KnownDistances) -> KnownDistances {
        let mate_within = self.mate_within.into_iter().chain(other.mate_within).min();
        KnownDistances { dtz: self.dtz.or(other.dtz), dtm: self.dtm.or(other.dtm), mate_within }
    }

    /// What is left of them under these bounds, if a repetition may or may not come into the play.
    fn under(self, bounds: Bounds, may_repeat: bool, is_assumed: bool) -> KnownDistances {
        match (bounds.is_exact(), bounds.least) {
            _ if is_assumed => KnownDistances::default(),
            (true, Wdl::Draw) => KnownDistances { dtz: Some(0), dtm: Some(0), mate_within: None },
            (true, Wdl::Win | Wdl::Loss) if !may_repeat => self,
            _ => KnownDistances { mate_within: None, ..self },
        }
    }
}

impl Solution {
    /// `own` is what a table says of the position itself. Each move comes with the distances after it.
    pub(super) fn new(
        position: &Chess,
        own: (Bounds, KnownDistances),
        moves: Vec<(Rated, KnownDistances)>,
        is_assumed: bool,
    ) -> Solution {
        let may_repeat = moves.iter().any(|(rated, _)| rated.is_steered);
        let of_moves = moves.iter().map(|(rated, _)| rated.bounds).reduce(Bounds::or);
        let bounds = match of_moves {
            Some(bounds) if may_repeat => bounds,
            Some(bounds) => bounds.within(own.0),
            None => Bounds::exact(result_by_rules(position).unwrap_or(Wdl::Draw)),
        };
        let named = |(rated, distances): (Rated, KnownDistances)| {
            let LegalMove { uci, san, fen } = LegalMove::new(position, rated.played);
            let Rated { bounds: bounds @ Bounds { least, most }, plies, is_steered, .. } = rated;
            let (zeroing, distances) = (rated.played.is_zeroing(), distances.under(bounds, is_steered, is_assumed));
            SolvedMove { uci, san, fen, zeroing, least, most, outcome: Category::of(bounds), plies, distances }
        };
        let moves: Vec<_> = moves.into_iter().map(named).collect();

        let mut distances = own.1.under(bounds, may_repeat, is_assumed);
        if position.is_checkmate() {
            distances.mate_within = Some(0);
        } else if bounds.least == Wdl::Win {
            let mates = moves.iter().filter(|solved| solved.least == Wdl::Win);
            let by_a_move = mates.filter_map(|solved| solved.distances.mate_within).min().map(|plies| plies + 1);
            distances.mate_within = distances.mate_within.into_iter().chain(by_a_move).min();
        } else if bounds.most == Wdl::Loss {
            let mates = moves.iter().map(|solved| solved.distances.mate_within);
            let by_every_move = mates.collect::<Option<Vec<_>>>().and_then(|mates| mates.into_iter().max());
            distances.mate_within = distances.mate_within.or(by_every_move.map(|plies| plies + 1));
        }
        let (Bounds { least, most }, exact, category) = (bounds, bounds.is_exact(), Category::of(bounds));
        Solution {
            fen: write_fen(position),
            least,
            most,
            exact,
            category,
            distances,
            moves,
            assumed: is_assumed,
            stopped: None,
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { least: self.least, most: self.most }
    }

    /// What it says of the move with this UCI.
    pub fn of_move(&self, uci: &str) -> Option<&SolvedMove> {
        self.moves.iter().find(|solved| solved.uci == uci)
    }
}

impl SolvedMove {
    pub fn bounds(&self) -> Bounds {
        Bounds { least: self.least, most: self.most }
    }
}
