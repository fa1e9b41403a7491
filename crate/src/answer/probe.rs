//! The answer about a position, in the shape of the Lichess tablebase API.

use serde::Serialize;
use shakmaty::{Chess, Position};

use super::{
    Category, LegalMove, ProbeOptions, Values, Verdict,
    order::{Candidate, Ranking, is_conversion},
    verdict::result_by_rules,
};
use crate::chess::after;
use crate::notation::write_fen;
use crate::{Ending, Metric, Result, TableId};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Answer {
    /// The position as it was understood.
    pub fen: String,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Every legal move, best first.
    pub moves: Vec<MoveAnswer>,
}

/// A move. `fen`, `category` and the distances are those of the position after it, so a winning move says `loss`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MoveAnswer {
    pub uci: String,
    pub san: String,
    pub fen: String,
    /// A capture or a pawn move.
    pub zeroing: bool,
    /// A capture or a promotion.
    pub conversion: bool,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The category for the side that plays the move.
    pub outcome: Category,
    /// 2 best, 1 keeps the result, 0 gives some of it away. Nothing if that hangs on an unknown result.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "0 | 1 | 2 | null"))]
    pub rank: Option<u8>,
    /// The rank as a sign.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "'?' | '*' | '!' | null"))]
    pub note: Option<char>,
    /// Orders moves across classes: higher is better for the side that plays the move.
    pub score: i32,
}

impl MoveAnswer {
    fn new(position: &Chess, ranking: &Ranking, candidate: &Candidate, options: &ProbeOptions) -> MoveAnswer {
        let LegalMove { uci, san, fen } = LegalMove::new(position, candidate.play);
        let rank = ranking.rank(candidate);
        MoveAnswer {
            uci,
            san,
            fen,
            zeroing: candidate.play.is_zeroing(),
            conversion: is_conversion(candidate.play),
            verdict: candidate.value.verdict(&candidate.after, options),
            outcome: candidate.outcome(),
            rank,
            note: rank.map(|rank| ['?', '*', '!'][usize::from(rank)]),
            score: candidate.score,
        }
    }
}

impl Answer {
    pub(super) fn new(position: &Chess, ranking: &Ranking, options: &ProbeOptions) -> Answer {
        let moves = ranking.candidates.iter().map(|candidate| MoveAnswer::new(position, ranking, candidate, options));
        Answer { fen: write_fen(position), verdict: ranking.value.verdict(position, options), moves: moves.collect() }
    }
}

/// The position's value and every move's.
pub fn probe(values: &mut dyn Values, position: &Chess, options: &ProbeOptions) -> Result<Answer> {
    Ok(Answer::new(position, &Ranking::of(values, position, options, options)?, options))
}

/// Every table that [`probe`] may read, the position's own first. It often reads fewer: a draw has no distance.
pub fn tables_touched(position: &Chess, options: &ProbeOptions) -> Result<Vec<TableId>> {
    if !options.partial {
        Ending::of(position)?;
    }
    let successors = position.legal_moves().into_iter().map(|play| after(position, play));
    let mut tables = Vec::new();
    for position in [position.clone()].into_iter().chain(successors) {
        let (Ok(ending), None) = (Ending::of(&position), result_by_rules(&position)) else { continue };
        // With no DTM for the position itself, as in a partial answer, DTZ orders its moves.
        let needs_dtz = position.halfmoves() > 0 && (options.rule50 || options.partial);
        for metric in [Metric::Wdl, Metric::Dtz, Metric::Dtm, Metric::Dtc] {
            if metric == Metric::Wdl || options.asks(metric) || (metric == Metric::Dtz && needs_dtz) {
                ending.table(metric).add_with_needs(&mut tables);
            }
        }
    }
    Ok(tables)
}
