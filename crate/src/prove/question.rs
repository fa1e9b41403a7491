//! One position that was asked about, and what a game has to show to tighten its bounds.

use shakmaty::{ByColor, Chess, Color, Move, Position, Square};

use super::assumptions::{Assumptions, Handicaps, Labels};
use super::bounds::{Bounds, MoveBounds, Proved};
use super::game::Game;
use super::goal::Goal;
use super::hope::Hope;
use super::horizon::pawns_have_too_many_ways;
use super::node::{Node, Standing, Verdict};
use super::sources::{Routes, Sources};
use super::wanted::Wishes;
use crate::chess::Placement;
use crate::{Result, Wdl};

/// How to solve a position. Start from the default, and change its fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Whether to go on until every move is proved. Otherwise the work ends with the result and one move that keeps it.
    pub all_moves: bool,
    /// Without the 50-move rule, the only results are a win, a draw and a loss.
    pub rule50: bool,
    /// The most that the work and the kept slices take together, with the tables.
    pub memory_bytes: usize,
    pub assume: Assumptions,
}

impl Default for SolveOptions {
    fn default() -> SolveOptions {
        SolveOptions { all_moves: true, rule50: true, memory_bytes: 512 << 20, assume: Assumptions::default() }
    }
}

pub struct Question {
    pub position: Chess,
    pub options: SolveOptions,
    /// Whether the assumptions restrict each side.
    restricted: ByColor<bool>,
    moves: Vec<Candidate>,
}

struct Candidate {
    played: Move,
    node: Node,
    proved: Proved,
}

/// The moves that a game should work on next, and the hope that it has for them.
pub struct Task {
    pub hope: Hope,
    moves: Vec<usize>,
}

impl Question {
    pub fn new(position: &Chess, handicaps: &Handicaps, labels: Labels, options: &SolveOptions) -> Question {
        let clock = if options.rule50 { position.halfmoves() } else { 0 };
        let candidate =
            |played| Candidate { played, node: Node::after(position, labels, played, clock), proved: Proved::NOTHING };
        let moves = position.legal_moves().into_iter().map(candidate).collect();
        Question {
            position: position.clone(),
            options: options.clone(),
            restricted: ByColor::new_with(|color| handicaps.hinder(color)),
            moves,
        }
    }

    pub fn timed_rows(&self, game: &Game) -> Vec<(Placement, Color, ByColor<Square>)> {
        let mut rows = Vec::new();
        self.moves.iter().for_each(|candidate| candidate.node.timed_rows(game, &mut rows));
        rows
    }

    /// How many men there are beside kings and pawns.
    pub fn pieces(&self) -> usize {
        let board = self.position.board();
        (board.occupied() & !board.kings() & !board.pawns()).count()
    }

    /// Whether no memory would bring the position within the horizon, because of its pawns.
    pub fn has_too_many_slices(&self) -> bool {
        self.pieces() >= 2
            && pawns_have_too_many_ways(ByColor::new_with(|color| self.position.board().by_piece(color.pawn())))
    }

    /// The bounds of the position, for the side to move.
    pub fn bounds(&self) -> Bounds {
        let turn = self.position.turn();
        let of_moves = self.moves.iter().map(|candidate| self.shown(&candidate.proved, turn));
        of_moves.reduce(|a, b| Bounds { least: a.least.max(b.least), most: a.most.max(b.most) }).unwrap_or_else(|| {
            let result = if self.position.is_check() { Wdl::Loss } else { Wdl::Draw };
            Bounds { least: result, most: result }
        })
    }

    /// Whether the bounds rest on the assumptions. What one side is proved to get does, if the other is restricted.
    pub fn is_assumed(&self) -> bool {
        let turn = self.position.turn();
        let rests = |Bounds { least, most }| {
            (self.restricted[!turn] && least > Wdl::Loss) || (self.restricted[turn] && most < Wdl::Win)
        };
        let of_moves = self.moves.iter().any(|candidate| rests(candidate.proved.bounds(turn)));
        !self.moves.is_empty() && (rests(self.bounds()) || (of_moves && !self.bounds().is_exact()))
    }

    /// Whether what this side is proved to get is left out, so that a result which holds in real chess is not mixed
    /// with values of moves that are only assumed.
    fn withholds(&self, prover: Color) -> bool {
        self.restricted[!prover] && !self.is_assumed()
    }

    /// Every move, best first. The winner hurries, the loser holds out, and otherwise the material is kept.
    pub fn moves(&self) -> Vec<MoveBounds> {
        let turn = self.position.turn();
        let withheld = ByColor::new_with(|prover| self.withholds(prover));
        let mut moves: Vec<_> =
            self.moves.iter().map(|candidate| (candidate.played, candidate.proved.without(withheld))).collect();
        moves.sort_by_key(|(played, proved)| {
            let (Bounds { least, most }, plies) = (proved.bounds(turn), i32::from(proved.plies().unwrap_or(0)));
            let (plies, captures) =
                if least > Wdl::Draw { (plies, !played.is_capture()) } else { (-plies, played.is_capture()) };
            (-least, if least > Wdl::Draw { Wdl::Draw } else { -most }, plies, captures)
        });
        let bounds = |(played, proved)| MoveBounds { played, bounds: self.shown(&proved, turn), plies: proved.plies() };
        moves.into_iter().map(bounds).collect()
    }

