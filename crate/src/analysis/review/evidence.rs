//! What a review knows of a position: its value in the tables, or a proof that the caller has given.

use crate::analysis::{Inquiry, Proof, Purpose, distinct};
use crate::answer::{BestMoveOptions, Category, ProbeOptions, Solution, Style, Values, look_up, verdict};
use crate::chess::after;
use crate::notation::{Pgn, PgnGame, read_move, write_fen};
use crate::prove::Bounds;
use crate::{Ending, Metric, Result, TableId, Wdl};
use serde::Deserialize;
use shakmaty::{Chess, Move, Position};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ReviewOptions {
    /// The 50-move rule applies unless this is `false`.
    pub rule50: Option<bool>,
    /// Positions with more men are not looked up in tables. It is 5 unless given. More takes in the six-man endings
    /// with facing pawns, and what Syzygy files cover.
    pub men: Option<u32>,
}

impl ReviewOptions {
    fn admits(&self, position: &Chess) -> bool {
        position.board().occupied().count() <= self.men.unwrap_or(5) as usize && PgnGame::is_standard(position)
    }
}

impl Pgn {
    /// The tables that annotating every game may read, in the order in which the games reach them.
    pub fn needs(&self, options: &ReviewOptions) -> Vec<TableId> {
        let (mut seen, mut tables) = (BTreeSet::new(), Vec::new());
        for movetext in self.games().filter_map(|game| game.movetext().ok()) {
            for position in movetext.line.positions.iter().filter(|position| options.admits(position)) {
                let unseen = tables_to_judge(position).into_iter().filter(|&table| seen.insert(table));
                tables.extend(unseen.flat_map(TableId::needs));
            }
        }
        distinct(tables)
    }
}

/// The tables of a position and its moves. After a capture or a pawn move the clock is zero, so WDL is enough.
fn tables_to_judge(position: &Chess) -> Vec<TableId> {
    let table = |position: &Chess, metric| {
        let ending = Ending::of(position).ok().filter(|_| !position.is_insufficient_material());
        ending.map(|ending| ending.table(metric))
    };
    let Some(own) = table(position, Metric::Dtz) else { return Vec::new() };
    let exits = position.legal_moves().into_iter().filter(|exit| exit.is_zeroing() || position.castles().any());
    let metric = |exit: shakmaty::Move| if exit.is_zeroing() { Metric::Wdl } else { Metric::Dtz };
    [own].into_iter().chain(exits.filter_map(|exit| table(&after(position, exit), metric(exit)))).collect()
}

pub struct Evidence<'a> {
    pub values: &'a mut dyn Values,
    pub rule50: bool,
    options: ReviewOptions,
    /// There are none if the review is to use tables alone.
    proofs: Option<&'a [Proof]>,
    /// The most urgent inquiry that has come up and has no answer yet.
    pub inquiry: Option<Inquiry>,
}

