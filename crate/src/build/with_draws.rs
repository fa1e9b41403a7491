//! Solves a slice again with some positions counted as draws, which no prober can do.

use shakmaty::{ByColor, Chess, Color, Position, Square};

use super::chain::Chain;
use super::progress::Meter;
use crate::chess::{Placement, Symmetry, kings};
use crate::rows::{EMPTY, RowValues};
use crate::slices::SliceId;
use crate::{Ending, Error, ErrorCode, Metric, Result, RowReader, TableFiles};

/// Solves the positions that `around` reaches by quiet moves, counting each of `drawn` and its mirror images as
/// a draw. Returns the signed plies in `metric` of each of `asked`, which must be among those positions.
///
/// `tables` must hold the table's [`needs`](crate::TableId::needs) and [`inputs`](crate::TableId::inputs).
pub fn solve_with_draws(
    tables: &TableFiles,
    around: &Chess,
    metric: Metric,
    drawn: &[Chess],
    asked: &[Chess],
) -> Result<Vec<i32>> {
    Ending::of(around)?;
    let placement = Placement::of(around);
    let fixed = placement.fixed_men();
    let symmetries = match fixed {
        Placement::EMPTY => 8,
        _ if fixed.any(|man| man.kind().may_castle()) => 1,
        _ => 2,
    };
    let images = |position: &Chess| -> Vec<(Placement, Color, ByColor<Square>)> {
        let image = |symmetry: Symmetry| {
            (
                Placement::of(position).turned(symmetry),
                position.turn(),
                kings(position).map(|king| symmetry.square(king)),
            )
        };
        Symmetry::of_the_square().take(if Ending::of(position).is_ok() { symmetries } else { 0 }).map(image).collect()
    };
    let drawn: Vec<_> = drawn.iter().flat_map(images).collect();
    let drawn_in = |placement: &Placement, turn: Color| {
        let mut row = None;
        for (_, _, kings) in drawn.iter().filter(|image| (image.0, image.1) == (*placement, turn)) {
            row.get_or_insert(EMPTY)[usize::from(kings.white)] |= 1 << u32::from(kings.black);
        }
        row
    };

    let reader = RowReader::new(tables);
    let mut chain = Chain::new(&reader, metric);
    let rows = chain.solve(SliceId::of(&placement), &drawn_in, &Meter::new(1, &|_, _| {}))?.to_vec();
    let value = |position: &Chess| {
        let image = images(position).into_iter().find(|image| rows.binary_search(&image.0).is_ok());
        let elsewhere = || Error::new(ErrorCode::Unsupported, "The position cannot be reached by quiet moves.");
        let (placement, turn, kings) = image.ok_or_else(elsewhere)?;
        let scores = chain.scores(&placement, turn, metric)?;
        let is_lost = scores.lost()[usize::from(kings.white)] >> u32::from(kings.black) & 1 != 0;
        Ok(i32::from(scores.plies(kings)) * if is_lost { -1 } else { 1 })
    };
    asked.iter().map(value).collect()
}
