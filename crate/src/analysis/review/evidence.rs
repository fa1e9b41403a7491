//! What a review knows of a position: its value in the tables, or a proof that the caller has given.

use super::Forecast;
use crate::analysis::explain::{Results, whether_won};
use crate::analysis::{Inquiry, Proof, Purpose, distinct};
use crate::answer::{BestMoveOptions, Category, ProbeOptions, Solution, Style, Values, look_up, verdict};
use crate::chess::{FIFTY_MOVES, after};
use crate::notation::{Pgn, PgnGame, read_fen, read_move, write_fen};
use crate::prove::Bounds;
use crate::{Ending, Error, Metric, Result, TableId};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use shakmaty::{Chess, Color, Move, Position};
use std::collections::BTreeSet;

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

/// What the caller has found out about a game so far.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Dossier {
    /// Without a forecast, nothing is worth solving.
    pub forecast: Forecast,
    pub proofs: Vec<Proof>,
}

pub struct Evidence<'a> {
    pub values: &'a mut dyn Values,
    pub rule50: bool,
    options: ReviewOptions,
    /// There are none if the review is to use tables alone.
    proofs: Option<&'a [Proof]>,
    /// What they show of their positions and of those after a move, for the side to move, by the FEN.
    proved: FxHashMap<&'a str, Bounds>,
    /// The most urgent inquiry that has come up and has no answer yet.
    pub inquiry: Option<Inquiry>,
    /// What went wrong in a look-up that could not say so itself.
    pub failure: Option<Error>,
}

impl<'a> Evidence<'a> {
    pub fn new(values: &'a mut dyn Values, options: &ReviewOptions, proofs: Option<&'a [Proof]>) -> Evidence<'a> {
        let mut proved = FxHashMap::default();
        for Proof { inquiry, solution } in proofs.unwrap_or_default() {
            // Once a draw can be claimed, a move is worth less than the position that it leads to.
            let is_in_time = read_fen(&inquiry.fen).is_ok_and(|position| position.halfmoves() < FIFTY_MOVES.into());
            let moves =
                solution.moves.iter().filter(|_| is_in_time).map(|solved| (&solved.fen, solved.bounds().opposite()));
            for (fen, bounds) in moves.chain([(&inquiry.fen, solution.bounds())]) {
                proved.entry(&fen[..]).and_modify(|known| *known = bounds.within(*known)).or_insert(bounds);
            }
        }
        let rule50 = options.rule50 != Some(false);
        Evidence { values, rule50, options: *options, proofs, proved, inquiry: None, failure: None }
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

    /// Whether the review is the short one, from tables alone.
    pub fn is_short(&self) -> bool {
        self.proofs.is_none()
    }

    /// What the proofs show of a position, for the side to move.
    pub fn proved(&self, position: &Chess) -> Bounds {
        let known = (!self.proved.is_empty()).then(|| self.proved.get(&write_fen(position)[..])).flatten();
        known.copied().unwrap_or(Bounds::WIDEST)
    }

    /// The proofs that were asked for a position.
    pub fn proofs_of(&self, position: &Chess) -> impl Iterator<Item = &'a Proof> + use<'a> {
        let proofs = self.proofs.unwrap_or_default();
        let fen = (!proofs.is_empty()).then(|| write_fen(position));
        proofs.iter().filter(move |proof| Some(&proof.inquiry.fen) == fen.as_ref())
    }

    /// Whether the solver has been asked for the position's result, or for a part of it, and could not tell.
    pub fn has_failed(&self, position: &Chess) -> bool {
        let is_open = |within: Bounds| !self.proved(position).within(within).scored().is_exact();
        // A line or a reason gets too little time for its failure to mean anything.
        self.proofs_of(position).any(|Proof { inquiry, .. }| {
            !matches!(inquiry.purpose, Purpose::Line | Purpose::Reason) && is_open(inquiry.within)
        })
    }

    /// Whether the solver has been asked for every move of any position, and could not tell.
    pub fn has_failed_at_all_moves(&self) -> bool {
        let is_open = |proof: &Proof| proof.solution.moves.iter().any(|solved| !solved.bounds().is_exact());
        self.proofs.unwrap_or_default().iter().any(|proof| proof.inquiry.purpose == Purpose::AllMoves && is_open(proof))
    }

    /// A proof of the position's whole result that serves the purpose. If there is none, the inquiry is noted.
    pub fn proof(&mut self, position: &Chess, purpose: Purpose) -> Option<&'a Solution> {
        let serves = |Proof { inquiry, solution }: &&Proof| match purpose {
            Purpose::AllMoves => inquiry.purpose == purpose,
            _ => inquiry.within == Bounds::WIDEST || solution.exact,
        };
        let proof = self.proofs_of(position).find(serves);
        if proof.is_none() {
            self.note(position, purpose, Bounds::WIDEST);
        }
        proof.map(|proof| &proof.solution)
    }

    /// Notes an inquiry whether one side wins, unless that has been tried.
    pub fn ask_if_won(&mut self, position: &Chess, winner: Color, purpose: Purpose) {
        let within = whether_won(position, winner);
        if !self.proofs_of(position).any(|proof| within.within(proof.inquiry.within) == within) {
            self.note(position, purpose, within);
        }
    }

    fn note(&mut self, position: &Chess, purpose: Purpose, within: Bounds) {
        let is_most_urgent = self.inquiry.as_ref().is_none_or(|earlier| purpose < earlier.purpose);
        if is_most_urgent && self.proofs.is_some() && PgnGame::is_standard(position) {
            self.inquiry = Some(Inquiry { within, ..Inquiry::new(position, purpose) });
        }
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
                let keeps = |(_, worth): &(Move, Bounds)| worth.least == solution.bounds().scored().most;
                line.extend(best.filter(keeps).map(|(played, _)| played));
            }
            let Some(&played) = line.get(index) else { break };
            fens.push(write_fen(&position));
            position = after(&position, played);
        }
        Ok(line)
    }
}

impl Results for Evidence<'_> {
    fn known(&mut self, position: &Chess, side: Color) -> Bounds {
        let looked_up = self.result_in_tables(position).unwrap_or_else(|error| {
            self.failure = Some(error);
            Category::Unknown
        });
        let bounds = looked_up.bounds().within(self.proved(position));
        if side == position.turn() { bounds } else { bounds.opposite() }
    }

    fn want(&mut self, position: &Chess, winner: Color) {
        self.ask_if_won(position, winner, Purpose::Reason);
    }
}

/// The legal moves, best first, each with what it is known to be worth to its player on the score sheet.
pub fn moves_of(solution: &Solution, position: &Chess) -> Vec<(Move, Bounds)> {
    let moves = solution.moves.iter();
    moves.filter_map(|solved| Some((read_move(position, &solved.uci).ok()?, solved.bounds().scored()))).collect()
}