impl<'a> Evidence<'a> {
    pub fn new(values: &'a mut dyn Values, options: &ReviewOptions, proofs: Option<&'a [Proof]>) -> Evidence<'a> {
        Evidence { values, rule50: options.rule50 != Some(false), options: *options, proofs, inquiry: None }
    }

    /// The result that the tables give. It reads no move and no distance that it need not, since it is asked of every
    /// position of every game.
    pub fn result_in_tables(&mut self, position: &Chess) -> Result<Category> {
        let options = ProbeOptions { metrics: Vec::new(), rule50: self.rule50, partial: true };
        Ok(if self.options.admits(position) {
            verdict(self.values, position, &options)?.category
        } else {
            Category::Unknown
        })
    }

    pub fn may_solve(&self, position: &Chess) -> bool {
        self.proofs.is_some() && PgnGame::is_standard(position)
    }

    /// A proof of the position that serves the purpose, without asking for one.
    pub fn known_proof(&self, position: &Chess, purpose: Purpose) -> Option<&'a Solution> {
        let fen = write_fen(position);
        let serves =
            |inquiry: &Inquiry| inquiry.fen == fen && (purpose != Purpose::AllMoves || inquiry.purpose == purpose);
        self.proofs?.iter().find(|proof| serves(&proof.inquiry)).map(|proof| &proof.solution)
    }

    /// The same. If there is none, the inquiry is noted.
    pub fn proof(&mut self, position: &Chess, purpose: Purpose) -> Option<&'a Solution> {
        let proof = self.known_proof(position, purpose);
        let is_most_urgent = self.inquiry.as_ref().is_none_or(|earlier| purpose < earlier.purpose);
        if proof.is_none() && is_most_urgent && self.may_solve(position) {
            self.inquiry = Some(Inquiry::new(position, purpose));
        }
        proof
    }

    /// All that is known of a position. For a line, `history` has the FENs before it.
    pub fn solution(&mut self, position: &Chess, purpose: Purpose, history: &[String]) -> Result<Option<Solution>> {
        let result = self.result_in_tables(position)?;
        if result == Category::Unknown {
            return Ok(self.proof(position, purpose).cloned());
        }
        let (history, rule50) = (history.to_vec(), self.rule50);
        let mut options = BestMoveOptions { history, metrics: Vec::new(), rule50, ..BestMoveOptions::default() };
        // In a draw nearly any move is "best", and only the most testing ones show why it is a draw.
        if purpose == Purpose::Line && result == Category::Draw && Ending::of(position).is_ok() {
            options.style = Style::Testing;
        }
        // Play for mate looks natural, and play for the next capture or pawn move often does not. But with five men,
        // the DTM tables would take too long to build.
        if purpose == Purpose::Line && position.board().occupied().count() <= 4 {
            options.metrics = vec![Metric::Dtz, Metric::Dtm];
        }
        Ok(Some(look_up(self.values, position, &options)?.0))
    }

    /// Continues a line with moves that are proved to keep the result, up to this many plies or until none is known.
    pub fn extend(
        &mut self,
        history: &[Chess],
        mut line: Vec<Move>,
        plies: usize,
        purpose: Purpose,
    ) -> Result<Vec<Move>> {
        let Some((start, earlier)) = history.split_last() else { return Ok(line) };
        let mut position = start.clone();
        let mut fens: Vec<String> =
            earlier.iter().rev().take(start.halfmoves() as usize).rev().map(write_fen).collect();
        for index in 0..plies {
            if index == line.len()
                && !position.is_game_over()
                && let Some(solution) = self.solution(&position, purpose, &fens)?
            {
                let best = moves_of(&solution, &position).into_iter().next();
                let keeps =
                    |(_, worth): &(Move, RangeInclusive<u8>)| worth.start() == half_points(solution.bounds()).end();
                line.extend(best.filter(keeps).map(|(played, _)| played));
            }
            let Some(&played) = line.get(index) else { break };
            fens.push(write_fen(&position));
            position = after(&position, played);
        }
        Ok(line)
    }
}

/// The result, if the bounds agree on what it is worth. Between a blessed loss and a cursed win all is a draw.
pub fn result_of(solution: &Solution) -> Category {
    if !solution.exact && half_points(solution.bounds()) == (1..=1) { Category::Draw } else { solution.category }
}

/// The legal moves, best first, each with the half points that it is known to be worth to its player.
pub fn moves_of(solution: &Solution, position: &Chess) -> Vec<(Move, RangeInclusive<u8>)> {
    let moves = solution.moves.iter();
    moves.filter_map(|solved| Some((read_move(position, &solved.uci).ok()?, half_points(solved.bounds())))).collect()
}

/// What a result is worth on the score sheet, in half points, as far as is known. A cursed win is a draw.
pub fn half_points(Bounds { least, most }: Bounds) -> RangeInclusive<u8> {
    let worth = |result| 1 + u8::from(result == Wdl::Win) - u8::from(result == Wdl::Loss);
    worth(least)..=worth(most)
}
