//! What is known of a position: its value in the tables, or a proof from the solver.
//!
//! The crate reads no clock, so a review does not run the solver itself. It asks one [`Question`] at a time, and its
//! caller answers with a [`Proof`] for as long as it has time.

use crate::analysis::judge::Judge;
use crate::answer::{BestMoveOptions, Category, Style, Values, best_move};
use crate::chess::after;
use crate::notation::{Game, read_move, write_fen};
use crate::{Ending, Metric, Result, Wdl};
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move, Position};
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct ReviewOptions {
    /// The 50-move rule applies unless this is `false`.
    pub rule50: Option<bool>,
    /// Positions with more men are not looked up in tables. It is 5 unless given. More takes in the six-man endings
    /// with facing pawns, and what Syzygy files cover.
    pub men: Option<u32>,
}

impl ReviewOptions {
    pub(super) fn admits(&self, position: &Chess) -> bool {
        position.board().occupied().count() <= self.men.unwrap_or(5) as usize && Game::is_standard(position)
    }
}

/// What solving a position has proved, for the side to move and with the position's clock.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Proof {
    pub question: Question,
    pub least: Wdl,
    pub most: Wdl,
    /// The legal moves, best first.
    pub moves: Vec<MoveProof>,
    /// Why the solver gave up, if it did: `time`, `memory` or `too-complex`.
    pub stopped: Option<String>,
}

/// The proved bounds of a move, for the side that plays it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct MoveProof {
    pub uci: String,
    pub least: Wdl,
    pub most: Wdl,
}

/// A position that a review wants solved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Question {
    pub fen: String,
    pub purpose: Purpose,
}

/// What a proof is wanted for, from the most urgent to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// The best move, for a line that explains a mistake. The solver has just worked on the same slices.
    Line,
    /// The result, in a position that follows a promotion. The ending before it may well be easier to solve.
    ResultAfterPromotion,
    /// The result of a position of the game.
    Result,
    /// The result of every move, to see whether the one that was played was the only good one.
    AllMoves,
}

pub struct Evidence<'a> {
    pub judge: Judge<'a>,
    options: ReviewOptions,
    /// There are none if the review is to use tables alone.
    proofs: Option<&'a [Proof]>,
    /// The most urgent question that has come up and has no answer yet.
    pub question: Option<Question>,
}