    /// Whether all that was asked for is proved.
    pub fn is_answered(&self) -> bool {
        let is_exact = |candidate: &Candidate| self.shown(&candidate.proved, Color::White).is_exact();
        self.bounds().is_exact() && (!self.options.all_moves || self.moves.iter().all(is_exact))
    }

    /// Whether all that is open is whether a win that is proved comes in time.
    pub fn turns_on_the_clock(&self) -> bool {
        let is_about_time = |bounds: Bounds| !bounds.is_exact() && bounds.without_rule50().is_exact();
        let mut moves = self.moves.iter().map(|candidate| self.shown(&candidate.proved, Color::White));
        if self.bounds().is_exact() {
            moves.any(is_about_time)
        } else {
            self.bounds().least >= Wdl::CursedWin || self.bounds().most <= Wdl::BlessedLoss || moves.any(is_about_time)
        }
    }

    /// Takes over what a game has proved, and returns how each move stands in it.
    pub fn learn(&mut self, sources: Sources) -> Result<Vec<Verdict>> {
        let (goal, mut routes) = (sources.game.goal, Routes::new(sources, self.moves.len()));
        let learn = |candidate: &mut Candidate| {
            let verdict = candidate.node.verdict(&mut routes)?;
            // Mate comes before any other move that takes one ply.
            let plies =
                if candidate.node.is_mate() { 0 } else { verdict.after_move(candidate.played.is_zeroing()).plies };
            match verdict.standing {
                Standing::Proved => candidate.proved.raise(goal.prover, goal.least, plies),
                Standing::TooSlow => candidate.proved.raise(goal.prover, Wdl::CursedWin, plies),
                Standing::Failed | Standing::Hopeful(_) => {}
            }
            Ok(verdict)
        };
        self.moves.iter_mut().map(learn).collect()
    }

    /// Whether proving this goal could tighten a bound that is wanted now. The position comes before its moves.
    pub fn needs(&self, goal: Goal) -> bool {
        if self.bounds().is_exact() {
            self.options.all_moves
                && !self.withholds(goal.prover)
                && self.moves.iter().any(|candidate| self.tightens(goal, self.shown(&candidate.proved, goal.prover)))
        } else {
            self.tightens(
                goal,
                if goal.prover == self.position.turn() { self.bounds() } else { self.bounds().opposite() },
            )
        }
    }

    /// What a game with these `verdicts` should do next. `None` if it has no hope of anything that is wanted.
    pub fn task(&self, goal: Goal, verdicts: &[Verdict]) -> Option<Task> {
        let is_open = |&index: &usize| self.tightens(goal, self.shown(&self.moves[index].proved, goal.prover));
        if !self.needs(goal) {
            return None;
        }
        let open = (0..self.moves.len()).filter(is_open);
        let merit = |&index: &usize| verdicts[index].merit(goal.prover_attacks());
        // For the position's own result, the prover needs one of its moves, but must answer all of the opponent's.
        let (for_position, is_provers_turn) = (!self.bounds().is_exact(), goal.prover == self.position.turn());
        let first = if for_position && !is_provers_turn {
            open.clone().min_by_key(merit)
        } else {
            open.clone().max_by_key(merit)
        }?;
        let standing = verdicts[first].standing;
        let Standing::Hopeful(hope) = standing else { return None };
        let alike = open.filter(|&index| verdicts[index].standing == standing);
        Some(Task { hope, moves: if for_position && is_provers_turn { vec![first] } else { alike.collect() } })
    }

    /// Adds the positions that a task waits for.
    pub fn want(&self, task: &Task, sources: Sources, wishes: &mut Wishes) -> Result<()> {
        let mut routes = Routes::new(sources, self.moves.len());
        task.moves.iter().try_for_each(|&index| self.moves[index].node.want(&mut routes, wishes))
    }

    fn shown(&self, proved: &Proved, color: Color) -> Bounds {
        if self.options.rule50 { proved.bounds(color) } else { proved.bounds(color).without_rule50() }
    }

    /// Whether the goal lies within these bounds of its prover, and above the lower one.
    fn tightens(&self, goal: Goal, bounds: Bounds) -> bool {
        let claim = Bounds { least: goal.least, most: goal.least };
        let claim = if self.options.rule50 { claim } else { claim.without_rule50() }.least;
        bounds.least < claim && claim <= bounds.most
    }
}
