//! A solution from the rules and from tables.

use shakmaty::{Chess, Color, Position};

use super::choice::{BestMoveOptions, Choice, Style};
use super::order::{Candidate, Ranking};
use super::rated::Rated;
use super::repetition::Win;
use super::solution::{KnownDistances, Solution};
use super::verdict::{Value, result_by_rules, wdl};
use super::{Answer, Category, MoveAnswer, ProbeOptions, Values};
use crate::probe::{NoTables, covered, gather};
use crate::prove::Bounds;
use crate::{Metric, Result, Wdl};

/// All that the rules and the tables say of a position: as a solution, whose first move is the one that is chosen, and
/// as a probe gives it. A position or a move that no table holds keeps open bounds.
pub fn look_up(values: &mut dyn Values, position: &Chess, options: &BestMoveOptions) -> Result<(Solution, Answer)> {
    let choice = Choice::new(position, options)?;
    let probing = ProbeOptions { metrics: options.metrics.clone(), rule50: options.rule50, partial: true };
    let mut order = options.order.map_or(options.metrics.clone(), |metric| vec![metric]);
    if order.iter().all(|&metric| metric == Metric::Wdl) {
        order = vec![Metric::Dtz];
    }
    let mut ranking = Ranking::of(values, position, &probing, &ProbeOptions { metrics: order, ..probing })?;
    // A win needs some distance to make progress by.
    let clock = |position: &Chess| if options.rule50 { position.halfmoves() } else { 0 };
    let lacks_distance =
        |quiet: &&mut Candidate| !quiet.play.is_zeroing() && !quiet.value.mates_in_time(clock(&quiet.after));
    let quiet = ranking.candidates.iter_mut().filter(lacks_distance);
    gather(quiet.map(|candidate| candidate.value.load_dtz(values, &candidate.after)))?;

    let rate = |candidate: &Candidate| {
        let bounds = candidate.outcome().bounds().within(by_material(&candidate.after, position.turn()));
        let is_decided = candidate.outcome().is_winning() || candidate.outcome().is_losing();
        let plies = candidate.distance(Metric::Dtz).filter(|_| is_decided).map(|plies| plies as u16);
        let mate = candidate.distance(Metric::Dtm).filter(|_| is_decided).map(|plies| plies as u16);
        Rated {
            pace: candidate.score,
            mate,
            is_shortest: mate.is_some() && ranking.value.dtm.is_some(),
            ..Rated::new(candidate.play, candidate.after.clone(), bounds, plies)
        }
    };
    let moves = ranking.candidates.iter().map(rate).collect();
    let moves =
        choice.steer(moves, &mut |position, winner, is_timed| win_in_tables(values, position, winner, is_timed))?;
    // The replies may lead to further tables, which only a search for traps is worth.
    let moves = match options.style {
        Style::Perfect => choice.order(moves, Style::Perfect, &mut NoTables)?,
        Style::Testing => choice.order(moves, Style::Testing, values)?,
    };
    let moves = moves.into_iter().map(|rated| {
        let candidate = ranking.candidates.iter().find(|candidate| candidate.play == rated.played);
        let distances = candidate.map(|candidate| distances(&candidate.value, &candidate.after, options.rule50));
        (rated, distances.unwrap_or_default())
    });
    let own = (ranking.value.category.bounds(), distances(&ranking.value, position, options.rule50));
    Ok((Solution::new(position, own, moves.collect(), false), Answer::new(position, &ranking, &probing)))
}

/// A move that gives up none of the result, or `None` if there is no legal move. The tables must hold the position.
pub fn best_move(values: &mut dyn Values, position: &Chess, options: &BestMoveOptions) -> Result<Option<MoveAnswer>> {
    wdl(values, position)?;
    let (solution, answer) = look_up(values, position, options)?;
    Ok(solution.moves.first().and_then(|chosen| answer.moves.into_iter().find(|other| other.uci == chosen.uci)))
}

/// The results that the men on the board leave to one side. Nobody wins who can never mate.
pub(crate) fn by_material(position: &Chess, color: Color) -> Bounds {
    let most = |color| if position.has_insufficient_material(color) { Wdl::Draw } else { Wdl::Win };
    Bounds { least: -most(!color), most: most(color) }
}

fn distances(value: &Value, position: &Chess, rule50: bool) -> KnownDistances {
    if value.mated {
        return KnownDistances { dtz: Some(-1), dtm: None, mate_within: Some(0) };
    }
    let (dtz, dtm) = (value.dtz.filter(|dtz| !dtz.rounded), value.dtm.map(|dtm| dtm.plies));
    let is_in_time = !rule50 || value.mates_in_time(position.halfmoves());
    KnownDistances {
        dtz: dtz.map(|dtz| dtz.plies),
        dtm,
        mate_within: dtm.filter(|_| is_in_time).map(i32::unsigned_abs),
    }
}

fn win_in_tables(values: &mut dyn Values, position: &Chess, winner: Color, is_timed: bool) -> Result<Win> {
    let by_rules = result_by_rules(position);
    let Some(wdl) = by_rules.map_or_else(|| covered(values.wdl(position)), |wdl| Ok(Some(wdl)))? else {
        return Ok(Win::Unknown);
    };
    Ok(match Category::from(if position.turn() == winner { wdl } else { -wdl }) {
        result if !result.is_winning() => Win::Never,
        result if by_rules.is_some() || !is_timed => Win::In(if result == Category::Win { 0 } else { 100 }),
        _ => values
            .distance(position, Metric::Dtz)?
            .map_or(Win::Unknown, |dtz| Win::In(dtz.plies.unsigned_abs() + u32::from(dtz.rounded))),
    })
}