impl<'a> Evidence<'a> {
    pub fn new(values: &'a mut dyn Values, options: &ReviewOptions, proofs: Option<&'a [Proof]>) -> Evidence<'a> {
        let judge = Judge { values, rule50: options.rule50 != Some(false) };
        Evidence { judge, options: *options, proofs, question: None }
    }

    /// Whether to look for the position in the tables. Past five men, those are Syzygy files or facing pawns.
    pub fn may_look_up(&self, position: &Chess) -> bool {
        self.options.admits(position)
    }

    pub fn may_solve(&self, position: &Chess) -> bool {
        self.proofs.is_some() && Game::is_standard(position)
    }

    fn proofs_of(&self, position: &Chess) -> impl Iterator<Item = &'a Proof> {
        let fen = write_fen(position);
        self.proofs.into_iter().flatten().filter(move |proof| proof.question.fen == fen)
    }

    /// The first proof of the position, without asking for one.
    pub fn known_proof(&self, position: &Chess) -> Option<&'a Proof> {
        self.proofs_of(position).next()
    }

    /// The proof of the position. If there is none that serves the purpose, the question is noted.
    pub fn proof(&mut self, position: &Chess, purpose: Purpose) -> Option<&'a Proof> {
        let serves = |proof: &&Proof| purpose != Purpose::AllMoves || proof.question.purpose == purpose;
        let proof = self.proofs_of(position).find(serves);
        let is_most_urgent = self.question.as_ref().is_none_or(|earlier| purpose < earlier.purpose);
        if proof.is_none() && is_most_urgent && self.may_solve(position) {
            self.question = Some(Question { fen: write_fen(position), purpose });
        }
        proof
    }

    /// Whether the tables give the result of the position.
    pub fn is_in_tables(&mut self, position: &Chess) -> Result<bool> {
        Ok(self.may_look_up(position) && self.judge.position(position)? != Category::Unknown)
    }

    /// The legal moves, best first, each with the half points that it is known to be worth to its player.
    /// There are none if nothing is known of the position.
    pub fn moves(&mut self, position: &Chess, purpose: Purpose) -> Result<Vec<(Move, RangeInclusive<u8>)>> {
        if self.is_in_tables(position)? {
            let moves = self.judge.moves(position, &[])?.into_iter();
            return Ok(moves.map(|(play, outcome)| (play, half_points(outcome))).collect());
        }
        Ok(self.proof(position, purpose).map_or(Vec::new(), |proof| proof.moves_in(position)))
    }

    /// The move to show in a line: one that is proved to keep the result. `history` has the FENs before it.
    pub fn move_for_line(&mut self, position: &Chess, history: &[String]) -> Result<Option<Move>> {
        if !self.is_in_tables(position)? {
            let Some(proof) = self.proof(position, Purpose::Line) else { return Ok(None) };
            let keeps =
                |(_, points): &(Move, RangeInclusive<u8>)| points.start() == half_points(proof.most.into()).end();
            return Ok(proof.moves_in(position).into_iter().find(keeps).map(|(play, _)| play));
        }
        // In a draw nearly any move is "best", and only the most testing ones show why it is a draw.
        let is_draw = self.judge.position(position)? == Category::Draw && Ending::of(position).is_ok();
        let style = if is_draw { Style::Testing } else { Style::Perfect };
        let (history, rule50) = (history.to_vec(), self.judge.rule50);
        // Play for mate looks natural, and play for the next capture or pawn move often does not. But with five men,
        // the DTM tables would take too long to build.
        let metrics =
            if position.board().occupied().count() <= 4 { vec![Metric::Dtz, Metric::Dtm] } else { vec![Metric::Dtz] };
        let options = BestMoveOptions { style, history, seed: 0, metrics, rule50 };
        let best = best_move(self.judge.values, position, &options)?.filter(|best| best.rank.is_some());
        Ok(best.and_then(|best| read_move(position, &best.uci).ok()))
    }

    /// Continues a line with the best moves, up to this many plies or until nothing more is known.
    pub fn extend(&mut self, history: &[Chess], mut line: Vec<Move>, plies: usize) -> Result<Vec<Move>> {
        let Some((start, earlier)) = history.split_last() else { return Ok(line) };
        let mut position = start.clone();
        let mut fens: Vec<String> = earlier.iter().rev().take(start.halfmoves() as usize).map(write_fen).collect();
        for index in 0..plies {
            if index == line.len() && !position.is_game_over() {
                line.extend(self.move_for_line(&position, &fens)?);
            }
            let Some(&play) = line.get(index) else { break };
            fens.push(write_fen(&position));
            position = after(&position, play);
        }
        Ok(line)
    }
}

impl Proof {
    /// The result, if the bounds agree on what it is worth. Between a blessed loss and a cursed win all is a draw.
    pub(super) fn result(&self) -> Category {
        match (Category::from(self.least), Category::from(self.most)) {
            (least, most) if least == most => least,
            (least, most) if half_points(least) == half_points(most) => Category::Draw,
            _ => Category::Unknown,
        }
    }

    pub(super) fn moves_in(&self, position: &Chess) -> Vec<(Move, RangeInclusive<u8>)> {
        let points = |bound: Wdl| *half_points(bound.into()).start();
        let read =
            |proof: &MoveProof| Some((read_move(position, &proof.uci).ok()?, points(proof.least)..=points(proof.most)));
        self.moves.iter().filter_map(read).collect()
    }
}

/// What a result is worth on the score sheet, in half points, as far as is known. A cursed win is a draw.
pub fn half_points(result: Category) -> RangeInclusive<u8> {
    match result {
        Category::Loss => 0..=0,
        Category::SyzygyLoss => 0..=1,
        Category::BlessedLoss | Category::Draw | Category::CursedWin => 1..=1,
        Category::SyzygyWin => 1..=2,
        Category::Win => 2..=2,
        Category::Unknown => 0..=2,
    }
}
