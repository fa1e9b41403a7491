//! The value of one position: its result under the clock, and the distances that were asked for.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};

use super::{Category, Distance, Values, category::FIFTY_MOVES};
use crate::probe::{covered, gather};
use crate::{Ending, Metric, Result, Wdl};

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct ProbeOptions {
    /// The distances to give. With none, DTZ is still read where the clock needs it.
    pub metrics: Vec<Metric>,
    /// Without the 50-move rule, cursed wins are wins and blessed losses are losses.
    pub rule50: bool,
    /// Whether to answer `Unknown` instead of failing with `TooManyMen`.
    pub partial: bool,
}

impl Default for ProbeOptions {
    fn default() -> ProbeOptions {
        ProbeOptions { metrics: vec![Metric::Dtz, Metric::Dtm], rule50: true, partial: false }
    }
}

impl ProbeOptions {
    pub(super) fn asks(&self, metric: Metric) -> bool {
        self.metrics.contains(&metric)
    }
}

/// What is known of a position, for the side to move. Distances are plies, negative for the loser.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Verdict {
    pub category: Category,
    /// To a capture, a pawn move or mate, under the 50-move rule. -1 when mated.
    pub dtz: Option<i32>,
    /// The same, unless it comes from a Syzygy file that may have rounded it.
    pub precise_dtz: Option<i32>,
    /// To mate. Nothing when mated.
    pub dtm: Option<i32>,
    /// To a capture, a promotion or mate. Nothing when mated.
    pub dtc: Option<i32>,
    /// Never set. Like the two variant flags, it is here for code written for Lichess.
    pub dtw: Option<i32>,
    pub checkmate: bool,
    pub stalemate: bool,
    pub insufficient_material: bool,
    pub variant_win: bool,
    pub variant_loss: bool,
}

/// The position's own value, without its moves. With no metrics and a clock of zero it reads only WDL.
pub fn verdict(values: &mut dyn Values, position: &Chess, options: &ProbeOptions) -> Result<Verdict> {
    Ok(Value::of_root(values, position, options)?.verdict(position, options))
}

/// The class alone, as if the clock were at zero.
pub fn wdl(values: &mut dyn Values, position: &Chess) -> Result<Category> {
    match result_by_rules(position) {
        Some(wdl) if Ending::of(position).is_ok() => Ok(wdl.into()),
        _ => values.wdl(position).map(Category::from),
    }
}

/// The result where the game is over, which needs no table.
pub(super) fn result_by_rules(position: &Chess) -> Option<Wdl> {
    if position.legal_moves().is_empty() {
        Some(if position.is_check() { Wdl::Loss } else { Wdl::Draw })
    } else {
        position.is_insufficient_material().then_some(Wdl::Draw)
    }
}

/// All that was looked up for one position. It may hold a DTZ that only the clock or the move order needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub category: Category,
    pub mated: bool,
    pub dtz: Option<Distance>,
    pub dtm: Option<Distance>,
    pub dtc: Option<Distance>,
}

impl Value {
    /// The position that was asked about, which must be covered unless a partial answer will do.
    pub fn of_root(values: &mut dyn Values, position: &Chess, options: &ProbeOptions) -> Result<Value> {
        if !options.partial {
            wdl(values, position)?;
        }
        Value::of(values, position, 0, options)
    }

    /// `clock_before` is the clock before the move that led here. If that had reached 100, a draw could have been
    /// claimed first, even where the move resets the clock. A mate that is already on the board stands at any clock.
    pub fn of(values: &mut dyn Values, position: &Chess, clock_before: u32, options: &ProbeOptions) -> Result<Value> {
        let mut value = Value::with_clock_at_zero(values, position, options)?;
        let clock = position.halfmoves();
        if !options.rule50 {
            value.category = value.category.without_rule50();
        } else if clock_before >= FIFTY_MOVES || (clock >= FIFTY_MOVES && !value.mated) {
            value.category = value.category.too_late();
        } else if clock > 0 && matches!(value.category, Category::Win | Category::Loss) && !value.mates_in_time(clock) {
            value.load_dtz(values, position)?;
            value.category = value.category.with_clock(clock, value.dtz);
        }
        Ok(value)
    }

    fn with_clock_at_zero(values: &mut dyn Values, position: &Chess, options: &ProbeOptions) -> Result<Value> {
        let by_rules = result_by_rules(position);
        let wdl = match by_rules {
            Some(wdl) => Some(wdl),
            None => covered(values.wdl(position))?,
        };
        let distances = gather([Metric::Dtz, Metric::Dtm, Metric::Dtc].into_iter().map(|metric| match wdl {
            _ if by_rules.is_some() || wdl == Some(Wdl::Draw) => Ok(Some(Distance::exact(0))),
            Some(_) if options.asks(metric) => values.distance(position, metric),
            _ => Ok(None),
        }))?;
        Ok(Value {
            category: wdl.map_or(Category::Unknown, Category::from),
            mated: by_rules == Some(Wdl::Loss),
            dtz: distances[0],
            dtm: distances[1],
            dtc: distances[2],
        })
    }

    pub fn load_dtz(&mut self, values: &mut dyn Values, position: &Chess) -> Result<()> {
        if self.dtz.is_none() && self.category != Category::Unknown {
            self.dtz = values.distance(position, Metric::Dtz)?;
        }
        Ok(())
    }

    /// Whether mate is known to come before the 50-move rule could, even if nothing resets the clock.
    pub fn mates_in_time(&self, clock: u32) -> bool {
        self.mated || self.dtm.is_some_and(|dtm| dtm.plies.unsigned_abs().saturating_add(clock) <= FIFTY_MOVES)
    }

    pub fn verdict(&self, position: &Chess, options: &ProbeOptions) -> Verdict {
        let asked = |metric, distance: Option<Distance>| distance.filter(|_| options.asks(metric));
        let unless_mated = |distance: Option<Distance>| distance.filter(|_| !self.mated).map(|distance| distance.plies);
        let dtz = asked(Metric::Dtz, if self.mated { Some(Distance::exact(-1)) } else { self.dtz });
        Verdict {
            category: self.category,
            dtz: dtz.map(|dtz| dtz.plies),
            precise_dtz: dtz.filter(|dtz| !dtz.rounded).map(|dtz| dtz.plies),
            dtm: unless_mated(asked(Metric::Dtm, self.dtm)),
            dtc: unless_mated(asked(Metric::Dtc, self.dtc)),
            dtw: None,
            checkmate: self.mated,
            stalemate: position.is_stalemate(),
            insufficient_material: position.is_insufficient_material(),
            variant_win: false,
            variant_loss: false,
        }
    }
}
