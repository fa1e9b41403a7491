//! The slices that have been solved with the main line counted as a failure.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use shakmaty::{ByColor, Color};

use super::terms::Terms;
use crate::chess::Placement;
use crate::rows::{BEST, EMPTY, Layers, Row, Scores, WordsOfRow, both, except, in_check, turned, without_move};
use crate::slices::SliceId;
use crate::solver::{Slice, Start, Starts, Task, Wins, solve};
use crate::{Metric, Result, parallel};

/// What to assume of the slices that are left out, as the solver sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound {
    /// The solver fails in them. A success is then proved.
    Worst,
    /// The main line is no obstacle in them. A failure is then proved.
    Best,
}

pub struct SolvedSlice {
    rows: Vec<Placement>,
    /// For each row, the attacker's wins and then the planes of their distances.
    planes: ByColor<Vec<Box<[Row]>>>,
    /// The size of the smallest slice that was left out on the way from here. The values are exact if none was.
    pub left_out: Option<usize>,
}

impl SolvedSlice {
    pub fn solve(
        terms: Terms,
        slice: Slice,
        start: &(dyn Fn(&Placement, Color) -> Result<Start> + Sync),
        left_out: Option<usize>,
    ) -> Result<SolvedSlice> {
        let start = |number: usize, turn| start(&slice.rows()[number], turn);
        let keep = |scores: Scores, turn| -> Box<[Row]> {
            let wins = terms.wins(&scores, turn, terms.metric());
            let plies = scores.plies_planes().iter().map(|plane| both(plane, &wins));
            let used = plies.clone().rposition(|plane| !plane.is_blank()).map_or(0, |last| last + 1);
            [wins].into_iter().chain(plies.take(used)).collect()
        };
        let planes = if terms.metric() == Metric::Wdl {
            let wins = attackers_wins(terms.attacker, &slice, &start)?;
            wins.map(|rows| rows.into_iter().map(|wins| Box::from([wins])).collect())
        } else {
            let values = solve(&[terms.attacker], &slice, &start, &mut || Ok(()))?;
            ByColor::new_with(|turn| {
                let rows = slice.rows().iter().enumerate();
                parallel::map(rows, |(number, row)| keep(values[turn].scores(number, row), turn))
            })
        };
        Ok(SolvedSlice { rows: slice.into_rows(), planes, left_out })
    }

    /// The values of one of its rows. Those of the avoided positions mean nothing.
    pub fn scores(&self, terms: Terms, row: &Placement, turn: Color, metric: Metric) -> Scores {
        // Only a slice with no fixed men holds one image of each row.
        let symmetry = if row.fixed_men() == Placement::EMPTY { row.fold() } else { Default::default() };
        let number = self.rows.binary_search(&row.turned(symmetry)).expect("the row is in its slice");
        let planes: Vec<_> = self.planes[turn][number].iter().map(|plane| turned(plane, symmetry.inverse())).collect();
        terms.scores((row, turn), &planes[0], &planes[1..], metric)
    }
}

/// The attacker's wins in each row, with no distances.
fn attackers_wins(attacker: Color, slice: &Slice, start: Starts) -> Result<ByColor<Vec<Row>>> {
    let solved = ByColor::new_with(|_| slice.rows().iter().map(|_| OnceLock::new()).collect::<Vec<_>>());
    let exits = |numbers: Range<usize>, turn, receive: &mut dyn FnMut(&Row, &mut Layers)| {
        for number in numbers {
            let (row, Start { legal, exits }, mut best) =
                (&slice.rows()[number], start(number, turn)?, Layers::default());
            if turn == attacker {
                best.offer(BEST, &exits.won());
            } else {
                best.offer(BEST, exits.safe());
                best.offer(BEST, &without_move(row, turn, &except(&legal, &in_check(row, turn))));
            }
            receive(solved[turn][number].get_or_init(|| legal), &mut best);
        }
        Ok(())
    };
    let mut wins = Wins::new(Task { winner: attacker, is_timed: false }, slice, &exits)?;
    wins.finish(&mut || Ok(()))?;
    Ok(ByColor::new_with(|turn| {
        let won_in = |(number, solved): (usize, &OnceLock<Row>)| {
            let (mut won, attacker_wins) = (EMPTY, if turn == attacker { BEST } else { 0 });
            let solved = solved.get().unwrap_or(&EMPTY);
            wins.grades(number, turn, solved, &mut |grade, positions| {
                won = if grade == attacker_wins { *positions } else { won }
            });
            won
        };
        solved[turn].iter().enumerate().map(won_in).collect()
    }))
}

/// An exact slice serves both bounds, and any other only the one that it was solved for.
#[derive(Default)]
pub struct SolvedSlices(FxHashMap<(SliceId, Option<Bound>), SolvedSlice>);

impl SolvedSlices {
    pub fn get(&self, id: SliceId, bound: Bound) -> Option<&SolvedSlice> {
        self.0.get(&(id, None)).or_else(|| self.0.get(&(id, Some(bound))))
    }

    pub fn insert(&mut self, id: SliceId, bound: Bound, solved: SolvedSlice) {
        self.0.insert((id, solved.left_out.map(|_| bound)), solved);
    }

    pub fn retain(&mut self, keep: impl Fn(&SliceId, &SolvedSlice) -> bool) {
        self.0.retain(|(id, _), solved| keep(id, solved));
    }
}
